"""Rules that fit many intrinsics: a call to a function of the same name, or the same op in f32."""

from collections.abc import Callable

from xdsl.dialects.builtin import f32, f64
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.expr import Expr, build_op, call_pure_extern
from ...dialects.types import element_type, with_element
from .expansion import Call

ROUNDING = (tir.FloorOp, tir.CeilOp, tir.TruncOp, tir.RoundOp)
LIBRARY_MATH = (
    tir.ExpOp,
    tir.Exp2Op,
    tir.LogOp,
    tir.Log2Op,
    tir.PowOp,
    tir.SinOp,
    tir.CosOp,
    tir.TanhOp,
    tir.ErfOp,
    tir.FmodOp,
)
C_MATH = (*ROUNDING, tir.SqrtOp, *LIBRARY_MATH)

_C_SUFFIX = {f32: "f", f64: ""}


def _c_name(call: Call) -> str:
    # C's `round` takes ties away from zero.
    return "rint" if isinstance(call.op, tir.RoundOp) else call.name


def rule_float_direct(call: Call) -> Expr:
    """Calls the function of the intrinsic's own name, as in a language with overloading."""
    return call_pure_extern(call.type, _c_name(call), *call.args)


def rule_float_suffix(call: Call, prefix: str = "") -> Expr:
    """Calls `expf` on f32 and `exp` on f64, as in C. It declines other types."""
    for type, suffix in _C_SUFFIX.items():
        if element_type(call.type) == type:
            return call_pure_extern(call.type, prefix + _c_name(call) + suffix, *call.args)
    return call


def is_small_float(x: Expr) -> bool:
    return x.scalar.is_float and x.scalar.bits < 32


def through_f32(call: Call) -> Expr:
    """The same op on f32, rounded back."""
    op: Operation = call.op
    wide = [x.cast(f32) for x in call.args]
    return build_op(type(op), with_element(call.type, f32), *wide, **op.properties).cast(call.type)


def widening_small_floats(rule: Callable[[Call], object]) -> Callable[[Call], object]:
    """`rule`, except that f16 and bf16 go through f32 first."""
    return lambda call: through_f32(call) if is_small_float(call) else rule(call)
