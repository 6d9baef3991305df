"""Python's operators, calls and messages in a kernel, on things other than plain arithmetic."""

import enum
import functools
import itertools
import math
import re

import numpy as np
import pytest
from written import assert_as_in_python, function_of, kernel_of, outcome

from xdsl_tir import frontend as T
from xdsl_tir.passes.loops.normal_form.running_sums import FindRunningSums
from xdsl_tir.runtime import CompileError, build, interpret

TABLE = np.int64([[1, 2], [3, 4]])


def test_identity_with_true_false_and_none():
    calls = [(x,) for x in (True, False, np.True_, 1, 0.0, np.zeros(1))]
    assert_as_in_python("x", "x is True, x is not False, None is x, x is np.True_", *calls)
    assert_as_in_python("x, c", "(x if c else 1) is True", (True, 1), (True, 0))


def test_a_number_has_numpys_dtype():
    body = "x[0].dtype == np.float32, x[0].dtype == x.dtype, x[0].dtype.itemsize, x.dtype.type(2.5)"
    assert_as_in_python("x", body, (np.float32([1]),), (np.int16([1]),))


@pytest.mark.parametrize(
    "test",
    [
        "math.isnan({})",
        "math.isinf({})",
        "np.isnan({})",
        "{} in (1, a, 2.5)",
        "({}, 1) != (2, 1)",
        "not {}",
        "0 < 1 != {}",
        "bool({})",
        "np.round({} != 1)",
        "np.maximum({} != 1, True)",
    ],
)
def test_pythons_bools_add_up_and_numpys_do_not(test):
    nan, body = np.float32("nan"), f"({test.format('a')}) + ({test.format('b')})"
    assert_as_in_python("a, b", body, (nan, np.float32(2.5)), (math.nan, 2.5))


@pytest.mark.parametrize(
    "call", ["np.sqrt(v)", "np.abs(v)", "np.maximum(v, 1)", "np.where(v, v, 0)"]
)
def test_numpy_gives_its_own_types_for_python_numbers(call):
    assert_as_in_python("v, x", f"{call} * x", (2.0, np.float32(0.1)), (100, np.uint8(100)))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, float])
def test_numpys_power_of_a_half_keeps_its_special_values(dtype):
    kernel = kernel_of("x, y", "np.power(x, y), np.power(x, 0.5), x ** y")
    for x, y in [(-math.inf, 0.5), (-0.0, 0.5), (4, 0.5), (-math.inf, 1.5)]:
        got, wanted = (outcome(f, dtype(x), dtype(y)) for f in (kernel, kernel.__wrapped__))
        assert str(got) == str(wanted)  # The text shows the sign of a zero.


@pytest.mark.parametrize(
    "formula",
    ["(1, a)[i] in (2, a)", "(a if i else 1, 2) == (a, 2)", "a in (b,)", "a in (math.nan,)"],
)
def test_nans_that_may_be_one_object_raise(formula):
    with pytest.raises(ValueError, match="only if they are one object"):
        kernel_of("a, b, i", formula)(math.nan, math.nan, 1)
    assert_as_in_python("a, b, i", formula, (2.5, math.nan, 1), (2.5, 2.5, 0))


def test_nans_that_are_known_to_be_distinct_do_not_match():
    body = "(x[0], 1) == (x[1], 1), x[0] in (a, math.nan), a + 1 in (a * 2, math.nan)"
    assert_as_in_python("x, a", body, (np.float32([math.nan, math.nan]), math.nan))


def test_lists_and_tuples_differ():
    body = "[a, 1] == (a, 1), [a, 1] == [a, 1], [1, 2] == items, (1, 2) == items, [a] * 2 + [3]"
    assert_as_in_python("a", body, (5,), items=[1, 2])


def test_an_operand_that_is_skipped_cannot_raise():
    calls = [(0, 2**40, np.uint8(1)), (1, 3, np.uint8(1)), (0, 1000, np.uint8(1))]
    assert_as_in_python(
        "c, n, v", "c > 0 and n * n > 5, c > 0 and v + n > 5, 0 < c < n * n", *calls
    )


def test_a_lambda_binds_its_arguments_as_in_python():
    body = """
    k = 3
    add = lambda u, *, k=10: u + k
    early = lambda u, m=k * n, *rest: u * m + len(rest)
    k = 4
    return add(n), add(n, k=1), early(2), early(m=1, u=7), early(1, 2, 3, 4)
    """
    assert_as_in_python("n", body, (5,))


@functools.wraps(T.exp)
def doubled_exp(x):
    return 2 * T.exp(x)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("it = enumerate(x)\nreturn 0", "iterator in a variable"),
        ("for i in (zip(x, x),)[0]:\n    pass", "iterator in a variable or a tuple"),
        ("(lambda g: T.sum(g) + T.sum(g))(v for v in x)", "generator in a variable"),
        ("(TABLE[x[0]] * 2)[0]", "an operator on a whole array"),
        ("(TABLE[x[0]] + TABLE[x[0]])[0]", "an operator on a whole array"),
        ("np.int64(2) * (x[0], 1)", "this operator on"),
        ("t = TABLE\nt += 1\nreturn 0", "that changes"),
        ("x[0] is x[1]", "`is` on a run-time value"),
        ("doubled_exp(x[0])", "the function doubled_exp"),
        ("np.sqrt(x[0], x)", "np.sqrt with these arguments"),
        ("x[0] * 1j", "a complex number"),
        ("assert x[0], f'{x[0]:^9,}'\nreturn 0", "the format '^9,'"),
    ],
)
def test_what_is_not_understood_is_refused(body, message):
    with pytest.raises(CompileError, match=re.escape(message)):
        kernel_of("x", body, TABLE=TABLE, doubled_exp=doubled_exp)(np.int64([1, 0]))


