"""Emits the loops around the microkernel, which are blocked for the caches.

    for each block of columns, and each of rows:           on threads, if the nest is parallel
      for each block of k:
        pack the right factor's block, or not              it stays in the L2 cache
        for each strip of a few rows:
          for each group, if a convolution has small ones:
            pack the left factor's strip, or not
            for each panel of columns:
              microkernel
              after the last block of k, run the epilogue on the tile

The copies and the epilogue are plain loops over the program's own expressions, for the vectoriser
to widen. The scratch buffers have a bounded size, whatever that of the problem.
"""

import dataclasses
import operator
from collections.abc import Sequence
from contextlib import nullcontext
from functools import reduce
from typing import NamedTuple

from xdsl.ir import Operation
from xdsl.rewriter import Rewriter

from ....dialects.builder import branch, when
from ....dialects.expr import Expr, const, minimum, select
from ....dialects.types import i32, index
from ...analysis.nests import Axis, writes
from ...utils.building import before, owner_of, place
from ...utils.copying import Copier
from ...utils.marks import BRIEF_TRIPS, TRIPS, mark, mark_cold
from ...utils.threads import offer_to_threads
from ...utils.vectors import numbers, permute
from .blocking import Blocking, count_strips, strip_of
from .factors import PrepackedFactor, RightFactor, ready_left
from .in_place import find_sources
from .matching import MIN_EXTENT, MIN_WORK, Contraction, Level, prologue_of
from .microkernel import Factor, Microkernel
from .plan import Plan
from .prepacking import Packed
from .spans import (
    Span,
    choose,
    count_points,
    count_units,
    each_point,
    known_points,
    original_loops,
    quotient,
    tile_loop,
)
from .sums import Sums, Tile, level_in_tiles
from .triangles import Domain


def tile(found: Contraction, kernel: Microkernel, packed: Packed | None) -> None:
    """Replaces a nest with tiled loops, and keeps the old ones if its sizes may prove too small."""
    nest = found.nest

    def tiled() -> None:
        apart = [level for level in found.levels if level is not level_in_tiles(found)]
        for level in apart:
            _run_alone(found, level, prologue_of(level))
        with when(_has_points(box.rows)) if packed and found.rows else nullcontext():
            sources = find_sources(box, kernel)
            blocking = Blocking(box, kernel, sources)
            batch = [axis for axis in found.batch if axis not in blocking.groups]
            with original_loops(batch, nest) as point:
                for counter in point.values():
                    offer_to_threads(owner_of(counter))
                _each_block(Plan(box, domain, kernel, sources, packed, blocking, point))
        for level in reversed(apart if found.sum.store else apart[:-1]):
            _run_alone(found, level, level.last)

    def plain() -> None:
        nest.detach()
        place(nest)

    with before(nest):
        # An element whose own sum has no terms still has its epilogue.
        has_empty_sums = found.triangle is not None and found.triangle.inner in found.sum.axes
        domain = Domain(found.triangle, keeps_outer=has_empty_sums)
        groups = rows, columns, depth = [
            domain.boxed(x) for x in (found.rows, found.columns, found.depth)
        ]
        box = dataclasses.replace(found, rows=rows, columns=columns, depth=depth)
        if packed or all(map(known_points, (found.rows, found.columns, found.depth))):
            tiled()
            Rewriter.erase_op(nest)
            return
        tests = list(map(_has_points, groups))
        counts = list(map(count_points, groups))
        tests += [count >= MIN_EXTENT for count in counts]
        tests.append(reduce(operator.mul, (minimum(n, MIN_WORK) for n in counts)) >= MIN_WORK)
        branch(reduce(operator.and_, tests + domain.conditions), tiled, plain)


def _has_points(axes: Sequence[Axis]) -> Expr:
    return reduce(operator.and_, (Expr(axis.begin) < Expr(axis.end) for axis in axes))


def _run_alone(found: Contraction, level: Level, ops: Sequence[Operation]) -> None:
    """Emits some statements of a level in a nest of their own, if they write anything."""
    if any(map(writes, ops)):
        around = found.levels[: found.levels.index(level) + 1]
        with original_loops([x.axis for x in around], found.nest) as point:
            Copier(found.nest, point).run(ops)


