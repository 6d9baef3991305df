"""`pow`, `cbrt` and `hypot`. A power or a cube root that a float can hold comes out exactly."""

import math
from fractions import Fraction

from xdsl.dialects.builtin import f32, f64

from ....dialects import tir
from ....dialects.expr import Expr, apply, const, select
from ....dialects.tir.constant import constant_value
from . import coefficients
from .exponentials import LN2_PIECES, exp_of_pair, n_of_exp2
from .floats import (
    F32,
    F64,
    bits,
    clamp,
    exact_product,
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
from .logarithms import split, with_special_cases

_TWO_THIRDS = pieces(Fraction(2, 3), 53)

_MULTIPLIED_OUT = range(2, 13)
"""The constant exponents for which products take less time than a logarithm and an exponential."""

_CBRT_OFFSET = 0.0662
"""How far to lower the exponent of the first guess at x^−⅓, so that it errs alike on both sides."""


def power(x: Expr, y: Expr) -> Expr:
    """Computes |x|^y as e^(y · log |x|), and then applies C99's rules for signs and for 1."""
    if is_fusing() and (n := _small_whole_number(y)) is not None:
        return _repeated_product(x, n)
    a = abs(x)
    size = _power_in_f64(a, y) if format_of(x) == F32 else _power_in_pairs(a, y)
    size = select((y == 0) | (a == 1), 1, size)  # Here the exponent may have been 0 · inf.
    is_whole, half = apply(tir.TruncOp, y) == y, y * 0.5
    is_odd = is_whole & (apply(tir.TruncOp, half) != half)
    is_undefined = ~is_whole & (x < 0) & (x > -math.inf)
    return select(is_undefined, math.nan, with_sign_of(select(is_odd, x, 0), size))


def _small_whole_number(y: Expr) -> int | None:
    """Returns n if every lane of y is the constant n, and x^n is best multiplied out."""
    known = constant_value(y.value)
    lanes = set(known) if isinstance(known, tuple) else {known}
    return next((n for n in _MULTIPLIED_OUT if lanes == {n}), None)


def _repeated_product(x: Expr, n: int) -> Expr:
    """Multiplies n factors x, and carries the rounding errors along to add them at the end."""
    product, tail = exact_product(x, x)
    for _ in range(n - 2):
        product, error = exact_product(product, x)
        tail = multiply_add(tail, x, error)
    # Beside an infinity the tail is meaningless, and adding a zero would lose the sign of −0.
    return select((abs(product) < math.inf) & (tail != 0), product + tail, product)


def _power_in_f64(x: Expr, y: Expr) -> Expr:
    """Computes x^y for f32 as 2^(y · log₂ x), with polynomials in f64 that are just long enough."""
    n, m = split(x, ordinary=False)
    n, m = with_special_cases(x, n).cast(f64), m.cast(f64)
    s = (m - 1) / (m + 1)
    t = y.cast(f64) * multiply_add(s, polynomial(s * s, coefficients.POW_LOG2), n)
    t = clamp(t, -200, 200)
    whole = n_of_exp2(t)
    r = whole.times(-1, plus=t)
    near_1 = multiply_add(r, polynomial(r, coefficients.POW_EXP2), 1)
    return (near_1 * whole.power_of_two()).cast(f32)


def _power_in_pairs(x: Expr, y: Expr) -> Expr:
    """Computes x^y for f64. The exponent needs 65 bits, so it is the sum of two floats."""
    log, log_tail = _log_in_pairs(x)
    t, t_tail = exact_product(y, with_special_cases(x, log))
    # Where t is out of range, its tail may be huge or NaN.
    return exp_of_pair(t, select(abs(t) < 800, multiply_add(y, log_tail, t_tail), 0))


def _log_in_pairs(x: Expr) -> tuple[Expr, Expr]:
    """Returns log x and its error, as n·ln 2 + 2s + s³·(⅔ + s²·P(s²)) with s = (m − 1)/(m + 1)."""
    n, m = split(x, ordinary=False)
    f = m - 1
    divisor, divisor_tail = exact_sum(2, f)
    s = f / divisor
    back, back_tail = exact_product(s, divisor)
    remainder = multiply_add(-s, divisor_tail, f - back - back_tail)

    z, z_tail = exact_product(s, s)
    cube, cube_tail = exact_product(z, s)
    p = polynomial(z, coefficients.POW_LOG)
    rest, rest_tail = exact_product(z, p)
    factor, factor_tail = exact_sum(_TWO_THIRDS[0], rest)
    factor_tail += multiply_add(z_tail, p, rest_tail + _TWO_THIRDS[1])
    series, tail = exact_product(cube, factor)
    tail = multiply_add(cube, factor_tail, tail)
    tail = multiply_add(multiply_add(z_tail, s, cube_tail), factor, tail)
    # The error of s is remainder / divisor, and the logarithm's slope is 2 / (1 − s²).
    tail += remainder / (divisor * multiply_add(z, -0.5, 0.5))

    high, low = LN2_PIECES[F64]
    leading, leading_tail = exact_sum(n * high, s + s)
    total, total_tail = exact_sum(leading, series)
    return total, multiply_add(n, low, tail + leading_tail + total_tail)


def cbrt(x: Expr) -> Expr:
    """Guesses |x|^−⅓ from the bits of x, refines that by a polynomial, and takes a Newton step."""
    format, size = format_of(x), abs(x)
    # Moving towards 1 keeps the cube of the root finite, and its error a normal number.
    is_small, step = size < 1, 2.0**format.mantissa_bits
    a = size * select(is_small, const(step**3, x.type), step**-3)

    # A float's bits are nearly linear in its logarithm, so a third of them makes a cube root.
    half = format.width // 2
    third = (bits(a) >> half) * (2**half // 3)
    guess = from_bits(int((4 / 3 * format.bias - _CBRT_OFFSET) * 2**format.mantissa_bits) - third)
    y = a * guess * guess
    y *= polynomial(multiply_add(y, guess, -1), coefficients.CBRT)

    square, square_tail = exact_product(y, y)
    excess = multiply_add(square_tail, y, multiply_add(square, y, -a))
    root = (y - excess / (3 * square)) * select(is_small, const(1 / step, x.type), step)
    return with_sign_of(x, select(size + size > size, root, size))  # 0, inf and NaN stay.


def hypot(x: Expr, y: Expr) -> Expr:
    """Computes √(x² + y²), scaled by a power of two that brings the larger operand near 1."""
    format, a, b = format_of(x), abs(x), abs(y)
    larger = clamp(select(a > b, a, b), format.smallest_normal, 1 / format.smallest_normal)
    field = bits(larger) & format.exponent_mask
    scale = from_bits((2 * format.bias << format.mantissa_bits) - field)
    u, v = a * scale, b * scale
    length = sqrt(multiply_add(u, u, v * v)) * from_bits(field)
    return select((a == math.inf) | (b == math.inf), math.inf, length)  # Even beside a NaN.
