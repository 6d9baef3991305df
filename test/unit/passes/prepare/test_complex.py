"""The functions of the complex dialect are accurate, in range and at C's special values."""

import itertools
import math
import pickle
from functools import cache

import numpy as np
import pytest

from xdsl_tir.runtime import build, interpret

# NumPy computes these in C's long double, where that is wider than a double.
WIDE = np.clongdouble


def expm1(z):
    x, y = z.real, z.imag
    return np.expm1(x) * np.cos(y) - 2 * np.sin(y / 2) ** 2 + 1j * np.exp(x) * np.sin(y)


def log1p(z):
    series = sum((-1) ** (n + 1) * z**n / n for n in range(1, 24))
    return np.where(abs(z) < 0.1, series, np.log(1 + z))


UNARY = {
    **{name: getattr(np, name) for name in ("cos", "exp", "log", "sin", "sqrt", "tan", "tanh")},
    "expm1": expm1,
    "log1p": log1p,
    "rsqrt": lambda z: 1 / np.sqrt(z),
    "sign": lambda z: z / abs(z),
}
BINARY = {"div": np.divide, "mul": np.multiply}


def mapping(name, part):
    """A function that applies an op to the rows of two arrays of pairs."""
    operands = "%a, %b" if name in BINARY else "%a"
    return f"""func.func @{name}(%z: memref<?x2x{part}>, %w: memref<?x2x{part}>) {{
      %c0 = arith.constant 0 : index
      %n = memref.dim %z, %c0 : memref<?x2x{part}>
      affine.for %i = 0 to %n {{
        %0 = affine.load %z[%i, 0] : memref<?x2x{part}>
        %1 = affine.load %z[%i, 1] : memref<?x2x{part}>
        %2 = affine.load %w[%i, 0] : memref<?x2x{part}>
        %3 = affine.load %w[%i, 1] : memref<?x2x{part}>
        %a = complex.create %0, %1 : complex<{part}>
        %b = complex.create %2, %3 : complex<{part}>
        %r = complex.{name} {operands} : complex<{part}>
        %re = complex.re %r : complex<{part}>
        %im = complex.im %r : complex<{part}>
        affine.store %re, %z[%i, 0] : memref<?x2x{part}>
        affine.store %im, %z[%i, 1] : memref<?x2x{part}>
      }}
      return
    }}"""


@cache
def function(engine, name, part):
    return engine(mapping(name, part))[name]


def applied(engine, name, z, w):
    result, real = z.copy(), z.real.dtype
    pairs = (x.view(real).reshape(-1, 2) for x in (result, w))
    function(engine, name, f"f{8 * real.itemsize}")(*pairs)
    return result


def expected(name, z, w):
    with np.errstate(all="ignore"):
        operands = (z.astype(WIDE), w.astype(WIDE))
        return BINARY[name](*operands) if name in BINARY else UNARY[name](operands[0])


def samples(dtype, count, seed):
    """Numbers whose parts are of any size, are near 1, or make an exponential nearly overflow."""
    random, limits = np.random.default_rng(seed), np.finfo(dtype)
    sizes = [
        2.0 ** random.uniform(limits.minexp - 10, limits.maxexp - 0.01, 2 * count),
        2.0 ** random.uniform(-12, 5, 2 * count),
        math.log(limits.max) + random.uniform(-3, 1, 2 * count),
        1 + random.uniform(-1e-6, 1e-6, 2 * count),
    ]
    parts = np.choose(random.integers(0, 4, 2 * count), sizes) * random.choice([-1, 1], 2 * count)
    return parts.astype(limits.dtype).view(dtype)


def greatest_error(engine, name, dtype, count):
    """The greatest error where the result is in range, in units of roundoff of its magnitude."""
    z, w, limits = samples(dtype, count, 0), samples(dtype, count, 1), np.finfo(dtype)
    got, wanted = applied(engine, name, z, w), expected(name, z, w)
    # A product is the plain formula, whose terms may overflow though their sum would not.
    size = abs(wanted) if name == "mul" else np.maximum(abs(wanted.real), abs(wanted.imag))
    in_range = (size > limits.tiny / limits.eps) & (size < limits.max)
    assert in_range.sum() > count // 4
    return np.max(abs(got[in_range] - wanted[in_range]) / abs(wanted[in_range])) / limits.eps


needs_long_double = pytest.mark.skipif(np.finfo(WIDE).eps > 1e-18, reason="needs long double")


@needs_long_double
@pytest.mark.parametrize("name", UNARY | BINARY)
def test_a_function_is_accurate(name):
    assert greatest_error(interpret, name, np.complex128, 150) < 8


@pytest.mark.slow
@needs_long_double
@pytest.mark.parametrize("name", UNARY | BINARY)
def test_a_compiled_function_is_accurate(name):
    assert greatest_error(build, name, np.complex128, 50_000) < 8
    assert greatest_error(build, name, np.complex64, 50_000) < (2 if name == "mul" else 1)


SPECIAL = [0.0, -0.0, 1.0, -2.0, math.inf, -math.inf]


@pytest.mark.parametrize("name", ["cos", "exp", "log", "sin", "sqrt", "tan", "tanh"])
def test_zeros_and_infinities_give_what_c_gives(name):
    z = np.array([complex(*parts) for parts in itertools.product(SPECIAL, SPECIAL)])
    with np.errstate(all="ignore"):
        wanted = UNARY[name](z)
    got, is_defined = applied(interpret, name, z, z), ~np.isnan(wanted)
    a, b = (x[is_defined].view(float) for x in (got, wanted))
    np.testing.assert_allclose(a, b, rtol=1e-14)
    has_signs = np.isfinite(z[is_defined]).repeat(2)  # C leaves some of the others open.
    assert (np.signbit(a) == np.signbit(b))[has_signs].all()


def test_a_quotient_with_a_zero_or_an_infinity_has_its_limit():
    z = np.array([2 - 3j, complex(math.inf, math.inf), 1 + 1j, 0j])
    w = np.array([0j, 1 + 0j, complex(math.inf, -math.inf), 0j])
    inf, nan = math.inf, math.nan
    got = applied(interpret, "div", z, w).view(float)
    np.testing.assert_array_equal(got, [inf, -inf, inf, inf, 0, 0, nan, nan])


def test_a_function_of_complex_numbers_is_refused_only_when_it_is_asked_for(engine):
    module = engine("""
    func.func @real_part(%z: complex<f32>) -> f32 {
      %re = complex.re %z : complex<f32>
      return %re : f32
    }
    func.func @main() -> f32 {
      %z = complex.constant [1.5 : f32, 2.0 : f32] : complex<f32>
      %re = call @real_part(%z) : (complex<f32>) -> f32
      return %re : f32
    }""")
    for each in (module, pickle.loads(pickle.dumps(module))):
        assert each["main"]() == 1.5
        with pytest.raises(KeyError, match=r"@real_part .* is not supported.* a complex<f32>"):
            each["real_part"]
