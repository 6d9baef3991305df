"""Rules that fit many intrinsics: a call to a function of the same name, or the same op in f32."""

from collections.abc import Callable

from xdsl.dialects.builtin import f32
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.expr import Expr, build_op, call_pure_extern
from ...dialects.math_functions import C_SUFFIXES, MATH_FUNCTION_OF_OP
from ...dialects.types import element_type, with_element
from .expansion import Call

LIBRARY_OPS = tuple(op for op in MATH_FUNCTION_OF_OP if op not in (tir.AbsOp, tir.FmaOp))
"""The ops that a target may implement by a call to its math library.

`abs` is a core op, which needs no rule. A rule for `fma` asks for multiplies and adds to be fused,
which a call to a library would only make slower.
"""


def _c_name(call: Call) -> str:
    function = MATH_FUNCTION_OF_OP.get(type(call.op))
    return call.name if function is None else function.name


def rule_float_direct(call: Call) -> Expr:
    """Calls the function of the intrinsic's own name, as in a language with overloading."""
    return call_pure_extern(call.type, _c_name(call), *call.args)


def rule_float_suffix(call: Call, prefix: str = "") -> Expr:
    """Calls `expf` on f32 and `exp` on f64, as in C. It declines other types."""
    for type, suffix in C_SUFFIXES.items():
        if element_type(call.type) == type:
            return call_pure_extern(call.type, prefix + _c_name(call) + suffix, *call.args)
    return call


def is_small_float(x: Expr) -> bool:
    """Returns whether the elements of `x` are f16 or bf16."""
    return x.scalar.is_float and x.scalar.bits < 32


def through_f32(call: Call) -> Expr:
    """Emits the call's op on operands widened to f32, and rounds the result back."""
    op: Operation = call.op
    wide = [x.cast(f32) for x in call.args]
    return build_op(type(op), with_element(call.type, f32), *wide, **op.properties).cast(call.type)


def widening_small_floats(rule: Callable[[Call], object]) -> Callable[[Call], object]:
    """Returns a rule that computes f16 and bf16 in f32, and applies `rule` to any other type."""
    return lambda call: through_f32(call) if is_small_float(call) else rule(call)
