"""Dependence analysis: tests whether two iterations of a loop can *meet*, or touch one element.

    for i: for j in 0..i: d[i, j] = d[j, i] = 0      never, since j < i < any later i
    for i: for j in 0..m: y[i · n + j] = 0           not if m ≤ n, which is tested before the loop

One access is placed in any iteration, and the other in any later one. If they met, each
difference of their coordinates would be 0. It is enough to refute one of these equations, or one
that Gaussian elimination derives from them. That is done by its sign, or by its remainder modulo a
stride. `analysis/dependence.py` is a quicker test, for plain nests.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from math import gcd

from xdsl.ir import SSAValue

from ....dialects.types import is_strided
from ...analysis.polynomial import Polynomial
from ...analysis.ranges import Condition, all_of
from ...analysis.ranges.prover import any_of
from .algebra import Algebra, divide, is_early, slope_of, substitute
from .footprint import Footprint, Touch
from .iterations import Iteration
from .places import Place, place_of

_MAX_HARD_PAIRS = 400
"""The most pairs of accesses that get the full test. It bounds the time of a build."""

Pair = tuple[Touch, Touch]
"""One access in an iteration, and one in a later iteration."""


def conflicting(first: Sequence[Touch], second: Sequence[Touch]) -> Iterator[Pair]:
    """Yields the pairs of accesses of which at least one writes."""
    return ((a, b) for a in first for b in second if a.writes or b.writes)


class Conflicts:
    """Compares the accesses of an arbitrary iteration with those of an arbitrary later one."""

    def __init__(
        self, footprint: Footprint, may_assume: bool, sorted_arrays: Container[SSAValue] = ()
    ):
        self._algebra = Algebra(may_assume, sorted_arrays)
        earlier = Iteration(footprint, self._algebra, followed_by=1)
        self._iterations = earlier, Iteration(footprint, self._algebra, after=earlier)
        self._places: dict[tuple[Touch, Iteration], Place] = {}
        self._plainly_nonzero: dict[Polynomial, bool] = {}
        self._hard_pairs = 0

    def never_meet(self, pairs: Iterable[Pair]) -> Condition:
        """Returns a condition under which no pair meets, if the root does not overlap itself."""
        apart = all_of(map(self._apart, pairs))
        return all_of([apart, *self._algebra.assumptions])

    def _place(self, touch: Touch, iteration: Iteration) -> Place:
        if (touch, iteration) not in self._places:
            self._places[touch, iteration] = place_of(touch, iteration)
        return self._places[touch, iteration]

    def _apart(self, pair: Pair) -> Condition:
        """Returns a condition under which two accesses touch different elements."""
        a, b = map(self._place, pair, self._iterations)
        facts = [*a.known.facts, *b.known.facts]
        if a.coordinates is not None and b.coordinates is not None:
            differences = [y - x for x, y in zip(a.coordinates, b.coordinates, strict=True)]
        elif any(is_strided(touch.root.type) for touch in pair):
            return False
        else:
            differences = [b.distance - a.distance]
            facts += [*a.bounds, *b.bounds]
        if any(map(self._is_plainly_nonzero, differences)):
            return True
        self._hard_pairs += 1
        if self._hard_pairs > _MAX_HARD_PAIRS:
            return False
        equations = [*differences, *a.known.equations, *b.known.equations]
        derived = _eliminate([*equations, *self._algebra.definitions(equations)])
        return any_of(self._nonzero(x, facts) for x in dict.fromkeys([*equations, *derived]))

    def _is_plainly_nonzero(self, x: Polynomial) -> bool:
        """Returns whether x is always positive or always negative, whatever the guards."""
        if x not in self._plainly_nonzero:
            self._plainly_nonzero[x] = any(self._algebra.proves(side - 1) for side in (x, -x))
        return self._plainly_nonzero[x]

    def _nonzero(self, x: Polynomial, facts: Sequence[Polynomial]) -> Condition:
        """Returns a condition that implies x ≠ 0, by the GCD test, its sign or a remainder."""
        factor = gcd(*(coefficient for monomial, coefficient in x.terms.items() if monomial))
        if factor and x.terms.get((), 0) % factor:
            return True
        ways = [[x - 1], [-x - 1]]
        for stride in _strides_in(x):
            _, rest = divide(x, stride)  # x is not 0 if 0 < |rest| < stride.
            ways += ([side - 1, stride - 1 - side] for side in (rest, -rest))
        return any_of(all_of(self._algebra.condition(goal, facts) for goal in way) for way in ways)


def _strides_in(x: Polynomial) -> list[Polynomial]:
    """Returns the early factors by which x multiplies its late atoms."""
    strides: dict[Polynomial, None] = {}
    for monomial, coefficient in x.terms.items():
        early = tuple(atom for atom in monomial if is_early(Polynomial.of(atom)))
        if len(early) < len(monomial) and (early or abs(coefficient) > 1):
            strides[Polynomial([(early, abs(coefficient))])] = None
    return list(strides)


def _eliminate(equations: list[Polynomial]) -> Iterator[Polynomial]:
    """Performs Gaussian elimination in place, and yields each equation that it derives.

    Each equation in turn is solved for its last late unknown whose coefficient is ±1.
    """
    for row, pivot in enumerate(equations):
        unknowns = [x for x in pivot.atoms if slope_of(pivot, x) in (1, -1)]
        atom = max(unknowns, key=lambda atom: atom.rank, default=None)
        if atom is None or is_early(Polynomial.of(atom)):
            continue
        solution = Polynomial.of(atom) - pivot * pivot.terms[atom,]
        for other, equation in enumerate(equations):
            if other != row and atom in equation.atoms:
                equations[other] = substitute(equation, atom, solution)
                yield equations[other]
