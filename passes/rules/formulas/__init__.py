"""The math functions as inline formulas on f32 and f64, for scalars and vectors alike.

    tir.exp(x)   =>   2^n · (1 + r + r²·P(r))   where x = n·ln 2 + r

Each keeps the bound that its op states on every input, subnormals and C99's special values
included, whether or not multiplies and adds are fused. The order of operations is part of that
bound: after any change, run `python -m benchmarks.accuracy.sweep`. Only an `add` of a `mul` fuses,
so a − b·c is written `a + b * -c`. docs/math.md has the methods.
"""

from collections.abc import Callable

from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.expr import Expr
from . import exponentials, logarithms, powers, trigonometry
from .floats import fusing as fusing

FORMULAS: dict[type[Operation], Callable[..., Expr]] = {
    tir.ExpOp: exponentials.exp,
    tir.Exp2Op: exponentials.exp2,
    tir.Expm1Op: exponentials.expm1,
    tir.SinhOp: exponentials.sinh,
    tir.CoshOp: exponentials.cosh,
    tir.TanhOp: exponentials.tanh,
    tir.SigmoidOp: exponentials.sigmoid,
    tir.ErfOp: exponentials.erf,
    tir.LogOp: logarithms.log,
    tir.Log2Op: logarithms.log2,
    tir.Log10Op: logarithms.log10,
    tir.Log1pOp: logarithms.log1p,
    tir.AsinhOp: logarithms.asinh,
    tir.AcoshOp: logarithms.acosh,
    tir.AtanhOp: logarithms.atanh,
    tir.PowOp: powers.power,
    tir.CbrtOp: powers.cbrt,
    tir.HypotOp: powers.hypot,
    tir.SinOp: trigonometry.sin,
    tir.CosOp: trigonometry.cos,
    tir.TanOp: trigonometry.tan,
    tir.AsinOp: trigonometry.asin,
    tir.AcosOp: trigonometry.acos,
    tir.AtanOp: trigonometry.atan,
    tir.Atan2Op: trigonometry.atan2,
}

ORDINARY_OPERANDS: dict[type[Operation], Callable[[Expr], tuple[Expr, int]]] = {
    tir.ExpOp: exponentials.small(exponentials.n_of_exp),
    tir.Exp2Op: exponentials.small(exponentials.n_of_exp2),
    tir.Expm1Op: exponentials.small(exponentials.n_of_exp),
    tir.SinhOp: exponentials.small(exponentials.n_of_hyperbolic),
    tir.CoshOp: exponentials.small(exponentials.n_of_hyperbolic),
    tir.LogOp: logarithms.near_1,
    tir.Log2Op: logarithms.near_1,
    tir.Log10Op: logarithms.near_1,
}
"""The ops whose formulas take `ordinary=True`, and then leave out their special cases.

Each has a test, which emits an unsigned int for an operand, and returns that with a mask. If the
two share no bit, the operand is *ordinary*, and the shorter formula gives the same bits.
"""
