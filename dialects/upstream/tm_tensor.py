"""The ops of torch-mlir's own dialect, which it writes for what linalg cannot express."""

from abc import ABC

from xdsl.dialects.builtin import BoolAttr, DenseArrayBase, IntegerAttr, TensorType, i64
from xdsl.ir import Attribute, Dialect, Operation
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    irdl_op_definition,
    prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.traits import IsTerminator, NoMemoryEffect

from .lists import parse_group
from .syntax import parse_arrow_types


class _OpWithBody(IRDLOperation, ABC):
    inputs = var_operand_def(TensorType)
    outputs = var_operand_def(TensorType)
    res = var_result_def(TensorType)
    body = region_def("single_block")
    irdl_options = (AttrSizedOperandSegments(as_property=True),)


@irdl_op_definition
class ScanOp(_OpWithBody):
    name = "tm_tensor.scan"
    dimension = prop_def(IntegerAttr)
    inclusive = prop_def(BoolAttr)


@irdl_op_definition
class ScatterOp(_OpWithBody):
    name = "tm_tensor.scatter"
    dimension_map = prop_def(DenseArrayBase.constr(i64))
    unique_indices = prop_def(BoolAttr, default_value=BoolAttr.from_bool(True))


@irdl_op_definition
class SortOp(_OpWithBody):
    name = "tm_tensor.sort"
    dimension = prop_def(IntegerAttr)


@irdl_op_definition
class YieldOp(IRDLOperation):
    name = "tm_tensor.yield"
    values = var_operand_def()
    traits = traits_def(IsTerminator(), NoMemoryEffect())
    assembly_format = "attr-dict ($values^ `:` type($values))?"


def _parse(parser: Parser, op: type[_OpWithBody]) -> Operation:
    """Parses `dimension(1) inclusive(true) ins(...) outs(...) { ... } -> ...`, or the like."""
    attributes, names = parser.parse_optional_attr_dict(), op.get_irdl_definition().properties
    properties: dict[str, Attribute] = {k: attributes.pop(k) for k in names if k in attributes}
    for key in names:
        if parser.parse_optional_keyword(key):
            with parser.in_parens():
                properties[key] = parser.parse_attribute()
    return op.build(
        operands=[parse_group(parser, "ins"), parse_group(parser, "outs")],
        properties=properties,
        attributes=attributes,
        regions=[parser.parse_region()],
        result_types=[parse_arrow_types(parser)],
    )


TM_TENSOR = Dialect("tm_tensor", [ScanOp, ScatterOp, SortOp, YieldOp])

SYNTAX = {op.name: _parse for op in (ScanOp, ScatterOp, SortOp)}
