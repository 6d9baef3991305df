"""The functions of Python, `math` and NumPy that a kernel may call on run-time scalars."""

import functools
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from xdsl.dialects.builtin import f32, f64, i1, i64

from ...dialects.expr import Expr, call_pure_extern, maximum, minimum, select
from ..builtins import intrinsics, reductions
from ..values.conversions import python_int
from ..values.operators import float_type, in_type, number_type, truth
from ..values.promotion import BOOL, FLOAT, Type, common_type, convert, is_number, type_of
from .arithmetic import calculate

Function = Callable[..., Any]


def _unary(function: Function) -> Function:
    """The function, with a signature that refuses more arguments, such as NumPy's `out`."""
    return lambda x, /: function(x)


def _binary(function: Function) -> Function:
    return lambda x, y, /: function(x, y)


def _in_c(name: str) -> Function:
    """A function of C's math library. Narrow floats go through float32."""

    def call(*operands: Expr) -> Expr:
        wide, suffix = (f64, "") if operands[0].scalar.type == f64 else (f32, "f")
        widened = [x.cast(wide) for x in operands]
        return call_pure_extern(widened[0].type, name + suffix, *widened).cast(operands[0].type)

    return lambda *operands: in_type(float_type(*operands), call, *operands)


def _magnitude(x: Any) -> Expr:
    return in_type(float_type(x), abs, x)


_AS_OPS = ("exp", "exp2", "log", "log2", "sin", "cos", "tanh", "sqrt", "isnan")
_UNARY_IN_C = ("cbrt", "cosh", "expm1", "log10", "log1p", "sinh", "tan")
_INVERSES_IN_C = ("acos", "acosh", "asin", "asinh", "atan", "atanh")
_ROUNDING = ("floor", "ceil", "trunc")

_ON_FLOATS: dict[str, Function] = {
    **{name: _unary(getattr(intrinsics, name)) for name in _AS_OPS},
    **{name: _unary(_in_c(name)) for name in (*_UNARY_IN_C, *_INVERSES_IN_C)},
    **{name: _binary(_in_c(name)) for name in ("atan2", "copysign", "hypot")},
    "fabs": _magnitude,
    "fmod": _binary(intrinsics.fmod),
    "isfinite": lambda x: _magnitude(x) < math.inf,
    "isinf": lambda x: _magnitude(x) == math.inf,
}
"""What `math` and NumPy both have, under one name."""


def _python_float(x: Any) -> Expr:
    return FLOAT.mark(convert(x, f64))


def _as_in_math(function: Function) -> Function:
    """`math` computes in doubles, and gives a Python float or a Python bool."""

    @functools.wraps(function)
    def in_doubles(*operands: Any) -> Expr:
        result = function(*map(_python_float, operands))
        return (BOOL if result.type == i1 else FLOAT).mark(result)

    return in_doubles


def _log(x: Any, base: Any = None, /) -> Expr:
    natural = _as_in_math(intrinsics.log)
    return natural(x) if base is None else FLOAT.mark(natural(x) / natural(base))


def _to_an_int(rounding: Function) -> Function:
    """`math.floor` and its kin, which take a NumPy int for a float."""

    def function(x: Any, /) -> Expr:
        type = type_of(x)
        is_whole = type.weak and not type.scalar.is_float
        return python_int(
            x if is_whole else rounding(x if type.scalar.is_float else convert(x, f64))
        )

    return function


def _numpy_scalar(x: Any) -> Any:
    """A number with the dtype that NumPy gives it when it stands alone."""
    if not (type := type_of(x)).weak:
        return x
    if is_number(x):
        return np.asarray(x)[()]
    strong = Type(i64 if type.is_python_int else type.type, exact=type.exact)
    return strong.mark(convert(x, strong.storage))


def _as_in_numpy(function: Function) -> Function:
    """A ufunc gives a NumPy scalar, even of Python numbers."""

    @functools.wraps(function)
    def ufunc(*operands: Any) -> Any:
        are_python = all(type_of(x).weak for x in operands)
        return function(*(map(_numpy_scalar, operands) if are_python else operands))

    return ufunc


def _sign(x: Any) -> Expr:
    def formula(y: Expr) -> Expr:
        rest = y if y.scalar.lowest == 0 else select(y < 0, -1, abs(y))
        return select(y > 0, 1, rest)

    return in_type(number_type(x), formula, x)


def _rint(x: Any) -> Expr:
    return in_type(float_type(x), intrinsics.round, x)


def _square(x: Any) -> Expr:
    type = number_type(x)
    wide = type.mark(convert(x, type.storage))
    return calculate(operator.mul, wide, wide)


def _extreme(on_numbers: Function, on_bools: Function) -> Function:
    def function(a: Any, b: Any, /) -> Expr:
        type = common_type(a, b)
        return in_type(type, on_bools if type.scalar.is_bool else on_numbers, a, b)

    return function


def _clip(a: Any, a_min: Any, a_max: Any) -> Any:
    """It promotes all three at once, and takes `a` for an array even if that is a Python number."""
    a = _numpy_scalar(a)
    type = common_type(*(x for x in (a, a_min, a_max) if x is not None))
    result = type.mark(convert(a, type.storage))
    result = result if a_min is None else reductions.max(result, a_min)
    result = result if a_max is None else reductions.min(result, a_max)
    return type.mark(convert(result, type.storage))


def _where(condition: Any, x: Any, y: Any, /) -> Expr:
    return _as_in_numpy(partial(intrinsics.select, truth(condition)))(x, y)


_UFUNCS: dict[str, Function] = {
    **_ON_FLOATS,
    **{name: _unary(getattr(intrinsics, name)) for name in _ROUNDING},
    "abs": _unary(partial(calculate, operator.abs)),
    "maximum": _extreme(maximum, operator.or_),
    "minimum": _extreme(minimum, operator.and_),
    "power": _binary(partial(calculate, operator.pow)),
    "rint": _rint,
    "round": lambda a: _rint(a) if type_of(a).scalar.is_bool else intrinsics.round(a),
    "sign": _sign,
    "square": _square,
}

SCALAR_FUNCTIONS: dict[Any, Function] = {
    abs: _unary(partial(calculate, operator.abs)),
    divmod: lambda a, b: (calculate(operator.floordiv, a, b), calculate(operator.mod, a, b)),
    float: _python_float,
    int: python_int,
    pow: _binary(partial(calculate, operator.pow)),
    round: lambda number: python_int(intrinsics.round(number)),
    **{getattr(math, name): _as_in_math(function) for name, function in _ON_FLOATS.items()},
    **{getattr(math, name): _to_an_int(getattr(intrinsics, name)) for name in _ROUNDING},
    **{getattr(math, name): _as_in_math(_unary(_in_c(name))) for name in ("erfc", "lgamma")},
    math.erf: _as_in_math(_unary(intrinsics.erf)),
    math.log: _log,
    math.pow: _as_in_math(_binary(intrinsics.pow)),
    **{getattr(np, name): _as_in_numpy(function) for name, function in _UFUNCS.items()},
    np.clip: _clip,
    np.where: _where,
}
