"""Remarks as data, and beside the lines of their source as text or as HTML."""

import html
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from ..dialects.diagnostics import CompileError, Diagnostic, Position
from ..dialects.source import Source

Lines = Mapping[int, str]
"""Some lines of a file, by number."""

_CONTEXT = 8
"""The most lines that are shown after one that has a remark."""

_SHORT_GAP = 3
"""The most lines between two that are shown which are shown too."""

_COLOURS = {"applied": "#2da44e", "missed": "#d29922", "warning": "#f85149"}
"""Colours for the bar beside a remark. The text keeps the page's own, and so suits any theme."""


class Remark(NamedTuple):
    """One thing that the compiler has done to a loop, or its reason for not doing it."""

    position: Position
    severity: str
    """It is `"warning"` if the program asks for what was not done, and otherwise `"remark"`."""
    message: str
    action: str
    """What was done or not done, such as `"vectorized"`."""
    applied: bool
    pass_name: str

    def as_diagnostic(self) -> Diagnostic:
        return Diagnostic(self.position, self.message, severity=self.severity)

    def __str__(self) -> str:
        return str(self.as_diagnostic())


class _Row(NamedTuple):
    """A line of source with its remarks. A number of None stands for lines that are left out."""

    number: int | None
    text: str = ""
    remarks: Sequence[Remark] = ()


class Explanation:
    """The remarks on a program. It prints them beside the source, and shows so in a notebook."""

    def __init__(self, remarks: Sequence[Remark], sources: Mapping[str, Lines]):
        """`sources` has lines by the name of their file. Any other file is read from the disk."""
        self.remarks = list(remarks)
        """The remarks, in source order."""
        files = dict.fromkeys(remark.position.file for remark in remarks)
        self._sources = {file: sources[file] if file in sources else _read(file) for file in files}

    def __iter__(self) -> Iterator[Remark]:
        return iter(self.remarks)

    def __len__(self) -> int:
        return len(self.remarks)

    def _files(self) -> Iterator[tuple[str, list[_Row], list[Remark]]]:
        """Yields each file's name, its rows, and its remarks whose lines cannot be had."""
        for file, group in groupby(self.remarks, lambda remark: remark.position.file):
            lines, by_line, lost = self._sources[file], defaultdict(list), list[Remark]()
            for remark in group:
                line = remark.position.line
                (by_line[line] if line in lines else lost).append(remark)
            rows: list[_Row] = []
            for number in sorted({x for line in by_line for x in _lines_around(line, lines)}):
                gap = range((rows[-1].number or 0) + 1 if rows else number, number)
                is_short = len(gap) <= _SHORT_GAP and all(x in lines for x in gap)
                rows += [_Row(x, lines[x]) for x in gap] if is_short else [_Row(None)]
                rows.append(_Row(number, lines[number], by_line.get(number, ())))
            yield file, rows, lost

    def __repr__(self) -> str:
        text: list[str] = []
        for file, rows, lost in self._files():
            text += [f"{file}:"] if rows else []
            for number, line, remarks in rows:
                text.append(f"{number:5} | {line}".rstrip() if number else "  ...")
                text += (f"      | {_indent(x, line)}^ {_label(x)}" for x in remarks)
            text += map(str, lost)
        return "\n".join(text) or "The program has no loops."

    def _repr_html_(self) -> str:
        parts: list[str] = []
        for file, rows, lost in self._files():
            parts += [f"<b>{html.escape(file)}</b>\n"] if rows else []
            for number, line, remarks in rows:
                margin = f'<span style="opacity: 0.6">{number or "...":>5}  </span>'
                parts.append(f"{margin}{html.escape(line)}\n")
                parts += (f"       {_indent(x, line)}{_badge(x, _label(x))}\n" for x in remarks)
            parts += (f"{_badge(x, str(x))}\n" for x in lost)
        body = "".join(parts) or html.escape(repr(self))
        return f'<pre style="line-height: 1.5; white-space: pre-wrap">{body}</pre>'


def _read(file: str) -> Lines:
    with suppress(CompileError):
        if os.path.isfile(file):
            return dict(enumerate(Source.open(file).lines, 1))
    return {}


def _lines_around(number: int, lines: Lines) -> Iterator[int]:
    """Yields a line, the headers of the blocks around it, and the start of its own block."""

    def depth(line: int) -> int | None:
        text = lines.get(line, "")
        return len(text) - len(text.lstrip()) if text.strip() else None

    yield number
    level = own = depth(number) or 0
    for line in range(number + 1, number + _CONTEXT + 1):
        if (depth(line) or 0) <= own:
            break
        yield line
    while level and (number := number - 1) in lines:
        if (found := depth(number)) is not None and found < level:
            level = found
            yield number


def _indent(remark: Remark, line: str) -> str:
    """Returns the white space that reaches a remark's column."""
    return "".join(c if c == "\t" else " " for c in line[: remark.position.column - 1])


def _label(remark: Remark) -> str:
    return remark.message if remark.severity == "remark" else f"warning: {remark.message}"


def _badge(remark: Remark, text: str) -> str:
    kind = "warning" if remark.severity == "warning" else "applied" if remark.applied else "missed"
    colour = _COLOURS[kind]
    style = f"border-left: 4px solid {colour}; background: {colour}26; padding: 1px 6px"
    return f'<span style="{style}">{html.escape(text)}</span>'
