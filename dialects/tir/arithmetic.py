"""These ops do arithmetic. Ints wrap, floats follow IEEE 754, and no input is undefined."""

from typing import ClassVar

from xdsl.irdl import VarConstraint, irdl_op_definition, operand_def, result_def, traits_def
from xdsl.traits import Commutative

from ..traits import Arity, Pure
from ..types import FloatLike, I32Like
from .base import IntBinaryOp, NumberBinaryOp, NumberUnaryOp, SameTypeOp

__all__ = [
    "AbsOp",
    "AddOp",
    "DivOp",
    "FloorDivOp",
    "FloorModOp",
    "FmaOp",
    "MaxOp",
    "MinOp",
    "ModOp",
    "MulOp",
    "NegOp",
    "QMultiplyShiftOp",
    "SubOp",
]


@irdl_op_definition
class AddOp(NumberBinaryOp):
    """Returns a + b."""

    name = "tir.add"
    traits = traits_def(Commutative())


@irdl_op_definition
class SubOp(NumberBinaryOp):
    """Returns a − b. On floats x − x is NaN for an infinite x."""

    name = "tir.sub"


@irdl_op_definition
class MulOp(NumberBinaryOp):
    """Returns a · b."""

    name = "tir.mul"
    traits = traits_def(Commutative())


@irdl_op_definition
class DivOp(NumberBinaryOp):
    """Returns a / b. Ints truncate as in C; x / 0 is 0, and MIN / −1 wraps to MIN."""

    name = "tir.div"


@irdl_op_definition
class ModOp(NumberBinaryOp):
    """Returns the remainder of `div`, with the sign of a.

    On ints x mod 0 is 0. On floats this op is `fmod`.
    """

    name = "tir.mod"


@irdl_op_definition
class FloorDivOp(IntBinaryOp):
    """Returns Python's a // b, except that x // 0 is 0, and MIN // −1 wraps to MIN."""

    name = "tir.floordiv"


@irdl_op_definition
class FloorModOp(IntBinaryOp):
    """Returns Python's a % b, which has the sign of b, except that x % 0 is 0."""

    name = "tir.floormod"


@irdl_op_definition
class NegOp(NumberUnaryOp):
    """Returns −x. The lowest int is its own negation."""

    name = "tir.neg"


@irdl_op_definition
class AbsOp(NumberUnaryOp):
    """Returns the magnitude of x. The lowest int stays as it is."""

    name = "tir.abs"


@irdl_op_definition
class MinOp(NumberBinaryOp):
    """Returns the lesser operand. A NaN in either gives NaN, and −0 < +0."""

    name = "tir.min"
    traits = traits_def(Commutative())


@irdl_op_definition
class MaxOp(NumberBinaryOp):
    """Returns the greater operand. A NaN in either gives NaN, and −0 < +0."""

    name = "tir.max"
    traits = traits_def(Commutative())


@irdl_op_definition
class FmaOp(SameTypeOp):
    """Returns the fused multiply-add a · b + c, rounded once on every target."""

    name = "tir.fma"
    T: ClassVar = VarConstraint("T", FloatLike)
    a = operand_def(T)
    b = operand_def(T)
    c = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(3), Pure())


@irdl_op_definition
class QMultiplyShiftOp(SameTypeOp):
    """Returns floor(x · y · 2^(s − q) + ½), computed exactly and then wrapped to 32 bits.

    This scales x by the fixed-point number y, which has q fraction bits, and by 2^s.
    """

    name = "tir.q_multiply_shift"
    T: ClassVar = VarConstraint("T", I32Like)
    x = operand_def(T)
    y = operand_def(T)
    q = operand_def(T)
    s = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(4, tvm=3), Pure())
