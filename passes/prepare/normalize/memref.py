"""Lowers each view to run-time checks and one `memref.reinterpret_cast`, and a copy to loops.

A subview or a cast takes two steps. It first gets its checks and the mark `tir.checked`, and
`expand_view` then replaces it. In between, `fold-views` can still see which elements it takes.
"""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX
from xdsl.ir import Operation

from ....dialects.builder import Index, exprs, load, store
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, const
from ....dialects.types import index, is_strided, layout_of, shape_of
from ...utils.buffers import check_index, extents
from ...utils.building import before, each_index, inline, replace
from ...utils.marks import CHECKED
from . import storage as storage  # It has the rest of the dialect's lowerings.
from .checks import (
    all_of,
    any_of,
    axes_kept_by,
    cannot_overflow,
    check,
    check_size,
    check_slice,
    mixed_list,
    product_of,
    reassociation_groups,
)
from .layouts import (
    View,
    check_type,
    compact_strides,
    describe,
    emit_checked,
    is_memref,
    root,
    span,
    unchecked_view,
    view_as,
)
from .table import any_type, is_core, lowers

WRONG_SHAPE = "the new extents do not multiply to {}, the number of elements"


def written_lists(op: Any) -> list[list[Index]]:
    """Returns the offsets, sizes and strides of a subview or a reinterpreting cast."""
    return [
        mixed_list(op.static_offsets, op.offsets),
        mixed_list(op.static_sizes, op.sizes),
        mixed_list(op.static_strides, op.strides),
    ]


def kept_axes(op: memref.SubviewOp) -> list[int]:
    """Returns the source's axes that the result keeps."""
    return axes_kept_by(op.result.type, op.static_sizes.get_values())


@lowers("memref.subview", on=is_memref)
def _subview(op: memref.SubviewOp) -> Expr:
    (firsts, sizes, steps), rank = written_lists(op), len(shape_of(op.source.type))
    message = "it needs an offset, a size and a stride for each of {} axes"
    verify_that(len(firsts) == len(sizes) == len(steps) == rank, message, rank)
    if CHECKED in op.attributes and is_core(op.result.type):
        return NotImplemented
    source = describe(op.source)
    for axis, slice in enumerate(zip(firsts, sizes, steps, source.sizes, strict=True)):
        check_slice(axis, *slice)
    return _keep_checked(op, _part_of(source, op))


def _keep_checked(op: Any, view: View) -> Expr:
    """Emits a subview or a cast again with its checks. Only one of a buffer stays what it is."""
    source, type = op.operands[0], op.results[0].type
    if not is_core(type):
        return view_as(source, type, view)
    check_type(source, type, view)
    return emit_checked(op.clone())


def _part_of(source: View, op: memref.SubviewOp) -> View:
    """Returns the layout of a subview, given that of its source."""
    (firsts, sizes, steps), kept = written_lists(op), kept_axes(op)
    offset = source.offset
    for first, stride in zip(firsts, source.strides, strict=True):
        offset += first * stride
    strides = [steps[axis] * source.strides[axis] for axis in kept]
    return View(offset, [sizes[axis] for axis in kept], strides)


def expand_view(op: memref.SubviewOp | memref.CastOp) -> None:
    """Replaces a subview or a cast that has been checked by a `memref.reinterpret_cast`."""
    with before(op):
        view = describe(op.source)
        if isinstance(op, memref.SubviewOp):
            view = _part_of(view, op)
        expanded = unchecked_view(op.source, op.results[0].type, view)
    expanded.value.name_hint = op.results[0].name_hint
    replace(op, [expanded])


def _is_checked(op: memref.ReinterpretCastOp) -> bool:
    """Returns whether this pass made `op`, so that it needs no further checks."""
    offset, strides = layout_of(op.result.type)
    written = (*op.static_offsets.get_values(), *op.static_strides.get_values())
    expected = tuple(DYNAMIC_INDEX if n is None else n for n in (offset, *strides))
    return CHECKED in op.attributes and written == expected


@lowers("memref.reinterpret_cast")
def _reinterpret(op: memref.ReinterpretCastOp) -> Expr:
    if _is_checked(op):
        return NotImplemented
    offsets, sizes, strides = written_lists(op)
    message = "it needs one offset, and a stride for each size"
    verify_that(len(offsets) == 1 and len(strides) == len(sizes), message)
    view, source = View(offsets[0], sizes, strides), describe(root(op.source))
    for size in sizes:
        check_size(size)
    (low, high), (lowest, highest) = span(view), span(source)
    first = view.offset - source.offset
    inside = all_of(
        *map(cannot_overflow, sizes, strides),
        *(n > 0 for n in source.sizes),
        first >= lowest - low,
        first <= highest - high,
    )
    message = "a view with the offset {} and these sizes and strides leaves its buffer"
    check(any_of(inside, *(size == 0 for size in sizes)), "IndexError", message, view.offset)
    return view_as(op.source, op.result.type, view)


@lowers("memref.cast", on=is_memref)
def _cast(op: Operation) -> Expr:
    if CHECKED in op.attributes:
        return NotImplemented
    return _keep_checked(op, describe(op.operands[0]))


