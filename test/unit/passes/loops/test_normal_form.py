"""Every spelling of a nest gives Python's result, and reaches the schedule of the plain one."""

import importlib

import numpy as np
import pytest
from written import assert_as_in_python, kernel_of, outcome

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build, register_func

HIGHEST, LOWEST = 2**63 - 1, -(2**63)

SPELLINGS = [
    pytest.param(group, function, id=f"{name}-{function.__name__}")
    for name in ("product", "stencil", "row_sums", "elementwise")
    for group in [importlib.import_module(f"benchmarks.spellings.{name}")]
    for function in group.KERNELS
]


def successes(kernel, *arguments):
    return {x.action for x in kernel.explain(*arguments).remarks if x.applied}


@pytest.mark.sweep
@pytest.mark.parametrize(("group", "function"), SPELLINGS)
def test_a_spelling_is_right_and_gets_the_plain_schedule(group, function):
    kernel = T.kernel(function)
    for n in (2, 3, 37):
        ours, theirs = group.arrays(n), group.arrays(n)
        kernel(*ours)
        group.reference(*theirs)
        np.testing.assert_allclose(ours[-1], theirs[-1], rtol=1e-13)
    remarks = kernel.explain(*ours).remarks
    misses = [x.message for x in remarks if x.action == "vectorized" and not x.applied]
    assert set(misses) <= {"not vectorized: a loop inside it is vectorized instead"}
    assert any(x.action == "tiled" and x.applied for x in remarks) == ("product" in group.__name__)


COUNTING = "s = 0\nwhile {}:\n    s = (s * 3 + i % 7) % 1001\n    i += {}\nreturn s, i"


@pytest.mark.parametrize(
    ("test", "step"),
    [("i < n", 1), ("i <= n", 1), ("n > i", 3), ("i + 2 <= n", 2), ("i > n", -1), ("i >= n", -4)],
)
def test_a_while_loop_counts_as_in_python(test, step):
    pairs = [(0, 9), (9, 0), (5, 5), (-7, 6), (6, -7)]
    pairs += [(HIGHEST - 20, HIGHEST - 9), (LOWEST + 20, LOWEST + 9)]
    pairs += [(HIGHEST - 9, LOWEST)] if step > 0 else [(LOWEST, HIGHEST)]
    assert_as_in_python("i, n", COUNTING.format(test, step), *pairs)


@pytest.mark.parametrize(
    ("test", "step", "start", "bound"),
    [
        ("i <= n", 1, HIGHEST - 3, HIGHEST),
        ("i < n", 4, HIGHEST - 6, HIGHEST),
        ("i >= n", -1, LOWEST + 3, LOWEST),
        ("i != n", 1, HIGHEST - 3, 0),
    ],
)
def test_a_counter_that_leaves_int64_raises(test, step, start, bound):
    assert outcome(kernel_of("i, n", COUNTING.format(test, step)), start, bound) is OverflowError


def test_an_endless_bound_does_not_hide_an_index_error():
    body = "i = 0\nwhile i <= n:\n    x[i] = i\n    i += 1"
    assert_as_in_python("x, n", body, (np.zeros(5), HIGHEST), (np.zeros(5), 4))


@pytest.mark.parametrize("end", ["m * n", "m * n - 1", "m"])
def test_a_flat_loop_keeps_its_iterations_for_any_divisor(end):
    body = f"for p in range({end}):\n    x[p // n + 9, p % n + 9] += p + 1"
    sizes = [(3, 4), (7, 2), (-2, -3), (5, -2), (0, 3), (3, 0), (-1, 2), (30, 1)]
    assert_as_in_python("x, m, n", body, *((np.zeros((20, 20)), *x) for x in sizes))


def test_a_flat_counter_may_be_divided_by_a_negative_plane():
    body = "for p in range(12):\n    x[p // (m * n) + 9, p % n] += p + 1"
    assert_as_in_python("x, m, n", body, *((np.zeros((20, 3)), m, 3) for m in (2, -1, -2)))


