"""The functions on floats that `math` and NumPy both have, under one name.

Each computes in the float type that NumPy would choose. `math_module.py` and `ufuncs.py` register
them, with the conversions that each library makes around a call.
"""

import math

from ...dialects.expr import Expr
from ...dialects.math_functions import MATH_FUNCTIONS
from ..builtins import intrinsics
from ..values.operators import float_type, in_type
from ..values.promotion import Number
from .registry import Function, with_arity

_AS_IN_C = (
    *("fabs", "copysign", "sqrt", "cbrt", "hypot"),
    *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
)
"""The names that mean the same in C as in both libraries. `round` and `remainder` do not."""


def c_function(name: str) -> Function:
    """Returns the implementation of a function of C's math library, by its name there."""
    row = MATH_FUNCTIONS[name]
    return with_arity(lambda *xs: in_type(float_type(*xs), row.emit, *xs), row.arity)


def _isfinite(x: Number) -> Expr:
    return in_type(float_type(x), abs, x) < math.inf


def _isinf(x: Number) -> Expr:
    return in_type(float_type(x), abs, x) == math.inf


FLOAT_FUNCTIONS: dict[str, Function] = {
    **{name: c_function(name) for name in _AS_IN_C},
    "fmod": with_arity(intrinsics.fmod, 2),  # NumPy's also takes ints.
    "isfinite": _isfinite,
    "isinf": _isinf,
    "isnan": with_arity(intrinsics.isnan, 1),
}
