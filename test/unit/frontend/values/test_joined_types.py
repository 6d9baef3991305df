"""A path that does not run changes no value: where paths join, no side is rounded or wrapped."""

import itertools
import math

import numpy as np
import pytest
from written import assert_as_in_python, kernel_of, outcome

from xdsl_tir import frontend as T


@pytest.mark.parametrize(
    ("term", "items", "total"),
    [
        ("v", [200, 250, 100], 550),
        ("v if v > 0 else 100", [0] * 10, 1000),
        ("min(v, 100)", [255] * 10, 1000),
        ("v or 100", [0, 255] * 5, 1775),
        ("clamp(v)", [255] * 10, 1000),
    ],
)
def test_a_sum_that_starts_as_a_python_int_is_exact(term, items, total):
    @T.kernel
    def clamp(v):
        if v > 100:
            return 100
        return v

    f = kernel_of("x", f"s = 0\nfor v in x:\n    s += {term}\nreturn s", clamp=clamp)
    assert f(np.uint8(items)) == total


def test_an_exact_int_overflows_past_64_bits():
    total = kernel_of("x", "s = 0\nfor v in x:\n    s += v\nreturn s")
    assert total(np.uint64([2**63, 2**63 - 1])) == 2**64 - 1
    assert outcome(total, np.uint64([2**63, 2**63])) is OverflowError
    assert outcome(total, np.int64([2**62, 2**62])) is OverflowError


def test_numpy_ints_wrap():
    body = "h = np.uint32(1)\nfor v in x:\n    h = h * 16777619 + v\nreturn h, 2 * x[0]"
    assert_as_in_python("x", body, (np.uint8([200, 1, 2, 3]),))


@pytest.mark.parametrize("head", ["if n:", "for _ in range(n):", "while n and s == a:"])
@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.uint64])
def test_a_numpy_int_wraps_beside_an_untaken_exact_one(head, dtype):
    body = f"s = a\n{head}\n    s += min(a, 1)\nreturn s + k"
    highest = dtype(np.iinfo(dtype).max)
    assert_as_in_python("a, n, k", body, (highest, 0, 1), (dtype(3), 0, 2**32), (dtype(3), 1, 1))


def test_an_exact_int_stays_whole_beside_an_untaken_numpy_one():
    body = "s = a\nif c:\n    s = a + min(a, 100)\nreturn s, s + a"
    f = kernel_of("a, c", body)
    assert (f(np.uint8(200), True), f(np.uint8(200), False)) == ((300, 500), (200, 144))


@pytest.mark.parametrize("sign", ["//", "%"])
@pytest.mark.parametrize("dtype", [np.uint8, np.int16])
def test_an_exact_int_is_divided_by_zero_as_in_numpy(sign, dtype):
    calls = [(n, dtype(0)) for n in (0, 7, -1, 65536)]
    assert_as_in_python("n, z", f"(n or z) {sign} z", *calls)
    assert_as_in_python("n, z", f"n {sign} (1 if z else z)", *calls)
    assert_as_in_python("z", f"65536 {sign} (1 if z else z)", [dtype(0)], [dtype(1)])
    assert_as_in_python("z", f"2**63 {sign} (3 if z else z)", [dtype(0)], [dtype(1)])
    assert kernel_of("n, z", f"(n or z) {sign} z")(65536, dtype(3)) == eval(f"65536 {sign} 3")


def test_the_complement_of_an_exact_int_has_the_width_of_its_type():
    body = "crc = 0xFFFFFFFF\nfor v in x:\n    crc = v ^ (crc >> 8)\nreturn ~crc"
    assert_as_in_python("x", body, (np.uint32([7, 2**31]),), (np.uint32([]),))


def test_a_python_float_stays_a_double_beside_an_untaken_float32():
    body = """
    for i in range(len(x)):
        if x[i] > 5:
            t = x[i]
        t += 1.0
    return t
    """
    assert kernel_of("x, t", body)(np.float32([1, 2]), 1e9) == 1000000002
    assert_as_in_python("x, t", body, (np.float32([1e9, 2]), 0.1))


@pytest.mark.parametrize("start", ["0", "0.0", "0.1"])
def test_a_float32_sum_stays_one(start):
    body = f"s = {start}\nfor v in x:\n    s += v\nreturn s, s / 3, s * 0.1 + 1"
    assert_as_in_python("x", body, (np.float32([1e8, 1, -1e8, 0.1]),), (np.float32([]),))


