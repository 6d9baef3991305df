"""The globals, copies, casts, atomics and hints of memref, as MLIR has them."""

from typing import cast

from xdsl.dialects.builtin import (
    AnyFloat,
    BoolAttr,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    StringAttr,
    TensorType,
    UnitAttr,
    i1,
    i64,
)
from xdsl.ir import Attribute, Dialect, Operation
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.traits import (
    HasParent,
    IsTerminator,
    MemoryAllocEffect,
    MemoryReadEffect,
    MemoryWriteEffect,
    NoMemoryEffect,
    SymbolOpInterface,
)

from ..diagnostics import verify_that
from ..tir.base import verify_index_count
from ..types import AnyNumber, AnyScalar, element_type, number, shape_of
from .affine import REDUCTIONS
from .memref_views import (
    AnyMemRef,
    ReallocOp,
    ReinterpretCastOp,
    ReshapeOp,
    TransposeOp,
    parse_transpose,
)
from .resources import ResourceParser
from .syntax import (
    parse_colon_type,
    parse_indices,
    parse_operands,
    parse_prefetch_hints,
    resolve_all,
)

ATOMIC_KINDS = REDUCTIONS
"""The kinds of atomic update. The generic form refers to one by its position here."""


def may_have_one_shape(a: Attribute, b: Attribute) -> bool:
    """Returns whether two memrefs have one rank, and no static extents that differ."""
    pairs = zip(shape_of(a), shape_of(b), strict=True)
    return len(shape_of(a)) == len(shape_of(b)) and all(m == n or None in (m, n) for m, n in pairs)


@irdl_op_definition
class GlobalOp(IRDLOperation):
    name = "memref.global"
    sym_name = prop_def(StringAttr)
    sym_visibility = opt_prop_def(StringAttr)
    type = prop_def(MemRefType)
    initial_value = opt_prop_def(UnitAttr | DenseIntOrFPElementsAttr)
    constant = opt_prop_def(UnitAttr)
    alignment = opt_prop_def(IntegerAttr)
    traits = traits_def(SymbolOpInterface(), MemoryAllocEffect())


@irdl_op_definition
class CopyOp(IRDLOperation):
    name = "memref.copy"
    source = operand_def(AnyMemRef)
    destination = operand_def(AnyMemRef)
    traits = traits_def(MemoryWriteEffect(), MemoryReadEffect())

    def verify_(self) -> None:
        a, b = self.operand_types
        are_ranked = isinstance(a, MemRefType) and isinstance(b, MemRefType)
        fits = element_type(a) == element_type(b) and (not are_ranked or may_have_one_shape(a, b))
        verify_that(fits, "it cannot copy {} to {}", a, b)


@irdl_op_definition
class RankOp(IRDLOperation):
    name = "memref.rank"
    source = operand_def(AnyMemRef)
    rank = result_def(IndexType)
    traits = traits_def(NoMemoryEffect())


@irdl_op_definition
class ExtractAlignedPointerOp(IRDLOperation):
    name = "memref.extract_aligned_pointer_as_index"
    source = operand_def(AnyMemRef)
    aligned_pointer = result_def(IndexType)
    traits = traits_def(NoMemoryEffect())
    assembly_format = "$source `:` type($source) `->` type($aligned_pointer) attr-dict"


@irdl_op_definition
class MemorySpaceCastOp(IRDLOperation):
    name = "memref.memory_space_cast"
    source = operand_def(AnyMemRef)
    dest = result_def(AnyMemRef)
    traits = traits_def(NoMemoryEffect())


@irdl_op_definition
class DistinctObjectsOp(IRDLOperation):
    name = "memref.distinct_objects"
    memrefs = var_operand_def(MemRefType)
    distinct = var_result_def(MemRefType)
    traits = traits_def(NoMemoryEffect())

    def verify_(self) -> None:
        message = "its results must have the types of its operands"
        verify_that(self.operand_types == self.result_types, message)


