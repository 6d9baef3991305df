"""Lowers each view to run-time checks and one `memref.reinterpret_cast`, and a copy to loops.

A view that has been checked lies inside its source. So an access that is in bounds for the view is
in bounds for the memory behind it, and later passes need to know only the view's own shape.

A subview or a cast takes two steps. It first gets its checks and the mark `tir.checked`, and
`expand_view` then replaces it. In between, `fold-views` can still see which elements it takes.
"""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, UnitAttr, i1
from xdsl.dialects.utils import get_dynamic_index_list
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.builder import Index, as_expr, load, store
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, const, emit, emit_assert, maximum, minimum
from ....dialects.limits import MAX_EXTENT
from ....dialects.types import element_type, index, is_strided, layout_of, shape_of
from ...analysis.views import VIEWS
from ...utils.buffers import check_index, extents, row_major_strides
from ...utils.building import before, each_index, inline, replace
from ...utils.marks import CHECKED
from .table import any_type, lowers

Condition = Expr | bool
"""A condition, which is a Python bool if it is known while compiling."""


class View(NamedTuple):
    """The offset, sizes and strides of a memref, in elements."""

    offset: Index
    sizes: Sequence[Index]
    strides: Sequence[Index]


def check(cond: Condition, kind: str, message: str, *values: Index) -> None:
    """Emits a run-time check of `cond`, unless it is known to hold."""
    if cond is not True:
        emit_assert(
            const(False, i1) if cond is False else cond, kind, message, *map(as_expr, values)
        )


def _all(*conditions: Condition) -> Condition:
    unknown = [cond for cond in conditions if isinstance(cond, Expr)]
    if any(cond is False for cond in conditions):
        return False
    return reduce(operator.and_, unknown) if unknown else True


def _any(*conditions: Condition) -> Condition:
    unknown = [cond for cond in conditions if isinstance(cond, Expr)]
    if any(cond is True for cond in conditions):
        return True
    return reduce(operator.or_, unknown) if unknown else False


def _at_most(a: Index, limit: int) -> Index:
    return min(a, limit) if isinstance(a, int) else minimum(a, limit)


def _at_least(a: Index, limit: int) -> Index:
    return max(a, limit) if isinstance(a, int) else maximum(a, limit)


def _compact_strides(sizes: Sequence[Index]) -> list[Index]:
    return row_major_strides(len(sizes), lambda axis: sizes[axis], 1)


def _describe(buffer: SSAValue) -> View:
    """Returns the layout of `buffer`, and emits ops to read whatever its type leaves dynamic."""
    sizes = extents(buffer)
    if not is_strided(buffer.type):
        return View(0, sizes, _compact_strides(sizes))
    layout, metadata = layout_of(buffer.type), memref.ExtractStridedMetaDataOp(buffer)
    emit(metadata)
    pairs = zip((layout.offset, *layout.strides), (metadata.offset, *metadata.strides), strict=True)
    offset, *strides = (Expr(dynamic) if static is None else static for static, dynamic in pairs)
    return View(offset, sizes, strides)


def _root(buffer: SSAValue) -> SSAValue:
    """Returns the buffer that a view was made from in this function.

    Unlike `root_of`, it also looks through the base buffer of `memref.extract_strided_metadata`,
    which no view has as its source after this pass.
    """
    while isinstance(buffer.owner, (*VIEWS, memref.ExtractStridedMetaDataOp)):
        buffer = buffer.owner.operands[0]
    return buffer


def written_lists(op: memref.SubviewOp | memref.ReinterpretCastOp) -> list[list[Index]]:
    """Returns the op's offsets, sizes and strides, as ints where they are static."""
    lists = (
        get_dynamic_index_list(static.get_values(), dynamic, DYNAMIC_INDEX)
        for static, dynamic in (
            (op.static_offsets, op.offsets),
            (op.static_sizes, op.sizes),
            (op.static_strides, op.strides),
        )
    )
    return [[x if isinstance(x, int) else Expr(x) for x in items] for items in lists]


def _static_or_dynamic(items: Sequence[int | None], given: Sequence[Index]) -> list[Any]:
    """Returns each of `items` that is static, and the value from `given` for each that is not."""
    return [as_expr(x).value if n is None else n for n, x in zip(items, given, strict=True)]


def _view(source: SSAValue, type: Attribute, view: View) -> Expr:
    """Emits `view` as a value of `type`, after checks that it has that type's static parts."""
    _check_type(source, type, view)
    return _unchecked_view(source, type, view)


