"""Matches the arguments of a call with a function's parameters, by letting Python do it.

The *echo* of a function has the same parameters, and returns their values as a tuple.
"""

import ast
import inspect
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from ...runtime.calling.guards import Binding
from .outside import Outside


def parameter_names(code: CodeType) -> tuple[str, ...]:
    """Returns the names of the positional and the keyword-only parameters, in order."""
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


@lru_cache(maxsize=256)
def _echo(code: CodeType) -> CodeType:
    """Returns the code of the echo of a function."""
    names = parameter_names(code)
    declared = [ast.arg(name) for name in names]
    parameters = ast.arguments(
        posonlyargs=declared[: code.co_posonlyargcount],
        args=declared[code.co_posonlyargcount : code.co_argcount],
        # These two are refused later, at their line.
        vararg=ast.arg("*") if code.co_flags & inspect.CO_VARARGS else None,
        kwarg=ast.arg("**") if code.co_flags & inspect.CO_VARKEYWORDS else None,
        kwonlyargs=declared[code.co_argcount :],
        kw_defaults=[None] * code.co_kwonlyargcount,
        defaults=[],
    )
    body = ast.Tuple([ast.Name(name, ast.Load()) for name in names], ast.Load())
    tree = ast.fix_missing_locations(ast.Expression(ast.Lambda(parameters, body)))
    return next(x for x in compile(tree, "<echo>", "eval").co_consts if isinstance(x, CodeType))


class Binder:
    """Finds a value for each parameter, with the defaults that the function has at that time."""

    def __init__(self, function: FunctionType):
        self._function = function
        self._echo = FunctionType(_echo(function.__code__), {})

    def for_native_code(self) -> Binding:
        """Returns what native code needs in order to bind a call's arguments."""
        return Binding(self._function, self._echo, self.in_python)

    def in_python(self, /, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """Binds the arguments of a call that Python makes."""
        echo, function = self._echo, self._function
        echo.__defaults__, echo.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        try:
            return echo(*arguments, **keywords)
        except TypeError as error:
            raise self._mismatch(error, arguments, keywords) from None

    def in_kernel(
        self, outside: Outside, arguments: Sequence[Any], keywords: dict[str, Any]
    ) -> tuple[Any, ...]:
        """Binds the arguments of a call from another kernel, and guards the defaults used."""
        echo, code = self._echo, self._function.__code__
        echo.__defaults__ = echo.__kwdefaults__ = None
        if len(arguments) + len(keywords) < len(parameter_names(code)):
            echo.__defaults__ = outside.attribute(self._function, "__defaults__")
            named = outside.attribute(self._function, "__kwdefaults__") or {}
            echo.__kwdefaults__ = {x: outside.item(named, x) for x in named if x not in keywords}
        try:
            return echo(*arguments, **keywords)
        except TypeError as error:
            raise self._mismatch(error, arguments, keywords) from None

    def _mismatch(
        self, error: TypeError, arguments: Sequence[Any], keywords: dict[str, Any]
    ) -> TypeError:
        """Rewords a failure to bind, since Python's own message would name the echo."""
        try:
            inspect.signature(self._echo).bind(*arguments, **keywords)
        except TypeError as clearer:
            error = clearer
        return TypeError(f"{self._function.__name__}: {error}")
