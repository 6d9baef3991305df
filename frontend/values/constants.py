"""Tells constants, which are known while compiling, from run-time values, and folds them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...dialects.expr import Expr
from .arrays import Array
from .iteration import Generator, Iteration
from .joins import FrozenList
from .promotion import Choice

RunTimeValue = Expr | Choice | Array | Iteration | Generator
"""The values that exist only as IR. Any other Python object in a kernel is a constant."""


def is_constant(x: object) -> bool:
    """Returns whether `x` holds no run-time value."""
    if isinstance(x, tuple):
        return all(map(is_constant, x))
    if isinstance(x, slice):
        return is_constant((x.start, x.stop, x.step))
    return not isinstance(x, RunTimeValue)


def with_real_lists(x: Any) -> Any:
    """Replaces each `FrozenList` in `x` by a list, so that Python's own functions can take it."""
    if type(x) is FrozenList:
        return list(map(with_real_lists, x))
    return tuple(map(with_real_lists, x)) if type(x) is tuple else x


def fold(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Calls a pure function of constants while compiling, without NumPy's warnings."""
    with np.errstate(all="ignore"):
        result = function(*map(with_real_lists, arguments), **keywords)
    if type(result) is np.ndarray and not result.ndim:
        return result[()]  # `np.where` of numbers returns an array with no axes.
    return FrozenList(result) if type(result) is list else result