def _check_type(source: SSAValue, type: Attribute, view: View) -> None:
    shape, layout = shape_of(type), layout_of(type)
    same_kind = element_type(type) == element_type(source.type) and len(shape) == len(view.sizes)
    verify_that(same_kind, "the result cannot be a {}", type)
    for axis, (n, size) in enumerate(zip(shape, view.sizes, strict=True)):
        if n is not None:
            check(size == n, "ValueError", f"{type} cannot have {{}} elements on axis {axis}", size)
    wanted = layout.strides if is_strided(type) else _compact_strides(view.sizes)
    for axis, (n, stride) in enumerate(zip(wanted, view.strides, strict=True)):
        if n is not None and (fits := stride == n) is not True:
            unused = _any(view.sizes[axis] == 1, *(size == 0 for size in view.sizes))
            message = f"{type} cannot have the stride {{}} on axis {axis}"
            check(_any(fits, unused), "ValueError", message, stride)
    if layout.offset is not None:
        message = f"{type} cannot have the offset {{}}"
        check(view.offset == layout.offset, "ValueError", message, view.offset)


def _unchecked_view(source: SSAValue, type: Attribute, view: View) -> Expr:
    shape, layout = shape_of(type), layout_of(type)
    op = memref.ReinterpretCastOp.from_dynamic(
        _root(source),
        _static_or_dynamic([layout.offset], [view.offset]),
        _static_or_dynamic(shape, view.sizes),
        _static_or_dynamic(layout.strides, view.strides),
        type,
    )
    return _emit_checked(op)


def _emit_checked(op: Operation) -> Expr:
    op.attributes[CHECKED] = UnitAttr()
    return Expr(emit(op)[0])


def _check_size(size: Index) -> None:
    plausible = _all(size >= 0, size <= MAX_EXTENT)
    check(plausible, "ValueError", "a view cannot have the extent {}", size)


def _cannot_overflow(size: Index, stride: Index) -> Condition:
    """Tests that (size − 1) · stride is at most `MAX_EXTENT` in size, given a valid `size`."""
    if isinstance(stride, int):
        return abs(stride) <= 1 or size <= 1 + MAX_EXTENT // abs(stride)
    most = MAX_EXTENT // _at_least(size - 1, 1)
    return _any(size <= 1, _all(stride >= -most, stride <= most))


def _span(view: View) -> tuple[Index, Index]:
    """Returns how far the view's lowest and highest elements lie from its first element."""
    reaches = [(size - 1) * stride for size, stride in zip(view.sizes, view.strides, strict=True)]
    return sum(_at_most(x, 0) for x in reaches), sum(_at_least(x, 0) for x in reaches)


def kept_axes(op: memref.SubviewOp) -> list[int]:
    """Returns the source's axes that the result keeps. It may drop those of the static size 1."""
    shape, kept = shape_of(op.result.type), list[int]()
    for axis, size in enumerate(op.static_sizes.get_values()):
        if size != 1 or shape[len(kept) : len(kept) + 1] == (1,):
            kept.append(axis)
    return kept


@lowers("memref.subview")
def _subview(op: memref.SubviewOp) -> Expr:
    (firsts, sizes, steps), rank = written_lists(op), len(shape_of(op.source.type))
    message = "it needs an offset, a size and a stride for each of {} axes"
    verify_that(len(firsts) == len(sizes) == len(steps) == rank, message, rank)
    if CHECKED in op.attributes:
        return NotImplemented
    source = _describe(op.source)
    for axis, (first, size, step, n) in enumerate(
        zip(firsts, sizes, steps, source.sizes, strict=True)
    ):
        _check_size(size)
        last = first + (size - 1) * step
        inside = _all(_cannot_overflow(size, step), first < n, last >= 0, last < n)
        check(
            _all(first >= 0, _any(inside, _all(size == 0, first <= n))),
            "IndexError",
            f"{{}} elements from index {{}} in steps of {{}} are out of bounds for axis {axis}, "
            "whose extent is {}",
            size,
            first,
            step,
            n,
        )
    _check_type(op.source, op.result.type, _part_of(source, op))
    return _emit_checked(op.clone())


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
        view = _describe(op.source)
        if isinstance(op, memref.SubviewOp):
            view = _part_of(view, op)
        expanded = _unchecked_view(op.source, op.results[0].type, view)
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
    view, source = View(offsets[0], sizes, strides), _describe(_root(op.source))
    for size in sizes:
        _check_size(size)
    (low, high), (lowest, highest) = _span(view), _span(source)
    first = view.offset - source.offset
    inside = _all(
        *map(_cannot_overflow, sizes, strides),
        *(n > 0 for n in source.sizes),
        first >= lowest - low,
        first <= highest - high,
    )
    message = "a view with the offset {} and these sizes and strides leaves its buffer"
    check(_any(inside, *(size == 0 for size in sizes)), "IndexError", message, view.offset)
    return _view(op.source, op.result.type, view)


