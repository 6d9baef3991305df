"""Tells constants, which are known while compiling, from run-time values, and folds them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...dialects.expr import Expr
from .arrays import Array
from .iteration import Generator, Iteration
from .joins import FrozenList
from .promotion import Choice


def is_constant(x: Any) -> bool:
    if isinstance(x, tuple):
        return all(map(is_constant, x))
    if isinstance(x, slice):
        return is_constant((x.start, x.stop, x.step))
    return not isinstance(x, Expr | Choice | Array | Iteration | Generator)


def thawed(x: Any) -> Any:
    """`x` with real lists in it, so that Python's own operators and functions can take it."""
    if type(x) is FrozenList:
        return list(map(thawed, x))
    return tuple(map(thawed, x)) if type(x) is tuple else x


def fold(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Calls a pure function of constants while compiling, without NumPy's warnings."""
    with np.errstate(all="ignore"):
        result = function(*map(thawed, arguments), **keywords)
    if type(result) is np.ndarray and not result.ndim:
        return result[()]  # As from `np.where` of numbers.
    return FrozenList(result) if type(result) is list else result
