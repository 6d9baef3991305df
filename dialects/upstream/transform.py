"""Skips the schedules of the transform dialect, which say how to optimise and change no result.

xDSL reads few of their ops. A schedule becomes an empty module, unless it applies registered
passes, which xDSL's own interpreter of schedules can do.
"""

from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Dialect, Operation
from xdsl.parser import Parser
from xdsl.utils.mlir_lexer import MLIRTokenKind as Kind


def _skip_brackets(parser: Parser) -> None:
    """Moves past one token, or past a pair of round or curly brackets with all that they hold."""
    start, depth = parser.pos, 0
    while True:
        kind = parser._consume_token().kind
        if kind == Kind.EOF:
            parser.raise_error("this schedule does not end", start)
        depth += (kind in (Kind.L_PAREN, Kind.L_BRACE)) - (kind in (Kind.R_PAREN, Kind.R_BRACE))
        if depth <= 0:
            return


def _parse_schedule(parser: Parser, op: type[Operation]) -> Operation:
    start = parser.pos
    while (token := parser._current_token).kind not in (Kind.L_BRACE, Kind.R_BRACE):
        if token.kind == Kind.BARE_IDENT and "." in token.text:
            break  # That is the next op, so this one has no body.
        parser.parse_optional_keyword("attributes")
        _skip_brackets(parser)
    if token.kind == Kind.L_BRACE:
        _skip_brackets(parser)
    if "transform.apply_registered_pass" in parser.lexer.input.content[start : parser.pos]:
        parser._resume_from(start)
        return op.parse(parser)
    return ModuleOp([], {"transform.skipped": UnitAttr()})


TRANSFORM = Dialect("transform")

SYNTAX = {"transform.named_sequence": _parse_schedule, "transform.sequence": _parse_schedule}
