"""Packing: copies parts of a contraction's factors into layouts that suit the microkernel.

    strip[i · pitch + k] = g(i, k)        panel[k · lanes + j] = h(k, j)

Each factor is computed by the program's own expression, so padding and casts happen here, once
for each element of a block. What lies beyond the edges of a panel is filled with zeros.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from xdsl.ir import Operation, SSAValue

from ....dialects.builder import as_expr, branch, load, store, when
from ....dialects.expr import Expr, const, minimum, select
from ....dialects.types import scalar_of, with_lanes
from ...analysis.accesses import Access, access_of
from ...analysis.indices import Indices
from ...analysis.nests import Axis
from ...utils.buffers import CACHE_LINE
from ...utils.building import owner_of, scratch
from ...utils.copying import backward_slice
from ...utils.marks import mark_finished
from ...utils.vectors import GROUP_BYTES, load_columns, store_lanes
from .blocking import rows_of_tile
from .microkernel import Factor
from .plan import Plan
from .spans import (
    Point,
    Span,
    choose,
    count_points,
    count_units,
    each_point,
    each_run,
    lane_is_in,
    point_at,
    tile_loop,
)

PANEL_SLACK = 5
"""The spare values of k after a panel. Transposing writes up to 3, and an odd number keeps the
panels from competing for one set of the cache.
"""

_STREAMS = 16
"""How many rows of a matrix are copied side by side, each in the order of its memory."""
_TRANSPOSED_DEPTH = 64
"""How many values of k in a transposed factor are transposed back at a time."""
_TRANSPOSED_ROWS = 8
"""The rows in a strip that is packed by columns. That is a tile's, rounded up to a vector."""

Panels = Callable[[], AbstractContextManager[tuple[Expr, Span]]]
"""Emits a loop over panels, and provides where each starts in its buffer, and its columns."""


