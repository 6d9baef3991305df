"""Evaluates a kernel's call of anything but another kernel: a lambda, or a library's function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from .. import builtins
from ..builtins import intrinsics, reductions
from ..numpy.calling import call_library
from ..values.spreading import spreading


@dataclass(frozen=True, eq=False)
class Inline:
    """A lambda of a kernel, or a bound method, which emits its ops where it is called."""

    function: Callable[..., Any]
    captures: bool = True
    """Whether it may refer to run-time values of the function in which it was made."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)


def _exports(module: ModuleType) -> set[FunctionType]:
    return {getattr(module, name) for name in module.__all__}


_BUILTINS = _exports(builtins)

_ON_NUMBERS = _exports(intrinsics) | _exports(reductions)
"""The functions of `T` that have no effects, so they can run once for each type of a number."""


def _is_builtin(function: object) -> bool:
    """Returns whether `function` is itself a function of `T`, and not a user's wrapper of one."""
    return type(function) is FunctionType and function in _BUILTINS


def call_function(
    function: Any, name: str, arguments: Sequence[Any], keywords: dict[str, Any]
) -> Any:
    """Returns the result of a call, or refuses it. `name` is how the kernel spells the function."""
    if isinstance(function, Inline):
        return function(*arguments, **keywords)
    if _is_builtin(function):
        if function in _ON_NUMBERS:
            function = spreading(function)
        return function(*arguments, **keywords)
    return call_library(function, name, arguments, keywords)
