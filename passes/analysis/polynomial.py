"""Polynomials with integer coefficients, over unknowns that each lie in an interval."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from math import gcd
from typing import NamedTuple, Self

from ...dialects.expr import Expr, const
from ...dialects.types import index


class Interval(NamedTuple):
    """A range of ints that includes both its ends."""

    low: int
    high: int

    def times(self, other: "Interval") -> "Interval":
        """Returns the interval of the products of a number from each."""
        corners = [a * b for a in self for b in other]
        return Interval(min(corners), max(corners))

    def within(self, other: "Interval") -> bool:
        return other.low <= self.low and self.high <= other.high

    def cut_to(self, other: "Interval") -> "Interval":
        """Returns the intersection of the two intervals."""
        return Interval(max(self.low, other.low), min(self.high, other.high))


INDEX = Interval(-(2**63), 2**63 - 1)
"""The values that an `index` can hold."""


@dataclass(eq=False)
class Atom:
    """An unknown of a polynomial. All that is known of it is in terms of atoms of lower `rank`."""

    rank: tuple[int, int]
    """The first point of the program at which the atom can be computed, then a serial number."""
    interval: Interval
    compute: Callable[[], Expr]
    """Emits the atom's value as an index."""
    cost: int = 1
    """Roughly how many ops `compute` emits."""
    facts: list["Polynomial"] = field(default_factory=list)
    """Polynomials in this atom that are each at least 0."""
    cases: Sequence["Polynomial"] = ()
    """Polynomials of which the atom equals one, if there are any."""
    given: Sequence[Sequence["Polynomial"]] = ((), ())
    """For each of the `cases`, polynomials that are at least 0 in that case."""
    at_most_one_of: Sequence["Polynomial"] = ()
    """Polynomials of which at least one is an upper bound of the atom, if there are any."""
    unwrapped: "Polynomial | None" = None
    """A polynomial that the atom equals wherever that polynomial lies in `interval`."""


Monomial = tuple[Atom, ...]
"""A product of atoms, in order of rank. The empty product is that of the constant term."""


def _rank(atom: Atom) -> tuple[int, int]:
    return atom.rank


class Polynomial:
    """An immutable sum of monomials, each with a coefficient that is not 0."""

    def __init__(self, terms: Iterable[tuple[Monomial, int]]):
        total: dict[Monomial, int] = {}
        for monomial, coefficient in terms:
            total[monomial] = total.get(monomial, 0) + coefficient
        self.terms: Mapping[Monomial, int] = {m: c for m, c in total.items() if c}

    @classmethod
    def of(cls, x: "Self | Atom | int") -> Self:
        if isinstance(x, Atom):
            return cls([((x,), 1)])
        return cls([((), int(x))]) if isinstance(x, int) else x

    def __add__(self, other: "Polynomial | int") -> "Polynomial":
        return Polynomial([*self.terms.items(), *Polynomial.of(other).terms.items()])

    def __mul__(self, other: "Polynomial | int") -> "Polynomial":
        return Polynomial(
            (tuple(sorted(m + n, key=_rank)) if n else m, a * b)
            for n, b in Polynomial.of(other).terms.items()
            for m, a in self.terms.items()
        )

    def __neg__(self) -> "Polynomial":
        return Polynomial((m, -c) for m, c in self.terms.items())

    def __sub__(self, other: "Polynomial | int") -> "Polynomial":
        return self + -other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    @property
    def constant(self) -> int | None:
        """The value of the polynomial, or None if it has an atom."""
        return self.terms.get((), 0) if self.last is None else None

    @property
    def degree(self) -> int:
        return max(map(len, self.terms), default=0)

    @property
    def atoms(self) -> set[Atom]:
        return {atom for monomial in self.terms for atom in monomial}

    @cached_property
    def last(self) -> Atom | None:
        """The atom of the highest rank."""
        return max((monomial[-1] for monomial in self.terms if monomial), key=_rank, default=None)

    @cached_property
    def interval(self) -> Interval:
        return self.interval_given(lambda atom: atom.interval)

    def interval_given(self, interval_of: Callable[[Atom], Interval]) -> Interval:
        """Returns an interval that holds the polynomial, given one for each atom."""
        low = high = 0
        for monomial, coefficient in self.terms.items():
            term = Interval(coefficient, coefficient)
            for atom in monomial:
                term = term.times(interval_of(atom))
            low, high = low + term.low, high + term.high
        return Interval(low, high)

    def split(self) -> "tuple[Polynomial, Polynomial] | None":
        """Returns a and b such that this is a · last + b, or None if `last` has a power."""
        last, terms = self.last, self.terms.items()
        if any(monomial[-2:] == (last, last) for monomial in self.terms):
            return None
        slope = Polynomial((m[:-1], c) for m, c in terms if m and m[-1] is last)
        return slope, Polynomial((m, c) for m, c in terms if not m or m[-1] is not last)

    def tightened(self) -> "Polynomial":
        """Returns the simplest polynomial that is at least 0 exactly where this one is.

        For example, 63 − 8x gives 7 − x.
        """
        factor = gcd(*(c for monomial, c in self.terms.items() if monomial))
        return self if factor <= 1 else Polynomial((m, c // factor) for m, c in self.terms.items())


def emit_polynomial(polynomial: Polynomial) -> Expr:
    """Emits the value of a polynomial as an index.

    Products and sums may wrap on the way, which is harmless if the whole value fits.
    """
    terms: list[Expr] = []
    for monomial, coefficient in polynomial.terms.items():
        factors = [atom.compute() for atom in monomial]
        if coefficient != 1 or not monomial:
            wrapped = (coefficient - INDEX.low) % 2**64 + INDEX.low
            factors.append(const(wrapped, index))
        terms.append(reduce(operator.mul, factors))
    return reduce(operator.add, terms) if terms else const(0, index)
