"""Reads the layout of a memref, and makes a view with another as one `memref.reinterpret_cast`.

A view that has been checked lies inside its source. So an access that is in bounds for the view is
in bounds for the memory behind it, and later passes need to know only the view's own shape.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    MemRefType,
    StridedLayoutAttr,
    UnitAttr,
)
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.builder import Index, as_expr
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, emit, maximum, minimum, select
from ....dialects.types import element_type, is_strided, layout_of, shape_of
from ...analysis.views import VIEWS
from ...utils.buffers import extents, row_major_strides
from ...utils.marks import CHECKED
from .checks import any_of, check
from .conversion import is_converted
from .table import is_core


class View(NamedTuple):
    """The offset, sizes and strides of a memref, in elements."""

    offset: Index
    sizes: Sequence[Index]
    strides: Sequence[Index]


def is_memref(type: Attribute) -> bool:
    """Returns whether `type` is a buffer, or a ranked memref that is held as one."""
    return isinstance(type, MemRefType) and (is_core(type) or is_converted(type))


def any_layout(element: Attribute, rank: int) -> MemRefType:
    """Returns the type of a memref whose offset, sizes and strides are all dynamic."""
    return MemRefType(element, [DYNAMIC_INDEX] * rank, StridedLayoutAttr([None] * rank, None))


def compact_strides(sizes: Sequence[Index]) -> list[Index]:
    """Returns the strides of a row-major buffer."""
    return row_major_strides(len(sizes), lambda axis: sizes[axis], 1)


def describe(buffer: SSAValue) -> View:
    """Returns the layout of `buffer`, and emits ops to read whatever its type leaves dynamic."""
    sizes = extents(buffer)
    if not is_strided(buffer.type):
        return View(0, sizes, compact_strides(sizes))
    layout, metadata = layout_of(buffer.type), memref.ExtractStridedMetaDataOp(buffer)
    emit(metadata)
    pairs = zip((layout.offset, *layout.strides), (metadata.offset, *metadata.strides), strict=True)
    offset, *strides = (Expr(dynamic) if static is None else static for static, dynamic in pairs)
    return View(offset, sizes, strides)


def root(buffer: SSAValue) -> SSAValue:
    """Returns the buffer that a view was made from in this function.

    Unlike `root_of`, it also looks through the base buffer of `memref.extract_strided_metadata`,
    which no view has as its source after this pass.
    """
    while isinstance(buffer.owner, (*VIEWS, memref.ExtractStridedMetaDataOp)):
        buffer = buffer.owner.operands[0]
    return buffer


def span(view: View) -> tuple[Index, Index]:
    """Returns how far the view's lowest and highest elements lie from its first element."""
    reaches = [(size - 1) * stride for size, stride in zip(view.sizes, view.strides, strict=True)]
    low = sum(min(x, 0) if isinstance(x, int) else minimum(x, 0) for x in reaches)
    return low, sum(max(x, 0) if isinstance(x, int) else maximum(x, 0) for x in reaches)


def unless_empty(view: View, length: Index) -> Index:
    """Returns `length`, or 0 if the view has no elements."""
    is_empty = any_of(*(size == 0 for size in view.sizes))
    if isinstance(is_empty, bool):
        return 0 if is_empty else length
    return select(is_empty, 0, as_expr(length))


def check_type(source: SSAValue, type: Attribute, view: View) -> None:
    """Emits checks that `view` has the static parts of `type`."""
    shape, layout = shape_of(type), layout_of(type)
    same_kind = element_type(type) == element_type(source.type) and len(shape) == len(view.sizes)
    verify_that(same_kind, "the result cannot be a {}", type)
    for axis, (n, size) in enumerate(zip(shape, view.sizes, strict=True)):
        if n is not None:
            check(size == n, "ValueError", f"{type} cannot have {{}} elements on axis {axis}", size)
    wanted = layout.strides if is_strided(type) else compact_strides(view.sizes)
    for axis, (n, stride) in enumerate(zip(wanted, view.strides, strict=True)):
        if n is not None and (fits := stride == n) is not True:
            unused = any_of(view.sizes[axis] == 1, *(size == 0 for size in view.sizes))
            message = f"{type} cannot have the stride {{}} on axis {axis}"
            check(any_of(fits, unused), "ValueError", message, stride)
    if layout.offset is not None:
        message = f"{type} cannot have the offset {{}}"
        check(view.offset == layout.offset, "ValueError", message, view.offset)


def view_as(source: SSAValue, type: Attribute, view: View) -> Expr:
    """Emits `view`, which lies in `source`, after checks that it can be a value of `type`."""
    check_type(source, type, view)
    return unchecked_view(source, type, view)


def unchecked_view(source: SSAValue, type: Attribute, view: View) -> Expr:
    """Emits `view`, which lies in `source` and has the static parts of `type`."""
    shape, layout = shape_of(type), layout_of(type)
    op = memref.ReinterpretCastOp.from_dynamic(
        root(source),
        _static_or_dynamic([layout.offset], [view.offset]),
        _static_or_dynamic(shape, view.sizes),
        _static_or_dynamic(layout.strides, view.strides),
        type,
    )
    return emit_checked(op)


def view_to_check(source: SSAValue, type: Attribute, view: View) -> Expr:
    """Emits `view` as a program would write it, so that it gets every check in its turn."""
    shape = shape_of(type)
    offsets, strides = ([as_expr(x).value for x in xs] for xs in ([view.offset], view.strides))
    sizes = _static_or_dynamic(shape, view.sizes)
    op = memref.ReinterpretCastOp.from_dynamic(source, offsets, sizes, strides, type)
    return Expr(emit(op)[0])


def emit_checked(op: Operation) -> Expr:
    """Emits an op with the mark of one that is in bounds, and returns its result."""
    op.attributes[CHECKED] = UnitAttr()
    return Expr(emit(op)[0])


def _static_or_dynamic(items: Sequence[int | None], given: Sequence[Index]) -> list[Any]:
    """Returns each of `items` that is static, and the value from `given` for each that is not."""
    return [as_expr(x).value if n is None else n for n, x in zip(items, given, strict=True)]
