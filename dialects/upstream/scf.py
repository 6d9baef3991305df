"""The custom forms of scf that xDSL cannot read, or reads only in part."""

from xdsl.dialects import scf
from xdsl.dialects.builtin import DenseArrayBase, IndexType, UnitAttr, i1, i64
from xdsl.ir import Dialect, Operation, Region
from xdsl.parser import Parser

from .syntax import arrow_types, body, indices, operands


def _for(parser: Parser, op: type[Operation]) -> Operation:
    is_unsigned, parsed = parser.parse_optional_keyword("unsigned"), op.parse(parser)
    if is_unsigned:
        parsed.attributes["unsignedCmp"] = UnitAttr()
    return parsed


def _if(parser: Parser, op: type[scf.IfOp]) -> Operation:
    cond, types, then = parser.parse_operand(i1), arrow_types(parser), body(parser, scf.YieldOp)
    otherwise = body(parser, scf.YieldOp) if parser.parse_optional_keyword("else") else Region()
    return op(cond, types, then, otherwise, parser.parse_optional_attr_dict())


def _execute_region(parser: Parser, op: type[Operation]) -> Operation:
    types = arrow_types(parser)
    flags = {"no_inline": UnitAttr()} if parser.parse_optional_keyword("no_inline") else {}
    region = body(parser, scf.YieldOp)
    attributes = parser.parse_optional_attr_dict() | flags
    return op.create(result_types=types, regions=[region], attributes=attributes)


def _index_switch(parser: Parser, op: type[Operation]) -> Operation:
    value, attributes = parser.parse_operand(IndexType()), parser.parse_optional_attr_dict()
    types, cases, regions = arrow_types(parser), list[int](), list[Region]()
    while parser.parse_optional_keyword("case"):
        cases.append(parser.parse_integer())
        regions.append(body(parser, scf.YieldOp))
    parser.parse_keyword("default")
    return op.create(
        operands=[value],
        result_types=types,
        properties={"cases": DenseArrayBase.from_list(i64, cases)},
        attributes=attributes,
        regions=[body(parser, scf.YieldOp), *regions],
    )


def _parallel(parser: Parser, op: type[scf.ParallelOp]) -> Operation:
    variables = parser.parse_comma_separated_list(
        parser.Delimiter.PAREN, lambda: parser.parse_argument(expect_type=False)
    )
    parser.parse_punctuation("=")
    begins = indices(parser, parser.Delimiter.PAREN)
    parser.parse_keyword("to")
    ends = indices(parser, parser.Delimiter.PAREN)
    parser.parse_keyword("step")
    steps, start, given = indices(parser, parser.Delimiter.PAREN), parser.pos, []
    if parser.parse_optional_keyword("init"):
        with parser.in_parens():
            given = operands(parser)
    initial = parser.resolve_operands(given, arrow_types(parser), start)
    region = body(parser, scf.ReduceOp, [variable.resolve(IndexType()) for variable in variables])
    parsed = op(begins, ends, steps, region, initial)
    parsed.attributes |= parser.parse_optional_attr_dict()
    return parsed


SCF = Dialect("scf")

SYNTAX = {
    "scf.execute_region": _execute_region,
    "scf.for": _for,
    "scf.if": _if,
    "scf.index_switch": _index_switch,
    "scf.parallel": _parallel,
}
