"""A function's syntax tree, the names around it, and errors that point into it."""

import ast
import builtins
import inspect
import linecache
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from xdsl.utils.exceptions import VerifyException

from ...dialects.diagnostics import CompileError, Diagnostic, Position
from ..building import at


class KernelTypeError(CompileError, TypeError):
    """A value of the wrong type in a kernel."""


class Unsupported(Exception):
    """Python that a kernel cannot hold. The message names it."""


@contextmanager
def python_lines_quoted() -> Iterator[None]:
    """Gives each diagnostic that is raised inside its line of Python."""
    try:
        yield
    except CompileError as error:
        for i, diagnostic in enumerate(error.diagnostics):
            if isinstance(where := diagnostic.where, Position) and diagnostic.source_line is None:
                line = linecache.getline(where.file, where.line).rstrip("\n")
                error.diagnostics[i] = replace(diagnostic, source_line=line or None)
        raise


class FunctionSource:
    def __init__(self, function: Callable[..., Any]):
        if not inspect.isfunction(function) or function.__name__ == "<lambda>":
            raise TypeError(f"a kernel must be a function that is written with def, got {function}")
        self.function, self._file = function, function.__code__.co_filename
        try:
            self._lines, self._first_line = inspect.getsourcelines(function.__code__)
        except OSError:
            where = "define it in a file or a notebook"
            raise CompileError(f"cannot find the source of {function.__name__}; {where}") from None
        # Under an `if`, an indented function parses with its own columns.
        indented = self._lines[0][0].isspace()
        tree: Any = ast.parse(("if 1:\n" if indented else "\n") + "".join(self._lines)).body[0]
        self.tree: ast.FunctionDef = tree.body[0] if indented else tree
        self.locals = {*function.__code__.co_varnames, *function.__code__.co_cellvars}

    def position(self, node: Any) -> Position:
        before = self._lines[node.lineno - 2].encode()[: node.col_offset].decode()
        return Position(self._file, self._first_line + node.lineno - 2, len(before) + 1)

    def outer_value(self, name: str) -> Any:
        function = self.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        if name in cells:
            return cells[name].cell_contents
        for names in (function.__globals__, vars(builtins)):
            if name in names:
                return names[name]
        raise NameError(f"name {name!r} is not defined")

    @contextmanager
    def visiting(self, node: ast.AST) -> Iterator[None]:
        """Ops get the node's position, and so does any mistake that shows meanwhile."""
        where = self.position(node)
        try:
            with at(where):
                yield
        except CompileError:
            raise
        except Unsupported as what:
            raise CompileError(Diagnostic(where, f"a kernel cannot use {what}")) from None
        except TypeError as error:
            raise KernelTypeError(Diagnostic(where, str(error))) from None
        except (
            ArithmeticError,
            AttributeError,
            LookupError,
            NameError,
            ValueError,
            VerifyException,
        ) as error:
            raise CompileError(Diagnostic(where, str(error))) from None


def is_kernel(x: object) -> bool:
    """Whether `x` is a `Kernel`, for the modules that `kernel.py` imports."""
    return isinstance(getattr(x, "source", None), FunctionSource)


_WORDS = {
    ast.AsyncFunctionDef: "`async def`",
    ast.ClassDef: "`class`",
    ast.Delete: "`del`",
    ast.Dict: "a dict",
    ast.DictComp: "a dict comprehension",
    ast.FunctionDef: "a nested `def`; make it a kernel of its own",
    ast.ImportFrom: "`import`",
    ast.JoinedStr: "an f-string",
    ast.ListComp: "a list comprehension",
    ast.MatMult: "the operator `@`",
    ast.NamedExpr: "the operator `:=`",
    ast.Set: "a set",
    ast.SetComp: "a set comprehension",
    ast.Starred: "`*` here",
    ast.TryStar: "`try`",
    ast.YieldFrom: "`yield from`",
}


def unsupported(node: ast.AST) -> Unsupported:
    return Unsupported(_WORDS.get(type(node), f"`{type(node).__name__.lower()}`"))
