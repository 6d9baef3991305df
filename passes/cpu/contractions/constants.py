"""Constant folding of the packing: lays out a constant right factor in panels while compiling.

    w[j, k]   =>   w.packed[(j // lanes · K + k) · lanes + j % lanes]

The factor must be a plain load with linear indices. Its buffer is a constant global, or a parameter
of a private function to which every call passes one. Such a function gets a parameter for the
packed copy. The old parameter and the old globals are erased once nothing else reads them.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    BytesAttr,
    DenseIntOrFPElementsAttr,
    MemRefType,
    ModuleOp,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    UnitAttr,
)
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ....dialects.expr import Expr, const, emit
from ....dialects.limits import MAX_CONSTANT_ELEMENTS
from ....dialects.tir.constant import constant_int
from ....dialects.types import element_type, index, is_strided, scalar_of, shape_of
from ....dialects.upstream.memref import GlobalOp
from ....dialects.upstream.shortcuts import walk
from ...analysis.globals import Global, global_name, globals_of
from ...analysis.nests import Axis
from ...analysis.signatures import functions, is_public
from ...utils.building import before
from .in_place import match_linear_load
from .matching import Contraction
from .microkernel import MAX_LANES
from .spans import Point

_MAX_GROWTH = 2
"""How many times over a factor may read its buffer, as a sliding window does, and be packed."""


class _Walk(NamedTuple):
    """The elements that a factor reads in a buffer, as a view in NumPy's manner."""

    first: int
    batch: tuple[tuple[int, int], ...]
    """The extent and the stride of each axis of the batch along which the factor changes."""
    columns: tuple[tuple[int, int], ...]
    depth: tuple[tuple[int, int], ...]

    @property
    def axes(self) -> tuple[tuple[int, int], ...]:
        return self.batch + self.columns + self.depth

    @property
    def shape(self) -> list[int]:
        """The numbers of matrices, of columns and of k."""
        return [math.prod(n for n, _ in group) for group in (self.batch, self.columns, self.depth)]

    def lies_within(self, count: int) -> bool:
        """Returns whether it reads only the first `count` elements."""
        moves = [(n - 1) * stride for n, stride in self.axes]
        low, high = sum(min(x, 0) for x in moves), sum(max(x, 0) for x in moves)
        return self.first + low >= 0 and self.first + high < count

    def size_in_panels(self, lanes: int) -> int:
        """Returns the number of elements in the packed copy."""
        matrices, columns, depth = self.shape
        return matrices * -(-columns // lanes) * lanes * depth

    def pack(self, data: bytes, size: int, lanes: int) -> bytes:
        """Returns the panels, for elements of `size` bytes. The last is filled up with zeros."""
        import numpy as np

        extents, strides = zip(*self.axes, strict=True)
        view = np.ndarray(extents, f"u{size}", data, self.first * size, [x * size for x in strides])
        matrices, columns, depth = self.shape
        padded = np.pad(view.reshape(self.shape), [(0, 0), (0, -columns % lanes), (0, 0)])
        return padded.reshape(matrices, -1, lanes, depth).swapaxes(2, 3).tobytes()


class _Factor(NamedTuple):
    """A right factor that is a load from a buffer with a static layout."""

    buffer: SSAValue
    batch: list[Axis]
    """The axes of the batch along which it changes."""
    walk: _Walk


class Packed(NamedTuple):
    """A right factor in panels, each of which has a vector for every k."""

    buffer: SSAValue
    batch: list[Axis]
    """The axes of the batch for each of whose points there is another set of panels."""
    panels: int
    """The number of panels in one set."""

    def first_panel(self, batch: Point) -> Expr:
        """Emits the number of the first panel of a point of the batch."""
        number = const(0, index)
        for axis in self.batch:
            number = number * axis.likely_trips + (batch[axis.variable] - Expr(axis.begin))
        return number * self.panels


def _match_factor(found: Contraction) -> _Factor | None:
    """Describes the right factor, if it reads elements that are known while compiling."""
    load = None if found.triangle is not None else match_linear_load(found.right, found)
    if load is None or is_strided(load.buffer.type):
        return None
    shape = [n or 0 for n in shape_of(load.buffer.type)]
    batch = [x for x in found.batch if any(s.constant != 0 for s in load.slopes[x.variable])]
    groups = batch, found.columns, found.depth
    axes = [axis for group in groups for axis in group]
    forms = [*load.constants, *(x for axis in axes for x in load.slopes[axis.variable])]
    if any(x.constant is None for x in forms) or not all(axis.trips for axis in axes):
        return None

    def distance(position: Sequence[int | None]) -> int:
        return sum((x or 0) * math.prod(shape[n + 1 :]) for n, x in enumerate(position))

    strides = {x: distance([slope.constant for slope in load.slopes[x.variable]]) for x in axes}
    first = distance([x.constant for x in load.constants])
    first += sum((constant_int(axis.begin) or 0) * strides[axis] for axis in axes)
    walk = _Walk(first, *(tuple((x.likely_trips, strides[x]) for x in group) for group in groups))
    count = math.prod(shape)
    is_modest = math.prod(walk.shape) <= _MAX_GROWTH * count
    fits = walk.size_in_panels(MAX_LANES) <= MAX_CONSTANT_ELEMENTS
    return (
        _Factor(load.buffer, batch, walk)
        if is_modest and fits and walk.lies_within(count)
        else None
    )


class Constants:
    """Packs the constant globals of a module. It looks at the module only once it is asked to."""

    def __init__(self, module: ModuleOp):
        self._module = module
        self._copies: dict[tuple[str, _Walk, int], str] = {}

    @cached_property
    def _globals(self) -> dict[str, Global]:
        return globals_of(self._module)

    @cached_property
    def _names(self) -> set[str]:
        return {*self._globals, *functions(self._module)}

    @cached_property
    def _users(self) -> dict[str, list[Operation]]:
        """Maps each symbol to the ops that name it."""
        users: dict[str, list[Operation]] = defaultdict(list)
        for op in walk(self._module):
            for attribute in (*op.properties.values(), *op.attributes.values()):
                if type(attribute) is SymbolRefAttr:
                    users[attribute.root_reference.data].append(op)
        return users

    def can_pack(self, found: Contraction) -> bool:
        """Returns whether the right factor of a contraction is a constant that can be packed."""
        factor = _match_factor(found) if self._globals else None
        if factor is None:
            return False
        calls = self._calls_that_pass(factor.buffer)
        return all(map(self._is_constant, _passed(calls, factor.buffer) or [factor.buffer]))

    @contextmanager
    def packing(self, found: Contraction, lanes: int) -> Iterator[Packed]:
        """Provides the packed copy of a factor, and then erases the original if it is unused."""
        factor = _match_factor(found)
        assert factor is not None
        buffer, walk = factor.buffer, factor.walk
        type = MemRefType(element_type(buffer.type), [walk.size_in_panels(lanes)])

        def get_copy(original: SSAValue) -> SSAValue:
            key = global_name(original.owner), walk, lanes
            if key not in self._copies:
                self._copies[key] = self._define_copy(*key, type)
            return emit(memref.GetGlobalOp(self._copies[key], type))[0]

        if isinstance(buffer, BlockArgument):
            calls = self._calls_that_pass(buffer)
            for call in calls:
                with before(call):
                    call.operands = [*call.operands, get_copy(call.operands[buffer.index])]
            copy = buffer.block.insert_arg(type, len(buffer.block.args))
            _function_of(buffer).update_function_type()
        else:
            with before(found.nest):
                copy = get_copy(buffer)
        yield Packed(copy, factor.batch, -(-walk.shape[1] // lanes))
        if buffer.first_use is None:
            self._erase(buffer)

    def _erase(self, buffer: SSAValue) -> None:
        if isinstance(buffer, BlockArgument):
            function, calls = _function_of(buffer), self._calls_that_pass(buffer)
            passed, position = _passed(calls, buffer), buffer.index
            for call in calls:
                call.operands = [*call.operands[:position], *call.operands[position + 1 :]]
            buffer.block.erase_arg(buffer)
            function.update_function_type()
            for original in dict.fromkeys(passed):
                if original.first_use is None:
                    self._erase(original)
            return
        op = buffer.owner
        assert isinstance(op, Operation)
        users = self._users[name := global_name(op)]
        users.remove(op)
        Rewriter.erase_op(op)
        if not users:
            Rewriter.erase_op(self._globals.pop(name).op)

    def _calls_that_pass(self, buffer: SSAValue) -> list[Operation]:
        """Returns the calls that supply a parameter, or none unless they are the only way to."""
        function = buffer.owner.parent_op() if isinstance(buffer, BlockArgument) else None
        if not isinstance(function, FuncOp) or buffer not in function.args:
            return []
        users = self._users[function.sym_name.data]
        is_closed = not is_public(function) and all(isinstance(op, CallOp) for op in users)
        return users if is_closed and function.arg_attrs is None else []

    def _is_constant(self, buffer: SSAValue) -> bool:
        if not isinstance(buffer.owner, memref.GetGlobalOp):
            return False
        known = self._globals.get(global_name(buffer.owner))
        return known is not None and known.is_constant and known.refusal_reason() is None

    def _define_copy(self, name: str, walk: _Walk, lanes: int, type: MemRefType) -> str:
        """Adds a global that holds the panels of another, and returns its name."""
        original, new, number = self._globals[name], f"{name}.packed", 0
        while new in self._names:
            new = f"{name}.packed{(number := number + 1)}"
        self._names.add(new)
        data = BytesAttr(walk.pack(original.initial_bytes(), scalar_of(type).size, lanes))
        tensor: TensorType[Any] = TensorType(element_type(type), type.shape)
        value = DenseIntOrFPElementsAttr(tensor, data)
        op = GlobalOp.create(
            properties={
                "sym_name": StringAttr(new),
                "sym_visibility": StringAttr("private"),
                "type": type,
                "initial_value": value,
                "constant": UnitAttr(),
            }
        )
        op.location = original.op.location
        Rewriter.insert_op(op, InsertPoint.after(original.op))
        return new


def _passed(calls: Sequence[Operation], parameter: SSAValue) -> list[SSAValue]:
    """Returns what each of some calls passes for a parameter."""
    return [
        call.operands[parameter.index] for call in calls if isinstance(parameter, BlockArgument)
    ]


def _function_of(parameter: BlockArgument) -> FuncOp:
    function = parameter.block.parent_op()
    assert isinstance(function, FuncOp)
    return function
