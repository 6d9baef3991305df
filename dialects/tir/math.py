"""These ops are math functions on floats. Special values follow C99."""

from dataclasses import dataclass

from xdsl.irdl import irdl_op_definition, traits_def
from xdsl.traits import OpTrait

from .base import FloatBinaryOp, FloatUnaryOp

__all__ = [
    "AcosOp",
    "AcoshOp",
    "AsinOp",
    "AsinhOp",
    "Atan2Op",
    "AtanOp",
    "AtanhOp",
    "CbrtOp",
    "CeilOp",
    "CosOp",
    "CoshOp",
    "ErfOp",
    "Exp2Op",
    "ExpOp",
    "Expm1Op",
    "FloorOp",
    "FmodOp",
    "HypotOp",
    "Log1pOp",
    "Log2Op",
    "Log10Op",
    "LogOp",
    "PowOp",
    "RoundOp",
    "RsqrtOp",
    "SigmoidOp",
    "SinOp",
    "SinhOp",
    "SqrtOp",
    "TanOp",
    "TanhOp",
    "TruncOp",
]


@dataclass(frozen=True)
class WithinUlp(OpTrait):
    """The op's result is within `bound` units in the last place (ULP) of the true one.

    The bound holds for every input. Engines may differ within it, so such an op is never folded.
    """

    bound: float


@irdl_op_definition
class FloorOp(FloatUnaryOp):
    """Returns x rounded towards −inf."""

    name = "tir.floor"


@irdl_op_definition
class CeilOp(FloatUnaryOp):
    """Returns x rounded towards +inf."""

    name = "tir.ceil"


@irdl_op_definition
class TruncOp(FloatUnaryOp):
    """Returns x rounded towards zero."""

    name = "tir.trunc"


@irdl_op_definition
class RoundOp(FloatUnaryOp):
    """Returns x rounded to the nearest integer, with ties to even."""

    name = "tir.round"


@irdl_op_definition
class SqrtOp(FloatUnaryOp):
    """Returns the square root of x, correctly rounded."""

    name = "tir.sqrt"


@irdl_op_definition
class FmodOp(FloatBinaryOp):
    """Returns x − y · trunc(x / y) exactly, with the sign of x."""

    name = "tir.fmod"


@irdl_op_definition
class ExpOp(FloatUnaryOp):
    """Returns e^x."""

    name = "tir.exp"
    traits = traits_def(WithinUlp(1))


@irdl_op_definition
class Exp2Op(FloatUnaryOp):
    """Returns 2^x."""

    name = "tir.exp2"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class Expm1Op(FloatUnaryOp):
    """Returns e^x − 1, which stays accurate for a small x."""

    name = "tir.expm1"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class LogOp(FloatUnaryOp):
    """Returns the natural logarithm of x."""

    name = "tir.log"
    traits = traits_def(WithinUlp(1.5))


@irdl_op_definition
class Log2Op(FloatUnaryOp):
    """Returns the logarithm of x to base 2."""

    name = "tir.log2"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class Log10Op(FloatUnaryOp):
    """Returns the logarithm of x to base 10."""

    name = "tir.log10"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class Log1pOp(FloatUnaryOp):
    """Returns log(1 + x), which stays accurate for a small x."""

    name = "tir.log1p"
    traits = traits_def(WithinUlp(2))


@irdl_op_definition
class PowOp(FloatBinaryOp):
    """Returns x^y."""

    name = "tir.pow"
    traits = traits_def(WithinUlp(1.5))


@irdl_op_definition
class RsqrtOp(FloatUnaryOp):
    """Returns 1 / sqrt(x)."""

    name = "tir.rsqrt"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class CbrtOp(FloatUnaryOp):
    """Returns the cube root of x, with the sign of x."""

    name = "tir.cbrt"
    traits = traits_def(WithinUlp(1))


@irdl_op_definition
class HypotOp(FloatBinaryOp):
    """Returns sqrt(x² + y²), which overflows only if the result does."""

    name = "tir.hypot"
    traits = traits_def(WithinUlp(1.5))


@irdl_op_definition
class SinOp(FloatUnaryOp):
    """Returns the sine of x radians."""

    name = "tir.sin"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class CosOp(FloatUnaryOp):
    """Returns the cosine of x radians."""

    name = "tir.cos"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class TanOp(FloatUnaryOp):
    """Returns the tangent of x radians."""

    name = "tir.tan"
    traits = traits_def(WithinUlp(4))


@irdl_op_definition
class AsinOp(FloatUnaryOp):
    """Returns the angle in [−π/2, π/2] whose sine is x."""

    name = "tir.asin"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class AcosOp(FloatUnaryOp):
    """Returns the angle in [0, π] whose cosine is x."""

    name = "tir.acos"
    traits = traits_def(WithinUlp(2))


@irdl_op_definition
class AtanOp(FloatUnaryOp):
    """Returns the angle in [−π/2, π/2] whose tangent is x."""

    name = "tir.atan"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class Atan2Op(FloatBinaryOp):
    """Returns the angle in [−π, π] whose tangent is x / y, in the quadrant of the point (y, x)."""

    name = "tir.atan2"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class SinhOp(FloatUnaryOp):
    """Returns the hyperbolic sine of x."""

    name = "tir.sinh"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class CoshOp(FloatUnaryOp):
    """Returns the hyperbolic cosine of x."""

    name = "tir.cosh"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class TanhOp(FloatUnaryOp):
    """Returns the hyperbolic tangent of x."""

    name = "tir.tanh"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class AsinhOp(FloatUnaryOp):
    """Returns the inverse hyperbolic sine of x."""

    name = "tir.asinh"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class AcoshOp(FloatUnaryOp):
    """Returns the inverse hyperbolic cosine of x, which is not negative."""

    name = "tir.acosh"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class AtanhOp(FloatUnaryOp):
    """Returns the inverse hyperbolic tangent of x."""

    name = "tir.atanh"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class SigmoidOp(FloatUnaryOp):
    """Returns 1 / (1 + e^−x)."""

    name = "tir.sigmoid"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class ErfOp(FloatUnaryOp):
    """Returns the error function of x."""

    name = "tir.erf"
    traits = traits_def(WithinUlp(3))
