"""The ops of the tensor dialect that xDSL lacks, or whose dynamic extents it refuses.

Their shapes are checked where they are lowered, together with the extents that are dynamic.
"""

from xdsl.dialects import tensor
from xdsl.dialects.builtin import DenseArrayBase, IndexType, TensorType, UnitAttr, i64
from xdsl.dialects.utils.dynamic_index_list import DynamicIndexList
from xdsl.dialects.utils.reshape_ops_utils import ContiguousArrayOfIntArray
from xdsl.ir import Block, Dialect, Operation, Region
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.traits import NoMemoryEffect, RecursiveMemoryEffect

from ..diagnostics import verify_that
from .lists import parse_numbers
from .syntax import parse_colon_type, parse_indices

Numbers = DenseArrayBase.constr(i64)


@irdl_op_definition
class BitcastOp(IRDLOperation):
    name = "tensor.bitcast"
    source = operand_def()
    dest = result_def()
    traits = traits_def(NoMemoryEffect())
    assembly_format = "$source attr-dict `:` type($source) `to` type($dest)"


@irdl_op_definition
class RankOp(IRDLOperation):
    name = "tensor.rank"
    tensor = operand_def()
    result = result_def(IndexType)
    traits = traits_def(NoMemoryEffect())
    assembly_format = "$tensor attr-dict `:` type($tensor)"


@irdl_op_definition
class ReshapeOp(IRDLOperation):
    name = "tensor.reshape"
    source = operand_def()
    shape = operand_def(TensorType)
    result = result_def()
    traits = traits_def(NoMemoryEffect())
    assembly_format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"


@irdl_op_definition
class ExpandShapeOp(IRDLOperation):
    """Unlike xDSL's op, this one can expand a tensor that has no axes."""

    name = "tensor.expand_shape"
    src = operand_def(TensorType)
    output_shape = var_operand_def(IndexType)
    reassociation = prop_def(ContiguousArrayOfIntArray())
    static_output_shape = prop_def(Numbers)
    result = result_def(TensorType)
    traits = traits_def(NoMemoryEffect())
    custom_directives = (DynamicIndexList,)
    assembly_format = (
        "$src $reassociation `output_shape` "
        "custom<DynamicIndexList>($output_shape, $static_output_shape) "
        "attr-dict `:` type($src) `into` type($result)"
    )


@irdl_op_definition
class GenerateOp(IRDLOperation):
    name = "tensor.generate"
    dynamic_extents = var_operand_def(IndexType)
    result = result_def(TensorType)
    body = region_def("single_block")
    traits = traits_def(RecursiveMemoryEffect())
    assembly_format = "$dynamic_extents $body attr-dict `:` type($result)"


def generate_splat(constant: Operation, type: TensorType) -> GenerateOp:
    """Returns an op that fills a tensor with the one element of a constant that has no axes."""
    element = tensor.ExtractOp(constant.results[0], [], type.element_type)
    ops = [constant, element, tensor.YieldOp(element)]
    block = Block(ops, arg_types=[IndexType()] * type.get_num_dims())
    return GenerateOp.create(result_types=[type], regions=[Region(block)])


@irdl_op_definition
class PadOp(IRDLOperation):
    name = "tensor.pad"
    source = operand_def(TensorType)
    low = var_operand_def(IndexType)
    high = var_operand_def(IndexType)
    static_low = prop_def(Numbers)
    static_high = prop_def(Numbers)
    nofold = opt_prop_def(UnitAttr)
    region = region_def("single_block")
    result = result_def(TensorType)
    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    traits = traits_def(RecursiveMemoryEffect())
    custom_directives = (DynamicIndexList,)
    assembly_format = tensor.PadOp.assembly_format


@irdl_op_definition
class GatherOp(IRDLOperation):
    name = "tensor.gather"
    source = operand_def(TensorType)
    indices = operand_def(TensorType)
    gather_dims = prop_def(Numbers)
    unique = opt_prop_def(UnitAttr)
    result = result_def(TensorType)
    traits = traits_def(NoMemoryEffect())


@irdl_op_definition
class ScatterOp(IRDLOperation):
    name = "tensor.scatter"
    source = operand_def(TensorType)
    dest = operand_def(TensorType)
    indices = operand_def(TensorType)
    scatter_dims = prop_def(Numbers)
    unique = opt_prop_def(UnitAttr)
    result = result_def(TensorType)
    traits = traits_def(NoMemoryEffect())


@irdl_op_definition
class ParallelInsertSliceOp(IRDLOperation):
    name = "tensor.parallel_insert_slice"
    source = operand_def(TensorType)
    dest = operand_def(TensorType)
    offsets = var_operand_def(IndexType)
    sizes = var_operand_def(IndexType)
    strides = var_operand_def(IndexType)
    static_offsets = prop_def(Numbers)
    static_sizes = prop_def(Numbers)
    static_strides = prop_def(Numbers)
    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    custom_directives = (DynamicIndexList,)
    assembly_format = tensor.InsertSliceOp.assembly_format

    def verify_(self) -> None:
        parent = self.parent_op()
        is_placed = parent is None or parent.name == "scf.forall.in_parallel"
        verify_that(is_placed, "it must stand in an scf.forall.in_parallel")


def _parse_empty(parser: Parser, op: type[Operation]) -> Operation:
    extents = parse_indices(parser, parser.Delimiter.PAREN)
    attributes = parser.parse_optional_attr_dict()
    type = parse_colon_type(parser)
    return op.create(operands=extents, result_types=[type], attributes=attributes)


def _parse_gather_or_scatter(parser: Parser, op: type[Operation]) -> Operation:
    """Parses `%a into %b[%indices] scatter_dims([0]) unique : ...`. A gather has no `into`."""
    start, given = parser.pos, [parser.parse_unresolved_operand()]
    if op is ScatterOp:
        parser.parse_keyword("into")
        given.append(parser.parse_unresolved_operand())
    with parser.in_square_brackets():
        given.append(parser.parse_unresolved_operand())
    key = parser.parse_keyword("scatter_dims" if op is ScatterOp else "gather_dims")
    with parser.in_parens():
        axes = parse_numbers(parser)
    flags = {"unique": UnitAttr()} if parser.parse_optional_keyword("unique") else {}
    attributes = parser.parse_optional_attr_dict()
    parser.parse_punctuation(":")
    type = parser.parse_function_type()
    return op.create(
        operands=parser.resolve_operands(given, type.inputs.data, start),
        result_types=type.outputs.data,
        properties={key: axes, **flags},
        attributes=attributes,
    )


TENSOR = Dialect(
    "tensor",
    [
        BitcastOp,
        ExpandShapeOp,
        GatherOp,
        GenerateOp,
        PadOp,
        ParallelInsertSliceOp,
        RankOp,
        ReshapeOp,
        ScatterOp,
    ],
)

SYNTAX = {
    "tensor.empty": _parse_empty,
    "tensor.gather": _parse_gather_or_scatter,
    "tensor.scatter": _parse_gather_or_scatter,
}
