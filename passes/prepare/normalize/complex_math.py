"""The functions of complex numbers, as formulas on their two parts in f64.

Each is accurate to a few ULP of the result's magnitude, overflows only if its result does, and
has C's branch cuts, on which the sign of a zero chooses the side. Besides `power` and `atan2`,
which are composed of the others, each also gives C's result for an infinite operand where that
result holds no NaN.
"""

import math
from typing import NamedTuple

from ....dialects import tir
from ....dialects.expr import Expr, apply, const, isnan, maximum, minimum, select

_HUGE, _TINY = 2.0**1000, 2.0**-900
"""Between these magnitudes, no sum overflows and no quotient loses digits to underflow."""

_LARGE_EXPONENT = 700
"""e^x overflows soon after this, though its product with a sine or a cosine may not."""

_SATURATED = 22
"""Past this, tanh(x) rounds to 1."""


class Complex(NamedTuple):
    """A complex number, with the arithmetic that needs no special cases."""

    re: Expr
    im: Expr

    def plus(self, other: "Complex") -> "Complex":
        return Complex(self.re + other.re, self.im + other.im)

    def minus(self, other: "Complex") -> "Complex":
        return Complex(self.re - other.re, self.im - other.im)

    def times(self, other: "Complex") -> "Complex":
        (a, b), (c, d) = self, other
        return Complex(a * c - b * d, a * d + b * c)

    def scaled(self, factor: Expr) -> "Complex":
        return Complex(self.re * factor, self.im * factor)

    def times_i(self) -> "Complex":
        return Complex(-self.im, self.re)

    def over_i(self) -> "Complex":
        return Complex(self.im, -self.re)

    def like(self, re: float, im: float = 0) -> "Complex":
        """Emits a constant of this number's type."""
        return Complex(const(re, self.re.type), const(im, self.re.type))

    def is_zero(self) -> Expr:
        return (self.re == 0) & (self.im == 0)

    def is_infinite(self) -> Expr:
        return _is_infinite(self.re) | _is_infinite(self.im)

    def is_finite(self) -> Expr:
        return _is_finite(self.re) & _is_finite(self.im)


def choose(cond: Expr, a: Complex, b: Complex) -> Complex:
    """Emits `a` where `cond` holds, and `b` elsewhere."""
    return Complex(select(cond, a.re, b.re), select(cond, a.im, b.im))


def _is_infinite(x: Expr) -> Expr:
    return abs(x) == math.inf


def _is_finite(x: Expr) -> Expr:
    return abs(x) < math.inf


def _with_sign(x: Expr, sign: Expr) -> Expr:
    return select(sign.reinterpret("int64") < 0, -abs(x), abs(x))


def _into_range(z: Complex) -> Expr:
    """Emits a power of 4 that brings the larger part of z between `_TINY` and `_HUGE`."""
    size, one = maximum(abs(z.re), abs(z.im)), const(1, z.re.type)
    return select(size > _HUGE, 2.0**-24, select(size < _TINY, 2.0**200, one))


def _direction(z: Complex) -> Complex:
    """Emits ±1 for each infinite part, and ±0 for each other."""
    return Complex(*(_with_sign(_is_infinite(x).cast(x.type), x) for x in z))


def magnitude(z: Complex) -> Expr:
    return apply(tir.HypotOp, *z)


def angle(z: Complex) -> Expr:
    return apply(tir.Atan2Op, z.im, z.re)


def divide(z: Complex, w: Complex) -> Complex:
    """Smith's division, which never squares the divisor."""
    above, below = _into_range(z), _into_range(w)
    # Dividing both by i makes the real part of the divisor the larger one.
    is_steep = abs(w.re) < abs(w.im)
    (a, b), (c, d) = (choose(is_steep, x.over_i(), x) for x in (z.scaled(above), w.scaled(below)))
    ratio = d / c
    size = c + d * ratio
    quotient = Complex((a + b * ratio) / size, (b - a * ratio) / size).scaled(below / above)

    infinity, conjugate = const(math.inf, a.type), Complex(w.re, -w.im)
    limits = [
        (w.is_zero(), z.scaled(_with_sign(infinity, w.re))),
        (z.is_infinite() & w.is_finite(), _direction(z).times(conjugate).scaled(infinity)),
        (z.is_finite() & w.is_infinite(), z.times(_direction(conjugate)).scaled(z.like(0).re)),
    ]
    is_lost = isnan(quotient.re) & isnan(quotient.im)
    for applies, limit in reversed(limits):
        quotient = choose(is_lost & applies, limit, quotient)
    return quotient


def sign(z: Complex) -> Complex:
    near = choose(z.is_infinite(), _direction(z), z.scaled(_into_range(z)))
    size = magnitude(near)
    return choose(z.is_zero(), z, Complex(near.re / size, near.im / size))


