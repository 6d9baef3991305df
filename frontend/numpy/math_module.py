"""The functions of `math`, which compute in doubles and return Python numbers."""

import functools
import math
from functools import partial
from typing import Any

from xdsl.dialects.builtin import f64, i1

from ...dialects.expr import Expr
from ..builtins import intrinsics
from ..values.conversions import python_float, python_int
from ..values.promotion import BOOL, FLOAT, Number, convert, number_type_of
from .float_functions import FLOAT_FUNCTIONS, c_function
from .registry import Function, implements, with_arity


def _in_doubles(function: Function) -> Function:
    """Wraps a function so that it takes Python floats, and returns a Python float or bool."""

    @functools.wraps(function)
    def wrapper(*operands: Number) -> Expr:
        result = function(*map(python_float, operands))
        return (BOOL if result.type == i1 else FLOAT).mark(result)

    return wrapper


@implements(math.log, on_numbers=True)
def _log(x: Number, base: Any = None, /) -> Expr:
    natural = _in_doubles(intrinsics.log)
    return natural(x) if base is None else FLOAT.mark(natural(x) / natural(base))


def _round_to_int(rounding: Function, x: Number, /) -> Expr:
    """Rounds to a Python int. Like `math`, it first converts a NumPy int to a double."""
    type = number_type_of(x)
    if type.scalar.is_float:
        return python_int(rounding(x))
    if type.weak:
        return python_int(x)
    return python_int(rounding(convert(x, f64)))


implements(math.floor, on_numbers=True)(partial(_round_to_int, intrinsics.floor))
implements(math.ceil, on_numbers=True)(partial(_round_to_int, intrinsics.ceil))
implements(math.trunc, on_numbers=True)(partial(_round_to_int, intrinsics.trunc))
implements(math.pow, on_numbers=True)(_in_doubles(with_arity(intrinsics.pow, 2)))

for _name in ("erf", "erfc", "lgamma"):
    implements(getattr(math, _name), on_numbers=True)(_in_doubles(c_function(_name)))

for _name, _function in FLOAT_FUNCTIONS.items():
    if _name != "log":  # It takes a base too, so it is registered above.
        implements(getattr(math, _name), on_numbers=True)(_in_doubles(_function))
