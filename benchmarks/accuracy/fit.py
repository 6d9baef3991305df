"""Fits the coefficients of the math functions, and prints the module that holds them.

    python -m benchmarks.accuracy.fit > passes/rules/formulas/coefficients.py

Each polynomial minimises the largest error that it causes in the function's result, by
Remez's exchange on a grid. Coefficients are rounded one at a time, lowest degree first, and
the rest are fitted again to absorb the rounding. All arithmetic is mpmath's, so every machine
prints the same digits.
"""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import mpmath as mp
import numpy as np

GRID_POINTS = 600
DIGITS = 80
MAX_EXCHANGES = 200

PRECISION = {32: 24, 64: 53}

HEADER = '''"""The formulas' coefficients, as `python -m benchmarks.accuracy.fit` prints them.

Each error is the largest relative one that the polynomial causes in exact arithmetic.
"""

Table = dict[int, tuple[float, ...]]
"""The coefficients of P, lowest degree first, by the width of the floats that evaluate it."""'''

Sample = Callable[[mp.mpf], tuple[mp.mpf, mp.mpf, mp.mpf]]


@dataclass(frozen=True)
class Problem:
    """Minimise |weight · (P(variable) − target)| over an interval.

    `sample` maps a point of the interval to (variable, target, weight), with the weight that
    gives the result's relative error. `emphasis` scales it for the fit but not for the report.
    """

    sample: Sample
    low: float
    high: float
    terms: int
    emphasis: Callable[[mp.mpf], mp.mpf] = lambda point: 1
    fits: int | None = None
    """How many times to fit, if not once for each coefficient. The last fit gives all the rest."""


