"""Emits a loop's vector steps: first the whole ones, and then those for what is left."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import i32
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.builder import branch, loop
from ...dialects.expr import Expr, minimum, select
from ...dialects.tir.math import WithinUlp
from ...dialects.types import ui64
from ..analysis.dependence import is_written
from ..analysis.nests import (
    Axis,
    accesses_in,
    body_of,
    has_loops,
    kind_of,
    loops_around,
)
from ..analysis.uniformity import Strides
from ..loops.costs import weight
from ..loops.unrolling import unroll
from ..utils.building import owner_of, place
from ..utils.marks import ENTIRELY, TILED, UNROLL, mark_finished, marked
from ..utils.vectors import numbers
from ..utils.widener import Widener
from .refusals import costly_parts

_FEW_OPS = 12
"""The most ops that a loop may hold and still count as cheap."""


@dataclass(frozen=True)
class Plan:
    """The axis to vectorise, and the widths of the vectors that it will use."""

    axis: Axis
    strides: Strides
    native: int
    """How many of the loop's widest elements one of the CPU's vectors holds."""
    lanes: int
    """The number of lanes in a *whole step*, which is one that needs no mask."""
    last_lanes: int
    """The number of lanes in each of the masked steps that follow the whole steps."""

    def describe(self) -> str:
        """Says how wide the loop becomes, and what in it stays narrow."""
        parts = [f"{self.native} lanes"]
        if self.lanes > self.native:
            parts.append(f"{self.lanes // self.native} vectors at a time")
        if has_loops(self.axis.loop):
            parts.append("with the inner loops run in each lane")
        if costly := costly_parts(self.axis.loop, self.strides):
            parts.append(f"but {costly}")
        return ", ".join(parts)


Step = Callable[[Widener, Expr, Sequence[Expr]], Sequence[Expr]]
"""A function that emits the body for the lanes from one index on, and returns what is carried."""


def end_of_whole_steps(plan: Plan, begin: Expr, end: Expr) -> Expr:
    """Emits the index at which the whole steps end."""
    return end - select(begin < end, (end - begin) & (plan.lanes - 1), 0)


def emit_whole_steps(
    plan: Plan, begin: Expr, end: Expr, initial: Sequence[Expr], step: Step
) -> list[Expr]:
    """Emits the main vector loop, over a range that is a multiple of the lanes."""

    def body(i: Expr, *carried: Expr) -> Sequence[Expr]:
        mark_finished(owner_of(i))
        following = step(Widener(plan.strides, plan.lanes), i, carried)
        for op in list(body_of(owner_of(i)).ops):
            if marked(op, UNROLL) == ENTIRELY and not op.results:
                unroll(op)
        return following

    if plan.axis.likely_trips < plan.lanes and plan.axis.trips is not None:
        return list(initial)
    return loop(begin, end, plan.lanes, initial, body)


def _may_repeat(op: Operation) -> bool:
    """Returns whether running an iteration of a loop twice does no harm."""
    accesses = accesses_in(op) or []
    reads = (access for access in accesses if not access.writes)
    return not op.results and not is_written(reads, accesses)


def is_cheap(loop: Operation) -> bool:
    """Returns whether a loop has so few ops that the cost of starting and ending it shows."""
    return sum(max(1, weight(op)) for op in loop.walk()) <= _FEW_OPS


def _may_be_a_short_row(axis: Axis) -> bool:
    """Returns whether a cheap loop may run many times, each time for less than a vector.

    Scalar code then takes less time than a store under a mask.
    """
    is_plain = isinstance(axis.loop, tir.ForOp) and kind_of(axis.loop) != "parallel"
    if not is_plain or axis.trips is not None or TILED in axis.loop.attributes:
        return False
    has_math = any(op.has_trait(WithinUlp) for op in axis.loop.walk())
    is_inner = bool(loops_around(axis.loop)) and not has_loops(axis.loop)
    return is_inner and is_cheap(axis.loop) and not has_math


def _emit_scalar_copy(op: Operation) -> None:
    place(copy := op.clone())
    mark_finished(copy)


def emit_last_steps(
    plan: Plan, begin: Expr, end: Expr, initial: Sequence[Expr], step: Step
) -> list[Expr]:
    """Emits the remainder loop, for the iterations that do not fill a whole step."""
    lanes = plan.last_lanes
    floor = Expr(plan.axis.begin) if _may_repeat(plan.axis.loop) else None

    def masked(i: Expr, *carried: Expr) -> Sequence[Expr]:
        if floor is not None:  # Moving back over iterations that are done fills the mask.
            i -= minimum(lanes - minimum(end - i, lanes), i - floor)
        mask = numbers(range(lanes)) < minimum(end - i, lanes).cast(i32).broadcast(lanes)
        return step(Widener(plan.strides, lanes, mask), i, carried)

    def in_a_loop(i: Expr, *carried: Expr) -> Sequence[Expr]:
        mark_finished(owner_of(i))
        return masked(i, *carried)

    def moved_back(i: Expr) -> None:
        mark_finished(owner_of(i))
        step(Widener(plan.strides, lanes), minimum(i, end - lanes), [])

    def on_vectors() -> list[Expr]:
        return loop(begin, end, lanes, [], in_a_loop if floor is None else moved_back)

    if _may_be_a_short_row(plan.axis):
        first = Expr(plan.axis.begin)
        fills_a_vector = (first < end) & ((end - first).cast(ui64) >= lanes)
        return branch(fills_a_vector, on_vectors, lambda: _emit_scalar_copy(plan.axis.loop))
    trips, single = plan.axis.trips, dataclasses.replace(plan, lanes=plan.native)
    if trips is not None and trips % plan.lanes == 0:
        return list(initial)
    if trips is not None and trips % lanes == 0:
        return emit_whole_steps(single, begin, end, initial, step)
    if not initial or not is_cheap(plan.axis.loop):
        return loop(begin, end, lanes, initial, in_a_loop)
    # A short sum over short rows would spend most of its time on masks, so it makes just one.
    last = end_of_whole_steps(single, begin, end)
    totals = emit_whole_steps(single, begin, last, initial, step)
    return branch(last < end, lambda: masked(last, *totals), lambda: totals)
