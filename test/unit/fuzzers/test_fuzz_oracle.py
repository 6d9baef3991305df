"""The kernel fuzzer's oracle allows each listed difference, and nothing beside it.

No compiler takes part. A plain function stands in for the kernel, and gives a chosen outcome.
"""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from fuzz.kernels.case import Call, Case, Module
from fuzz.kernels.check import SAME_ERROR, SAME_VALUE, check_module
from fuzz.kernels.oracle.record import Allowed, Excuse


def verdict(body, arguments, stand_in, memory="np.zeros(1)"):
    """How the oracle judges `stand_in` as the body of a kernel of `a`, `b` and `c`."""

    def function(text):
        head = f"def main({', '.join('abc'[: len(arguments)])}):\n"
        return head + "".join(f"    {line}\n" for line in text.split("\n"))

    call = Call((), (("m0", memory),), tuple(arguments))
    module = Module(compile(function(stand_in), "<stand-in>", "exec"))
    verdicts, failure = check_module(Case(0, "@T.kernel\n" + function(body), (call,)), module)
    return failure.kind if failure else next(iter(verdicts))


TOTAL = "s = 0\nfor v in a:\n    s += v\nreturn s"
BYTES = "np.array([200, 250, 100], np.uint8)"
DOT = "s = c\nfor _i in range(1):\n    s += a * b\nreturn s"
FACTORS = ("1.1", "1.1", "-1.1 * 1.1")
FUSED = f"return {float(Fraction(1.1) ** 2 - Fraction(1.1 * 1.1))}"

# Each has a kernel, its arguments, an outcome that is allowed and one that is not.
ALLOWED = [
    (Allowed.EXACT_INT, TOTAL, [BYTES], "return 550", "return 38"),
    (Allowed.FUSED, DOT, FACTORS, FUSED, "return 1e-17"),
    (Allowed.IEEE_RESULT, "return 1 / a", ["0.0"], "return math.inf", "return 0.0"),
    (Allowed.IEEE_RESULT, "return math.sqrt(a)", ["-1"], "return math.nan", "return 0.0"),
    (Allowed.SATURATED, "return np.int8(a)", ["np.float32(300)"], "return 127", "return 44"),
    (Allowed.UNUSED, "b = 1 // a\nreturn a", ["0"], "return 0", "return 1"),
    (
        Allowed.MATH_ROUNDING,
        "return math.exp(a)",
        ["1.0"],
        "return math.e + 1e-15",
        "return math.e + 1e-14",
    ),
]


@pytest.mark.parametrize(("how", "body", "arguments", "right", "wrong"), ALLOWED)
def test_a_listed_difference_is_allowed_by_name(how, body, arguments, right, wrong):
    assert verdict(body, arguments, right) == f"compared: {how}"
    assert verdict(body, arguments, wrong) == "another number"


EXCUSED = [
    (Excuse.WIDE_INT, "return a * a // a", "2**32", "2**31", "OverflowError"),
    (Excuse.NEGATIVE_INDEX, "return (1, 2)[a]", "-1", "1", "IndexError"),
    (Excuse.NEGATIVE_POWER, "return 2**a", "-1", "1", "ValueError"),
    (Excuse.NAN_IDENTITY, "return a in (1, math.nan)", "math.nan", "2.5", "ValueError"),
    (Excuse.EXACT_INT, TOTAL, "np.full(2, 2**62)", "np.full(2, 2**61)", "OverflowError"),
]


@pytest.mark.parametrize(("why", "body", "excused", "ordinary", "error"), EXCUSED)
def test_an_error_needs_a_reason_that_the_run_confirms(why, body, excused, ordinary, error):
    assert verdict(body, [excused], f"raise {error}") == f"raised: {why}"
    assert verdict(body, [ordinary], f"raise {error}").startswith(f"{error} where CPython gives")
    assert verdict(body, [excused], "raise RuntimeError").startswith("RuntimeError where CPython")


@pytest.mark.parametrize(
    ("condition", "unneeded", "needed", "result"),
    [
        ("a[9] and b", "0", "1", 0),
        ("a[9] or b", "1", "0", 1),
        ("not (a[9] and b)", "0", "1", 1),
        ("not a[9] or b", "1", "0", 1),
    ],
)
def test_an_operand_of_and_or_or_need_not_raise_if_another_decides(
    condition, unneeded, needed, result
):
    body, missed = f"return 1 if {condition} else 0", "a value where CPython raises IndexError"
    assert verdict(body, ["m0", unneeded], f"return {result}") == f"compared: {Allowed.UNUSED}"
    assert verdict(body, ["m0", unneeded], f"return {1 - result}") == missed
    assert verdict(body, ["m0", needed], "return 0") == missed
    assert verdict(body, ["m0", needed], "return 1") == missed


def test_an_operand_that_is_the_result_of_or_must_raise():
    assert verdict("return a[9] or 5", ["m0"], "return 5").startswith(
        "a value where CPython raises"
    )


STORE = "a[0] = 7\nreturn a[1:]"

JUDGED = [
    ("return a + b", ["np.uint8(200)", "100"], "return 44", SAME_VALUE),
    ("return a + b", ["np.uint8(200)", "100"], "return 300", "another number"),
    ("return a * b + c", FACTORS, FUSED, "another number"),
    ("return a * 0", ["-1.0"], "return 0.0", "another number"),
    ("return True * (a == 1 < 2)", ["np.int8(5)"], "return 0", SAME_VALUE),
    ("return True * (a == 1)", ["np.int8(5)"], "return 0", "another number"),
    ("return a, a", ["1"], "return 1", "another form of result"),
    ("return 1 // a", ["0"], "raise ZeroDivisionError", SAME_ERROR),
    ("return 1 // a", ["0"], "return 0", "a value where CPython raises ZeroDivisionError"),
    ("return 1 / a", ["0"], "return math.inf", "a value where CPython raises ZeroDivisionError"),
    (
        "return 1 // a",
        ["0"],
        "raise IndexError",
        "IndexError where CPython raises ZeroDivisionError",
    ),
    (STORE, ["m0[:3]"], STORE, SAME_VALUE),
    (STORE, ["m0[:3]"], STORE + ".copy()", "other sharing"),
    (STORE, ["m0[:3]"], "a.base[3] = 1\n" + STORE, "other memory"),
    ("return a.copy()", ["m0"], "return a.astype(np.float32)", "another dtype or shape"),
    ("return a.copy()", ["m0"], "return a + 1", "another array"),
    ("return a.sum()", ["np.full(3, 0.5)"], "return 1.5 + 2**-52", "another number"),
    ("return a.sum()", ["np.full(3, 0.1)"], "return 0.3", f"not compared: {Allowed.ANY_ORDER}"),
    (TOTAL, ["np.full(3, 0.1)"], "return 0.3", "another number"),
]


@pytest.mark.parametrize(("body", "arguments", "stand_in", "wanted"), JUDGED)
def test_an_outcome_is_judged(body, arguments, stand_in, wanted):
    assert verdict(body, arguments, stand_in, memory="np.zeros(4)") == wanted


def test_the_oracle_and_the_generator_do_not_use_the_compiler():
    script = (
        "import sys; from fuzz.kernels.generator import generate; generate(0);"
        "print([name for name in sys.modules if name.startswith(('xdsl', 'llvmlite'))])"
    )
    command, folder = [sys.executable, "-c", script], Path(__file__).parents[2]
    assert subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout == "[]\n"
