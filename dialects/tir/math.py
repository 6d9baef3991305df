"""Math functions on floats. Special values follow C99."""

from dataclasses import dataclass

from xdsl.irdl import irdl_op_definition, traits_def
from xdsl.traits import OpTrait

from .base import FloatBinaryOp, FloatUnaryOp

__all__ = [
    "CeilOp",
    "CosOp",
    "ErfOp",
    "Exp2Op",
    "ExpOp",
    "FloorOp",
    "FmodOp",
    "Log2Op",
    "LogOp",
    "PowOp",
    "RoundOp",
    "RsqrtOp",
    "SigmoidOp",
    "SinOp",
    "SqrtOp",
    "TanhOp",
    "TruncOp",
]


@dataclass(frozen=True)
class WithinUlp(OpTrait):
    """The result is within `bound` units in the last place of the true one, for every input.

    Engines may differ within the bound, so such an op is never folded.
    """

    bound: float


@irdl_op_definition
class FloorOp(FloatUnaryOp):
    """x rounded towards −inf."""

    name = "tir.floor"


@irdl_op_definition
class CeilOp(FloatUnaryOp):
    """x rounded towards +inf."""

    name = "tir.ceil"


@irdl_op_definition
class TruncOp(FloatUnaryOp):
    """x rounded towards zero."""

    name = "tir.trunc"


@irdl_op_definition
class RoundOp(FloatUnaryOp):
    """x rounded to the nearest integer, with ties to even."""

    name = "tir.round"


@irdl_op_definition
class SqrtOp(FloatUnaryOp):
    """The square root, correctly rounded."""

    name = "tir.sqrt"


@irdl_op_definition
class FmodOp(FloatBinaryOp):
    """x − y · trunc(x / y), exact, with the sign of x."""

    name = "tir.fmod"


@irdl_op_definition
class ExpOp(FloatUnaryOp):
    """e^x."""

    name = "tir.exp"
    traits = traits_def(WithinUlp(1))


@irdl_op_definition
class Exp2Op(FloatUnaryOp):
    """2^x."""

    name = "tir.exp2"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class LogOp(FloatUnaryOp):
    """The natural logarithm."""

    name = "tir.log"
    traits = traits_def(WithinUlp(1.5))


@irdl_op_definition
class Log2Op(FloatUnaryOp):
    """The logarithm to base 2."""

    name = "tir.log2"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class PowOp(FloatBinaryOp):
    """x^y."""

    name = "tir.pow"
    traits = traits_def(WithinUlp(1.5))


@irdl_op_definition
class RsqrtOp(FloatUnaryOp):
    """1 / sqrt(x)."""

    name = "tir.rsqrt"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class SinOp(FloatUnaryOp):
    """The sine of x radians."""

    name = "tir.sin"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class CosOp(FloatUnaryOp):
    """The cosine of x radians."""

    name = "tir.cos"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class TanhOp(FloatUnaryOp):
    """The hyperbolic tangent."""

    name = "tir.tanh"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class SigmoidOp(FloatUnaryOp):
    """1 / (1 + e^−x)."""

    name = "tir.sigmoid"
    traits = traits_def(WithinUlp(3))


@irdl_op_definition
class ErfOp(FloatUnaryOp):
    """The error function."""

    name = "tir.erf"
    traits = traits_def(WithinUlp(3))
