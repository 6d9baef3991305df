"""A Python int in a kernel never wraps: it has its mathematical value, or the kernel raises."""

import itertools
import math
import random

import numpy as np
import pytest
from written import assert_as_in_python, kernel_of, outcome

from xdsl_tir.runtime import interpret

EDGES = [0, 1, -1, 2, -7, 63, 64, 2**31, -(2**32), 2**53 + 1, 2**62, 2**63 - 1, -(2**63)]


def within_64_bits(function):
    def checked(*arguments):
        if not -(2**63) <= (result := function(*arguments)) < 2**63:
            raise OverflowError
        return result

    return checked


@pytest.mark.parametrize(
    "formula",
    ["a + b", "a - b", "a * b", "a // b", "a % b", "a & b", "a | b", "a ^ b", "-a", "abs(a)", "~a"],
)
def test_an_operator_is_exact_or_overflows(formula):
    kernel = kernel_of("a, b", formula)
    interpreted = interpret(kernel.ir(1, 1))["f"]
    for pair in itertools.product(EDGES, repeat=2):
        expected = outcome(within_64_bits(kernel.__wrapped__), *pair)
        assert outcome(kernel, *pair) == outcome(interpreted, *pair) == expected, pair


@pytest.mark.parametrize("formula", ["a << b", "a >> b", "a ** abs(b)", "a ** 3", "a << 62"])
def test_a_shift_or_a_power_is_exact_or_overflows(formula):
    kernel = kernel_of("a, b", formula)
    for pair in itertools.product([*EDGES, -2, 3], [-1, 0, 1, 2, 39, 40, 62, 63, 64, 200]):
        assert outcome(kernel, *pair) == outcome(within_64_bits(kernel.__wrapped__), *pair), pair


def test_a_factorial_overflows_at_21():
    factorial = kernel_of("n", "p = 1\nfor i in range(2, n + 1):\n    p *= i\nreturn p")
    assert factorial(20) == math.factorial(20)
    with pytest.raises(OverflowError, match=r":4:\d+: 2432902008176640000 \* 21 is out of bounds"):
        factorial(21)


@pytest.mark.parametrize("formula", ["10 // n", "10 % n", "10 / n", "divmod(10, n)[0]", "n ** -1"])
def test_dividing_by_zero_raises(formula):
    assert_as_in_python("n", formula, (0,), (4,), (False,))


def test_a_mistake_in_constants_raises_only_if_it_is_reached():
    assert_as_in_python("c", "10 // 0 if c else 1", (True,), (False,))
    assert_as_in_python("c", "int(math.nan) if c else 1", (True,), (False,))


def test_a_float_that_fits_no_int_raises_only_if_it_is_reached():
    assert_as_in_python("c", "np.uint64(math.inf) if c else 1", [True], [False])


def test_a_constant_float_saturates_as_a_run_time_one_does():
    both = kernel_of("x", "np.uint8(x), np.uint8(np.float32(-256)), np.int8(np.float32(-2.5))")
    assert both(np.float32(-256)) == (0, 0, -2)
    assert kernel_of("", "np.int8(np.float32(300)), np.int8(np.float32(math.nan))")() == (127, 0)


def test_a_quotient_is_rounded_once():
    draw = random.Random(0)
    sizes = [(draw.randint(1, 63), draw.randint(1, 63)) for _ in range(2000)]
    pairs = [(draw.randrange(-(2**m), 2**m), draw.randrange(-(2**n), 2**n)) for m, n in sizes]
    assert_as_in_python("a, b", "a / b", *pairs, *itertools.product(EDGES, repeat=2))


@pytest.mark.parametrize("sign", ["<", "<=", "==", "!="])
def test_an_int_compares_exactly_with_a_float(sign):
    reals = [2.0**53, 2.0**63, -(2.0**63), 0.5, math.nan, math.inf, 1e30]
    body = f"a {sign} x, x {sign} a, 2**53 + 1 {sign} x, a {sign} 10**30, -(10**30) {sign} x"
    assert_as_in_python("a, x", body, *itertools.product(EDGES, reals))


@pytest.mark.parametrize(
    "formula", ["int(h) == b", "b < int(h)", "min(int(h), b)", "b in (2, int(h))"]
)
def test_an_int_must_fit_int64_to_be_compared_with_a_numpy_bool(formula):
    sizes = [np.uint64(n) for n in (1, 2**63 - 1, 2**63)]
    assert_as_in_python("h, b", formula, *itertools.product(sizes, [np.True_, True, np.int8(1)]))


def test_a_literal_must_fit_int64_to_be_compared_with_a_numpy_bool():
    assert_as_in_python("b", "b < 2**63", (np.True_,), (True,))


