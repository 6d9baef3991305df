"""Loop peeling, by index-set splitting: takes the borders off a loop, and its guards with them.

    for j in 0..n: y[j] = (x[j − 1] if j > 0 else 0)   =>   for j in 0..1: the same
                                                            for j in 1..n: y[j] = x[j − 1]

A comparison, `min` or `max` that is linear in the induction variable has one outcome on each side
of some point. The interior is the side that looks longer. That is a guess where extents are not
known, but the point is exact, and the peeled borders keep every guard.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from math import prod
from typing import NamedTuple

from xdsl.dialects.builtin import i1
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.builder import for_each, values_of
from ...dialects.expr import Expr, const, maximum, minimum, select
from ...dialects.tir.logic import ComparisonOp
from ...dialects.types import is_buffer
from ..analysis.accesses import access_of
from ..analysis.dependence import is_independent
from ..analysis.nests import accesses_in, axes_of, transformable_loops
from ..analysis.polynomial import INDEX, Atom, Polynomial, emit_polynomial
from ..analysis.ranges import Loop, Ranges
from ..analysis.ranges.atoms import RANGES
from ..analysis.ranges.prover import sufficient_parts
from ..utils import remarks
from ..utils.building import after, before, owner_of, place
from ..utils.marks import TILED, TRIPS, mark, mark_finished
from ..utils.naming import is_written_guard
from .loop_pass import LoopPass

_DECIDABLE = (ComparisonOp, tir.MinOp, tir.MaxOp)

_LONG, _SHORT = 1000, 3
"""The guessed sizes of an extent that the loop walks along, and of any other unknown."""

_MAX_NESTED = 3
"""The most partitioned loops that may lie inside one another. Each doubles the code."""


class _Side(NamedTuple):
    """The iterations in which an op has this outcome: those where every bound is at least 0."""

    outcome: bool
    bounds: Sequence[Polynomial]


@dataclass
class _Candidate:
    """A loop that may be partitioned, with the sides that each of its guards has."""

    loop: tir.ForOp
    counter: Atom
    begin: Polynomial
    end: Polynomial
    walked: set[Atom]
    """The atoms of the loop's end, and of the extents of the axes that the loop indexes."""
    sides: dict[Operation, list[_Side]] = field(default_factory=lambda: defaultdict(list))

    def guess(self, polynomial: Polynomial, counter: int = 0) -> int:
        """Returns a likely value of a polynomial, when the induction variable is `counter`."""

        def size(atom: Atom) -> int:
            if atom is self.counter:
                return counter
            return _LONG if atom in self.walked else _SHORT

        return sum(c * prod(map(size, term)) for term, c in polynomial.terms.items())

    def split(self, bound: Polynomial) -> tuple[int, Polynomial]:
        """Returns the coefficient of the induction variable in a bound, and the other terms."""
        slope = bound.terms.get((self.counter,), 0)
        return slope, bound - Polynomial.of(self.counter) * slope

    def border(self, bound: Polynomial) -> int:
        """Returns an estimate of the number of iterations that are outside a bound."""
        ends = self.guess(self.begin), self.guess(self.end) - 1
        deficit, slope = max(0, -min(self.guess(bound, x) for x in ends)), self.split(bound)[0]
        return deficit // abs(slope) if slope else _LONG * deficit

    def choose(self) -> dict[Operation, _Side]:
        """Returns the longest side of each guard, if that covers more than half of the loop."""

        def loss(side: _Side) -> int:
            return sum(map(self.border, side.bounds))

        best = {op: min(sides, key=loss) for op, sides in self.sides.items()}
        length = self.guess(self.end - self.begin)
        return {op: side for op, side in best.items() if 2 * loss(side) < length}


