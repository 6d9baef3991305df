"""The ops of `vector` that xDSL lacks or defines too narrowly.

This module has `vector.print` and the ops that make or rearrange lanes. The others are in
`vector_memory.py` and `vector_reductions.py`.
"""

import math
import re
from abc import ABC
from collections.abc import Sequence
from typing import Any, ClassVar

from xdsl.dialects.builtin import (
    I64,
    ArrayAttr,
    DenseArrayBase,
    IndexType,
    IntegerAttr,
    StringAttr,
    VectorType,
    i1,
    i64,
)
from xdsl.ir import Attribute, Dialect, Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    ParsePropInAttrDict,
    VarConstraint,
    base,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.traits import Pure

from ..diagnostics import verify_that
from ..limits import MAX_LANES
from ..types import element_type
from . import vector_memory, vector_reductions
from .syntax import KeywordAttr, parse_colon_type, parse_operands, resolve_all
from .vector_shapes import numbers, shape, verify_vector


@irdl_attr_definition
class PunctuationAttr(KeywordAttr):
    name = "vector.punctuation"
    KEYWORDS = ("no_punctuation", "newline", "comma", "open", "close")


@irdl_op_definition
class PrintOp(IRDLOperation):
    name = "vector.print"
    source = opt_operand_def()
    punctuation = opt_prop_def(PunctuationAttr)
    stringLiteral = opt_prop_def(StringAttr)


def _verify_result(result: SSAValue, extents: Sequence[int], source: SSAValue) -> None:
    verify_vector("the result", result, extents, element_type(source.type))


def _verify_slice(op: "_PureOp", whole: SSAValue, offsets: list[int], sizes: Sequence[int]) -> None:
    """Checks a box of `sizes` at `offsets`, which both stand for the leading axes of `whole`."""
    strides: Any = op.properties["strides"]
    inside = len(offsets) == len(sizes) <= len(shape(whole)) and all(
        0 <= first < first + size <= n
        for first, size, n in zip(offsets, sizes, shape(whole), strict=False)
    )
    fits = inside and set(numbers(strides)) <= {1}
    verify_that(fits, "the slice must lie inside {}, with a stride of 1", whole.type)


def _verify_elements(elements: Sequence[SSAValue], vector: SSAValue) -> None:
    count, element = math.prod(shape(vector)), element_type(vector.type)
    fits = [x.type for x in elements] == [element] * count
    verify_that(fits, "{} consists of {} values of {}", vector.type, count, element)


def _verify_mask_sizes(count: int, mask: SSAValue) -> None:
    wanted = max(1, len(shape(mask)))
    verify_that(count == wanted, "{} needs {} sizes, got {}", mask.type, wanted, count)


class _PureOp(IRDLOperation, ABC):
    V: ClassVar = VarConstraint("V", base(VectorType))
    traits = traits_def(Pure())


@irdl_op_definition
class StepOp(_PureOp):
    name = "vector.step"
    result = result_def(VectorType.constr(IndexType()))
    assembly_format = "attr-dict `:` type($result)"


@irdl_op_definition
class ConstantMaskOp(_PureOp):
    name = "vector.constant_mask"
    mask_dim_sizes = prop_def(DenseArrayBase.constr(i64))
    result = result_def(VectorType.constr(i1))
    assembly_format = "$mask_dim_sizes attr-dict `:` type($result)"

    def verify_(self) -> None:
        _verify_mask_sizes(len(self.mask_dim_sizes), self.result)


@irdl_op_definition
class CreateMaskOp(_PureOp):
    name = "vector.create_mask"
    sizes = var_operand_def(IndexType)
    result = result_def(VectorType.constr(i1))
    assembly_format = "$sizes attr-dict `:` type($result)"

    def verify_(self) -> None:
        _verify_mask_sizes(len(self.sizes), self.result)


@irdl_op_definition
class BitcastOp(_PureOp):
    name = "vector.bitcast"
    source = operand_def(VectorType)
    result = result_def(VectorType)
    assembly_format = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_(self) -> None:
        def in_bits(x: SSAValue) -> tuple[int, ...]:
            *leading, last = shape(x) or (1,)
            return len(shape(x)), *leading, last * getattr(element_type(x.type), "bitwidth", 64)

        source, result = self.source, self.result
        message = "{} and {} must differ only in how their last axis is cut into lanes"
        verify_that(in_bits(source) == in_bits(result), message, source.type, result.type)


@irdl_op_definition
class FromElementsOp(_PureOp):
    name = "vector.from_elements"
    elements = var_operand_def()
    result = result_def(VectorType)

    def verify_(self) -> None:
        _verify_elements(self.elements, self.result)


@irdl_op_definition
class ToElementsOp(_PureOp):
    name = "vector.to_elements"
    source = operand_def(VectorType)
    elements = var_result_def()

    def verify_(self) -> None:
        _verify_elements(self.elements, self.source)


@irdl_op_definition
class ShapeCastOp(_PureOp):
    name = "vector.shape_cast"
    source = operand_def(VectorType)
    result = result_def(VectorType)
    assembly_format = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_(self) -> None:
        source, result = self.source, self.result
        _verify_result(result, shape(result), source)
        same_count = math.prod(shape(source)) == math.prod(shape(result))
        verify_that(
            same_count, "{} and {} differ in their number of lanes", source.type, result.type
        )


@irdl_op_definition
class InterleaveOp(_PureOp):
    name = "vector.interleave"
    lhs = operand_def(_PureOp.V)
    rhs = operand_def(_PureOp.V)
    result = result_def(VectorType)
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"

    def verify_(self) -> None:
        *leading, last = shape(self.lhs) or (1,)
        _verify_result(self.result, [*leading, 2 * last], self.lhs)


