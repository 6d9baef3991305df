"""The scalar types as sets of numbers: their ranges, their rounding and their bits.

A value is a Python `bool`, `int` or `float`. Every narrower float is also a Python float,
exactly, and a NaN keeps its sign and payload in the top bits of the double.
"""

import math
import struct
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property

from xdsl.dialects import builtin
from xdsl.dialects.builtin import IndexType, IntegerType, Signedness
from xdsl.ir import Attribute

Number = bool | int | float

index = IndexType()
ui8, ui16, ui32, ui64 = (IntegerType(n, Signedness.UNSIGNED) for n in (8, 16, 32, 64))


class Kind(Enum):
    """A kind of scalar type. `index` counts as signed."""

    BOOL = "bool"
    SIGNED = "signed"
    UNSIGNED = "unsigned"
    FLOAT = "float"


@dataclass(frozen=True, eq=False)
class Scalar:
    """A description of one scalar type. There is one instance for each, in `SCALARS`."""

    type: Attribute
    dtype: str
    """The name that NumPy and TVM give the type."""
    suffix: str
    """The letters that follow the digits of a literal, as in `5u8`."""
    kind: Kind
    bits: int
    precision: int = 0
    """The number of bits in a float's significand, the hidden one included."""

    def __str__(self) -> str:
        return str(self.type)

    @cached_property
    def is_float(self) -> bool:
        return self.kind is Kind.FLOAT

    @cached_property
    def is_signed(self) -> bool:
        return self.kind is Kind.SIGNED

    @cached_property
    def is_int(self) -> bool:
        return self.kind in (Kind.SIGNED, Kind.UNSIGNED)

    @cached_property
    def is_bool(self) -> bool:
        return self.kind is Kind.BOOL

    @cached_property
    def size(self) -> int:
        """The number of bytes that a value takes in memory."""
        return (self.bits + 7) // 8

    @cached_property
    def max_exponent(self) -> int:
        return 2 ** (self.bits - self.precision - 1) - 1

    @cached_property
    def max_finite(self) -> float:
        return math.ldexp(2 - 2.0 ** (1 - self.precision), self.max_exponent)

    @cached_property
    def lowest(self) -> Number:
        """The least value of the type, which for a float is −inf."""
        if self.is_float:
            return -math.inf
        return self.wrap(1 << (self.bits - 1) if self.is_signed else 0)

    @cached_property
    def highest(self) -> Number:
        """The greatest value of the type, which for a float is +inf."""
        return math.inf if self.is_float else self.wrap(~int(self.lowest))

    def wrap(self, n: int) -> int:
        """Returns the value of this int or bool type that has the low bits of `n`."""
        n &= (1 << self.bits) - 1
        if self.is_signed and n >> (self.bits - 1):
            return n - (1 << self.bits)
        return bool(n) if self.is_bool else n

    def round(self, x: float | Fraction) -> float:
        """Returns the value of this float type nearest to `x`, with ties to even."""
        if isinstance(x, float):
            if self.bits == 64 or not math.isfinite(x):
                return x
            negative, exponent = math.copysign(1, x) < 0, math.frexp(x)[1] - 1
        else:
            x = Fraction(x)
            negative, exponent = x < 0, x.numerator.bit_length() - x.denominator.bit_length()
            if abs(x) < Fraction(2) ** exponent:
                exponent -= 1
        last_place = max(exponent, 1 - self.max_exponent) - (self.precision - 1)
        unit = 2.0**last_place if isinstance(x, float) else Fraction(2) ** last_place
        digits = round(abs(x) / unit)
        overflows = digits.bit_length() + last_place > self.max_exponent + 1
        magnitude = math.inf if overflows else math.ldexp(digits, last_place)
        return -magnitude if negative else magnitude

    def to_bits(self, value: Number) -> int:
        """Returns the bit pattern of `value`, as an unsigned int."""
        if not self.is_float:
            return int(value) & ((1 << self.bits) - 1)
        double = int.from_bytes(struct.pack("<d", value), "little")
        fraction_bits = self.precision - 1
        if math.isfinite(value):
            exponent = max(math.frexp(value)[1] - 1 if value else -math.inf, 1 - self.max_exponent)
            # The hidden bit carries into the exponent field, which a subnormal leaves at 0.
            field = int(exponent) + self.max_exponent - 1
            fraction = int(math.ldexp(abs(value), fraction_bits - int(exponent)))
        else:
            field = 2 * self.max_exponent + 1
            fraction = (double & (2**52 - 1)) >> (52 - fraction_bits)
            if math.isnan(value) and not fraction:  # The payload was all in the lost bits.
                fraction = 1 << (fraction_bits - 1)
        return (double >> 63 << (self.bits - 1)) + (field << fraction_bits) + fraction

    def from_bits(self, bits: int) -> Number:
        """Returns the value that has the bit pattern `bits`."""
        if not self.is_float:
            return self.wrap(bits)
        fraction_bits = self.precision - 1
        sign, rest = divmod(bits, 1 << (self.bits - 1))
        field, fraction = divmod(rest, 1 << fraction_bits)
        if field == 2 * self.max_exponent + 1:
            double = sign << 63 | 0x7FF << 52 | fraction << (52 - fraction_bits)
            return struct.unpack("<d", double.to_bytes(8, "little"))[0]
        digits = fraction + (1 << fraction_bits if field else 0)
        magnitude = math.ldexp(digits, max(field, 1) - self.max_exponent - fraction_bits)
        return -magnitude if sign else magnitude


SCALARS = (
    Scalar(builtin.i1, "bool", "", Kind.BOOL, 1),
    Scalar(builtin.i8, "int8", "i8", Kind.SIGNED, 8),
    Scalar(builtin.i16, "int16", "i16", Kind.SIGNED, 16),
    Scalar(builtin.i32, "int32", "i32", Kind.SIGNED, 32),
    Scalar(builtin.i64, "int64", "i64", Kind.SIGNED, 64),
    Scalar(index, "int64", "index", Kind.SIGNED, 64),
    Scalar(ui8, "uint8", "u8", Kind.UNSIGNED, 8),
    Scalar(ui16, "uint16", "u16", Kind.UNSIGNED, 16),
    Scalar(ui32, "uint32", "u32", Kind.UNSIGNED, 32),
    Scalar(ui64, "uint64", "u64", Kind.UNSIGNED, 64),
    Scalar(builtin.f16, "float16", "f16", Kind.FLOAT, 16, precision=11),
    Scalar(builtin.bf16, "bfloat16", "bf16", Kind.FLOAT, 16, precision=8),
    Scalar(builtin.f32, "float32", "f", Kind.FLOAT, 32, precision=24),
    Scalar(builtin.f64, "float64", "f64", Kind.FLOAT, 64, precision=53),
)

BY_TYPE = {scalar.type: scalar for scalar in SCALARS}
BY_DTYPE = {scalar.dtype: scalar for scalar in SCALARS if scalar.type != index}
