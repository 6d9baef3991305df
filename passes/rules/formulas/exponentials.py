"""`exp` and its relatives, which write x as n·ln 2 + r with |r| ≤ ½ ln 2, and `erf`."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ....dialects.expr import Expr, const, select
from . import coefficients
from .floats import (
    F32,
    F64,
    LN2,
    at_most,
    bits,
    clamp,
    exact_sum,
    format_of,
    from_bits,
    is_fusing,
    multiply_add,
    pieces,
    polynomial,
    sqrt,
    with_sign_of,
)

LN2_PIECES = {F32: pieces(LN2, 9), F64: pieces(LN2, 42)}
"""ln 2 in two pieces, of which the first has an exact product with any exponent."""

_LOG2_E = float(1 / LN2)

_LARGE = {F32: 86.0, F64: 707.0}
"""An x at which e^x and e^−x are still normal numbers, with room to spare."""
_UNDERFLOWED = {F32: -104.5, F64: -746.0}
"""An x at which e^x rounds to zero."""
_OVERFLOWED = {F32: 90.0, F64: 711.0}
"""An x at which even e^x / 2 overflows."""
_SATURATED = {F32: 19.0, F64: 40.0}
"""An x at which 1 + e^−x rounds to 1, and so does 1 − 2e^−x."""

_HEADROOM = 8
"""How many doublings of a result near overflow are put off until the end."""

_UNIT = {F32: 8, F64: 256}
"""The factor by which n is scaled, so that a test of bits shows whether it is ordinary.

