"""The table of math functions, which the front ends, the passes and the targets' rules share.

It has a row for each function of C's math library that takes and returns floats of one type. A
function with a tir op is emitted as that op, which each target implements by a rule. Any other is
emitted as a call to C. So naming a new op in its row makes every layer use the op.

The table holds only names. The meaning of each op is stated apart from it, in `semantics.py`.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import f32, f64
from xdsl.ir import Attribute, Operation

from . import tir
from .expr import Expr, apply, call_pure_extern

C_SUFFIXES: dict[Attribute, str] = {f64: "", f32: "f"}
"""The suffix that C adds to a function's name for each type: `exp` is on f64, `expf` on f32."""


@dataclass(frozen=True)
class MathFunction:
    """A function of C's math library, with the ops that compute the same thing."""

    name: str
    """The function's name in C, on f64."""
    arity: int
    op: type[Operation] | None = None
    """The tir op that computes the function, if there is one."""
    mlir_name: str | None = None
    """The name of the op of MLIR's `math` dialect that computes the function, if there is one."""

    def emit(self, *operands: Expr) -> Expr:
        """Emits the function on floats of one type, and returns a result of that type.

        C has no functions on f16 or bf16, so a call to C computes those in f32.
        """
        if self.op is not None:
            return apply(self.op, *operands)
        element = f64 if operands[0].scalar.type == f64 else f32
        widened = [x.cast(element) for x in operands]
        result = call_pure_extern(widened[0].type, self.name + C_SUFFIXES[element], *widened)
        return result.cast(operands[0].type)


_ROWS = (
    # Signs, extremes and exact arithmetic.
    MathFunction("fabs", 1, tir.AbsOp, mlir_name="math.absf"),
    MathFunction("copysign", 2),
    MathFunction("fdim", 2),
    MathFunction("fmax", 2),
    MathFunction("fmin", 2),
    MathFunction("fma", 3, tir.FmaOp, mlir_name="math.fma"),
    MathFunction("fmod", 2, tir.FmodOp),
    MathFunction("remainder", 2),
    MathFunction("nextafter", 2),
    MathFunction("logb", 1),
    # Rounding. `round` takes ties away from zero, so `tir.round` is C's `rint`.
    MathFunction("floor", 1, tir.FloorOp, mlir_name="math.floor"),
    MathFunction("ceil", 1, tir.CeilOp, mlir_name="math.ceil"),
    MathFunction("trunc", 1, tir.TruncOp, mlir_name="math.trunc"),
    MathFunction("rint", 1, tir.RoundOp, mlir_name="math.roundeven"),
    MathFunction("nearbyint", 1),
    MathFunction("roundeven", 1),
    MathFunction("round", 1, mlir_name="math.round"),
    # Powers and roots.
    MathFunction("sqrt", 1, tir.SqrtOp, mlir_name="math.sqrt"),
    MathFunction("cbrt", 1, tir.CbrtOp, mlir_name="math.cbrt"),
    MathFunction("hypot", 2, tir.HypotOp),
    MathFunction("pow", 2, tir.PowOp, mlir_name="math.powf"),
    # Exponentials and logarithms.
    MathFunction("exp", 1, tir.ExpOp, mlir_name="math.exp"),
    MathFunction("exp2", 1, tir.Exp2Op, mlir_name="math.exp2"),
    MathFunction("exp10", 1),
    MathFunction("expm1", 1, tir.Expm1Op, mlir_name="math.expm1"),
    MathFunction("log", 1, tir.LogOp, mlir_name="math.log"),
    MathFunction("log2", 1, tir.Log2Op, mlir_name="math.log2"),
    MathFunction("log10", 1, tir.Log10Op, mlir_name="math.log10"),
    MathFunction("log1p", 1, tir.Log1pOp, mlir_name="math.log1p"),
    # Trigonometric functions.
    MathFunction("sin", 1, tir.SinOp, mlir_name="math.sin"),
    MathFunction("cos", 1, tir.CosOp, mlir_name="math.cos"),
    MathFunction("tan", 1, tir.TanOp, mlir_name="math.tan"),
    MathFunction("asin", 1, tir.AsinOp, mlir_name="math.asin"),
    MathFunction("acos", 1, tir.AcosOp, mlir_name="math.acos"),
    MathFunction("atan", 1, tir.AtanOp, mlir_name="math.atan"),
    MathFunction("atan2", 2, tir.Atan2Op, mlir_name="math.atan2"),
    # Hyperbolic functions.
    MathFunction("sinh", 1, tir.SinhOp, mlir_name="math.sinh"),
    MathFunction("cosh", 1, tir.CoshOp, mlir_name="math.cosh"),
    MathFunction("tanh", 1, tir.TanhOp, mlir_name="math.tanh"),
    MathFunction("asinh", 1, tir.AsinhOp, mlir_name="math.asinh"),
    MathFunction("acosh", 1, tir.AcoshOp, mlir_name="math.acosh"),
    MathFunction("atanh", 1, tir.AtanhOp, mlir_name="math.atanh"),
    # Error and gamma functions.
    MathFunction("erf", 1, tir.ErfOp, mlir_name="math.erf"),
    MathFunction("erfc", 1, mlir_name="math.erfc"),
    MathFunction("lgamma", 1),
    MathFunction("tgamma", 1),
)

MATH_FUNCTIONS = {function.name: function for function in _ROWS}
"""Every math function, by its name in C."""

MATH_FUNCTION_OF_OP = {function.op: function for function in _ROWS if function.op is not None}
"""The math functions that have a tir op, by the op's class."""
