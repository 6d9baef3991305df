"""The loops around the microkernel.

    for each block of rows, and each of columns:
      for each block of k:
        copy the left factor's block
        for each panel of columns:
          copy the right factor's panel          which stays in the first level of the cache
          for each few rows: microkernel         which adds to a buffer of sums
      run the epilogue on the sums

The copies and the epilogue are plain loops over the program's own expressions, for the vectoriser
to widen. The rows, the columns and k are each numbered straight through their loops. The scratch
buffers have a bounded size, whatever that of the problem.

A float `tir.reduce sum` must stay accurate however long k is. So its microkernel starts each block
of k from zero, and after every few blocks the sums move to a buffer of compensated totals.
"""

import math
import operator
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce
from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.expr import Expr, const, maximum, minimum, select
from ....dialects.tir.constant import constant_value
from ....dialects.types import index, scalar_of, with_lanes
from ...analysis.accesses import access_of
from ...analysis.indices import Indices
from ...analysis.nests import Axis, kind_of, writes
from ...loops.summation import Range, is_float_sum, may_be_long, settle
from ...utils.building import (
    Index,
    before,
    branch,
    for_each,
    load,
    owner_of,
    place,
    scratch,
    store,
    when,
)
from ...utils.copying import Copier, backward_slice, free_values_of_all
from ...utils.marks import BRIEF_TRIPS, TILED, TRIPS, mark, mark_cold, mark_finished
from ...utils.reducing import identity
from ...utils.vectors import GROUP_BYTES, load_columns, load_lanes, store_lanes
from .matching import MIN_EXTENT, MIN_WORK, Contraction, Level, prologue_of
from .microkernel import ROWS, Microkernel

_BLOCK_ROWS, _BLOCK_COLUMNS = 88 * ROWS, 512
_SHARED_ROWS = 16 * ROWS
"""A block's rows when the blocks go to threads."""

_PANEL_BYTES = 16 << 10
_LINE = 64
_LIKELY_RUN = 32
"""The extent that is guessed for one of several axes, such as the width of an image."""
_STRETCH = 64
"""How many k of a transposed factor are turned over at a time."""

_FLOAT_DEPTH = 256
"""The most terms of a float sum that the microkernel adds up at once."""
_BLOCKS_PER_TOTAL = 32
"""How many blocks of k such a sum takes between two additions to its totals."""

Point = dict[SSAValue, Expr]


class Span(NamedTuple):
    begin: Expr
    end: Expr


class _Buffers(NamedTuple):
    sums: SSAValue
    """Below the sums of a long float sum lie as many rows again, for their totals."""
    left: SSAValue
    panel: SSAValue


def tile(found: Contraction, kernel: Microkernel) -> None:
    """Replaces the nest. Sizes that turn out too small at run time still take the old loops."""
    nest = found.nest

    def tiled() -> list[Expr]:
        for level in found.levels:
            _run_alone(found, level, prologue_of(level))
        with _loops(found.batch) as point:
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
        counts = list(map(_count, groups))
        tests += [count >= MIN_EXTENT for count in counts]
        tests.append(reduce(operator.mul, (minimum(n, MIN_WORK) for n in counts)) >= MIN_WORK)
        branch(reduce(operator.and_, tests), [], tiled, plain)


def _run_alone(found: Contraction, level: Level, ops: Sequence[Operation]) -> None:
    if any(map(writes, ops)):
        around = found.levels[: found.levels.index(level) + 1]
        with _loops([x.axis for x in around]) as point:
            Copier(found.nest, point).run(ops)


@contextmanager
def _loops(axes: Sequence[Axis]) -> Iterator[Point]:
    with ExitStack() as nest:
        loops = (for_each(Expr(x.begin), Expr(x.end), kind_of(x.loop)) for x in axes)
        yield {x.variable: nest.enter_context(loop) for x, loop in zip(axes, loops, strict=True)}


def _count(axes: Sequence[Axis]) -> Expr:
    return reduce(operator.mul, (Expr(axis.end) - Expr(axis.begin) for axis in axes))


def _units(span: Span, unit: int) -> Expr:
    """How many it takes to cover a span that is not empty."""
    return (span.end - span.begin - 1) // unit + 1


@contextmanager
def _counting(begin: Index, end: Index, kind: str | None = None) -> Iterator[Expr]:
    with for_each(begin, end, kind) as i:
        mark(owner_of(i), TILED)
        yield i


