"""The functions of `T` convert their operands to the type that each one promises."""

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
