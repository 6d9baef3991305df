"""Explicit conversions of numbers, and the one that a store makes.

All but `cast` raise where Python or NumPy would, instead of wrapping or saturating.
"""

import math
from typing import Any

import numpy as np
from xdsl.dialects.builtin import f64

from ...dialects.expr import Expr, emit_assert, isnan
from ...dialects.literals import numpy_dtype
from ...dialects.scalars import BY_TYPE, Scalar
from ...dialects.tir import semantics
from ...dialects.types import index, lanes_of, ui64, with_element
from .promotion import (
    FLOAT,
    INT,
    Choice,
    Held,
    Number,
    as_int,
    convert,
    materialise,
    number_type_of,
    require_in_range,
    to_type,
)
from .spreading import spread


def truncated(x: Expr, target: Scalar) -> Expr:
    """Truncates a float to the int type `target`, with checks that raise unless it fits."""
    real, low = x.scalar, float(target.lowest)
    below, above = real.round(low - 1), real.round(float(target.highest + 1))
    # If `low - 1` rounds to `low`, no float lies between the two.
    is_above_low = x > below if below < low or math.isinf(below) else x >= low
    emit_assert(~isnan(x), "ValueError", "cannot convert NaN to an int")
    message = f"the float {{}} is out of bounds for {target.dtype}"
    emit_assert(is_above_low & (x < above), "OverflowError", message, x)
    return x.cast(target.type)


def python_int(x: Number) -> Expr:
    """Evaluates `int(x)`."""
    x = x if isinstance(x, Expr) else materialise(x)
    if number_type_of(x).scalar.is_float:
        return INT.mark(truncated(x, BY_TYPE[index]))
    held = as_int(x)
    return Held(held.value, INT, held.holders) if isinstance(held, Held) else INT.mark(held)


def python_float(x: Number) -> Expr:
    """Evaluates `float(x)`."""
    return FLOAT.mark(convert(x, f64))


def constructed(x: Number, target: Scalar) -> Expr | np.generic:
    """Evaluates `np.int8(x)` and its kin. A Python number must fit, and a NumPy scalar is cast."""
    if isinstance(x, np.floating) and target.is_int:
        # A constant saturates as a run-time value does. NumPy's result depends on the machine.
        return numpy_dtype(target).type(semantics.cast(float(x), target))
    source = number_type_of(x)
    if not target.is_int or source.is_python_int:
        return convert(x, target.type)
    if source.weak and source.scalar.is_float:
        return truncated(materialise(x), target)
    return as_int(x if isinstance(x, Expr) else materialise(x)).cast(target.type)


def cast(value: Any, dtype: Any) -> Expr:
    """Converts as `tir.cast` does, with no check: ints wrap, and floats saturate."""
    type = to_type(dtype)
    if isinstance(value, int) and value >= 2**63:
        value = convert(value, ui64)
    x = Expr((as_int(value) if isinstance(value, Expr) else materialise(value)).value)
    return convert(x, type if lanes_of(type) else with_element(x.type, type))


def as_element(x: Number, target: Scalar) -> Expr:
    """Returns what NumPy stores for `array[i] = x`.

    Only a NumPy scalar that goes into an unsigned array may wrap. Any other number must fit.
    """
    if isinstance(x, Choice):
        return spread(as_element, x, target)
    source = number_type_of(x)
    if not target.is_int or source.never_wraps or not (source.weak or target.is_signed):
        return convert(x, target.type)
    x = x if isinstance(x, Expr) else materialise(x)
    if source.scalar.is_float:
        return truncated(x, target)
    require_in_range(as_int(x), target)
    return convert(x, target.type)
