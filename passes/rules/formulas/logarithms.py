"""The logarithms, which write x as 2^n · m with √½ ≤ m < √2, and the inverse hyperbolics."""

import math
from collections.abc import Callable

from xdsl.dialects.builtin import f32, f64, i32

from ....dialects.expr import Expr, const, select
from ....dialects.types import with_element
from . import coefficients
from .exponentials import LN2_PIECES
from .floats import (
    F32,
    F64,
    LN2,
    LN10,
    bits,
    format_of,
    from_bits,
    multiply_add,
    pieces,
    polynomial,
    sqrt,
    with_sign_of,
)

_LOG10_2_PIECES = {F32: pieces(LN2 / LN10, 16), F64: pieces(LN2 / LN10, 42)}

_HUGE = 2.0**60
"""A size above which x ± 1 is x, and below which x² is finite."""


def near_1(x: Expr) -> tuple[Expr, int]:
    """The test for an ordinary operand, which is within 2^±64 in f32, or 2^±512 in f64."""
    format = format_of(x)
    least = (format.bias // 2) << format.mantissa_bits
    return bits(x) - least, 0b11 << (format.width - 2)


def log(x: Expr, ordinary: bool = False) -> Expr:
    """Computes log x as n·ln 2 + log m."""
    if ordinary and format_of(x) == F32:  # This saves a shift, by leaving n where it is.
        field = _exponent_field(x)
        m, n_in_place = from_bits(bits(x) - field), field.reinterpret(i32).cast(f32)
        return multiply_add(n_in_place, float(LN2 / 2**23), _log_near_1(m - 1, m + 1))
    return _logarithm(x, ordinary, lambda n, m: _natural(n, m - 1, m + 1))


def log2(x: Expr, ordinary: bool = False) -> Expr:
    """Computes log₂ x as n + log m / ln 2."""
    return _logarithm(x, ordinary, lambda n, m: n + _log_near_1(m - 1, m + 1) * float(1 / LN2))


def log10(x: Expr, ordinary: bool = False) -> Expr:
    """Computes log₁₀ x as n·log₁₀ 2 + log m / ln 10. A power of ten gives its exponent exactly."""
    high, low = _LOG10_2_PIECES[format_of(x)]

    def combine(n: Expr, m: Expr) -> Expr:
        rest = multiply_add(_log_near_1(m - 1, m + 1), float(1 / LN10), n * low)
        return multiply_add(n, high, rest)

    return _logarithm(x, ordinary, combine)


def log1p(x: Expr) -> Expr:
    """Computes log(1 + x) without rounding that sum."""
    return with_special_cases(1 + x, with_sign_of(x, _log1p(x)))  # The sign is for −0.


def asinh(x: Expr) -> Expr:
    """Computes asinh |x| as log1p(|x| + x² / (1 + √(1 + x²)))."""
    a = abs(x)
    z = a * a
    return with_sign_of(x, _log1p_or_log_of_twice(a + z / (1 + sqrt(1 + z)), a))


def acosh(x: Expr) -> Expr:
    """Computes acosh x as log1p(t + √(2t + t²)), where t = x − 1."""
    t = x - 1
    return select(x < 1, math.nan, _log1p_or_log_of_twice(t + sqrt(multiply_add(t, t, t + t)), x))


def atanh(x: Expr) -> Expr:
    """Computes atanh |x| as ½ log1p(2|x| + 2x² / (1 − |x|))."""
    a = abs(x)
    twice = a + a
    inside = 0.5 * _log1p(multiply_add(twice, a / (1 - a), twice))
    return with_sign_of(x, select(a < 1, inside, select(a == 1, const(math.inf, x.type), math.nan)))


def split(x: Expr, ordinary: bool) -> tuple[Expr, Expr]:
    """Returns n and m for a positive, finite x, which must also be normal if `ordinary`."""
    if ordinary:
        field = _exponent_field(x)
        return _exponent(field), from_bits(bits(x) - field)
    format = format_of(x)
    is_subnormal = x < format.smallest_normal
    n, m = split(select(is_subnormal, x * 2.0**format.mantissa_bits, x), ordinary=True)
    return select(is_subnormal, n - format.mantissa_bits, n), m


def with_special_cases(x: Expr, logarithm: Expr) -> Expr:
    """Returns `logarithm` where x is positive and finite, and elsewhere −inf, inf or NaN."""
    return select(x + x > x, logarithm, select(x < 0, math.nan, (x - 1) * math.inf))


def _logarithm(x: Expr, ordinary: bool, combine: Callable[[Expr, Expr], Expr]) -> Expr:
    result = combine(*split(x, ordinary))
    return result if ordinary else with_special_cases(x, result)


def _exponent_field(x: Expr) -> Expr:
    """Returns n, in the place of a float's exponent. Subtracting that from bits divides by 2^n."""
    format, root = format_of(x), x.scalar.to_bits(x.scalar.round(math.sqrt(0.5)))
    return (bits(x) - root) & (format.sign_bit | format.exponent_mask)


def _exponent(field: Expr) -> Expr:
    """Returns n as a float."""
    if format_of(field) == F32:
        return (field.reinterpret(i32) >> F32.mantissa_bits).cast(f32)
    # Few CPUs convert vectors of i64, so n + 2048 is put in the low bits of a float.
    rounder = const(F64.rounder + 2048, with_element(field.type, f64))
    return from_bits((field >> F64.mantissa_bits) ^ bits(rounder)) - rounder


def _log_near_1(f: Expr, f_plus_2: Expr, small: Expr | None = None) -> Expr:
    """Computes log(1 + f) + small, for √½ ≤ 1 + f < √2."""
    # 1 + f = (1 + s) / (1 − s). Since 2s = f − s·f, the leading term can be f, which is exact.
    s = f / f_plus_2
    z = s * s
    rest = multiply_add(z, polynomial(z, coefficients.LOG), f)
    return multiply_add(-s, rest, f) if small is None else f + multiply_add(-s, rest, small)


def _natural(n: Expr, f: Expr, f_plus_2: Expr) -> Expr:
    """Computes n·ln 2 + log(1 + f)."""
    if format_of(n) == F32:  # An f32 holds ln 2 unusually well.
        return multiply_add(n, float(LN2), _log_near_1(f, f_plus_2))
    high, low = LN2_PIECES[F64]
    return multiply_add(n, high, _log_near_1(f, f_plus_2, n * low))


def _log1p(x: Expr, doubled: Expr | None = None) -> Expr:
    """Computes log(1 + x) for a finite x above −1, and adds ln 2 where `doubled` holds."""
    field = _exponent_field(1 + x)
    n = _exponent(field)
    # m − 1 is x·2^−n + (2^−n − 1). The factor 4 keeps 2^−n from being subnormal.
    four_scaled = from_bits(x.scalar.to_bits(4.0) - field)
    f = from_bits(bits(x) - field) + multiply_add(four_scaled, 0.25, -1)
    return _natural(n if doubled is None else select(doubled, n + 1, n), f, f + 2)


def _log1p_or_log_of_twice(t: Expr, x: Expr) -> Expr:
    """Computes log1p(t), or log 2x where x is so large that t may have overflowed."""
    is_huge = x > _HUGE
    return select(x < math.inf, _log1p(select(is_huge, x, t), doubled=is_huge), x)
