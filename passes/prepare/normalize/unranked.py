"""Holds an unranked memref as all the memory that it may reach, and a table of its layout.

    memref<*xf32>   =>   memref<?xf32, strided<[1], offset: ?>>, index, memref<?x2xindex>

The parts are the memory as one row, the offset of the first element, and the size and the stride of
each axis. They are ordinary values, so the memory is freed only when nothing refers to it, and
every access is checked.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    MemRefType,
    NoneAttr,
    StridedLayoutAttr,
    UnrankedMemRefType,
)
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.builder import as_expr, extent, for_each, load, loop, store
from ....dialects.expr import Expr, const, emit
from ....dialects.types import element_type, index, is_unranked, shape_of
from .checks import cannot_overflow, check, check_size
from .conversion import converts_type, parts, whole
from .layouts import (
    View,
    any_layout,
    describe,
    is_memref,
    root,
    span,
    unchecked_view,
    unless_empty,
    view_as,
    view_to_check,
)
from .memref import WRONG_SHAPE, written_lists
from .storage import allocate, base_address
from .table import lowers

_SIZE, _STRIDE = 0, 1


def _row_of(element: Attribute) -> Attribute:
    return MemRefType(element, [DYNAMIC_INDEX], StridedLayoutAttr([1], None))


@converts_type(UnrankedMemRefType)
def _part_types(type: UnrankedMemRefType[Any]) -> list[Attribute] | None:
    row = _row_of(element_type(type))
    if not (is_memref(row) and isinstance(type.memory_space, NoneAttr)):
        return None
    return [row, index, MemRefType(index, [DYNAMIC_INDEX, 2])]


class Unranked(NamedTuple):
    """The parts of an unranked memref."""

    memory: Expr
    offset: Expr
    axes: Expr

    @classmethod
    def of(cls, buffer: SSAValue) -> Self:
        """Returns the parts of an unranked memref, or emits those that a ranked one would have."""
        if is_unranked(buffer.type):
            return cls(*parts(buffer))
        view, around = describe(buffer), describe(root(buffer))
        low, high = span(around)
        row = View(around.offset + low, [unless_empty(around, high - low + 1)], [1])
        axes = allocate(index, [const(len(view.sizes), index), 2])
        for axis, numbers in enumerate(zip(view.sizes, view.strides, strict=True)):
            for column, number in enumerate(numbers):
                store(as_expr(number), axes, axis, column)
        memory = unchecked_view(buffer, _row_of(element_type(buffer.type)), row)
        return cls(memory, as_expr(view.offset), Expr(axes))

    def as_type(self, type: Attribute) -> Expr:
        """Emits this memref as a value of `type`, after checks if that is ranked."""
        if is_unranked(type):
            return whole(type, self)
        axes, rank = range(len(shape_of(type))), self.rank()
        check(rank == len(axes), "ValueError", f"{type} cannot have {{}} axes", rank)
        view = View(self.offset, list(map(self.size, axes)), list(map(self.stride, axes)))
        return view_as(self.memory.value, type, view)

    def rank(self) -> Expr:
        return extent(self.axes, 0)

    def size(self, axis: Expr | int) -> Expr:
        return load(self.axes, axis, _SIZE)

    def stride(self, axis: Expr | int) -> Expr:
        return load(self.axes, axis, _STRIDE)

    def element_count(self) -> Expr:
        return loop(0, self.rank(), 1, [const(1, index)], lambda axis, n: n * self.size(axis))[0]

    def backwards(self, initial: list[Expr], step: Callable[..., list[Expr]]) -> list[Expr]:
        """Emits a loop from the last axis to the first. `step` takes that and what is carried."""
        rank = self.rank()
        return loop(0, rank, 1, initial, lambda i, *carried: step(rank - 1 - i, *carried))

    def place_of(self, number: Expr) -> Expr:
        """Emits the index in `memory` of the element that has this number in row-major order."""

        def step(axis: Expr, rest: Expr, place: Expr) -> list[Expr]:
            size = self.size(axis)
            return [rest // size, place + rest % size * self.stride(axis)]

        first = self.offset - describe(self.memory.value).offset
        return self.backwards([number, first], step)[1]

    def element(self, number: Expr) -> Expr:
        """Emits a load of the element that has this number in row-major order."""
        return load(self.memory, self.place_of(number))

    def reshaped(self, rank: Expr, size_of: Callable[[Expr], Expr]) -> Self:
        """Emits the same elements under other sizes, after checks that they are contiguous."""
        count, new = self.element_count(), self._replace(axes=Expr(allocate(index, [rank, 2])))

        def check_stride(axis: Expr, inner: Expr) -> list[Expr]:
            joins = (self.stride(axis) == inner) | (self.size(axis) == 1) | (count == 0)
            check(joins, "ValueError", "axis {} is not contiguous with those after it", axis)
            return [inner * self.size(axis)]

        def add_axis(axis: Expr, inner: Expr) -> list[Expr]:
            check_size(size := size_of(axis))
            check(cannot_overflow(size, inner), "ValueError", WRONG_SHAPE, count)
            store(size, new.axes, axis, _SIZE)
            store(inner, new.axes, axis, _STRIDE)
            return [inner * size]

        self.backwards([const(1, index)], check_stride)
        (total,) = new.backwards([const(1, index)], add_axis)
        check(total == count, "ValueError", WRONG_SHAPE, count)
        return new


def check_axis(axis: Expr, rank: Expr) -> None:
    """Emits a check that an unranked array has this axis."""
    check((axis >= 0) & (axis < rank), "IndexError", "there is no axis {} among {}", axis, rank)


@lowers("memref.cast", on=is_unranked)
def _cast(op: Operation) -> Expr:
    return Unranked.of(op.operands[0]).as_type(op.results[0].type)


@lowers("memref.rank", on=is_unranked)
def _rank(op: Operation) -> Expr:
    return Unranked.of(op.operands[0]).rank()


@lowers("memref.dim", on=is_unranked)
def _dim(op: memref.DimOp) -> Expr:
    source, axis = Unranked.of(op.source), Expr(op.index)
    check_axis(axis, source.rank())
    return source.size(axis)


@lowers("memref.dealloc", on=is_unranked)
def _deallocate(op: Operation) -> None:
    """Drops the op, as for any other view."""


@lowers("memref.extract_aligned_pointer_as_index", on=is_unranked)
def _aligned_pointer(op: Operation) -> Expr:
    return base_address(Unranked.of(op.operands[0]).memory.value)


@lowers("memref.reinterpret_cast", on=is_unranked)
def _reinterpret(op: Any) -> Expr:
    (offset,), sizes, strides = written_lists(op)
    memory = Unranked.of(op.source).memory.value
    return view_to_check(memory, op.result.type, View(offset, sizes, strides))


@lowers("memref.reshape", on=is_unranked)
def _reshape(op: Any) -> Expr:
    source = Unranked.of(op.source)
    new = source.reshaped(extent(op.shape), lambda axis: load(op.shape, axis).cast(index))
    return new.as_type(op.result.type)


@lowers("memref.copy", on=is_unranked)
def _copy(op: Operation) -> None:
    if ranked := [type for type in op.operand_types if not is_unranked(type)]:
        type = any_layout(element_type(ranked[0]), len(shape_of(ranked[0])))
        both = [
            Unranked.of(x).as_type(type).value if is_unranked(x.type) else x for x in op.operands
        ]
        emit(op.create(operands=both))
        return
    source, target = map(Unranked.of, op.operands)
    ranks = source.rank(), target.rank()
    check(ranks[0] == ranks[1], "ValueError", "cannot copy {} axes to {}", *ranks)
    with for_each(0, ranks[0]) as axis:
        m, n = source.size(axis), target.size(axis)
        check(m == n, "ValueError", "cannot copy {} elements to {} on axis {}", m, n, axis)
    with for_each(0, source.element_count()) as number:
        store(source.element(number), target.memory, target.place_of(number))