def test_a_power_that_is_complex_raises():
    power = kernel_of("x, y", "x ** y")
    assert (power(-8.0, 2.0), power(4.0, 0.5)) == (64, 2)
    with pytest.raises(ValueError, match="is a complex number"):
        power(-8.0, 0.5)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("{x:.2f} {x:8.3e} {x:+g} {x:08.1f}", [1.23456, np.float32(-0.1), 7]),
        ("{x}, 100%", [1.23456, 2.0, 1e16, 1e-7, 0.1 + 0.2, -math.nan, 5, True, np.uint64(2**63)]),
        ("{x:5d}|{x:03}|{x:>4}", [42, np.int8(-3)]),
        ("{(x, 'a')} {(x,)} {'b'!r} {3.14159:.{2}f}", [5]),
    ],
)
def test_a_message_is_formatted_as_in_python(text, values):
    function = function_of("x", f'raise ValueError(f"{text}")\nreturn')
    kernel = T.kernel(function)
    for x in values:
        with pytest.raises(ValueError) as expected:
            function(x)
        for run in (kernel, interpret(kernel.ir(x))["f"]):
            with pytest.raises(ValueError, match=f": {re.escape(str(expected.value))}$"):
                run(x)


ARMS = range(120)


@pytest.mark.sweep
@pytest.mark.parametrize(
    "body",
    [
        "if n < 0:\n    y = -1\n"
        + "".join(f"elif n <= {k}:\n    y = 1000 // (n - {k} + 7)\n" for k in ARMS)
        + "else:\n    y = 0.5\nreturn y",
        "".join(f"if n == {k}:\n    return {k * k}\n" for k in ARMS) + "return -1",
        "".join(f"m = n - {k}\nif m == 0:\n    return m + {k}\n" for k in ARMS) + "return m",
        "s = 0\nfor i in range(n):\n"
        + "".join(
            f"    if i == {3 * k}:\n        {'continue' if k < 30 else 'break'}\n" for k in ARMS
        )
        + "    s += i\nreturn s",
        " ".join(f"{k * k} if n == {k} else" for k in ARMS) + " -1",
        " or ".join(f"100 // (n - {k + 1}) == 100" for k in ARMS),
    ],
    ids=["elif", "return", "statements", "continue", "conditional", "or"],
)
def test_flat_python_has_no_depth(body):
    assert_as_in_python("n", body, *((n,) for n in (-3, 0, 17, 64, 119, 500)))


FACTORS = (1.1, 1.1, -1.1, 1.1)


def test_a_product_rounds_by_itself():
    root = kernel_of("a, b, c, d", "math.sqrt(a * b + c * d)")
    assert root(*FACTORS) == build(root.ir(*FACTORS))["f"](*FACTORS) == 0
    body = (
        "for i in range(len(x)):\n    t = -(x[i] * x[i])\n    t += x[i] * x[i]\n    x[i] += t * t"
    )
    assert_as_in_python("x", body, (np.linspace(1, 2, 100) * 1e100,))


def fusable(kernel, *arguments):
    FindRunningSums().run(module := kernel.ir(*arguments))
    products = (op for op in module.walk() if op.name == "tir.mul")
    return ["tir.strict" not in op.attributes for op in products]


def test_only_a_running_sum_may_fuse():
    body = """
    s = 0.0
    for i in range(len(x)):
        s += x[i] * x[i]
        x[i] += x[i] * 2
        out[0] += x[i] * 3
    return x[0] * 4 + s + T.sum(v * v for v in x)
    """
    function, x = function_of("x, out", body), np.ones(3, np.float32)
    assert fusable(T.kernel(function), x, x) == [True, False, True, False, True]
    assert not any(fusable(T.kernel(function, fuse_fma=False), x, x))
    assert all(fusable(T.kernel(function, fuse_fma=True), x, x))


@pytest.mark.parametrize(("inner", "outer"), list(itertools.product([None, False], [None, True])))
def test_a_callee_keeps_its_own_choice_of_fusing(inner, outer):
    options = [{} if x is None else {"fuse_fma": x} for x in (inner, outer)]
    cancel = T.kernel(function_of("a, b, c, d", "a * b + c * d"), **options[0])
    caller = T.kernel(function_of("t", "cancel(*t)", cancel=cancel), **options[1])
    assert caller(FACTORS) == 0


def test_a_helper_does_not_fuse_for_a_caller_that_forbids_it():
    dot = kernel_of("x", "T.sum(v * v for v in x)")
    for options, expected in [({}, [True]), ({"fuse_fma": False}, [False])]:
        assert (
            fusable(T.kernel(function_of("x", "dot(x)", dot=dot), **options), np.ones(3))
            == expected
        )


def test_an_int_enum_is_an_int64_to_numpy():
    level = enum.IntEnum("Level", {"HIGH": 100})
    assert_as_in_python("x", "x + Level.HIGH", (np.uint8(200),), (5,), Level=level)


def test_print_shows_what_python_shows(capsys):
    body = "s = 0\nfor v in x:\n    s += v\nprint('sum', s, s > 1, 0.5 * s, (1, None), x)\nprint()"
    function, x = function_of("x", body), np.int32([3, 4])
    function(x)
    expected = capsys.readouterr().out
    for run in (T.kernel(function), interpret(T.kernel(function).ir(x))["f"]):
        run(x)
        assert capsys.readouterr().out == expected