An ordinary |n| is below 64 in f32, and below 512 in f64. Scaled, it is then 0 or has an exponent of
the form 10000xxx or 1000000xxxx in binary, which no other whole number has.
"""
_NOT_ORDINARY = {F32: 0b01111000 << 23, F64: 0b01111110000 << 52}


@dataclass(frozen=True)
class Nearest:
    """The integer n that is nearest to a multiple of some x."""

    rounded: Expr
    """A float that has n and a bias in its low bits."""
    scaled: Expr
    """n · `_UNIT`."""

    @staticmethod
    def to(x: Expr, factor: float, bias: int) -> "Nearest":
        format = format_of(x)
        rounder = (format.rounder + bias) * _UNIT[format]
        rounded = multiply_add(x, factor * _UNIT[format], rounder)
        return Nearest(rounded, rounded - rounder)

    def times(self, factor: float, plus: Expr | None = None) -> Expr:
        """Returns n · factor + plus."""
        factor /= _UNIT[format_of(self.scaled)]
        return self.scaled * factor if plus is None else multiply_add(self.scaled, factor, plus)

    def power_of_two(self) -> Expr:
        """Returns the float whose exponent field is n + bias."""
        return from_bits(bits(self.rounded) << format_of(self.rounded).mantissa_bits)


def n_of_exp(x: Expr) -> Nearest:
    return Nearest.to(x, _LOG2_E, format_of(x).bias)


def n_of_exp2(x: Expr) -> Nearest:
    return Nearest.to(x, 1, format_of(x).bias)


def n_of_hyperbolic(x: Expr) -> Nearest:
    return Nearest.to(abs(x), _LOG2_E, format_of(x).bias - 1)


def small(n_of: Callable[[Expr], Nearest]) -> Callable[[Expr], tuple[Expr, int]]:
    """Returns the test for an ordinary operand. LLVM merges its n with that of the formula."""
    return lambda x: (bits(n_of(x).scaled), _NOT_ORDINARY[format_of(x)])


def exp(x: Expr, ordinary: bool = False) -> Expr:
    """Computes e^x as 2^n · e^r."""
    format = format_of(x)
    x = x if ordinary else clamp(x, _UNDERFLOWED[format], _OVERFLOWED[format])
    n = n_of_exp(x)
    y = _expm1_of_rest(x, n, coefficients.EXP)
    if not ordinary:
        return _times_any_power_of_two(1 + y, n)
    s = n.power_of_two()
    return multiply_add(s, y, s) if is_fusing() else s * (1 + y)


def exp_of_pair(x: Expr, tail: Expr) -> Expr:
    """Computes e^(x + tail) in f64, where only the last addition rounds by much."""
    x = clamp(x, _UNDERFLOWED[F64], _OVERFLOWED[F64])
    n = n_of_exp(x)
    exact, rest = _expm1_in_parts(x, n, coefficients.EXP, tail)
    leading, error = exact_sum(1, exact)
    return _times_any_power_of_two(leading + (error + rest), n)


def exp2(x: Expr, ordinary: bool = False) -> Expr:
    """Computes 2^x as 2^n · 2^r, where x = n + r."""
    format = format_of(x)
    x = x if ordinary else clamp(x, _UNDERFLOWED[format] * _LOG2_E, _OVERFLOWED[format] * _LOG2_E)
    n = n_of_exp2(x)
    r = n.times(-1, plus=x)
    y = multiply_add(r, polynomial(r, coefficients.EXP2), 1)
    return y * n.power_of_two() if ordinary else _times_any_power_of_two(y, n)


def expm1(x: Expr, ordinary: bool = False) -> Expr:
    """Computes e^x − 1 as (2^n − 1) + 2^n · (e^r − 1)."""
    format = format_of(x)
    x = x if ordinary else clamp(x, -_LARGE[format], _OVERFLOWED[format])
    n = n_of_exp(x)
    y = _expm1_of_rest(x, n, coefficients.EXPM1)
    s, factor = _power_with_headroom(x, n, ordinary)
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
    n = n_of_hyperbolic(x)
    r = _rest(x, n)
    z = r * r
    sinh_r = multiply_add(r * z, polynomial(z, coefficients.SINH), r)
    cosh_r_less_1 = z * polynomial(z, coefficients.COSH)

    up, factor = _power_with_headroom(x, n, ordinary)  # 2^n / 2
    down = from_bits((2 * (format.bias - 1) << format.mantissa_bits) - bits(up))  # 2^−n / 2
    same, other = (up - down, up + down) if is_sine else (up + down, up - down)
    result = same + multiply_add(other, sinh_r, same * cosh_r_less_1)
    return result if factor is None else result * factor


def tanh(x: Expr) -> Expr:
    """Computes tanh x from tanh r and tanh a = (2^n − 1) / (2^n + 1), where x = a + r."""
    format = format_of(x)
    x = clamp(x, -_SATURATED[format] / 2, _SATURATED[format] / 2)
    n = Nearest.to(x, 2 * _LOG2_E, format.bias)
    # An f32 holds ln 2 unusually well, and tanh flattens faster than the error in r grows.
    r = n.times(-float(LN2) / 2, plus=x) if format == F32 else _rest(x + x, n) * 0.5
    z = r * r
    p = polynomial(z, coefficients.TANH)
    # The product keeps the sign of −0 at no cost. The sum rounds less, which only f64 needs.
    t = r * multiply_add(z, p, 1) if format == F32 else multiply_add(r * z, p, r)
    s = n.power_of_two()
    # `less` is −0 when s is 1, so that the sum keeps the sign of a zero x.
    less, more = -(1 - s), s + 1
    result = multiply_add(more, t, less) / multiply_add(less, t, more)
    return result if format == F32 else with_sign_of(x, result)


def sigmoid(x: Expr) -> Expr:
    """Computes c / (c + c·e^−x), where a tiny c keeps c·e^−x finite until the result is 0."""
    format = format_of(x)
    x = clamp(x, _UNDERFLOWED[format], _SATURATED[format])
    precision = format.mantissa_bits + 1
    n = Nearest.to(x, -_LOG2_E, format.bias - precision)
    y = _expm1_of_rest(-x, n, coefficients.EXP)
    c, s = 2.0**-precision, n.power_of_two()  # s is c·2^n.
    return c / multiply_add(s, y, c + s)


def erf(x: Expr) -> Expr:
    """Computes erf x as w / √(c + w²), where w is an odd polynomial in x.

    The quotient flattens as erf does, so w needs less accuracy the larger it grows.
    """
    if format_of(x) == F32:
        x = clamp(x, -4, 4)
        z = x * x
        w = multiply_add(x, z * polynomial(z, coefficients.ERF), x)
        return w / sqrt(multiply_add(w, w, math.pi / 4))
    # With π/4, four roundings are all at their worst where erf is ½. Some f64 would pass the bound.
    a = at_most(abs(x), 6)
    w = multiply_add(a, polynomial(a * a, coefficients.LONG_ERF), a)
    return with_sign_of(x, w / sqrt(multiply_add(w, w, 47 / 64)))


def _times_any_power_of_two(y: Expr, n: Nearest) -> Expr:
    """Returns y · 2^n. No float holds every 2^n, so it is split as a·b, with half of n in each."""
    format = format_of(y)
    twice_biased = bits(n.rounded) + format.bias
    a = (twice_biased << (format.mantissa_bits - 1)) & format.exponent_mask
    b = (twice_biased << format.mantissa_bits) - a
    return y * from_bits(b) * from_bits(a)


def _power_with_headroom(x: Expr, n: Nearest, ordinary: bool) -> tuple[Expr, Expr | None]:
    """Returns n's power of two, lowered where it may overflow, and the factor that makes it up."""
    if ordinary:
        return n.power_of_two(), None
    format, power = format_of(x), n.power_of_two()
    is_large, lowered = x > _LARGE[format], bits(power) - (_HEADROOM << format.mantissa_bits)
    factor = select(is_large, const(2.0**_HEADROOM, x.type), 1)
    return select(is_large, from_bits(lowered), power), factor


def _rest(x: Expr, n: Nearest) -> Expr:
    """Returns r, which is x − n·ln 2."""
    high, low = LN2_PIECES[format_of(x)]
    return n.times(-low, plus=n.times(-high, plus=x))


def _expm1_of_rest(x: Expr, n: Nearest, table: coefficients.Table) -> Expr:
    """Computes e^r − 1 as r + r²·P(r)."""
    if format_of(x) == F64:
        exact, rest = _expm1_in_parts(x, n, table)
        return exact + rest
    # This is less accurate, but a sweep of every input shows that the bounds hold.
    r = _rest(x, n)
    return multiply_add(r * r, polynomial(r, table), r)


def _expm1_in_parts(
    x: Expr, n: Nearest, table: coefficients.Table, tail: Expr | None = None
) -> tuple[Expr, Expr]:
    """Returns e^r − 1 in f64 as the exact part of r and the rest, so that r is not rounded."""
    high, low = LN2_PIECES[F64]
    exact, rest = n.times(-high, plus=x), n.times(-low, plus=tail)
    r = exact + rest
    return exact, multiply_add(r * r, polynomial(r, table), rest)