@pytest.mark.parametrize("start", ["-math.inf", "-1", "0.5", "-(2**62)"])
@pytest.mark.parametrize("dtype", [np.int64, np.uint64, np.int32, np.float32])
def test_a_sentinel_leaves_the_items_whole(start, dtype):
    x = np.array([5, 1700000000000000001, 7]).astype(dtype)
    body = f"best = {start}\nfor v in x:\n    if v > best:\n        best = v\nreturn best"
    assert_as_in_python("x", body, (x,), (x[:0],))


NUMBERS = [True, 2**53 + 1, 0.1, np.True_, np.float16(0.1), np.float32(0.1), np.float64(1 / 3)]
NUMBERS += [np.uint8(200), np.int32(-(2**31))]


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("a", "b"),
    [
        pair
        for pair in itertools.combinations(NUMBERS, 2)
        if not (type(pair[0]) is int and isinstance(pair[1], np.integer))
    ],
    ids=repr,
)
def test_each_path_keeps_its_type(a, b):
    body = "y = a if c else b\nreturn y, y + y, y * 0.3, y / 7, y * np.float32(3), y < 0.1"
    assert_as_in_python("a, b, c", body, (a, b, True), (a, b, False))


def test_a_mistake_of_one_path_raises_on_that_path_alone():
    assert_as_in_python("c", "y = 3 if c else 2.5\nreturn y << 1", (True,), (False,))


def test_the_items_of_a_table_keep_their_types():
    table = (2**53 + 1, 0.1, np.float32(0.1), True)
    assert_as_in_python("i", "table[i], table[i] * 3", *((i,) for i in range(4)), table=table)
    assert_as_in_python("i, x", "(x, 0.1, 7)[i] / 3", *((i, np.float32(1)) for i in range(3)))


def test_a_helper_takes_and_gives_either_type():
    @T.kernel
    def third(y):
        return y / 3

    body = "return third(x if c else 0.1) * 7"
    expected = [float(np.float32(1) / 3 * 7), 0.1 / 3 * 7]
    assert [kernel_of("x, c", body, third=third)(np.float32(1), c) for c in (1, 0)] == expected


def test_a_recursive_kernel_may_return_either_type():
    @T.kernel
    def greatest(x, n):
        if n == 0:
            return -math.inf
        return max(greatest(x, n - 1), x[n - 1])

    x = np.int64([2**60 + 1, 3])
    assert (greatest(x, 2), greatest(x, 0)) == (2**60 + 1, -math.inf)


def test_a_path_that_has_left_has_no_say_in_a_type():
    body = """
    y = x
    if c:
        y = None
        raise ValueError("no")
    return y[0]
    """
    assert_as_in_python("x, c", body, (np.ones(1), 0), (np.ones(1), 1))


def test_the_ops_that_wrap_take_the_width_of_an_exact_int():
    body = """
        s, m = 0, max(x[2] - 73, 1)
        for v in x:
            s = T.add(s, v)
        return s, T.bitwise_not(m), T.shift_left(m, 4)
    """
    assert kernel_of("x", body)(np.uint8([200, 250, 100])) == (38, 228, 176)


def test_an_array_of_a_joined_number_has_numpys_dtype_or_raises():
    sums = kernel_of("x", "s = 0.0\nfor v in x:\n    s += v\nreturn np.full(2, s)")
    filled = sums(np.float32([1, 2]))
    assert (filled.dtype, filled.tolist()) == (np.float32, [3, 3])
    with pytest.raises(TypeError, match="float64 here; give it a dtype"):
        sums(np.float32([]))


@pytest.mark.parametrize("formula", ["np.sqrt(max(x, 0.1))", "np.floor(2.5 if x > 1 else x) / 3"])
def test_a_function_of_a_number_that_may_be_a_constant(formula):
    assert_as_in_python("x", formula, *([np.float32(x)] for x in (0.05, 0.3, 7, math.nan)))


def test_where_of_constants_is_a_number():
    assert_as_in_python("n", "np.where(True, 2, 3) * n", [7])


def test_a_conversion_to_the_type_that_holds_a_number_changes_its_type():
    body = "v = np.int32(x if x else np.int32(2))\nreturn v * v, np.clip(v, -9, n)"
    assert_as_in_python("x, n", body, (np.uint16(65535), -3), (np.uint16(0), 1))
