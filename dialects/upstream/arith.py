"""arith's casts, comparisons and selection on vectors, and the ops and flags that xDSL lacks."""

from abc import ABC
from typing import Any, ClassVar

from xdsl.dialects import arith
from xdsl.dialects.builtin import (
    AnyFloat,
    IndexType,
    IntegerAttr,
    IntegerType,
    TensorType,
    UnitAttr,
    VectorType,
    i1,
    i32,
    i64,
)
from xdsl.ir import Attribute, Dialect, Operation
from xdsl.irdl import (
    AnyAttr,
    IRDLOperation,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.traits import Pure

from ..diagnostics import verify_that
from .syntax import all_of_type, colon_type, operands

ROUNDING_MODES = ("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away")


def element(type: Any) -> Any:
    return type.element_type if isinstance(type, VectorType | TensorType) else type


def shaped_like(type: Any, element: Attribute) -> Attribute:
    if isinstance(type, VectorType):
        return VectorType(element, type.shape, type.scalable_dims)
    return TensorType(element, type.shape) if isinstance(type, TensorType) else element


def fast_math() -> Any:
    return prop_def(arith.FastMathFlagsAttr, default_value=arith.FastMathFlagsAttr("none"))


class _CastOp(IRDLOperation, ABC):
    input = operand_def()
    result = result_def()
    traits = traits_def(Pure())

    def verify_(self) -> None:
        source, target = self.input.type, self.result.type
        fits = shaped_like(source, element(target)) == target and self.casts(
            element(source), element(target)
        )
        verify_that(fits, "it cannot cast {} to {}", source, target)

    @staticmethod
    def casts(source: Any, target: Any) -> bool:
        raise NotImplementedError


def _widens(kind: Any, narrow: Any, wide: Any) -> bool:
    return isinstance(narrow, kind) and isinstance(wide, kind) and narrow.bitwidth < wide.bitwidth


def _crosses(source: Any, target: Any, first: Any, second: Any) -> bool:
    return isinstance(source, first) and isinstance(target, second)


_CASTS = {
    ("extsi", "extui"): lambda a, b: _widens(IntegerType, a, b),
    ("trunci",): lambda a, b: _widens(IntegerType, b, a),
    ("extf",): lambda a, b: _widens(AnyFloat, a, b),
    ("truncf",): lambda a, b: _widens(AnyFloat, b, a),
    ("sitofp", "uitofp"): lambda a, b: _crosses(a, b, IntegerType, AnyFloat),
    ("fptosi", "fptoui"): lambda a, b: _crosses(a, b, AnyFloat, IntegerType),
    ("index_cast", "index_castui"): lambda a, b: {type(a), type(b)} == {IntegerType, IndexType},
}
_CAST_OPS = [
    irdl_op_definition(
        type(f"{name.title()}Op", (_CastOp,), {"name": f"arith.{name}", "casts": staticmethod(f)})
    )
    for names, f in _CASTS.items()
    for name in names
]


class _ComparisonOp(IRDLOperation, ABC):
    T: ClassVar = VarConstraint("T", AnyAttr())
    PREDICATES: ClassVar[list[str]]
    COMPARES: ClassVar[Any]
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def()
    predicate = prop_def(IntegerAttr)
    traits = traits_def(Pure())

    def verify_(self) -> None:
        type, predicate = self.lhs.type, self.predicate.value.data
        verify_that(isinstance(element(type), self.COMPARES), "it cannot compare {}", type)
        verify_that(0 <= predicate < len(self.PREDICATES), "there is no predicate {}", predicate)
        mask = shaped_like(type, i1)
        verify_that(
            self.result.type == mask, "the result must be {}, got {}", mask, self.result.type
        )


@irdl_op_definition
class CmpiOp(_ComparisonOp):
    name = "arith.cmpi"
    PREDICATES: ClassVar = arith.CMPI_COMPARISON_OPERATIONS
    COMPARES: ClassVar = IntegerType | IndexType


@irdl_op_definition
class CmpfOp(_ComparisonOp):
    name = "arith.cmpf"
    PREDICATES: ClassVar = arith.CMPF_COMPARISON_OPERATIONS
    COMPARES: ClassVar = AnyFloat
    fastmath = fast_math()


@irdl_op_definition
class SelectOp(IRDLOperation):
    name = "arith.select"
    T: ClassVar = VarConstraint("T", AnyAttr())
    cond = operand_def()
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)
    traits = traits_def(Pure())

    def verify_(self) -> None:
        cond, type = self.cond.type, self.result.type
        verify_that(cond in (i1, shaped_like(type, i1)), "{} cannot choose a {}", cond, type)


