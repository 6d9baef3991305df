"""Inline f32 `exp`, `log`, `tanh`, `sigmoid` and `erf`, with no branch, table or call.

    tir.exp(x)   =>   2^n · (1 + r + r²·P(r))   where x = n·ln 2 + r

For every input, subnormals and C99's special values included, `exp` is within 1 ULP, `log`
within 1.5 and the rest within 3, whether or not multiplies and adds are fused. The order of
operations is part of that bound: after any change, run `python -m benchmarks.accuracy.sweep`.
Only an `add` of a `mul` fuses, so a − b·c is written `a + b * -c`. docs/math.md has the methods.
"""

import math
from collections.abc import Sequence

from xdsl.dialects.builtin import f32, i32

from ...dialects.expr import Expr, apply, maximum, minimum, select
from ...dialects.tir import SqrtOp

# Coefficients, lowest degree first, from `python -m benchmarks.accuracy.fit`.

# e^r = 1 + r + r²·P(r) for |r| ≤ 0.3466, with relative error 5.4e-09.
EXP = (0.4999998, 0.16666539, 0.041672576, 0.008366921, 0.0013551045)
# log((1 + s) / (1 − s)) = 2s − s³·P(s²) for |s| ≤ 0.1716, with relative error 8.0e-10.
LOG = (-0.66666776, -0.39977592, -0.29870427)
# (1 − e^−2r) / 2 = r + r²·P(r) for |r| ≤ 0.1733, with relative error 1.4e-08.
TANH = (-0.99999994, 0.6666619, -0.3333395, 0.13385725, -0.04438439)
# erf(x) = w / √(π/4 + w²), w = x + x³·P(x²), for |x| ≤ 4, with relative error 1.4e-08.
ERF = (
    0.30328724,
    0.07130059,
    0.011221952,
    0.0012119113,
    0.0001368058,
    2.892123e-06,
    2.3534712e-06,
    -1.750184e-07,
    1.4133724e-08,
)

LN2 = math.log(2)
LN2_HIGH = 355 / 512  # Nine bits, so that its product with an exponent is exact.
LN2_LOW = LN2 - LN2_HIGH

MANTISSA_BITS = 23
BIAS = 127
SMALLEST_NORMAL_BITS = 1 << MANTISSA_BITS
EXPONENT_MASK = 0xFF << MANTISSA_BITS
SQRT_HALF_BITS = 0x3F3504F3

# Adding this rounds a small float to an integer, which lands in the sum's low bits.
ROUNDER = 1.5 * 2**MANTISSA_BITS

ORDINARY_EXP = 86.0
"""The largest x for which both e^x and e^−x are taken to be normal numbers."""


def exp(x: Expr) -> Expr:
    """Computes e^x as 2^n · e^r, where x = n·ln 2 + r."""
    x = _clamp(x, -104.5, 89)
    rounded = ROUNDER + 2 * BIAS + x * (1 / LN2)
    n = rounded - (ROUNDER + 2 * BIAS)
    y = _expm1_reduced(x + n * -LN2_HIGH + n * -LN2_LOW)
    # No f32 holds 2^n for all n in [−151, 128], so it is applied as a·b, with half of n in each.
    a = (rounded.reinterpret(i32) << (MANTISSA_BITS - 1)) & EXPONENT_MASK
    b = (_exponent_field(rounded) - a).reinterpret(f32)
    return (b + b * y) * a.reinterpret(f32)


def ordinary_exp(x: Expr) -> Expr:
    """Returns the same bits as `exp` in fewer instructions, for |x| ≤ `ORDINARY_EXP`."""
    rounded = ROUNDER + x * (1 / LN2)
    n = rounded - ROUNDER
    y = _expm1_reduced(x + n * -LN2_HIGH + n * -LN2_LOW)
    return ((1 + y).reinterpret(i32) + _exponent_field(rounded)).reinterpret(f32)


def sigmoid(x: Expr) -> Expr:
    """Computes c / (c + c·e^−x), where c = 2^−24 keeps c·e^−x finite until the result is 0."""
    x = _clamp(x, -104.5, 20)
    c = 2**-24
    rounded = ROUNDER + (BIAS - 24) + x * (-1 / LN2)
    n = rounded - (ROUNDER + (BIAS - 24))
    y = _expm1_reduced(-x + n * -LN2_HIGH + n * -LN2_LOW)
    s = _exponent_field(rounded).reinterpret(f32)  # c·2^n
    return c / (c + s + s * y)


