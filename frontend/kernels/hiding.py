"""Chooses which outside values a kernel takes as hidden arguments, in place of compiling them in.

- A NumPy array is hidden from the start. Comparing it at each call would cost more than passing it.
- A number, or a short tuple or list of numbers, is hidden once it has its third value.

Where the program needs one of them while compiling, as the step of a slice say, it stays constant.
"""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from xdsl.dialects.builtin import MemRefType
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.diagnostics import position_of
from ...dialects.types import element_type, is_strided
from ...runtime.calling.guards import Place, Read, value_key
from ..values.arrays import buffer_type
from ..values.promotion import Type, is_constant_number
from ..values.tables import is_large_table
from .arguments import forms_of
from .outside import Hidden, Outside
from .program import Program

_VALUES_COMPILED_IN = 2
"""The number of values of one outside number that get code of their own."""

_MAX_HIDDEN_ITEMS = 64
"""The most numbers that a hidden tuple or list may hold, since each becomes an argument."""


@dataclass
class History:
    """What earlier compilations have shown about the places that a kernel reads."""

    seen: dict[Place, set[Hashable]] = field(default_factory=lambda: defaultdict(set))
    """The keys of the values that each place has had, up to as many as show that it keeps changing.
    """
    needed: set[Place] = field(default_factory=set)
    """The places whose values the kernel needs as constants, so that they cannot be hidden."""

    @classmethod
    def of_all(cls, histories: Iterable["History"]) -> "History":
        """Merges some histories into a new one."""
        total = cls()
        for history in histories:
            total.needed |= history.needed
            for place, keys in history.seen.items():
                total.seen[place] = set(islice(total.seen[place] | keys, _VALUES_COMPILED_IN + 1))
        return total


class HidingPolicy:
    """Chooses what to hide in one compilation. What it finds out is added to `learnt`."""

    def __init__(self, past: History):
        self._past, self.learnt = past, History()

    def tables(self, outside: Outside, only_large: bool) -> dict[Place, Hidden]:
        """Returns the arrays that can be hidden. A large one must be, to take a run-time index."""
        return {
            place: hidden
            for place, x in outside.tables().items()
            if (is_large_table(x) or not only_large) and not outside.must_stay(place)
            if (hidden := self._hide_table(place, x))
        }

    def candidates(self, outside: Outside, with_tables: bool) -> dict[Place, Hidden]:
        """Returns what is worth hiding, of all that a program has compiled in."""
        found: dict[Place, Hidden | None] = {}
        if with_tables:
            found = {place: self._hide_table(place, x) for place, x in outside.tables().items()}
        for place, value in outside.constants.items():
            if (hidden := _hide_numbers(place, value)) and self._keeps_changing(place, value):
                found[place] = hidden
        self.learnt.needed |= self._past.needed.intersection(found)
        return {
            place: hidden
            for place, hidden in found.items()
            if hidden and not outside.must_stay(place) and place not in self._past.needed
        }

    def _keeps_changing(self, place: Place, value: Any) -> bool:
        """Records a place's value, and returns whether it has had too many to compile in."""
        keys = self.learnt.seen[place] = set(self._past.seen.get(place, ()))
        if len(keys) <= _VALUES_COMPILED_IN:
            keys.add(value_key(value))
        return len(keys) > _VALUES_COMPILED_IN

    def _hide_table(self, place: Place, table: np.ndarray) -> Hidden | None:
        """Returns how to hide an array, or None if it cannot be an argument.

        A small table has its extents compiled in, unless they keep changing too.
        """
        if type(table) not in (np.ndarray, np.memmap) or not table.dtype.isnative:
            return None
        if (form := _argument_form(table)) is None:
            return None
        varies = self._keeps_changing(place.then(Read.ATTRIBUTE, "shape"), table.shape)
        assert isinstance(form.type, MemRefType)
        if not (varies or is_large_table(table) or is_strided(form.type)):
            form = form._replace(type=buffer_type(table.shape, element_type(form.type)))
        return Hidden({place: form})


def may_raise_for_hiding(program: Program) -> bool:
    """Returns whether `**`, `<<` or a mask may raise just because an int is hidden.

    With constants, Python itself works out `2 ** -n` and `(1 << n) % m`, whatever `n` is, and `(a *
    b) & n` needs no check. A kernel must not start to fail because `n` keeps changing.
    """
    powers = {
        kernel.source.position(node)
        for kernel in program.kernels
        for node in ast.walk(kernel.source.tree)
        if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Pow | ast.LShift)
    }
    if not program.outside.hidden:
        return False
    # These are computed from constants alone, or also from hidden numbers but nothing else.
    constant: set[SSAValue] = set()
    hidden: set[SSAValue] = set()
    for op in program.module.walk():
        if isinstance(op, FuncOp):
            extra = op.args[-len(program.outside.hidden) :]
            hidden.update(x for x in extra if not isinstance(x.type, MemRefType))
        elif not op.regions and all(x in hidden or x in constant for x in op.operands):
            if hidden.isdisjoint(op.operands):
                constant.update(op.results)
            elif isinstance(op, tir.AssertOp) and position_of(op) in powers:
                return True
            else:
                hidden.update(op.results)
        elif _masks_checked_result(op, program) and not hidden.isdisjoint(op.operands):
            return True
    return False


def _masks_checked_result(op: Operation, program: Program) -> bool:
    """Returns whether `op` is an `&` of a result whose overflow check has not been dropped."""
    if not isinstance(op, tir.BitwiseAndOp):
        return False
    return any(x.owner in program.checked_ops for x in op.operands)


def _argument_form(value: Any) -> Type | None:
    """Returns the form of a value as an argument, or None if a kernel cannot take it as one."""
    if type(value) is int and not -(2**63) <= value < 2**63:
        return None
    try:
        (form,) = forms_of("", [""], [value]).items
    except TypeError:
        return None
    return form if isinstance(form, Type) else None


def _hide_numbers(place: Place, value: Any) -> Hidden | None:
    """Returns how to hide a number or a sequence's numbers, or None for none or too many."""
    forms: dict[Place, Type] = {}
    sequences: list[Place] = []
    for part, x in _parts(place, value):
        if isinstance(x, tuple | list):
            sequences.append(part)
        elif _is_ordinary_number(x) and (form := _argument_form(x)):
            forms[part] = form
        if len(forms) > _MAX_HIDDEN_ITEMS:
            return None
    return Hidden(forms, sequences) if forms else None


def _is_ordinary_number(x: object) -> bool:
    """Returns whether a run-time value can stand for `x`.

    It would lack an `IntEnum`'s attributes.
    """
    return type(x) in (bool, int, float) or (isinstance(x, np.generic) and is_constant_number(x))


def _parts(place: Place, value: Any) -> Iterator[tuple[Place, Any]]:
    """Yields a value and all the items nested in it, each with its place."""
    yield place, value
    if isinstance(value, tuple | list):
        for position, item in enumerate(value):
            yield from _parts(place.then(Read.ITEM, position), item)
