"""The rules for Vulkan: instructions of GLSL.std.450, with GLSL's domains."""

from functools import partial

from xdsl.dialects.builtin import IntegerAttr, bf16, i32

from ...dialects import tir
from ...dialects.expr import Expr, build_op
from ...dialects.tir.calls import GLSL_INSTRUCTIONS
from .expansion import Call
from .registry import register_intrin_rule
from .stock import through_f32

# Where two instructions mean one op, the later is kept, so `round` becomes RoundEven.
_INSTRUCTIONS = {op: code for code, op in GLSL_INSTRUCTIONS.items()}
# `abs` is a core op, and GLSL's Fma need not round just once.
del _INSTRUCTIONS[tir.AbsOp], _INSTRUCTIONS[tir.FmaOp]


def instruction(code: int, call: Call) -> Expr:
    """Emits the GLSL instruction numbered `code`, in f32 if the operands are bf16."""
    if call.scalar.type == bf16:
        return through_f32(call)
    op = tir.CallSpirvPureGlsl450Op
    return build_op(op, call.type, *call.args, instruction=IntegerAttr(code, i32))


for op, code in _INSTRUCTIONS.items():
    register_intrin_rule("vulkan", op.name, partial(instruction, code))
