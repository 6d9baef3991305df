"""Prefetches the elements of the result that a tile is about to touch.

A tile touches a line or two in each of several rows, which is too few for the CPU to see a stream.
"""

from ....dialects.expr import Expr
from ....dialects.types import scalar_of
from ...analysis.accesses import Access, access_of
from ...analysis.indices import Indices
from ...analysis.nests import is_inside
from ...analysis.structure import is_arithmetic
from ...utils.buffers import CACHE_LINE, prefetch
from ...utils.building import owner_of
from ...utils.copying import backward_slice, inputs_of
from ...utils.marks import mark_finished
from .matching import Contraction
from .plan import Plan
from .spans import Span, each_point, each_point_unrolled, point_at


def prefetch_next_sums(plan: Plan, rows: Span, first: Expr, store: Access) -> None:
    """Prefetches the sums in memory for the tile after the one whose first column is `first`."""
    found, lanes = plan.found, plan.kernel.lanes
    if len(found.columns) > 1 or not _runs_along_columns(store, found):
        return
    with each_point(found.rows, rows) as (row, i):
        if found.rows:
            mark_finished(owner_of(i))
        # The last element of each line, as a line that the two tiles share is there already.
        for ahead in range(2 * lanes - 1, lanes, -_elements_in_line(store)):
            copier = plan.at(row | point_at(found.columns, first + ahead))
            prefetch(store.buffer, [copier[x] for x in store.indices], writes=True)


def prefetch_epilogue(plan: Plan, rows: Span, first: Expr) -> None:
    """Prefetches what a tile's epilogue stores, and what it loads anew for each row."""
    found, level = plan.found, plan.found.levels[-1]
    counters = {axis.variable for axis in found.rows}
    accesses = [
        access
        for access in filter(None, map(access_of, (*level.first, *level.last)))
        if _runs_along_columns(access, found)
        and any(inputs_of(i, found.nest) & counters for i in access.indices)
    ]
    with each_point_unrolled(found.rows, rows, plan.kernel.rows) as (row, _):
        copier = plan.at(row | point_at(found.columns, first))
        for access in accesses:
            *outer, last = (copier[x] for x in access.indices)
            for ahead in range(0, plan.kernel.lanes, _elements_in_line(access)):
                prefetch(access.buffer, [*outer, last + ahead], access.writes)


def _runs_along_columns(access: Access, found: Contraction) -> bool:
    """Returns whether an access is contiguous along the columns, at a plainly computed place."""
    is_simple = all(map(is_arithmetic, backward_slice(access.indices, found.nest)))
    is_contiguous = Indices().step(access, found.columns[-1].variable) == 1
    return is_simple and is_contiguous and not is_inside(access.buffer, found.nest)


def _elements_in_line(access: Access) -> int:
    return CACHE_LINE // scalar_of(access.value.type).size
