"""The casts, comparisons and selection of arith on vectors, and ops and flags that xDSL lacks."""

from abc import ABC
from collections.abc import Callable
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
from .dense import HugeSplat
from .syntax import parse_colon_type, parse_operands, resolve_all

ROUNDING_MODES = ("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away")


def _element_of(type: Any) -> Any:
    return type.element_type if isinstance(type, VectorType | TensorType) else type


def shaped_like(type: Any, element: Attribute) -> Attribute:
    """Returns a vector or tensor of `element` with the shape of `type`, or else `element`."""
    if isinstance(type, VectorType):
        return VectorType(element, type.shape, type.scalable_dims)
    return TensorType(element, type.shape) if isinstance(type, TensorType) else element


def fast_math_property() -> Any:
    """Returns the definition of an op's `fastmath` property, which is `none` by default."""
    return prop_def(arith.FastMathFlagsAttr, default_value=arith.FastMathFlagsAttr("none"))


class _CastOp(IRDLOperation, ABC):
    """A cast of a scalar, or of each element of a vector or a tensor."""

    input = operand_def()
    result = result_def()
    traits = traits_def(Pure())

    def verify_(self) -> None:
        source, target = self.input.type, self.result.type
        same_shape = shaped_like(source, _element_of(target)) == target
        fits = same_shape and _CASTS[self.name](_element_of(source), _element_of(target))
        verify_that(fits, "it cannot cast {} to {}", source, target)


def _widens(kind: Any, narrow: Any, wide: Any) -> bool:
    return isinstance(narrow, kind) and isinstance(wide, kind) and narrow.bitwidth < wide.bitwidth


def _is_int_to_float(source: Attribute, target: Attribute) -> bool:
    return isinstance(source, IntegerType) and isinstance(target, AnyFloat)


def _is_to_or_from_index(source: Attribute, target: Attribute) -> bool:
    return {type(source), type(target)} == {IntegerType, IndexType}


_CASTS: dict[str, Callable[[Attribute, Attribute], bool]] = {
    "arith.extsi": lambda source, target: _widens(IntegerType, source, target),
    "arith.extui": lambda source, target: _widens(IntegerType, source, target),
    "arith.trunci": lambda source, target: _widens(IntegerType, target, source),
    "arith.extf": lambda source, target: _widens(AnyFloat, source, target),
    "arith.truncf": lambda source, target: _widens(AnyFloat, target, source),
    "arith.sitofp": _is_int_to_float,
    "arith.uitofp": _is_int_to_float,
    "arith.fptosi": lambda source, target: _is_int_to_float(target, source),
    "arith.fptoui": lambda source, target: _is_int_to_float(target, source),
    "arith.index_cast": _is_to_or_from_index,
    "arith.index_castui": _is_to_or_from_index,
}
"""Maps the name of each cast to a test of the element types that it converts between."""

_CAST_OPS = [
    irdl_op_definition(type(f"{name.removeprefix('arith.').title()}Op", (_CastOp,), {"name": name}))
    for name in _CASTS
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
        verify_that(isinstance(_element_of(type), self.COMPARES), "it cannot compare {}", type)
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
    fastmath = fast_math_property()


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


def _parse_modifiers(parser: Parser) -> dict[str, Attribute]:
    """Parses the flags after the operands, and then the attribute dictionary."""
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


def _parse_cast(parser: Parser, op: type[Operation]) -> Operation:
    given = parse_operands(parser)
    attributes = _parse_modifiers(parser)
    values = resolve_all(parser, given, parse_colon_type(parser))
    parser.parse_keyword("to")
    return op.create(operands=values, result_types=[parser.parse_type()], attributes=attributes)


def _parse_maybe_exact(parser: Parser, op: type[Operation]) -> Operation:
    given = parse_operands(parser)
    attributes = _parse_modifiers(parser)
    type = parse_colon_type(parser)
    values = resolve_all(parser, given, type)
    return op.create(operands=values, result_types=[type], attributes=attributes)


def _parse_comparison(parser: Parser, op: type[_ComparisonOp]) -> Operation:
    start = parser.pos
    predicate = parser.parse_identifier_or_str_literal()
    if predicate not in op.PREDICATES:
        parser.raise_error(f"{op.name}: there is no predicate {predicate}", start)
    parser.parse_punctuation(",")
    given = parse_operands(parser)
    attributes = _parse_modifiers(parser)
    type = parse_colon_type(parser)
    properties: dict[str, Attribute] = {
        "predicate": IntegerAttr(op.PREDICATES.index(predicate), i64)
    }
    if "fastmath" in attributes:
        properties["fastmath"] = attributes.pop("fastmath")
    return op.create(
        operands=resolve_all(parser, given, type),
        result_types=[shaped_like(type, i1)],
        properties=properties,
        attributes=attributes,
    )


def _parse_select(parser: Parser, op: type[Operation]) -> Operation:
    cond, *arms = parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    cond_type = i1
    type = parse_colon_type(parser)
    if parser.parse_optional_punctuation(","):
        cond_type = type
        type = parser.parse_type()
    values = [parser.resolve_operand(cond, cond_type), *resolve_all(parser, arms, type)]
    return op.create(operands=values, result_types=[type], attributes=attributes)


ARITH = Dialect("arith", [*_CAST_OPS, CmpiOp, CmpfOp, SelectOp, RemfOp])


def _parse_constant(parser: Parser, op: type[Operation]) -> Operation:
    """Reads a huge splat as a `tensor.generate`, since xDSL's attribute stores each element."""
    try:
        return op.parse(parser)
    except HugeSplat as splat:
        from .tensor import generate_splat  # It is slow to import.

        return generate_splat(arith.ConstantOp(splat.element), splat.type)


SYNTAX = {
    "arith.constant": _parse_constant,
    **{op.name: _parse_cast for op in _CAST_OPS},
    **{f"arith.{name}": _parse_maybe_exact for name in ("divsi", "divui", "shrsi", "shrui")},
    "arith.cmpi": _parse_comparison,
    "arith.cmpf": _parse_comparison,
    "arith.select": _parse_select,
}
