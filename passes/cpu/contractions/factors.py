"""Gives the microkernel its two factors, each packed or in place.

The left factor is read one element at a time, so it stays in place whenever it can. The right one
is read again for every strip of rows, so `blocking` weighs its packing against that. Where k is
several loops, a table holds the offset of each k in place, as in an indirect convolution. A
constant right factor has been packed already.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from xdsl.ir import SSAValue

from ....dialects.builder import Index, branch, load, store, when
from ....dialects.expr import Expr, const, select
from ....dialects.types import i32, index, scalar_of
from ...utils.buffers import CACHE_LINE
from ...utils.building import owner_of, scratch
from ...utils.marks import mark_cold
from ...utils.vectors import load_lanes, store_lanes
from .blocking import MAX_PANELS, STREAMED_ROWS, count_strips, rows_of_tile
from .in_place import Source, flat_view, flexible_scratch
from .microkernel import Factor
from .packing import PANEL_SLACK, Packer
from .plan import Plan
from .prepacking import Packed
from .spans import (
    Point,
    Span,
    count_points,
    count_units,
    each_point,
    likely_points,
    point_at,
    runs_of,
    tile_loop,
)

_STACK_BYTES = 8 << 10
"""The largest packed block that needs no allocation."""


class Panel(NamedTuple):
    """One panel of the right factor."""

    factor: Factor
    first: Expr
    """The column in its first lane. In place, a short panel starts early, to end in bounds."""
    columns: Span
    runs: Span
    """The runs that the columns lie in."""
    excess: Expr | None
    """What the bias of the left factor adds to each sum."""


FindPanel = Callable[[Point, Expr, Expr], Panel]
"""Emits a panel, given its group, its number and that of the strip which it is to multiply."""


def ready_left(plan: Plan, depth: Span) -> Callable[[Point, Span], Factor]:
    """Readies a block of k of the left factor, and returns what readies a strip of a group."""
    found, source = plan.found, plan.sources.left
    if source is None:
        return lambda group, rows: Packer(plan.within(group)).pack_left(rows, depth)
    memory, offset = flat_view(source.buffer).value, _offsets(plan, source, depth)

    def offset_of_row(number: Expr) -> Expr:
        if not source.has_even_rows:
            return source.offset(point_at(found.rows, number))
        first = source.offset({axis.variable: Expr(axis.begin) for axis in found.rows})
        return first + number * source.stride(found.rows[-1])

    def strip(group: Point, rows: Span) -> Factor:
        origin = source.origin + source.offset(plan.batch | group)
        numbers = rows_of_tile(plan.kernel, rows)
        return Factor(memory, [origin + offset_of_row(row) for row in numbers], offset)

    return strip


class RightFactor:
    """Emits the reads and the copies of the right factor, for some panels."""

    def __init__(self, plan: Plan, panels: Span):
        self._plan, self._panels = plan, panels
        blocking, kernel = plan.blocking, plan.kernel
        self._pitch = (blocking.depth.size + PANEL_SLACK) * kernel.lanes
        size = select(blocking.in_place, 0, blocking.panels.size * self._pitch)
        on_stack = _STACK_BYTES // scalar_of(kernel.right).size
        self._packed = flexible_scratch(kernel.right, size, on_stack)
        self._table = self._tabulate_panels()

    def _tabulate_panels(self) -> SSAValue:
        """Emits a row for each panel, since the divisions are too slow to repeat for each tile."""
        plan, table = self._plan, scratch(index, [MAX_PANELS, 6], on_stack=True)
        axes, in_place, source = plan.found.columns, plan.blocking.in_place, plan.sources.right
        with tile_loop(0, self._panels.length) as n:
            start, columns = n * self._pitch, plan.blocking.columns_of(self._panels.begin + n)
            first = columns.begin
            if source is not None:
                first = select(in_place, columns.end - plan.kernel.width_for(columns), first)
                offset = source.offset(plan.batch | point_at(axes, first))
                start = select(in_place, source.origin + offset, start)
            runs = runs_of(axes, columns) if len(axes) > 1 else ()
            for position, x in enumerate((start, first, *columns, *runs)):
                store(x, table, n, position)
        mark_cold(owner_of(n))
        return table

    def _span(self, n: Expr, position: int) -> Span:
        return Span(load(self._table, n, position), load(self._table, n, position + 1))

    @contextmanager
    def _each_panel(self) -> Iterator[tuple[Expr, Span]]:
        with tile_loop(0, self._panels.length) as n:
            yield n * self._pitch, self._span(n, 2)

    def ready(self, depth: Span) -> FindPanel:
        """Readies a block of k."""
        plan, packed = self._plan, self._packed
        kernel, in_place, source = plan.kernel, plan.blocking.in_place, plan.sources.right
        excesses = scratch(i32, [MAX_PANELS, kernel.lanes], on_stack=True) if kernel.bias else None
        with when(~in_place):
            Packer(plan).pack_right(packed, self._each_panel, depth)
            with tile_loop(0, self._panels.length) as n:
                steps = count_units(depth.length, kernel.group)
                excess = kernel.prepare(packed, n * self._pitch, steps)
                if excess is not None and excesses is not None:
                    store_lanes(excess, excesses, [n, 0])

        def packed_offset(k: Expr) -> Expr:
            return k * (kernel.group * kernel.lanes)

        memory, offset = packed, packed_offset
        if source is not None:
            memory = branch(in_place, lambda: flat_view(source.buffer), lambda: Expr(packed)).value
            offset = _offsets(
                plan, source, depth, lambda own, step: select(in_place, own, step * kernel.lanes)
            )

        def find(group: Point, number: Expr, strip: Expr) -> Panel:
            n = number - self._panels.begin
            start, first = self._span(n, 0)
            excess = None if excesses is None else load_lanes(excesses, [n, 0], kernel.lanes)
            factor = Factor(memory, [start], offset)
            return Panel(factor, first, self._span(n, 2), self._span(n, 4), excess)

        return find


class PrepackedFactor:
    """Emits the reads of a right factor that was packed while compiling, for one block.

    A network's weights outgrow the caches, so they come from main memory. Each tile therefore
    prefetches its share of the panel that takes its own panel's place in the next block.
    """

    def __init__(self, plan: Plan, packed: Packed, rows: Span, panels: Span):
        self._plan, self._packed, self._panels = plan, packed, panels
        kernel = plan.kernel
        self._strips = count_strips(kernel, rows)
        likely_strips = -(-min(likely_points(plan.found.rows), STREAMED_ROWS) // kernel.rows)
        per_chunk = -(-kernel.chunk * kernel.lanes // likely_strips)
        self._lines = range(0, per_chunk, CACHE_LINE // scalar_of(kernel.right).size)
        """Where the lines that one chunk of steps prefetches lie, from the first of them."""

    def ready(self, depth: Span) -> FindPanel:
        """Readies a block of k."""
        plan, packed, lanes = self._plan, self._packed, self._plan.kernel.lanes
        length = count_points(plan.found.depth)
        # After the last block of k come the next panels, or else the first ones for more rows.
        following = select(self._panels.end < packed.panels, self._panels.end, 0)
        jump = (following - self._panels.begin) * length
        next_k = select(depth.end < length, depth.end, jump)
        share = count_units(depth.length * lanes, self._strips)
        pace = count_units(const(lanes, index), self._strips)

        def find(group: Point, number: Expr, strip: Expr) -> Panel:
            first = packed.first_panel(plan.batch | group)
            origin, columns = (first + number) * length, plan.blocking.columns_of(number)
            start, ahead = (origin + depth.begin) * lanes, (origin + next_k) * lanes + strip * share
            factor = Factor(
                packed.buffer,
                [start],
                lambda k: k * lanes,
                lambda k: [ahead + k * pace + n for n in self._lines],
            )
            return Panel(factor, columns.begin, columns, runs_of(plan.found.columns, columns), None)

        return find


def _offsets(
    plan: Plan,
    source: Source,
    depth: Span,
    choose: Callable[[Expr, Index], Expr] = lambda own, _: own,
) -> Callable[[Expr], Expr]:
    """Returns what finds the offset of a step in a block of k.

    `choose` takes the offset in place and the step, and emits the offset that is to be used.
    """
    axes = plan.found.depth
    if source.is_flat:
        first = choose(source.offset(point_at(axes, depth.begin)), 0)
        stride = choose(source.stride(axes[-1]), 1)
        return lambda k: first + k * stride
    table = scratch(index, [plan.blocking.max_depth], on_stack=True)
    with each_point(axes, depth) as (point, k):
        store(choose(source.offset(point), k - depth.begin), table, k - depth.begin)
    loop = owner_of(k)
    for _ in axes[1:]:
        loop = loop.parent_op() or loop
    mark_cold(loop)
    return lambda k: load(table, k)
