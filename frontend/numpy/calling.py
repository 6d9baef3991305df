"""Evaluates a kernel's call of a library's function, by constant folding or by its implementation.

math.sqrt(2)   =>   the Python float 1.414...
math.sqrt(x)   =>   tir.sqrt %x
math.sqrt(-1)  =>   tir.sqrt of a constant, since Python's own function raises
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..values.constants import fold, is_constant
from ..values.errors import Unsupported
from ..values.promotion import is_constant_number
from .registry import Entry, always, call_implementation, find_function, never

_DEFAULT_ADVICE = "it can call kernels and T's functions, so give a helper @T.kernel"

_PURE_CLASSES = (np.generic, np.dtype, np.finfo, np.iinfo)


def call_library(
    function: Any, name: str, arguments: Sequence[Any], keywords: dict[str, Any]
) -> Any:
    """Returns the result of a call, or refuses it. `name` is how the kernel spells the function."""
    entry = find_function(function) or Entry(None, always if _is_pure(function) else never)
    if is_constant((*arguments, *keywords.values())) and entry.folds(arguments):
        _require_foldable(function, name, arguments, keywords)
        try:
            return fold(function, *arguments, **keywords)
        except (ArithmeticError, ValueError):
            # The call may never be reached, so the implementation leaves the error to run time.
            if entry.implementation is None or not all(map(is_constant_number, arguments)):
                raise
    if entry.implementation is None:
        raise Unsupported(f"the function {name}; {entry.advice or _DEFAULT_ADVICE}")
    return call_implementation(name, entry.implementation, *arguments, **keywords)


def _is_pure(function: Any) -> bool:
    """Returns whether an unregistered function belongs to a family that is pure throughout."""
    if isinstance(function, type):
        return issubclass(function, _PURE_CLASSES)
    module = np if isinstance(function, np.ufunc) else math
    return getattr(module, getattr(function, "__name__", ""), None) is function


def _require_foldable(
    function: Any, name: str, arguments: Sequence[Any], keywords: dict[str, Any]
) -> None:
    """Refuses the arguments with which a pure function would write memory or run other code."""
    if isinstance(function, np.ufunc) and (keywords or len(arguments) != function.nin):
        raise Unsupported(f"{name} with these arguments")
    if "out" in keywords or callable(keywords.get("key")):
        raise Unsupported(f"{name} with `out` or `key`")
