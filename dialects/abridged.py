"""Text whose long hex strings are held beside it as bytes, which is how weights are written.

    dense<"0x0000803F00000040 and so on">   =>   dense<"0x...">       and a blob
    name: "0x040000000000803F and so on"    =>   name: "0x04000000..."

A resource keeps its first four bytes in the text, since those are an alignment and not data. So a
blob is just what its attribute holds. Digits are decoded as they arrive, and the whole
text is never in memory.
"""

import binascii
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..support.blobs import Blob, Spool

ELLIPSIS = "..."

MIN_BLOB_BYTES = 1024
"""A shorter string stays in the text."""

_LOOKAHEAD = 2 * MIN_BLOB_BYTES + len('"0x')
_LOOKBEHIND = 64
_LONG_HEX = re.compile(rf'"0x(?=[0-9A-Fa-f]{{{2 * MIN_BLOB_BYTES}}})')
_CONTEXT = re.compile(r"(?:(?P<resource>:)|\bdense\s*<)\s*\Z")
_PAIRS = re.compile(r"(?:[0-9A-Fa-f]{2})*+")
_ALIGNMENT_DIGITS = 8


@dataclass(frozen=True)
class Abridged:
    """A text, in which an ellipsis stands for the digits of each blob."""

    text: str
    blobs: dict[int, Blob] = field(default_factory=dict[int, Blob])
    """The blobs in order, each by the offset of its ellipsis."""

    def __str__(self) -> str:
        return "".join(self.pieces())

    def pieces(self) -> Iterator[str]:
        """Yields the whole text, a piece at a time."""
        done = 0
        for offset, blob in self.blobs.items():
            yield self.text[done:offset]
            yield from (piece.hex().upper() for piece in blob.pieces())
            done = offset + len(ELLIPSIS)
        yield self.text[done:]

    def between(self, start: int, end: int) -> "Abridged":
        """Returns a part of the text, with the blobs that lie in it."""
        text = self.text[start:end]
        offsets = (start + match.start() for match in re.finditer(r"(?=\.\.\.)", text))
        return Abridged(text, {at - start: self.blobs[at] for at in offsets if at in self.blobs})


class TooLarge(Exception):
    """A text is past a limit."""

    def __init__(self, in_blobs: bool):
        self.in_blobs = in_blobs


def abridge(pieces: Iterable[str], max_text: int, max_blobs: int) -> Abridged:
    """Returns the text that `pieces` make up. Raises `TooLarge` as soon as it is past a limit."""
    reader = _Abridger()
    for piece in pieces:
        reader.feed(piece)
        if reader.blob_bytes > max_blobs or reader.length > max_text:
            raise TooLarge(in_blobs=reader.blob_bytes > max_blobs)
    abridged = reader.finish()
    if len(abridged.text) > max_text:
        raise TooLarge(in_blobs=False)
    return abridged


class _Abridger:
    """Takes text in pieces, which may end anywhere."""

    def __init__(self) -> None:
        self.length = self.blob_bytes = 0
        self._parts: list[str] = []
        self._blobs, self._spool = dict[int, Blob](), Spool()
        self._recent = ""
        self._pending = ""
        self._open_blob: io.BytesIO | None = None

    def feed(self, piece: str, is_last: bool = False) -> None:
        text, at = self._pending + piece, 0
        while True:
            if self._open_blob is not None:
                at = self._decode(text, at, self._open_blob)
                if len(text) - at < 2 and not is_last:
                    break
                self._blobs[self.length] = self._spool.add(self._open_blob.getvalue())
                self._open_blob = None
                self._keep(ELLIPSIS)
            # A string that starts past this point may turn out to be long.
            decided = len(text) if is_last else max(at, len(text) - _LOOKAHEAD)
            match = _LONG_HEX.search(text, at)
            self._keep(text[at : match.start() if match else decided])
            if match is None:
                at = decided
                break
            context = _CONTEXT.search(self._recent)
            at = match.end() + (_ALIGNMENT_DIGITS if context and context["resource"] else 0)
            self._keep(text[match.start() : at])
            self._open_blob = io.BytesIO() if context else None
        self._pending = text[at:]

    def finish(self) -> Abridged:
        self.feed("", is_last=True)
        return Abridged("".join(self._parts), self._blobs)

    def _keep(self, text: str) -> None:
        self._parts.append(text)
        self.length += len(text)
        self._recent = (self._recent + text[-_LOOKBEHIND:])[-_LOOKBEHIND:]

    def _decode(self, text: str, start: int, blob: io.BytesIO) -> int:
        """Appends the pairs of digits at `start` to `blob`, and returns where they end."""
        quote = text.find('"', start)
        end = quote if quote >= 0 else len(text)
        end -= (end - start) % 2
        try:
            data = binascii.a2b_hex(text[start:end])
        except ValueError:  # The rest stays in the text, where the parser will find the mistake.
            pairs = _PAIRS.match(text, start)
            end = pairs.end() if pairs else start
            data = binascii.a2b_hex(text[start:end])
        self.blob_bytes += blob.write(data)
        return end
