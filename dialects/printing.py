"""Prints IR as text that reads back the same."""

import io
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from ..support.blobs import Blob, Spool
from ..support.recursion import raised_recursion_limit
from .abridged import ELLIPSIS, MIN_BLOB_BYTES, Abridged
from .upstream.printer import ExactPrinter

__all__ = ["to_text"]


class ElidingPrinter(ExactPrinter):
    """Leaves out weights, as MLIR does, for text that is only to be looked at."""

    def print_hex(self, data: bytes) -> None:
        if len(data) < MIN_BLOB_BYTES:
            super().print_hex(data)
        else:
            self.print_string("dense_resource<__elided__>")


class _AbridgingPrinter(ExactPrinter):
    """Sets weights aside as blobs."""

    def __init__(self, stream: io.StringIO, **options: Any):
        super().__init__(stream, **options)
        self.blobs, self._spool, self._offset = dict[int, Blob](), Spool(), stream.tell

    def print_hex(self, data: bytes) -> None:
        if len(data) < MIN_BLOB_BYTES:
            super().print_hex(data)
        else:
            self.print_string('dense<"0x')
            self.blobs[self._offset()] = self._spool.add(data)
            self.print_string(ELLIPSIS + '">')


def to_text(module: ModuleOp, *, generic: bool = False, locations: bool = False) -> str:
    """Returns the module's text, optionally in generic form or with each op's source location."""
    stream = io.StringIO()
    _print(ExactPrinter(stream, print_generic_format=generic, print_debuginfo=locations), module)
    return stream.getvalue()


def to_abridged(module: ModuleOp, *, locations: bool) -> Abridged:
    """Returns the module's text, with its weights beside it."""
    stream = io.StringIO()
    _print(printer := _AbridgingPrinter(stream, print_debuginfo=locations), module)
    return Abridged(stream.getvalue(), printer.blobs)


def to_dump(module: ModuleOp, *, generic: bool = False) -> str:
    """Returns the module's text without its weights."""
    _print(ElidingPrinter(stream := io.StringIO(), print_generic_format=generic), module)
    return stream.getvalue()


def _print(printer: ExactPrinter, module: ModuleOp) -> None:
    with raised_recursion_limit():
        printer.print_op(module)
    printer.print_string("\n")
