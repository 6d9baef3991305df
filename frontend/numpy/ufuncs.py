"""NumPy's elementwise functions, on numbers."""

import functools
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...dialects.expr import Expr, maximum, minimum, select
from ...dialects.scalars import Scalar
from ..builtins import intrinsics, reductions
from ..values.arithmetic import calculate
from ..values.conditions import either
from ..values.operations import operate
from ..values.operators import float_type, in_type, number_type, truth
from ..values.promotion import Number, Type, common_type, convert, number_type_of
from .float_functions import FLOAT_FUNCTIONS
from .operands import as_numpy_scalar
from .registry import Function, implements, with_arity


def _with_numpy_result(function: Function) -> Function:
    """Wraps a function so that it returns a NumPy scalar even if all its operands are Python's."""

    @functools.wraps(function)
    def wrapper(*operands: Number) -> Any:
        if all(number_type_of(x).weak for x in operands):
            return function(*map(as_numpy_scalar, operands))
        return function(*operands)

    return wrapper


def _ufunc(original: object) -> Callable[[Function], Function]:
    """Returns a decorator like `implements`, which also applies NumPy's rule for Python numbers."""

    def register(function: Function) -> Function:
        implements(original, on_numbers=True)(_with_numpy_result(function))
        return function

    return register


for _name, _function in FLOAT_FUNCTIONS.items():
    _ufunc(getattr(np, _name))(_function)

_ufunc(np.floor)(with_arity(intrinsics.floor, 1))
_ufunc(np.ceil)(with_arity(intrinsics.ceil, 1))
_ufunc(np.trunc)(with_arity(intrinsics.trunc, 1))


@_ufunc(np.rint)
def _rint(x: Number) -> Expr:
    return in_type(float_type(x), intrinsics.round, x)


@_ufunc(np.round)
def _round(a: Number) -> Expr:
    return _rint(a) if number_type_of(a).scalar.is_bool else intrinsics.round(a)


@_ufunc(np.abs)
def _abs(x: Number, /) -> Any:
    return calculate(operator.abs, x)


@_ufunc(np.sign)
def _sign(x: Number) -> Expr:
    def formula(y: Expr) -> Expr:
        # What is neither positive nor negative is a zero or a NaN. `abs` clears the sign of -0.0.
        rest = y if y.scalar.lowest == 0 else select(y < 0, -1, abs(y))
        return select(y > 0, 1, rest)

    return in_type(number_type(x), formula, x)


@_ufunc(np.power)
def _power(x: Number, y: Number, /) -> Any:
    type, power = common_type(x, y), calculate(operator.pow, x, y)
    if not _takes_a_root(type.scalar):
        return power
    return select(convert(y, type.type) == 0.5, intrinsics.sqrt(convert(x, type.type)), power)


def _takes_a_root(scalar: Scalar) -> bool:
    """Returns whether `np.power(x, 0.5)` is `sqrt(x)`, which differs from `pow` at −inf and −0.0.

    That depends on the type and on the version of NumPy, so NumPy is asked.
    """
    if scalar.dtype not in ("float32", "float64"):
        return False
    number = np.dtype(scalar.dtype).type
    return bool(np.signbit(np.power(number(-0.0), number(0.5))))


@_ufunc(np.square)
def _square(x: Number) -> Expr:
    type = number_type(x)
    wide = type.mark(convert(x, type.storage))
    return calculate(operator.mul, wide, wide)


@_ufunc(np.maximum)
def _maximum(a: Number, b: Number, /) -> Expr:
    type = common_type(a, b)
    return in_type(type, operator.or_ if type.scalar.is_bool else maximum, a, b)


@_ufunc(np.minimum)
def _minimum(a: Number, b: Number, /) -> Expr:
    type = common_type(a, b)
    return in_type(type, operator.and_ if type.scalar.is_bool else minimum, a, b)


@implements(np.clip, on_numbers=True)
def _clip(a: Number, a_min: Any, a_max: Any) -> Any:
    """Promotes all three operands at once, with `a` as a NumPy scalar even if it is Python's."""
    a = as_numpy_scalar(a)
    type = _result_type(*(x for x in (a, a_min, a_max) if x is not None))
    own = number_type_of(a).scalar
    if own.is_bool:  # NumPy drops no bound of a bool, so each must fit.
        a_min, a_max = (x if x is None else _in_result(x, type) for x in (a_min, a_max))
    elif own.is_int and own != type.scalar and a_max is not None:
        a_max = _drop_high_bound(a_max, int(own.highest), type)
    result = _in_result(a, type)
    if a_min is not None:
        result = reductions.max(result, a_min)
    if a_max is not None:
        result = reductions.min(result, a_max)
    return _in_result(result, type)


def _result_type(*operands: Number) -> Type:
    """Promotes several numbers at once, as `np.result_type` does.

    Promotion by pairs is not associative. It agrees if NumPy's floats come first and Python's
    numbers last.
    """

    def rank(x: Number) -> tuple[bool, bool]:
        return number_type_of(x).weak, not number_type_of(x).scalar.is_float

    return common_type(*sorted(operands, key=rank))


def _in_result(x: Number, type: Type) -> Expr:
    return type.mark(convert(x, type.storage))


def _drop_high_bound(bound: Number, highest: int, type: Type) -> Number:
    """Drops an upper bound that is a Python int of at least `highest`, as `np.clip` does.

    That shows if a lower bound of a wider type lifts the result above it. A dropped bound becomes
    the greatest value of `type`.
    """
    if type.exact or not number_type_of(bound).is_python_int:
        return bound
    is_dropped = operate(operator.ge, bound, highest)
    if isinstance(is_dropped, bool):
        return type.scalar.highest if is_dropped else bound
    kept = either(is_dropped, lambda: 0, lambda: bound)  # Its range check then needs no branch.
    return select(is_dropped, _in_result(type.scalar.highest, type), _in_result(kept, type))


@implements(np.where, on_numbers=True)
def _where(condition: Number, x: Number, y: Number, /) -> Expr:
    return _with_numpy_result(partial(intrinsics.select, truth(condition)))(x, y)
