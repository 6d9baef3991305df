"""Lowers the math ops that need a loop or have two results. `raise-to-tir` takes the rest."""

from functools import reduce

from xdsl.dialects.builtin import UnitAttr, f32
from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.builder import exprs, loop
from ....dialects.expr import Expr, apply, const, emit, select
from ....dialects.tir.constant import constant_value
from ...utils.marks import STRICT
from ..raise_to_tir import as_signed, as_unsigned, truncated
from .table import lowers


@lowers("math.sincos")
def _sincos(op: Operation) -> list[Expr]:
    return [apply(function, Expr(op.operands[0])) for function in (tir.SinOp, tir.CosOp)]


def _times(a: Expr, b: Expr) -> Expr:
    """Emits a product that is never fused into an fma."""
    operands, attributes = [a.value, b.value], {STRICT: UnitAttr()}
    product = tir.MulOp.create(operands=operands, result_types=[a.type], attributes=attributes)
    return Expr(emit(product)[0])


def _uniform(n: Expr) -> int | None:
    """Returns the value of a constant int, or of a constant vector whose lanes are all alike."""
    value = constant_value(n.value)
    lanes = set(value) if isinstance(value, tuple) else {value}
    return only if len(lanes) == 1 and isinstance(only := lanes.pop(), int) else None


def _power(base: Expr, exponent: Expr) -> Expr:
    """Emits base^|exponent| by squaring from the lowest bit, which rounds as LLVM's `powi` does."""
    if (known := _uniform(exponent)) is not None:
        factors: list[Expr] = []
        for place, bit in enumerate(reversed(f"{abs(known):b}")):
            base = _times(base, base) if place else base
            factors += [base] * int(bit)
        return reduce(_times, factors) if factors else const(1, base.type)

    def step(_: Expr, total: Expr, square: Expr, rest: Expr) -> list[Expr]:
        total = select((rest & 1) != 0, _times(total, square), total)
        return [total, _times(square, square), rest >> 1]

    initial = [const(1, base.type), base, as_unsigned(abs(exponent))]
    return loop(0, exponent.scalar.bits, 1, initial, step)[0]


@lowers("math.fpowi")
def _float_power(op: Operation) -> Expr:
    x, n = Expr(op.operands[0]), as_signed(Expr(op.operands[1]))
    power = _power(x.cast(f32) if x.scalar.bits < 32 else x, n)
    if (known := _uniform(n)) is not None:
        return (1 / power if known < 0 else power).cast(x.type)
    return select(n < 0, 1 / power, power).cast(x.type)


@lowers("math.ipowi")
def _int_power(op: Operation) -> Expr:
    x, n = map(as_signed, exprs(op.operands))
    return truncated(select((n >= 0) | (abs(x) == 1), _power(x, n), 0), op.results[0].type)
