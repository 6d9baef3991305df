"""The C functions that a program can call."""

from xdsl.dialects.builtin import f32, f64
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Operation

from ...dialects.tir.calls import ExternCallOp

_UNARY = (
    "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor "
    "lgamma log log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt tan tanh tgamma "
    "trunc"
)

_BINARY = "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"

C_MATH: dict[str, tuple[Attribute, int]] = {
    name + suffix: (type, arity)
    for arity, names in enumerate((_UNARY, _BINARY, "fma"), start=1)
    for name in names.split()
    for suffix, type in (("", f64), ("f", f32))
}
"""The type and the number of operands of each C function that takes and gives only floats."""

VARIADIC_C_FUNCTIONS = {"printf": 1, "dprintf": 2, "fprintf": 2, "sprintf": 2, "snprintf": 3}
"""How many of each one's arguments come before the `...`."""


def extern_name(op: Operation) -> str | None:
    """The C function that `op` calls or declares."""
    if isinstance(op, FuncOp) and not op.body.blocks:
        return op.sym_name.data
    return op.callee.data if isinstance(op, ExternCallOp) else None