@dataclass(frozen=True)
class PartitionLoops(LoopPass):
    """Peels the borders off loops, so that the interior needs no guards."""

    name = "partition-loops"

    def may_apply(self, function: Operation) -> bool:
        loops = filter(_may_split, transformable_loops(function))
        ops = (op for loop in loops for op in loop.walk())
        return any(isinstance(op, _DECIDABLE) and op.operands[0].type in RANGES for op in ops)

    def transform(self, function: Operation) -> bool:
        chosen = _choose_loops(function)
        for loop in (x.loop for x, sides in chosen if any(map(is_written_guard, sides))):
            remarks.applied(loop, "peeled", "its borders run apart, with their guards")
        # Every interior comes first, since it is computed from ops that are about to change.
        interiors = [_emit_interior_bounds(candidate, sides) for candidate, sides in chosen]
        for (candidate, sides), interior in reversed(list(zip(chosen, interiors, strict=True))):
            _peel_borders(candidate, sides, *interior)
            for op, side in sides.items():
                _assume_outcome(op, side.outcome)
        return bool(chosen)


def _choose_loops(function: Operation) -> list[tuple[_Candidate, dict[Operation, _Side]]]:
    """Returns the loops to partition, outermost first, with the sides that make each interior."""
    chosen = [(x, sides) for x in _candidates(function) if (sides := x.choose())]
    loops = {candidate.loop for candidate, _ in chosen}
    return [
        (candidate, sides)
        for candidate, sides in chosen
        if sum(op in loops for op in candidate.loop.walk()) <= _MAX_NESTED
    ]


def _assume_outcome(op: Operation, outcome: bool) -> None:
    """Replaces the result of a comparison, a `min` or a `max` by its value in the interior."""
    if isinstance(op, ComparisonOp):
        with before(op):
            known = const(outcome, i1).value
    else:
        a, b = op.operands
        known = a if outcome else b
    op.results[0].replace_all_uses_with(known)


def _outcomes(op: Operation, excess: Polynomial) -> list[tuple[bool, Polynomial]]:
    """Returns each outcome of `op`, with a polynomial that implies it by being at least 0.

    `excess` is the difference a − b of the operands. For `min` and `max`, true means that the
    result is a.
    """
    match op:
        case tir.EqOp() | tir.NeOp():
            return [(isinstance(op, tir.NeOp), x - 1) for x in (excess, -excess)]
        case tir.MinOp() | tir.MaxOp():
            return [(isinstance(op, tir.MaxOp), excess), (isinstance(op, tir.MinOp), -excess)]
        case _:
            margin = excess if isinstance(op, tir.GtOp | tir.GeOp) else -excess
            if isinstance(op, tir.GtOp | tir.LtOp):
                margin -= 1
            return [(True, margin), (False, -margin - 1)]


def _may_split(loop: Operation) -> bool:
    """Returns whether a loop is long enough to peel, and is not the product of an earlier split."""
    marks = {TRIPS, TILED} & loop.attributes.keys()
    long = isinstance(loop, tir.ForOp) and axes_of(loop)[0].likely_trips > 8
    return long and not marks and accesses_in(loop) is not None


def _candidates(function: Operation) -> list[_Candidate]:
    """Returns the loops that may be partitioned, outermost first."""
    ranges, found = Ranges(), dict[Operation, _Candidate]()
    eligible = set(filter(_may_split, transformable_loops(function)))
    for op in ranges.walk(function):
        loop = op.parent_op()
        if op.prev_op is None and isinstance(loop, tir.ForOp) and loop in eligible:
            (counter,), end = ranges[loop.variable].atoms, ranges[loop.end]
            found[loop] = _Candidate(loop, counter, ranges[loop.begin], end, end.atoms)
        around = [(x, found[x.op]) for x in ranges.loops if x.op in found]
        if (access := access_of(op)) and access.mask is None and is_buffer(access.buffer.type):
            for axis, i in enumerate(access.indices):
                for _, candidate in around:
                    if candidate.counter in _source_atoms(ranges[i]):
                        candidate.walked |= ranges.extent(access.buffer, axis).atoms
        elif isinstance(op, _DECIDABLE) and op.operands[0].type in RANGES:
            excess = ranges[op.operands[0]] - ranges[op.operands[1]]
            involved = [(at, x) for at, x in around if x.counter in _source_atoms(excess)]
            # Two counters of one range make a triangle, which has no interior.
            if involved and len({x.end for _, x in involved}) == len(involved):
                outermost, candidate = involved[0]
                for side in _usable_sides(op, excess, ranges, outermost, candidate):
                    candidate.sides[op].append(side)
    return list(found.values())


