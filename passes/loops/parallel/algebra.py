"""Makes the unknowns in which the indices of a loop are written, and proves things about them.

An *atom* is one unknown of a polynomial. It is *early* if it can be computed before the loop, and
*late* otherwise. A proof may end in a condition on early atoms, which becomes a test at run time.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from typing import NamedTuple, NoReturn

from xdsl.ir import SSAValue

from ....dialects.expr import Expr, maximum, minimum
from ....dialects.limits import MAX_EXTENT
from ...analysis.polynomial import INDEX, Atom, Interval, Monomial, Polynomial, emit_polynomial
from ...analysis.ranges import Condition, all_of
from ...analysis.ranges.prover import BEFORE_ALL_ATOMS, Prover, Rank, any_of, sufficient_parts

_EARLY, _LATE = 0, 1
_LAST_EARLY: Rank = (_EARLY, 1 << 62)

ZERO = Polynomial.of(0)


def is_early(x: Polynomial) -> bool:
    """Returns whether a polynomial can be computed before the loop."""
    return x.last is None or x.last.rank <= _LAST_EARLY


def divide(x: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Returns q and r such that x = divisor · q + r.

    If the divisor has more than one term, q is 0.
    """
    if len(divisor.terms) != 1:
        return ZERO, x
    ((factors, scale),) = divisor.terms.items()
    terms: list[tuple[Monomial, int]] = []
    for monomial, coefficient in x.terms.items():
        if Counter(factors) <= Counter(monomial):
            whole = abs(coefficient) // abs(scale) * (1 if coefficient * scale > 0 else -1)
            terms.append((tuple((Counter(monomial) - Counter(factors)).elements()), whole))
    quotient = Polynomial(terms)
    return quotient, x - quotient * divisor


def slope_of(x: Polynomial, atom: Atom) -> int | None:
    """Returns the coefficient of an atom in x, or None if it is multiplied by an atom."""
    in_a_product = any(atom in monomial and len(monomial) > 1 for monomial in x.terms)
    return None if in_a_product else x.terms.get((atom,), 0)


def substitute(x: Polynomial, atom: Atom, replacement: Polynomial) -> Polynomial:
    """Returns x with `replacement` in place of each occurrence of an atom."""
    while atom in x.atoms:
        slope, rest = divide(x, Polynomial.of(atom))
        x = slope * replacement + rest
    return x


def _never_computed() -> NoReturn:
    raise AssertionError("only early atoms are computed")


class _Division(NamedTuple):
    dividend: Polynomial
    divisor: Polynomial


