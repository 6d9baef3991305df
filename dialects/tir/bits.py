"""These ops work on the bits of ints and bools."""

from typing import ClassVar

from xdsl.irdl import VarConstraint, irdl_op_definition, operand_def, result_def, traits_def
from xdsl.traits import Commutative

from ..traits import Arity, Pure
from ..types import UI32, BitsLike, IntLike, exactly, ui64
from .base import OPERANDS, BitwiseBinaryOp, IntBinaryOp, SameTypeOp, ValueOp

__all__ = [
    "BitwiseAndOp",
    "BitwiseNotOp",
    "BitwiseOrOp",
    "BitwiseXorOp",
    "LargeUIntImmOp",
    "PopcountOp",
    "ShiftLeftOp",
    "ShiftRightOp",
]


@irdl_op_definition
class BitwiseAndOp(BitwiseBinaryOp):
    """Returns a & b."""

    name = "tir.bitwise_and"
    traits = traits_def(Commutative())


@irdl_op_definition
class BitwiseOrOp(BitwiseBinaryOp):
    """Returns a | b."""

    name = "tir.bitwise_or"
    traits = traits_def(Commutative())


@irdl_op_definition
class BitwiseXorOp(BitwiseBinaryOp):
    """Returns a ^ b."""

    name = "tir.bitwise_xor"
    traits = traits_def(Commutative())


@irdl_op_definition
class BitwiseNotOp(SameTypeOp):
    """Returns x with every bit flipped, which for a bool is its negation."""

    name = "tir.bitwise_not"
    T: ClassVar = VarConstraint("T", BitsLike)
    x = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(1), Pure())


@irdl_op_definition
class ShiftLeftOp(IntBinaryOp):
    """Returns a << b. A count that is negative or at least the width gives 0."""

    name = "tir.shift_left"


@irdl_op_definition
class ShiftRightOp(IntBinaryOp):
    """Returns a >> b. The shift is arithmetic on signed types.

    A count that is negative or at least the width gives 0, or −1 for a negative a.
    """

    name = "tir.shift_right"


@irdl_op_definition
class PopcountOp(SameTypeOp):
    """Returns the number of set bits in x. For −1 that is the width of the type."""

    name = "tir.popcount"
    T: ClassVar = VarConstraint("T", IntLike)
    x = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(1), Pure())


@irdl_op_definition
class LargeUIntImmOp(ValueOp):
    """Returns high · 2³² + low."""

    name = "tir.large_uint_imm"
    low = operand_def(UI32)
    high = operand_def(UI32)
    result = result_def(exactly(ui64))
    traits = traits_def(Arity(2), Pure())
    assembly_format = f"{OPERANDS} `:` type($result)"
