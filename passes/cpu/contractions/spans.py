"""Emits loops over parts of several axes, as if they were one axis.

    for h in 0..2: for w in 0..3      has the points (0, 0), (0, 1), ... (1, 2), numbered 0 to 5

The rows, the columns and k of a contraction may each be several loops. Their points are numbered
straight through, so that a block is just a *span* of numbers. A span is walked in *runs* along the
last axis, which keeps divisions out of the innermost loop.
"""

import math
import operator
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce
from typing import NamedTuple

from xdsl.ir import SSAValue

from ....dialects.builder import Index, for_each
from ....dialects.expr import Expr, const, maximum, minimum
from ....dialects.types import index
from ...analysis.nests import Axis, kind_of
from ...utils.building import owner_of
from ...utils.marks import BRIEF_TRIPS, TILED, TRIPS, mark

BLOCK_COLUMNS = 512
"""The most columns in one block."""

_LIKELY_RUN = 32
"""The extent that is guessed for one of several axes, such as the width of an image."""

Point = dict[SSAValue, Expr]
"""A value for the induction variable of each of some axes."""


class Span(NamedTuple):
    """The numbers from `begin` up to, but not including, `end`."""

    begin: Expr
    end: Expr


@contextmanager
def original_loops(axes: Sequence[Axis]) -> Iterator[Point]:
    """Emits a nest with the original bounds of some axes, and yields its induction variables."""
    with ExitStack() as nest:
        loops = (for_each(Expr(x.begin), Expr(x.end), kind_of(x.loop)) for x in axes)
        yield {x.variable: nest.enter_context(loop) for x, loop in zip(axes, loops, strict=True)}


def count_points(axes: Sequence[Axis]) -> Expr:
    """Emits the number of points in some axes."""
    return reduce(operator.mul, (Expr(axis.end) - Expr(axis.begin) for axis in axes))


def count_units(span: Span, unit: int) -> Expr:
    """Emits how many units it takes to cover a span that is not empty."""
    return (span.end - span.begin - 1) // unit + 1


@contextmanager
def tile_loop(begin: Index, end: Index, kind: str | None = None) -> Iterator[Expr]:
    """Emits a loop that is marked as part of a tiling, and yields its induction variable."""
    with for_each(begin, end, kind) as i:
        mark(owner_of(i), TILED)
        yield i


@contextmanager
def each_block(
    axes: Sequence[Axis], most: int, unit: int, kind: str | None = None, is_innermost: bool = False
) -> Iterator[Span]:
    """Emits a loop over blocks of at most `most` points, and yields the span of each.

    The blocks are about equal, and all but the last are multiples of `unit`. Inside the innermost
    loop over blocks, every axis is short.
    """
    count = count_points(axes)
    blocks = (count - 1) // most + 1
    is_single = math.prod(axis.trips or math.inf for axis in axes) <= most
    size = ((count - 1) // blocks // unit + 1) * unit
    with tile_loop(0, (count - 1) // size + 1, kind) as number:
        mark(owner_of(number), TRIPS)
        if is_innermost:
            mark(owner_of(number), BRIEF_TRIPS)
        # Constant bounds spare the loops inside their ragged ends, and so are quicker to compile.
        begin = const(0, index) if is_single else number * size
        yield Span(begin, minimum(begin + size, count))


class Run(NamedTuple):
    """The consecutive points from `begin` up to `end`, which differ only along the last axis."""

    outer: Point
    start: Expr
    """The number of the point at which the last axis starts."""
    begin: Expr
    end: Expr

    def point(self, axis: Axis, number: Expr) -> Point:
        """Returns the point with a given number, where `axis` is the last axis."""
        return self.outer | {axis.variable: Expr(axis.begin) - self.start + number}


@contextmanager
def each_run(axes: Sequence[Axis], begin: Expr, end: Expr) -> Iterator[Run]:
    """Emits loops over the runs that make up the points from `begin` up to `end`."""
    if len(axes) == 1:
        yield Run({}, const(0, index), begin, end)
        return
    length = count_points(axes[-1:])
    with each_point(axes[:-1], begin // length, (end - 1) // length + 1) as (point, number):
        start = number * length
        yield Run(point, start, maximum(begin, start), minimum(end, start + length))


@contextmanager
def each_point(axes: Sequence[Axis], begin: Expr, end: Expr) -> Iterator[tuple[Point, Expr]]:
    """Emits loops over the points from `begin` up to `end`, and yields each with its number."""
    with each_run(axes, begin, end) as run, tile_loop(run.begin, run.end) as number:
        if (trips := axes[-1].trips) is not None:
            mark(owner_of(number), TRIPS, min(trips, BLOCK_COLUMNS))
        elif len(axes) > 1:
            mark(owner_of(number), TRIPS, _LIKELY_RUN)
        yield run.point(axes[-1], number), number
