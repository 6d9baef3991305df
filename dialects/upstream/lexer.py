"""xDSL's lexer, with two faults in its strings mended.

Its pattern takes exponential time on a string with no closing quote. And it takes a string with
escaped non-ASCII text, which is how every printer writes such text, for raw bytes.
"""

import re

from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Span, Token
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRToken, MLIRTokenKind, StringLiteral

_OPEN_STRING = re.compile(r'"(?:[^"\\\n\v\f]++|\\(?:["nt\\]|[0-9A-Fa-f]{2}))*+')


class Lexer(MLIRLexer):
    """Lexes a string in linear time, and takes it for text whenever it is valid UTF-8."""

    def _lex_string_literal(self, start_pos: int) -> MLIRToken:
        text, match = self.input.content, _OPEN_STRING.match(self.input.content, start_pos)
        end = match.end() if match else start_pos
        if text.startswith("\\", end):
            message = r"the escapes in a string are \\, \", \n, \t and two hex digits"
            raise ParseError(Span(end, end + 1, self.input), message)
        if not text.startswith('"', end):
            message = "this string has no closing quote on its line"
            raise ParseError(Span(start_pos, end, self.input), message)
        self.pos = end + 1
        literal = StringLiteral(start_pos, self.pos, self.input)
        try:
            literal.bytes_contents.decode()
        except UnicodeDecodeError:
            return Token(MLIRTokenKind.BYTES_LIT, literal)
        return Token(MLIRTokenKind.STRING_LIT, literal)