@irdl_op_definition
class DeinterleaveOp(_PureOp):
    name = "vector.deinterleave"
    source = operand_def(VectorType)
    even = result_def(_PureOp.V)
    odd = result_def(_PureOp.V)
    assembly_format = "$source attr-dict `:` type($source) `->` type($even)"

    def verify_(self) -> None:
        *leading, last = shape(self.even) or (1,)
        verify_vector("the source", self.source, [*leading, 2 * last], element_type(self.even.type))


@irdl_op_definition
class ExtractStridedSliceOp(_PureOp):
    name = "vector.extract_strided_slice"
    source = operand_def(VectorType)
    offsets = prop_def(ArrayAttr)
    sizes = prop_def(ArrayAttr)
    strides = prop_def(ArrayAttr)
    result = result_def(VectorType)
    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_(self) -> None:
        sizes = numbers(self.sizes)
        _verify_slice(self, self.source, numbers(self.offsets), sizes)
        _verify_result(self.result, [*sizes, *shape(self.source)[len(sizes) :]], self.source)


@irdl_op_definition
class InsertStridedSliceOp(_PureOp):
    name = "vector.insert_strided_slice"
    source = operand_def(VectorType)
    dest = operand_def(_PureOp.V)
    offsets = prop_def(ArrayAttr)
    strides = prop_def(ArrayAttr)
    result = result_def(_PureOp.V)
    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = "$source `,` $dest attr-dict `:` type($source) `into` type($dest)"

    def verify_(self) -> None:
        sizes = shape(self.source)
        missing = len(shape(self.dest)) - len(sizes)
        _verify_slice(self, self.dest, numbers(self.offsets), (1,) * missing + sizes)
        _verify_result(self.result, shape(self.dest), self.source)


@irdl_op_definition
class TransposeOp(_PureOp):
    name = "vector.transpose"
    source = operand_def(VectorType)
    permutation = prop_def(DenseArrayBase.constr(i64))
    result = result_def(VectorType)
    assembly_format = "$source `,` $permutation attr-dict `:` type($source) `to` type($result)"

    def verify_(self) -> None:
        extents, order = shape(self.source), self.permutation.get_values()
        is_permutation = sorted(order) == list(range(len(extents)))
        verify_that(is_permutation, "it must list each axis of {} once", self.source.type)
        _verify_result(self.result, [extents[axis] for axis in order], self.source)


@irdl_op_definition
class VScaleOp(_PureOp):
    name = "vector.vscale"
    result = result_def(IndexType)
    assembly_format = "attr-dict"


@irdl_op_definition
class ScalableExtractOp(_PureOp):
    name = "vector.scalable.extract"
    source = operand_def(VectorType)
    pos = prop_def(IntegerAttr[I64])
    result = result_def(VectorType)
    assembly_format = "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)"


@irdl_op_definition
class ScalableInsertOp(_PureOp):
    name = "vector.scalable.insert"
    source = operand_def(VectorType)
    dest = operand_def(_PureOp.V)
    pos = prop_def(IntegerAttr[I64])
    result = result_def(_PureOp.V)
    assembly_format = (
        "$source `,` $dest `[` $pos `]` attr-dict `:` type($source) `into` type($dest)"
    )


_RESULT = re.compile(r"%[\w$.-]+(:\d+)?\s*[,=]")
"""Matches the start of the next statement, which a `vector.print` of nothing must not take."""


def _parse_print(parser: Parser, op: type[Operation]) -> Operation:
    is_bare = _RESULT.match(parser.lexer.input.content, parser.pos)
    given = None if is_bare else parser.parse_optional_unresolved_operand()
    values = [] if given is None else [parser.resolve_operand(given, parse_colon_type(parser))]
    properties: dict[str, Attribute] = {}
    if parser.parse_optional_keyword("str"):
        properties["stringLiteral"] = StringAttr(parser.parse_str_literal())
    if parser.parse_optional_keyword("punctuation"):
        properties["punctuation"] = PunctuationAttr(PunctuationAttr.parse_parameter(parser))
    attributes = parser.parse_optional_attr_dict()
    return op.create(operands=values, properties=properties, attributes=attributes)


def _parse_from_elements(parser: Parser, op: type[Operation]) -> Operation:
    given = parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    type = parse_colon_type(parser)
    values = resolve_all(parser, given, element_type(type))
    return op.create(operands=values, result_types=[type], attributes=attributes)


def _parse_to_elements(parser: Parser, op: type[Operation]) -> Operation:
    start, given = parser.pos, parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    type = parse_colon_type(parser)
    count = type.element_count() if isinstance(type, VectorType) else 1
    if count > MAX_LANES:
        parser.raise_error(f"{op.name}: more than {MAX_LANES} results are not supported", start)
    types = [element_type(type)] * count
    values = resolve_all(parser, given, type)
    return op.create(operands=values, result_types=types, attributes=attributes)


VECTOR = Dialect(
    "vector",
    [
        BitcastOp,
        ConstantMaskOp,
        CreateMaskOp,
        DeinterleaveOp,
        ExtractStridedSliceOp,
        FromElementsOp,
        InsertStridedSliceOp,
        InterleaveOp,
        PrintOp,
        ScalableExtractOp,
        ScalableInsertOp,
        ShapeCastOp,
        StepOp,
        ToElementsOp,
        TransposeOp,
        VScaleOp,
        *vector_memory.OPS,
        *vector_reductions.OPS,
    ],
    [PunctuationAttr, vector_reductions.IteratorTypeAttr],
)

SYNTAX = {
    "vector.from_elements": _parse_from_elements,
    "vector.print": _parse_print,
    "vector.to_elements": _parse_to_elements,
    **vector_memory.SYNTAX,
    **vector_reductions.SYNTAX,
}
