"""Checks MLIR's `expected-error` comments and their like, for `--verify-diagnostics`.

A comment gives the severity of a diagnostic, its line, and a part of its message:

    // expected-error @+1 {{part of the message}}
    // expected-remark-re @below {{text and a {{regular.*expression}}}}
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..dialects.diagnostics import CompileError, Diagnostic, Position
from ..dialects.source import Source

_MENTION = re.compile(r"//.*?(expected-(?:error|warning|remark|note))")
_COMMENT = re.compile(
    r"expected-(error|warning|remark|note)(-re)? *"
    r"(?:@([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}\s*$"
)


class _Expectation(NamedTuple):
    """One comment. Its `line` is None for a diagnostic with no position."""

    written_at: Position
    severity: str
    line: int | None
    text: str
    pattern: re.Pattern[str]

    def matches(self, diagnostic: Diagnostic) -> bool:
        """Returns whether a diagnostic has the line and the text, whatever its severity."""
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
            form = "an expectation must have the form `expected-error @+1 {{message}}`"
            raise CompileError(Diagnostic(where, form))
        severity, has_expressions, place, text = comment.groups()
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
        yield _Expectation(where, severity, line, text, pattern)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("//")


def expected_severities(source: Source) -> set[str]:
    """Returns the severities that the comments of a source expect."""
    return {x.severity for x in _expectations(source)}


def check_expected(source: Source, found: Sequence[Diagnostic], allow_others: bool) -> None:
    """Raises unless each expected diagnostic was found, and each that was found was expected."""
    unmet, surprises = list(_expectations(source)), list[Diagnostic]()
    for diagnostic in found:
        where, severity = diagnostic.where, diagnostic.severity
        near = [x for x in unmet if x.matches(diagnostic)]
        if match := next((x for x in near if x.severity == severity), None):
            unmet.remove(match)
        elif allow_others:
            continue
        elif near:
            wrong = f"'{severity}' diagnostic emitted when expecting a '{near[0].severity}'"
            surprises.append(Diagnostic(near[0].written_at, wrong))
        else:
            surprises.append(Diagnostic(where, f"unexpected {severity}: {diagnostic.message}"))
    surprises += [
        Diagnostic(x.written_at, f'expected {x.severity} "{x.text}" was not produced')
        for x in unmet
    ]
    if surprises:
        raise CompileError(*surprises)