@pytest.mark.parametrize("function", ["int", "round", "math.floor", "math.ceil"])
def test_a_float_that_is_no_int_raises(function):
    calls = [(x,) for x in (2.5, -2.5, math.nan, math.inf, -(2.0**63), np.float32(7.5))]
    assert_as_in_python("x", f"{function}(x)", *calls)
    assert outcome(kernel_of("x", f"{function}(x)"), 2.0**63) is OverflowError


def test_an_int_that_is_masked_at_once_may_be_of_any_size():
    text = np.frombuffer(b"a hash that needs far more than 64 bits on the way", np.uint8)
    for start, step in [
        ("14695981039346656037", "h = ((h ^ int(c)) * 1099511628211) & 0xFFFFFFFFFFFFFFFF"),
        ("1", "h = (h * 0x9E3779B97F4A7C15 + int(c)) % 2**64"),
        ("1", "h = (h * 6364136223846793005 + int(c)) % 2**63"),
        ("5381", "h = (h << 50) + h * h + int(c)\n    h &= 2**40 - 1"),
        ("2**64 - 1", "h = (h ^ h >> 30) * 0xBF58476D1CE4E5B9 & 2**64 - 1"),
    ]:
        assert_as_in_python("x", f"h = {start}\nfor c in x:\n    {step}\nreturn h", (text,))


@pytest.mark.parametrize(
    "formula", ["(a * a) & -2", "(a * a) % 10", "(a * a >> 1) & 1", "a * a | 1"]
)
def test_only_a_mask_lets_an_int_wrap(formula):
    assert outcome(kernel_of("a", formula), 2**40) is OverflowError


def test_a_uint64_becomes_an_int_whole():
    h = np.uint64(2**63 + 5)
    assert_as_in_python("h", "int(h) % 10, int(h), int(h) >> 60, int(h) > 0, int(h) / 3", (h,))
    calls = [(np.uint64(7), -2), (h, 2)]
    assert_as_in_python("h, n", "int(h) // n, int(h) % n, int(h) | n, n ^ int(h)", *calls)
    assert outcome(kernel_of("h", "-int(h)"), h) is OverflowError
    trips = kernel_of("a, b", "n = 0\nfor i in range(a, b):\n    n += 1\nreturn n")
    assert trips(np.uint64(3), np.uint64(8)) == 5
    assert outcome(trips, np.uint64(2**63 - 2), np.uint64(2**63 + 3)) is OverflowError


def test_ranges_near_the_limits():
    body = "n = last = 0\nfor last in range(a, b, c):\n    n += 1\nreturn n, last"
    calls = [(2**63 - 9, 2**63 - 1, 3), (-(2**63) + 9, -(2**63), -4), (0, 2**63 - 1, 2**62)]
    assert_as_in_python("a, b, c", body, *calls, (0, 5, 0))
    counted = kernel_of("x, n", "i = 0\nfor i, v in enumerate(x, n):\n    pass\nreturn i")
    assert outcome(counted, np.zeros(3), 2**63 - 2) is OverflowError


@pytest.mark.parametrize(
    "formula",
    ["x[0] + n", "n * x[0]", "x[0] & n", "x[0] // n", "x[0] / n", "np.uint8(n)", "x[0] < n"],
)
def test_an_int_must_fit_the_type_beside_it(formula):
    assert_as_in_python("x, n", formula, *((np.uint8([200]), n) for n in (2, 255, 1000, -1)))


def test_a_loop_variable_must_fit_too():
    total = "s = 0\nfor i in range(len(x)):\n    s += x[i] * i\nreturn s"
    assert outcome(kernel_of("x", total), np.ones(300, np.uint8)) is OverflowError
    fill = "for i in range(len(x)):\n    x[i] = i"
    assert_as_in_python("x", fill, (np.zeros(256, np.uint8),), (np.zeros(300, np.uint8),))


def test_a_literal_that_does_not_fit_is_refused_as_an_overflow():
    assert outcome(kernel_of("x", "x[0] + 1000"), np.uint8([1])) is OverflowError


def test_clip_min_and_max_are_exact():
    x = np.int16([30000])
    calls = [(x, 0, 65535), (x, -(10**6), 5), (x, 40000, 50000)]
    assert_as_in_python("x, low, high", "np.clip(x[0], low, high)", *calls)
    assert_as_in_python("x, low, high", "min(x[0], high), max(x[0], low)", *calls)
    assert_as_in_python("x, low, high", "np.minimum(x[0], high)", *calls)
    assert_as_in_python("x", "np.clip(x[0], 0, 65535), np.clip(x[0], None, 7)", (x,))
    assert kernel_of("x, n", "T.min(x[0], n), T.max(x[0], -n)")(x, 10**6) == (30000, 30000)


