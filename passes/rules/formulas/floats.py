"""What the formulas share: the layout of a float, polynomials, and arithmetic without error."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction

from xdsl.ir import Attribute

from ....dialects import tir
from ....dialects.expr import Expr, Operand, apply, call_llvm_intrin, const, select
from ....dialects.types import ui32, ui64

LN2 = Fraction("0.69314718055994530941723212145817656807550013436025525412068")
LN10 = Fraction("2.30258509299404568401799145468436420760110148862877297603333")
PI = Fraction("3.14159265358979323846264338327950288419716939937510582097494")

_LONGEST_CHAIN = 6
"""The most coefficients that Horner's rule takes in one chain of multiply-adds."""

_fusing: ContextVar[bool] = ContextVar("fusing", default=False)


@contextmanager
def fusing(is_on: bool) -> Iterator[None]:
    """Says whether the formulas that are expanded inside may use the CPU's fma."""
    token = _fusing.set(is_on)
    try:
        yield
    finally:
        _fusing.reset(token)


def is_fusing() -> bool:
    return _fusing.get()


@dataclass(frozen=True)
class Format:
    """The layout of f32 or f64."""

    word: Attribute
    """The unsigned int of the same width."""
    width: int
    mantissa_bits: int
    bias: int

    @property
    def sign_bit(self) -> int:
        return 1 << (self.width - 1)

    @property
    def mantissa_mask(self) -> int:
        return (1 << self.mantissa_bits) - 1

    @property
    def exponent_mask(self) -> int:
        return self.sign_bit - 1 - self.mantissa_mask

    @property
    def smallest_normal(self) -> float:
        return 2.0 ** (1 - self.bias)

    @property
    def rounder(self) -> float:
        """Adding this rounds a small float to an integer, which lands in the sum's low bits."""
        return 1.5 * 2**self.mantissa_bits


F32 = Format(ui32, width=32, mantissa_bits=23, bias=127)
F64 = Format(ui64, width=64, mantissa_bits=52, bias=1023)


def format_of(x: Expr) -> Format:
    return F32 if x.scalar.bits == 32 else F64


def bits(x: Expr) -> Expr:
    """Returns the bits of a float as an unsigned int."""
    return x.reinterpret(format_of(x).word)


def from_bits(word: Expr) -> Expr:
    return word.reinterpret(f"float{word.scalar.bits}")


def sign_bit(x: Expr) -> Expr:
    """Returns the bits of x with all but the sign cleared."""
    return bits(x) & format_of(x).sign_bit


def with_sign_of(x: Expr, magnitude: Expr) -> Expr:
    """Makes `magnitude` negative if x is, where −0 counts as negative."""
    return from_bits(bits(magnitude) | sign_bit(x))


def at_most(x: Expr, high: float) -> Expr:
    """Limits x, and lets NaN pass. This is one instruction on x86, where `minimum` is several."""
    return select(x > high, high, x)


def clamp(x: Expr, low: float, high: float) -> Expr:
    """Limits x to [low, high], and lets NaN pass."""
    return at_most(select(x < low, low, x), high)


def sqrt(x: Expr) -> Expr:
    return apply(tir.SqrtOp, x)


def multiply_add(a: Expr, b: Operand, c: Operand) -> Expr:
    """Emits a·b + c, and rounds once if fusing. That compiles faster than fusing it afterwards."""
    if not is_fusing():
        return a * b + c
    rest = (x if isinstance(x, Expr) else const(x, a.type) for x in (b, c))
    return call_llvm_intrin(a.type, "llvm.fma", a, *rest)


def polynomial(x: Expr, table: Mapping[int, Sequence[float]]) -> Expr:
    """Evaluates c0 + c1·x + c2·x² + ..., with the table's coefficients for the width of x.

    A long polynomial takes its terms in pairs, as one in x², which halves the latency. Only c0
    stays out of that, so that the sum is rounded just once at its full size.
    """
    first, *rest = coefficients = table[x.scalar.bits]
    if len(coefficients) <= _LONGEST_CHAIN:
        return _horner(x, coefficients)
    pairs = [multiply_add(x, b, a) for a, b in zip(rest[::2], rest[1::2], strict=False)]
    return multiply_add(x, _horner(x * x, [*pairs, *rest[2 * len(pairs) :]]), first)


def _horner(x: Expr, coefficients: Sequence[Operand]) -> Expr:
    first, *rest = coefficients
    return multiply_add(x, _horner(x, rest) if len(rest) > 1 else rest[0], first)


def pieces(constant: Fraction, *places: int) -> list[float]:
    """Splits a constant into floats that add up to it, so that products with them can be exact.

    Each piece is rounded to the given number of binary places, and one more holds the rest.
    """
    found: list[float] = []
    for scale in (2**n for n in places):
        found.append(round(constant * scale) / scale)
        constant -= Fraction(found[-1])
    return [*found, float(constant)]


def exact_sum(large: Operand, small: Expr) -> tuple[Expr, Expr]:
    """Returns a rounded sum and its error, if `large` is the larger or zero. (Fast two-sum.)"""
    total = large + small
    return total, (large - total) + small


def exact_product(a: Expr, b: Expr) -> tuple[Expr, Expr]:
    """Returns a rounded product and its error. Without an fma, that takes Dekker's method."""
    product = a * b
    if is_fusing():
        return product, multiply_add(a, b, -product)
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(x: Expr) -> tuple[Expr, Expr]:
    """Splits x into the upper and the lower half of its digits."""
    format = format_of(x)
    high = from_bits(bits(x) & 2**format.width - 2 ** math.ceil((format.mantissa_bits + 1) / 2))
    return high, x - high
