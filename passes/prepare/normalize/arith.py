"""The arith ops that are more than one value from values. `raise-to-tir` takes the rest."""

from typing import Any

from xdsl.dialects.builtin import i64
from xdsl.ir import Operation

from ....dialects.expr import Expr, select
from ....dialects.types import is_value, ui64
from ...utils.building import branch, exprs
from ..raise_to_tir import as_signed, as_unsigned, truncated
from .table import lowers


@lowers("arith.select")
def _select(op: Operation) -> Any:
    if is_value(op.results[0].type):
        return NotImplemented
    cond, a, b = exprs(op.operands)
    return branch(cond, op.result_types, lambda: [a], lambda: [b])


@lowers("arith.addui_extended")
def _add_with_carry(op: Operation) -> list[Expr]:
    a, b = map(as_unsigned, exprs(op.operands))
    total = truncated(a + b, op.results[0].type)
    return [total, as_unsigned(total) < a]


def _high_half(a: Expr, b: Expr) -> Expr:
    """Of the 128-bit product of two ui64, by long multiplication in digits of 32 bits."""
    (a1, a0), (b1, b0) = ((x >> 32, x & 0xFFFFFFFF) for x in (a, b))
    middle = a1 * b0 + (a0 * b0 >> 32)
    return a1 * b1 + (middle >> 32) + (a0 * b1 + (middle & 0xFFFFFFFF) >> 32)


@lowers("arith.mului_extended", "arith.mulsi_extended")
def _multiply_wide(op: Operation) -> list[Expr]:
    type, signed = op.results[0].type, op.name == "arith.mulsi_extended"
    a, b = ((as_signed if signed else as_unsigned)(x).cast(ui64) for x in exprs(op.operands))
    if (bits := Expr(op.results[0]).scalar.bits) < 64:
        high = a * b >> bits
    else:
        high = _high_half(a, b)
        if signed:  # Read as unsigned, a negative factor is 2^64 too large.
            high -= select(a.cast(i64) < 0, b, 0) + select(b.cast(i64) < 0, a, 0)
    return [truncated(a * b, type), truncated(high, type)]
