"""Builders for tensors, in the manner of `builder.py`.

    doubled = compute(extents_of(x), lambda i, j: element_at(x, [i, j]) * 2)

An extent that is a Python int is static, and any other is dynamic.
"""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import DYNAMIC_INDEX, TensorType
from xdsl.ir import Attribute, Block, Region

from . import tir
from .builder import Index, as_expr, define_results, fill_block, values_of
from .expr import Expr, build_op, emit
from .tir.tensors import TAKE_EXTENTS
from .types import element_type, index, shape_of


def tensor_type(element: Attribute, extents: Sequence[Index]) -> Attribute:
    """Returns the type of a tensor with these extents."""
    return TensorType(element, [DYNAMIC_INDEX if isinstance(n, Expr) else n for n in extents])


def extent_of(tensor: Expr, axis: int) -> Index:
    """Returns an extent of a tensor. It emits a `tir.tensor_dim` only if no value is at hand."""
    if (static := shape_of(tensor.type)[axis]) is not None:
        return static
    while isinstance(op := tensor.value.owner, tir.TensorStoreOp | tir.TensorPasteOp):
        tensor = Expr(op.tensor)
    if isinstance(op, TAKE_EXTENTS):
        return Expr(op.extents[axis])
    return build_op(tir.TensorDimOp, index, tensor, as_expr(axis))


def extents_of(tensor: Expr) -> list[Index]:
    """Returns all the extents of a tensor."""
    return [extent_of(tensor, axis) for axis in range(len(shape_of(tensor.type)))]


def compute(extents: Sequence[Index], body: Callable[..., Expr]) -> Expr:
    """Emits a `tir.compute`. `body` takes an index for each axis, and returns the element."""
    block = Block(arg_types=[index] * len(extents))
    emit(op := tir.ComputeOp.create(operands=values_of(extents), regions=[Region(block)]))
    (element,) = fill_block(op, block, body, tir.YieldOp, "the body of compute")
    return define_results(op, [tensor_type(element, extents)])[0]


def empty(element: Attribute, extents: Sequence[Index]) -> Expr:
    """Emits a tensor of zeros."""
    return build_op(tir.TensorEmptyOp, tensor_type(element, extents), *map(as_expr, extents))


def element_at(tensor: Expr, position: Sequence[Index]) -> Expr:
    """Emits a `tir.tensor_load`."""
    return build_op(tir.TensorLoadOp, element_type(tensor.type), tensor, *map(as_expr, position))


def with_element_at(tensor: Expr, position: Sequence[Index], x: Expr) -> Expr:
    """Emits a `tir.tensor_store`."""
    return build_op(tir.TensorStoreOp, tensor.type, x, tensor, *map(as_expr, position))


def paste(part: Expr, tensor: Expr, offsets: Sequence[Index], steps: Sequence[Index]) -> Expr:
    """Emits a `tir.tensor_paste`."""
    placement = map(as_expr, (*offsets, *steps))
    return build_op(tir.TensorPasteOp, tensor.type, part, tensor, *placement)


def reshape(tensor: Expr, extents: Sequence[Index]) -> Expr:
    """Emits a `tir.tensor_reshape`."""
    type = tensor_type(element_type(tensor.type), extents)
    return build_op(tir.TensorReshapeOp, type, tensor, *map(as_expr, extents))
