"""Lowers the `index` dialect to the ops of `arith` that mean the same."""

from typing import Any

from xdsl.dialects import arith
from xdsl.ir import Operation

from ....dialects.builder import exprs
from ....dialects.expr import Expr, const, emit
from ....dialects.types import bit_width, index, number
from ....dialects.upstream.index import AS_IN_ARITH, Predicate
from ..raise_to_tir import as_signed, as_unsigned, truncated
from .table import lowers

_ARITH_OPS = {op.name: op for op in arith.Arith.operations}


@lowers(*(f"index.{name}" for name in AS_IN_ARITH))
def _binary(op: Operation) -> list[Expr]:
    kind = _ARITH_OPS[f"arith.{AS_IN_ARITH[op.name.removeprefix('index.')]}"]
    return exprs(emit(kind.create(operands=op.operands, result_types=[index])))


@lowers("index.cmp")
def _compare(op: Any) -> list[Expr]:
    return exprs(emit(arith.CmpiOp(op.lhs, op.rhs, list(Predicate).index(op.pred.data))))


@lowers("index.casts")
def _cast_signed(op: Any) -> Expr:
    return truncated(as_signed(Expr(op.input)), op.result.type)


@lowers("index.castu")
def _cast_unsigned(op: Any) -> Expr:
    return truncated(as_unsigned(Expr(op.input)), op.result.type)


@lowers("index.constant")
def _constant(op: Any) -> Expr:
    return const(Expr(op.result).scalar.wrap(number(op.value)), index)


@lowers("index.bool.constant")
def _bool_constant(op: Any) -> Expr:
    return const(bool(number(op.value)), op.result.type)


@lowers("index.sizeof")
def _width(op: Operation) -> Expr:
    return const(bit_width(index), index)
