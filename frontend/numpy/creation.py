"""NumPy's functions that create, fill or copy an array."""

from typing import Any

import numpy as np

from ...dialects.expr import emit_assert
from ...dialects.types import element_type
from ..builtins.calls import zeros
from ..values import views
from ..values.arrays import Array
from ..values.promotion import Choice, convert, number_type_of
from ..values.spreading import spread
from .operands import as_array
from .registry import implements, never


@implements(np.zeros, np.empty, folds=never)
def _zeros(shape: Any, dtype: Any = None) -> Array:
    return zeros(shape, "float64" if dtype is None else dtype)


@implements(np.ones, folds=never)
def _ones(shape: Any, dtype: Any = None) -> Array:
    return _full(shape, 1.0, dtype)


@implements(np.full, folds=never)
def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Array:
    """Creates a filled array. Unlike an assignment, this casts a float that is out of range."""
    if dtype is None:
        dtype = _infer_dtype(fill_value)
    array = zeros(shape, dtype)
    views.assign(array, spread(convert, fill_value, element_type(array.type)))
    return array


def _infer_dtype(x: Any) -> str:
    """Returns the dtype of an array of `x`, and emits an error on each path that needs another."""
    dtype = number_type_of(x).scalar.dtype
    if isinstance(x, Choice):
        for position, option in enumerate(x.options):
            other = option.own.scalar.dtype
            if other != dtype:
                found = f"this array is {dtype} on another path, and {other} here"
                emit_assert(x.tag != position, "TypeError", f"{found}; give it a dtype")
    return dtype


@implements(np.zeros_like, np.empty_like, folds=never)
def _zeros_like(a: Any, dtype: Any = None) -> Array:
    return zeros(as_array(a).shape, a.dtype if dtype is None else dtype)


@implements(np.ones_like, folds=never)
def _ones_like(a: Any, dtype: Any = None) -> Array:
    return _full_like(a, 1, dtype)


@implements(np.full_like, folds=never)
def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Array:
    return _full(as_array(a).shape, fill_value, a.dtype if dtype is None else dtype)


@implements(np.copy, method="copy", folds=never)
def _copy(a: Any) -> Array:
    return views.copy_of(as_array(a))


@implements(method="fill")
def _fill(a: Array, value: Any) -> None:
    views.fill(a, value)
