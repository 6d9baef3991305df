"""Constants as Python values, `tir.constant` attributes, NumPy arrays and text.

    >>> Literal.parse("1.5f16")
    Literal(value=1.5, type=f16)
    >>> str(Literal.of(0.1, "float32"))
    '0.1f'

Floats round once, from the digits as written, and print the shortest digits that read back
the same. A value outside its type's range raises `ValueError`.
"""

import math
import numbers
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Context, Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self, cast

from xdsl.dialects.builtin import (
    BytesAttr,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    FloatData,
    IntegerAttr,
    f32,
    i1,
    i32,
)
from xdsl.ir import Attribute

from .scalars import BY_DTYPE, BY_TYPE, SCALARS, Number, Scalar
from .types import lanes_of, scalar_of

if TYPE_CHECKING:
    import numpy as np

__all__ = ["Literal"]

Value = Number | tuple[Number, ...]
"""A value is a scalar, or a tuple of the lanes of a vector."""

DIGITS = re.compile(
    r"[-+]?(?:0[xX][0-9a-fA-F]+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|inf|nan)"
)
_SUFFIXES = {s.suffix: s for s in SCALARS if s.suffix} | {str(s): s for s in SCALARS if s.suffix}
_BOOLS = {"True": True, "true": True, "False": False, "false": False}

# Any double can be written exactly in fewer characters than this.
_MAX_LENGTH = 2000


@dataclass(frozen=True, eq=False)
class Literal:
    """A scalar value with its type. Two are equal if their types and their bits are."""

    value: Number
    type: Attribute

    @classmethod
    def of(cls, value: object, type: Attribute | str | None = None) -> Self:
        """Converts a Python number. With no type, an int is an i32 and a float an f32."""
        if type is None:
            type = _default_type(value)
        scalar = find_scalar(type)
        return cls(fit(value, scalar), scalar.type)

    @classmethod
    def parse(cls, text: str, type: Attribute | str | None = None) -> Self:
        """Reads text. A number with no suffix takes `type`, and a suffix must agree with it."""
        text = text.strip()
        wanted = None if type is None else find_scalar(type)
        match = DIGITS.match(text)
        digits, suffix = (match[0], text[match.end() :]) if match else (text, "")
        if text in _BOOLS:
            scalar = BY_TYPE[i1]
        elif not match or (suffix and suffix not in _SUFFIXES):
            raise ValueError(f"{text[:60]!r} is not a literal such as 5, 5u8, 1.5f or True")
        elif suffix:
            scalar = _SUFFIXES[suffix]
        else:
            scalar = wanted or BY_TYPE[i32 if _is_integer(digits) else f32]
        if wanted is not None and scalar.dtype != wanted.dtype:
            raise ValueError(f"{text} has type {scalar}, but {wanted} is expected")
        scalar = wanted or scalar
        return cls(read(digits, scalar), scalar.type)

    @classmethod
    def from_attribute(cls, attribute: Attribute) -> Self:
        """Converts the `value` property of a scalar constant."""
        if not isinstance(attribute, IntegerAttr | FloatAttr):
            raise TypeError(f"{attribute} is not a scalar constant")
        type = find_scalar(attribute.get_type()).type
        return cls(cast(Number, value_of(attribute)), type)

    @classmethod
    def from_array(cls, array: "np.ndarray[Any, Any] | np.generic") -> Self:
        """Converts a 0-d array or a NumPy scalar, and keeps its bits."""
        if array.ndim != 0:
            raise ValueError(f"a literal is a 0-d array, but this one has shape {array.shape}")
        scalar = find_scalar(array.dtype.name)
        if scalar.is_bool:
            return cls(bool(array), scalar.type)
        bits = int(array.view(f"{array.dtype.str[0]}u{scalar.size}"))
        return cls(scalar.from_bits(bits), scalar.type)

    def to_attribute(self) -> Attribute:
        """Returns the `value` property of a constant with this value."""
        return attribute_of(self.value, self.type)

    def to_array(self) -> "np.ndarray[Any, Any]":
        """Returns a 0-d array. NumPy has no bf16 of its own, so that type needs `ml_dtypes`."""
        import numpy as np

        scalar = BY_TYPE[self.type]
        return np.array(self.bits, f"u{scalar.size}").view(numpy_dtype(scalar))

    @property
    def bits(self) -> int:
        return BY_TYPE[self.type].to_bits(self.value)

    def __str__(self) -> str:
        scalar = BY_TYPE[self.type]
        return write(self.value, scalar) + ("" if self.type == i32 else scalar.suffix)

    def __repr__(self) -> str:
        return f"Literal(value={self.value}, type={self.type})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Literal) and (self.type, self.bits) == (other.type, other.bits)

    def __hash__(self) -> int:
        return hash((self.type, self.bits))


