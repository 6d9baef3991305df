"""The ops of linalg that are not one nest of loops: `pack`, `unpack` and `softmax`."""

from xdsl.dialects.builtin import DenseArrayBase, IndexType, IntegerAttr, TensorType, i64
from xdsl.ir import Attribute, Operation
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser

from .lists import parse_group, parse_mixed_list, parse_numbers
from .syntax import parse_arrow_types, parse_colon_type


@irdl_op_definition
class PackOp(IRDLOperation):
    name = "linalg.pack"
    source = operand_def()
    dest = operand_def()
    padding_value = opt_operand_def()
    inner_tiles = var_operand_def(IndexType)
    outer_dims_perm = opt_prop_def(DenseArrayBase.constr(i64))
    inner_dims_pos = prop_def(DenseArrayBase.constr(i64))
    static_inner_tiles = prop_def(DenseArrayBase.constr(i64))
    result = var_result_def(TensorType)
    irdl_options = (AttrSizedOperandSegments(as_property=True),)


@irdl_op_definition
class UnpackOp(IRDLOperation):
    name = "linalg.unpack"
    source = operand_def()
    dest = operand_def()
    inner_tiles = var_operand_def(IndexType)
    outer_dims_perm = opt_prop_def(DenseArrayBase.constr(i64))
    inner_dims_pos = prop_def(DenseArrayBase.constr(i64))
    static_inner_tiles = prop_def(DenseArrayBase.constr(i64))
    result = var_result_def(TensorType)


@irdl_op_definition
class SoftmaxOp(IRDLOperation):
    name = "linalg.softmax"
    source = operand_def()
    dest = operand_def()
    dimension = prop_def(IntegerAttr)
    result = var_result_def(TensorType)


def parse_packing(parser: Parser, op: type[IRDLOperation]) -> Operation:
    """Parses the custom form of `pack` or `unpack`."""
    source, properties = parser.parse_unresolved_operand(), dict[str, Attribute]()
    padding = [parse_group(parser, "padding_value")] if op is PackOp else []
    if parser.parse_optional_keyword("outer_dims_perm"):
        parser.parse_punctuation("=")
        properties["outer_dims_perm"] = parse_numbers(parser)
    parser.parse_keyword("inner_dims_pos")
    parser.parse_punctuation("=")
    properties["inner_dims_pos"] = parse_numbers(parser)
    parser.parse_keyword("inner_tiles")
    parser.parse_punctuation("=")
    tiles, properties["static_inner_tiles"] = parse_mixed_list(parser, parser.Delimiter.SQUARE)
    parser.parse_keyword("into")
    dest = parser.parse_unresolved_operand()
    attributes = parser.parse_optional_attr_dict()
    arrays = [parser.resolve_operand(source, parse_colon_type(parser))]
    parser.parse_punctuation("->")
    arrays.append(parser.resolve_operand(dest, type := parser.parse_type()))
    return op.build(
        operands=[*arrays, *padding, tiles],
        result_types=[[type] if isinstance(type, TensorType) else []],
        properties=properties,
        attributes=attributes,
    )


def parse_softmax(parser: Parser, op: type[Operation]) -> Operation:
    """Parses the custom form of `softmax`."""
    attributes = parser.parse_optional_attr_dict()
    parser.parse_keyword("dimension")
    with parser.in_parens():
        axis = IntegerAttr(parser.parse_integer(), i64)
    return op.create(
        operands=[*parse_group(parser, "ins"), *parse_group(parser, "outs")],
        result_types=parse_arrow_types(parser),
        properties={"dimension": axis},
        attributes=attributes,
    )
