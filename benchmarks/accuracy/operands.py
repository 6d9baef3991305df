"""The operands on which the math functions are measured: all f32s, random ones and hard ones."""

import math
from collections.abc import Iterator
from itertools import product

import mpmath as mp
import numpy as np

from .functions import USUAL, arity

CHUNK = 1 << 14


def every_f32(stride: int = 1) -> Iterator[np.ndarray]:
    """Every `stride`-th bit pattern, in chunks."""
    offsets = (np.arange(CHUNK, dtype=np.uint64) * stride).astype(np.uint32)
    for start in range(0, 2**32, CHUNK * stride):
        count = len(range(start, 2**32, stride))
        yield (offsets[None, :count] + start).view(np.float32)


@np.errstate(all="ignore")
def random(name: str, dtype: type, count: int, seed: int = 0) -> np.ndarray:
    """`count` operands, drawn in equal shares from several distributions."""
    rng, limits = np.random.default_rng(seed), np.finfo(dtype)
    shape = arity(name), count // 6

    def sizes(low: float, high: float) -> np.ndarray:
        """Numbers of either sign, whose logarithms to base 2 are uniform."""
        return rng.choice([-1, 1], shape) * np.exp2(rng.uniform(low, high, shape))

    size = np.dtype(dtype).itemsize
    shares = [
        np.frombuffer(rng.bytes(math.prod(shape) * size), dtype).reshape(shape),
        rng.uniform(*USUAL[name], shape),
        sizes(-5, 2),
        sizes(-limits.nmant, 11),
        1 + sizes(-limits.nmant, 0),
        sizes(0, 40)
        if arity(name) == 1
        else sizes(-2, 2) * sizes(limits.minexp - 30, limits.maxexp)[0],
    ]
    if name == "pow":  # Results of every size, for which the logarithm must be most accurate.
        for x, y in (shares[2], shares[4]):
            x[:] = abs(x)
            y[:] = rng.uniform(limits.minexp - limits.nmant, limits.maxexp, len(y)) / np.log2(x)
        shares[3][1] = shares[3][1].round()  # Negative bases.
    return np.hstack([share.astype(dtype) for share in shares])


@np.errstate(all="ignore")
def hard(name: str, dtype: type) -> np.ndarray:
    """Special values, and the neighbours of each place where a result or a method changes."""
    limits = np.finfo(dtype)
    tiny, small, large = limits.smallest_subnormal, limits.smallest_normal, limits.max
    sizes = [0, tiny, small, 0.5, 1, 2, 3, math.sqrt(0.5), math.sqrt(2), large, math.inf]
    if arity(name) == 2:
        sizes += [math.sqrt(small), math.sqrt(large), large / 2, 2.0**100, 2.0**limits.nmant]
        values = _with_neighbours(sizes, dtype, 1)
        return np.array(list(product(values, values)), dtype).T.copy()
    exponents = [limits.minexp - limits.nmant - 1, limits.minexp, limits.maxexp, limits.maxexp + 1]
    sizes += [*exponents, *(n * math.log(2) for n in exponents), 4, 6, 9.5, 19, 20, 40, 86, 707]
    sizes += [n * math.log(2) / 4 for n in range(1, 12)] + [1 - math.sqrt(0.5), math.sqrt(2) - 1]
    sizes += [63.5, 511.5, 63.5 * math.log(2), 511.5 * math.log(2)]
    sizes += [2.0**n for n in (-512, -64, 17, 22, 32, 60, 64, 512)]
    if name in ("sin", "cos", "tan"):
        sizes += [n * math.pi / 4 for n in range(1, 12)] + _near_multiples_of_half_pi(dtype)
    return _with_neighbours(sizes, dtype, 8)[None]


def _with_neighbours(sizes: list[float], dtype: type, reach: int) -> np.ndarray:
    """Each size with both signs, and the `reach` bit patterns on each side, NaNs among them."""
    word = f"i{np.dtype(dtype).itemsize}"
    bits = np.array([*sizes, *(-float(x) for x in sizes)], dtype).view(word)
    return np.add.outer(bits, np.arange(-reach, reach + 1, dtype=word)).ravel().view(dtype)


def _near_multiples_of_half_pi(dtype: type) -> list[float]:
    """Floats that come nearest to a multiple of π/2, in each binade to 2⁶⁴ and in some beyond.

    For such a float m·2^e, m is the denominator of a convergent of 2^e / (π/2).
    """
    limits, found = np.finfo(dtype), []
    with mp.workprec(limits.maxexp + 200):
        for binade in [*range(64), *range(64, limits.maxexp, 31)]:
            unit = mp.ldexp(1, binade - limits.nmant)
            rest, denominators = mp.frac(unit / (mp.pi / 2)), [0, 1]
            while denominators[-1] < 2 ** (limits.nmant + 1):
                denominators.append(int(1 / rest) * denominators[-1] + denominators[-2])
                rest = mp.frac(1 / rest)
            found += [float(m * unit) for m in denominators[-3:-1]]
    return found
