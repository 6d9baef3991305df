"""Numbers as text: tame ones, on which little overflows or rounds, and those at the limits."""

import math
from random import Random

import numpy as np

from .types import BOOLS, FLOATS

_BITS = (7, 8, 15, 16, 24, 31, 32, 53, 62, 63)
_EDGY_INTS = [sign * 2**bits + n for bits in _BITS for sign in (1, 1, -1) for n in (-1, 0, 1)]
_EDGY_INTS = [n for n in _EDGY_INTS if -(2**63) <= n < 2**63] + [0, -1, 100, 200, 1000, 10**18]
_WIDE_INTS = [2**63, 2**63 + 5, 2**64 - 1, 2**64, -(2**63) - 1]

_EDGY_FLOATS = [0.0, -0.0, 0.1, 1.1, 0.5, 2.5, 1 / 3, 127.5, 255.9, 256.0, 2049.0, 65504.0, 65520.0]
_EDGY_FLOATS += [16777217.0, 1e9, 2.0**31, 2.0**32, 2.0**53, 2.0**63, 2.0**64, 3.4e38, 3.5e38]
_EDGY_FLOATS += [1e-8, 1e-40, 5e-324, 1.7e308, math.inf, math.inf, math.nan]


def name_of(kind: type) -> str:
    return f"np.{np.dtype(kind).name}"


def number(rng: Random, kind: type, wildness: float) -> bool | int | float:
    """A Python number that `kind` can hold. `wildness` is the chance of one near a limit."""
    is_wild = rng.random() < wildness
    if kind in BOOLS:
        return rng.random() < 0.5
    if kind in FLOATS:
        if is_wild:
            return rng.choice(_EDGY_FLOATS) * rng.choice((1, 1, -1))
        if wildness and rng.random() < 0.7:
            return round(rng.uniform(-9, 9), 3)
        return rng.randint(-12, 24) / rng.choice((1, 2, 4))
    if kind is int:
        if is_wild:
            return rng.choice(_WIDE_INTS if rng.random() < 0.02 else _EDGY_INTS)
        return rng.randint(-9, 99) if wildness and rng.random() < 0.4 else rng.randint(0, 7)
    low, high = int(np.iinfo(kind).min), int(np.iinfo(kind).max)
    if not is_wild:
        return rng.randint(max(low, -4), rng.choice((9, 9, 100)))
    near = [low, low + 1, high, high, high - 1, high // 2, high // 2 + 1, rng.randint(low, high)]
    return rng.choice([*near, *(n for n in rng.sample(_EDGY_INTS, 6) if low <= n <= high)])


def text_of(x: bool | int | float) -> str:
    if isinstance(x, float) and not math.isfinite(x):
        return "math.nan" if math.isnan(x) else "math.inf" if x > 0 else "-math.inf"
    return repr(x)


def near(rng: Random, x: bool | int | float, kind: type) -> bool | int | float | None:
    """A number of this type at or beside `x`, if it has one."""
    if kind in FLOATS:
        return rng.choice((float(x), float(x), math.nextafter(x, math.inf)))
    if kind in BOOLS or not math.isfinite(x):
        return None
    n, limits = int(x) + rng.choice((-1, 0, 0, 1)), np.iinfo(kind)
    return n if limits.min <= n <= limits.max else None


def typed(x: bool | int | float, kind: type) -> str:
    """An expression of this Python or NumPy type."""
    return f"{name_of(kind)}({text_of(x)})" if issubclass(kind, np.generic) else text_of(x)


def scalar(rng: Random, kind: type, wildness: float) -> str:
    return typed(number(rng, kind, wildness), kind)
