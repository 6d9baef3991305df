"""Decides what it takes for a loop to run in parallel and keep its result.

Each variable that the loop carries must be accumulated into or only assigned. Each buffer that it
writes must fit one of these, which are tried in this order:

| The buffer | In the parallel loop |
|---|---|
| No two iterations meet in it, but in atomics of one kind whose results are unused | Shared |
| It only takes stores of one value, as a flag does | Shared |
| It only takes stores, through indices read from data | Shared, on the user's word |
| Each iteration has a segment of it, by a sorted array of offsets | Shared |
| Each iteration writes what it reads there | Private to a chunk |
| It is only accumulated into | A partial result for each chunk |

Different buffers must not overlap, nor may a strided one overlap itself. Where that is not known,
it is tested before the loop.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from xdsl.dialects import memref, scf
from xdsl.ir import Operation, SSAValue

from ....dialects.tir.constant import constant_value
from ....dialects.types import element_type, shape_of
from ...analysis.accesses import access_of, atomic_kind_of
from ...analysis.aliasing import Overlap, may_overlap_itself, overlap
from ...analysis.nests import axes_of
from ...analysis.ranges import Condition, all_of
from ...utils import remarks
from ...utils.naming import listing, name_of_buffer, name_of_carried
from ..obstacles import describe_dependence, may_meet
from .chains import carried_chains, element_chains, find_leaders
from .conflicts import Conflicts, Pair, conflicting
from .elements import Accumulated
from .footprint import Footprint, Kind, MustRunInOrder, Touch, Value
from .private import can_be_private, fixed_indices
from .scatters import is_scatter
from .scratch import Scratch, find_scratch
from .segments import offset_arrays

_MAX_PAIRS = 20_000
"""The most pairs of accesses to one buffer that are compared."""

_MAX_OFFSET_ARRAYS = 3
"""The most arrays that are tried as the offsets of a buffer's segments."""


@dataclass
class Plan:
    """What must be tested before a loop runs in parallel, and how its buffers are then treated."""

    loop: Operation
    condition: Condition = True
    """What must hold of the ints from outside the loop."""
    disjoint: list[tuple[SSAValue, SSAValue]] = field(default_factory=list)
    """The pairs of buffers that must be tested for overlapping each other."""
    distinct: list[SSAValue] = field(default_factory=list)
    """The buffers that must be tested for overlapping themselves."""
    sorted: list[SSAValue] = field(default_factory=list)
    """The arrays of offsets that must be tested for being in order."""
    flags: list[SSAValue] = field(default_factory=list)
    """The buffers that only take stores of one value."""
    scratch: list[Scratch] = field(default_factory=list)
    """The buffers of which each chunk gets a private copy."""
    accumulated: list[Accumulated] = field(default_factory=list)
    """The buffers for which each chunk gets a partial result."""
    scattered: list[SSAValue] = field(default_factory=list)
    """The buffers that only take stores, through indices read from data."""

    @property
    def is_independent(self) -> bool:
        """Whether the iterations can run in any order just as they are."""
        return not (self.loop.results or self.flags or self.scratch or self.accumulated)

    @property
    def needs_tests(self) -> bool:
        """Whether the loop needs a test before it, and a serial copy for when that fails."""
        return self.condition is not True or bool(
            self.disjoint or self.distinct or self.sorted or self.accumulated
        )

    def name_shared(self) -> str:
        """Names the buffers and variables that keep the iterations from being independent."""
        return listing([*map(name_of_buffer, self.flags), *self._privatised()])

    def describe(self) -> str:
        """Says what each chunk of iterations has of its own, and what is tested before the loop."""
        parts: list[str] = []
        if own := self._privatised():
            parts.append(f"each chunk of iterations has its own {listing(own)}")
        if self.scattered:
            scattered = listing(map(name_of_buffer, self.scattered))
            parts.append(f"no two iterations may store to one element of {scattered}")
        if tests := self._tests():
            parts.append(f"it runs in order unless {listing(tests)}")
        return "; ".join(parts)

    def describe_guard(self) -> str:
        """Says when the granted loop runs, and not its plain copy."""
        return f"only if {listing(self._tests())}"

    def _privatised(self) -> list[str]:
        names = [name_of_buffer(x.root) for x in (*self.scratch, *self.accumulated)]
        if isinstance(loop := self.loop, scf.ForOp):
            names += (name_of_carried(loop, i) for i in range(len(loop.results)))
        return names

    def _tests(self) -> list[str]:
        tests = [f"{listing(map(name_of_buffer, pair))} do not overlap" for pair in self.disjoint]
        tests += (f"{name_of_buffer(x)} does not overlap itself" for x in self.distinct)
        tests += (f"{name_of_buffer(x)} is sorted" for x in self.sorted)
        if self.condition is not True:
            tests.append("the sizes keep the iterations apart")
        if self.accumulated:
            tests.append("the loop is long enough to pay for merging")
        return tests


def make_plan(footprint: Footprint, may_assume: bool, may_overlap_partly: bool = True) -> Plan:
    """Returns the plan for running a loop in parallel, or raises `MustRunInOrder` if there is none.

    Only if it `may_assume` does it count on a test of ints to keep iterations apart. Unless buffers
    `may_overlap_partly`, any two are either the very same array or disjoint.
    """
    plan = Plan(footprint.loop)
    find_leaders(plan.loop, carried_chains(plan.loop))  # These raise for an unsuitable variable.
    for root in footprint.written:
        try:
            _plan_buffer(plan, footprint, root, may_assume)
        except MustRunInOrder:
            if remarks.are_wanted() and (reason := _describe_conflict(footprint, root, may_assume)):
                raise MustRunInOrder(reason) from None
            raise
        if may_overlap_partly and may_overlap_itself(root):
            plan.distinct.append(root)
    plan.disjoint += _pairs_that_may_overlap(footprint, may_overlap_partly)
    return plan


