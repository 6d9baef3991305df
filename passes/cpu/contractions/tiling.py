"""Emits the loops around the microkernel, which are blocked for the caches.

    for each block of rows, and each of columns:
      for each block of k:
        copy the left factor's block
        for each panel of columns:
          copy the right factor's panel          which stays in the first level of the cache
          for each few rows: microkernel         which adds to a buffer of sums
      run the epilogue on the sums

The copies and the epilogue are plain loops over the program's own expressions, for the vectoriser
to widen. The scratch buffers have a bounded size, whatever that of the problem.

A float `tir.reduce sum` must stay accurate however long k is. So its microkernel starts each block
of k from zero, and after every few blocks the sums move to a buffer of compensated totals.
"""

import operator
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import branch, load, store, when
from ....dialects.expr import Expr, const, minimum, select
from ....dialects.tir.constant import constant_value
from ....dialects.types import scalar_of, with_lanes
from ...analysis.flow import FIRST_CARRIED
from ...analysis.nests import kind_of, writes
from ...loops.summation import Range, add_block_to_total, is_float_sum, may_be_long
from ...utils.building import before, owner_of, place, scratch
from ...utils.copying import Copier, backward_slice, free_values_of_all
from ...utils.marks import mark_cold, mark_finished
from ...utils.reducing import identity
from ...utils.vectors import load_lanes, store_lanes
from .matching import MIN_EXTENT, MIN_WORK, Contraction, Level, prologue_of
from .microkernel import ROWS, Microkernel
from .packing import Packer
from .spans import (
    BLOCK_COLUMNS,
    Point,
    Span,
    count_points,
    count_units,
    each_block,
    each_point,
    original_loops,
    tile_loop,
)

_BLOCK_ROWS = 88 * ROWS
"""The most rows in one block."""
_SHARED_ROWS = 16 * ROWS
"""The most rows in a block when the blocks go to threads."""

_PANEL_BYTES = 16 << 10
"""The size to aim for in a panel of the right factor, which should stay in the L1 cache."""
_CACHE_LINE = 64
"""The size in bytes of a cache line."""
_FLOAT_DEPTH = 256
"""The most terms of a float sum that the microkernel adds up at once."""
_BLOCKS_PER_TOTAL = 32
"""How many blocks of k such a sum takes between two additions to its totals."""


class _Buffers(NamedTuple):
    """The scratch buffers for one block of rows."""

    sums: SSAValue
    """The block's sums. A long float sum has as many rows again below them, for its totals."""
    left: SSAValue
    panel: SSAValue


def tile(found: Contraction, kernel: Microkernel) -> None:
    """Replaces a nest with tiled loops, keeping the old ones for sizes that prove too small."""
    nest = found.nest

    def tiled() -> list[Expr]:
        for level in found.levels:
            _run_alone(found, level, prologue_of(level))
        with original_loops(found.batch) as point:
            _Tiling(found, kernel, point).emit()
        for level in reversed(found.levels if found.sum.store else found.levels[:-1]):
            _run_alone(found, level, level.last)
        return []

    def plain() -> list[Expr]:
        nest.detach()
        place(nest)
        return []

    with before(nest):
        groups = found.rows, found.columns, found.depth
        tests = [Expr(axis.begin) < Expr(axis.end) for group in groups for axis in group]
        counts = list(map(count_points, groups))
        tests += [count >= MIN_EXTENT for count in counts]
        tests.append(reduce(operator.mul, (minimum(n, MIN_WORK) for n in counts)) >= MIN_WORK)
        branch(reduce(operator.and_, tests), tiled, plain)


def _run_alone(found: Contraction, level: Level, ops: Sequence[Operation]) -> None:
    """Emits some statements of a level in a nest of their own, if they write anything."""
    if any(map(writes, ops)):
        around = found.levels[: found.levels.index(level) + 1]
        with original_loops([x.axis for x in around]) as point:
            Copier(found.nest, point).run(ops)


