"""A common view of counted loops of every kind, and the search for those to transform."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import thread_tag
from ...dialects.traits import PureRegions, changes_state, own_effects
from ...dialects.types import index
from ...dialects.upstream.shortcuts import children_with_regions
from ..utils.marks import TRIPS, is_finished, marked
from .accesses import Access, access_of
from .structure import BRANCHES, LOOPS, ancestors, blocks_of

MAX_OPS = 1000
"""The most ops that a loop may hold and still be transformed. It keeps the passes' cost linear."""

_MAX_DEPTH = 16
"""The deepest that a loop may lie and still be transformed, which nests its body deeper still."""

_MAX_AXES = 8
"""The most ranges that a reduction may have and still be transformed. Each becomes a loop."""

LIKELY_TRIPS = 256
"""The trip count that is assumed where nothing is known."""


class Axis(NamedTuple):
    """A range that a loop counts through in steps of 1."""

    loop: Operation
    variable: SSAValue
    begin: SSAValue
    end: SSAValue

    @property
    def trips(self) -> int | None:
        """The trip count, if both bounds are constants."""
        begin, end = constant_int(self.begin), constant_int(self.end)
        return None if begin is None or end is None else max(0, end - begin)

    @property
    def likely_trips(self) -> int:
        """An estimate of the trip count for cost models, which is at least 1."""
        return self.trips or marked(self.loop, TRIPS) or LIKELY_TRIPS

    def is_fixed_in(self, loop: Operation) -> bool:
        """Returns whether both bounds are invariant in `loop`."""
        return not (is_inside(self.begin, loop) or is_inside(self.end, loop))


def axes_of(op: Operation | None) -> list[Axis]:
    """Returns the ranges that a loop counts through in steps of 1. Any other op has none."""
    if isinstance(op, tir.ForOp | tir.ReduceOp):
        return [Axis(op, *bounds) for bounds in op.ranges()]
    if isinstance(op, scf.ForOp) and constant_int(op.step) == 1 and op.lb.type == index:
        return [Axis(op, op.body.block.args[0], op.lb, op.ub)]
    return []


def kind_of(loop: Operation) -> str | None:
    """Returns the kind of a `tir.for`, such as `"parallel"`, or None if it has none."""
    return loop.kind.data if isinstance(loop, tir.ForOp) and loop.kind is not None else None


def body_of(loop: Operation) -> Block:
    """Returns the single block of a counted loop."""
    return loop.regions[0].block


def statements_of(loop: Operation) -> list[Operation]:
    """Returns the ops of a loop's body, without the terminator."""
    return list(body_of(loop).ops)[:-1]


def is_inside(value: SSAValue, op: Operation) -> bool:
    """Returns whether `value` is defined in one of the regions of `op`."""
    return value.owner is not op and op.is_ancestor(value.owner)


def ops_before(op: Operation) -> Iterator[Operation]:
    """Yields the ops that precede `op` in its block, nearest first."""
    previous = op.prev_op
    while previous is not None:
        yield previous
        previous = previous.prev_op


def writes(op: Operation) -> bool:
    """Returns whether `op` or an op inside it may write, free or do something unknown."""
    return any(map(changes_state, op.walk()))


def must_be_pure(op: Operation) -> bool:
    """Returns whether `op` stands where nothing may be stored, not even to a scratch buffer."""
    parent = op.parent_op()
    return parent is not None and (parent.has_trait(PureRegions) or must_be_pure(parent))


def has_loops(op: Operation) -> bool:
    """Returns whether there is a loop inside `op`, which itself does not count."""
    return any(isinstance(x, LOOPS) or has_loops(x) for x in children_with_regions(op))


def accesses_in(op: Operation) -> list[Access] | None:
    """Returns the loads and stores in `op`, if all else that it does is compute and assert.

    Otherwise, or if it is too large to transform, the result is None.
    """
    ops, accesses = list(itertools.islice(op.walk(), MAX_OPS)), list[Access]()
    for inner in ops:
        if (access := access_of(inner)) is not None:
            accesses.append(access)
        elif is_opaque(inner):
            return None
    return accesses if len(ops) < MAX_OPS else None


def opaque_op_in(op: Operation) -> Operation | None:
    """Returns the first op that keeps `accesses_in` from listing the accesses in `op`, if any."""
    return next(filter(is_opaque, op.walk()), None)


def is_opaque(op: Operation) -> bool:
    """Returns whether an op does more than compute, load, store, assert, loop or branch."""
    if not op.regions:
        return own_effects(op) != set() and not (isinstance(op, tir.AssertOp) or access_of(op))
    is_plain = isinstance(op, LOOPS + BRANCHES) and not thread_tag(op)
    return not is_plain or len(axes_of(op)) > _MAX_AXES


def is_transformable(op: Operation) -> bool:
    """Returns whether the loop passes may transform `op` and the loops inside it."""
    return isinstance(op, LOOPS + BRANCHES) and not (is_finished(op) or thread_tag(op))


def transformable_loops(op: Operation, depth: int = 0) -> Iterator[Operation]:
    """Yields the transformable loops inside `op`, outermost first.

    The caller may change the IR meanwhile. The loops inside one that it erases are skipped.
    """
    children = [x for x in children_with_regions(op) if is_transformable(x)]
    for inner in children:
        if isinstance(inner, LOOPS) and inner.parent is not None:
            yield inner
        if inner.parent is not None and is_transformable(inner) and depth < _MAX_DEPTH:
            yield from transformable_loops(inner, depth + 1)


def loops_around(op: Operation) -> list[Operation]:
    """Returns the loops that hold `op`, innermost first."""
    return [outer for outer in ancestors(op) if isinstance(outer, LOOPS)]


def outermost_loops(op: Operation) -> Iterator[Operation]:
    """Yields the loops inside `op` that are not inside another such loop."""
    for inner in (x for block in blocks_of(op) for x in block.ops):
        yield from [inner] if isinstance(inner, LOOPS) else outermost_loops(inner)


def repeat_to_fixpoint(step: Callable[[], bool], rounds: int) -> bool:
    """Repeats a step until it changes nothing, and returns whether it ever changed anything."""
    changed = False
    for _ in range(rounds):
        if not step():
            break
        changed = True
    return changed
