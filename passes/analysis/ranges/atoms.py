"""The atoms that stand for what a polynomial cannot express: quotients, minima, wrapped results.

An atom that is a function of others is made once, and can be computed wherever they can. So
`n // 4` inside a loop is known before the loop.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects import memref
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.expr import Expr, apply, const, emit
from ....dialects.limits import MAX_EXTENT
from ....dialects.scalars import BY_TYPE
from ....dialects.types import index, shape_of
from ..polynomial import INDEX, Atom, Interval, Polynomial, emit_polynomial

RANGES = {
    type: Interval(int(scalar.lowest), int(scalar.highest))
    for type, scalar in BY_TYPE.items()
    if not scalar.is_float
}
"""The values that each scalar int type, and bool, can hold."""


_MAX_COST = 32
"""The most that computing an atom again may cost. Past it, the program's own value is used."""

_MAX_AXES = 4
"""The most ranges that a sum may have for its bounds to be worked out."""


class Atoms:
    """Makes the atoms of one function, each with the facts that define it."""

    def __init__(self) -> None:
        self.clock = itertools.count(1)
        """Numbers the points of the program, in order."""
        self._derived: dict[tuple[Any, ...], Atom] = {}

    def _new(self, interval: Interval, compute: Callable[[], Expr]) -> Atom:
        now = next(self.clock)
        return Atom((now, now), interval, compute)

    def unknown(self, value: SSAValue, interval: Interval | None = None) -> Atom:
        """Returns an atom for a value of which at most an interval is known."""
        interval = RANGES[value.type].cut_to(interval or RANGES[value.type])
        return self._new(interval, lambda: Expr(value).cast(index))

    def extent(self, buffer: SSAValue, axis: int) -> Polynomial:
        if (static := shape_of(buffer.type)[axis]) is not None:
            return Polynomial.of(static)

        def compute() -> Expr:
            return Expr(emit(memref.DimOp(buffer, const(axis, index).value))[0])

        return Polynomial.of(self._new(Interval(0, MAX_EXTENT), compute))

    def counter(
        self, variable: SSAValue, begin: Polynomial, end: Polynomial, step: int
    ) -> Polynomial:
        """Returns the induction variable of a loop, as seen from inside the loop."""
        span = end - 1 - begin
        if step > 1 and span.interval.within(INDEX):
            first, last = Polynomial.of(0), self.quotient(None, span, step)
        else:
            first, last, step = begin, end - 1, 1
        low = first.interval.low
        atom = self._new(Interval(low, max(low, last.interval.high)), lambda: trips())
        x = Polynomial.of(atom)
        atom.facts = [x - first, last - x]

        def trips() -> Expr:
            value = Expr(variable).cast(index)
            return value if step == 1 else (value - emit_polynomial(begin)) // step

        return x if step == 1 else begin + x * step

    def _function_of(
        self,
        value: SSAValue | None,
        interval: Interval,
        function: Callable[..., Expr],
        key: object,
        *inputs: Polynomial,
    ) -> Atom:
        """Returns the atom for `function` of some polynomials, which the program has as `value`."""
        if (known := self._derived.get((key, *inputs))) is not None:
            return known
        atoms = [atom for x in inputs for monomial in x.terms for atom in monomial]
        cost = 1 + sum(atom.cost for atom in atoms)
        if value is not None and cost > _MAX_COST:
            return self.unknown(value, interval)
        rank = max((atom.rank[0] for atom in atoms), default=0), next(self.clock)
        atom = Atom(rank, interval, lambda: function(*map(emit_polynomial, inputs)), cost)
        self._derived[key, *inputs] = atom
        return atom

    def wrapped(self, value: SSAValue, exact: Polynomial) -> Polynomial:
        """Returns `exact` if it fits the type of `value`, or else an atom for it wrapped."""
        type: Attribute = value.type
        if exact.interval.within(RANGES[type]):
            return exact
        if exact.constant is not None:
            return Polynomial.of(BY_TYPE[type].wrap(exact.constant))
        atom = self._function_of(
            value, RANGES[type], lambda x: x.cast(type).cast(index), type, exact
        )
        atom.unwrapped = exact
        return Polynomial.of(atom)

    def quotient(self, value: SSAValue | None, a: Polynomial, divisor: int) -> Polynomial:
        """Returns floor(a / divisor), for a positive divisor."""
        if divisor == 1 or a.constant is not None:
            return a if a.constant is None else Polynomial.of(a.constant // divisor)
        interval = Interval(a.interval.low // divisor, a.interval.high // divisor)
        atom = self._function_of(value, interval, lambda x: x // divisor, divisor, a)
        multiple = Polynomial.of(atom) * divisor
        atom.facts = [a - multiple, multiple + (divisor - 1) - a]
        return Polynomial.of(atom)

    def remainder(self, value: SSAValue, a: Polynomial, b: Polynomial) -> Polynomial:
        """Returns Python's a % b, for b ≥ 0."""
        interval = Interval(0, max(0, b.interval.high - 1))
        atom = self._function_of(value, interval, lambda x, y: x % y, tir.FloorModOp, a, b)
        x = Polynomial.of(atom)
        atom.facts = [x, a - x] if a.interval.low >= 0 else [x]
        atom.at_most_one_of = (b - 1, Polynomial.of(0))
        return x

    def extreme(
        self, value: SSAValue | None, kind: type[Operation], a: Polynomial, b: Polynomial
    ) -> Polynomial:
        """Returns the `tir.min` or the `tir.max` of a and b."""
        choose, sign = (min, 1) if kind is tir.MinOp else (max, -1)
        interval = Interval(*map(choose, a.interval, b.interval))
        atom = self._function_of(value, interval, lambda x, y: apply(kind, x, y), kind, a, b)
        x = Polynomial.of(atom)
        atom.facts, atom.cases = [(a - x) * sign, (b - x) * sign], (a, b)
        return x

    def magnitude(self, value: SSAValue, a: Polynomial) -> Polynomial:
        """Returns |a|, which must not wrap."""
        interval = Interval(0, max(map(abs, a.interval)))
        atom = self._function_of(value, interval, Expr.__abs__, tir.AbsOp, a)
        x = Polynomial.of(atom)
        atom.facts, atom.cases = [x - a, x + a], (a, -a)
        return x

    def total(
        self,
        value: SSAValue,
        start: Polynomial,
        lengths: Sequence[Polynomial],
        terms: Sequence[Interval],
    ) -> Polynomial | None:
        """Returns `start` plus what a nest adds, if each iteration may add any of the `terms`.

        `lengths` are the distances between the bounds of the nest's loops.
        """
        is_wide = RANGES[value.type].high >= INDEX.high  # The atom is computed as an index.
        if (
            not is_wide
            or len(lengths) > _MAX_AXES
            or not all(x.interval.within(INDEX) for x in lengths)
        ):
            return None
        trips, zero = Polynomial.of(1), Polynomial.of(0)
        for length in lengths:
            trips *= (
                length if length.interval.low >= 0 else self.extreme(None, tir.MaxOp, length, zero)
            )
        step = Interval(sum(min(x.low, 0) for x in terms), sum(max(x.high, 0) for x in terms))
        atom = self._new(
            step.times(trips.interval), lambda: Expr(value).cast(index) - emit_polynomial(start)
        )
        added = Polynomial.of(atom)
        atom.facts = [added - trips * step.low, trips * step.high - added]
        return self.wrapped(value, start + added)

    def masked(self, value: SSAValue, a: Polynomial, b: Polynomial) -> Polynomial | None:
        """Returns a & b, which lies between 0 and each operand that is not negative."""
        if not (masks := [x for x in (b, a) if x.interval.low >= 0]):
            return None
        atom = self.unknown(value, Interval(0, min(mask.interval.high for mask in masks)))
        x = Polynomial.of(atom)
        atom.facts = [x, *(mask - x for mask in masks)]
        return x

    def either(
        self, value: SSAValue, a: Polynomial, b: Polynomial, given: Sequence[Sequence[Polynomial]]
    ) -> Polynomial:
        """Returns an atom that equals a or b. `given` holds the facts of each of the two cases."""
        ends = (*a.interval, *b.interval)
        atom = self.unknown(value, Interval(min(ends), max(ends)))
        atom.cases, atom.given = (a, b), given
        return Polynomial.of(atom)
