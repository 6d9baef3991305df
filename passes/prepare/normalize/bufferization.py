"""Lowers the ops that pass between tensors and memrefs.

A tensor is a value, so each of them copies, and bufferization later drops the copies that no one
could notice. Memory is shared only where MLIR promises that: see `_to_tensor` and `_materialize`.
"""

from typing import Any

from xdsl.dialects import bufferization, memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, TensorType
from xdsl.ir import Attribute, Operation

from ....dialects import tir
from ....dialects.builder import exprs
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, build_op
from ....dialects.tensor_builder import empty, extents_of
from ....dialects.types import element_type, is_strided, shape_of
from ....dialects.upstream.bufferization import ToBufferOp
from ....dialects.upstream.memref import may_have_one_shape
from ...utils.building import replace
from .shapes import (
    as_tensor,
    cast_to,
    check_extents,
    copy_into,
    lowers_ranked,
    verify_same_elements,
    written_extents,
)
from .table import any_type

_TO_BUFFER = (bufferization.ToBufferOp, ToBufferOp)
"""The two classes that `bufferization.to_buffer` may be parsed as."""


def _viewed_as(buffer: Expr, type: Attribute) -> Expr:
    return buffer if buffer.type == type else build_op(memref.CastOp, type, buffer)


def _new_buffer(tensor: Expr, type: Attribute) -> Expr:
    """Emits a memref of `type` in fresh memory, which holds the elements of a tensor."""
    fits = isinstance(type, MemRefType) and may_have_one_shape(tensor.type, type)
    verify_that(fits, "its result must be a memref of the same shape, got {}", type)
    verify_same_elements(tensor.type, type)
    shape = [DYNAMIC_INDEX if n is None else n for n in shape_of(tensor.type)]
    compact = MemRefType(element_type(tensor.type), shape)
    return _viewed_as(build_op(tir.ToBufferOp, compact, tensor), type)


@lowers_ranked("bufferization.alloc_tensor")
def _alloc_tensor(op: Any) -> Expr:
    if op.copy is not None:
        return Expr(op.copy)
    return empty(element_type(op.tensor.type), written_extents(op.tensor.type, op.dynamic_sizes))


@lowers_ranked("bufferization.dealloc_tensor")
def _dealloc_tensor(op: Operation) -> None:
    """Drops the op, since a tensor's memory is freed after its last use."""


@lowers_ranked("bufferization.to_tensor")
def _to_tensor(op: Any) -> Expr:
    """If a `writable` tensor does nothing but become a memref again, that is the same memory."""
    buffer, user = Expr(op.memref), op.tensor.get_user_of_unique_use()
    if op.writable and isinstance(user, _TO_BUFFER) and user.parent is op.parent:
        type = user.results[0].type
        if is_strided(type) or not is_strided(buffer.type):
            replace(user, [_viewed_as(buffer, type)])
    return as_tensor(buffer)


@lowers_ranked("bufferization.to_buffer")
def _to_buffer(op: Operation) -> Expr:
    return _new_buffer(Expr(op.operands[0]), op.results[0].type)


@lowers_ranked("bufferization.clone", on=any_type)
def _clone(op: Operation) -> Expr:
    source = Expr(op.operands[0])
    verify_that(isinstance(source.type, MemRefType), "it clones a memref, got {}", source.type)
    return _new_buffer(as_tensor(source), op.results[0].type)


@lowers_ranked("bufferization.materialize_in_destination")
def _materialize(op: Operation) -> list[Expr]:
    """Writes to the destination if it is a memref, or to the memref that it was made of."""
    source, destination = exprs(op.operands)
    verify_same_elements(source.type, destination.type)
    is_tensor = isinstance(destination.type, TensorType)
    verify_that(len(op.results) == is_tensor, "it must have a result just if it fills a tensor")
    check_extents(destination, extents_of(source), "the destination")
    if not is_tensor:
        copy_into(destination, source)
        return []
    if isinstance(origin := destination.value.owner, tir.ToTensorOp):
        copy_into(Expr(origin.buffer), source)
    return [cast_to(source, destination.type)]
