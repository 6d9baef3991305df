"""Diagnostics: the mistakes in a program, where they are, and how they are shown.

A diagnostic prints as a compiler's does, with the line of source if that is known:

    scale.mlir:3:8: error: tir.reinterpret: f32 has 32 bits but i64 has 64; ...
      %r = tir.reinterpret %x : f32 to i64
           ^
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from xdsl.dialects.builtin import ArrayAttr, FileLineColLoc, IntAttr, StringAttr
from xdsl.ir import Attribute, Operation, ParametrizedAttribute
from xdsl.utils.exceptions import DiagnosticException, VerifyException

__all__ = ["CompileError", "Diagnostic", "PassError", "Position"]

_SHOWN_COLUMNS = 160

_LONG_HEX = re.compile(r'"0x[0-9A-F]{100,}+"')
"""xDSL's messages quote a constant whole, however many megabytes it has."""


class Position(NamedTuple):
    """A place in a source file. Lines and columns count from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def to_attribute(self) -> FileLineColLoc:
        return FileLineColLoc(StringAttr(self.file), IntAttr(self.line), IntAttr(self.column))


def position_in(location: Attribute) -> Position | None:
    """Returns the first place in a file that a location names, however deep inside it."""
    if isinstance(location, FileLineColLoc):
        return Position(location.filename.data, location.line.data, location.column.data)
    parts: Iterable[Attribute] = ()
    if isinstance(location, ArrayAttr):
        parts = location.data
    elif isinstance(location, ParametrizedAttribute):
        parts = location.parameters
    for part in parts:
        if position := position_in(part):
            return position
    return None


def position_of(op: Operation | None) -> Position | None:
    """Returns where an op was written, or else where the nearest op around it was."""
    while op is not None:
        if position := position_in(op.location):
            return position
        op = op.parent_op()
    return None


def runtime_prefix(op: Operation) -> str:
    """Returns the `file:line:column: ` that starts the message of an error that `op` raises.

    An op with no position takes that of an op around it, but never the module's, which would not
    help.
    """
    if (parent := op.parent_op()) is None:
        return ""
    position = position_in(op.location)
    return f"{position}: " if position else runtime_prefix(parent)


@dataclass(frozen=True)
class Diagnostic:
    """One mistake or remark, with its place and its message."""

    where: Position | str | None
    """A place in a file, the name of a whole file, or None if the mistake has no place."""
    message: str
    source_line: str | None = None
    severity: str = "error"
    """One of MLIR's severities: `"error"`, `"warning"`, `"remark"` or `"note"`."""

    @classmethod
    def of_runtime_error(cls, error: Exception) -> Self:
        """Describes an exception that a program raised, at the place that starts its message."""
        kind = type(error).__name__
        if match := re.fullmatch(r"(.*?):(\d+):(\d+): (.*)", str(error), re.DOTALL):
            return cls(Position(match[1], int(match[2]), int(match[3])), f"{kind}: {match[4]}")
        return cls(None, f"{kind}: {error}")

    def __str__(self) -> str:
        headline = f"{self.severity}: {self.message}"
        if self.where is not None:
            headline = f"{self.where}: {headline}"
        if self.source_line is None or not isinstance(self.where, Position):
            return headline
        column = self.where.column - 1
        start = max(0, column - _SHOWN_COLUMNS // 2) if column > _SHOWN_COLUMNS else 0
        shown = self.source_line[start : start + _SHOWN_COLUMNS + 1]
        indent = "".join(c if c == "\t" else " " for c in shown[: column - start])
        return f"{headline}\n{shown}\n{indent}^"


class CompileError(DiagnosticException):
    """One or more mistakes in a program, or in the options that it was compiled with."""

    def __init__(self, *diagnostics: Diagnostic | str):
        self.diagnostics = [Diagnostic(None, d) if isinstance(d, str) else d for d in diagnostics]
        super().__init__(*self.diagnostics)

    @classmethod
    def at(cls, op: Operation, message: str) -> Self:
        """Returns an error with one diagnostic, at `op`."""
        return cls(diagnose(op, message))

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class PassError(RuntimeError):
    """A fault of a pass, and not of the program. Its cause is what the pass raised, if anything."""


def diagnose(op: Operation, message: str) -> Diagnostic:
    """Returns a diagnostic at `op`, whose message starts with the op's name."""
    message = _LONG_HEX.sub('"0x..."', message)
    named = message.startswith(op.name + " ")
    return Diagnostic(position_of(op), message if named else f"{op.name}: {message}")


def verify_that(condition: object, message: str, *values: object) -> None:
    """Raises a `VerifyException` unless `condition` holds.

    Each `{}` in `message` stands for one of `values`. Types are slow to print, so the message is
    formatted only on failure.
    """
    if not condition:
        raise VerifyException(message.format(*values))


def type_list(types: Sequence[Attribute]) -> str:
    """Returns types as MLIR writes a function's results: `i32`, or `(i32, f32)`."""
    return str(types[0]) if len(types) == 1 else f"({', '.join(map(str, types))})"
