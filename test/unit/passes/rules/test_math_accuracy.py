"""The math functions keep their ULP bounds, and the sweep would notice if not."""

import platform
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from xdsl.dialects.builtin import f32, f64

from benchmarks.accuracy import fit, operands, sweep
from benchmarks.accuracy.functions import BOUNDS, DTYPES, OPS, arity, evaluate, kernel
from benchmarks.accuracy.reference import from_c, from_mpmath, ulp_errors
from xdsl_tir.dialects.tir.semantics import meaning
from xdsl_tir.passes.rules.formulas import coefficients
from xdsl_tir.runtime import build

INF, NAN = np.inf, np.nan
MAX = float(np.finfo(np.float32).max)
TINY = 2.0**-149

x86_only = pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs x86")

# The worst inputs of the sweep of all f32s, for the functions that come nearest to their bounds.
WORST_F32 = {
    "exp": [-5.8644652, -5.8568726],
    "tanh": [-0.5199652, -0.17337787],
    "sigmoid": [-16.642534],
    "erf": [-0.47589722, -0.47419658],
}


@cache
def cases(name, element):
    """Hard and random operands, and the true results."""
    dtype = DTYPES[element]
    hard, random = operands.hard(name, dtype), operands.random(name, dtype, 30_000)
    if element == "f32" and name in WORST_F32:
        hard = np.hstack([hard, np.float32([WORST_F32[name]])])
    both = np.ascontiguousarray(np.hstack([hard, random]))
    return both, from_c(name, both)


def check_bound(name, element, results):
    worst = sweep.worst_of(results, *cases(name, element))
    assert worst.ulp <= BOUNDS[name], str(worst)


@pytest.mark.parametrize(
    ("target", "fuse_fma"),
    [
        ("llvm", True),
        pytest.param("llvm -mcpu=x86-64", False, marks=[x86_only, pytest.mark.slow]),
    ],
)
@pytest.mark.parametrize("element", DTYPES)
@pytest.mark.parametrize("name", OPS)
def test_error_is_within_the_bound(name, element, target, fuse_fma):
    """A wrong special value or sign of zero counts as an infinite error."""
    function = kernel(name, element, target, fuse_fma)
    check_bound(name, element, evaluate(function, cases(name, element)[0]))


@pytest.mark.parametrize(("element", "type"), [("f32", f32), ("f64", f64)])
@pytest.mark.parametrize("name", OPS)
@np.errstate(invalid="ignore")
def test_the_meaning_is_within_the_bound(name, element, type):
    x, exact = (array[..., :-29_000] for array in cases(name, element))
    results = np.array(list(map(meaning(OPS[name], type, type), *x.tolist())), x.dtype)
    worst = sweep.worst_of(results, x, exact)
    assert worst.ulp <= BOUNDS[name], str(worst)


@pytest.mark.parametrize("element", DTYPES)
@pytest.mark.parametrize("name", OPS)
def test_a_lane_does_not_depend_on_its_neighbours(name, element):
    """Sorted by size, most vectors have only ordinary lanes. Shuffled, hardly any has."""
    x, function = cases(name, element)[0], kernel(name, element, "llvm", True)
    by_size = np.argsort(abs(x[0]))
    shuffled = np.random.default_rng(0).permutation(len(by_size))
    results = np.empty((2, len(by_size)), x.dtype)
    for row, order in zip(results, (by_size, shuffled), strict=True):
        row[order] = evaluate(function, x.take(order, axis=1))
    results[np.isnan(results)] = NAN
    assert results[0].tobytes() == results[1].tobytes()


SCALAR_LOOP = """
func.func @f(%out: memref<?x{0}>, %xs: memref<?x{0}>, %ys: memref<?x{0}>) {{
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %n = memref.dim %out, %c0 : memref<?x{0}>
  scf.for %i = %c0 to %n step %c1 {{
    %x = memref.load %xs[%i] : memref<?x{0}>
    %y = memref.load %ys[%i] : memref<?x{0}>
    %r = tir.{1} {2} : {0}
    memref.store %r, %out[%i] : memref<?x{0}>
  }} {{tir.unroll = 1 : i32}}
  func.return
}}
"""


@pytest.mark.slow
@pytest.mark.parametrize("element", DTYPES)
@pytest.mark.parametrize("name", OPS)
def test_a_lane_gives_the_bits_of_the_scalar(name, element):
    x = cases(name, element)[0]
    text = SCALAR_LOOP.format(element, name, "%x" if arity(name) == 1 else "%x, %y")
    scalar = evaluate(build(text)["f"], x[[0, -1]])
    results = np.array([scalar, evaluate(kernel(name, element, "llvm", True), x)])
    results[np.isnan(results)] = NAN
    assert results[0].tobytes() == results[1].tobytes()


WHOLE = range(1, 200)