@irdl_op_definition
class RemfOp(arith.FloatingPointLikeBinaryOperation):
    name = "arith.remf"
    traits = traits_def(Pure())


def _modifiers(parser: Parser) -> dict[str, Attribute]:
    """The flags after the operands, and then the attribute dictionary."""
    found: dict[str, Attribute] = {}
    if parser.parse_optional_keyword("exact"):
        found["isExact"] = UnitAttr()
    for number, mode in enumerate(ROUNDING_MODES):
        if parser.parse_optional_keyword(mode):
            found["roundingmode"] = IntegerAttr(number, i32)
    for keyword, name, flags in (
        ("overflow", "overflowFlags", arith.IntegerOverflowAttr),
        ("fastmath", "fastmath", arith.FastMathFlagsAttr),
    ):
        if parser.parse_optional_keyword(keyword):
            found[name] = flags.new(flags.parse_parameter(parser))
    return found | parser.parse_optional_attr_dict()


def _cast(parser: Parser, op: type[Operation]) -> Operation:
    given, attributes = operands(parser), _modifiers(parser)
    values = all_of_type(parser, given, colon_type(parser))
    parser.parse_keyword("to")
    return op.create(operands=values, result_types=[parser.parse_type()], attributes=attributes)


def _maybe_exact(parser: Parser, op: type[Operation]) -> Operation:
    given, attributes, type = operands(parser), _modifiers(parser), colon_type(parser)
    values = all_of_type(parser, given, type)
    return op.create(operands=values, result_types=[type], attributes=attributes)


def _comparison(parser: Parser, op: type[_ComparisonOp]) -> Operation:
    start, predicate = parser.pos, parser.parse_identifier_or_str_literal()
    if predicate not in op.PREDICATES:
        parser.raise_error(f"{op.name}: there is no predicate {predicate}", start)
    parser.parse_punctuation(",")
    given, attributes, type = operands(parser), _modifiers(parser), colon_type(parser)
    properties: dict[str, Attribute] = {
        "predicate": IntegerAttr(op.PREDICATES.index(predicate), i64)
    }
    if "fastmath" in attributes:
        properties["fastmath"] = attributes.pop("fastmath")
    return op.create(
        operands=all_of_type(parser, given, type),
        result_types=[shaped_like(type, i1)],
        properties=properties,
        attributes=attributes,
    )


def _select(parser: Parser, op: type[Operation]) -> Operation:
    (cond, *arms), attributes = operands(parser), parser.parse_optional_attr_dict()
    cond_type, type = i1, colon_type(parser)
    if parser.parse_optional_punctuation(","):
        cond_type, type = type, parser.parse_type()
    values = [parser.resolve_operand(cond, cond_type), *all_of_type(parser, arms, type)]
    return op.create(operands=values, result_types=[type], attributes=attributes)


ARITH = Dialect("arith", [*_CAST_OPS, CmpiOp, CmpfOp, SelectOp, RemfOp])

SYNTAX = {
    **{op.name: _cast for op in _CAST_OPS},
    **{f"arith.{name}": _maybe_exact for name in ("divsi", "divui", "shrsi", "shrui")},
    "arith.cmpi": _comparison,
    "arith.cmpf": _comparison,
    "arith.select": _select,
}