def to_float(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(PRECISION[bits]):
        return +value


def odd(function, x):
    """The sample for function(x) = x + x³·P(x²)."""
    return x**2, (function(x) - x) / x**3, x**3 / function(x)


def even(function, x):
    """The sample for function(x) = 1 + x²·P(x²)."""
    return x**2, (function(x) - 1) / x**2, x**2 / function(x)


def exp_sample(r):
    return r, (mp.expm1(r) - r) / r**2, r**2 / mp.exp(r)


def expm1_sample(r):
    return r, (mp.expm1(r) - r) / r**2, r**2 / abs(mp.expm1(r))


def exp2_sample(r):
    return r, (2**r - 1) / r, abs(r) / 2**r


def erf_argument(x, c):
    """The w for which erf x = w / √(c + w²), and d log(erf) / d log(w)."""
    sensitivity = 1 - mp.erf(x) ** 2
    return mp.erf(x) * mp.sqrt(c / sensitivity), sensitivity


def erf_sample(x):
    w, sensitivity = erf_argument(x, to_float(mp.pi / 4, 32))
    return x**2, (w - x) / x**3, x**3 / w * sensitivity


def long_erf_sample(x):
    w, sensitivity = erf_argument(x, 47 / 64)
    return x**2, w / x - 1, x / w * sensitivity


def log_sample(s):
    exact = 2 * mp.atanh(s)
    return s**2, (2 * s - exact) / s**3, s**3 / exact


def pow_log_sample(s):
    exact = 2 * mp.atanh(s)
    return s**2, (exact - 2 * s - 2 * s**3 / 3) / s**5, s**5 / exact


def pow_log2_sample(s):
    exact = 2 * mp.atanh(s) / mp.ln2
    return s**2, exact / s, s / exact


def cbrt_sample(e):
    exact = 1 / mp.cbrt(1 + e) ** 2
    return e, exact, 1 / exact


def tan_sample(bits, r):
    c = to_float(4 / mp.pi**2, bits)
    return odd(lambda r: mp.tan(r) * (1 - c * r**2), r)


def both(sample: Sample, low: float, high: float, terms: tuple[int, int]) -> dict[int, Problem]:
    """The problems for f32 and f64, where only the number of terms differs."""
    return {32: Problem(sample, low, high, terms[0]), 64: Problem(sample, low, high, terms[1])}


TABLES: dict[str, tuple[str, dict[int, Problem]]] = {
    "EXP": (
        "e^r = 1 + r + r²·P(r)",
        {
            # Rounding takes nearly all of exp's 1 ULP at the low end, so the fit leans that way.
            32: Problem(exp_sample, -0.3466, 0.3466, 5, emphasis=lambda r: mp.exp(-2 * r)),
            64: Problem(exp_sample, -0.3466, 0.3466, 10),
        },
    ),
    "EXP2": ("2^r = 1 + r·P(r)", both(exp2_sample, -0.5, 0.5, (5, 11))),
    "EXPM1": ("e^r − 1 = r + r²·P(r)", both(expm1_sample, -0.3466, 0.3466, (5, 10))),
    "SINH": ("sinh r = r + r³·P(r²)", both(partial(odd, mp.sinh), 0, 0.3466, (3, 5))),
    "COSH": ("cosh r = 1 + r²·P(r²)", both(partial(even, mp.cosh), 0, 0.3466, (3, 5))),
    "TANH": ("tanh r = r + r³·P(r²)", both(partial(odd, mp.tanh), 0, 0.1733, (2, 6))),
    "ERF": ("erf x = w / √(π/4 + w²), where w = x + x³·P(x²)", {32: Problem(erf_sample, 0, 4, 9)}),
    "LONG_ERF": (
        "erf x = w / √(47/64 + w²), where w = x + x·P(x²)",
        {64: Problem(long_erf_sample, 0, 6, 28, fits=1)},
    ),
    "LOG": ("log((1 + s) / (1 − s)) = 2s − s³·P(s²)", both(log_sample, 0, 0.1716, (3, 7))),
    "POW_LOG": (
        "log((1 + s) / (1 − s)) = 2s + ⅔s³ + s⁵·P(s²)",
        {64: Problem(pow_log_sample, 0, 0.1716, 8)},
    ),
    "POW_LOG2": ("log₂((1 + s) / (1 − s)) = s·P(s²)", {64: Problem(pow_log2_sample, 0, 0.1716, 5)}),
    "POW_EXP2": ("2^r = 1 + r·P(r)", {64: Problem(exp2_sample, -0.5, 0.5, 6)}),
    "CBRT": ("(1 + e)^−⅔ = P(e)", both(cbrt_sample, -0.11, 0.11, (4, 7))),
    "SIN": (
        "sin r = r + r³·P(r²)",
        {
            # In f32, a large x may round to the wrong multiple of π/2, which leaves a larger r.
            32: Problem(partial(odd, mp.sin), 0, 0.8, 3),
            64: Problem(partial(odd, mp.sin), 0, 0.7854, 6),
        },
    ),
    "COS": (
        "cos r = 1 + r²·P(r²)",
        {
            32: Problem(partial(even, mp.cos), 0, 0.8, 3),
            64: Problem(partial(even, mp.cos), 0, 0.7854, 6),
        },
    ),
    "TAN": (
        "tan r · (1 − (2r/π)²) = r + r³·P(r²)",
        {
            32: Problem(partial(tan_sample, 32), 0, 0.8, 3),
            64: Problem(partial(tan_sample, 64), 0, 0.7854, 7),
        },
    ),
    "ASIN": ("asin s = s + s³·P(s²)", both(partial(odd, mp.asin), 0, 0.5, (5, 12))),
    "ATAN": ("atan t = t + t³·P(t²)", both(partial(odd, mp.atan), 0, 0.5, (5, 12))),
}
"""For each table, what its polynomial P approximates, and a problem for each width of float."""


def remez(basis: Sequence[Sequence[mp.mpf]], target: Sequence[mp.mpf]) -> list[mp.mpf]:
    """The c that minimises max |basis[i]·c − target[i]|."""
    size = len(basis[0]) + 1
    reference = [len(target) * (2 * k + 1) // (2 * size) for k in range(size)]
    for _ in range(MAX_EXCHANGES):
        system = mp.matrix([[*basis[i], (-1) ** k] for k, i in enumerate(reference)])
        *c, level = mp.lu_solve(system, mp.matrix([target[i] for i in reference]))
        error = [mp.fdot(row, c) - t for row, t in zip(basis, target, strict=True)]
        if max(map(abs, error)) <= abs(level) * 1.000001:
            return c
        reference = alternating_peaks(error, abs(level), size)
    raise ArithmeticError("the exchange does not converge")


def alternating_peaks(error: Sequence[mp.mpf], level: mp.mpf, count: int) -> list[int]:
    """Indices of `count` errors that reach `level`, alternate in sign and include the largest."""
    large = [i for i, e in enumerate(error) if abs(e) >= level * 0.999999]
    runs = groupby(large, key=lambda i: error[i] > 0)
    peaks = [max(run, key=lambda i: abs(error[i])) for _, run in runs]
    while len(peaks) > count:
        peaks.pop(0 if abs(error[peaks[0]]) < abs(error[peaks[-1]]) else -1)
    return peaks


def fit(problem: Problem, bits: int) -> tuple[list[np.floating], float]:
    """The coefficients, lowest degree first, and the relative error that they leave."""
    with mp.workdps(DIGITS):
        # Midpoints, because the targets are 0/0 at the origin.
        grid = mp.linspace(problem.low, problem.high, 2 * GRID_POINTS + 1)[1::2]
        samples = [problem.sample(point) for point in grid]
        basis = [[weight * v**k for k in range(problem.terms)] for v, _, weight in samples]
        residual = [weight * target for _, target, weight in samples]
        emphasis = [problem.emphasis(point) for point in grid]
        coefficients, unrounded = [], []
        for k in range(problem.terms):
            if problem.fits is None or k < problem.fits:
                # The exchange needs a first basis function that keeps its sign.
                scales = [mp.sign(row[k]) * e for row, e in zip(basis, emphasis, strict=True)]
                rows = [[s * b for b in row[k:]] for s, row in zip(scales, basis, strict=True)]
                unrounded = remez(rows, [s * r for s, r in zip(scales, residual, strict=True)])
            c = to_float(unrounded.pop(0), bits)
            residual = [r - c * row[k] for r, row in zip(residual, basis, strict=True)]
            coefficients.append(np.dtype(f"float{bits}").type(c))
        return coefficients, float(max(map(abs, residual)))


def wrapped(numbers: Iterable[str], indent: int) -> list[str]:
    return [" " * indent + line for line in textwrap.wrap(", ".join(numbers) + ",", 100 - indent)]


def source(name: str) -> str:
    """The Python statement that defines one table."""
    formula, problems = TABLES[name]
    lines = [f"# {formula}.", f"{name}: Table = {{"]
    for bits, problem in problems.items():
        coefficients, error = fit(problem, bits)
        lines.append(f"    # On [{problem.low}, {problem.high}], with an error of {error:.1e}.")
        lines += [f"    {bits}: (", *wrapped(map(str, coefficients), indent=8), "    ),"]
    return "\n".join([*lines, "}  # fmt: skip"])


def two_over_pi() -> str:
    """The Python statement that defines the bits of 2/π, as many as the largest f64 needs."""
    with mp.workprec(1400):
        words = [int(mp.ldexp(2 / mp.pi, 32 * (k + 1))) % 2**64 for k in range(37)]
    comment = "# The bits of 2⁻³² · 2/π. Word k has 64 of them, from bit 32k after the point on."
    return "\n".join(
        [comment, "TWO_OVER_PI = (", *wrapped(map("0x{:016X}".format, words), 4), ")  # fmt: skip"]
    )


if __name__ == "__main__":
    print(HEADER, *map(source, TABLES), two_over_pi(), sep="\n\n")
