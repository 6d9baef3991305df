"""memref's globals, copies, casts and atomics as MLIR has them, and `memref.prefetch`."""

from xdsl.dialects.builtin import (
    BoolAttr,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntegerAttr,
    MemRefType,
    StringAttr,
    TensorType,
    UnitAttr,
    i32,
    i64,
)
from xdsl.ir import Attribute, Dialect, Operation
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.traits import MemoryAllocEffect, MemoryReadEffect, MemoryWriteEffect, SymbolOpInterface

from ..diagnostics import verify_that
from ..types import AnyNumber, element_type, number, scalar_of, shape_of
from .affine import REDUCTIONS
from .syntax import all_of_type, colon_type, indices, operands

ATOMIC_KINDS = REDUCTIONS
"""The generic form gives a kind by its position here."""


def may_have_one_shape(a: Attribute, b: Attribute) -> bool:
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
    source = operand_def(MemRefType)
    destination = operand_def(MemRefType)
    traits = traits_def(MemoryWriteEffect(), MemoryReadEffect())

    def verify_(self) -> None:
        a, b = self.operand_types
        fits = element_type(a) == element_type(b) and may_have_one_shape(a, b)
        verify_that(fits, "it cannot copy {} to {}", a, b)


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
    """Unlike MLIR's, it takes unsigned ints and `index` too. The kind says how ints compare."""

    name = "memref.atomic_rmw"
    value = operand_def()
    memref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    kind = prop_def(IntegerAttr)
    result = result_def()
    traits = traits_def(MemoryWriteEffect(), MemoryReadEffect())

    def verify_(self) -> None:
        type, buffer, given = self.value.type, self.memref.type, len(self.indices)
        verify_that(AnyNumber.test(type), "its value must be an int or a float, got {}", type)
        fits = type == element_type(buffer) == self.result.type
        verify_that(fits, "its value and its result must be elements of {}", buffer)
        message = "{} needs an index for each of its {} axes, got {}"
        verify_that(given == len(shape_of(buffer)), message, buffer, len(shape_of(buffer)), given)
        verify_that(0 <= number(self.kind) < len(ATOMIC_KINDS), "there is no kind {}", self.kind)
        kind = atomic_kind(self)
        suits = kind == "assign" or kind.endswith("f") == scalar_of(type).is_float
        verify_that(suits, "the kind {} cannot update {}", kind, type)


def atomic_kind(op: Operation) -> str:
    """Of a `memref.atomic_rmw`, in xDSL's class or in ours."""
    kind = op.properties["kind"]
    assert isinstance(kind, IntegerAttr)
    return ATOMIC_KINDS[number(kind)]


def _atomic(parser: Parser, op: type[Operation]) -> Operation:
    start, kind = parser.pos, parser.parse_identifier()
    if kind not in ATOMIC_KINDS:
        parser.raise_error(f"expected one of {', '.join(ATOMIC_KINDS)}", start)
    value = parser.parse_unresolved_operand()
    parser.parse_punctuation(",")
    buffer, position = parser.parse_unresolved_operand(), indices(parser, parser.Delimiter.SQUARE)
    attributes = parser.parse_optional_attr_dict()
    parser.parse_punctuation(":")
    type = parser.parse_function_type()
    return op.create(
        operands=[*parser.resolve_operands([value, buffer], type.inputs.data, start), *position],
        result_types=type.outputs.data,
        properties={"kind": IntegerAttr(ATOMIC_KINDS.index(kind), i64)},
        attributes=attributes,
    )


def _global(parser: Parser, op: type[Operation]) -> Operation:
    properties: dict[str, Attribute] = {}
    if (visibility := parser.parse_optional_str_literal()) is not None:
        properties["sym_visibility"] = StringAttr(visibility)
    if parser.parse_optional_keyword("constant"):
        properties["constant"] = UnitAttr()
    properties["sym_name"] = parser.parse_symbol_name()
    start, type = parser.pos, colon_type(parser)
    if not isinstance(type, MemRefType) or None in shape_of(type):
        parser.raise_error(f"memref.global: the type must be a static memref, got {type}", start)
    properties["type"] = type
    if parser.parse_optional_punctuation("="):
        if parser.parse_optional_keyword("uninitialized"):
            properties["initial_value"] = UnitAttr()
        else:
            parser.parse_keyword("dense")
            tensor = TensorType(type.element_type, type.get_shape())
            properties["initial_value"] = parser.parse_dense_int_or_fp_elements_attr(tensor)
    attributes = parser.parse_optional_attr_dict()
    if "alignment" in attributes:
        properties["alignment"] = attributes.pop("alignment")
    return op.create(properties=properties, attributes=attributes)


def _cast(parser: Parser, op: type[Operation]) -> Operation:
    given, attributes = operands(parser), parser.parse_optional_attr_dict()
    values = all_of_type(parser, given, colon_type(parser))
    parser.parse_keyword("to")
    return op.create(operands=values, result_types=[parser.parse_type()], attributes=attributes)


def _copy(parser: Parser, op: type[Operation]) -> Operation:
    start, given, attributes = parser.pos, operands(parser), parser.parse_optional_attr_dict()
    source = colon_type(parser)
    parser.parse_keyword("to")
    values = parser.resolve_operands(given, [source, parser.parse_type()], start)
    return op.create(operands=values, attributes=attributes)


def _rank(parser: Parser, op: type[Operation]) -> Operation:
    given, attributes = operands(parser), parser.parse_optional_attr_dict()
    values = all_of_type(parser, given, colon_type(parser))
    return op.create(operands=values, result_types=[IndexType()], attributes=attributes)


def _prefetch(parser: Parser, op: type[Operation]) -> Operation:
    def either(yes: str, no: str) -> Attribute:
        parser.parse_punctuation(",")
        return BoolAttr.from_bool(
            (parser.parse_optional_keyword(yes) or parser.parse_keyword(no)) == yes
        )

    buffer, position = parser.parse_unresolved_operand(), indices(parser, parser.Delimiter.SQUARE)
    properties = {"isWrite": either("write", "read")}
    parser.parse_punctuation(",")
    parser.parse_keyword("locality")
    with parser.in_angle_brackets():
        properties["localityHint"] = IntegerAttr(parser.parse_integer(), i32)
    properties["isDataCache"] = either("data", "instr")
    attributes = parser.parse_optional_attr_dict()
    values = [parser.resolve_operand(buffer, colon_type(parser)), *position]
    return op.create(operands=values, properties=properties, attributes=attributes)


MEMREF = Dialect("memref", [AtomicRMWOp, GlobalOp, CopyOp, PrefetchOp])

SYNTAX = {
    "memref.atomic_rmw": _atomic,
    "memref.cast": _cast,
    "memref.copy": _copy,
    "memref.global": _global,
    "memref.prefetch": _prefetch,
    "memref.rank": _rank,
}
