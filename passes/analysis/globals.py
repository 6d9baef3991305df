"""Describes the buffers that `memref.global` defines. Each lasts as long as its built module."""

import math
from collections.abc import Iterator
from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, ModuleOp
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.limits import MAX_CONSTANT_ELEMENTS
from ...dialects.types import element_type, is_strided, number, scalar_of, shape_of
from ...dialects.upstream.shortcuts import walk
from .kinds import is_atomic, is_global, is_store
from .lifetimes import ALIGNMENT
from .views import users

_MAX_ALIGNMENT = 4096
"""The largest alignment of a global, since a loader aligns nothing to more than a page."""

_ZERO_OR_ONE = b"\0" + b"\1" * 255


class Global:
    """The properties of a `memref.global`, of xDSL's class or of ours."""

    def __init__(self, op: Operation):
        properties: dict[str, Any] = op.properties
        self.op, self.name, self.type = op, properties["sym_name"].data, properties["type"]
        self.is_constant = "constant" in properties
        self.alignment = number(properties["alignment"]) if "alignment" in properties else 1
        self._value = properties.get("initial_value")
        self._count = math.prod(n or 0 for n in shape_of(self.type))

    @property
    def placement(self) -> int:
        """The alignment that the global is given, which may be more than it asks for."""
        return max(self.alignment, ALIGNMENT)

    def initial_bytes(self) -> bytes:
        """Returns the initial contents. Those of an `uninitialized` global are zero."""
        if not isinstance(self._value, DenseIntOrFPElementsAttr):
            return bytes(self._count * scalar_of(self.type).size)
        data = self._value.data.data
        return data.translate(_ZERO_OR_ONE) if scalar_of(self.type).is_bool else data

    def refusal_reason(self) -> str | None:
        """Returns the reason why the global cannot be compiled, or None if it can."""
        if self._value is None:
            return f"@{self.name} is only declared; give it a value, or `= uninitialized`"
        if is_strided(self.type) or None in shape_of(self.type):
            return f"a global must have a static shape and no layout, got {self.type}"
        is_given = isinstance(self._value, DenseIntOrFPElementsAttr)
        if self._count > MAX_CONSTANT_ELEMENTS and not is_given:
            return f"{self.type} is past the limit of {MAX_CONSTANT_ELEMENTS} elements"
        if not 0 < self.alignment <= _MAX_ALIGNMENT or self.alignment.bit_count() != 1:
            return f"the alignment must be a power of two up to {_MAX_ALIGNMENT}"
        if isinstance(value := self._value, DenseIntOrFPElementsAttr) and (
            value.get_element_type() != element_type(self.type) or len(value) != self._count
        ):
            return f"a value of {value.type} cannot fill {self.type}"
        return None


def globals_of(module: ModuleOp) -> dict[str, Global]:
    """Returns the globals of a module by name."""
    found = (Global(op) for op in module.ops if is_global(op))
    return {buffer.name: buffer for buffer in found}


def global_name(get_global: Any) -> str:
    """Returns the name of the global that a `memref.get_global` refers to."""
    return get_global.properties["name"].string_value()


def keeps_state(module: ModuleOp) -> bool:
    """Returns whether a module has memory that outlasts a call, which a copy would not share."""
    mutable = {name for name, buffer in globals_of(module).items() if not buffer.is_constant}
    return any(
        isinstance(op, tir.StaticHandleOp)
        or (isinstance(op, memref.GetGlobalOp) and global_name(op) in mutable)
        for op in walk(module)
    )


def misuses_of_global(op: Operation, known: dict[str, Global]) -> Iterator[tuple[Operation, str]]:
    """Yields each op that is at fault, and a message, for a `memref.get_global` and its users."""
    name, (buffer,) = global_name(op), op.results
    if name not in known:
        yield op, f"there is no memref.global @{name}"
    elif buffer.type != known[name].type:
        yield op, f"@{name} is a {known[name].type}, got {buffer.type}"
    elif known[name].is_constant:
        writers = (user for user in users(buffer) if is_store(user) or is_atomic(user))
        yield from ((user, f"@{name} is constant") for user in writers)