@pytest.mark.parametrize("element", DTYPES)
@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("exp", [(0, 1), (-0.0, 1), (-INF, 0)]),
        ("exp2", [(n, 2.0**n) for n in range(-149, 128)]),
        ("log2", [(2.0**n, n) for n in range(-149, 128)]),
        ("log10", [(float(f"1e{n}"), n) for n in range(-37, 39)]),
        ("pow", [(x, y, x**y) for x in range(-25, 26) for y in range(6)]),
        ("pow", [(x * x, 0.5, x) for x in WHOLE] + [(x / 7, 1, x / 7) for x in WHOLE]),
        ("cbrt", [(x**3, x) for x in WHOLE]),
        ("hypot", [(3 * x, -4 * x, 5 * x) for x in WHOLE]),
        ("cos", [(0, 1), (np.pi, -1)]),
        ("sin", [(np.pi / 2, 1)]),
        ("asin", [(1, np.pi / 2)]),
        ("acos", [(-1, np.pi), (0, np.pi / 2)]),
        ("atan", [(1, np.pi / 4), (INF, np.pi / 2)]),
        ("atan2", [(0, -0.0, np.pi), (1, 0, np.pi / 2), (-INF, -INF, -0.75 * np.pi)]),
        ("cosh", [(0, 1)]),
        ("expm1", [(-INF, -1)]),
        ("tanh", [(INF, 1), (-INF, -1), (TINY, TINY)]),
        ("sigmoid", [(0, 0.5), (INF, 1)]),
        ("erf", [(INF, 1), (-INF, -1)]),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_familiar_values_are_exact(name, rows, element):
    *x, expected = np.array(rows, DTYPES[element]).T.copy()
    results = evaluate(kernel(name, element, "llvm", True), np.array(x))
    assert results.tolist() == expected.tolist()


@pytest.mark.parametrize("name", OPS)
def test_the_references_agree(name):
    for dtype, tolerance in ((np.float32, 1e-14), (np.float64, 1e-17)):
        x = operands.random(name, dtype, 60)
        exact = from_mpmath(name, x)
        is_normal = np.isfinite(exact) & (abs(exact) > 1e-300)
        for vectorized in (False, True):
            error = from_c(name, x, vectorized)[is_normal] / exact[is_normal] - 1
            assert abs(error).max() < tolerance


@pytest.mark.parametrize(
    ("result", "exact", "ulp"),
    [
        (1.5, 1.5, 0),
        (1 + 3 * 2.0**-23, 1, 3),
        (-1, -1 - 2.0**-25, 0.25),
        (1, 1 - 2.0**-24, 1),  # The unit is the spacing at the exact value.
        (5 * TINY, 3 * TINY, 2),
        (0.0, TINY / 4, 0.25),
        (MAX, MAX + 2.0**102, 0.25),
        (INF, 1e39, 0),
        (-INF, -INF, 0),
        (-NAN, NAN, 0),
        (-0.0, -0.0, 0),
        (0.0, -0.0, INF),
        (-0.0, TINY / 4, INF),
        (TINY, 0.0, INF),
        (MAX, 1e39, INF),
        (INF, MAX, INF),
        (INF, -INF, INF),
        (NAN, 1, INF),
        (NAN, INF, INF),
        (1, NAN, INF),
        (MAX - 2.0**106, MAX, 4),
    ],
)
def test_measure_finds_a_planted_error(result, exact, ulp):
    assert ulp_errors(np.float32([result]), np.float64([exact])) == [ulp]


def test_measure_finds_a_planted_error_in_f64():
    exact = np.longdouble([1, 1, 0]) + np.float64([2.0**-54, -(2.0**-53), 2.0**-1074])
    assert ulp_errors(np.float64([1, 1, 2.0**-1072]), exact).tolist() == [0.25, 1, 3]


@pytest.mark.parametrize(
    ("name", "x", "places", "ulp"),
    [
        ("exp", 1.2345, 3, 2),
        ("exp", 100, -1, INF),  # The largest float, for an infinity.
        ("exp", -100, 3, 2),
        ("exp", -200, -(2**31), INF),  # −0.
        ("log", -3, -(2**23), INF),  # A number, for a NaN.
        ("sin", 1e-20, 6, 5),
        ("sin", 100_000, 6, 4),
    ],
)
def test_the_sweep_finds_one_wrong_result_among_all_its_neighbours(name, x, places, ulp):
    right = kernel(name, "f32", "llvm", True)

    def wrong(results, operands):
        right(results, operands)
        results.view(np.int32)[operands == np.float32(x)] += places

    binade = int(np.float32(x).view(np.uint32)) >> 23
    found = sweep.search_f32s(name, {True: right, False: wrong}, [binade])
    assert found[True][-1].ulp < 2
    assert found[False][-1].ulp >= ulp
    assert found[False][-1].operands == np.float32(x)


def test_inputs_reach_the_last_bit_pattern():
    chunks = operands.every_f32(65537)  # A factor of 2^32 − 1.
    assert np.hstack(list(chunks))[0].view(np.uint32).tolist() == list(range(0, 2**32, 65537))


def test_sweep_fails_past_a_bound(monkeypatch, capsys):
    arguments = ["exp", "--stride", "65537", "--samples", "6000"]
    assert sweep.main(arguments) == 0
    monkeypatch.setitem(BOUNDS, "exp", 0.5)
    assert sweep.main(arguments) == 1
    assert capsys.readouterr().out.count("FAILED") == 4


@pytest.mark.parametrize(
    "name", [x if x == "LOG" else pytest.param(x, marks=pytest.mark.slow) for x in fit.TABLES]
)
def test_fit_reproduces_the_coefficients(name):
    assert fit.source(name) in Path(coefficients.__file__).read_text()


def test_fit_reproduces_the_bits_of_two_over_pi():
    assert fit.two_over_pi() in Path(coefficients.__file__).read_text()
