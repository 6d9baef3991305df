"""The conversions that raise where Python and NumPy do, instead of wrapping or saturating."""

import math
from typing import Any

from ...dialects.expr import Expr, isnan, require
from ...dialects.scalars import BY_TYPE, Scalar
from ...dialects.types import index
from .promotion import INT, Choice, Held, as_int, convert, materialise, require_in_range, type_of


def truncated(x: Expr, target: Scalar) -> Expr:
    """The whole part of a float, as an int of the type `target`, which must hold it."""
    real, low = x.scalar, float(target.lowest)
    below, above = real.round(low - 1), real.round(float(target.highest + 1))
    is_above_low = x > below if below < low or math.isinf(below) else x >= low
    require(~isnan(x), "ValueError", "cannot convert NaN to an int")
    message = f"the float {{}} is out of bounds for {target.dtype}"
    require(is_above_low & (x < above), "OverflowError", message, x)
    return x.cast(target.type)


def python_int(x: Any) -> Expr:
    """`int(x)`"""
    x = x if isinstance(x, Expr) else materialise(x)
    if type_of(x).scalar.is_float:
        return INT.mark(truncated(x, BY_TYPE[index]))
    held = as_int(x)
    return Held(held.value, INT, held.holders) if isinstance(held, Held) else INT.mark(held)


def constructed(x: Any, target: Scalar) -> Expr:
    """`np.int8(x)` and its kin. A Python number must fit, and a NumPy scalar is cast."""
    source = type_of(x)
    if not target.is_int or source.is_python_int:
        return convert(x, target.type)
    if source.weak and source.scalar.is_float:
        return truncated(materialise(x), target)
    return as_int(x if isinstance(x, Expr) else materialise(x)).cast(target.type)


def as_element(x: Any, target: Scalar) -> Expr:
    """What NumPy stores for `array[i] = x`. Only a NumPy scalar in an unsigned array may wrap."""
    if isinstance(x, Choice):
        from .spreading import spread  # It needs arrays, which need this module.

        return spread(as_element, x, target)
    source = type_of(x)
    if not target.is_int or source.never_wraps or not (source.weak or target.is_signed):
        return convert(x, target.type)
    x = x if isinstance(x, Expr) else materialise(x)
    if source.scalar.is_float:
        return truncated(x, target)
    require_in_range(as_int(x), target)
    return convert(x, target.type)
