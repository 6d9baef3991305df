"""This op defines a constant scalar or vector.

It parses and prints its own value, because xDSL rounds a float twice, lets 200 pass as an i8, and
corrupts the infinities and negative zeros of a vector.
"""

import re
from typing import Any, Self, cast

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, FloatAttr, IntegerAttr, i1
from xdsl.ir import Attribute, OpResult, SSAValue
from xdsl.irdl import irdl_op_definition, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import ConstantLike

from ...support.memo import cached_by_identity
from .. import literals
from ..diagnostics import verify_that
from ..literals import Value, constant_text
from ..scalars import Number, Scalar
from ..traits import Arity, Pure, Vectorizable
from ..types import Must, ValueLike, is_value, lanes_of, scalar_of
from ..upstream.dense import from_hex
from ..upstream.syntax import parse_pattern
from .base import TirOp

__all__ = ["ConstantOp"]

_LANE = re.compile(rf"(?:{literals.DIGITS.pattern}|true|false)(?![\w.])")
_CONSTANTS = (IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr)


@irdl_op_definition
class ConstantOp(TirOp):
    """Returns a constant: `255 : ui8`, `true` or `dense<[0x7F800000, -0.0]> : vector<2xf32>`.

    Hex is a bit pattern for floats and a value for ints. A literal outside its type's range
    is an error.
    """

    name = "tir.constant"
    value = prop_def(Must("a number or a dense vector", lambda attr: isinstance(attr, _CONSTANTS)))
    result = result_def(ValueLike)
    traits = traits_def(Arity(0), Pure(), Vectorizable(), ConstantLike())

    @classmethod
    def of(cls, value: Value, type: Attribute) -> Self:
        """Creates a constant of `type`. A scalar `value` fills every lane of a vector."""
        properties = {"value": literals.attribute_of(value, type)}
        return cls.create(result_types=[type], properties=properties)

    def verify_(self) -> None:
        value, type = cast(Any, self.value), self.result.type
        verify_that(value.type == type, "the value is {} but the result is {}", value.type, type)
        if isinstance(value, IntegerAttr):
            fits = value.value.data == scalar_of(type).wrap(value.value.data) or type == i1
            verify_that(fits, "{} is out of range for {}", value.value.data, type)
        elif isinstance(value, DenseIntOrFPElementsAttr):
            verify_that(len(value) == lanes_of(type), "{} values cannot fill {}", len(value), type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        is_dense = parser.parse_optional_keyword("dense") is not None
        is_list = False
        hex_string: str | None = None
        lanes: list[tuple[str, int]] = []
        if is_dense:
            with parser.in_angle_brackets():
                if (hex_string := parser.parse_optional_str_literal()) is None:
                    listed = parser.parse_optional_comma_separated_list(
                        parser.Delimiter.SQUARE, lambda: _parse_lane(parser)
                    )
                    is_list = listed is not None
                    lanes = [_parse_lane(parser)] if listed is None else listed
        else:
            lanes = [_parse_lane(parser)]
        attributes = parser.parse_optional_attr_dict()
        if parser.parse_optional_punctuation(":"):
            type = parser.parse_type()
        elif not is_dense and lanes[0][0] in ("true", "false"):
            type = i1
        else:
            parser.raise_error("tir.constant needs a type, as in `tir.constant 1 : i32`", start)

        if not is_value(type):
            parser.raise_error(f"tir.constant: the type must be {ValueLike.be}, got {type}", start)
        if is_dense != (lanes_of(type) is not None):
            parser.raise_error("tir.constant: write dense<...> for a vector, and only then", start)
        if is_list and len(lanes) != lanes_of(type):
            parser.raise_error(f"tir.constant: {len(lanes)} values cannot fill {type}", start)
        if hex_string is None:
            values = [_read_lane(parser, *lane, scalar_of(type)) for lane in lanes]
            op = cls.of(tuple(values) if is_list else values[0], type)
        else:
            try:
                op = cls.of(literals.value_of(from_hex(hex_string, type)), type)
            except ValueError as error:
                parser.raise_error(f"tir.constant: {error}", start)
        op.attributes |= attributes
        return op

    def print(self, printer: Printer) -> None:
        type = self.result.type
        printer.print_string(" " + constant_text(literals.value_of(self.value), scalar_of(type)))
        printer.print_op_attributes(self.attributes)
        if type != i1:
            printer.print_string(" : ")
            printer.print_attribute(type)


def _parse_lane(parser: Parser) -> tuple[str, int]:
    """Returns the text of a number and its offset. MLIR's lexer would split `1e-5` and `-inf`."""
    start = parser.pos
    text = parse_pattern(parser, _LANE)
    if text is None:
        parser.raise_error("tir.constant: expected a number, true or false")
    return text, start


def _read_lane(parser: Parser, text: str, position: int, scalar: Scalar) -> Number:
    try:
        return literals.read(text, scalar)
    except ValueError as error:
        parser.raise_error(f"tir.constant: {error}", position)


_value_of = cached_by_identity(literals.value_of)


def constant_value(value: SSAValue) -> Value | None:
    """Returns the value of `value` if a constant op of any dialect defines it, or else None."""
    if type(owner := value.owner) is ConstantOp:  # By far the most common, and so tried first.
        return _value_of(owner.properties["value"])
    if not isinstance(value, OpResult) or "value" not in value.op.properties:
        return None
    if value.op.operands or not is_value(value.type):
        return None
    attribute = value.op.properties.get("value")
    if (
        value.op.has_trait(ConstantLike, value_if_unregistered=False)
        and isinstance(attribute, _CONSTANTS)
        and attribute.get_type() == value.type
    ):
        return _value_of(attribute)
    return None


def constant_int(value: SSAValue) -> int | None:
    """Returns the value of a constant scalar int or bool, or None for any other `value`."""
    known = constant_value(value)
    return known if isinstance(known, int) else None
