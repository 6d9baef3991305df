"""Counted loops of every kind as one, and the pass that finds them."""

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
from ..utils.marks import TRIPS, is_finished, marked
from .accesses import Access, access_of
from .structure import BRANCHES, LOOPS, blocks_of

MAX_OPS = 1000
"""In a loop that is transformed. It keeps the cost of the passes linear in the program."""

_MAX_DEPTH = 16
"""Of such a loop in its function. The passes nest it deeper, and there is a limit."""

_MAX_AXES = 8
"""Of a reduction that is transformed. Each becomes a loop of its own."""

_LIKELY_TRIPS = 256


class Axis(NamedTuple):
    """A range that a loop counts through in steps of 1."""

    loop: Operation
    variable: SSAValue
    begin: SSAValue
    end: SSAValue

    @property
    def trips(self) -> int | None:
        begin, end = constant_int(self.begin), constant_int(self.end)
        return None if begin is None or end is None else max(0, end - begin)

    @property
    def likely_trips(self) -> int:
        return max(1, next(filter(None, (self.trips, marked(self.loop, TRIPS), _LIKELY_TRIPS))))

    def is_fixed_in(self, loop: Operation) -> bool:
        return not (is_inside(self.begin, loop) or is_inside(self.end, loop))


def axes_of(op: Operation | None) -> list[Axis]:
    if isinstance(op, tir.ForOp | tir.ReduceOp):
        return [Axis(op, *bounds) for bounds in op.ranges()]
    if isinstance(op, scf.ForOp) and constant_int(op.step) == 1 and op.lb.type == index:
        return [Axis(op, op.body.block.args[0], op.lb, op.ub)]
    return []


def kind_of(loop: Operation) -> str | None:
    return loop.kind.data if isinstance(loop, tir.ForOp) and loop.kind is not None else None


def body_of(loop: Operation) -> Block:
    return loop.regions[0].block


def statements_of(loop: Operation) -> list[Operation]:
    """The ops of its body, without the terminator."""
    return list(body_of(loop).ops)[:-1]


def is_inside(value: SSAValue, op: Operation) -> bool:
    """Whether `value` is defined in one of the regions of `op`."""
    return value.owner is not op and op.is_ancestor(value.owner)


def ops_before(op: Operation) -> Iterator[Operation]:
    """Those of its block, nearest first."""
    while (previous := op.prev_op) is not None:
        yield (op := previous)


def writes(op: Operation) -> bool:
    return any(map(changes_state, op.walk()))


def must_be_pure(op: Operation) -> bool:
    """Whether it stands where nothing may be stored, not even to a buffer of our own."""
    parent = op.parent_op()
    return parent is not None and (parent.has_trait(PureRegions) or must_be_pure(parent))


def has_loops(op: Operation) -> bool:
    return any(isinstance(inner, LOOPS) for region in op.regions for inner in region.walk())


def accesses_in(op: Operation) -> list[Access] | None:
    """The loads and stores of `op`, if all else that it does is to compute and to assert."""
    ops, accesses = list(itertools.islice(op.walk(), MAX_OPS)), list[Access]()
    for inner in ops:
        if (access := access_of(inner)) is not None:
            accesses.append(access)
        elif inner.regions:
            if not isinstance(inner, LOOPS + BRANCHES) or thread_tag(inner):
                return None
            if len(axes_of(inner)) > _MAX_AXES:
                return None
        elif own_effects(inner) != set() and not isinstance(inner, tir.AssertOp):
            return None
    return accesses if len(ops) < MAX_OPS else None


def is_transformable(op: Operation) -> bool:
    """Whether the loop passes may transform `op` and the loops inside it."""
    return isinstance(op, LOOPS + BRANCHES) and not (is_finished(op) or thread_tag(op))


def transformable_loops(op: Operation, depth: int = 0) -> Iterator[Operation]:
    """The loops inside `op`, outermost first. Those in one that is erased meanwhile are skipped."""
    for inner in [
        inner for block in blocks_of(op) for inner in block.ops if is_transformable(inner)
    ]:
        if isinstance(inner, LOOPS) and inner.parent is not None:
            yield inner
        if inner.parent is not None and is_transformable(inner) and depth < _MAX_DEPTH:
            yield from transformable_loops(inner, depth + 1)


def repeat_to_fixpoint(step: Callable[[], bool], rounds: int) -> bool:
    """Repeats a step for as long as it changes something, and says whether it ever did."""
    return next((done for done in range(rounds) if not step()), rounds) > 0
