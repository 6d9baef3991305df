"""These ops make and read tensors, which are arrays that never change.

The `tensor` and `linalg` dialects, and `T.compute`, are all rewritten as these few. An op that
makes a tensor takes each of its extents as an operand, the static ones too.
"""

from collections.abc import Iterator, Sequence
from typing import Self

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    ParsePropInAttrDict,
    irdl_op_definition,
    operand_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer

from ..diagnostics import verify_that
from ..traits import Arity, CallArgument, Pure, PureCall, PureRegions, Read
from ..types import (
    AnyBuffer,
    AnyTensor,
    Index,
    Must,
    ValueLike,
    element_type,
    index,
    lanes_of,
    shape_of,
)
from .base import RESULT_ONLY, BuiltinOp, TirOp, verify_index_count, verify_same_elements
from .constant import constant_int
from .control import EndsInYield, print_body, verify_region

__all__ = [
    "ComputeOp",
    "TensorConstantOp",
    "TensorDimOp",
    "TensorEmptyOp",
    "TensorLoadOp",
    "TensorPasteOp",
    "TensorReshapeOp",
    "TensorStoreOp",
    "ToBufferOp",
    "ToTensorOp",
]

NEGATIVE_EXTENT = "a tensor cannot have the negative extent {}"
OTHER_COUNT = "the new extents do not multiply to {}, the number of the tensor's elements"


def out_of_bounds(tensor: SSAValue, axis: int, span: int = 1) -> str:
    """Returns an `IndexError`'s message, with a `{}` for the index and one for the extent."""
    owner = f" of %{tensor.name_hint}" if tensor.name_hint else ""
    subject = "index {} is" if span == 1 else f"{span} lanes from index {{}} are"
    return f"{subject} out of bounds for axis {axis}{owner}, whose extent is {{}}"


def _verify_extents(extents: Sequence[SSAValue], type: Attribute) -> None:
    """Checks that there is an extent for each axis, and a constant one for each static axis."""
    shape = shape_of(type)
    verify_that(len(extents) == len(shape), "{} needs {} extents", type, len(shape))
    for axis, (given, static) in enumerate(zip(extents, shape, strict=True)):
        agrees = static is None or constant_int(given) == static
        verify_that(agrees, "the extent of axis {} must be the constant {}", axis, static)


def _verify_same_shape(a: Attribute, b: Attribute) -> None:
    verify_same_elements(a, b)
    verify_that(shape_of(a) == shape_of(b), "{} and {} have different shapes", a, b)


def _verify_access(tensor: Attribute, indices: int, value: Attribute) -> None:
    verify_index_count(tensor, indices)
    verify_same_elements(tensor, value)
    verify_that(indices or not lanes_of(value), "{} has no axis for the lanes to lie along", tensor)


