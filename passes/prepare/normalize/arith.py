"""Lowers the arith ops that have two results or need a branch. `raise-to-tir` takes the rest."""

from typing import Any

from xdsl.dialects.builtin import i64
from xdsl.ir import Operation

from ....dialects.builder import branch, exprs
from ....dialects.expr import Expr, select
from ....dialects.types import is_value, ui64
from ..raise_to_tir import as_signed, as_unsigned, truncated
from .table import lowers


@lowers("arith.select")
def _select(op: Operation) -> Any:
    """Lowers a select between memrefs or pointers to a branch."""
    if is_value(op.results[0].type):
        return NotImplemented
    cond, a, b = exprs(op.operands)
    return branch(cond, lambda: [a], lambda: [b])


@lowers("arith.addui_extended")
def _add_with_carry(op: Operation) -> list[Expr]:
    a, b = map(as_unsigned, exprs(op.operands))
    total = truncated(a + b, op.results[0].type)
    return [total, as_unsigned(total) < a]


def high_half(a: Expr, b: Expr) -> Expr:
    """Emits the high half of the product of two ui64, by long multiplication in 32-bit digits."""
    (a1, a0), (b1, b0) = ((x >> 32, x & 0xFFFFFFFF) for x in (a, b))
    middle = a1 * b0 + (a0 * b0 >> 32)
    return a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & 0xFFFFFFFF)) >> 32)


@lowers("arith.mului_extended")
def _multiply_unsigned(op: Operation) -> list[Expr]:
    return _multiply_wide(op, signed=False)


@lowers("arith.mulsi_extended")
def _multiply_signed(op: Operation) -> list[Expr]:
    return _multiply_wide(op, signed=True)


def _multiply_wide(op: Operation, signed: bool) -> list[Expr]:
    """Emits the low and the high half of the full product of the op's operands."""
    type, view = op.results[0].type, as_signed if signed else as_unsigned
    a, b = (view(x).cast(ui64) for x in exprs(op.operands))
    if (bits := Expr(op.results[0]).scalar.bits) < 64:
        high = a * b >> bits
    else:
        high = high_half(a, b)
        if signed:  # Read as unsigned, a negative factor is 2^64 too large.
            high -= select(a.cast(i64) < 0, b, 0) + select(b.cast(i64) < 0, a, 0)
    return [truncated(a * b, type), truncated(high, type)]
