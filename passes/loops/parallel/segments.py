"""Recognises loops over the segments of an array, such as the rows of a sparse matrix.

    for i: for k in starts[i]..starts[i + 1]: data[k] *= scale[i]

The iterations are apart if `starts` is sorted, which is tested before the loop.
"""

from collections.abc import Iterator

from xdsl.dialects import memref
from xdsl.ir import SSAValue

from ....dialects.builder import extent, load, reduce
from ....dialects.expr import Expr, const, maximum, select
from ....dialects.limits import MAX_EXTENT
from ....dialects.types import index, scalar_of, shape_of
from .footprint import Footprint


def offset_arrays(footprint: Footprint) -> Iterator[SSAValue]:
    """Yields the arrays of ints that the loop reads in several places, and never writes."""
    for root, touches in footprint.touches.items():
        if root not in footprint.written and scalar_of(root.type).is_int:
            loads = (
                x
                for x in touches
                if isinstance(x.op, memref.LoadOp) and footprint.is_outside(x.view)
            )
            views = [x.view.ssa for x in loads if len(shape_of(x.view.ssa.type)) == 1]
            yield from (view for view in dict.fromkeys(views) if views.count(view) > 1)


def is_sorted(array: SSAValue) -> Expr:
    """Emits whether each element could be an offset, and none is below the one before it."""

    def is_out_of_order(i: Expr) -> list[Expr]:
        x, previous = (load(array, k).cast(index) for k in (i, maximum(i - 1, 0)))
        return [select((x < maximum(previous, 0)) | (x > MAX_EXTENT), const(1, index), 0)]

    return reduce("max", (0, extent(array, 0)), is_out_of_order) <= 0