def never_meet_unconditionally(footprint: Footprint) -> bool:
    """Returns whether a loop's iterations are apart with no test, no promise and no rewriting."""
    for root in footprint.written:
        touches = footprint.touches[root]
        if may_overlap_itself(root) or _never_meet(footprint, touches, False) is not True:
            return False
    return not any(_pairs_that_may_overlap(footprint, may_overlap_partly=True))


def _pairs_that_may_overlap(
    footprint: Footprint, may_overlap_partly: bool
) -> Iterator[tuple[SSAValue, SSAValue]]:
    """Yields the pairs of roots in which iterations may meet, unless the two are disjoint."""
    for a, b in itertools.combinations(footprint.touches, 2):
        if a not in footprint.written and b not in footprint.written:
            continue
        how = overlap(a, b)
        if how is Overlap.UNKNOWN and not may_overlap_partly:
            is_alike = len({(element_type(x.type), len(shape_of(x.type))) for x in (a, b)}) == 1
            how = Overlap.ALIGNED if is_alike else Overlap.NONE
        if how is Overlap.UNKNOWN or (
            how is Overlap.ALIGNED and not _may_be_same_array(footprint, a, b)
        ):
            yield a, b


def _plan_buffer(plan: Plan, footprint: Footprint, root: SSAValue, may_assume: bool) -> None:
    """Adds to the plan the first treatment in the table above that fits a written buffer."""
    touches = footprint.touches[root]
    condition = _never_meet(footprint, touches, may_assume=False)
    if condition is False and may_assume:
        condition = _never_meet(footprint, touches, may_assume=True)
    if condition is not False:
        plan.condition = all_of([plan.condition, condition])
    elif _stores_one_value(footprint, touches):
        plan.flags.append(root)
    elif is_scatter(footprint, root):
        plan.scattered.append(root)
    elif may_assume and (segments := _segments(footprint, touches)) is not None:
        offsets, condition = segments
        plan.sorted.append(offsets)
        plan.condition = all_of([plan.condition, condition])
    elif not can_be_private(footprint, root):
        raise MustRunInOrder("its iterations may touch one element")
    elif (scratch := find_scratch(footprint, root)) is not None:
        plan.scratch.append(scratch)
        plan.condition = all_of([plan.condition, scratch.condition])
    else:
        combiner = element_chains(touches)[0].combiner
        assert combiner is not None
        plan.accumulated.append(Accumulated(root, combiner, fixed_indices(footprint, root)))


def _describe_conflict(footprint: Footprint, root: SSAValue, may_assume: bool) -> str | None:
    """Names two accesses to a buffer that may meet, and prefers a store and a load."""
    pairs = itertools.islice(_ordered_pairs(footprint.touches[root]), _MAX_PAIRS)
    conflicts, (axis,) = Conflicts(footprint, may_assume), axes_of(footprint.loop)
    for pair in sorted(pairs, key=lambda pair: pair[0].writes == pair[1].writes):
        if conflicts.never_meet([pair]) is False:
            write, other = sorted(pair, key=lambda touch: not touch.writes)
            a, b = access_of(write.op), access_of(other.op)
            if a and b and a.buffer is b.buffer and not (write.frame or other.frame):
                return describe_dependence(a, b, axis)
            return may_meet(write.op, other.op)
    return None


def _never_meet(footprint: Footprint, touches: Sequence[Touch], may_assume: bool) -> Condition:
    """Returns a condition under which no two iterations conflict in these accesses."""
    if sum(x.writes for x in touches) * len(touches) > _MAX_PAIRS:
        return False
    return Conflicts(footprint, may_assume).never_meet(_ordered_pairs(touches))


def _segments(footprint: Footprint, touches: Sequence[Touch]) -> tuple[SSAValue, Condition] | None:
    """Returns an array that keeps the iterations apart if it is sorted, and what else must hold."""
    for array in itertools.islice(offset_arrays(footprint), _MAX_OFFSET_ARRAYS):
        condition = Conflicts(footprint, True, [array]).never_meet(_ordered_pairs(touches))
        if condition is not False:
            return array, condition
    return None


def _ordered_pairs(touches: Sequence[Touch]) -> Iterator[Pair]:
    """Yields the pairs of accesses whose order matters if they meet."""
    return (pair for pair in conflicting(touches, touches) if not _commute(*pair))


def _commute(a: Touch, b: Touch) -> bool:
    """Returns whether two accesses are atomics of one commutative kind, with unused results."""
    if not all(x.kind is Kind.ATOMIC and x.op.results[0].first_use is None for x in (a, b)):
        return False
    return atomic_kind_of(a.op) == atomic_kind_of(b.op) != "assign"


def _may_be_same_array(footprint: Footprint, a: SSAValue, b: SSAValue) -> bool:
    """Returns whether the iterations stay apart if two roots are the very same array."""
    touches = [*footprint.touches[a], *footprint.touches[b]]
    is_direct = all(x.view == Value(x.root) for x in touches)
    return is_direct and _never_meet(footprint, touches, may_assume=False) is True


def _stores_one_value(footprint: Footprint, touches: Sequence[Touch]) -> bool:
    """Returns whether the accesses are all stores of one loop-invariant value."""
    if not all(isinstance(x.op, memref.StoreOp) and x.indices is not None for x in touches):
        return False
    values = {footprint.resolve(Value(x.op.operands[0], x.frame)) for x in touches}
    value = values.pop()
    return not values and (footprint.is_outside(value) or constant_value(value.ssa) is not None)
