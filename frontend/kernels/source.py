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


_USER_ERRORS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    NameError,
    ValueError,
    VerifyException,
)
"""The other exceptions that evaluating a kernel raises when the user has made a mistake."""


class FunctionSource:
    """A function, with the text that it was compiled from."""

    def __init__(self, function: FunctionType, definition: Definition):
        self.function, self.definition = function, definition
        self.tree = definition.tree
        self.locals = {*function.__code__.co_varnames, *function.__code__.co_cellvars}

    def position(self, node: Any) -> Position:
        """Returns a node's position, with its column in characters where `ast` counts bytes."""
        before = self.definition.lines[node.lineno].encode()[: node.col_offset].decode()
        return Position(self.definition.file, node.lineno, len(before) + 1)

    def spellings(self) -> dict[Position, str]:
        """Maps the position of each subscript to its text, which is how remarks name an access.

        The load of `for v in x` has the position of the loop, and is called `v`.
        """
        found: dict[Position, str] = {}
        for node in ast.walk(self.tree):  # This comes to `a[i][j]` before `a[i]`.
            if isinstance(node, ast.Subscript | ast.For):
                named = node.target if isinstance(node, ast.For) else node
                found.setdefault(self.position(node), ast.unparse(named))
        return found

    def quote_lines(self, error: CompileError) -> None:
        """Adds the line of Python to each diagnostic that points into this function."""
        for i, diagnostic in enumerate(error.diagnostics):
            where = diagnostic.where
            if isinstance(where, Position) and where.file == self.definition.file:
                line = diagnostic.source_line or self.definition.lines.get(where.line)
                error.diagnostics[i] = replace(diagnostic, source_line=line)

    @contextmanager
    def visiting(self, node: ast.AST) -> Iterator[None]:
        """Gives a node's position to the ops and the errors that arise inside the `with`."""
        where = self.position(node)
        try:
            with at(where):
                yield
        except CompileError as error:
            self.quote_lines(error)
            raise
        except (Unsupported, TypeError, *_USER_ERRORS) as error:
            message = f"a kernel cannot use {error}" if isinstance(error, Unsupported) else error
            line = self.definition.lines[where.line]
            raise _error_class(error)(Diagnostic(where, str(message), line)) from None


def _error_class(error: Exception) -> type[CompileError]:
    """Returns the class of `CompileError` that reports an exception, and is caught as it is."""
    if isinstance(error, TypeError):
        return KernelTypeError
    return KernelOverflowError if isinstance(error, OverflowError) else CompileError


class KernelBase:
    """The fields of a `Kernel`, for the modules that `kernel.py` itself imports.

    They are slots, so that `functools.wraps` does not copy them to a wrapper.
    """

    __slots__ = ("options", "origin", "source")

    source: FunctionSource
    options: dict[str, Any]
    """The options of `build` that the user has given."""
    origin: bytes | None
    """A digest of the text and the options if this is an unpickled copy, and otherwise None."""


def is_kernel(x: object) -> bool:
    """Returns whether `x` is a kernel, or a kernel that is bound to an object as a method."""
    return issubclass(type(x.__func__ if type(x) is MethodType else x), KernelBase)
