"""A function's syntax tree, and errors that point into it."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import FunctionType, MethodType
from typing import Any

from xdsl.utils.exceptions import VerifyException

from ...dialects.diagnostics import CompileError, Diagnostic, Position
from ..values.building import at
from ..values.errors import Unsupported
from .definitions import Definition


class KernelTypeError(CompileError, TypeError):
    """A value of the wrong type in a kernel."""


class KernelOverflowError(CompileError, OverflowError):
    """A constant in a kernel that does not fit the type beside it."""


_MISTAKES = (ArithmeticError, AttributeError, LookupError, NameError, ValueError, VerifyException)
"""What else evaluating a kernel raises when the user has made a mistake."""


class FunctionSource:
    """A function, with the text that it was compiled from."""

    def __init__(self, function: FunctionType, definition: Definition):
        self.function, self.definition = function, definition
        self.tree = definition.tree
        self.locals = {*function.__code__.co_varnames, *function.__code__.co_cellvars}

    def position(self, node: Any) -> Position:
        before = self.definition.lines[node.lineno].encode()[: node.col_offset].decode()
        return Position(self.definition.file, node.lineno, len(before) + 1)

    def quote_lines(self, error: CompileError) -> None:
        """Adds the line of Python to each diagnostic that points into this function."""
        for i, diagnostic in enumerate(error.diagnostics):
            where = diagnostic.where
            if isinstance(where, Position) and where.file == self.definition.file:
                line = diagnostic.source_line or self.definition.lines.get(where.line)
                error.diagnostics[i] = replace(diagnostic, source_line=line)

    @contextmanager
    def visiting(self, node: ast.AST) -> Iterator[None]:
        """Ops get the node's position, and so does any mistake that shows meanwhile."""
        where = self.position(node)
        try:
            with at(where):
                yield
        except CompileError as error:
            self.quote_lines(error)
            raise
        except (Unsupported, TypeError, *_MISTAKES) as error:
            kinds = {TypeError: KernelTypeError, OverflowError: KernelOverflowError}
            kind = next((kinds[x] for x in kinds if isinstance(error, x)), CompileError)
            message = f"a kernel cannot use {error}" if isinstance(error, Unsupported) else error
            line = self.definition.lines[where.line]
            raise kind(Diagnostic(where, str(message), line)) from None


class KernelBase:
    """What the modules that `kernel.py` imports need to know of a `Kernel`.

    These are slots, so that `functools.wraps` does not copy them to a wrapper.
    """

    __slots__ = ("options", "origin", "source")

    source: FunctionSource
    options: dict[str, Any]
    """The options of `build` that the user has given."""
    origin: bytes | None
    """For a copy that was unpickled, a digest of its text and its options."""


def is_kernel(x: object) -> bool:
    """Whether `x` is a kernel, or a kernel that is bound to an object as a method."""
    return issubclass(type(x.__func__ if type(x) is MethodType else x), KernelBase)