@irdl_op_definition
class ComputeOp(TirOp):
    """Returns the tensor whose element at each position is what the body yields for it.

    The body may read and assert, and runs for the positions in any order. A negative extent raises
    `ValueError`.
    """

    name = "tir.compute"
    extents = var_operand_def(Index)
    result = result_def(AnyTensor)
    body = region_def()
    traits = traits_def(Arity(0, or_more=True), PureRegions(), EndsInYield())

    def axes(self) -> Iterator[tuple[SSAValue, SSAValue]]:
        """Yields the index and the extent of each axis."""
        return zip(self.body.block.args, self.extents, strict=True)

    def verify_(self) -> None:
        _verify_extents(self.extents, self.result.type)
        element = element_type(self.result.type)
        verify_region(self.body, "body", takes=[index] * len(self.extents), yields=[element])

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def parse_axis() -> tuple[Parser.Argument, SSAValue]:
            variable = parser.parse_argument(expect_type=False).resolve(index)
            parser.parse_keyword("in")
            return variable, parser.parse_operand(index)

        axes = parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_axis)
        parser.parse_punctuation("->")
        type = parser.parse_type()
        body = parser.parse_region([variable for variable, _ in axes])
        return cls.create(
            operands=[extent for _, extent in axes],
            result_types=[type],
            attributes=parser.parse_optional_attr_dict(),
            regions=[body],
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        with printer.in_parens():
            printer.print_list(
                self.axes(), lambda axis: printer.print_list(axis, printer.print_ssa_value, " in ")
            )
        printer.print_string(f" -> {self.result.type}")
        print_body(printer, self.body)
        printer.print_op_attributes(self.attributes)


@irdl_op_definition
class TensorConstantOp(TirOp):
    """Returns a tensor whose elements are known, such as a model's weights."""

    name = "tir.tensor_constant"
    value = prop_def(Must("a dense tensor", lambda x: isinstance(x, DenseIntOrFPElementsAttr)))
    result = result_def(AnyTensor)
    traits = traits_def(Arity(0), Pure())
    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = RESULT_ONLY

    def verify_(self) -> None:
        given, type = self.value.type, self.result.type
        verify_that(given == type, "the value is {} but the result is {}", given, type)


@irdl_op_definition
class TensorEmptyOp(BuiltinOp):
    """Returns a tensor of zeros, for other ops to fill. A negative extent raises `ValueError`."""

    name = "tir.tensor_empty"
    extents = var_operand_def(Index)
    result = result_def(AnyTensor)
    traits = traits_def(Arity(0, or_more=True), PureCall())

    def verify_(self) -> None:
        _verify_extents(self.extents, self.result.type)


@irdl_op_definition
class TensorDimOp(BuiltinOp):
    """Returns the extent of a tensor along an axis, which is a constant."""

    name = "tir.tensor_dim"
    tensor = operand_def(AnyTensor)
    axis = operand_def(Index)
    result = result_def(Index)
    traits = traits_def(Arity(2), Pure())

    def verify_(self) -> None:
        rank = len(shape_of(self.tensor.type))
        exists = constant_int(self.axis) in range(rank)
        verify_that(exists, "the axis must be a constant below {}", rank)


@irdl_op_definition
class TensorLoadOp(BuiltinOp):
    """Returns an element of a tensor, or a vector of neighbours along its last axis.

    An index that is out of bounds raises `IndexError`.
    """

    name = "tir.tensor_load"
    tensor = operand_def(AnyTensor)
    indices = var_operand_def(Index)
    result = result_def(ValueLike)
    traits = traits_def(Arity(1, or_more=True), PureCall())

    def verify_(self) -> None:
        _verify_access(self.tensor.type, len(self.indices), self.result.type)


@irdl_op_definition
class TensorStoreOp(BuiltinOp):
    """Returns a tensor with an element replaced, or with neighbours along its last axis.

    An index that is out of bounds raises `IndexError`.
    """

    name = "tir.tensor_store"
    value = operand_def(ValueLike)
    tensor = operand_def(AnyTensor)
    indices = var_operand_def(Index)
    result = result_def(AnyTensor)
    traits = traits_def(Arity(2, or_more=True), PureCall())

    def verify_(self) -> None:
        _verify_access(self.tensor.type, len(self.indices), self.value.type)
        _verify_same_shape(self.tensor.type, self.result.type)


@irdl_op_definition
class TensorPasteOp(BuiltinOp):
    """Returns a tensor with a box of its elements replaced by `part`, which has as many axes.

    `placement` holds an offset for each axis, and then a step for each. Along an axis, index i of
    the part goes to offset + i · step. A position out of bounds raises `IndexError`. If a step is
    0, the last element to go to a position stays there.
    """

    name = "tir.tensor_paste"
    part = operand_def(AnyTensor)
    tensor = operand_def(AnyTensor)
    placement = var_operand_def(Index)
    result = result_def(AnyTensor)
    traits = traits_def(Arity(2, or_more=True), PureCall())

    @property
    def offsets(self) -> Sequence[SSAValue]:
        return self.placement[: len(self.placement) // 2]

    @property
    def steps(self) -> Sequence[SSAValue]:
        return self.placement[len(self.placement) // 2 :]

    def verify_(self) -> None:
        rank = len(shape_of(self.tensor.type))
        verify_that(len(shape_of(self.part.type)) == rank, "the part must have {} axes", rank)
        verify_that(len(self.placement) == 2 * rank, "it needs {} offsets and as many steps", rank)
        verify_same_elements(self.part.type, self.tensor.type)
        _verify_same_shape(self.tensor.type, self.result.type)


@irdl_op_definition
class TensorReshapeOp(BuiltinOp):
    """Returns the same elements, in row-major order, under other extents.

    It raises `ValueError` if an extent is negative, or if the number of elements would change.
    """

    name = "tir.tensor_reshape"
    tensor = operand_def(AnyTensor)
    extents = var_operand_def(Index)
    result = result_def(AnyTensor)
    traits = traits_def(Arity(1, or_more=True), PureCall())

    def verify_(self) -> None:
        _verify_extents(self.extents, self.result.type)
        verify_same_elements(self.tensor.type, self.result.type)


@irdl_op_definition
class ToTensorOp(BuiltinOp):
    """Returns what a buffer holds now. Later stores to the buffer do not change the tensor."""

    name = "tir.to_tensor"
    buffer = operand_def(AnyBuffer)
    result = result_def(AnyTensor)
    traits = traits_def(Arity(1), Read())

    def verify_(self) -> None:
        _verify_same_shape(self.buffer.type, self.result.type)


@irdl_op_definition
class ToBufferOp(BuiltinOp):
    """Returns a new buffer that holds a tensor's elements, as `memref.alloc` and a copy would."""

    name = "tir.to_buffer"
    tensor = operand_def(AnyTensor)
    result = result_def(AnyBuffer)
    traits = traits_def(Arity(1), CallArgument())

    def verify_(self) -> None:
        _verify_same_shape(self.tensor.type, self.result.type)


TAKE_EXTENTS = (ComputeOp, TensorEmptyOp, TensorReshapeOp)
"""The ops whose operands `extents` are those of their result."""
