"""Emits loops over parts of several axes, as if they were one axis.

    for h in 0..2: for w in 0..3      has the points (0, 0), (0, 1), ... (1, 2), numbered 0 to 5

The rows, the columns and k of a contraction may each be several loops. Their points are numbered
straight through, so that a block is just a *span* of numbers. A span is walked in *runs* along the
last axis, which keeps divisions out of the innermost loop. No axes at all have one point.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial, reduce
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from ....dialects.builder import Index, as_expr, branch, for_each, when
from ....dialects.expr import Expr, const, maximum, minimum
from ....dialects.tir.constant import constant_int
from ....dialects.types import i32, index, ui64
from ...analysis.nests import Axis, kind_of
from ...utils.building import owner_of
from ...utils.copying import Copier
from ...utils.marks import TILED, TRIPS, mark

_LIKELY_RUN = 32
"""The extent that is guessed for one of several axes, such as the width of an image."""

Point = dict[SSAValue, Expr]
"""A value for the induction variable of each of some axes."""


class Span(NamedTuple):
    """The numbers from `begin` up to, but not including, `end`."""

    begin: Expr
    end: Expr

    @classmethod
    def at(cls, number: Expr) -> "Span":
        """Returns the span of one number."""
        return cls(number, number + 1)

    @property
    def length(self) -> Expr:
        return self.end - self.begin


@contextmanager
def original_loops(axes: Sequence[Axis], nest: Operation) -> Iterator[Point]:
    """Emits some loops of a nest with their original bounds, and yields their counters."""
    point: Point = {}
    with ExitStack() as loops:
        for axis in axes:
            copier = Copier(nest, point)
            loop = for_each(copier[axis.begin], copier[axis.end], kind_of(axis.loop))
            point[axis.variable] = loops.enter_context(loop)
        yield point


def count_points(axes: Sequence[Axis]) -> Expr:
    """Emits the number of points in some axes."""
    extents = [Expr(axis.end) - Expr(axis.begin) for axis in axes]
    return reduce(operator.mul, extents) if extents else const(1, index)


def known_points(axes: Sequence[Axis]) -> int | None:
    """Returns the number of points in some axes, if their bounds are constants."""
    trips = [axis.trips for axis in axes]
    return None if None in trips else math.prod(n or 0 for n in trips)


def likely_points(axes: Sequence[Axis]) -> int:
    """Returns an estimate of the number of points in some axes."""
    return math.prod(axis.likely_trips for axis in axes)


def choose(cond: Expr, then: Callable[[], object], otherwise: Callable[[], object]) -> None:
    """Emits a branch without results, or just one of its arms if the condition is a constant."""

    def arm(body: Callable[[], object]) -> None:
        body()

    if (known := constant_int(cond.value)) is None:
        branch(cond, partial(arm, then), partial(arm, otherwise))
    else:
        arm(then if known else otherwise)


def quotient(count: Expr, divisor: Index) -> Expr:
    """Emits `count // divisor`, where neither is negative, which spares the fix-up for signs."""
    if isinstance(divisor, int) and divisor.bit_count() == 1:
        return count if divisor == 1 else count >> divisor.bit_length() - 1
    return (count.cast(ui64) // as_expr(divisor).cast(ui64)).cast(index)


def count_units(count: Expr, unit: Index) -> Expr:
    """Emits how many units it takes to cover `count` points."""
    return quotient(count + (unit - 1), unit)


def point_at(axes: Sequence[Axis], number: Expr) -> Point:
    """Emits the point that has a given number."""
    if not axes:
        return {}
    *outer, last = axes
    if not outer:
        return {last.variable: Expr(last.begin) + number}
    run = quotient(number, length := count_points([last]))
    return point_at(outer, run) | point_at([last], number - run * length)


def lane_is_in(lane: Expr, first: Expr, span: Span) -> Expr:
    """Emits whether `first + lane` is in a span near `first`. It compares 32 bits, for speed."""
    low, high = ((x - first).cast(i32) for x in span)
    return (low <= lane.cast(i32)) & (lane.cast(i32) < high)


@contextmanager
def tile_loop(begin: Index, end: Index, kind: str | None = None) -> Iterator[Expr]:
    """Emits a loop that is marked as part of a tiling, and yields its induction variable."""
    with for_each(begin, end, kind) as i:
        mark(owner_of(i), TILED)
        yield i


class Run(NamedTuple):
    """Consecutive points that differ only along the last axis."""

    outer: Point
    start: Expr
    """The number of the point at which the last axis starts."""
    span: Span

    def point(self, axis: Axis, number: Expr) -> Point:
        """Returns the point with a given number, where `axis` is the last axis."""
        return self.outer | {axis.variable: Expr(axis.begin) - self.start + number}


def runs_of(axes: Sequence[Axis], span: Span) -> Span:
    """Emits the numbers of the runs that a span meets."""
    length = count_points(axes[-1:])
    return Span(quotient(span.begin, length), count_units(span.end, length))


@contextmanager
def each_run(axes: Sequence[Axis], span: Span, runs: Span | None = None) -> Iterator[Run]:
    """Emits loops over the runs that make up a span. `runs` is its `runs_of`, if known."""
    if len(axes) == 1:
        yield Run({}, const(0, index), span)
        return
    length = count_points(axes[-1:])
    with each_point(axes[:-1], runs or runs_of(axes, span)) as (point, number):
        start = number * length
        yield Run(point, start, Span(maximum(span.begin, start), minimum(span.end, start + length)))


@contextmanager
def each_point(axes: Sequence[Axis], span: Span) -> Iterator[tuple[Point, Expr]]:
    """Emits loops over the points of a span, and yields each with its number."""
    if not axes:
        yield {}, span.begin
        return
    with each_run(axes, span) as run, tile_loop(*run.span) as number:
        if (trips := axes[-1].trips) is not None:
            mark(owner_of(number), TRIPS, trips)
        elif len(axes) > 1:
            mark(owner_of(number), TRIPS, _LIKELY_RUN)
        yield run.point(axes[-1], number), number


@contextmanager
def each_point_unrolled(
    axes: Sequence[Axis], span: Span, most: int
) -> Iterator[tuple[Point, Expr]]:
    """Emits an unrolled loop over a span of at most `most` points, as `each_point` does."""
    with tile_loop(0, most, "unrolled") as n, when(n < span.length):
        yield point_at(axes, number := span.begin + n), number