class _Tiling:
    """Emits the tiled loops for one point of the batch axes."""

    def __init__(self, found: Contraction, kernel: Microkernel, batch: Point):
        self._found, self._kernel, self._batch = found, kernel, batch
        self._packer = Packer(found, kernel, batch)
        self._depth = max(256, _PANEL_BYTES // (kernel.lanes * scalar_of(kernel.right).size))
        self._in_blocks = is_float_sum(found.sum.op)
        if self._in_blocks:
            self._depth = _FLOAT_DEPTH
        ranges = list(map(Range.of, found.depth))
        self._has_totals = self._in_blocks and may_be_long(ranges, _BLOCKS_PER_TOTAL * self._depth)

    def _at(self, *points: Point) -> Copier:
        """Returns a copier that computes the nest's values at a point."""
        return Copier(self._found.nest, reduce(operator.or_, points, self._batch))

    def emit(self) -> None:
        found = self._found
        shared = any(kind_of(axis.loop) == "parallel" for axis in found.rows + found.columns)
        most, kind = (_SHARED_ROWS, "parallel") if shared else (_BLOCK_ROWS, None)
        with each_block(found.rows, most, ROWS, kind) as rows:
            buffers = self._allocate(count_units(rows, ROWS) * ROWS)
            with each_block(found.columns, BLOCK_COLUMNS, self._kernel.lanes) as columns:
                self._block(buffers, rows, columns)

    def _allocate(self, height: Expr) -> _Buffers:
        def rows_of(type: Attribute, count: Expr, length: int) -> SSAValue:
            # A line of padding keeps the rows from competing for one set of the cache.
            return scratch(type, [count, length + _CACHE_LINE // scalar_of(type).size])

        kernel = self._kernel
        sum_rows = select(self._needs_totals(), 2 * height, height) if self._has_totals else height
        sums = rows_of(kernel.total, sum_rows, BLOCK_COLUMNS)
        left = rows_of(kernel.left, height, self._depth)
        return _Buffers(sums, left, scratch(kernel.right, [self._depth * kernel.lanes]))

    def _block(self, buffers: _Buffers, rows: Span, columns: Span) -> None:
        """Computes one block of the result, over all of k, and runs its epilogue."""
        found, lanes = self._found, self._kernel.lanes
        if self._start() is None:
            with self._elements(rows, columns) as (point, position):
                store(self._initial(self._at(point)), buffers.sums, *position)
        with each_block(found.depth, self._depth, self._kernel.group, is_innermost=True) as depth:
            # If one block holds all of k, the copy serves the later columns too.
            with when((columns.begin == 0) | (count_points(found.depth) > self._depth)):
                self._packer.pack_left(buffers.left, rows, depth)
            with tile_loop(0, count_units(columns, lanes)) as number:
                first = columns.begin + number * lanes
                own = Span(first, minimum(first + lanes, columns.end))
                self._packer.pack_right(buffers.panel, own, depth)
                self._multiply(buffers, rows, number * lanes, depth)
            if self._has_totals:
                with when(self._needs_totals()):
                    self._add_to_totals(buffers.sums, rows, columns, depth)
        with self._elements(rows, columns) as (point, position):
            self._finish(point, load(buffers.sums, *position))

    def _needs_totals(self) -> Expr:
        """Emits whether k is long enough to need the compensated totals."""
        return count_points(self._found.depth) > _BLOCKS_PER_TOTAL * self._depth

    def _add_to_totals(self, sums: SSAValue, rows: Span, columns: Span, depth: Span) -> None:
        """Moves the sums into the totals, if the block `depth` ends a period or is the last.

        After the last block, the rows of sums hold the whole result.
        """
        lanes, period = self._kernel.lanes, _BLOCKS_PER_TOTAL * self._depth
        is_first, is_last = depth.begin < period, depth.end == count_points(self._found.depth)
        with (
            when(is_last | (depth.begin // period != depth.end // period)),
            tile_loop(0, rows.end - rows.begin) as i,
            tile_loop(0, count_units(columns, lanes)) as number,
        ):
            mark_cold(owner_of(i))
            places = [[row, number * lanes] for row in (count_units(rows, ROWS) * ROWS + i, i)]
            old = [load_lanes(sums, position, lanes) for position in places]
            for x, position in zip(
                add_block_to_total(is_first, is_last, *old), places, strict=True
            ):
                store_lanes(x, sums, position)

    def _multiply(self, buffers: _Buffers, rows: Span, column: Expr, depth: Span) -> None:
        """Runs the microkernel down the rows of one panel, with a half tile for the last few."""
        kernel, steps = self._kernel, count_units(depth, self._kernel.group)
        excess = kernel.prepare(buffers.panel, steps)

        def multiply(first: Expr, count: int) -> None:
            places = [[first + r, column] for r in range(count)]
            operands = buffers.left, first, buffers.panel, steps
            if self._in_blocks:
                zeros = [const(0, with_lanes(kernel.total, kernel.lanes))] * count
                partials = kernel.multiply(*operands, zeros)
                totals = self._add_earlier(partials, buffers.sums, places, depth.begin == 0)
            else:
                earlier = self._resume(buffers.sums, places, depth.begin == 0)
                totals = kernel.multiply(*operands, earlier)
            for total, position in zip(totals, places, strict=True):
                store_lanes(total if excess is None else total - excess, buffers.sums, position)

        height, half = rows.end - rows.begin, ROWS // 2
        tiles = (height + (half - 1)) // ROWS
        with tile_loop(0, tiles) as tile:
            mark_finished(owner_of(tile))
            multiply(tile * ROWS, ROWS)
        with when(tiles * ROWS < height):
            multiply(tiles * ROWS, half)

    @contextmanager
    def _elements(self, rows: Span, columns: Span) -> Iterator[tuple[Point, list[Expr]]]:
        """Emits loops over a block, and yields each point with its position in the sums."""
        found = self._found
        with (
            each_point(found.rows, *rows) as (row, i),
            each_point(found.columns, *columns) as (column, j),
        ):
            yield row | column, [i - rows.begin, j - columns.begin]

    def _start(self) -> Expr | None:
        """Returns the vector that every sum starts from, if that is a constant."""
        op, type = self._found.sum.op, with_lanes(self._kernel.total, self._kernel.lanes)
        if isinstance(op, tir.ReduceOp):
            return identity(op.kind.data, type)
        if isinstance(op, scf.ForOp) and constant_value(op.iter_args[0]) is not None:
            return self._at()[op.iter_args[0]].broadcast(self._kernel.lanes)
        return None

    def _initial(self, copier: Copier) -> Expr:
        """Emits the value that the sum starts from at the copier's point."""
        sum = self._found.sum
        if sum.store is None:
            return copier[sum.op.operands[FIRST_CARRIED]]
        return load(copier[sum.store.buffer].value, *(copier[i] for i in sum.store.indices))

    def _resume(self, sums: SSAValue, places: list[list[Expr]], is_first: Expr) -> list[Expr]:
        """Emits the sums that the microkernel goes on from."""

        def so_far() -> list[Expr]:
            return [load_lanes(sums, position, self._kernel.lanes) for position in places]

        if (start := self._start()) is None:
            return so_far()
        return branch(is_first, lambda: [start] * len(places), so_far)

    def _add_earlier(
        self, partials: list[Expr], sums: SSAValue, places: list[list[Expr]], is_first: Expr
    ) -> list[Expr]:
        """Adds the sums of the earlier blocks of k, if any, to those of this block."""

        def with_earlier() -> list[Expr]:
            pairs = zip(partials, places, strict=True)
            return [x + load_lanes(sums, position, self._kernel.lanes) for x, position in pairs]

        return branch(is_first, lambda: partials, with_earlier)

    def _finish(self, point: Point, total: Expr) -> None:
        """Emits the store or the epilogue for one element, whose sum is `total`."""
        sum = self._found.sum
        if sum.store is not None:
            self._at(point, {sum.store.value: total}).run([sum.op])
            return
        copier = self._at(point, {sum.op.results[0]: total.cast(sum.op.results[0].type)})
        # What was loaded before the sum must not see the epilogue's stores.
        level = self._found.levels[-1]
        needed = backward_slice(free_values_of_all(level.last), self._found.nest, sum.op.results)
        copier.run([op for op in level.first if op in needed] + level.last)
