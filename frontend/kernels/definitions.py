"""Finds the `def` statement that a function was compiled from.

A file may have been edited since it was imported, and Python's cache of lines may be older or newer
than the function. So no text is trusted: each candidate is compiled, and is accepted only if it
gives the function's own bytecode. Lines that have merely moved do not matter.
"""

import __future__

import ast
import copy
import inspect
import linecache
import sys
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, reduce
from operator import or_
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ...dialects.diagnostics import CompileError, Diagnostic, Position
from ...support.forks import fork_safe_lock

_FUTURE_FLAGS = reduce(
    or_, (getattr(__future__, name).compiler_flag for name in __future__.all_feature_names)
)

_PYTEST_MODULE = "@pytest_ar"
"""The global name that an `assert` refers to once pytest has rewritten it."""

_lock = fork_safe_lock()
"""Only one thread at a time may silence warnings, or they could stay silenced."""


class Definition(NamedTuple):
    """A function's syntax tree, with the private names and the asserts that its bytecode has."""

    tree: ast.FunctionDef
    file: str
    lines: dict[int, str]
    """The function's text, by the number of each line in its file."""


def find_definition(function: FunctionType) -> Definition:
    """Returns a function's definition, or raises `CompileError` if no text compiles to it."""
    code, has_text = function.__code__, False
    for text in filter(None, _candidate_texts(function)):
        has_text = True
        with _lock:
            if definition := _match(code, code.co_filename, text, _pytest_config(function)):
                return definition
    if not has_text:
        raise CompileError(
            f"cannot find the source of {function.__name__}; define it in a file or a notebook"
        )
    message = (
        f"the text of {code.co_name} does not compile to the function that Python has loaded; "
        "if it has been edited, reload its module or restart Python, "
        "and if an import hook rewrites it, exempt it from that"
    )
    raise CompileError(Diagnostic(Position(code.co_filename, code.co_firstlineno, 1), message))


def _candidate_texts(function: FunctionType) -> Iterator[str]:
    """Yields a file's text from Python's cache, from disk, and from a loader or a shell."""
    file = function.__code__.co_filename
    yield "".join(linecache.getlines(file, function.__globals__))
    with suppress(OSError, SyntaxError, ValueError), tokenize.open(file) as opened:
        yield opened.read()
    with suppress(OSError):
        yield "".join(inspect.findsource(function.__code__)[0])


def _pytest_config(function: FunctionType) -> Any:
    """Returns the options of the pytest run that imported the function, which shape its asserts."""
    if _PYTEST_MODULE not in function.__globals__:
        return None
    return getattr(function.__globals__.get("__loader__"), "config", None)


class _CompilerSettings(NamedTuple):
    """One way in which Python may have compiled a text."""

    file: str
    flags: int
    optimize: int
    statement: int | None
    """The position of the top-level statement, if that was compiled alone, as a notebook does."""
    by_pytest: bool
    pytest_config: Any


@lru_cache(maxsize=256)  # A factory makes many functions from one code object.
def _match(code: CodeType, file: str, text: str, pytest_config: Any) -> Definition | None:
    """Returns the definition in `text` that compiles to `code`, or None.

    The nearest is tried first.
    """
    if (module := _parse(text)) is None:
        return None
    by_pytest = _PYTEST_MODULE in code.co_names
    flags, wanted = code.co_flags & _FUTURE_FLAGS, _without_position(code)
    candidates = [
        (position, node, owner)
        for position, statement in enumerate(module.body)
        for node, owner in _functions_in(statement, None)
        if node.name == code.co_name
    ]
    candidates.sort(key=lambda found: abs(_first_line(found[1]) - code.co_firstlineno))
    for optimize in dict.fromkeys([sys.flags.optimize, 0, 1, 2]):
        for position, node, owner in candidates:
            for statement in (None, position):
                settings = _CompilerSettings(
                    file, flags, optimize, statement, by_pytest, pytest_config
                )
                compiled = _compile(text, settings).get((node.name, _first_line(node)))
                if compiled and _without_position(compiled) == wanted:
                    return _definition(node, file, text, owner, by_pytest or not optimize)
    return None


@lru_cache(maxsize=8)
def _parse(text: str) -> ast.Module | None:
    # Python has already warned of what there is to warn of.
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
    return None


@lru_cache(maxsize=16)
def _compile(text: str, settings: _CompilerSettings) -> dict[tuple[str, int], CodeType]:
    """Compiles a text, and returns the code of each function by its name and its first line."""
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        module = ast.parse(text) if settings.by_pytest else _parse(text)
        assert module is not None
        if settings.statement is not None:
            module = ast.Module([module.body[settings.statement]], [])
        if settings.by_pytest and (rewriter := sys.modules.get("_pytest.assertion.rewrite")):
            rewriter.rewrite_asserts(module, text.encode(), settings.file, settings.pytest_config)
        flags = settings.flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = compile(
            module, settings.file, "exec", flags, dont_inherit=True, optimize=settings.optimize
        )
        return {(inner.co_name, inner.co_firstlineno): inner for inner in _code_within(code)}
    return {}


def _code_within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _code_within(constant)


def _without_position(code: CodeType) -> CodeType:
    """Strips code of its place in a file. Code objects still tell 1 from 1.0, and 0.0 from -0.0."""
    constants = tuple(map(_comparable, code.co_consts))
    return code.replace(co_consts=constants, co_firstlineno=1, co_linetable=b"", co_qualname="")


def _comparable(constant: object) -> object:
    if isinstance(constant, CodeType):
        return _without_position(constant)
    if isinstance(constant, tuple):
        return tuple(map(_comparable, constant))
    # Python folds `1e999 * 0` to a NaN, which does not equal itself.
    return (type(constant), "nan") if constant != constant else constant


def _functions_in(node: ast.AST, owner: str | None) -> Iterator[tuple[ast.FunctionDef, str | None]]:
    """Yields each `def` in a statement, with the name of the nearest class around it."""
    if isinstance(node, ast.FunctionDef):
        yield node, owner
    if isinstance(node, ast.ClassDef):
        owner = node.name
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _functions_in(child, owner)


def _first_line(node: ast.FunctionDef) -> int:
    return (node.decorator_list[0] if node.decorator_list else node).lineno


def _definition(
    node: ast.FunctionDef, file: str, text: str, owner: str | None, asserts: bool
) -> Definition:
    if owner or not asserts:
        node = copy.deepcopy(node)  # The module's tree is shared.
    if owner:
        _mangle_private_names(node, owner)
    if not asserts:
        _AssertRemover().visit(node)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    numbers = range(_first_line(node), (node.end_lineno or node.lineno) + 1)
    return Definition(node, file, {number: lines[number - 1] for number in numbers})


def _mangle_private_names(tree: ast.FunctionDef, owner: str) -> None:
    """Mangles names as Python does: within the class `Model`, `__rate` is `_Model__rate`."""
    if not (prefix := owner.lstrip("_")):
        return
    fields = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg"}
    for node in ast.walk(tree):
        if field := fields.get(type(node)):
            name = getattr(node, field)
            if name.startswith("__") and not name.endswith("__"):
                setattr(node, field, f"_{prefix}{name}")


class _AssertRemover(ast.NodeTransformer):
    """Removes each `assert`, as `python -O` does."""

    def visit_Assert(self, node: ast.Assert) -> ast.Pass:
        return ast.copy_location(ast.Pass(), node)
