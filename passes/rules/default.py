"""The rules that every target falls back on."""

from xdsl.dialects.builtin import i32, i64

from ...dialects import tir
from ...dialects.expr import Expr, apply, select
from ...dialects.tir.calls import GLSL_INSTRUCTIONS
from ...dialects.types import number, ui64
from .expansion import Call
from .registry import DEFAULT, as_rule_function, register_intrin_rule, rule
from .stock import LIBRARY_OPS, rule_float_suffix, widening_small_floats


def sigmoid(x: Expr) -> Expr:
    # exp(-x) overflows f32 below -88.7, where the answer is not yet zero.
    e = apply(tir.ExpOp, -abs(x))
    return select(x < 0, e, 1) / (1 + e)


def rsqrt(x: Expr) -> Expr:
    return 1 / apply(tir.SqrtOp, x)


for op in LIBRARY_OPS:
    register_intrin_rule(DEFAULT, op.name, widening_small_floats(rule_float_suffix))
for op, formula in {tir.SigmoidOp: sigmoid, tir.RsqrtOp: rsqrt}.items():
    register_intrin_rule(DEFAULT, op.name, widening_small_floats(as_rule_function(formula)))


@rule(DEFAULT, tir.QMultiplyShiftOp)
def q_multiply_shift(x: Expr, y: Expr, q: Expr, s: Expr) -> Expr:
    product = x.cast(i64) * y.cast(i64)
    right = q.cast(i64) - s.cast(i64)
    # Adding the half after all but the last shift cannot overflow, whatever the count.
    rounded = ((product >> (right - 1)) + 1) >> 1
    return select(right > 0, rounded, product << -right).cast(i32)


@rule(DEFAULT, tir.LargeUIntImmOp)
def large_uint_imm(low: Expr, high: Expr) -> Expr:
    return (high.cast(ui64) << 32) | low.cast(ui64)


@register_intrin_rule(DEFAULT, tir.CallSpirvPureGlsl450Op.name)
def glsl_instruction(call: Call) -> Expr:
    """Replaces a GLSL instruction by the tir op of the same meaning, except on Vulkan."""
    if call.target == "vulkan" or not isinstance(call.op, tir.CallSpirvPureGlsl450Op):
        return call
    return apply(GLSL_INSTRUCTIONS[number(call.op.instruction)], *call.args)