def _each_block(plan: Plan) -> None:
    """Emits the loop over the blocks of the result, which are independent."""
    found, blocking = plan.found, plan.blocking
    count = blocking.rows.count * blocking.panels.count
    terms = count_points([*found.rows, *blocking.groups, *found.columns, *found.depth])
    work = quotient(terms, plan.kernel.lanes * plan.kernel.group // 2)
    with tile_loop(0, count, "parallel" if blocking.is_parallel else None) as number:
        mark(owner_of(number), TRIPS)
        offer_to_threads(owner_of(number), work)
        if found.is_prepacked:  # The panels are then read in the order of their memory.
            down = quotient(number, blocking.panels.count)
            across = number - down * blocking.panels.count
        else:
            across = quotient(number, blocking.rows.count)
            down = number - across * blocking.rows.count
        panels, rows = blocking.panels.span(across), blocking.rows.span(down)
        first, last = blocking.columns_of(panels.begin), blocking.columns_of(panels.end - 1)
        rows = plan.domain.clip(found.rows, rows, found.columns, Span(first.begin, last.end))
        _block(plan, rows, panels)


def _block(plan: Plan, rows: Span, panels: Span) -> None:
    """Computes one block of the result, over all of k."""
    kernel, blocking, packed = plan.kernel, plan.blocking, plan.packed
    right = PrepackedFactor(plan, packed, rows, panels) if packed else RightFactor(plan, panels)
    sums, count, groups = Sums(plan), blocking.depth.count, blocking.groups
    if plan.found.triangle is not None:
        count = select(rows.length > 0, count, 0)
    with tile_loop(0, count) as block:
        mark(owner_of(block), TRIPS)
        mark(owner_of(block), BRIEF_TRIPS)
        if blocking.is_shallow:  # The tests for the first and the last block then fold.
            block = const(0, index)
        depth = blocking.depth.span(block)
        ready_strip, find_panel = ready_left(plan, depth), right.ready(depth)
        with (
            tile_loop(0, count_strips(kernel, rows)) as number,
            each_point(groups, Span(const(0, index), count_points(groups))) as (group, _),
        ):
            left = ready_strip(group, strip := strip_of(kernel, rows, number))
            with tile_loop(*_panels_beside(plan, strip, panels)) as panel:
                position = number * blocking.panels.size + (panel - panels.begin)
                columns = find_panel(group, panel, number)
                tile = Tile(sums.place_of(position), group, strip, columns, block)
                sums.start(tile)
                _Multiplier(plan, sums, tile, left, depth).emit()
                sums.finish(tile)


def _panels_beside(plan: Plan, strip: Span, panels: Span) -> Span:
    """Emits the panels in which a strip has any points."""
    found, lanes = plan.found, plan.kernel.lanes
    if not found.ties(found.rows, found.columns):
        return panels
    columns = Span(panels.begin * lanes, panels.end * lanes)
    begin, end = plan.domain.clip(found.columns, columns, found.rows, strip)
    return Span(quotient(begin, lanes), count_units(end, lanes))


class _Multiplier(NamedTuple):
    """Adds the terms of one block of k to a tile."""

    plan: Plan
    sums: Sums
    tile: Tile
    left: Factor
    depth: Span

    def emit(self) -> None:
        kernel, tile = self.plan.kernel, self.tile
        common = self._clip(self.depth, every=True)
        edges = [Span(self.depth.begin, common.begin), Span(common.end, self.depth.end)]
        if self.plan.found.sum.update is not None:  # The terms have an order.
            self._add_edge(edges.pop(0))

        def whole_panel() -> None:
            has_one_height = kernel.rows == kernel.fewer_rows
            choose(
                const(True, "bool") if has_one_height else tile.rows.length > kernel.fewer_rows,
                lambda: self._add(common, kernel, kernel.rows, unroll=4),
                lambda: self._add(common, kernel, kernel.fewer_rows, unroll=2),
            )

        choose(
            kernel.is_narrow(tile.panel.columns),
            lambda: self._add(common, kernel.halved(), kernel.rows, unroll=1),
            whole_panel,
        )
        for edge in edges:
            self._add_edge(edge)

    def _clip(self, depth: Span, every: bool = False) -> Span:
        """Emits the k at which some element of the tile has a term, or every element does."""
        found, clip = self.plan.found, self.plan.domain.clip
        depth = clip(found.depth, depth, found.rows, self.tile.rows, every)
        return clip(found.depth, depth, found.columns, self.tile.panel.columns, every)

    def _add(self, terms: Span, kernel: Microkernel, height: int, unroll: int) -> None:
        """Adds terms that the whole tile has, in registers."""
        panel, first = self.tile.panel, self.depth.begin
        steps = Span(terms.begin - first, count_units(terms.end - first, kernel.group))

        def multiply(totals: list[Expr]) -> list[Expr]:
            totals = kernel.multiply(self.left, panel.factor, steps, totals, unroll)
            if panel.excess is None:
                return totals
            excess = permute(panel.excess, numbers(range(kernel.lanes)))
            return [x - excess for x in totals]

        self.sums.update(self.tile, height, kernel.lanes, multiply)

    def _add_edge(self, edge: Span) -> None:
        """Adds the terms at the edge of a triangle, which only a part of the tile has."""
        if edge.begin is edge.end:
            return
        found, kernel, clip = self.plan.found, self.plan.kernel, self.plan.domain.clip
        tile, panel = self.tile, self.tile.panel
        with (
            tile_loop(*self._clip(edge)) as k,
            tile_loop(*clip(found.rows, tile.rows, found.depth, Span.at(k))) as i,
        ):
            old = self.sums.row(tile, r := i - tile.rows.begin)
            new = kernel.add_term(self.left, panel.factor, r, k - self.depth.begin, old)
            if found.ties(found.depth, found.columns):
                columns = clip(found.columns, panel.columns, found.depth, Span.at(k))
                low, high = ((x - panel.first).cast(i32).broadcast(kernel.lanes) for x in columns)
                lanes = numbers(range(kernel.lanes))
                new = select((low <= lanes) & (lanes < high), new, old)
            self.sums.set_row(tile, r, new)
        mark_cold(owner_of(k))