def test_a_counter_runs_on_across_rows_of_any_length():
    body = """
        p = 2
        for i in range(m):
            for j in range(n):
                x[p] = 10 * i + j
                p += 1
            x[p] = -1
        return p
    """
    assert_as_in_python(
        "x, m, n", body, *((np.zeros(30), m, n) for m in (0, 3) for n in (-2, 0, 9))
    )


@pytest.mark.parametrize("view", ["a[1, :3]", "a[:3, 1]", "a[1:][0][2:5]", "a[2, ::-2]"])
def test_an_index_past_a_view_raises_although_its_array_goes_on(view):
    body = f"v = {view}\nfor i in range(n):\n    v[i] = i + 1"
    assert_as_in_python("a, n", body, (np.zeros((6, 6)), 3), (np.zeros((6, 6)), 4))


def test_the_error_in_a_view_names_the_view_and_its_extent():
    kernel = kernel_of("a, i", "column = a[1:, 2]\nreturn column[i]")
    with pytest.raises(IndexError, match=r"index 5 is out of bounds .* %column, whose extent is 5"):
        kernel(np.zeros((6, 9)), 5)


@T.kernel
def checked_dot(x, y):
    if len(x) != len(y):
        raise ValueError(f"{len(x)} items against {len(y)}")
    return T.sum(u * v for u, v in zip(x, y))  # noqa: B905


PRODUCT = """
    if len(a) == 99:
        print("large")
    for i, j in np.ndindex(c.shape):
        c[i, j] = checked_dot(a[i], b[:, j])
"""


def test_a_print_and_a_helpers_check_leave_a_product_tiled():
    inner = kernel_of("a, b, c", PRODUCT, checked_dot=checked_dot)
    outer = kernel_of("a, b, c", "inner(a, b, c)\n", inner=inner)
    a, c = np.arange(400.0).reshape(20, 20), np.zeros((20, 20))
    for kernel in (inner, outer):
        assert "tiled" in successes(kernel, a, a + 1, c)
    outer(a, a + 1, c)
    np.testing.assert_equal(c, a @ (a + 1))
    with pytest.raises(ValueError, match="20 items against 19"):
        outer(a, a[1:].copy(), c)


def test_a_call_back_may_change_an_argument_between_loops():
    body = """
        for i in range(len(x)):
            y[i] = x[i]
        T.call_packed("test.normal_form.change")
        for i in range(len(x)):
            y[i] += x[i] * x[0]
    """
    x, y = np.ones(50), np.zeros(50)
    register_func("test.normal_form.change", lambda: x.fill(3), override=True)
    kernel_of("x, y", body)(x, y)
    np.testing.assert_equal(y, 10)


def test_a_helper_that_is_not_inlined_still_sees_its_arguments_overlap():
    helper = "if len(x) == 99:\n    print(1)\nfor i in range(1, len(x)):\n    y[i] = x[i - 1] + 1"
    shift = kernel_of("x, y", helper)
    x, y = np.zeros(40), np.zeros(40)
    kernel_of("x, y", "shift(x, y)\nshift(x, x)", shift=shift)(x, y)
    np.testing.assert_equal((x, y[1:]), (np.arange(40), np.ones(39)))


@pytest.mark.parametrize(("loops", "fuses"), [("for _ in range(n):\n    ", True), ("", False)])
def test_an_update_in_a_helper_fuses_only_under_a_loop_that_repeats_it(loops, fuses):
    axpy = kernel_of("a, x, y", "for i in range(len(x)):\n    y[i] += a * x[i]")
    kernel = kernel_of("x, y, n", loops + "axpy(0.1, x, y)\n", axpy=axpy)
    module = build(kernel.ir(np.ones(9), np.ones(9), 2), "llvm -mcpu=x86-64-v3")
    assert ("llvm.fma" in module.source("llvm")) == fuses
