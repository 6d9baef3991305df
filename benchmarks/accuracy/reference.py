"""The true values of the math functions, and the distance of a result from them.

There are three references, and none shares code with what it measures. The C library's f64 is fast
enough for every f32, its long double for millions of f64s, and mpmath has the last word.
"""

import ctypes
from collections.abc import Callable
from functools import cache

import mpmath as mp
import numpy as np

from .. import c_compiler
from .functions import OPS, arity

# `wide` has at least 11 more bits than `real`, and `word` has the width of `real`. `ONE` is the
# lowest bit of the exponent, and so also the number of ULPs in a binade.
_ERRORS = """
#include <string.h>

static word bits(real x) { word w; memcpy(&w, &x, sizeof w); return w; }
static real from_bits(word w) { real x; memcpy(&x, &w, sizeof x); return x; }

void errors(real *restrict out, const real *results, const wide *exact, long count) {
  for (long i = 0; i < count; i++) {
    real result = results[i], rounded = exact[i], rest = (exact[i] - rounded) * ONE;
    // Rounding away from zero may have carried the exact value into the next binade.
    word field = (bits(rounded) - ((rest != 0) & ((bits(rest) ^ bits(rounded)) < 0))) & EXPONENT;
    real binade = from_bits(field > ONE ? field : ONE);
    real error = (result - rounded) / binade * ONE - rest / binade;
    int is_special = ((bits(rounded) & EXPONENT) == EXPONENT) | ((rounded == 0) & (rest == 0));
    int is_same = (bits(result) == bits(rounded)) | ((result != result) & (rounded != rounded));
    int is_wrong = ((bits(result) ^ bits(rounded)) < 0) | (result != result);
    out[i] = is_special | is_wrong ? (is_same ? 0 : 1 / 0.0f) : error < 0 ? -error : error;
  }
}
"""

_TYPES = {
    4: """typedef float real; typedef double wide; typedef int word;
          const word ONE = 1 << 23, EXPONENT = 0xFF << 23;""",
    8: """typedef double real; typedef long double wide; typedef long word;
          const word ONE = 1L << 52, EXPONENT = 0x7FFL << 52;""",
}

_WIDER = {4: np.float64, 8: np.longdouble}


def loops_in_c(type: str, suffix: str, flags: str = "") -> ctypes.CDLL:
    """Compiles a loop `map_NAME(count, out, x, y)` over each function of the C library."""
    lines = ["#include <math.h>", f"#define sigmoid{suffix}(x) (1 / (1 + exp{suffix}(-x)))"]
    for name in OPS:
        operands = ", ".join(f"{x}[i]" for x in "xy"[: arity(name)])
        lines += [
            f"void map_{name}(int count, {type} *restrict out, {type} *x, {type} *y) {{",
            f"  for (int i = 0; i < count; i++) out[i] = {name}{suffix}({operands});",
            "}",
        ]
    return c_compiler.load("\n".join(lines), flags, "-lm")


def address(array: np.ndarray) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


@cache
def _library(itemsize: int, vectorized: bool) -> ctypes.CDLL:
    if itemsize == 8:
        return loops_in_c("long double", "l")
    return loops_in_c("double", "", "-ffast-math" if vectorized else "")


def from_c(name: str, operands: np.ndarray, vectorized: bool = False) -> np.ndarray:
    """The function in the next wider type. For f32, `vectorized` takes it from libmvec."""
    with np.errstate(invalid="ignore"):  # Signalling NaNs.
        wide = operands.astype(_WIDER[operands.itemsize], order="C")
    out = np.empty_like(wide[0])
    loop = getattr(_library(operands.itemsize, vectorized), f"map_{name}")
    loop(len(out), address(out), *map(address, wide))
    return out


_IN_MPMATH: dict[str, Callable[..., mp.mpf]] = {
    "exp2": lambda x: 2**x,
    "log2": lambda x: mp.log(x, 2),
    "sigmoid": lambda x: 1 / (1 + mp.exp(-x)),
    "pow": lambda x, y: mp.power(x, y).real,
    "cbrt": lambda x: mp.sign(x) * mp.cbrt(abs(x)),
}


def from_mpmath(name: str, operands: np.ndarray) -> np.ndarray:
    """The function in the next wider type, rounded from 120 bits.

    mpmath has no −0 and no overflow, so C answers if an operand or the result is 0 or not finite.
    """
    exact, function = from_c(name, operands), _IN_MPMATH.get(name) or getattr(mp, name)
    with np.errstate(invalid="ignore"), mp.workprec(120):
        values = np.vstack([operands, exact])
        for i in np.flatnonzero((np.isfinite(values) & (values != 0)).all(axis=0)):
            fraction, exponent = mp.frexp(function(*map(mp.mpf, operands[:, i].tolist())))
            high, low = float(fraction), float(fraction - float(fraction))
            exact[i] = np.ldexp(exact.dtype.type(high) + low, exponent)
    return exact


@cache
def _measure(itemsize: int) -> Callable[..., None]:
    return c_compiler.load(_TYPES[itemsize] + _ERRORS, "-fno-trapping-math").errors


def ulp_errors(results: np.ndarray, exact: np.ndarray) -> np.ndarray:
    """|results − exact|, in units of the results' spacing at `exact`.

    Where `exact` is zero or NaN, or rounds to an infinity, any other result is infinitely
    wrong. So is one with the wrong sign, and a NaN or an infinity anywhere else.
    """
    assert exact.dtype == _WIDER[results.itemsize] and exact.shape == results.shape
    out, arrays = (
        np.empty(len(exact), results.dtype),
        list(map(np.ascontiguousarray, (results, exact))),
    )
    _measure(results.itemsize)(address(out), *map(address, arrays), ctypes.c_long(len(out)))
    return out