class Algebra:
    """The unknowns of one analysis of a loop, and the assumptions that its proofs have made.

    Unless it `may_assume`, a proof cannot rely on a test before the loop.
    """

    def __init__(self, may_assume: bool, sorted_arrays: Container[SSAValue] = ()):
        self.sorted_arrays = sorted_arrays
        """The arrays that a test before the loop will find to be sorted."""
        self.assumptions: list[Condition] = []
        """The conditions that must be tested before the loop for the proofs to hold."""
        self.expectations: list[Polynomial] = []
        """Polynomials that are at least 0 in any loop that is worth running in parallel."""
        self.counters: set[Atom] = set()
        """The loop's own induction variable, in each of the iterations that are compared."""
        self.modest: set[Atom] = set()
        """The induction variables and the extents of buffers, which are far from wrapping."""
        self._may_assume, self._count = may_assume, 0
        self._assumed: list[Polynomial] = []
        self._named: dict[Hashable, Polynomial] = {}
        self._quotients: dict[Polynomial, _Division] = {}
        self._remainders: dict[Polynomial, _Division] = {}
        self._sorted: dict[Hashable, dict[Polynomial, Polynomial]] = defaultdict(dict)

    def atom(self, interval: Interval = INDEX, compute: Callable[[], Expr] | None = None) -> Atom:
        """Returns a new unknown, which is early if there is a way to `compute` it."""
        self._count += 1
        rank = (_LATE if compute is None else _EARLY, self._count)
        return Atom(rank, interval, compute or _never_computed)

    def named(
        self, key: Hashable, interval: Interval = INDEX, compute: Callable[[], Expr] | None = None
    ) -> Polynomial:
        """Returns the unknown for a key, which is made when the key is first seen."""
        if key not in self._named:
            self._named[key] = Polynomial.of(self.atom(interval, compute))
        return self._named[key]

    def between(self, low: Polynomial, high: Polynomial) -> Polynomial:
        """Returns a new unknown that lies from `low` to `high`, both included."""
        least = max(low.interval.low, INDEX.low)
        atom = self.atom(Interval(least, max(least, min(high.interval.high, INDEX.high))))
        x = Polynomial.of(atom)
        atom.facts = [x - low, high - x]
        return x

    def _function_of(
        self, function: Callable[[Expr, Expr], Expr], a: Polynomial, b: Polynomial, span: Interval
    ) -> tuple[Polynomial, Atom]:
        """Returns the unknown for `function(a, b)`, both as a polynomial and as an atom."""

        def compute() -> Expr:
            return function(emit_polynomial(a), emit_polynomial(b))

        early = is_early(a) and is_early(b)
        x = self.named((function, a, b), span.cut_to(INDEX), compute if early else None)
        assert x.last is not None
        return x, x.last

    def extreme(self, a: Polynomial, b: Polynomial, is_max: bool) -> Polynomial:
        """Returns the maximum of a and b if `is_max`, and otherwise their minimum."""
        sign, choose = (1, max) if is_max else (-1, min)
        for one, other in ((a, b), (b, a)):
            if self.proves((one - other) * sign):
                return one
        span = Interval(*map(choose, a.interval, b.interval))
        x, atom = self._function_of(maximum if is_max else minimum, a, b, span)
        atom.facts, atom.cases = [(x - a) * sign, (x - b) * sign], (a, b)
        return x

    def either(self, a: Polynomial, b: Polynomial) -> Polynomial:
        """Returns a new unknown that is one of two values."""
        ends = (*a.interval, *b.interval)
        atom = self.atom(Interval(min(ends), max(ends)).cut_to(INDEX))
        atom.cases = (a, b)
        return Polynomial.of(atom)

    def quotient(self, a: Polynomial, b: Polynomial) -> Polynomial:
        """Returns a // b, for a positive b. Equal quotients share an atom where that is seen."""
        whole, rest = divide(a, b)
        if rest == ZERO:
            return whole
        if (inner := self._quotients.get(a)) is not None:
            return self.quotient(inner.dividend, inner.divisor * b)
        if (inner := self._remainders.get(a)) is not None:
            whole, rest = divide(inner.divisor, b)
            if rest == ZERO:
                return self.remainder(self.quotient(inner.dividend, b), whole)
        least = max(1, b.interval.low)
        span = Interval(min(0, a.interval.low // least), max(0, a.interval.high // least))
        x, atom = self._function_of(Expr.__floordiv__, a, b, span)
        if x not in self._quotients:
            is_linear = b.constant is not None
            atom.facts = (
                [a - x * b, x * b + b - 1 - a] if is_linear else self._quotient_facts(x, a, b)
            )
            self._quotients[x] = _Division(a, b)
        return x

    def _quotient_facts(
        self, quotient: Polynomial, a: Polynomial, b: Polynomial
    ) -> list[Polynomial]:
        """Returns facts on a // b for a variable b: its range, and its order among others by b."""
        facts = [quotient, a - quotient] if self.proves(a) else []
        alike = {x: dividend for x, (dividend, divisor) in self._quotients.items() if divisor == b}
        return facts + self._order_among(alike, quotient, a)

    def _order_among(
        self, others: dict[Polynomial, Polynomial], x: Polynomial, argument: Polynomial
    ) -> list[Polynomial]:
        """Returns facts that compare x with other values of a function that never decreases.

        x is the value at `argument`, and `others` maps each other value to its argument.
        """
        facts: list[Polynomial] = []
        for other, its_argument in others.items():
            # An argument with further unknowns may belong to an inner loop that never runs.
            late = {atom for atom in its_argument.atoms | argument.atoms if atom.rank > _LAST_EARLY}
            if late <= self.counters:
                for sign in (1, -1):
                    if self.assume((argument - its_argument) * sign):
                        facts.append((x - other) * sign)
                        break
        return facts

    def sorted_element(self, array: Hashable, position: Polynomial) -> Polynomial:
        """Returns the unknown for an element of a sorted array of offsets."""
        x = self.named((array, position), Interval(0, MAX_EXTENT))
        if x not in (elements := self._sorted[array]):
            assert x.last is not None
            x.last.facts = self._order_among(elements, x, position)
            elements[x] = position
        return x

    def remainder(self, a: Polynomial, b: Polynomial) -> Polynomial:
        """Returns a % b, for a positive b."""
        x, atom = self._function_of(Expr.__mod__, a, b, Interval(0, max(0, b.interval.high - 1)))
        atom.facts = [x, b - 1 - x]
        self._remainders[x] = _Division(a, b)
        return x

    def definitions(self, xs: Iterable[Polynomial]) -> list[Polynomial]:
        """Returns a − b · (a // b) − a % b, which is 0, for each remainder in `xs`."""
        pending, found = list(xs), dict[Polynomial, Polynomial]()
        while pending:
            for atom in sorted(pending.pop().atoms, key=lambda atom: atom.rank):
                if (x := Polynomial.of(atom)) in self._remainders and x not in found:
                    a, b = self._remainders[x]
                    found[x] = a - b * self.quotient(a, b) - x
                    pending.append(found[x])
        return list(found.values())

    def _prover(self, facts: Iterable[Polynomial], last: Rank = BEFORE_ALL_ATOMS) -> Prover:
        known: dict[Atom | None, list[Polynomial]] = defaultdict(list)
        for fact in dict.fromkeys((*facts, *self._assumed)):
            known[fact.last].append(fact.tightened())
        return Prover(known.__getitem__, last)

    def proves(self, goal: Polynomial, facts: Sequence[Polynomial] = ()) -> bool:
        """Returns whether goal ≥ 0 can be proved, given that each fact is at least 0."""
        prover = self._prover(facts)
        # The prover uses a fact only to eliminate its last atom, which the goal may lack.
        indirect = (x for x in facts if x.last not in goal.atoms and x.atoms & goal.atoms)
        return any(prover.condition(goal - x) is True for x in (ZERO, *dict.fromkeys(indirect)))

    def condition(self, goal: Polynomial, facts: Sequence[Polynomial] = ()) -> Condition:
        """Returns a condition on early atoms that implies goal ≥ 0.

        Alternatives that hold only in degenerate cases, such as a very short loop, are left out.
        """
        if self.proves(goal, facts):
            return True
        if not self._may_assume:
            return False
        typical_case = self._prover([*facts, *self.expectations])

        def pruned(condition: Condition) -> Condition:
            if isinstance(condition, bool):
                return condition
            if isinstance(condition, Polynomial):
                return False if typical_case.condition(-condition) is True else condition
            parts = map(pruned, condition.parts)
            return all_of(parts) if condition.needs_all else any_of(parts)

        return pruned(self._prover(facts, _LAST_EARLY).condition(goal))

    def assume(self, goal: Polynomial) -> bool:
        """Returns whether goal ≥ 0 can be made to hold, if need be by a test before the loop."""
        if (parts := sufficient_parts(self.condition(goal))) is None:
            return False
        self.assumptions += parts
        self._assumed += parts
        return True