@irdl_op_definition
class PrefetchOp(IRDLOperation):
    name = "memref.prefetch"
    memref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    isWrite = prop_def(BoolAttr)
    localityHint = prop_def(IntegerAttr)
    isDataCache = prop_def(BoolAttr)


@irdl_op_definition
class AtomicRMWOp(IRDLOperation):
    """An atomic read-modify-write, which unlike MLIR's takes unsigned ints and `index` too.

    Its kind, and not its type, says whether ints compare as signed.
    """

    name = "memref.atomic_rmw"
    value = operand_def()
    memref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    kind = prop_def(IntegerAttr)
    result = result_def()
    traits = traits_def(MemoryWriteEffect(), MemoryReadEffect())

    def verify_(self) -> None:
        type, buffer, given = self.value.type, self.memref.type, len(self.indices)
        is_number = AnyNumber.test(type) or (isinstance(type, IntegerType) and type != i1)
        verify_that(is_number, "its value must be an int or a float, got {}", type)
        fits = type == element_type(buffer) == self.result.type
        verify_that(fits, "its value and its result must be elements of {}", buffer)
        verify_index_count(buffer, given)
        verify_that(0 <= number(self.kind) < len(ATOMIC_KINDS), "there is no kind {}", self.kind)
        kind = atomic_kind(self)
        suits = kind == "assign" or kind.endswith("f") == isinstance(type, AnyFloat)
        verify_that(suits, "the kind {} cannot update {}", kind, type)


@irdl_op_definition
class GenericAtomicRMWOp(IRDLOperation):
    """An atomic update by a body. It declares no effects, so a loop around it is not threaded."""

    name = "memref.generic_atomic_rmw"
    memref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    result = result_def(AnyScalar)
    body = region_def("single_block")

    def verify_(self) -> None:
        element, block = element_type(self.memref.type), self.body.block
        verify_index_count(self.memref.type, len(self.indices))
        yielded = block.last_op.operand_types if isinstance(block.last_op, AtomicYieldOp) else ()
        fits = block.arg_types == yielded == self.result_types == (element,)
        verify_that(fits, "its body must take and yield one {}, which is its result", element)


@irdl_op_definition
class AtomicYieldOp(IRDLOperation):
    name = "memref.atomic_yield"
    value = operand_def()
    traits = traits_def(IsTerminator(), HasParent(GenericAtomicRMWOp))
    assembly_format = "$value attr-dict `:` type($value)"


def atomic_kind(op: Operation) -> str:
    """Returns the kind of a `memref.atomic_rmw`, whether it has xDSL's class or ours."""
    kind = op.properties["kind"]
    assert isinstance(kind, IntegerAttr)
    return ATOMIC_KINDS[number(kind)]


def _parse_atomic(parser: Parser, op: type[Operation]) -> Operation:
    start = parser.pos
    kind = parser.parse_identifier()
    if kind not in ATOMIC_KINDS:
        parser.raise_error(f"expected one of {', '.join(ATOMIC_KINDS)}", start)
    value = parser.parse_unresolved_operand()
    parser.parse_punctuation(",")
    buffer = parser.parse_unresolved_operand()
    position = parse_indices(parser, parser.Delimiter.SQUARE)
    attributes = parser.parse_optional_attr_dict()
    parser.parse_punctuation(":")
    type = parser.parse_function_type()
    return op.create(
        operands=[*parser.resolve_operands([value, buffer], type.inputs.data, start), *position],
        result_types=type.outputs.data,
        properties={"kind": IntegerAttr(ATOMIC_KINDS.index(kind), i64)},
        attributes=attributes,
    )


def _parse_generic_atomic(parser: Parser, op: type[Operation]) -> Operation:
    buffer = parser.parse_unresolved_operand()
    position = parse_indices(parser, parser.Delimiter.SQUARE)
    type = parse_colon_type(parser)
    return op.create(
        operands=[parser.resolve_operand(buffer, type), *position],
        result_types=[element_type(type)],
        regions=[parser.parse_region()],
        attributes=parser.parse_optional_attr_dict(),
    )


