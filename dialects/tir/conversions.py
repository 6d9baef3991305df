"""These ops convert between types, and between numbers of lanes."""

from abc import ABC
from typing import ClassVar

from xdsl.irdl import VarConstraint, irdl_op_definition, operand_def, result_def, traits_def

from ..diagnostics import verify_that
from ..traits import Arity, Pure, Vectorizable, VectorizableAtEqualLanes
from ..types import (
    AnyNumber,
    AnyScalar,
    AnyVector,
    ValueLike,
    ValueOrHandle,
    bit_width,
    element_type,
    lanes_of,
    with_lanes,
)
from .base import CONVERSION, OPERANDS, ValueOp

__all__ = [
    "BroadcastOp",
    "CastOp",
    "RampOp",
    "ReinterpretOp",
    "VectorCombineOp",
    "VectorHighOp",
    "VectorLowOp",
]


@irdl_op_definition
class CastOp(ValueOp):
    """Returns the value of x in another type.

    A cast between ints extends by the source's sign, or wraps. A cast to a float rounds once, to
    nearest even. A cast from a float to an int truncates and saturates, and NaN gives 0. A cast to
    a bool is x != 0.
    """

    name = "tir.cast"
    x = operand_def(ValueLike)
    result = result_def(ValueLike)
    traits = traits_def(Arity(1), Pure(), Vectorizable())
    assembly_format = CONVERSION

    def verify_(self) -> None:
        source, target = self.x.type, self.result.type
        message = "{} and {} differ in lanes; a cast changes only the element type"
        verify_that(lanes_of(source) == lanes_of(target), message, source, target)


@irdl_op_definition
class ReinterpretOp(ValueOp):
    """Returns the bits of x as another type of the same total width.

    A handle counts as 64 bits and a bool as one. Lane 0 holds the lowest bits.
    """

    name = "tir.reinterpret"
    x = operand_def(ValueOrHandle)
    result = result_def(ValueOrHandle)
    traits = traits_def(Arity(1), Pure(), VectorizableAtEqualLanes())
    assembly_format = CONVERSION

    def verify_(self) -> None:
        source, target = self.x.type, self.result.type
        have, want = bit_width(source), bit_width(target)
        message = "{} has {} bits but {} has {}; use tir.cast to convert the value"
        verify_that(have == want, message, source, have, target, want)


class ScalarToVectorOp(ValueOp, ABC):
    """An op that makes a vector from scalars of its element type."""

    result = result_def(AnyVector)
    traits = traits_def(Pure(), Vectorizable())

    def verify_(self) -> None:
        source, target = self.operands[0].type, self.result.type
        message = "the result must be a vector of {}, got {}"
        verify_that(element_type(target) == source, message, source, target)


@irdl_op_definition
class BroadcastOp(ScalarToVectorOp):
    """Returns a vector with x in every lane."""

    name = "tir.broadcast"
    x = operand_def(AnyScalar)
    traits = traits_def(Arity(1))
    assembly_format = CONVERSION


@irdl_op_definition
class RampOp(ScalarToVectorOp):
    """Returns a vector with base + i · stride in lane i.

    On floats, the cast of i, the product and the sum each round.
    """

    name = "tir.ramp"
    T: ClassVar = VarConstraint("T", AnyNumber)
    base = operand_def(T)
    stride = operand_def(T)
    traits = traits_def(Arity(2))
    assembly_format = f"{OPERANDS} `:` type($base) `to` type($result)"


class VectorHalfOp(ValueOp, ABC):
    """An op that returns half of the lanes of a vector."""

    x = operand_def(AnyVector)
    result = result_def(AnyVector)
    traits = traits_def(Arity(1), Pure())
    assembly_format = CONVERSION

    def verify_(self) -> None:
        source, target = self.x.type, self.result.type
        lanes = lanes_of(source) or 1
        verify_that(lanes % 2 == 0, "{} has an odd number of lanes", source)
        half = with_lanes(element_type(source), lanes // 2)
        verify_that(target == half, "half of {} is {}, got {}", source, half, target)


@irdl_op_definition
class VectorLowOp(VectorHalfOp):
    """Returns the first half of the lanes of x."""

    name = "tir.vectorlow"


@irdl_op_definition
class VectorHighOp(VectorHalfOp):
    """Returns the second half of the lanes of x."""

    name = "tir.vectorhigh"


@irdl_op_definition
class VectorCombineOp(ValueOp):
    """Returns the lanes of `low`, followed by those of `high`."""

    name = "tir.vectorcombine"
    T: ClassVar = VarConstraint("T", AnyVector)
    low = operand_def(T)
    high = operand_def(T)
    result = result_def(AnyVector)
    traits = traits_def(Arity(2), Pure())
    assembly_format = f"{OPERANDS} `:` type($low) `to` type($result)"

    def verify_(self) -> None:
        half, target = self.low.type, self.result.type
        whole = with_lanes(element_type(half), 2 * (lanes_of(half) or 1))
        verify_that(target == whole, "two of {} make {}, got {}", half, whole, target)