@pytest.mark.parametrize("formula", ["np.clip(a, n, b)", "np.clip(a, b, n)"])
@pytest.mark.parametrize(
    ("a", "b"),
    [
        (False, np.int16(-4)),
        (np.int8(1), np.int8(-4)),
        (np.int8(1), np.int16(1000)),
        (np.uint8(1), 1000.5),
        (np.uint64(2**63), np.uint8(3)),
        (np.float32(1), 7),
    ],
    ids=repr,
)
def test_clip_drops_or_checks_a_python_int_as_numpy_does(formula, a, b):
    bounds = [-(2**40), -129, -128, -1, 0, 126, 127, 200, 255, 2**32 - 1]
    assert_as_in_python("a, b, n", formula, *((a, b, n) for n in bounds))


@pytest.mark.parametrize(
    "operands",
    [
        (np.True_, 100, np.int8(120)),
        (np.int8(1), 1.1, np.float16(9)),
        (np.int8(1), np.uint8(100), np.float16(120)),
    ],
    ids=repr,
)
def test_clip_promotes_its_operands_all_at_once(operands):
    assert_as_in_python("a, b, c", "y = np.clip(a, b, c)\nreturn y, y * y * y", operands)


def test_clip_drops_a_literal_as_numpy_does():
    assert_as_in_python("a, b", "np.clip(a, b, 200)", (np.int8(1), np.int16(1000)))


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int64, np.bool_, np.float16])
@pytest.mark.parametrize("store", ["x[0] = v", "x[:] = v", "x.fill(v)"])
def test_a_store_raises_where_numpy_does(store, dtype):
    values = [5, 300, -1, -3.5, 255.9, 256.0, -128.9, math.nan, 1e30, np.int64(300), np.int64(-1)]
    values += [np.uint64(2**63)] if dtype is not np.float16 else []
    values += [np.float32(1e30), np.float32("nan")] if dtype is not np.uint8 else []
    assert_as_in_python("x, v", f"{store}\nreturn", *((np.zeros(2, dtype), v) for v in values))


def test_an_array_is_cast_without_a_check():
    assert_as_in_python("x, y", "x[:] = y\nreturn", (np.int8([0, 0]), np.int64([300, -200])))


def test_sums_of_ints_have_64_bits():
    x = np.uint8([200, 100])
    assert kernel_of("x", "T.sum(x), T.sum(v for v in x), np.sum(x), x.sum()")(x) == (300,) * 4
    squares = kernel_of("n, k", "T.sum(i * k for i in range(n))")
    assert squares(1000, 3) == 1498500
    assert outcome(squares, 1000, 2**53) is OverflowError


def test_an_array_with_no_axes_has_a_sum():
    assert_as_in_python("x", "x.sum(), np.max(x), x.min(), x[()]", (np.array(2.5, np.float32),))


def test_a_long_sum_is_checked_on_either_side_of_the_limit():
    total = kernel_of("x, s", "for v in x:\n    s += int(v)\nreturn s")
    x = np.full(1000, 2**31 - 1, np.int32)
    room = 2**63 - 1 - 1000 * (2**31 - 1)
    assert (total(x, 5), total(x, room)) == (5 + 1000 * (2**31 - 1), 2**63 - 1)
    assert outcome(total, x, room + 1) is OverflowError


def test_a_sum_that_is_stored_narrow_is_checked_at_any_length():
    dot = kernel_of(
        "a, out", "for i in range(len(a)):\n    out[i] = T.sum(np.int32(v) * v for v in a[i])"
    )
    dot(np.full((2, 131071), -128, np.int8), out := np.zeros(2, np.int32))
    assert out.tolist() == [131071 * 2**14] * 2
    dot(np.ones((2, 131072), np.int8), out)
    assert out.tolist() == [131072] * 2
    assert outcome(dot, np.full((2, 131072), -128, np.int8), out) is OverflowError


@pytest.mark.parametrize(
    "step",
    [
        "s * 6364136223846793005 + 1",
        "s ^ (s << 13)",
        "(s ^ (s >> 30)) * 0xBF58476D1CE4E5B9",
    ],
)
def test_a_64_bit_generator_may_take_its_seed_as_an_argument(step):
    body = f"for i in range(n):\n    s = ({step}) & 0xFFFFFFFFFFFFFFFF\nreturn s"
    assert_as_in_python("s, n", body, (42, 9), (-42, 9), (2**63 - 1, 9), (-1, 0))


def test_a_sum_over_a_nest_is_checked_on_either_side_of_the_limit():
    body = """
        for p in range(n):
            for q in range(m):
                s += int(x[q]) * w
        return s
    """
    total, x = kernel_of("s, x, n, m, w", body), np.full(8, 255, np.uint8)
    for s, w in itertools.product([0, 2**62 - 1, 2**63 - 2**20], [1, 2**46, 2**48, 2**50, 2**60]):
        expected = s + 16 * 8 * 255 * w
        wanted = (expected, [s, x.tolist(), 16, 8, w]) if expected < 2**63 else OverflowError
        assert outcome(total, s, x, 16, 8, w) == wanted
