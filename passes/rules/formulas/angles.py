"""Range reduction for `sin`, `cos` and `tan`: writes a positive x as n·π/2 + r, with |r| ≤ π/4.

Each method returns an int that has n in its low bits, and r.
"""

from xdsl.dialects.builtin import f64

from ....dialects.builder import loop
from ....dialects.expr import Expr, const
from ....dialects.types import index, ui64
from ...utils.building import owner_of
from ...utils.marks import mark_finished
from ...utils.vectors import lane, numbers
from .coefficients import TWO_OVER_PI
from .floats import (
    F32,
    F64,
    PI,
    bits,
    exact_product,
    exact_sum,
    format_of,
    is_fusing,
    multiply_add,
    pieces,
)

_HALF_PI_FUSED = {F32: pieces(PI / 2, 23, 47), F64: pieces(PI / 2, 52, 106)}
"""π/2 in three whole floats, whose products with n only an fma takes exactly."""
_HALF_PI_UNFUSED = pieces(PI / 2, 30, 52, 83)
"""π/2 in four f64s, of which three have an exact product with any n below 2²²."""

_DIGIT = 31
"""The bits in a digit of a long number. Two products of digits and a carry fit in 64 bits."""
_DIGITS = 6
"""The digits of 2/π that matter. No f64 is within 2⁻⁶² of a multiple of π/2, so r gets 60 bits."""


def is_huge(x: Expr) -> Expr:
    """Tests whether x is too large for `reduce`."""
    if format_of(x) == F32:
        return x > 2.0**17
    return x > (2.0**32 if is_fusing() else 2.0**22)


def reduce(x: Expr) -> tuple[Expr, Expr]:
    """Subtracts n·π/2 in several pieces, by Cody and Waite's method."""
    format = format_of(x)
    rounded = multiply_add(x, float(2 / PI), format.rounder)
    r, n, parts = x, rounded - format.rounder, _HALF_PI_FUSED[format]
    if not is_fusing():
        r, n, parts = r.cast(f64), n.cast(f64), _HALF_PI_UNFUSED
    for part in parts:
        r = multiply_add(n, -part, r)
    return bits(rounded), r.cast(x.type)


def reduce_huge(x: Expr) -> tuple[Expr, Expr]:
    """Takes x · 2/π modulo 4 for one huge f64, by Payne and Hanek's method."""
    top, *lower = _quarter_turns(x)
    point = _DIGIT - 2
    n = (top + (1 << (point - 1))) >> point
    turns = (top.cast(f64) - (n << point).cast(f64)) * 2.0**-point
    tail = x - x  # NaN for an infinity.
    for i, digit in enumerate(lower, 1):
        turns, error = exact_sum(turns, digit.cast(f64) * 2.0 ** -(point + i * _DIGIT))
        tail += error
    high, low, _ = _HALF_PI_FUSED[F64]
    r, error = exact_product(turns, const(high, f64))
    return n, r + multiply_add(tail, high, multiply_add(turns, low, error))


def _quarter_turns(x: Expr) -> list[Expr]:
    """Returns the first four digits of x · 2/π modulo 4, where the first has two whole bits.

    With x = m·2^e for an integer m, the bits of 2/π before place e − 1 only add multiples of 4.
    The next `_DIGITS` digits are multiplied by the two of m, from the last to the first.
    """
    mask, word = (1 << _DIGIT) - 1, bits(x)
    m = word & F64.mantissa_mask | (1 << F64.mantissa_bits)
    m_high, m_low = m >> _DIGIT, m & mask
    # The table starts with place −31, which is e − 1 for the least huge x.
    first = (word >> F64.mantissa_bits) - (F64.bias + F64.mantissa_bits - 30)

    def column(i: Expr, carry: Expr, previous: Expr, *digits: Expr) -> list[Expr]:
        mark_finished(owner_of(i))
        place = first + (_DIGITS - 1 - i.cast(ui64)) * _DIGIT
        window = lane(numbers(TWO_OVER_PI, ui64), (place >> 5).cast(index))
        digit = window << (place & 31) >> (64 - _DIGIT)
        total = m_low * digit + m_high * previous + carry
        return [total >> _DIGIT, digit, total & mask, *digits[:-1]]

    return loop(0, _DIGITS, 1, [const(0, ui64)] * 6, column)[2:]