def _parse_distinct(parser: Parser, op: type[Operation]) -> Operation:
    start, given = parser.pos, parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    parser.parse_punctuation(":")
    types = parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)
    values = parser.resolve_operands(given, types, start)
    return op.create(operands=values, result_types=types, attributes=attributes)


def _parse_global(parser: Parser, op: type[Operation]) -> Operation:
    properties: dict[str, Attribute] = {}
    if (visibility := parser.parse_optional_str_literal()) is not None:
        properties["sym_visibility"] = StringAttr(visibility)
    if parser.parse_optional_keyword("constant"):
        properties["constant"] = UnitAttr()
    properties["sym_name"] = parser.parse_symbol_name()
    start = parser.pos
    type = parse_colon_type(parser)
    if not isinstance(type, MemRefType) or None in shape_of(type):
        parser.raise_error(f"memref.global: the type must be a static memref, got {type}", start)
    properties["type"] = type
    if parser.parse_optional_punctuation("="):
        if parser.parse_optional_keyword("uninitialized"):
            properties["initial_value"] = UnitAttr()
        else:
            tensor = TensorType(type.element_type, type.get_shape())
            properties["initial_value"] = cast(ResourceParser, parser).parse_elements(tensor)
    attributes = parser.parse_optional_attr_dict()
    if "alignment" in attributes:
        properties["alignment"] = attributes.pop("alignment")
    return op.create(properties=properties, attributes=attributes)


def _parse_cast(parser: Parser, op: type[Operation]) -> Operation:
    given = parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    values = resolve_all(parser, given, parse_colon_type(parser))
    parser.parse_keyword("to")
    return op.create(operands=values, result_types=[parser.parse_type()], attributes=attributes)


def _parse_copy(parser: Parser, op: type[Operation]) -> Operation:
    start = parser.pos
    given = parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    source = parse_colon_type(parser)
    parser.parse_keyword("to")
    values = parser.resolve_operands(given, [source, parser.parse_type()], start)
    return op.create(operands=values, attributes=attributes)


def _parse_rank(parser: Parser, op: type[Operation]) -> Operation:
    given = parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    values = resolve_all(parser, given, parse_colon_type(parser))
    return op.create(operands=values, result_types=[IndexType()], attributes=attributes)


def _parse_prefetch(parser: Parser, op: type[Operation]) -> Operation:
    buffer = parser.parse_unresolved_operand()
    position = parse_indices(parser, parser.Delimiter.SQUARE)
    properties = parse_prefetch_hints(parser)
    attributes = parser.parse_optional_attr_dict()
    values = [parser.resolve_operand(buffer, parse_colon_type(parser)), *position]
    return op.create(operands=values, properties=properties, attributes=attributes)


MEMREF = Dialect(
    "memref",
    [
        AtomicRMWOp,
        AtomicYieldOp,
        CopyOp,
        DistinctObjectsOp,
        ExtractAlignedPointerOp,
        GenericAtomicRMWOp,
        GlobalOp,
        MemorySpaceCastOp,
        PrefetchOp,
        RankOp,
        ReallocOp,
        ReinterpretCastOp,
        ReshapeOp,
        TransposeOp,
    ],
)

SYNTAX = {
    "memref.atomic_rmw": _parse_atomic,
    "memref.cast": _parse_cast,
    "memref.copy": _parse_copy,
    "memref.distinct_objects": _parse_distinct,
    "memref.generic_atomic_rmw": _parse_generic_atomic,
    "memref.global": _parse_global,
    "memref.memory_space_cast": _parse_cast,
    "memref.prefetch": _parse_prefetch,
    "memref.rank": _parse_rank,
    "memref.transpose": parse_transpose,
}
