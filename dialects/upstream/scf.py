"""The custom forms of scf that xDSL cannot read, or reads only in part."""

from xdsl.dialects import scf
from xdsl.dialects.builtin import DenseArrayBase, IndexType, UnitAttr, i1, i64
from xdsl.dialects.utils import parse_assignment
from xdsl.ir import Dialect, Operation, Region, SSAValue
from xdsl.parser import Parser

from .syntax import parse_arrow_types, parse_body, parse_indices, parse_operands, resolve_all


def _parse_assignments(parser: Parser) -> tuple[list[Parser.Argument], list[SSAValue]]:
    """Parses `(%x = %a, %y = %b) -> (f32, f32)`: the arguments of a region, and their values."""
    start = parser.pos
    pairs = parser.parse_comma_separated_list(
        parser.Delimiter.PAREN, lambda: parse_assignment(parser)
    )
    types = parse_arrow_types(parser)
    values = parser.resolve_operands([value for _, value in pairs], types, start)
    return [x.resolve(type) for (x, _), type in zip(pairs, types, strict=True)], list(values)


def _parse_for(parser: Parser, op: type[scf.ForOp]) -> Operation:
    flags = {"unsignedCmp": UnitAttr()} if parser.parse_optional_keyword("unsigned") else {}
    variable, begin = parse_assignment(parser)
    parser.parse_keyword("to")
    end = parser.parse_unresolved_operand()
    parser.parse_keyword("step")
    step = parser.parse_unresolved_operand()
    carries = parser.parse_optional_keyword("iter_args")
    arguments, initial = _parse_assignments(parser) if carries else ([], [])
    counter = parser.parse_type() if parser.parse_optional_punctuation(":") else IndexType()
    first, last, stride = resolve_all(parser, [begin, end, step], counter)
    body = parse_body(parser, scf.YieldOp, [variable.resolve(counter), *arguments])
    parsed = op(first, last, stride, initial, body)
    parsed.attributes |= parser.parse_optional_attr_dict() | flags
    return parsed


def _parse_if(parser: Parser, op: type[scf.IfOp]) -> Operation:
    cond = parser.parse_operand(i1)
    types = parse_arrow_types(parser)
    then = parse_body(parser, scf.YieldOp)
    has_else = parser.parse_optional_keyword("else")
    otherwise = parse_body(parser, scf.YieldOp) if has_else else Region()
    return op(cond, types, then, otherwise, parser.parse_optional_attr_dict())


def _parse_execute_region(parser: Parser, op: type[Operation]) -> Operation:
    types = parse_arrow_types(parser)
    flags = {"no_inline": UnitAttr()} if parser.parse_optional_keyword("no_inline") else {}
    region = parse_body(parser, scf.YieldOp)
    attributes = parser.parse_optional_attr_dict() | flags
    return op.create(result_types=types, regions=[region], attributes=attributes)


def _parse_index_switch(parser: Parser, op: type[Operation]) -> Operation:
    value = parser.parse_operand(IndexType())
    attributes = parser.parse_optional_attr_dict()
    types = parse_arrow_types(parser)
    cases: list[int] = []
    regions: list[Region] = []
    while parser.parse_optional_keyword("case"):
        cases.append(parser.parse_integer())
        regions.append(parse_body(parser, scf.YieldOp))
    parser.parse_keyword("default")
    return op.create(
        operands=[value],
        result_types=types,
        properties={"cases": DenseArrayBase.from_list(i64, cases)},
        attributes=attributes,
        regions=[parse_body(parser, scf.YieldOp), *regions],
    )


def _parse_parallel(parser: Parser, op: type[scf.ParallelOp]) -> Operation:
    variables = parser.parse_comma_separated_list(
        parser.Delimiter.PAREN, lambda: parser.parse_argument(expect_type=False)
    )
    parser.parse_punctuation("=")
    begins = parse_indices(parser, parser.Delimiter.PAREN)
    parser.parse_keyword("to")
    ends = parse_indices(parser, parser.Delimiter.PAREN)
    parser.parse_keyword("step")
    steps = parse_indices(parser, parser.Delimiter.PAREN)
    start = parser.pos
    given = []
    if parser.parse_optional_keyword("init"):
        with parser.in_parens():
            given = parse_operands(parser)
    initial = parser.resolve_operands(given, parse_arrow_types(parser), start)
    region = parse_body(
        parser, scf.ReduceOp, [variable.resolve(IndexType()) for variable in variables]
    )
    parsed = op(begins, ends, steps, region, initial)
    parsed.attributes |= parser.parse_optional_attr_dict()
    return parsed


SCF = Dialect("scf")

SYNTAX = {
    "scf.execute_region": _parse_execute_region,
    "scf.for": _parse_for,
    "scf.if": _parse_if,
    "scf.index_switch": _parse_index_switch,
    "scf.parallel": _parse_parallel,
}
