"""`sin`, `cos` and `tan`, which write |x| as n·π/2 + r with |r| ≤ π/4, and their inverses.

The three share their reduction op for op, and `sin` and `cos` their polynomials too. So where a
program takes several of one value, LLVM merges that work.
"""

import math
import operator
from collections.abc import Callable

from ....dialects import tir
from ....dialects.builder import branch, loop
from ....dialects.expr import Expr, apply, call_pure_extern, const, select
from ...utils.building import owner_of
from ...utils.marks import mark_finished
from ...utils.vectors import any_lane, fold_halves, lane, with_lane
from . import angles, coefficients
from .floats import (
    F32,
    F64,
    PI,
    bits,
    format_of,
    from_bits,
    multiply_add,
    pieces,
    polynomial,
    sign_bit,
    sqrt,
    with_sign_of,
)

_QUARTER_PI = {F32: pieces(PI / 4, 22), F64: pieces(PI / 4, 51)}
"""π/4 in two pieces, of which the first has an exact product with 0 to 4."""


def sin(x: Expr) -> Expr:
    """Computes sin |x| as ±sin r or ±cos r, by the quadrant."""

    def finish(x: Expr, n: Expr, r: Expr) -> Expr:
        sine, cosine = _sin_and_cos(r)
        return _flip(select(n & 1 == 0, sine, cosine), (n << (n.scalar.bits - 2)) ^ bits(x))

    return _periodic(x, finish, "sinf")


def cos(x: Expr) -> Expr:
    """Computes cos |x| as ±cos r or ±sin r, by the quadrant."""

    def finish(x: Expr, n: Expr, r: Expr) -> Expr:
        sine, cosine = _sin_and_cos(r)
        return _flip(select(n & 1 == 0, cosine, sine), (n + 1) << (n.scalar.bits - 2))

    return _periodic(x, finish, "cosf")


def tan(x: Expr) -> Expr:
    """Computes tan |x| as p / q or −q / p, where q = 1 − (2r/π)² holds the poles of tan r."""

    def finish(x: Expr, n: Expr, r: Expr) -> Expr:
        z, is_even = r * r, n & 1 == 0
        p = multiply_add(r * z, polynomial(z, coefficients.TAN), r)
        q = multiply_add(z, -float(4 / PI**2), 1)
        quotient = select(is_even, p, q) / select(is_even, q, p)
        return _flip(quotient, (n << (n.scalar.bits - 1)) ^ bits(x))

    return _periodic(x, finish, "tanf")


def _periodic(x: Expr, finish: Callable[[Expr, Expr, Expr], Expr], in_c: str) -> Expr:
    """Reduces |x|, and applies `finish` to x, n and r. Each huge lane is then done again, alone.

    A huge f32 goes to the C function `in_c`, which takes less code. For f64 that will not do: near
    a multiple of π/2, glibc 2.36 is thousands of ULP out.
    """

    def slowly(huge: Expr) -> Expr:
        if format_of(huge) == F32:
            return call_pure_extern(huge.type, in_c, huge)
        return finish(huge, *angles.reduce_huge(abs(huge)))

    def mend_lane(i: Expr, results: Expr) -> Expr:
        mark_finished(owner_of(i))
        one = lane(x, i)
        is_huge = angles.is_huge(abs(one))
        return branch(is_huge, lambda: with_lane(results, i, slowly(one)), lambda: results)

    size, lanes = abs(x), x.lanes
    result, is_huge = finish(x, *angles.reduce(size)), angles.is_huge(size)
    if lanes is None:
        return branch(apply(tir.LikelyOp, ~is_huge), lambda: result, lambda: slowly(x))
    folded = fold_halves(is_huge, 8, operator.or_) if lanes.bit_count() == 1 else is_huge
    is_done = apply(tir.LikelyOp, ~any_lane(folded))
    return branch(is_done, lambda: result, lambda: loop(0, lanes, 1, [result], mend_lane)[0])


def _sin_and_cos(r: Expr) -> tuple[Expr, Expr]:
    z = r * r
    sine = multiply_add(r * z, polynomial(z, coefficients.SIN), r)
    return sine, multiply_add(z, polynomial(z, coefficients.COS), 1)


def _flip(x: Expr, sign: Expr) -> Expr:
    """Negates x where the top bit of the int `sign` is set."""
    return from_bits(bits(x) ^ (sign & format_of(x).sign_bit))


def asin(x: Expr) -> Expr:
    """Computes asin |x| directly up to ½, and as π/2 − acos |x| above."""
    is_small, angle = _asin_or_half_acos(abs(x))
    return with_sign_of(x, select(is_small, angle, multiply_add(angle, -2, math.pi / 2)))


def acos(x: Expr) -> Expr:
    """Computes acos x as π/2 − asin x for |x| up to ½, and from acos |x| above."""
    is_small, angle = _asin_or_half_acos(abs(x))
    signed = with_sign_of(x, angle)
    outer = multiply_add(signed, 2, select(x < 0, const(math.pi, x.type), 0))
    return select(is_small, math.pi / 2 - signed, outer)


def _asin_or_half_acos(a: Expr) -> tuple[Expr, Expr]:
    """Returns whether a ≤ ½. With that goes asin a if so, and else ½ acos a = asin √((1 − a)/2)."""
    is_small, square, folded = a <= 0.5, a * a, multiply_add(a, -0.5, 0.5)
    z = select(square < folded, square, folded)
    s = select(is_small, a, sqrt(folded))
    return is_small, multiply_add(s * z, polynomial(z, coefficients.ASIN), s)


def atan(x: Expr) -> Expr:
    """Computes atan |x| as k·π/4 + atan t, with |t| ≤ ½."""
    a = abs(x)
    return with_sign_of(x, _angle(*_rotate(a, const(1, x.type), a > 0.5, a > 2)))


def atan2(y: Expr, x: Expr) -> Expr:
    """Computes the angle of (|x|, |y|) as `atan` does, and reflects it by the signs of x and y."""
    b, a = abs(y), abs(x)
    # The first test is negated so that it holds for two infinities, and not for two zeros.
    once, twice = ~(a - b >= b), b - a > a
    scale = select(a > 2.0**100, const(0.5, x.type), 1)  # This keeps a + b finite.
    k, t = _rotate(b * scale, a * scale, once, twice)
    t = select(a == b, 0, t)  # It may have been 0/0 or inf/inf.
    is_left = sign_bit(x) != 0
    return with_sign_of(y, _angle(select(is_left, 4 - k, k), _flip(t, bits(x))))


def _rotate(y: Expr, x: Expr, once: Expr, twice: Expr) -> tuple[Expr, Expr]:
    """Turns the point (x, y) back by π/4 as often as the masks say. Returns that k, and y / x."""
    one = const(1, x.type)
    rise = select(twice, 0, y) - select(once, x, 0)
    run = select(twice, 0, x) + select(once, y, 0)
    return select(once, one, 0) + select(twice, one, 0), rise / run


def _angle(k: Expr, t: Expr) -> Expr:
    """Computes k·π/4 + atan t."""
    high, low = _QUARTER_PI[format_of(t)]
    z = t * t
    rest = multiply_add(t * z, polynomial(z, coefficients.ATAN), multiply_add(k, low, t))
    return multiply_add(k, high, rest)
