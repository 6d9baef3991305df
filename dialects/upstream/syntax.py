"""Parsers for the phrases that the custom forms of several ops share."""

import re
from abc import ABC
from collections.abc import Sequence
from typing import ClassVar

from xdsl.dialects.builtin import BoolAttr, IndexType, IntegerAttr, i32
from xdsl.ir import Attribute, Block, Data, Operation, Region, SSAValue
from xdsl.parser import AttrParser, Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.traits import IsTerminator


class KeywordAttr(Data[str], ABC):
    """An attribute that is one of a fixed set of keywords, written `#dialect.name<keyword>`."""

    KEYWORDS: ClassVar[tuple[str, ...]]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        with parser.in_angle_brackets():
            start, keyword = parser.pos, parser.parse_identifier()
        if keyword not in cls.KEYWORDS:
            parser.raise_error(f"expected one of {', '.join(cls.KEYWORDS)}", start)
        return keyword

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")


def parse_pattern(parser: Parser, pattern: re.Pattern[str]) -> str | None:
    """Returns the raw text that `pattern` matches next, if any, and moves past it."""
    match = pattern.match(parser.lexer.input.content, parser.pos)
    if match is None:
        return None
    parser._resume_from(match.end())
    return match[0]


def parse_operands(parser: Parser) -> list[UnresolvedOperand]:
    """Parses `%a, %b`."""
    return parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_unresolved_operand)


def resolve_all(
    parser: Parser, given: Sequence[UnresolvedOperand], type: Attribute
) -> list[SSAValue]:
    """Resolves operands that all have one type."""
    return [parser.resolve_operand(operand, type) for operand in given]


def parse_indices(parser: Parser, delimiter: Parser.Delimiter) -> list[SSAValue]:
    """Parses `(%i, %j)` or `[%i, %j]`."""
    return parser.parse_comma_separated_list(delimiter, lambda: parser.parse_operand(IndexType()))


def parse_colon_type(parser: Parser) -> Attribute:
    """Parses `: i32`."""
    parser.parse_punctuation(":")
    return parser.parse_type()


def parse_arrow_types(parser: Parser) -> list[Attribute]:
    """Parses `-> i32`, `-> (i32, f32)`, `-> i32, f32` or nothing."""
    if not parser.parse_optional_punctuation("->"):
        return []
    types = parser.parse_optional_comma_separated_list(parser.Delimiter.PAREN, parser.parse_type)
    if types is None:
        return parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)
    return list(types)


def parse_prefetch_hints(parser: Parser) -> dict[str, Attribute]:
    """Parses `, read, locality<3>, data` as the properties of a prefetch."""

    def either(yes: str, no: str) -> Attribute:
        parser.parse_punctuation(",")
        if parser.parse_optional_keyword(yes):
            return BoolAttr.from_bool(True)
        parser.parse_keyword(no)
        return BoolAttr.from_bool(False)

    properties = {"isWrite": either("write", "read")}
    parser.parse_punctuation(",")
    parser.parse_keyword("locality")
    with parser.in_angle_brackets():
        properties["localityHint"] = IntegerAttr(parser.parse_integer(), i32)
    properties["isDataCache"] = either("data", "instr")
    return properties


def parse_body(
    parser: Parser, terminator: type[Operation], arguments: Sequence[Parser.Argument] | None = None
) -> Region:
    """Parses a region, and adds its terminator if the text leaves that out."""
    region = parser.parse_region(arguments)
    if not region.blocks:
        region.add_block(Block())
    last = region.blocks[-1].last_op
    if last is None or not last.has_trait(IsTerminator):
        region.blocks[-1].add_op(terminator.create())
    return region
