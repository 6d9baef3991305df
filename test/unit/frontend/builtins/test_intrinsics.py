"""The functions of `T` convert their operands to the type that each one promises."""

import math

import numpy as np
import pytest

from xdsl_tir import frontend as T


@pytest.mark.parametrize(
    ("function", "a", "b", "expected"),
    [
        (T.add, np.int8(100), np.int8(100), -56),
        (T.add, np.int8(100), np.int16(100), 200),
        (T.div, np.int32(-7), np.int32(2), -3),
        (T.shift_right, np.uint8(200), np.uint8(1), 100),
        (T.fmod, np.float32(-7.5), np.float32(2), -1.5),
    ],
    ids=lambda x: getattr(x, "__name__", None),
)
def test_a_function_of_two_numbers(function, a, b, expected):
    @T.kernel
    def call(a, b):
        return function(a, b)

    assert call(a, b) == expected


@pytest.mark.parametrize(
    "name",
    [
        *("expm1", "log10", "log1p", "cbrt", "hypot", "tan", "asin", "acos", "atan", "atan2"),
        *("sinh", "cosh", "asinh", "acosh", "atanh"),
    ],
)
def test_a_math_function_is_the_same_in_t_numpy_and_math(name):
    ours, numpys, pythons = (getattr(module, name) for module in (T, np, math))
    is_binary, x = name in ("atan2", "hypot"), 1.25 if name == "acosh" else 0.25

    @T.kernel
    def call(x):
        if is_binary:
            return ours(x, -2.0), numpys(x, -2.0), pythons(x, -2.0)
        return ours(x), numpys(x), pythons(x)

    (result,) = set(call(np.float64(x)))
    assert result == pytest.approx(pythons(x, -2.0) if is_binary else pythons(x), rel=1e-15)