@lowers("memref.cast")
def _cast(op: Operation) -> Expr:
    if CHECKED in op.attributes:
        return NotImplemented
    _check_type(op.operands[0], op.results[0].type, _describe(op.operands[0]))
    return _emit_checked(op.clone())


def _groups(op: Any, rank: int) -> list[list[int]]:
    """Returns the axes of the expanded type that make up each axis of the collapsed one."""
    groups = [[axis.value.data for axis in group] for group in op.reassociation]
    listed = [axis for group in groups for axis in group]
    fits = all(groups) and listed == list(range(rank if groups else 0))
    verify_that(fits, "its groups must list each of {} axes in order", rank)
    return groups


@lowers("memref.collapse_shape")
def _collapse(op: memref.CollapseShapeOp) -> Expr:
    source, sizes, strides = _describe(op.src), list[Index](), list[Index]()
    groups = _groups(op, len(source.sizes))
    for group in groups:
        axes = [a for a in group if shape_of(op.src.type)[a] != 1] or group[-1:]
        size, stride = source.sizes[axes[-1]], source.strides[axes[-1]]
        for axis in reversed(axes[:-1]):
            extent = source.sizes[axis]
            if is_strided(op.src.type):
                joins = _any(extent <= 1, size == 0, source.strides[axis] == size * stride)
                fits = _all(joins, _cannot_overflow(extent, size))
                check(fits, "ValueError", f"axis {axis} is not contiguous with those after it")
            size *= extent
        _check_size(size)
        sizes.append(size)
        strides.append(stride)
    if not groups:
        for n in source.sizes:
            check(n == 1, "ValueError", "an axis of {} elements cannot be dropped", n)
    return _view(op.src, op.result.type, View(source.offset, sizes, strides))


@lowers("memref.expand_shape")
def _expand(op: memref.ExpandShapeOp) -> Expr:
    source, static = _describe(op.src), op.static_output_shape.get_values()
    given = get_dynamic_index_list(static, op.output_shape, DYNAMIC_INDEX)
    sizes = [n if isinstance(n, int) else Expr(n) for n in given]
    groups, strides = _groups(op, len(sizes)), list[Index]()
    verify_that(len(groups) == len(source.sizes), "it needs a group for each axis of its source")
    if not groups:
        groups, source = [list(range(len(sizes)))], View(source.offset, [1], [1])
    for axis, group in enumerate(groups):
        parts, total, short = [sizes[a] for a in group], 1, list[Condition]()
        for size in parts:
            _check_size(size)
            short.append(_cannot_overflow(size, total))
            total *= size
        message = f"the new extents do not multiply to {{}}, the extent of axis {axis}"
        extent = source.sizes[axis]
        check(_all(*short, total == extent), "ValueError", message, extent)
        strides += [source.strides[axis] * n for n in _compact_strides(parts)]
    return _view(op.src, op.result.type, View(source.offset, sizes, strides))


@lowers("memref.copy")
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
    return _emit_checked(op.clone())


@lowers("memref.dealloc")
def _deallocate(op: Operation) -> Any:
    """Drops the deallocation of a view or a global, and leaves any other as it is.

    The memory behind a view is freed when nothing can reach it, and a global's is never freed.
    """
    buffer = op.operands[0]
    is_own = _root(buffer) is buffer and not isinstance(buffer.owner, memref.GetGlobalOp)
    return NotImplemented if is_own else None


@lowers("memref.rank")
def _rank(op: Operation) -> Expr:
    return const(len(shape_of(op.operands[0].type)), index)


@lowers("memref.assume_alignment", "memref.prefetch", on=any_type)
def _hint(op: Operation) -> list[Expr]:
    """Drops a hint. If it has a result, that is its operand."""
    return [Expr(op.operands[0])] if op.results else []


@lowers("memref.alloca_scope", on=any_type)
def _scope(op: Operation) -> list[Expr]:
    return inline(op.regions[0].block) if op.regions[0].block.ops else []