def _usable_sides(
    op: Operation, excess: Polynomial, ranges: Ranges, loop: Loop, candidate: _Candidate
) -> Iterator[_Side]:
    """Yields the sides of `op` whose bounds can be computed before the loop without overflow."""

    def is_usable(bound: Polynomial) -> bool:
        rest, running = candidate.split(bound)[1], candidate.end - candidate.begin - 1
        if not all(x.rank[0] < loop.start and x.interval.within(INDEX) for x in rest.atoms):
            return False
        fits = rest - (INDEX.low + 1), -rest + (INDEX.high - 1)
        return all(ranges.proves(x) or ranges.proves(x - running) for x in fits)

    for outcome, goal in _outcomes(op, excess):
        bounds = sufficient_parts(ranges.condition_on(candidate.counter, goal))
        if bounds is not None and all(map(is_usable, bounds)):
            yield _Side(outcome, bounds)


def _source_atoms(polynomial: Polynomial, depth: int = 3) -> set[Atom]:
    """Returns the atoms of a polynomial, and those of the polynomials that they may equal."""
    found = set(polynomial.atoms)
    if depth > 0:
        for atom in polynomial.atoms:
            for equal in (*atom.cases, atom.unwrapped):
                if equal:
                    found |= _source_atoms(equal, depth - 1)
    return found


def _emit_interior_bounds(
    candidate: _Candidate, sides: dict[Operation, _Side]
) -> tuple[Expr, Expr, Expr]:
    """Emits the begin and the end of the interior, and the end of the loop, in rising order."""
    bounds = dict.fromkeys(
        candidate.split(bound) for side in sides.values() for bound in side.bounds
    )
    with before(candidate.loop):
        begin = Expr(candidate.loop.begin)
        end = maximum(begin, Expr(candidate.loop.end))
        lows = (-(emit_polynomial(rest) // slope) for slope, rest in bounds if slope > 0)
        highs = (emit_polynomial(rest) // -slope + 1 for slope, rest in bounds if slope < 0)
        low = minimum(reduce(maximum, lows, begin), end)
        high = maximum(reduce(minimum, highs, end), low)
        for slope, rest in bounds:
            if slope == 0:  # The bound holds in every iteration or in none.
                high = select(emit_polynomial(rest) >= 0, high, low)
        return low, high, end


def _peel_borders(
    candidate: _Candidate, sides: dict[Operation, _Side], low: Expr, high: Expr, end: Expr
) -> None:
    """Narrows a loop to `low..high`, and emits copies of it for the iterations outside.

    If the loop is independent, one copy runs twice and serves both borders.
    """
    loop, begin = candidate.loop, Expr(candidate.loop.begin)
    widest = max((candidate.border(x) for side in sides.values() for x in side.bounds), default=0)

    def copy(first: Expr, last: Expr) -> None:
        border = loop.clone()
        place(border)
        border.operands = values_of([first, last])
        thin = widest < _SHORT and not has_loops_to_widen
        if thin:
            mark_finished(border)
        else:
            mark(border, TRIPS, max(1, widest))

    has_loops_to_widen = any(isinstance(x, tir.ForOp) for x in transformable_loops(loop))
    with before(loop):
        if is_independent(axes_of(loop)[0]):
            with for_each(0, 2) as side:
                mark(owner_of(side), TRIPS)
                copy(select(side == 0, begin, high), select(side == 0, low, end))
        else:
            copy(begin, low)
            with after(loop):
                copy(high, end)
    loop.operands = values_of([low, high])