class Packer:
    """Emits the copies of both factors."""

    def __init__(self, plan: Plan):
        self._plan, self._found, self._kernel = plan, plan.found, plan.kernel
        self._clip = plan.domain.clip

    def pack_left(self, rows: Span, depth: Span) -> Factor:
        """Copies a strip of the left factor, along the axis in which it is contiguous."""
        found, kernel = self._found, self._kernel
        loads = _loads_of(found.left, found.nest)
        if kernel.group == len(found.rows) == 1 and _prefers(loads, found.rows[0], found.depth[-1]):
            return self._pack_left_by_columns(rows, depth)
        # A line of padding keeps the rows from competing for one set of the cache.
        pitch = self._plan.blocking.max_depth + CACHE_LINE // scalar_of(kernel.left).size
        strip = scratch(kernel.left, [kernel.rows * pitch], on_stack=True)
        with each_point(found.rows, rows) as (row, i):
            own = self._clip(found.depth, depth, found.rows, Span.at(i))
            with each_point(found.depth, own) as (inner, k):
                x = self._plan.at(row | inner)[found.left]
                x = x + kernel.bias if kernel.bias else x
                store(x.cast(kernel.left), strip, (i - rows.begin) * pitch - depth.begin + k)
        starts = [(row - rows.begin) * pitch for row in rows_of_tile(kernel, rows)]
        return Factor(strip, starts, lambda k: k * kernel.group)

    def _pack_left_by_columns(self, rows: Span, depth: Span) -> Factor:
        found, type, pitch = self._found, self._kernel.left, _TRANSPOSED_ROWS
        strip = scratch(type, [self._plan.blocking.max_depth * pitch], on_stack=True)
        with each_point(found.depth, depth) as (inner, k), tile_loop(0, pitch, "vectorized") as r:
            own = self._clip(found.rows, rows, found.depth, Span.at(k))
            x = branch(
                lane_is_in(r, rows.begin, own),
                lambda: self._plan.at(inner | point_at(found.rows, rows.begin + r))[found.left],
                lambda: const(0, type),
            )
            store(x, strip, (k - depth.begin) * pitch + r)
        return Factor(strip, list(map(as_expr, range(self._kernel.rows))), lambda k: k * pitch)

    def pack_right(self, packed: SSAValue, panels: Panels, depth: Span) -> None:
        """Copies a block of the right factor, in panels that have a vector for each k."""
        found, kernel, lanes = self._found, self._kernel, self._kernel.lanes
        with panels() as (start, columns):
            filled = select(self._is_whole(columns), depth.length, 0)
            with tile_loop(filled, count_units(depth.length, kernel.group) * kernel.group) as k:
                mark_finished(owner_of(k))
                store_lanes(const(0, with_lanes(kernel.right, lanes)), packed, [start + k * lanes])

        along_k = _prefers(_loads_of(found.right, found.nest), found.depth[-1], found.columns[-1])
        if along_k and not self._has_window():
            with panels() as (start, columns):
                self._transpose_right(packed, start, columns, depth)
        elif len(found.depth) > 1:
            with panels() as (start, columns):
                self._copy_right(packed, start, columns, depth)
        else:
            with (
                tile_loop(0, count_units(depth.length, _STREAMS)) as n,
                panels() as (start, columns),
            ):
                first = depth.begin + n * _STREAMS
                part = Span(first, minimum(first + _STREAMS, depth.end))
                self._copy_right(packed, start + n * (_STREAMS * lanes), columns, part)

    def _has_window(self) -> bool:
        """Returns whether the last axes of k are a convolution's window, and so are short."""
        found, indices = self._found, Indices()
        both = {found.depth[-1].variable, found.columns[-1].variable}
        positions = (i for x in _loads_of(found.right, found.nest) for i in x.indices)
        slides = any(both.issubset(indices.values_in(indices[i])) for i in positions)
        return slides and len(found.depth) > 1

    def _is_whole(self, columns: Span) -> Expr:
        """Emits whether some columns fill a panel, at every k."""
        if self._kernel.has_whole_panels:
            return const(True, "bool")
        is_ragged = self._found.ties(self._found.depth, self._found.columns)
        return const(False, "bool") if is_ragged else columns.length == self._kernel.lanes

    def _copy_right(self, packed: SSAValue, start: Expr, columns: Span, depth: Span) -> None:
        """Packs a factor one run of columns at a time."""
        found, kernel, lanes = self._found, self._kernel, self._kernel.lanes
        with each_run(found.columns, columns) as run:
            span = run.span

            def copy(whole: bool) -> None:
                with self._each_k(depth) as (inner, k), tile_loop(0, lanes, "vectorized") as lane:
                    j, position = columns.begin + lane, start + (k - depth.begin) * lanes + lane

                    def new() -> list[Expr]:
                        copier = self._plan.at(inner | run.point(found.columns[-1], j))
                        return [copier[found.right].cast(kernel.right)]

                    if whole:
                        (x,) = new()
                    else:  # Storing a run with what lies around it needs no mask.
                        own = self._clip(found.columns, span, found.depth, Span.at(k))
                        old, inside = load(packed, position), lane_is_in(lane, columns.begin, own)
                        (x,) = branch(inside, new, lambda: [old])
                    store(x, packed, position)

            choose(self._is_whole(span), lambda: copy(whole=True), lambda: copy(whole=False))

    @contextmanager
    def _each_k(self, depth: Span) -> Iterator[tuple[Point, Expr]]:
        """Emits loops over a block of k, in the order that suits the right factor.

        In a convolution, the channels go innermost. They are many, and share the guards of padding.
        """
        found = self._found
        channels, *window = found.depth
        if not self._has_window():
            with each_point(found.depth, depth) as (point, k):
                yield point, k
            return
        area = count_points(window)
        with (
            each_point(found.depth, Span(depth.begin, minimum(depth.begin + area, depth.end))) as (
                at,
                k,
            ),
            tile_loop(0, count_units(depth.end - k, area)) as n,
        ):
            yield at | {channels.variable: at[channels.variable] + n}, k + n * area

    def _transpose_right(self, packed: SSAValue, start: Expr, columns: Span, depth: Span) -> None:
        """Packs a factor that is contiguous along k, by transposing it in registers."""
        found, kernel, lanes = self._found, self._kernel, self._kernel.lanes
        group = min(max(GROUP_BYTES // scalar_of(kernel.right).size, 2), 4)
        rows = scratch(kernel.right, [lanes, _TRANSPOSED_DEPTH], on_stack=True)
        with tile_loop(0, count_units(depth.length, _TRANSPOSED_DEPTH)) as number:
            first = depth.begin + number * _TRANSPOSED_DEPTH
            part = Span(first, minimum(first + _TRANSPOSED_DEPTH, depth.end))
            partial = ~self._is_whole(columns) | (part.length % group != 0)
            with when(partial), tile_loop(0, lanes) as j, tile_loop(0, _TRANSPOSED_DEPTH) as k:
                store(const(0, kernel.right), rows, j, k)
            with each_point(found.columns, columns) as (column, j):
                own = self._clip(found.depth, part, found.columns, Span.at(j))
                with each_point(found.depth, own) as (inner, k):
                    x = self._plan.at(column | inner)[found.right].cast(kernel.right)
                    store(x, rows, j - columns.begin, k - first)
            with tile_loop(0, count_units(part.length, group)) as step:
                mark_finished(owner_of(step))
                k = step * group
                for i, line in enumerate(load_columns(rows, k, lanes, group)):
                    store_lanes(line, packed, [start + (first - depth.begin + k + i) * lanes])


def _loads_of(factor: SSAValue, nest: Operation) -> list[Access]:
    ops = (x for op in backward_slice([factor], nest) for x in op.walk())
    return list(filter(None, map(access_of, ops)))


def _prefers(loads: list[Access], along: Axis, rather_than: Axis) -> bool:
    """Returns whether more of some loads are contiguous along one axis than along another."""
    indices = Indices()

    def count(axis: Axis) -> int:
        return sum(indices.step(x, axis.variable) == 1 for x in loads)

    return count(along) > count(rather_than)
