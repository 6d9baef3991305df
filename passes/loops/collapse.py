"""Loop collapsing: makes one loop of a nest over whole rows, so that short rows fill the vectors.

    for i in 0..7: for j in 0..7: y[c, i, j] = x[c, i, j] + b[c]
        =>   for k in 0..49: y'[c, k] = x'[c, k] + b[c]      where x' and y' are views of x and y

The induction variables may be used only side by side, as the last indices of buffers whose extents
they span. Those extents must be constants, and the loops must be independent.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod

from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, UnitAttr
from xdsl.ir import Operation, SSAValue

from ...dialects.builder import Index, extent, for_each
from ...dialects.expr import emit
from ...dialects.tir.constant import constant_int
from ...dialects.types import element_type, is_scalar, shape_of
from ..analysis.accesses import Access, access_of
from ..analysis.nests import (
    Axis,
    body_of,
    has_loops,
    is_inside,
    kind_of,
    statements_of,
    transformable_loops,
)
from ..analysis.views import root_of
from ..utils import remarks
from ..utils.building import before, inline, owner_of, replace
from ..utils.marks import CHECKED, FLATTENED
from ..utils.threads import offer_to_threads
from .loop_pass import LoopPass, on_each_loop
from .permutation import is_permutable, perfect_nest

_WHOLE_VECTORS = 64
"""A row whose length is a multiple of this already fills its vectors, and is left alone."""


@dataclass(frozen=True)
class CollapseLoops(LoopPass):
    """Joins nested loops over whole rows into one loop over their elements."""

    name = "collapse-loops"

    def may_apply(self, function: Operation) -> bool:
        return any(_is_collapsible(perfect_nest(loop)) for loop in transformable_loops(function))

    def transform(self, function: Operation) -> bool:
        return on_each_loop(function, _collapse)


def _is_collapsible(nest: list[Axis]) -> bool:
    """Returns whether a perfect nest goes down to an innermost loop, and has a plain form.

    Each loop must count from 0 to a constant, and hold nothing beside the next.
    """
    if len(nest) < 2 or has_loops(nest[-1].loop):
        return False
    return (
        all(constant_int(axis.begin) == 0 and axis.trips for axis in nest)
        and not any(axis.loop.attributes or kind_of(axis.loop) == "unrolled" for axis in nest)
        and all(len(statements_of(axis.loop)) == 1 for axis in nest[:-1])
        and all(kind_of(axis.loop) != "parallel" for axis in nest[1:])
    )


def _spans_rows(access: Access | None, nest: list[Axis]) -> bool:
    """Returns whether an access walks through contiguous memory as the nest runs."""
    if access is None or not is_scalar(access.value.type):
        return False
    buffer, counters, count = access.buffer, [axis.variable for axis in nest], len(nest)
    shape = shape_of(buffer.type)
    return (
        [x for x in access.op.operands if x in counters] == counters
        and list(access.indices[-count:]) == counters
        and list(shape[-count:]) == [axis.trips for axis in nest]
        and None not in shape[1:]
        and buffer.type == _compact_type(buffer, shape)
        and root_of(buffer) is buffer
        and not is_inside(buffer, nest[0].loop)
    )


def _compact_type(buffer: SSAValue, shape: tuple[int | None, ...]) -> MemRefType:
    """Returns the type of a row-major buffer with this shape and the elements of `buffer`."""
    return MemRefType(element_type(buffer.type), [DYNAMIC_INDEX if n is None else n for n in shape])


def _collapse(loop: Operation) -> bool:
    """Collapses the nest that starts at `loop` if it can, and returns whether it did."""
    nest = perfect_nest(loop)
    if not _is_collapsible(nest) or nest[-1].likely_trips % _WHOLE_VECTORS == 0:
        return False
    users = dict.fromkeys(use.operation for axis in nest for use in axis.variable.uses)
    if not users or not all(_spans_rows(access_of(op), nest) for op in users):
        return False
    if not is_permutable(nest):
        return False
    length = prod(axis.likely_trips for axis in nest)
    remarks.applied(loop, "collapsed", f"{len(nest)} loops run as one of {length} iterations")
    accesses = [access for access in map(access_of, users) if access is not None]
    with before(loop):
        buffers = dict.fromkeys(access.buffer for access in accesses)
        views = {buffer: emit_flat_view(buffer, len(nest)) for buffer in buffers}
        # The loop's kind records that it is independent, which the views would hide.
        with for_each(0, length, kind_of(loop) or "vectorized") as position:
            offer_to_threads(owner_of(position))
            for access in accesses:
                kept = access.op.operands[: -len(nest)]
                access.op.operands = [*(views.get(x, x) for x in kept), position.value]
            inline(body_of(nest[-1].loop), [position])
    replace(loop)
    return True


def emit_flat_view(buffer: SSAValue, axes: int) -> SSAValue:
    """Emits a view of a compact buffer, in which one axis replaces the last `axes`."""
    old = shape_of(buffer.type)
    extents = [extent(buffer, axis) if n is None else n for axis, n in enumerate(old)]
    sizes = [*extents[:-axes], _product(extents[-axes:])]
    strides = [_product(sizes[axis + 1 :]) for axis in range(len(sizes))]
    type = _compact_type(buffer, tuple(n if isinstance(n, int) else None for n in sizes))
    op = memref.ReinterpretCastOp.from_dynamic(buffer, [0], _mixed(sizes), _mixed(strides), type)
    op.attributes.update({CHECKED: UnitAttr(), FLATTENED: UnitAttr()})
    return emit(op)[0]


def _product(factors: Sequence[Index]) -> Index:
    return reduce(lambda a, b: a * b, factors) if factors else 1


def _mixed(numbers: Sequence[Index]) -> list[SSAValue | int]:
    return [n if isinstance(n, int) else n.value for n in numbers]
