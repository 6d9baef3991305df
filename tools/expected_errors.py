"""Checks MLIR's `expected-error` comments, for `--verify-diagnostics`.

A comment gives the line of the error, and a part of its message:

    // expected-error @+1 {{part of the message}}
    // expected-error-re @below {{text and a {{regular.*expression}}}}
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..dialects.diagnostics import CompileError, Diagnostic, Position
from ..dialects.source import Source

_MENTION = re.compile(r"//.*?(expected-(?:error|warning|remark|note))")
_COMMENT = re.compile(
    r"expected-error(-re)? *(?:@([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}\s*$"
)


class _Expectation(NamedTuple):
    """One `expected-error` comment. Its `line` is None for an error with no position."""

    written_at: Position
    line: int | None
    text: str
    pattern: re.Pattern[str]

    def matches(self, diagnostic: Diagnostic) -> bool:
        where = diagnostic.where
        line = where.line if isinstance(where, Position) else None
        return line == self.line and bool(self.pattern.search(diagnostic.message))


def _pattern(text: str, has_expressions: bool) -> re.Pattern[str]:
    """Compiles the expected text. It is literal, except for regular expressions in `{{ }}`."""
    pieces = re.split(r"\{\{(.*?)\}\}", text) if has_expressions else [text]
    return re.compile("".join(f"(?:{x})" if i % 2 else re.escape(x) for i, x in enumerate(pieces)))


def _expectations(source: Source) -> Iterator[_Expectation]:
    lines = source.lines
    mentions = {row: m for row, line in enumerate(lines) if (m := _MENTION.search(line))}
    for row, mention in mentions.items():
        where = Position(source.name, source.first_line + row, mention.start(1) + 1)
        if "{{" not in lines[row]:
            continue
        if not (comment := _COMMENT.match(lines[row], mention.start(1))):
            form = "only errors can be expected, as in `expected-error @+1 {{message}}`"
            raise CompileError(Diagnostic(where, form))
        has_expressions, place, text = comment.groups()
        if place in ("above", "below"):
            step = -1 if place == "above" else 1
            row += step
            while row in mentions and _is_comment(lines[row]):  # Skip other expectations.
                row += step
        elif place != "unknown":
            row += int(place or 0)
        try:
            pattern = _pattern(text, bool(has_expressions))
        except re.error as error:
            raise CompileError(Diagnostic(where, f"bad regular expression: {error}")) from None
        line = None if place == "unknown" else source.first_line + row
        yield _Expectation(where, line, text, pattern)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("//")


def check_expected_errors(source: Source, found: Sequence[Diagnostic]) -> None:
    """Raises unless each error was expected, and each expected error was found."""
    unmet, surprises = list(_expectations(source)), list[Diagnostic]()
    for diagnostic in found:
        if match := next((x for x in unmet if x.matches(diagnostic)), None):
            unmet.remove(match)
        else:
            surprises.append(
                Diagnostic(diagnostic.where, f"unexpected error: {diagnostic.message}")
            )
    surprises += [
        Diagnostic(x.written_at, f'expected error "{x.text}" was not produced') for x in unmet
    ]
    if surprises:
        raise CompileError(*surprises)
