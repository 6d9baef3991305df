"""`exp` and its relatives, which write x as n·ln 2 + r with |r| ≤ ½ ln 2, and `erf`.

The integer n is found by adding `Format.rounder`. That sum is passed around as `rounded`, since a
shift of its bits makes 2^n.
"""

import math

from ....dialects.expr import Expr, const, select
from . import coefficients
from .floats import (
    F32,
    F64,
    LN2,
    at_most,
    bits,
    clamp,
    format_of,
    from_bits,
    multiply_add,
    pieces,
    polynomial,
    sqrt,
    with_sign_of,
)

LN2_PIECES = {F32: pieces(LN2, 9), F64: pieces(LN2, 42)}
"""ln 2 in two pieces, of which the first has an exact product with any exponent."""

_LOG2_E = float(1 / LN2)

_ORDINARY = {F32: 86.0, F64: 707.0}
"""A bound on |x| below which e^x and e^−x are normal numbers, with room to spare."""
_UNDERFLOWED = {F32: -104.5, F64: -746.0}
"""An x at which e^x rounds to zero."""
_OVERFLOWED = {F32: 90.0, F64: 711.0}
"""An x at which even e^x / 2 overflows."""
_SATURATED = {F32: 19.0, F64: 40.0}
"""An x at which 1 + e^−x rounds to 1, and so does 1 − 2e^−x."""

_HEADROOM = 8
"""How many doublings of a result near overflow are put off until the end."""


def ordinary_operands(x: Expr) -> tuple[Expr, int]:
    """Returns the bits of |x|, and those of the least size that is not ordinary."""
    format = format_of(x)
    return bits(x) & (format.sign_bit - 1), x.scalar.to_bits(_ORDINARY[format])


def exp(x: Expr, ordinary: bool = False, *, tail: Expr | None = None) -> Expr:
    """Computes e^x as 2^n · e^r. In f64, `tail` may hold further digits of x."""
    format = format_of(x)
    if not ordinary:
        x = clamp(x, _UNDERFLOWED[format], _OVERFLOWED[format])
    rounded, n = _nearest_integer(x, _LOG2_E)
    return times_power_of_two(1 + _expm1_of_rest(x, n, coefficients.EXP, tail), rounded, ordinary)


def exp2(x: Expr, ordinary: bool = False) -> Expr:
    """Computes 2^x as 2^n · 2^r, where x = n + r."""
    format = format_of(x)
    if not ordinary:
        x = clamp(x, _UNDERFLOWED[format] * _LOG2_E, _OVERFLOWED[format] * _LOG2_E)
    rounded = x + format.rounder
    r = x - (rounded - format.rounder)
    return times_power_of_two(1 + r * polynomial(r, coefficients.EXP2), rounded, ordinary)


def expm1(x: Expr, ordinary: bool = False) -> Expr:
    """Computes e^x − 1 as (2^n − 1) + 2^n · (e^r − 1)."""
    format = format_of(x)
    limited = x if ordinary else clamp(x, -_ORDINARY[format], _OVERFLOWED[format])
    rounded, n = _nearest_integer(limited, _LOG2_E, format.bias)
    y = _expm1_of_rest(limited, n, coefficients.EXPM1)
    rounded, factor = _leave_headroom(limited, rounded, ordinary)
    s = from_bits(_exponent_field(rounded))
    result = multiply_add(s, y, s - 1)
    return with_sign_of(x, result if factor is None else result * factor)  # For −0.


def sinh(x: Expr, ordinary: bool = False) -> Expr:
    """Computes sinh |x| as sinh a · cosh r + cosh a · sinh r, where a = n·ln 2."""
    return with_sign_of(x, _hyperbolic(abs(x), ordinary, is_sine=True))


def cosh(x: Expr, ordinary: bool = False) -> Expr:
    """Computes cosh |x| as cosh a · cosh r + sinh a · sinh r, where a = n·ln 2."""
    return _hyperbolic(abs(x), ordinary, is_sine=False)


def _hyperbolic(x: Expr, ordinary: bool, is_sine: bool) -> Expr:
    format = format_of(x)
    x = x if ordinary else at_most(x, _OVERFLOWED[format])
    rounded, n = _nearest_integer(x, _LOG2_E, format.bias - 1)
    r = _rest(x, n)
    z = r * r
    sinh_r = multiply_add(r * z, polynomial(z, coefficients.SINH), r)
    cosh_r_less_1 = z * polynomial(z, coefficients.COSH)

    rounded, factor = _leave_headroom(x, rounded, ordinary)
    field = _exponent_field(rounded)
    # These are 2^n / 2 and 2^−n / 2.
    up, down = from_bits(field), from_bits((2 * (format.bias - 1) << format.mantissa_bits) - field)
    same, other = (up - down, up + down) if is_sine else (up + down, up - down)
    result = same + multiply_add(other, sinh_r, same * cosh_r_less_1)
    return result if factor is None else result * factor


