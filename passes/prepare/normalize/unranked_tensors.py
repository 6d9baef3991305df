"""Holds an unranked tensor as its elements in row-major order, and its extents.

tensor<*xf32>   =>   tensor<?xf32>, tensor<?xindex>
"""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, TensorType, UnrankedTensorType
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import Index, as_expr, for_each, loop, store
from ....dialects.expr import Expr, build_op, const, select
from ....dialects.tensor_builder import (
    compute,
    element_at,
    extent_of,
    extents_of,
    reshape,
    tensor_type,
)
from ....dialects.types import element_type, index, is_unranked, shape_of
from .checks import cannot_overflow, check, check_size, product_of
from .conversion import converts_type, parts, whole
from .memref import WRONG_SHAPE
from .storage import allocate
from .table import lowers
from .unranked import Unranked, check_axis


@converts_type(UnrankedTensorType)
def _part_types(type: Attribute) -> list[Attribute]:
    return [TensorType(element, [DYNAMIC_INDEX]) for element in (element_type(type), index)]


def _listed(numbers: Sequence[Index]) -> Expr:
    def number(position: Expr) -> Expr:
        chosen = const(0, index)
        for i, n in enumerate(numbers):
            chosen = select(position == i, as_expr(n), chosen)
        return chosen

    return compute([const(len(numbers), index)], number)


def _take_apart(tensor: SSAValue) -> list[Expr]:
    """Returns the elements and the extents of any tensor."""
    if is_unranked(tensor.type):
        return parts(tensor)
    extents = extents_of(Expr(tensor))
    return [reshape(Expr(tensor), [as_expr(product_of(extents)[0])]), _listed(extents)]


def _put_together(type: Attribute, elements: Expr, extents: Expr) -> Expr:
    """Emits a tensor of `type`, after checks if that is ranked."""
    if is_unranked(type):
        return whole(type, [elements, extents])
    rank, shape = extent_of(extents, 0), list[Index]()
    check(rank == len(shape_of(type)), "ValueError", f"{type} cannot have {{}} axes", rank)
    for axis, static in enumerate(shape_of(type)):
        size = element_at(extents, [axis])
        if static is not None:
            message = f"{type} cannot have {{}} elements on axis {axis}"
            check(size == static, "ValueError", message, size)
        shape.append(size if static is None else static)
    return reshape(elements, shape)


@lowers("tensor.cast", on=is_unranked)
def _cast(op: Operation) -> Expr:
    return _put_together(op.results[0].type, *_take_apart(op.operands[0]))


@lowers("tensor.rank", on=is_unranked)
def _rank(op: Operation) -> Expr:
    return as_expr(extent_of(parts(op.operands[0])[1], 0))


@lowers("tensor.dim", on=is_unranked)
def _dim(op: Operation) -> Expr:
    extents, axis = parts(op.operands[0])[1], Expr(op.operands[1])
    check_axis(axis, as_expr(extent_of(extents, 0)))
    return element_at(extents, [axis])


@lowers("tensor.reshape", on=is_unranked)
def _reshape(op: Operation) -> Expr:
    elements, given = _take_apart(op.operands[0])[0], Expr(op.operands[1])
    rank, count = as_expr(extent_of(given, 0)), extent_of(elements, 0)
    extents = compute([rank], lambda axis: element_at(given, [axis]).cast(index))

    def multiply(axis: Expr, total: Expr) -> Expr:
        check_size(size := element_at(extents, [axis]))
        check(cannot_overflow(size, total), "ValueError", WRONG_SHAPE, count)
        return total * size

    (total,) = loop(0, rank, 1, [const(1, index)], multiply)
    check(total == count, "ValueError", WRONG_SHAPE, count)
    return _put_together(op.results[0].type, elements, extents)


def buffer_of(tensor: SSAValue) -> Unranked:
    """Emits a new unranked memref that holds the elements of any tensor."""
    elements, extents = _take_apart(tensor)
    row = build_op(tir.ToBufferOp, MemRefType(element_type(tensor.type), [DYNAMIC_INDEX]), elements)
    rank = as_expr(extent_of(extents, 0))
    return Unranked.of(row.value).reshaped(rank, lambda axis: element_at(extents, [axis]))


@lowers("bufferization.to_buffer", on=is_unranked)
def _to_buffer(op: Any) -> Expr:
    return buffer_of(op.operands[0]).as_type(op.results[0].type)


@lowers("bufferization.to_tensor", on=is_unranked)
def _to_tensor(op: Any) -> Expr:
    source, element = Unranked.of(op.operands[0]), element_type(op.operands[0].type)
    row = allocate(element, [count := source.element_count()])
    with for_each(0, count) as number:
        store(source.element(number), row, number)
    elements = build_op(tir.ToTensorOp, tensor_type(element, [count]), Expr(row))
    return _put_together(op.results[0].type, elements, compute([source.rank()], source.size))