@contextmanager
def _blocks(
    axes: Sequence[Axis], most: int, unit: int, kind: str | None = None, is_innermost: bool = False
) -> Iterator[Span]:
    """The begin and end of each block. They are about equal, and whole units but for the last.

    Inside the innermost loop over blocks, every axis is short.
    """
    count = _count(axes)
    blocks = (count - 1) // most + 1
    is_single = math.prod(axis.trips or math.inf for axis in axes) <= most
    size = ((count - 1) // blocks // unit + 1) * unit
    with _counting(0, (count - 1) // size + 1, kind) as number:
        mark(owner_of(number), TRIPS)
        if is_innermost:
            mark(owner_of(number), BRIEF_TRIPS)
        # Constant bounds spare the loops inside their ragged ends, and so are quicker to compile.
        begin = const(0, index) if is_single else number * size
        yield Span(begin, minimum(begin + size, count))


class _Run(NamedTuple):
    """Numbers that differ only along the last axis."""

    outer: Point
    start: Expr
    """The number at which that axis starts."""
    begin: Expr
    end: Expr

    def point(self, axis: Axis, number: Expr) -> Point:
        return self.outer | {axis.variable: Expr(axis.begin) - self.start + number}


@contextmanager
def _runs(axes: Sequence[Axis], begin: Expr, end: Expr) -> Iterator[_Run]:
    if len(axes) == 1:
        yield _Run({}, const(0, index), begin, end)
        return
    length = _count(axes[-1:])
    with _points(axes[:-1], begin // length, (end - 1) // length + 1) as (point, number):
        start = number * length
        yield _Run(point, start, maximum(begin, start), minimum(end, start + length))


@contextmanager
def _points(axes: Sequence[Axis], begin: Expr, end: Expr) -> Iterator[tuple[Point, Expr]]:
    """The counters and the number of each point from number `begin` up to `end`."""
    with _runs(axes, begin, end) as run, _counting(run.begin, run.end) as number:
        if (trips := axes[-1].trips) is not None:
            mark(owner_of(number), TRIPS, min(trips, _BLOCK_COLUMNS))
        elif len(axes) > 1:
            mark(owner_of(number), TRIPS, _LIKELY_RUN)
        yield run.point(axes[-1], number), number


class _Tiling:
    def __init__(self, found: Contraction, kernel: Microkernel, batch: Point):
        self._found, self._kernel, self._batch = found, kernel, batch
        self._depth = max(256, _PANEL_BYTES // (kernel.lanes * scalar_of(kernel.right).size))
        self._in_blocks = is_float_sum(found.sum.op)
        if self._in_blocks:
            self._depth = _FLOAT_DEPTH
        ranges = list(map(Range.of, found.depth))
        self._has_totals = self._in_blocks and may_be_long(ranges, _BLOCKS_PER_TOTAL * self._depth)

    def _at(self, *points: Point) -> Copier:
        return Copier(self._found.nest, reduce(operator.or_, points, self._batch))

    def emit(self) -> None:
        found = self._found
        shared = any(kind_of(axis.loop) == "parallel" for axis in found.rows + found.columns)
        most, kind = (_SHARED_ROWS, "parallel") if shared else (_BLOCK_ROWS, None)
        with _blocks(found.rows, most, ROWS, kind) as rows:
            buffers = self._allocate(_units(rows, ROWS) * ROWS)
            with _blocks(found.columns, _BLOCK_COLUMNS, self._kernel.lanes) as columns:
                self._block(buffers, rows, columns)

    def _allocate(self, height: Expr) -> _Buffers:
        def rows_of(type: Attribute, count: Expr, length: int) -> SSAValue:
            # A line of padding keeps the rows from competing for one set of the cache.
            return scratch(type, [count, length + _LINE // scalar_of(type).size])

        kernel = self._kernel
        sum_rows = select(self._needs_totals(), 2 * height, height) if self._has_totals else height
        sums = rows_of(kernel.total, sum_rows, _BLOCK_COLUMNS)
        left = rows_of(kernel.left, height, self._depth)
        return _Buffers(sums, left, scratch(kernel.right, [self._depth * kernel.lanes]))

    def _block(self, buffers: _Buffers, rows: Span, columns: Span) -> None:
        found, lanes = self._found, self._kernel.lanes
        if self._start() is None:
            with self._elements(rows, columns) as (point, position):
                store(self._initial(self._at(point)), buffers.sums, position)
        with _blocks(found.depth, self._depth, self._kernel.group, is_innermost=True) as depth:
            # If one block holds all of k, the copy serves the later columns too.
            with when((columns.begin == 0) | (_count(found.depth) > self._depth)):
                self._pack_left(buffers.left, rows, depth)
            with _counting(0, _units(columns, lanes)) as number:
                first = columns.begin + number * lanes
                own = Span(first, minimum(first + lanes, columns.end))
                self._pack_right(buffers.panel, own, depth)
                self._multiply(buffers, rows, number * lanes, depth)
            if self._has_totals:
                with when(self._needs_totals()):
                    self._add_to_totals(buffers.sums, rows, columns, depth)
        with self._elements(rows, columns) as (point, position):
            self._finish(point, load(buffers.sums, position))

    def _needs_totals(self) -> Expr:
        return _count(self._found.depth) > _BLOCKS_PER_TOTAL * self._depth

    def _add_to_totals(self, sums: SSAValue, rows: Span, columns: Span, depth: Span) -> None:
        """Does so if the block `depth` ends a period. After the last block the sums are whole."""
        lanes, period = self._kernel.lanes, _BLOCKS_PER_TOTAL * self._depth
        is_first, is_last = depth.begin < period, depth.end == _count(self._found.depth)
        with (
            when(is_last | (depth.begin // period != depth.end // period)),
            _counting(0, rows.end - rows.begin) as i,
            _counting(0, _units(columns, lanes)) as number,
        ):
            mark_cold(owner_of(i))
            places = [[row, number * lanes] for row in (_units(rows, ROWS) * ROWS + i, i)]
            old = [load_lanes(sums, position, lanes) for position in places]
            for x, position in zip(settle(is_first, is_last, *old), places, strict=True):
                store_lanes(x, sums, position)

    def _multiply(self, buffers: _Buffers, rows: Span, column: Expr, depth: Span) -> None:
        kernel, steps = self._kernel, _units(depth, self._kernel.group)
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
        with _counting(0, tiles) as tile:
            mark_finished(owner_of(tile))
            multiply(tile * ROWS, ROWS)
        with when(tiles * ROWS < height):
            multiply(tiles * ROWS, half)

    @contextmanager
    def _elements(self, rows: Span, columns: Span) -> Iterator[tuple[Point, list[Expr]]]:
        found = self._found
        with (
            _points(found.rows, *rows) as (row, i),
            _points(found.columns, *columns) as (column, j),
        ):
            yield row | column, [i - rows.begin, j - columns.begin]

    def _start(self) -> Expr | None:
        """What every sum starts from, if that is a constant."""
        op, type = self._found.sum.op, with_lanes(self._kernel.total, self._kernel.lanes)
        if isinstance(op, tir.ReduceOp):
            return identity(op.kind.data, type)
        if isinstance(op, scf.ForOp) and constant_value(op.iter_args[0]) is not None:
            return self._at()[op.iter_args[0]].broadcast(self._kernel.lanes)
        return None

    def _initial(self, copier: Copier) -> Expr:
        sum = self._found.sum
        if sum.store is None:
            return copier[sum.op.operands[3]]
        return load(copier[sum.store.buffer].value, [copier[i] for i in sum.store.indices])

    def _resume(self, sums: SSAValue, places: list[list[Expr]], is_first: Expr) -> list[Expr]:
        def so_far() -> list[Expr]:
            return [load_lanes(sums, position, self._kernel.lanes) for position in places]

        if (start := self._start()) is None:
            return so_far()
        return branch(is_first, [start.type] * len(places), lambda: [start] * len(places), so_far)

    def _add_earlier(
        self, partials: list[Expr], sums: SSAValue, places: list[list[Expr]], is_first: Expr
    ) -> list[Expr]:
        def with_earlier() -> list[Expr]:
            pairs = zip(partials, places, strict=True)
            return [x + load_lanes(sums, position, self._kernel.lanes) for x, position in pairs]

        return branch(is_first, [x.type for x in partials], lambda: partials, with_earlier)

    def _finish(self, point: Point, total: Expr) -> None:
        sum = self._found.sum
        if sum.store is not None:
            self._at(point, {sum.store.value: total}).run([sum.op])
            return
        copier = self._at(point, {sum.op.results[0]: total.cast(sum.op.results[0].type)})
        # What was loaded before the sum must not see the epilogue's stores.
        level = self._found.levels[-1]
        needed = backward_slice(free_values_of_all(level.last), self._found.nest, sum.op.results)
        copier.run([op for op in level.first if op in needed] + level.last)

    def _pack_left(self, left: SSAValue, rows: Span, depth: Span) -> None:
        found, kernel, zero = self._found, self._kernel, const(0, self._kernel.left)
        with _points(found.rows, *rows) as (row, i), _points(found.depth, *depth) as (inner, k):
            x = self._at(row, inner)[found.left]
            x = x + kernel.bias if kernel.bias else x
            store(x.cast(kernel.left), left, [i - rows.begin, k - depth.begin])
        # What lies beyond the edges is never used, but a subnormal there would be slow.
        height, width = _units(rows, ROWS) * ROWS, _units(depth, kernel.group) * kernel.group
        with _counting(rows.end - rows.begin, height) as i, _counting(0, width) as k:
            mark_finished(owner_of(i))
            store(zero, left, [i, k])

    def _pack_right(self, panel: SSAValue, columns: Span, depth: Span) -> None:
        found, kernel, lanes = self._found, self._kernel, self._kernel.lanes
        filled = select(columns.end - columns.begin == lanes, depth.end - depth.begin, 0)
        with _counting(filled, _units(depth, kernel.group) * kernel.group) as k:
            mark_finished(owner_of(k))
            store_lanes(const(0, with_lanes(kernel.right, lanes)), panel, [k * lanes])

        if _is_contiguous(found.right, found.depth[-1], found.columns[-1], found.nest):
            return self._transpose_right(panel, columns, depth)
        with _runs(found.columns, *columns) as run:

            def copy(whole: bool) -> list[Expr]:
                with _points(found.depth, *depth) as (inner, k), _counting(0, lanes) as lane:
                    j, position = columns.begin + lane, [(k - depth.begin) * lanes + lane]

                    def new() -> list[Expr]:
                        copier = self._at(inner, run.point(found.columns[-1], j))
                        return [copier[found.right].cast(kernel.right)]

                    if whole:
                        (x,) = new()
                    else:  # Storing a run with what lies around it needs no mask.
                        old, inside = load(panel, position), (run.begin <= j) & (j < run.end)
                        (x,) = branch(inside, [old.type], new, lambda: [old])
                    store(x, panel, position)
                return []

            branch(run.end - run.begin == lanes, [], lambda: copy(True), lambda: copy(False))

    def _transpose_right(self, panel: SSAValue, columns: Span, depth: Span) -> None:
        """Copies some of each column as a row, and turns those rows over in registers."""
        found, kernel, lanes = self._found, self._kernel, self._kernel.lanes
        group = min(max(GROUP_BYTES // scalar_of(kernel.right).size, 2), 4)
        rows = scratch(kernel.right, [lanes, _STRETCH], on_stack=True)
        with _counting(0, _units(depth, _STRETCH)) as number:
            first = depth.begin + number * _STRETCH
            end = minimum(first + _STRETCH, depth.end)
            partial = (columns.end - columns.begin < lanes) | ((end - first) % group != 0)
            with when(partial), _counting(0, lanes) as j, _counting(0, _STRETCH) as k:
                store(const(0, kernel.right), rows, [j, k])
            with (
                _points(found.columns, *columns) as (column, j),
                _points(found.depth, first, end) as (inner, k),
            ):
                x = self._at(column, inner)[found.right].cast(kernel.right)
                store(x, rows, [j - columns.begin, k - first])
            with _counting(0, _units(Span(first, end), group)) as step:
                mark_finished(owner_of(step))
                k = step * group
                for i, line in enumerate(load_columns(rows, k, lanes, group)):
                    store_lanes(line, panel, [(first - depth.begin + k + i) * lanes])


def _is_contiguous(factor: SSAValue, along: Axis, rather_than: Axis, nest: Operation) -> bool:
    indices, ops = Indices(), (x for op in backward_slice([factor], nest) for x in op.walk())
    loads = list(filter(None, map(access_of, ops)))
    ones = [
        sum(indices.step(x, axis.variable) == 1 for x in loads) for axis in (along, rather_than)
    ]
    return ones[0] > ones[1]
