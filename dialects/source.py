"""Reads source text, splits it into test cases, and turns offsets in it into positions."""

import codecs
import dataclasses
import io
import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from typing import IO, Self

from ..support.blobs import PIECE
from .abridged import ELLIPSIS, Abridged, TooLarge, abridge
from .diagnostics import CompileError, Diagnostic, Position
from .limits import MAX_SOURCE_BYTES, MAX_WEIGHT_BYTES

_SEPARATOR = re.compile(r"^[ \t]*// -----[ \t]*$", re.MULTILINE)


def _refusal(name: str, why: str) -> CompileError:
    return CompileError(Diagnostic(name, why))


def _abridged(pieces: Iterable[str], name: str) -> Abridged:
    try:
        return abridge(_normalised(pieces), MAX_SOURCE_BYTES, MAX_WEIGHT_BYTES)
    except TooLarge as error:
        if error.in_blobs:
            why = f"the weights are larger than the limit of {MAX_WEIGHT_BYTES >> 30} GiB"
        else:
            why = (
                f"the source is larger than the limit of {MAX_SOURCE_BYTES >> 20} MiB, "
                "which does not count constants that are written as hex strings"
            )
        raise _refusal(name, why) from None


def _normalised(pieces: Iterable[str]) -> Iterator[str]:
    """Yields text without its byte order mark, and with each line ending as a newline."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for number, piece in enumerate(pieces):
        yield newlines.decode(piece if number else piece.removeprefix("\ufeff"))
    yield newlines.decode("", final=True)


def _decoded(stream: IO[bytes], name: str) -> Iterator[str]:
    """Yields the text of a stream in pieces, or raises a `CompileError` that says what it holds."""
    decoder, line = codecs.getincrementaldecoder("utf-8")(), 1
    data = stream.read(PIECE)
    if data.startswith(b"ML\xefR"):
        raise _refusal(name, "this is MLIR bytecode; convert it to text with mlir-opt")
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise _refusal(name, "this is UTF-16 text; save it as UTF-8")
    while True:
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            raise _not_text(name, error.object, error.start, line) from None
        if b"\0" in data:
            raise _not_text(name, data, data.index(b"\0"), line)
        if not data:
            return
        yield text
        if b"\n" in data:  # Searching is much quicker than counting.
            line += data.count(b"\n")
        data = stream.read(PIECE)


def _not_text(name: str, data: bytes, offset: int, first_line: int) -> CompileError:
    line = first_line + data.count(b"\n", 0, offset)
    found = f"byte 0x{data[offset]:02x} on line {line}"
    return _refusal(name, f"this is a binary file, or text that is not UTF-8 ({found})")


class Source:
    """The text of a program, with normalised line endings, and the name to use in messages."""

    def __init__(self, text: str | Abridged, name: str = "<string>", first_line: int = 1):
        if isinstance(text, str):
            text = _abridged((text[at : at + PIECE] for at in range(0, len(text), PIECE)), name)
        self.abridged = text
        # A file name can hold bytes that are not text, and it ends up in messages and in IR.
        self.name = os.fsencode(name).decode(errors="replace")
        self.first_line = first_line

    @property
    def text(self) -> str:
        """The text without the digits of its weights. `str(self.abridged)` has those too."""
        return self.abridged.text

    @classmethod
    def read(cls, stream: IO[bytes], name: str) -> Self:
        """Reads UTF-8 text from a stream, or raises a `CompileError` that says what it holds."""
        return cls(_abridged(_decoded(stream, name), name), name)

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
        line, start = self.first_line, 0
        separators = [match.span() for match in _SEPARATOR.finditer(self.text)]
        for end, next_start in [*separators, (len(self.text), 0)]:
            yield Source(self.abridged.between(start, end), self.name, line)
            line, start = line + self.text.count("\n", start, end), next_start

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def position(self, offset: int) -> Position:
        """Returns the line and column of the character at `offset`."""
        row = bisect_right(self._line_starts, offset) - 1
        column = self._whole_offset(offset) - self._whole_offset(self._line_starts[row])
        return Position(self.name, self.first_line + row, column + 1)

    @cached_property
    def _gaps(self) -> tuple[list[int], list[int]]:
        """The offset of each blob, and how many characters have been left out before it."""
        blobs = self.abridged.blobs
        left_out = (2 * len(blob) - len(ELLIPSIS) for blob in blobs.values())
        return list(blobs), list(accumulate(left_out, initial=0))

    def _whole_offset(self, offset: int) -> int:
        offsets, left_out = self._gaps
        return offset + left_out[bisect_left(offsets, offset)]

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
            if 0 <= row < len(self.lines) and not self._follows_blob(row, where.column):
                return dataclasses.replace(diagnostic, source_line=self.lines[row])
        return diagnostic

    def _follows_blob(self, row: int, column: int) -> bool:
        """Returns whether digits are left out before a column, so that a caret would miss it."""
        start = self._line_starts[row]
        length = min(column - 1, len(self.lines[row]))
        return self._whole_offset(start + length) - self._whole_offset(start) > length