def tanh(x: Expr) -> Expr:
    """Computes tanh x as h / (1 − h), where h = (1 − e^−2x) / 2."""
    x = _clamp(x, -9.5, 9.5)
    rounded = ROUNDER + BIAS + x * (-2 / LN2)
    n = ROUNDER + BIAS - rounded
    # One part of ln 2 is enough: tanh flattens faster than the error in r grows.
    r = x + n * (-LN2 / 2)
    y = r + r * r * _polynomial(r, TANH)
    s = _exponent_field(rounded).reinterpret(f32)  # 2^−n
    # (1 − s) / 2, but −0 when s is 1, so that the sum keeps the sign of a zero x.
    h = -(s * 0.5 + -0.5) + s * y
    return h / (1 - h)


def erf(x: Expr) -> Expr:
    """Computes erf x as w / √(π/4 + w²), where w is an odd polynomial in x.

    The quotient flattens as erf does, so w needs less accuracy the larger it grows.
    """
    x = _clamp(x, -4, 4)
    z = x * x
    w = x + x * (z * _polynomial(z, ERF))
    return w / apply(SqrtOp, math.pi / 4 + w * w)


def log(x: Expr) -> Expr:
    """Computes log x as n·ln 2 + log m, where x = 2^n · m and √½ ≤ m < √2."""
    bits = x.reinterpret(i32)
    # The bits of x·2^150, modulo 2^32. A subnormal is normalised by converting its bits to a
    # float; for any other x that term is a constant.
    subnormal_part = minimum(bits, SMALLEST_NORMAL_BITS).cast(f32).reinterpret(i32)
    scaled = subnormal_part + maximum(bits, SMALLEST_NORMAL_BITS)
    # This has n above the mantissa field, and in it how far m is past √½.
    split = scaled + (2**32 - (150 << MANTISSA_BITS) - SQRT_HALF_BITS)
    n = (split >> MANTISSA_BITS).cast(f32)
    log_m = _log_reduced(((split & (SMALLEST_NORMAL_BITS - 1)) + SQRT_HALF_BITS).reinterpret(f32))

    # −inf for a zero, inf for inf, and otherwise NaN: all ones, so that the select is an `or`.
    special = select(x < 0, -1, ((x - 1) * math.inf).reinterpret(i32)).reinterpret(f32)
    positive_and_finite = x + x > x
    return log_m + select(positive_and_finite, n, special) * LN2


def ordinary_log(x: Expr) -> Expr:
    """Returns the same bits as `log` in fewer instructions, for a positive, normal, finite x."""
    bits = x.reinterpret(i32)
    n_in_place = (bits - SQRT_HALF_BITS) & -SMALLEST_NORMAL_BITS
    log_m = _log_reduced((bits - n_in_place).reinterpret(f32))
    return log_m + n_in_place.cast(f32) * (LN2 / SMALLEST_NORMAL_BITS)


def _log_reduced(m: Expr) -> Expr:
    """Computes log m for √½ ≤ m < √2."""
    # m = (1 + s) / (1 − s). Since 2s = f − s·f, the leading term can be f, which is exact.
    f = m - 1
    s = f / (m + 1)
    z = s * s
    return f + -s * (f + z * _polynomial(z, LOG))


def _expm1_reduced(r: Expr) -> Expr:
    """Computes e^r − 1 for |r| ≤ ½ ln 2."""
    return r + r * r * _polynomial(r, EXP)


def _polynomial(x: Expr, coefficients: Sequence[float]) -> Expr:
    """Evaluates c0 + x·(c1 + x·(c2 + ...)) by Horner's rule."""
    first, *rest = coefficients
    return first + x * (_polynomial(x, rest) if len(rest) > 1 else rest[0])


def _clamp(x: Expr, low: float, high: float) -> Expr:
    """Limits x to [low, high], and lets NaN pass through.

    It uses selects because each is one instruction on x86, where `minimum` is several.
    """
    x = select(x < low, low, x)
    return select(x > high, high, x)


def _exponent_field(rounded: Expr) -> Expr:
    """Returns the integer k << 23, given the float ROUNDER + k."""
    return rounded.reinterpret(i32) << MANTISSA_BITS
