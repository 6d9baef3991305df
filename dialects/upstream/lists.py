"""Parsers for the lists that the custom forms of ops on whole arrays share."""

from typing import Any

from xdsl.dialects.builtin import DYNAMIC_INDEX, DenseArrayBase, IndexType, i64
from xdsl.dialects.utils import parse_dynamic_index_list_without_types
from xdsl.ir import SSAValue
from xdsl.parser import Parser

from .syntax import parse_operands, resolve_all


def parse_numbers(parser: Parser) -> DenseArrayBase[Any]:
    """Parses `[1, 0]`."""
    numbers = parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parser.parse_integer)
    return DenseArrayBase.from_list(i64, numbers)


def parse_mixed_list(
    parser: Parser, delimiter: Parser.Delimiter
) -> tuple[list[SSAValue], DenseArrayBase[Any]]:
    """Parses `[4, %n]`. Returns its values, and its numbers with a marker for each value."""
    given, numbers = parse_dynamic_index_list_without_types(
        parser, DYNAMIC_INDEX, delimiter=delimiter
    )
    return resolve_all(parser, given, IndexType()), DenseArrayBase.from_list(i64, numbers)


def parse_group(parser: Parser, keyword: str) -> list[SSAValue]:
    """Parses `ins(%a, %b : f32, memref<4xf32>)` or the like for another keyword, if it is there."""
    start = parser.pos
    if not parser.parse_optional_keyword(keyword):
        return []
    with parser.in_parens():
        if parser._current_token.text == ")":
            return []
        given = parse_operands(parser)
        parser.parse_punctuation(":")
        types = parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)
    return list(parser.resolve_operands(given, types, start))
