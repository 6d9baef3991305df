"""The functions of Python and NumPy that a kernel may call, other than those on scalars."""

import ast
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from ...dialects.abi import ffi
from ...dialects.expr import Expr, require
from ...dialects.types import element_type
from ..builtins import calls, intrinsics, reductions
from ..values import iteration, views
from ..values.arrays import Array
from ..values.joins import Row
from ..values.promotion import Choice, convert, describe, to_index, type_of
from ..values.spreading import spread, spreading
from .operations import as_condition, either, is_constant, operate, thawed
from .scalar_library import SCALAR_FUNCTIONS

Function = Callable[..., Any]


def _length(x: Any) -> Any:
    if isinstance(x, Array) and not x.ndim:
        raise TypeError("an array with no axes has no length")
    if not isinstance(x, Array | tuple):
        raise TypeError(f"{describe(x)} has no length in a kernel")
    return x.shape[0] if isinstance(x, Array) else len(x)


def _first_extreme(beats: ast.cmpop, *values: Any) -> Any:
    """Python's `max` and `min` keep the earlier of two values unless the later beats it."""
    if len(values) == 1 and not isinstance(values[0], tuple):
        raise TypeError("Python's max and min take several values here; use T.max or T.min")

    def better(a: Any, b: Any) -> Any:
        return either(as_condition(operate(beats, b, a)), lambda: b, lambda: a)

    return reduce(better, values[0] if len(values) == 1 else values)


def _print(*values: Any) -> None:
    shown = [str(thawed(x)) if is_constant(x) else x for x in values]
    spread(partial(calls.call_packed, ffi.PRINT, dtype=None), *shown)


def _array(x: Any) -> Array:
    if not isinstance(x, Array):
        what = "a row of a table" if isinstance(x, Row) else describe(x)
        raise TypeError(f"expected an array that is an argument or is made here, got {what}")
    return x


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Array:
    """Unlike an assignment, it casts a float that is out of range."""

    if dtype is None:
        dtype = _dtype_for(fill_value)
    array = calls.zeros(shape, dtype)
    views.assign(array, spread(convert, fill_value, element_type(array.type)))
    return array


def _dtype_for(x: Any) -> str:
    """The dtype that NumPy gives an array of this number, which must be the same on every path."""
    dtype = type_of(x).scalar.dtype
    for position, option in enumerate(x.options if isinstance(x, Choice) else ()):
        if (other := option.own.scalar.dtype) != dtype:
            message = f"this array is {dtype} on another path, and {other} here; give it a dtype"
            require(x.tag != position, "TypeError", message)
    return dtype


def _zeros(shape: Any, dtype: Any = None) -> Array:
    return calls.zeros(shape, "float64" if dtype is None else dtype)


def _zeros_like(a: Any, dtype: Any = None) -> Array:
    return calls.zeros(_array(a).shape, a.dtype if dtype is None else dtype)


def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Array:
    return _full(_array(a).shape, fill_value, a.dtype if dtype is None else dtype)


def _extreme(kind: str) -> Function:
    def function(a: Any) -> Expr:
        require(to_index(_array(a).size) > 0, "ValueError", f"an empty array has no {kind}")
        return intrinsics.cast(reductions.over_elements(kind, a), a.dtype)

    return function


METHODS: dict[str, Function] = {
    "copy": lambda a: views.copy_of(_array(a)),
    "fill": lambda a, value: views.fill(a, value),
    "max": _extreme("max"),
    "min": _extreme("min"),
    "sum": lambda a: reductions.over_elements("sum", _array(a)),
}
"""The methods of an array."""

ALWAYS: dict[Any, Function] = {
    range: iteration.over_range,
    enumerate: iteration.over_enumerate,
    zip: iteration.over_zip,
    reversed: iteration.over_reversed,
    print: _print,
    np.ndindex: iteration.over_indices,
    **dict.fromkeys((np.zeros, np.empty), _zeros),
    **dict.fromkeys((np.zeros_like, np.empty_like), _zeros_like),
    np.full: _full,
    np.full_like: _full_like,
    np.ones: lambda shape, dtype=None: _full(shape, 1.0, dtype),
    np.ones_like: lambda a, dtype=None: _full_like(a, 1, dtype),
    np.copy: METHODS["copy"],
}
"""These stand in for their functions even when every argument is a constant."""

STAND_INS: dict[Any, Function] = {
    bool: lambda x: as_condition(x),
    len: _length,
    max: partial(_first_extreme, ast.Gt()),
    min: partial(_first_extreme, ast.Lt()),
    **{getattr(np, name): METHODS[name] for name in ("max", "min", "sum")},
    **{function: spreading(stand_in) for function, stand_in in SCALAR_FUNCTIONS.items()},
}
"""These stand in for their functions when some argument is a run-time value."""
