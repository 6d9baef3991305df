"""These ops serve vectorised code: moves between lanes, dot products and masked accesses."""

from collections.abc import Sequence
from typing import ClassVar

from xdsl.dialects.builtin import i1, i8, i16, i32
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    VarConstraint,
    irdl_op_definition,
    operand_def,
    result_def,
    traits_def,
    var_operand_def,
)

from ..diagnostics import verify_that
from ..traits import Arity, Pure, Read, Update
from ..types import (
    AnyBuffer,
    AnyVector,
    Must,
    element_type,
    index,
    is_vector,
    lanes_of,
    ui8,
    with_element,
)
from .base import OPERANDS, SIGNATURE, STATEMENT, BuiltinOp, ValueOp, verify_index_count

__all__ = ["DotAddOp", "MaskedLoadOp", "MaskedStoreOp", "PermuteOp"]


def _vector_of(*elements: Attribute) -> Must:
    names = " or ".join(map(str, elements))
    return Must(f"a vector of {names}", lambda t: is_vector(t) and element_type(t) in elements)


@irdl_op_definition
class PermuteOp(ValueOp):
    """Returns a vector whose lane i is lane `positions[i]` of x, modulo the lanes of x."""

    name = "tir.permute"
    x = operand_def(AnyVector)
    positions = operand_def(_vector_of(i32))
    result = result_def(AnyVector)
    traits = traits_def(Arity(2), Pure())
    assembly_format = f"{OPERANDS} {SIGNATURE}"

    def verify_(self) -> None:
        wanted = with_element(self.positions.type, element_type(self.x.type))
        verify_that(self.result.type == wanted, "it gives {}, got {}", wanted, self.result.type)


@irdl_op_definition
class DotAddOp(ValueOp):
    """Adds to lane i of `total` the dot product of group i of the lanes of a and of b.

    A group is the two or four neighbouring lanes that fill 32 bits. The sum wraps.
    """

    name = "tir.dot_add"
    T: ClassVar = VarConstraint("T", _vector_of(i32))
    total = operand_def(T)
    a = operand_def(_vector_of(i8, ui8, i16))
    b = operand_def(_vector_of(i8, i16))
    result = result_def(T)
    traits = traits_def(Arity(3), Pure())
    assembly_format = f"{OPERANDS} {SIGNATURE}"

    def verify_(self) -> None:
        group = 2 if element_type(self.b.type) == i16 else 4
        lanes, a, b = group * (lanes_of(self.total.type) or 1), self.a.type, self.b.type
        same_width = (element_type(a) == i16) == (element_type(b) == i16)
        fits = same_width and lanes_of(a) == lanes_of(b) == lanes
        verify_that(fits, "a and b must each be {} lanes of one width, got {} and {}", lanes, a, b)


def _verify_access(
    value: SSAValue, buffer: SSAValue, mask: SSAValue, indices: Sequence[SSAValue]
) -> None:
    wanted = with_element(mask.type, element_type(buffer.type))
    verify_that(value.type == wanted, "this mask and buffer move {}, got {}", wanted, value.type)
    verify_index_count(buffer.type, len(indices))
    choices = index, with_element(mask.type, index)
    for position in indices:
        message = "an index must be {} or {}, got {}"
        verify_that(position.type in choices, message, *choices, position.type)


@irdl_op_definition
class MaskedLoadOp(BuiltinOp):
    """Loads the lanes that are on in `mask`. The others are 0, and touch no memory.

    If every index is a scalar, the lanes lie side by side along the last axis. Otherwise each lane
    takes its own index from those that are vectors.
    """

    name = "tir.masked_load"
    buffer = operand_def(AnyBuffer)
    mask = operand_def(_vector_of(i1))
    indices = var_operand_def()
    result = result_def(AnyVector)
    traits = traits_def(Arity(2, or_more=True), Read())

    def verify_(self) -> None:
        _verify_access(self.result, self.buffer, self.mask, self.indices)


@irdl_op_definition
class MaskedStoreOp(BuiltinOp):
    """Stores the lanes that are on in `mask`, lowest first, where `tir.masked_load` would load."""

    name = "tir.masked_store"
    value = operand_def(AnyVector)
    buffer = operand_def(AnyBuffer)
    mask = operand_def(_vector_of(i1))
    indices = var_operand_def()
    traits = traits_def(Arity(3, or_more=True), Update())
    assembly_format = STATEMENT

    def verify_(self) -> None:
        _verify_access(self.value, self.buffer, self.mask, self.indices)
