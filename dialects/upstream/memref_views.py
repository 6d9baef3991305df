"""The ops of memref that give a buffer another shape or size, and which xDSL lacks or narrows."""

from xdsl.dialects.builtin import (
    AffineMapAttr,
    DenseArrayBase,
    IndexType,
    IntegerAttr,
    MemRefType,
    NoneAttr,
    UnrankedMemRefType,
    i64,
)
from xdsl.dialects.utils import DynamicIndexList
from xdsl.ir import Attribute, Operation
from xdsl.ir.affine import AffineDimExpr
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    ParsePropInAttrDict,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.traits import NoMemoryEffect

from ..diagnostics import verify_that
from ..tir.base import verify_same_elements
from ..types import AnyInt, element_type, shape_of
from .syntax import parse_colon_type

AnyMemRef = MemRefType | UnrankedMemRefType


def _verify_no_layout(*types: Attribute) -> None:
    for type in types:
        plain = not isinstance(type, MemRefType) or isinstance(type.layout, NoneAttr)
        verify_that(plain, "it needs a memref with no layout, got {}", type)


@irdl_op_definition
class ReinterpretCastOp(IRDLOperation):
    """As xDSL's, but its source may be unranked."""

    name = "memref.reinterpret_cast"
    source = operand_def(AnyMemRef)
    offsets = var_operand_def(IndexType)
    sizes = var_operand_def(IndexType)
    strides = var_operand_def(IndexType)
    static_offsets = prop_def(DenseArrayBase.constr(i64))
    static_sizes = prop_def(DenseArrayBase.constr(i64))
    static_strides = prop_def(DenseArrayBase.constr(i64))
    result = result_def(MemRefType)
    traits = traits_def(NoMemoryEffect())
    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    custom_directives = (DynamicIndexList,)
    assembly_format = (
        "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets)"
        "`` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes)"
        "`` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides)"
        "attr-dict `:` type($source) `to` type($result)"
    )

    def verify_(self) -> None:
        verify_same_elements(self.source.type, self.result.type)
        sizes, shape = self.static_sizes.get_values(), shape_of(self.result.type)
        agree = len(sizes) == len(shape) and all(
            m is None or n < 0 or m == n for m, n in zip(shape, sizes, strict=True)
        )
        verify_that(agree, "its sizes are not those of {}", self.result.type)


@irdl_op_definition
class ReallocOp(IRDLOperation):
    name = "memref.realloc"
    source = operand_def(MemRefType)
    size = opt_operand_def(IndexType)
    alignment = opt_prop_def(IntegerAttr)
    result = result_def(MemRefType)
    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)"

    def verify_(self) -> None:
        types = self.source.type, self.result.type
        verify_same_elements(*types)
        _verify_no_layout(*types)
        verify_that(all(len(shape_of(x)) == 1 for x in types), "its memrefs must have one axis")
        is_dynamic = shape_of(self.result.type) == (None,)
        message = "it takes a size if, and only if, that of its result is dynamic"
        verify_that(is_dynamic == (self.size is not None), message)


@irdl_op_definition
class ReshapeOp(IRDLOperation):
    name = "memref.reshape"
    source = operand_def(AnyMemRef)
    shape = operand_def(MemRefType)
    result = result_def(AnyMemRef)
    assembly_format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    def verify_(self) -> None:
        shape, result = self.shape.type, self.result.type
        verify_same_elements(self.source.type, result)
        _verify_no_layout(self.source.type, result)
        is_list = len(shape_of(shape)) == 1 and AnyInt.test(element_type(shape))
        verify_that(is_list, "its shape must be ints along one axis, got {}", shape)
        if isinstance(result, MemRefType):
            fits = shape_of(shape) == (len(shape_of(result)),)
            verify_that(fits, "{} must have an element for each axis of {}", shape, result)


@irdl_op_definition
class TransposeOp(IRDLOperation):
    name = "memref.transpose"
    source = operand_def(MemRefType)
    permutation = prop_def(AffineMapAttr)
    result = result_def(MemRefType)
    traits = traits_def(NoMemoryEffect())

    @property
    def axes(self) -> list[int]:
        """The axis of the source that each axis of the result is."""
        results = self.permutation.data.results
        return [x.position if isinstance(x, AffineDimExpr) else -1 for x in results]

    def verify_(self) -> None:
        verify_same_elements(self.source.type, self.result.type)
        rank = len(shape_of(self.source.type))
        verify_that(sorted(self.axes) == list(range(rank)), "its map must permute {} axes", rank)


def parse_transpose(parser: Parser, op: type[Operation]) -> Operation:
    """Parses `%m (i, j) -> (j, i) : memref<...> to memref<...>`."""
    source = parser.parse_unresolved_operand()
    properties = {"permutation": AffineMapAttr(parser.parse_affine_map())}
    attributes = parser.parse_optional_attr_dict()
    value = parser.resolve_operand(source, parse_colon_type(parser))
    parser.parse_keyword("to")
    types = [parser.parse_type()]
    return op.create(
        operands=[value], result_types=types, properties=properties, attributes=attributes
    )
