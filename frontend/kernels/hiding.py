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
from ..values.promotion import Type, is_number
from ..values.tables import is_large_table
from .dispatch import forms_of
from .outside import Hidden, Outside
from .program import Program

_VALUES_COMPILED_IN = 2
"""How many values of one number get code of their own."""

_MAX_HIDDEN_ITEMS = 64
"""In a tuple or a list, each of whose numbers becomes an argument."""


@dataclass
class History:
    """What compiling has shown about the places that a kernel reads."""

    seen: dict[Place, set[Hashable]] = field(default_factory=lambda: defaultdict(set))
    """The keys of the values that each has had, as many as it takes to tell that it changes."""
    needed: set[Place] = field(default_factory=set)
    """Those that cannot be hidden."""

    @classmethod
    def of_all(cls, histories: Iterable["History"]) -> "History":
        total = cls()
        for history in histories:
            total.needed |= history.needed
            for place, keys in history.seen.items():
                total.seen[place] = set(islice(total.seen[place] | keys, _VALUES_COMPILED_IN + 1))
        return total


class Chooser:
    """Makes the choices for one compilation. What it finds out is added to `learnt`."""

    def __init__(self, past: History):
        self._past, self.learnt = past, History()

    def tables(self, outside: Outside, only_large: bool) -> dict[Place, Hidden]:
        """The arrays that can be hidden. A large one cannot take a run-time index as a constant."""
        return {
            place: hidden
            for place, x in outside.tables().items()
            if (is_large_table(x) or not only_large) and not outside.must_stay(place)
            if (hidden := self._table(place, x))
        }

    def candidates(self, outside: Outside, with_tables: bool) -> dict[Place, Hidden]:
        """What is worth hiding, of all that a program has compiled in."""
        found: dict[Place, Hidden | None] = {}
        if with_tables:
            found = {place: self._table(place, x) for place, x in outside.tables().items()}
        for place, value in outside.constants.items():
            if (hidden := _numbers(place, value)) and self._keeps_changing(place, value):
                found[place] = hidden
        self.learnt.needed |= self._past.needed.intersection(found)
        return {
            place: hidden
            for place, hidden in found.items()
            if hidden and not outside.must_stay(place) and place not in self._past.needed
        }

    def _keeps_changing(self, place: Place, value: Any) -> bool:
        keys = self.learnt.seen[place] = set(self._past.seen.get(place, ()))
        if len(keys) <= _VALUES_COMPILED_IN:
            keys.add(value_key(value))
        return len(keys) > _VALUES_COMPILED_IN

    def _table(self, place: Place, table: np.ndarray) -> Hidden | None:
        """A small table has its extents compiled in, unless they keep changing too."""
        if type(table) not in (np.ndarray, np.memmap) or not table.dtype.isnative:
            return None
        if (form := _form(table)) is None:
            return None
        varies = self._keeps_changing(place.then(Read.ATTRIBUTE, "shape"), table.shape)
        assert isinstance(form.type, MemRefType)
        if not (varies or is_large_table(table) or is_strided(form.type)):
            form = form._replace(type=buffer_type(table.shape, element_type(form.type)))
        return Hidden({place: form})


def may_raise_for_hiding(program: Program) -> bool:
    """Whether `**`, `<<` or a mask may raise just because an int is hidden.

    With constants, Python itself works out `2 ** -n` and `(1 << n) % m`, whatever `n` is, and
    `(a * b) & n` needs no check. A kernel must not start to fail because `n` keeps changing.
    """
    powers = {
        kernel.source.position(node)
        for kernel in program.kernels
        for node in ast.walk(kernel.source.tree)
        if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Pow | ast.LShift)
    }
    if not program.outside.hidden:
        return False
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


def _form(value: Any) -> Type | None:
    """None if a kernel cannot take the value as an argument."""
    if type(value) is int and not -(2**63) <= value < 2**63:
        return None
    try:
        (form,) = forms_of("", [""], [value]).items
    except TypeError:
        return None
    return form if isinstance(form, Type) else None


def _numbers(place: Place, value: Any) -> Hidden | None:
    """How to hide a number, or those in a sequence. None if there are none, or too many."""
    forms: dict[Place, Type] = {}
    sequences: list[Place] = []
    for part, x in _parts(place, value):
        if isinstance(x, tuple | list):
            sequences.append(part)
        elif _is_ordinary_number(x) and (form := _form(x)):
            forms[part] = form
        if len(forms) > _MAX_HIDDEN_ITEMS:
            return None
    return Hidden(forms, sequences) if forms else None


def _is_ordinary_number(x: object) -> bool:
    """A subclass, such as an `IntEnum`, has attributes that a run-time value lacks."""
    return type(x) in (bool, int, float) or (isinstance(x, np.generic) and is_number(x))


def _parts(place: Place, value: Any) -> Iterator[tuple[Place, Any]]:
    yield place, value
    if isinstance(value, tuple | list):
        for position, item in enumerate(value):
            yield from _parts(place.then(Read.ITEM, position), item)