def tanh(x: Expr) -> Expr:
    """Computes tanh x from tanh r and tanh a = (2^n − 1) / (2^n + 1), where x = a + r."""
    format = format_of(x)
    x = clamp(x, -_SATURATED[format] / 2, _SATURATED[format] / 2)
    rounded, n = _nearest_integer(x, 2 * _LOG2_E, format.bias)
    # An f32 holds ln 2 unusually well, and tanh flattens faster than the error in r grows.
    r = multiply_add(n, -float(LN2) / 2, x) if format == F32 else _rest(x + x, n) * 0.5
    z = r * r
    p = polynomial(z, coefficients.TANH)
    # The product keeps the sign of −0 for nothing. The sum rounds less, which only f64 needs.
    t = r * multiply_add(z, p, 1) if format == F32 else multiply_add(r * z, p, r)
    s = from_bits(_exponent_field(rounded))
    # `less` is −0 when s is 1, so that the sum keeps the sign of a zero x.
    less, more = -(1 - s), s + 1
    result = multiply_add(more, t, less) / multiply_add(less, t, more)
    return result if format == F32 else with_sign_of(x, result)


def sigmoid(x: Expr) -> Expr:
    """Computes c / (c + c·e^−x), where a tiny c keeps c·e^−x finite until the result is 0."""
    format = format_of(x)
    x = clamp(x, _UNDERFLOWED[format], _SATURATED[format])
    precision = format.mantissa_bits + 1
    c = 2.0**-precision
    rounded, n = _nearest_integer(x, -_LOG2_E, format.bias - precision)
    y = _expm1_of_rest(-x, n, coefficients.EXP)
    s = from_bits(_exponent_field(rounded))  # c·2^n
    return c / multiply_add(s, y, c + s)


def erf(x: Expr) -> Expr:
    """Computes erf x as w / √(π/4 + w²), where w is an odd polynomial in x.

    The quotient flattens as erf does, so w needs less accuracy the larger it grows.
    """
    saturated = 4 if format_of(x) == F32 else 6
    x = clamp(x, -saturated, saturated)
    z = x * x
    w = multiply_add(x, z * polynomial(z, coefficients.ERF), x)
    return w / sqrt(multiply_add(w, w, math.pi / 4))


def times_power_of_two(y: Expr, rounded: Expr, ordinary: bool) -> Expr:
    """Returns y · 2^n for a y near 1. If `ordinary`, the result must be a normal number."""
    if ordinary:
        return from_bits(bits(y) + _exponent_field(rounded))
    # No float holds 2^n for every n, so it is applied as a·b, with half of n in each.
    format = format_of(y)
    biased = bits(rounded) + 2 * format.bias
    a = (biased << (format.mantissa_bits - 1)) & format.exponent_mask
    b = (biased << format.mantissa_bits) - a
    return y * from_bits(b) * from_bits(a)


def _nearest_integer(x: Expr, scale: float, bias: int = 0) -> tuple[Expr, Expr]:
    """Returns `rounded`, with n + bias in its low bits, and n, the integer nearest x · scale."""
    rounder = format_of(x).rounder + bias
    rounded = multiply_add(x, scale, rounder)
    return rounded, rounded - rounder


def _exponent_field(rounded: Expr) -> Expr:
    """Moves the integer in the low bits of `rounded` to where a float has its exponent."""
    return bits(rounded) << format_of(rounded).mantissa_bits


def _leave_headroom(x: Expr, rounded: Expr, ordinary: bool) -> tuple[Expr, Expr | None]:
    """Lowers n where 2^n may overflow, and returns the factor that makes up for that, if any."""
    if ordinary:
        return rounded, None
    is_large = x > _ORDINARY[format_of(x)]
    lowered = select(is_large, rounded - _HEADROOM, rounded)
    return lowered, select(is_large, const(2.0**_HEADROOM, x.type), 1)


def _rest(x: Expr, n: Expr) -> Expr:
    """Returns r, which is x − n·ln 2."""
    high, low = LN2_PIECES[format_of(x)]
    return multiply_add(n, -low, multiply_add(n, -high, x))


def _expm1_of_rest(x: Expr, n: Expr, table: coefficients.Table, tail: Expr | None = None) -> Expr:
    """Computes e^r − 1 as r + r²·P(r)."""
    if format_of(x) == F32:
        r = _rest(x, n)
        return multiply_add(r * r, polynomial(r, table), r)
    # The leading term takes r in two parts, so that the rounding of r does not count. In f32 the
    # bound holds without that, which only a sweep of every input can show.
    high, low = LN2_PIECES[F64]
    exact = multiply_add(n, -high, x)
    small = n * -low if tail is None else multiply_add(n, -low, tail)
    r = exact + small
    return exact + multiply_add(r * r, polynomial(r, table), small)