def sqrt(z: Complex) -> Complex:
    x, y = near = z.scaled(scale := _into_range(z))
    larger = apply(tir.SqrtOp, (abs(x) + magnitude(near)) / 2)
    smaller = select(z.is_zero(), 0, abs(y) / (2 * larger))
    root = choose(x < 0, Complex(smaller, larger), Complex(larger, smaller))
    re, im = root.scaled(1 / apply(tir.SqrtOp, scale))
    return choose(_is_infinite(y), Complex(abs(y), y), Complex(re, _with_sign(im, y)))


def rsqrt(z: Complex) -> Complex:
    root = sqrt(z)
    size = magnitude(root)
    ordinary = Complex(root.re / size / size, -root.im / size / size)
    return choose(z.is_zero() | z.is_infinite(), divide(z.like(1), root), ordinary)


def _times_large(x: Expr, first: Expr, second: Expr) -> Expr:
    """Emits x · first · second, which is a zero if x is, even if a factor has overflowed."""
    return select(x == 0, x * _sign_of(first), x * first * second)


def exp(z: Complex) -> Complex:
    x, y = z
    is_large = x > _LARGE_EXPONENT
    first = apply(tir.ExpOp, select(is_large, x / 2, x))
    y = select((x == -math.inf) & ~_is_finite(y), 0, y)
    unit = apply(tir.CosOp, y), apply(tir.SinOp, y)
    return Complex(*(_times_large(part, first, select(is_large, first, 1)) for part in unit))


def expm1(z: Complex) -> Complex:
    (x, y), power = z, exp(z)
    half_sine = apply(tir.SinOp, y / 2)
    near_zero = apply(tir.Expm1Op, x) * apply(tir.CosOp, y) - 2 * half_sine * half_sine
    return Complex(select(abs(x) < 1, near_zero, power.re - 1), power.im)


def log(z: Complex) -> Complex:
    larger, smaller = maximum(abs(z.re), abs(z.im)), minimum(abs(z.re), abs(z.im))
    ratio = select(larger == smaller, 1, smaller / larger)
    re = apply(tir.LogOp, larger) + apply(tir.Log1pOp, ratio * ratio) / 2
    return Complex(select(z.is_infinite(), math.inf, re), angle(z))


def log1p(z: Complex) -> Complex:
    x, y = z
    far = log(Complex(1 + x, y))
    near_zero = apply(tir.Log1pOp, x * (2 + x) + y * y) / 2
    return Complex(select(abs(x) + abs(y) < 0.5, near_zero, far.re), far.im)


def _times_cosh_and_sinh(a: Expr, b: Expr, y: Expr) -> Complex:
    """Emits a · cosh y + i · b · sinh y. For a large y, each is twice a product at y / 2."""
    is_large = abs(y) > _LARGE_EXPONENT
    reduced = select(is_large, y / 2, y)
    cosh, sinh = apply(tir.CoshOp, reduced), apply(tir.SinhOp, reduced)
    rest = select(is_large, 2 * cosh, 1)
    return Complex(
        _times_large(a, cosh, rest), select(y == 0, y * _sign_of(b), _times_large(b, sinh, rest))
    )


def _sign_of(x: Expr) -> Expr:
    return _with_sign(const(1, x.type), x)


def sin(z: Complex) -> Complex:
    return _times_cosh_and_sinh(apply(tir.SinOp, z.re), apply(tir.CosOp, z.re), z.im)


def cos(z: Complex) -> Complex:
    return _times_cosh_and_sinh(apply(tir.CosOp, z.re), -apply(tir.SinOp, z.re), z.im)


def tanh(z: Complex) -> Complex:
    """Kahan's formula, from "Branch Cuts for Complex Elementary Functions"."""
    x, y = z
    t, s = apply(tir.TanOp, select(_is_infinite(x) & ~_is_finite(y), 0, y)), apply(tir.SinhOp, x)
    secant_squared = 1 + t * t
    divisor = 1 + secant_squared * s * s
    near = Complex(secant_squared * apply(tir.SqrtOp, 1 + s * s) * s / divisor, t / divisor)
    far = Complex(_sign_of(x), 4 * t / secant_squared * apply(tir.ExpOp, -2 * abs(x)))
    return choose(abs(x) > _SATURATED, far, near)


def tan(z: Complex) -> Complex:
    return tanh(z.times_i()).over_i()


def power(z: Complex, w: Complex) -> Complex:
    general = choose(z.is_zero() & (w.re > 0), z.like(0), exp(w.times(log(z))))
    return choose(w.is_zero() | ((z.re == 1) & (z.im == 0)), z.like(1), general)


def atan2(y: Complex, x: Complex) -> Complex:
    """The angle whose tangent is y / x: −i · log((x + iy) / √(x² + y²))."""
    return log(divide(x.plus(y.times_i()), sqrt(x.times(x).plus(y.times(y))))).over_i()
