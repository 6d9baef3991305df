"""The rules for OpenCL C, whose built-in functions are overloaded on every type but bf16."""

from xdsl.dialects.builtin import bf16

from ...dialects import tir
from ...dialects.expr import Expr
from .expansion import Call
from .registry import register_intrin_rule
from .stock import LIBRARY_OPS, rule_float_direct, through_f32


def built_in_function(call: Call) -> Expr:
    """Calls OpenCL's function of the intrinsic's name, in f32 if the operands are bf16."""
    return through_f32(call) if call.scalar.type == bf16 else rule_float_direct(call)


for op in (*LIBRARY_OPS, tir.PopcountOp):
    register_intrin_rule("opencl", op.name, built_in_function)
