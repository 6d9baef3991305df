"""Reads source text, splits it into test cases, and turns offsets in it into positions."""

import dataclasses
import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import IO, Self

from .diagnostics import CompileError, Diagnostic, Position
from .limits import MAX_SOURCE_BYTES

_SEPARATOR = re.compile(r"^[ \t]*// -----[ \t]*$", re.MULTILINE)


def _refusal(name: str, why: str) -> CompileError:
    return CompileError(Diagnostic(name, why))


def _too_large(name: str) -> CompileError:
    return _refusal(name, f"the source is larger than the limit of {MAX_SOURCE_BYTES >> 20} MiB")


def _not_text(name: str, data: bytes, offset: int) -> CompileError:
    if data.startswith(b"ML\xefR"):
        return _refusal(name, "this is MLIR bytecode; convert it to text with mlir-opt")
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return _refusal(name, "this is UTF-16 text; save it as UTF-8")
    line = data.count(b"\n", 0, offset) + 1
    found = f"byte 0x{data[offset]:02x} on line {line}"
    return _refusal(name, f"this is a binary file, or text that is not UTF-8 ({found})")


class Source:
    """The text of a program, with normalised line endings, and the name to use in messages."""

    def __init__(self, text: str, name: str = "<string>", first_line: int = 1):
        if len(text) > MAX_SOURCE_BYTES:
            raise _too_large(name)
        self.text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        # A file name can hold bytes that are not text, and it ends up in messages and in IR.
        self.name = os.fsencode(name).decode(errors="replace")
        self.first_line = first_line

    @classmethod
    def read(cls, stream: IO[bytes], name: str) -> Self:
        """Reads UTF-8 text from a stream, or raises a `CompileError` that says what it holds."""
        data = stream.read(MAX_SOURCE_BYTES + 1)
        if len(data) > MAX_SOURCE_BYTES:
            raise _too_large(name)
        try:
            text = data.decode()
        except UnicodeDecodeError as error:
            raise _not_text(name, data, error.start) from None
        if b"\0" in data:
            raise _not_text(name, data, data.index(b"\0"))
        return cls(text, name)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Reads the file at `path`, or raises a `CompileError` that says why it cannot."""
        name = os.fspath(path)
        try:
            with open(path, "rb") as stream:
                return cls.read(stream, name)
        except OSError as error:
            raise _refusal(name, f"cannot read it: {error.strerror}") from None

    def chunks(self) -> Iterator["Source"]:
        """Yields the parts between lines of `// -----`. Each keeps its line numbers."""
        line = self.first_line
        for text in _SEPARATOR.split(self.text):
            yield Source(text, self.name, line)
            line += text.count("\n")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def position(self, offset: int) -> Position:
        """Returns the line and column of the character at `offset`."""
        row = bisect_right(self._line_starts, offset) - 1
        return Position(self.name, self.first_line + row, offset - self._line_starts[row] + 1)

    @contextmanager
    def quoted_in_errors(self) -> Iterator[None]:
        """Adds its line of source to each diagnostic that is raised inside and points here."""
        try:
            yield
        except CompileError as error:
            error.diagnostics = [self.quote(diagnostic) for diagnostic in error.diagnostics]
            # xDSL's pattern walker adds a dump of the whole module as a note.
            vars(error).pop("__notes__", None)
            raise

    def quote(self, diagnostic: Diagnostic) -> Diagnostic:
        """Returns a diagnostic with its line of source, if it points here."""
        where = diagnostic.where
        if isinstance(where, Position) and where.file == self.name:
            row = where.line - self.first_line
            if 0 <= row < len(self.lines):
                return dataclasses.replace(diagnostic, source_line=self.lines[row])
        return diagnostic
