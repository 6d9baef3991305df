"""Packing: copies blocks of a contraction's factors into the layouts that the microkernel reads.

    left[i, k] = g(i, k)        panel[k · lanes + j] = h(k, j)

Each factor is computed by the program's own expression, so padding and casts happen here, once
for each element of a block. What lies beyond the edges of a block is filled with zeros.
"""

from xdsl.ir import Operation, SSAValue

from ....dialects.builder import branch, load, store, when
from ....dialects.expr import Expr, const, minimum, select
from ....dialects.types import scalar_of, with_lanes
from ...analysis.accesses import access_of
from ...analysis.indices import Indices
from ...analysis.nests import Axis
from ...utils.building import owner_of, scratch
from ...utils.copying import Copier, backward_slice
from ...utils.marks import mark_finished
from ...utils.vectors import GROUP_BYTES, load_columns, store_lanes
from .matching import Contraction
from .microkernel import ROWS, Microkernel
from .spans import Point, Span, count_units, each_point, each_run, tile_loop

_TRANSPOSED_DEPTH = 64
"""How many values of k in a transposed factor are transposed back at a time."""


class Packer:
    """Emits the copies of both factors, for one point of the batch axes."""

    def __init__(self, found: Contraction, kernel: Microkernel, batch: Point):
        self._found, self._kernel, self._batch = found, kernel, batch

    def _at(self, one: Point, other: Point) -> Copier:
        """Returns a copier that computes the nest's values at a point, given in two parts."""
        return Copier(self._found.nest, self._batch | one | other)

    def pack_left(self, left: SSAValue, rows: Span, depth: Span) -> None:
        """Copies a block of the left factor row by row, and pads it to whole tiles with zeros."""
        found, kernel, zero = self._found, self._kernel, const(0, self._kernel.left)
        with (
            each_point(found.rows, *rows) as (row, i),
            each_point(found.depth, *depth) as (inner, k),
        ):
            x = self._at(row, inner)[found.left]
            x = x + kernel.bias if kernel.bias else x
            store(x.cast(kernel.left), left, i - rows.begin, k - depth.begin)
        # What lies beyond the edges is never used, but a subnormal there would be slow.
        height, width = (
            count_units(rows, ROWS) * ROWS,
            count_units(depth, kernel.group) * kernel.group,
        )
        with tile_loop(rows.end - rows.begin, height) as i, tile_loop(0, width) as k:
            mark_finished(owner_of(i))
            store(zero, left, i, k)

    def pack_right(self, panel: SSAValue, columns: Span, depth: Span) -> None:
        """Copies a panel of the right factor, with a vector of columns for each k. Pads with 0."""
        found, kernel, lanes = self._found, self._kernel, self._kernel.lanes
        filled = select(columns.end - columns.begin == lanes, depth.end - depth.begin, 0)
        with tile_loop(filled, count_units(depth, kernel.group) * kernel.group) as k:
            mark_finished(owner_of(k))
            store_lanes(const(0, with_lanes(kernel.right, lanes)), panel, [k * lanes])

        if _is_contiguous(found.right, found.depth[-1], found.columns[-1], found.nest):
            self._transpose_right(panel, columns, depth)
        else:
            self._copy_right(panel, columns, depth)

    def _copy_right(self, panel: SSAValue, columns: Span, depth: Span) -> None:
        """Packs a factor one run of columns at a time."""
        found, kernel, lanes = self._found, self._kernel, self._kernel.lanes
        with each_run(found.columns, *columns) as run:

            def copy(whole: bool) -> list[Expr]:
                with each_point(found.depth, *depth) as (inner, k), tile_loop(0, lanes) as lane:
                    j, position = columns.begin + lane, [(k - depth.begin) * lanes + lane]

                    def new() -> list[Expr]:
                        copier = self._at(inner, run.point(found.columns[-1], j))
                        return [copier[found.right].cast(kernel.right)]

                    if whole:
                        (x,) = new()
                    else:  # Storing a run with what lies around it needs no mask.
                        old, inside = load(panel, *position), (run.begin <= j) & (j < run.end)
                        (x,) = branch(inside, new, lambda: [old])
                    store(x, panel, *position)
                return []

            branch(
                run.end - run.begin == lanes,
                lambda: copy(whole=True),
                lambda: copy(whole=False),
            )

    def _transpose_right(self, panel: SSAValue, columns: Span, depth: Span) -> None:
        """Packs a factor that is contiguous along k, by transposing it in registers."""
        found, kernel, lanes = self._found, self._kernel, self._kernel.lanes
        group = min(max(GROUP_BYTES // scalar_of(kernel.right).size, 2), 4)
        rows = scratch(kernel.right, [lanes, _TRANSPOSED_DEPTH], on_stack=True)
        with tile_loop(0, count_units(depth, _TRANSPOSED_DEPTH)) as number:
            first = depth.begin + number * _TRANSPOSED_DEPTH
            end = minimum(first + _TRANSPOSED_DEPTH, depth.end)
            partial = (columns.end - columns.begin < lanes) | ((end - first) % group != 0)
            with when(partial), tile_loop(0, lanes) as j, tile_loop(0, _TRANSPOSED_DEPTH) as k:
                store(const(0, kernel.right), rows, j, k)
            with (
                each_point(found.columns, *columns) as (column, j),
                each_point(found.depth, first, end) as (inner, k),
            ):
                x = self._at(column, inner)[found.right].cast(kernel.right)
                store(x, rows, j - columns.begin, k - first)
            with tile_loop(0, count_units(Span(first, end), group)) as step:
                mark_finished(owner_of(step))
                k = step * group
                for i, line in enumerate(load_columns(rows, k, lanes, group)):
                    store_lanes(line, panel, [(first - depth.begin + k + i) * lanes])


def _is_contiguous(factor: SSAValue, along: Axis, rather_than: Axis, nest: Operation) -> bool:
    """Returns whether more of a factor's loads are contiguous along one axis than another."""
    indices, ops = Indices(), (x for op in backward_slice([factor], nest) for x in op.walk())
    loads = list(filter(None, map(access_of, ops)))

    def contiguous_loads(axis: Axis) -> int:
        return sum(indices.step(x, axis.variable) == 1 for x in loads)

    return contiguous_loads(along) > contiguous_loads(rather_than)