def _default_type(value: object) -> Attribute:
    if isinstance(value, bool):
        return i1
    return i32 if isinstance(value, int) else f32


def find_scalar(type: Attribute | str) -> Scalar:
    """Returns the scalar for a type or the name of a dtype, or raises `TypeError`."""
    scalar = BY_DTYPE.get(type) if isinstance(type, str) else BY_TYPE.get(type)
    if scalar is None:
        raise TypeError(f"{type} is not a scalar type of tir: {', '.join(BY_DTYPE)}")
    return scalar


def numpy_dtype(scalar: Scalar) -> "np.dtype[Any]":
    """Returns NumPy's dtype for `scalar`. That of bf16 comes from the package `ml_dtypes`."""
    import numpy as np

    if scalar.dtype == "bfloat16":
        try:
            import ml_dtypes
        except ImportError:
            raise TypeError("arrays of bf16 need the package ml_dtypes") from None
        return np.dtype(ml_dtypes.bfloat16)
    return np.dtype(scalar.dtype)


def fit(value: object, scalar: Scalar) -> Number:
    """Returns a Python number as a value of `scalar`, or raises if the type cannot hold it."""
    if isinstance(value, numbers.Integral):
        whole = int(value)
        if whole.bit_length() > _MAX_LENGTH:
            raise ValueError(f"an int of {whole.bit_length()} bits is out of range for {scalar}")
        if scalar.is_float:
            return _round_within_range(Decimal(whole), scalar)
        if not scalar.lowest <= whole <= scalar.highest:
            low, high = int(scalar.lowest), int(scalar.highest)
            raise ValueError(f"{whole} is out of range for {scalar}, which holds {low} to {high}")
        return scalar.wrap(whole)
    if not (isinstance(value, float) and scalar.is_float):
        raise TypeError(f"{value!r} is not a value of {scalar}")
    if math.isfinite(value) and abs(value) > scalar.max_finite:
        return _round_within_range(Decimal(repr(float(value))), scalar)
    return scalar.round(float(value))


def read(digits: str, scalar: Scalar) -> Number:
    """Returns the value of a match of `DIGITS`, or of a bool's name.

    For a float, hex digits give the bit pattern.
    """
    if len(digits) > _MAX_LENGTH:
        raise ValueError(f"a literal may have {_MAX_LENGTH} characters, not {len(digits)}")
    if digits in _BOOLS:
        if not scalar.is_bool:
            raise ValueError(f"{digits} is a bool, not a value of {scalar}")
        return _BOOLS[digits]
    is_hex = "x" in digits.lower()
    if not scalar.is_float:
        if not _is_integer(digits):
            raise ValueError(f"{digits} is not an integer, so not a value of {scalar}")
        return fit(int(digits, 16 if is_hex else 10), scalar)
    if is_hex:
        if digits[0] == "-" or int(digits, 16) >> scalar.bits:
            raise ValueError(f"{digits} is not a pattern of {scalar.bits} bits, as {scalar} needs")
        return scalar.from_bits(int(digits, 16))
    if digits.endswith(("inf", "nan")):
        return float(digits)
    try:
        return _round_within_range(Decimal(digits), scalar)
    except InvalidOperation:
        raise ValueError(f"the exponent of {digits} is out of range for {scalar}") from None


def write(value: Number, scalar: Scalar) -> str:
    """Returns the shortest text that `read` turns into `value`. A NaN loses sign and payload."""
    if not scalar.is_float or scalar.bits == 64 or not math.isfinite(value) or not value:
        return repr(value)
    exact = Decimal(value)
    for precision in range(1, 10):
        context = Context(prec=precision)
        nearest = context.plus(exact)
        # Beside a power of two the gaps differ, so the nearest digits may read back as a neighbour.
        for digits in (nearest, context.next_plus(nearest), context.next_minus(nearest)):
            with suppress(ValueError):
                if _round_within_range(digits, scalar) == value:
                    return repr(float(digits))
    return repr(value)


