"""Lowers the ops that pass between tensors and memrefs.

A tensor is a value, so each of them copies, and bufferization later drops the copies that no one
could notice. Memory is shared only where MLIR promises that, in `_share_memory`.
"""

from typing import Any

from xdsl.dialects import bufferization, memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, TensorType
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import exprs
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, build_op, emit
from ....dialects.tensor_builder import empty, extents_of
from ....dialects.tir.base import verify_same_elements
from ....dialects.types import element_type, is_strided, shape_of
from ....dialects.upstream.bufferization import MaterializeInDestinationOp, ToBufferOp
from ....dialects.upstream.memref import may_have_one_shape
from ...utils.building import before, replace
from .shapes import as_tensor, cast_to, check_extents, copy_into, lowers_ranked, written_extents
from .table import any_type

# Each of these ops may be parsed as xDSL's class or as ours.
_TO_BUFFER = (bufferization.ToBufferOp, ToBufferOp)
_MATERIALIZE = (bufferization.MaterializeInDestinationOp, MaterializeInDestinationOp)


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
    if op.writable:
        _share_memory(op.tensor, Expr(op.memref))
    return as_tensor(Expr(op.memref))


def _share_memory(tensor: SSAValue, buffer: Expr) -> None:
    """Rewrites the users of a tensor that stand for the memref which it was made of."""
    for use in list(tensor.uses):
        if isinstance(user := use.operation, _MATERIALIZE) and use.index == 1:
            with before(user):
                emit(MaterializeInDestinationOp.create(operands=[user.source, buffer.value]))
    user, origin = tensor.get_user_of_unique_use(), tensor.owner
    if isinstance(user, _TO_BUFFER) and user.parent is origin.parent:
        type = user.results[0].type
        if is_strided(type) or not is_strided(buffer.type):
            replace(user, [_viewed_as(buffer, type)])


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
    source, destination = exprs(op.operands)
    verify_same_elements(source.type, destination.type)
    is_tensor = isinstance(destination.type, TensorType)
    verify_that(len(op.results) == is_tensor, "it must have a result just if it fills a tensor")
    check_extents(destination, extents_of(source), "the destination")
    if not is_tensor:
        copy_into(destination, source)
        return []
    return [cast_to(source, destination.type)]