@lowers("memref.collapse_shape", on=is_memref)
def _collapse(op: memref.CollapseShapeOp) -> Expr:
    source, sizes, strides = describe(op.src), list[Index](), list[Index]()
    groups = reassociation_groups(op, len(source.sizes))
    for group in groups:
        axes = [a for a in group if shape_of(op.src.type)[a] != 1] or group[-1:]
        size, stride = source.sizes[axes[-1]], source.strides[axes[-1]]
        for axis in reversed(axes[:-1]):
            extent = source.sizes[axis]
            if is_strided(op.src.type):
                joins = any_of(extent <= 1, size == 0, source.strides[axis] == size * stride)
                fits = all_of(joins, cannot_overflow(extent, size))
                check(fits, "ValueError", f"axis {axis} is not contiguous with those after it")
            size *= extent
        check_size(size)
        sizes.append(size)
        strides.append(stride)
    if not groups:
        for n in source.sizes:
            check(n == 1, "ValueError", "an axis of {} elements cannot be dropped", n)
    return view_as(op.src, op.result.type, View(source.offset, sizes, strides))


@lowers("memref.expand_shape", on=is_memref)
def _expand(op: memref.ExpandShapeOp) -> Expr:
    source, sizes = describe(op.src), mixed_list(op.static_output_shape, op.output_shape)
    groups, strides = reassociation_groups(op, len(sizes)), list[Index]()
    verify_that(len(groups) == len(source.sizes), "it needs a group for each axis of its source")
    if not groups:
        groups, source = [list(range(len(sizes)))], View(source.offset, [1], [1])
    for axis, group in enumerate(groups):
        parts = [sizes[a] for a in group]
        for size in parts:
            check_size(size)
        total, is_exact = product_of(parts)
        message = f"the new extents do not multiply to {{}}, the extent of axis {axis}"
        extent = source.sizes[axis]
        check(all_of(is_exact, total == extent), "ValueError", message, extent)
        strides += [source.strides[axis] * n for n in compact_strides(parts)]
    return view_as(op.src, op.result.type, View(source.offset, sizes, strides))


@lowers("memref.transpose", on=is_memref)
def _transpose(op: Any) -> Expr:
    offset, sizes, strides = describe(op.source)
    view = View(offset, [sizes[axis] for axis in op.axes], [strides[axis] for axis in op.axes])
    return view_as(op.source, op.result.type, view)


@lowers("memref.reshape", on=is_memref)
def _reshape(op: Any) -> Expr:
    source, rank = describe(op.source), len(shape_of(op.result.type))
    sizes = [load(op.shape, axis).cast(index) for axis in range(rank)]
    for size in sizes:
        check_size(size)
    (total, is_exact), count = product_of(sizes), product_of(source.sizes)[0]
    check(all_of(is_exact, total == count), "ValueError", WRONG_SHAPE, count)
    return view_as(op.source, op.result.type, View(0, sizes, compact_strides(sizes)))


@lowers("memref.memory_space_cast", on=any_type)
def _change_space(op: Operation) -> Expr:
    """Drops a cast between numbered spaces, which are all one by now."""
    source, type = Expr(op.operands[0]), op.results[0].type
    verify_that(source.type == type, "a cast from {} to {} is not supported", source.type, type)
    return source


@lowers("memref.copy", on=is_memref)
def _copy(op: Operation) -> None:
    source, destination = op.operands
    for axis, (m, n) in enumerate(zip(extents(source), extents(destination), strict=True)):
        check(m == n, "ValueError", f"cannot copy {{}} elements to {{}} on axis {axis}", m, n)

    def copy(position: Sequence[Expr]) -> None:
        store(load(source, *position), destination, *position)

    each_index(extents(source), copy)


@lowers("memref.atomic_rmw")
def _atomic(op: Operation) -> Expr:
    """Emits a bounds check for each index of an atomic update, and marks the update as checked."""
    if CHECKED in op.attributes:
        return NotImplemented
    _, buffer, *position = op.operands
    for axis, i in enumerate(position):
        check_index(buffer, axis, Expr(i))
    return emit_checked(op.clone())


@lowers("memref.dealloc")
def _deallocate(op: Operation) -> Any:
    """Drops the deallocation of a view or a global, and leaves any other as it is.

    The memory behind a view is freed when nothing can reach it, and a global's is never freed.
    """
    buffer = op.operands[0]
    is_own = root(buffer) is buffer and not isinstance(buffer.owner, memref.GetGlobalOp)
    return NotImplemented if is_own else None


@lowers("memref.rank", on=is_memref)
def _rank(op: Operation) -> Expr:
    return const(len(shape_of(op.operands[0].type)), index)


@lowers("memref.assume_alignment", "memref.prefetch", on=any_type)
def _hint(op: Operation) -> list[Expr]:
    """Drops a hint. If it has a result, that is its operand."""
    return [Expr(op.operands[0])] if op.results else []


@lowers("memref.distinct_objects", on=any_type)
def _distinct(op: Operation) -> list[Expr]:
    return exprs(op.operands)


@lowers("memref.alloca_scope", on=any_type)
def _scope(op: Operation) -> list[Expr]:
    return inline(op.regions[0].block) if op.regions[0].block.ops else []
