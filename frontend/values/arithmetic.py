"""Python's operators on numbers in a kernel, with CPython's meaning or NumPy's as the types say."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from xdsl.dialects.builtin import f64, i1

from ...dialects import tir
from ...dialects.expr import Expr, apply, emit_assert
from . import integers
from .operators import OPERATORS, number_type
from .promotion import Number, common_type, convert, is_constant_number, number_type_of
from .spreading import spread

_KEEP_BOOLS = (operator.and_, operator.or_, operator.xor)
"""The operators that return a bool for two bools."""


def calculate(function: Callable[..., Any], *operands: Number) -> Any:
    """Applies a function of the module `operator` to numbers, and emits its ops.

    Ints that never wrap take the operators of `integers.py`, and all else those of `operators.py`.
    """
    return spread(partial(_calculate, function), *operands)


def _calculate(function: Callable[..., Any], *operands: Any) -> Expr:
    if not common_type(*operands).weak:
        operands = tuple(map(_beside_numpy, operands))
    type = common_type(*operands) if function in _KEEP_BOOLS else number_type(*operands)
    is_a_reciprocal = (
        function is operator.pow and is_constant_number(operands[1]) and operands[1] < 0
    )
    if type.is_python_int and function is operator.truediv:
        return integers.true_divide(type, *operands)
    if type.is_python_int and is_a_reciprocal:
        emit_assert(convert(operands[0], i1), "ZeroDivisionError", "0 has no negative power")
    elif type.never_wraps and function in integers.CHECKED_OPERATORS:
        return integers.CHECKED_OPERATORS[function](type, *operands)
    elif type.weak and function is operator.pow:
        _require_a_real_power(*operands)
    return OPERATORS[function].emit(*operands)


def _beside_numpy(x: Number) -> Any:
    """Converts an `IntEnum` or another subclass's instance to int64 or float64, as NumPy does."""
    is_derived = isinstance(x, int | float) and type(x) not in (bool, int, float)
    return np.asarray(x)[()] if is_derived else x


def _require_a_real_power(base: Any, exponent: Any) -> None:
    """Emits a check against a power of Python floats that is complex. NumPy's floats give NaN."""
    is_whole = not number_type_of(exponent).scalar.is_float or (
        is_constant_number(exponent) and exponent % 1 == 0
    )
    if is_whole or (is_constant_number(base) and base >= 0):
        return
    x, y = convert(base, f64), convert(exponent, f64)
    is_complex = (x < 0) & (x > x.scalar.lowest) & (apply(tir.FloorOp, y) < y)
    emit_assert(~is_complex, "ValueError", "{} ** {} is a complex number", x, y)
