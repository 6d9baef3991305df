"""Lowers the global tensors of ml_program to global memrefs."""

from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, MemRefType, UnitAttr
from xdsl.ir import Attribute, Operation

from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, build_op, emit
from ....dialects.types import element_type, is_tensor, shape_of
from ....dialects.upstream.memref import GlobalOp
from .shapes import as_tensor, copy_into
from .table import any_type, lowers


def _buffer_type(type: Attribute) -> Attribute:
    shape: Any = shape_of(type)
    is_static = is_tensor(type) and None not in shape
    verify_that(is_static, "only a tensor of a static shape is supported as a global, got {}", type)
    return MemRefType(element_type(type), shape)


def _buffer_of(op: Operation, type: Attribute) -> Expr:
    # xDSL's own class of `global_load_const` has the second name.
    symbol = op.properties.get("global") or op.properties["global_attr"]
    return build_op(memref.GetGlobalOp, _buffer_type(type), name=symbol)


@lowers("ml_program.global")
def _global(op: Any) -> None:
    is_known = op.value is None or isinstance(op.value, DenseIntOrFPElementsAttr)
    verify_that(is_known, "only a dense value is supported for a global; put it in the module")
    properties = {
        "sym_name": op.sym_name,
        "sym_visibility": op.sym_visibility,
        "type": _buffer_type(op.type),
        "initial_value": UnitAttr() if op.value is None else op.value,
    }
    if op.is_mutable is None:
        properties["constant"] = UnitAttr()
    emit(GlobalOp.create(properties=properties))


@lowers("ml_program.global_load", "ml_program.global_load_const", on=any_type)
def _load(op: Operation) -> Expr:
    return as_tensor(_buffer_of(op, op.results[0].type))


@lowers("ml_program.global_store", on=any_type)
def _store(op: Operation) -> None:
    copy_into(_buffer_of(op, op.operands[0].type), Expr(op.operands[0]))
