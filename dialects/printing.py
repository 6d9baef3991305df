"""Prints IR as text that reads back the same."""

import io

from xdsl.dialects.builtin import ModuleOp

from ..support.recursion import raised_recursion_limit
from .upstream.printer import ExactPrinter

__all__ = ["to_text"]


def to_text(module: ModuleOp, *, generic: bool = False, locations: bool = False) -> str:
    """Returns the module's text, optionally in generic form or with each op's source location."""
    stream = io.StringIO()
    printer = ExactPrinter(stream, print_generic_format=generic, print_debuginfo=locations)
    with raised_recursion_limit():
        printer.print_op(module)
    return stream.getvalue() + "\n"
