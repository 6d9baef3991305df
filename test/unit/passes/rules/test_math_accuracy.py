"""The compiled f32 math functions keep their ULP bounds, and the sweep would notice if not."""

import platform

import mpmath
import numpy as np
import pytest

from benchmarks.accuracy import fit, sweep
from xdsl_tir.passes.rules import polynomials

INF, NAN = np.inf, np.nan
MAX = float(np.finfo(np.float32).max)
TINY = 2.0**-149

STRIDE = 4099  # A prime, so that the low bits vary too.

x86_only = pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs x86")
TARGETS = ["llvm", pytest.param("llvm -mcpu=x86-64", marks=x86_only)]

# The worst inputs of the full sweep, with fusion on and off; then inputs at which the result
# overflows, underflows or saturates, or the method changes course.
HARD_INPUTS = {
    "exp": [-5.8644652, -5.8568726, 88.72284, 89, -87.33655, -103.97208, -104.5],
    "log": [0.64138037, 2866760.8, 2.0**-126, 1, 0.70710677, 1.4142135],
    "tanh": [-0.062424507, 2.0**-126, 0.1732868, -0.1732868, 9.010913, -9.010913, 9.5, -9.5],
    "sigmoid": [-16.642534, 17.32868, 20, -87.33655, -88.72284, -103.97208, -104.5],
    "erf": [0.47589722, 0.47419658, 2.0**-126, 3.919206, 4, -4],
}

EXACT_VALUES = {
    "exp": [(0.0, 1), (-0.0, 1), (INF, INF), (-INF, 0.0), (MAX, INF), (-MAX, 0.0)],
    "log": [(0.0, -INF), (-0.0, -INF), (1, 0.0), (INF, INF), (-INF, NAN), (-1, NAN), (-TINY, NAN)],
    "tanh": [(0.0, 0.0), (-0.0, -0.0), (INF, 1), (-INF, -1), (TINY, TINY), (-TINY, -TINY)],
    "sigmoid": [(0.0, 0.5), (-0.0, 0.5), (INF, 1), (-INF, 0.0)],
    "erf": [(0.0, 0.0), (-0.0, -0.0), (INF, 1), (-INF, -1), (TINY, TINY), (-TINY, -TINY)],
}


def neighbours(values: list[float]) -> np.ndarray:
    bits = np.float32(values).view(np.int32)
    return np.add.outer(bits, np.arange(-256, 257, dtype=np.int32)).ravel().view(np.float32)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", sweep.BOUNDS)
def test_error_is_within_the_bound(name, target):
    chunks = [*sweep.inputs(STRIDE), neighbours(HARD_INPUTS[name])]
    for fuse_fma, worst in sweep.measure(name, chunks, target).items():
        assert worst.ulp <= sweep.BOUNDS[name], f"{fuse_fma=}, {worst}"


@pytest.mark.parametrize("fuse_fma", [True, False])
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", sweep.BOUNDS)
def test_special_values_are_exact(name, target, fuse_fma):
    x, expected = np.float32([*EXACT_VALUES[name], (NAN, NAN), (-NAN, NAN)]).T
    results = sweep.compiled(name, "f32", target, fuse_fma)(x)
    # As text, −0.0 differs from 0.0 and every NaN is the same.
    assert list(map(str, results)) == list(map(str, expected))


@pytest.mark.parametrize("name", sweep.BOUNDS)
def test_reference_agrees_with_mpmath(name):
    exact = (lambda x: 1 / (1 + mpmath.exp(-x))) if name == "sigmoid" else getattr(mpmath, name)
    x = np.float32([*HARD_INPUTS[name], *np.geomspace(1e-44, 80, 200)])
    with mpmath.workdps(40):
        expected = [float(exact(mpmath.mpf(float(value)))) for value in x]
    np.testing.assert_allclose(sweep.reference(name, x), expected, rtol=1e-14)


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
    ],
)
def test_measure_finds_a_planted_error(result, exact, ulp):
    assert sweep.ulp_errors(np.float32([result]), np.float64([exact])) == [ulp]


def test_inputs_reach_the_last_bit_pattern():
    _, *chunks = sweep.inputs(65537)  # A factor of 2^32 − 1.
    assert np.concatenate(chunks).view(np.uint32).tolist() == list(range(0, 2**32, 65537))


def test_sweep_fails_past_a_bound(monkeypatch, capsys):
    arguments = ["exp", "--stride", "65537"]
    assert sweep.main(arguments) == 0
    monkeypatch.setitem(sweep.BOUNDS, "exp", 0.5)
    assert sweep.main(arguments) == 1
    assert "FAILED" in capsys.readouterr().out


@pytest.mark.parametrize("name", fit.PROBLEMS)
def test_fit_reproduces_the_coefficients(name):
    coefficients, _ = fit.fit(fit.PROBLEMS[name])
    assert coefficients == list(np.float32(getattr(polynomials, name)))
