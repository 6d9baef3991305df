"""Keeps the sums of one block of the result, from their first values to the epilogue.

Each tile starts and ends its sums itself, so the epilogue's stores overlap with the next tile's
multiplying. If k is one block, or the program keeps its sums in memory, one tile on the stack
serves them all. Otherwise each tile has its own place, where it waits for the next block of k.

A float `tir.reduce sum` must stay accurate however long k is. So its microkernel starts each block
of k from zero, and after every few blocks the sums move to compensated totals.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from ....dialects import tir
from ....dialects.builder import Index, branch, load, store, when
from ....dialects.expr import Expr, const, select
from ....dialects.types import index, with_lanes
from ...analysis.flow import FIRST_CARRIED
from ...loops.costs import weight
from ...loops.summation import Range, add_block_to_total, is_float_sum, may_be_long
from ...utils.building import owner_of
from ...utils.copying import backward_slice, free_values_of_all
from ...utils.marks import TRIPS, mark, mark_finished
from ...utils.reducing import COMBINERS, identity
from ...utils.vectors import load_lanes, store_lanes
from .factors import Panel
from .in_place import flexible_scratch
from .matching import Contraction, Level, prologue_of
from .plan import Plan
from .prefetching import prefetch_epilogue, prefetch_next_sums
from .spans import (
    Point,
    Run,
    Span,
    choose,
    count_units,
    each_point,
    each_point_unrolled,
    each_run,
    lane_is_in,
    quotient,
    tile_loop,
)

_BLOCKS_PER_TOTAL = 16
"""How many blocks of k a float sum takes between two additions to its totals."""

_SHORT_EPILOGUE = 12
"""The greatest weight of an epilogue that is emitted once for each row of a tile."""


class Tile(NamedTuple):
    """A strip of rows and a panel of columns, during one block of k."""

    place: Expr
    """The position of its sums in their buffer."""
    group: Point
    rows: Span
    panel: Panel
    block: Expr
    """The number of the block of k."""


def level_in_tiles(found: Contraction) -> Level | None:
    """Returns the level whose statements run with each tile, as in `c[i, j] = 0; for k: ...`.

    That is the one just outside the k loops of a sum in memory, if all other loops lie outside it.
    """
    count = len(found.levels) - len(found.depth)
    summed = {axis.variable for axis in found.depth}
    if found.sum.store is None or any(x.axis.variable in summed for x in found.levels[:count]):
        return None
    # The box of a triangle leaves out the elements that have no terms.
    return None if found.has_ragged_sums else found.levels[count - 1]


class Sums:
    """Emits the buffer for the sums of a block, and all that a tile does besides multiplying."""

    def __init__(self, plan: Plan):
        found, blocking, op = plan.found, plan.blocking, plan.found.sum.op
        self._plan, self._lanes, self._blocks = plan, plan.kernel.lanes, blocking.depth.count
        self._level = level_in_tiles(found)
        self._kind = op.kind.data if isinstance(op, tir.ReduceOp) else None
        period, ranges = _BLOCKS_PER_TOTAL * blocking.max_depth, list(map(Range.of, found.depth))
        self._may_have_totals = is_float_sum(op) and may_be_long(ranges, period)
        self._rows = plan.kernel.rows
        size = self._rows * self._lanes
        self._pitch = const(0, index)
        """The distance between two tiles. A tile's totals, if any, follow its sums."""
        if found.sum.store is None:
            self._pitch = select(self._blocks > 1, size, self._pitch)
        if self._may_have_totals:
            self._pitch = select(self._blocks > _BLOCKS_PER_TOTAL, 2 * size, self._pitch)
        tiles = count_units(blocking.rows.size, self._rows) * blocking.panels.size
        self._buffer = flexible_scratch(plan.kernel.total, tiles * self._pitch, size)

    def place_of(self, number: Expr) -> Expr:
        """Emits the position of a tile's sums, given its number within the block."""
        return number * self._pitch

    def _position(self, tile: Tile, row: Index) -> Expr:
        return tile.place + row * self._lanes

    def row(self, tile: Tile, row: Index, lanes: int | None = None) -> Expr:
        """Emits the sums of a row, which is counted from the first of the tile."""
        return load_lanes(self._buffer, [self._position(tile, row)], lanes or self._lanes)

    def set_row(self, tile: Tile, row: Index, sums: Expr) -> None:
        store_lanes(sums, self._buffer, [self._position(tile, row)])

    def start(self, tile: Tile) -> None:
        """Gives a tile the values that its sums go on from, if their terms have an order."""
        if self._plan.found.is_prepacked and self._plan.found.sum.store is None:
            with when(tile.block == self._blocks - 1):
                prefetch_epilogue(self._plan.within(tile.group), tile.rows, tile.panel.first)
        if self._kind is not None:
            return
        plan, sum, is_first = self._plan, self._plan.found.sum, tile.block == 0
        initial = sum.op.operands[FIRST_CARRIED] if sum.store is None else sum.running
        assert initial is not None

        def initialise(point: Point, position: Expr) -> None:
            if self._level is not None:
                with when(is_first):
                    plan.at(point).run(prologue_of(self._level))
            store(plan.at(point)[initial], self._buffer, position)

        with when(is_first | (sum.store is not None)):
            # What a tile lacks is never used, but a subnormal there would be slow.
            is_partial = (tile.rows.length < self._rows) | (tile.panel.columns.length < self._lanes)
            with when(is_partial), tile_loop(0, self._rows) as r:
                mark_finished(owner_of(r))
                self.set_row(tile, r, const(0, with_lanes(plan.kernel.total, self._lanes)))
            self._each_element(tile, initialise)
        if sum.store is not None:
            prefetch_next_sums(plan.within(tile.group), tile.rows, tile.panel.first, sum.store)

    def update(
        self, tile: Tile, height: int, lanes: int, multiply: Callable[[list[Expr]], list[Expr]]
    ) -> None:
        """Has `multiply` add a block of terms to the first rows and lanes of a tile."""
        rows, kind = range(height), self._kind
        if kind is None:
            totals = multiply([self.row(tile, r, lanes) for r in rows])
        else:
            parts = multiply([identity(kind, with_lanes(self._plan.kernel.total, lanes))] * height)
            totals = branch(
                tile.block == 0,
                lambda: parts,
                lambda: [COMBINERS[kind](parts[r], self.row(tile, r, lanes)) for r in rows],
            )
        for r in rows:
            self.set_row(tile, r, totals[r])

    def finish(self, tile: Tile) -> None:
        """Ends a block of k. That stores the sums, or after the last block runs the epilogue."""
        is_last = tile.block == self._blocks - 1
        if self._may_have_totals:
            self._add_to_totals(tile, is_last)

        def end(point: Point, position: Expr) -> None:
            self._run_epilogue(point, load(self._buffer, position))
            if self._level is not None:
                with when(is_last):
                    self._plan.at(point).run(self._level.last)

        with when(is_last | (self._plan.found.sum.store is not None)):
            self._each_element(tile, end)

    def _add_to_totals(self, tile: Tile, is_last: Expr) -> None:
        """Moves the sums into the totals, if the block of k ends a period or is the last.

        After the last block, the sums hold the whole result.
        """
        ends_period = is_last | ((tile.block + 1) % _BLOCKS_PER_TOTAL == 0)
        is_due = (self._blocks > _BLOCKS_PER_TOTAL) & ends_period
        with when(is_due), tile_loop(0, tile.rows.length) as r:
            mark_finished(owner_of(r))
            old = self.row(tile, self._rows + r), self.row(tile, r)
            total, rest = add_block_to_total(tile.block < _BLOCKS_PER_TOTAL, is_last, *old)
            self.set_row(tile, self._rows + r, total)
            self.set_row(tile, r, rest)

    @contextmanager
    def _each_row(self, tile: Tile) -> Iterator[tuple[Point, Expr]]:
        """Emits a loop over the rows of a tile, which is unrolled if that takes little code."""
        found, kernel = self._plan.found, self._plan.kernel
        level = found.levels[-1]
        is_short = sum(map(weight, (*level.first, *level.last))) <= _SHORT_EPILOGUE
        if not found.rows or (kernel.has_whole_panels and is_short):
            with each_point_unrolled(found.rows, tile.rows, kernel.rows) as row:
                yield row
        else:
            with each_point(found.rows, tile.rows) as (point, i):
                mark(owner_of(i), TRIPS, kernel.rows)
                yield point, i

    def _each_element(self, tile: Tile, body: Callable[[Point, Expr], None]) -> None:
        """Emits `body` for each point of a tile, with the position of its sum.

        It is emitted twice. A whole tile needs no masks, and any other goes half a panel at a time,
        since a masked store can be slow even if none of its lanes is on.
        """
        found, panel, clip = self._plan.found, tile.panel, self._plan.domain.clip
        half = self._lanes // 2

        def each(run: Run, begin: Index, lanes: int) -> None:
            first = panel.first + begin
            with self._each_row(tile) as (row, i):
                own = clip(found.columns, run.span, found.rows, Span.at(i))
                with (
                    tile_loop(0, lanes, "vectorized") as lane,
                    when(lane_is_in(lane, first, own)) if lanes == half else nullcontext(),
                ):
                    column = run.point(found.columns[-1], first + lane)
                    position = self._position(tile, i - tile.rows.begin) + begin + lane
                    body(tile.group | row | column, position)

        def by_halves(run: Run) -> None:
            begin, end = (x - panel.first for x in run.span)
            with tile_loop(quotient(begin, half), count_units(end, half)) as number:
                mark(owner_of(number), TRIPS, 2)
                each(run, number * half, half)

        with each_run(found.columns, panel.columns, panel.runs) as run:
            common = clip(found.columns, run.span, found.rows, tile.rows, every=True)
            is_whole = (
                const(True, "bool")
                if self._plan.kernel.has_whole_panels
                else common.length == self._lanes
            )
            choose(is_whole, lambda: each(run, 0, self._lanes), lambda: by_halves(run))

    def _run_epilogue(self, point: Point, total: Expr) -> None:
        """Emits the store or the epilogue for one element, whose sum is `total`."""
        found, sum = self._plan.found, self._plan.found.sum
        if sum.store is not None:
            self._plan.at(point | {sum.store.value: total}).run([sum.op])
            return
        copier = self._plan.at(point | {sum.op.results[0]: total.cast(sum.op.results[0].type)})
        # What was loaded before the sum must not see the epilogue's stores.
        level = found.levels[-1]
        needed = backward_slice(free_values_of_all(level.last), found.nest, sum.op.results)
        copier.run([op for op in level.first if op in needed] + level.last)
