"""Brings the arguments of NumPy's functions to the form that NumPy would give them."""

from typing import Any

import numpy as np
from xdsl.dialects.builtin import i64

from ..values.arrays import Array
from ..values.joins import Row
from ..values.promotion import Number, Type, convert, describe, is_constant_number, number_type_of


def as_array(x: Any) -> Array:
    """Returns `x` if it is an array in memory, and raises `TypeError` otherwise."""
    if not isinstance(x, Array):
        what = "a row of a table" if isinstance(x, Row) else describe(x)
        raise TypeError(f"expected an array that is an argument or is made here, got {what}")
    return x


def as_numpy_scalar(x: Number) -> Any:
    """Returns a number with the dtype that NumPy gives it when it stands alone."""
    type = number_type_of(x)
    if not type.weak:
        return x
    if is_constant_number(x):
        return np.asarray(x)[()]
    strong = Type(i64 if type.is_python_int else type.type, exact=type.exact)
    return strong.mark(convert(x, strong.storage))