def constant_text(value: Value, scalar: Scalar) -> str:
    """Returns a constant in MLIR's spelling, without its type."""
    if isinstance(value, tuple):
        lanes = [constant_text(lane, scalar) for lane in value]
        return f"dense<{lanes[0]}>" if len(set(lanes)) == 1 else f"dense<[{', '.join(lanes)}]>"
    if not scalar.is_float:
        return str(value).lower()
    if not math.isfinite(value):
        return f"0x{scalar.to_bits(value):X}"
    text = write(value, scalar)
    return text if "." in text else text.replace("e", ".0e")


def _is_integer(digits: str) -> bool:
    return "x" in digits.lower() or digits.lstrip("+-").isdigit()


def _round_within_range(number: Decimal, scalar: Scalar) -> float:
    """Rounds `number` once to a float type, or raises `ValueError` if it is too large."""
    sign, size = -1.0 if number.is_signed() else 1.0, number.copy_abs()
    if not size or size.adjusted() < -400:  # Far below every type, and costly as a fraction.
        return sign * 0.0
    if size > scalar.max_finite:
        # 3.4028235e38 is beyond the largest f32 only because it is that number, rounded.
        largest = Context(prec=len(size.as_tuple().digits)).plus(Decimal(scalar.max_finite))
        if size != largest or math.isinf(scalar.round(Fraction(size))):
            limit = f"{scalar.max_finite:.8g}"
            raise ValueError(f"{number} is out of range for {scalar}, whose largest is {limit}")
    return sign * scalar.round(Fraction(size))


def is_splat(lanes: tuple[Number, ...]) -> bool:
    """Returns whether all lanes are one object, as `value_of` makes lanes with equal bits."""
    return len(set(map(id, lanes))) <= 1


def attribute_of(value: Value, type: Attribute) -> Attribute:
    """Returns the `value` property of a constant. A scalar fills every lane of a vector."""
    scalar = scalar_of(type)
    if (lanes := lanes_of(type)) is not None:
        values = value if isinstance(value, tuple) else (value,)
        if is_splat(values):
            values = values[:1]
        # xDSL stores a true lane as 0xFF.
        bits = [scalar.to_bits(v) * (0xFF if scalar.is_bool else 1) for v in values]
        data = b"".join(b.to_bytes(scalar.size, "little") for b in bits)
        return _dense(type, data * (lanes // len(values)))
    assert not isinstance(value, tuple)
    if scalar.is_float:
        # The constructor would round again, and so change a signalling NaN.
        return FloatAttr.new((FloatData(float(value)), type))
    return _integer(int(value), type)


# xDSL verifies each new attribute, which is slow, and programs repeat their constants.
@lru_cache(maxsize=1024)
def _dense(type: Any, data: bytes) -> Attribute:
    return DenseIntOrFPElementsAttr(type, BytesAttr(data))


@lru_cache(maxsize=1024)
def _integer(value: int, type: Any) -> Attribute:
    return IntegerAttr(value, type)


def value_of(attribute: Attribute) -> Value:
    """Returns what a constant's `value` property holds. It is the inverse of `attribute_of`."""
    if isinstance(attribute, DenseIntOrFPElementsAttr):
        scalar, data = BY_TYPE[attribute.get_element_type()], attribute.data.data
        if data and data == (first := data[: scalar.size]) * (count := len(data) // scalar.size):
            return (scalar.from_bits(int.from_bytes(first, "little")),) * count
        chunks = [data[i : i + scalar.size] for i in range(0, len(data), scalar.size)]
        lanes = {x: scalar.from_bits(int.from_bytes(x, "little")) for x in set(chunks)}
        return tuple(lanes[chunk] for chunk in chunks)
    if isinstance(attribute, FloatAttr):
        return attribute.value.data
    assert isinstance(attribute, IntegerAttr)
    return BY_TYPE[attribute.get_type()].wrap(attribute.value.data)
