"""How numbers of different types meet where paths join, without a change to any of them.

    y = x32[i] if c else 0.1    =>    tag = 0 if c else 1;  value = float64(x32[i]) if c else 0.1

The joined form has a *case* for each type. A tag says which case holds, and the value lies in the
narrowest type that holds every case. If there is no such type, each case has a value of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from xdsl.dialects.builtin import f64, i32
from xdsl.ir import Attribute, SSAValue

from ...dialects.expr import Expr, const
from ...dialects.scalars import BY_TYPE, SCALARS, Scalar
from ...dialects.types import index, ui64
from .promotion import (
    Choice,
    Held,
    Holders,
    Number,
    Type,
    convert,
    holders_of,
    holders_of_type,
    number_type_of,
)

_WIDE = tuple(BY_TYPE[type] for type in (index, ui64, f64))
"""The 64-bit types, which are tried when none of the cases' own types holds them all."""


class Case(NamedTuple):
    """One of the types that a joined number may have, with the types that hold its values."""

    type: Type
    holders: Holders

    @classmethod
    def of(cls, x: Number) -> "Case":
        """Returns the case of a number that is not a `Choice`."""
        if not (holders := holders_of(x)):
            raise OverflowError(f"the int {x} is past the 64 bits that a variable has")
        return cls(number_type_of(x), holders)

    def merges_with(self, other: "Case") -> bool:
        """Returns whether one case can stand for both. None holds both −1 and 2⁶³, for instance."""
        return self.type.never_wraps == other.type.never_wraps and self.is_like(other)

    def is_like(self, other: "Case") -> bool:
        """Returns whether one case could stand for both, if both were exact."""
        scalar, shared = self.type.scalar, self.holders & other.holders
        same_type = (scalar, self.type.weak) == (other.type.scalar, other.type.weak)
        return same_type and any(holder.is_float == scalar.is_float for holder in shared)


def _holder_for(cases: Sequence[Case]) -> Scalar | None:
    """Returns a type that holds all the cases, or None. It prefers the narrowest of their own."""
    common = frozenset.intersection(*(case.holders for case in cases))
    own = (case.type.scalar for case in sorted(cases, key=lambda case: case.type.scalar.bits))
    return next((scalar for scalar in (*own, *_WIDE) if scalar in common), None)


@dataclass(frozen=True)
class Cases:
    """The form of a scalar that needs more than an SSA value of its own type.

    It has several cases, or it is an exact int, or more types hold it than hold any value of its
    type.
    """

    cases: tuple[Case, ...]

    @cached_property
    def holders(self) -> list[Scalar]:
        """The type of the one value that the cases share, or else the type of each case's value."""
        if shared := _holder_for(self.cases):
            return [shared]
        return [_holder_for([case]) or case.type.scalar for case in self.cases]

    @property
    def types(self) -> list[Attribute]:
        """The types of the SSA values that carry the number.

        The tag comes first, if there is one.
        """
        tag = [i32] if len(self.cases) > 1 else []
        return [*tag, *(holder.type for holder in self.holders)]

    def flatten(self, x: Number) -> list[SSAValue]:
        """Emits the tag and the values that stand for `x`, whose form has been joined into this."""
        options = x.options if isinstance(x, Choice) else (x,)
        positions = [self._position_of(option) for option in options]
        values = [self._value(holder, options, positions, x) for holder in range(len(self.holders))]
        if len(self.cases) == 1:
            return [value.value for value in values]
        if not isinstance(x, Choice):
            tag = const(positions[0], i32)
        elif positions == list(range(len(options))):
            tag = x.tag
        else:
            tag = x.by_tag([const(position, i32) for position in positions])
        return [value.value for value in (tag, *values)]

    def _position_of(self, option: Number) -> int:
        """Returns the tag of the case that an option has been merged into."""
        own = Case.of(option)
        alike = [i for i, case in enumerate(self.cases) if case.merges_with(own)]
        if not alike:  # The join has made it exact.
            alike = [i for i, case in enumerate(self.cases) if case.is_like(own)]
        return next((i for i in alike if self.cases[i].holders <= own.holders), alike[0])

    def _value(
        self, slot: int, options: Sequence[Any], positions: Sequence[int], x: Number
    ) -> Expr:
        """Emits the value of one slot.

        If each case has a slot, those of the other cases get zero.
        """
        type = self.holders[slot].type
        if len(self.holders) == 1 and isinstance(x, Choice) and x.shares_a_value:
            return x.options[0].cast(type)
        values = [
            _unchanged(option, type) if len(self.holders) == 1 or position == slot else None
            for option, position in zip(options, positions, strict=True)
        ]
        filled = [const(0, type) if value is None else value for value in values]
        return x.by_tag(filled) if isinstance(x, Choice) else filled[0]

    def rebuild(self, values: Iterator[SSAValue]) -> Held | Choice:
        """Takes the tag and the slots from `values`, and returns the number that they form."""
        tag = Expr(next(values)) if len(self.cases) > 1 else None
        held = [next(values) for _ in self.holders]
        if len(held) == 1:  # The cases share it.
            held *= len(self.cases)
        options = [Held(value, *case) for value, case in zip(held, self.cases, strict=True)]
        return options[0] if tag is None else Choice(tag, tuple(options))


def _unchanged(x: Number, type: Attribute) -> Expr:
    """Converts `x`, with no check, to a type that is known to hold it."""
    return x.cast(type) if isinstance(x, Expr) else convert(x, type)


def _simplest(cases: Sequence[Case]) -> Type | Cases:
    """Returns the form for some cases, which is a plain `Type` if that loses nothing."""
    first = cases[0]
    is_plain = not first.type.exact and first.holders == holders_of_type(first.type.scalar)
    return first.type if len(cases) == 1 and is_plain else Cases(tuple(cases))


def form_of_number(x: Number) -> Type | Cases:
    """Returns the form that a scalar has as a run-time value."""
    return _simplest(list(map(Case.of, x.options if isinstance(x, Choice) else (x,))))


def _cases_of(form: Type | Cases) -> Sequence[Case]:
    return form.cases if isinstance(form, Cases) else [Case(form, holders_of_type(form.scalar))]


def join_numbers(a: Type | Cases, b: Type | Cases) -> Type | Cases:
    """Returns the form that holds the scalars of both forms.

    Where a Python int meets a NumPy int, all the ints become exact. Otherwise a NumPy int goes on
    wrapping on its own path, even if another path brings an exact one.
    """
    cases = [*_cases_of(a), *_cases_of(b)]
    ints = [case.type for case in cases if case.type.scalar.is_int]
    mixes_python_and_numpy = len({type.weak for type in ints}) == 2
    if mixes_python_and_numpy:
        cases = [Case(t._replace(exact=t.scalar.is_int), holders) for t, holders in cases]
    merged: list[Case] = []
    for case in cases:
        _add_case(merged, case)
    return _simplest(sorted(merged, key=_sort_key))


def _add_case(cases: list[Case], new: Case) -> None:
    """Merges a case into the first one that can take it, or else appends it."""
    for position, old in enumerate(cases):
        if old.merges_with(new):
            type = new.type if new.type.exact else old.type
            cases[position] = Case(type, old.holders & new.holders)
            return
    cases.append(new)


def _sort_key(case: Case) -> tuple[object, ...]:
    """Sorts cases into a canonical order, so that equal forms compare equal."""
    type = case.type
    return not type.weak, SCALARS.index(type.scalar), type.never_wraps, _WIDE[0] not in case.holders
