"""The ops on one-dimensional vectors that xDSL lacks, and all of `vector.print`."""

import re
from abc import ABC
from typing import ClassVar

from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    IndexType,
    MemRefType,
    StringAttr,
    VectorType,
    i64,
)
from xdsl.ir import Attribute, Dialect, Operation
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
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure

from ..types import element_type
from .syntax import KeywordAttr, parse_colon_type, parse_operands, resolve_all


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
    result = result_def(VectorType)
    assembly_format = "$mask_dim_sizes attr-dict `:` type($result)"


@irdl_op_definition
class FromElementsOp(_PureOp):
    name = "vector.from_elements"
    elements = var_operand_def()
    result = result_def(VectorType)


@irdl_op_definition
class ToElementsOp(_PureOp):
    name = "vector.to_elements"
    source = operand_def(VectorType)
    elements = var_result_def()


@irdl_op_definition
class ShapeCastOp(_PureOp):
    name = "vector.shape_cast"
    source = operand_def(VectorType)
    result = result_def(VectorType)
    assembly_format = "$source attr-dict `:` type($source) `to` type($result)"


@irdl_op_definition
class InterleaveOp(_PureOp):
    name = "vector.interleave"
    lhs = operand_def(_PureOp.V)
    rhs = operand_def(_PureOp.V)
    result = result_def(VectorType)
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"


@irdl_op_definition
class DeinterleaveOp(_PureOp):
    name = "vector.deinterleave"
    source = operand_def(VectorType)
    even = result_def(_PureOp.V)
    odd = result_def(_PureOp.V)
    assembly_format = "$source attr-dict `:` type($source) `->` type($even)"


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


_INDEXED = (
    "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict "
    "`:` type($base) `,` type($offsets) `,` type($mask) `,` type($value)"
)
_PACKED = (
    "$base `[` $indices `]` `,` $mask `,` $value attr-dict "
    "`:` type($base) `,` type($mask) `,` type($value)"
)


@irdl_op_definition
class GatherOp(IRDLOperation):
    name = "vector.gather"
    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    offsets = operand_def(VectorType)
    mask = operand_def(VectorType)
    value = operand_def(VectorType)
    result = result_def(VectorType)
    traits = traits_def(MemoryReadEffect())
    assembly_format = f"{_INDEXED} `into` type($result)"


@irdl_op_definition
class ScatterOp(IRDLOperation):
    name = "vector.scatter"
    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    offsets = operand_def(VectorType)
    mask = operand_def(VectorType)
    value = operand_def(VectorType)
    traits = traits_def(MemoryWriteEffect())
    assembly_format = _INDEXED


@irdl_op_definition
class ExpandLoadOp(IRDLOperation):
    name = "vector.expandload"
    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    mask = operand_def(VectorType)
    value = operand_def(VectorType)
    result = result_def(VectorType)
    traits = traits_def(MemoryReadEffect())
    assembly_format = f"{_PACKED} `into` type($result)"


@irdl_op_definition
class CompressStoreOp(IRDLOperation):
    name = "vector.compressstore"
    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    mask = operand_def(VectorType)
    value = operand_def(VectorType)
    traits = traits_def(MemoryWriteEffect())
    assembly_format = _PACKED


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
    given = parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    type = parse_colon_type(parser)
    types = [element_type(type)] * (type.element_count() if isinstance(type, VectorType) else 1)
    values = resolve_all(parser, given, type)
    return op.create(operands=values, result_types=types, attributes=attributes)


VECTOR = Dialect(
    "vector",
    [
        CompressStoreOp,
        ConstantMaskOp,
        DeinterleaveOp,
        ExpandLoadOp,
        ExtractStridedSliceOp,
        FromElementsOp,
        GatherOp,
        InsertStridedSliceOp,
        InterleaveOp,
        PrintOp,
        ScatterOp,
        ShapeCastOp,
        StepOp,
        ToElementsOp,
    ],
    [PunctuationAttr],
)

SYNTAX = {
    "vector.from_elements": _parse_from_elements,
    "vector.print": _parse_print,
    "vector.to_elements": _parse_to_elements,
}
