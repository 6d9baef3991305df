"""Exact arithmetic on floats, to tell what fusing or another order of addition can change."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np


def _exact(x: Any) -> Fraction:
    return Fraction(float(x))


def _rounded(exact: Fraction, kind: type) -> Any:
    """The nearest float of a type, with ties to even."""
    info = np.finfo(kind)
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    if Fraction(2) ** exponent > abs(exact):
        exponent -= 1
    unit = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    nearest = abs(round(exact / unit) * unit)
    magnitude = math.inf if nearest > _exact(info.max) else float(nearest)
    return kind(-magnitude if exact < 0 else magnitude)


def fused(a: Any, b: Any, c: Any, kind: type) -> Any:
    """a * b + c, rounded once."""
    a, b, c = kind(a), kind(b), kind(c)
    if not (math.isfinite(a) and math.isfinite(b)) or a == 0 or b == 0:
        return a * b + c
    if not math.isfinite(c):
        return c
    return _rounded(_exact(a) * _exact(b) + _exact(c), kind)


def is_exact_product(a: Any, b: Any, product: Any) -> bool:
    kind = type(product)
    if not (math.isfinite(kind(a)) and math.isfinite(kind(b))):
        return True
    return math.isfinite(product) and _exact(kind(a)) * _exact(kind(b)) == _exact(product)


def sums_exactly(terms: Iterable[Any], kind: type) -> bool:
    """Whether every order of adding these terms gives one result, in floats of this type."""
    finite = [_exact(x) for x in terms if math.isfinite(x) and x != 0]
    if not finite:
        return True
    unit = min(Fraction(x.numerator & -x.numerator, x.denominator) for x in finite)
    total, info = sum(map(abs, finite)), np.finfo(kind)
    return total <= _exact(info.max) and total / unit <= 2 ** (info.nmant + 1)


def moved(x: Any, ulps: int) -> Any:
    """The float that lies this many places above `x`."""
    kind = type(x)
    for _ in range(abs(ulps)):
        x = kind(np.nextafter(x, kind(math.copysign(math.inf, ulps))))
    return x


def saturated(x: Any, dtype: Any) -> int:
    limits = np.iinfo(dtype)
    if math.isnan(x):
        return 0
    return int(min(max(float(x), limits.min), limits.max))


def is_outside(x: Any, dtype: Any) -> bool:
    """Whether C leaves the cast of this float to an int type undefined."""
    limits = np.iinfo(dtype)
    return not (math.isfinite(x) and limits.min <= int(x) <= limits.max)
