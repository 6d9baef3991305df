"""The text of dense attributes, read and written as MLIR does and with every bit kept.

    dense<"0x05"> : vector<4xi1>          true, false, true, false: bools are packed into bits
    dense<0x7F800123> : tensor<2xf32>     a signalling NaN, twice

xDSL takes a whole byte for each bool in a hex string. It also passes each float through C's
conversions, which change a NaN.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AnyFloat,
    BytesAttr,
    ComplexType,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntegerType,
    MemRefType,
    Signedness,
    TensorType,
    VectorType,
)
from xdsl.parser import AttrParser
from xdsl.utils.exceptions import ParseError

from ...support.blobs import Blob
from .. import literals
from ..abridged import ELLIPSIS, Abridged
from ..limits import MAX_CONSTANT_ELEMENTS
from ..scalars import BY_TYPE, Scalar

MAX_LISTED = 100
"""The most elements that MLIR prints as a list. It prints more as a hex string."""

_ELEMENTS = IntegerType | IndexType | AnyFloat | ComplexType

_HEX = re.compile(r"0[xX](?: *[0-9A-Fa-f]{2})*+ *")

_DIGIT_OF_BYTE = b"0" + b"1" * 255
"""A table for `bytes.translate`, which turns a zero into "0" and any other byte into "1"."""


@dataclass(frozen=True)
class HexString:
    """The bytes that a hex string spells, in the parts that a `Source` has them in."""

    before: bytes
    blob: Blob | bytes
    after: bytes

    def __bytes__(self) -> bytes:
        return self.before + bytes(self.blob) + self.after  # Adding nothing makes no copy.


@dataclass
class HugeSplat(ParseError):
    """A tensor of equal elements is too large for an attribute, though an op could make it."""

    element: DenseIntOrFPElementsAttr
    """A tensor of no axes."""
    type: TensorType


def parse_dense(
    parser: AttrParser, parse_optional_hex: Callable[[], HexString | None], type: Any
) -> DenseIntOrFPElementsAttr:
    """Parses what follows the keyword `dense`. Its type follows too, unless it is given."""
    string, elements, shape = None, [], None
    with parser.in_angle_brackets():
        start = parser.pos
        is_empty = parser._current_token.text == ">"
        if not is_empty and (string := parse_optional_hex()) is None:
            elements, shape = parser._parse_tensor_literal()
    if type is None:
        parser.parse_punctuation(":", " in dense attribute")
        type = parse_dense_type(parser)
    count = math.prod(type.get_shape())
    try:
        if string is not None:
            return _from_bytes(bytes(string), type)
        if not shape:
            _check_splat(type)
    except ValueError as error:
        if string is None and elements and isinstance(type, TensorType):
            one = BytesAttr(_pack_elements(parser, elements, type))
            element = DenseIntOrFPElementsAttr(TensorType(type.element_type, []), one)
            raise HugeSplat(elements[0].span, str(error), element, type) from None
        parser.raise_error(str(error), start)
    if shape is None and count:
        parser.raise_error(f"{type} needs {count} values, but has none", start)
    if shape and shape != list(type.get_shape()):
        parser.raise_error(f"values of the shape {shape} cannot fill {type}", start)
    data = _pack_elements(parser, elements, type)
    return DenseIntOrFPElementsAttr(type, BytesAttr(data if shape else data * count))


def parse_dense_type(parser: AttrParser) -> Any:
    """Parses the type of a dense attribute. xDSL builds a constraint each time, which is slow."""
    start, type = parser.pos, cast(Any, parser.parse_type())
    is_shaped = isinstance(type, TensorType | VectorType | MemRefType)
    if not is_shaped or not isinstance(type.element_type, _ELEMENTS):
        needed = "a tensor, vector or memref of numbers"
        parser.raise_error(f"the type of a dense attribute must be {needed}, got {type}", start)
    if DYNAMIC_INDEX in type.get_shape():
        parser.raise_error(f"a dense attribute must have a static shape, got {type}", start)
    return type


def _pack_elements(parser: AttrParser, elements: Sequence[Any], type: Any) -> bytes:
    scalar = BY_TYPE.get(element_type := type.element_type)
    if scalar is not None and scalar.is_float:
        return b"".join(_pack_float(parser, element, scalar) for element in elements)
    values = [element.to_type(parser, element_type) for element in elements]
    if isinstance(element_type, IntegerType):
        for i, (element, value) in enumerate(zip(elements, values, strict=True)):
            values[i] = element_type.normalized_value(value)
            if values[i] is None:
                parser.raise_error(f"{value} is out of range for {element_type}", element.span)
    return element_type.pack(values)


def _pack_float(parser: AttrParser, element: Any, scalar: Scalar) -> bytes:
    if isinstance(element.value, tuple):
        parser.raise_error(f"a complex number is not a value of {scalar}", element.span)
    try:
        value = literals.read("".join(element.span.text.split()), scalar)
    except ValueError as error:
        parser.raise_error(str(error), element.span)
    return scalar.to_bits(value).to_bytes(scalar.size, "little")


def read_hex(string: Abridged) -> HexString:
    """Checks a string, which is given without its quotes, and decodes what is not yet decoded."""
    at, blob = next(iter(string.blobs.items()), (len(string.text), b""))
    before, after = string.text[:at], string.text[at + len(ELLIPSIS) :]
    if not _HEX.fullmatch(before + after):
        raise ValueError("the string of a dense attribute must be 0x and then pairs of hex digits")
    return HexString(bytes.fromhex(before[2:]), blob, bytes.fromhex(after))


def from_hex(text: str, type: Any) -> DenseIntOrFPElementsAttr:
    """Returns the attribute that a hex string spells. It holds every element, or one to repeat."""
    return _from_bytes(bytes(read_hex(Abridged(text))), type)


def _from_bytes(data: bytes, type: Any) -> DenseIntOrFPElementsAttr:
    element, count = type.element_type, math.prod(type.get_shape())
    if _is_bool(element):
        data = _unpack_bools(data, count, type)
    else:
        size = _bytes_in_text(element)
        if len(data) == size:
            _check_splat(type)
        if len(data) not in (size, size * count):
            needed = f"{size * count} bytes, or {size} to repeat"
            raise ValueError(f"{type} takes {needed}, but the hex string has {len(data)}")
        repeats = count if len(data) == size else 1
        data = (_unpack_padded_ints(data, element) if _is_padded_int(element) else data) * repeats
    return DenseIntOrFPElementsAttr(type, BytesAttr(data))


def from_resource(data: bytes, type: Any) -> DenseIntOrFPElementsAttr:
    """Returns the attribute for a resource, which holds every element, and a bool in a byte."""
    needed = _bytes_in_text(type.element_type) * math.prod(type.get_shape())
    if len(data) != needed:
        raise ValueError(f"{type} takes {needed} bytes after the alignment, but it has {len(data)}")
    return _from_bytes(data, type)


def _check_splat(type: Any) -> None:
    """Refuses a huge splat before its elements are allocated."""
    if math.prod(type.get_shape()) > MAX_CONSTANT_ELEMENTS:
        raise ValueError(f"{type} is past the limit of {MAX_CONSTANT_ELEMENTS} elements in a splat")


def bytes_to_print(attribute: DenseIntOrFPElementsAttr[Any]) -> bytes:
    """Returns the bytes of the hex string that MLIR would print for `attribute`."""
    element, data = attribute.get_element_type(), attribute.data.data
    if _is_bool(element):
        bits = int(data.translate(_DIGIT_OF_BYTE)[::-1], 2)
        data = bits.to_bytes((len(data) + 7) // 8, "little")
    elif _is_padded_int(element):
        size, modulus = _bytes_in_text(element), 1 << element.bitwidth
        data = b"".join((n % modulus).to_bytes(size, "little") for n in attribute.get_values())
    return data


def _is_bool(element: Any) -> bool:
    return isinstance(element, IntegerType) and element.bitwidth == 1


def _is_padded_int(element: Any) -> bool:
    """Returns whether xDSL stores `element` in more bits than it has, as it does an i4 or i24."""
    return isinstance(element, IntegerType) and element.bitwidth != 8 * element.compile_time_size


def _bytes_in_text(element: Any) -> int:
    return (element.bitwidth + 7) // 8 if _is_padded_int(element) else element.compile_time_size


def _unpack_bools(data: bytes, count: int, type: Any) -> bytes:
    packed_size = (count + 7) // 8
    if len(data) == packed_size and count > 1:
        digits = f"{int.from_bytes(data, 'little'):0{count}b}".encode()[::-1][:count]
    elif len(data) == count:  # xDSL prints a byte for each.
        digits = data.translate(_DIGIT_OF_BYTE)
    elif data in (b"\x00", b"\x01", b"\xff"):
        _check_splat(type)
        digits = data.translate(_DIGIT_OF_BYTE) * count
    else:
        needed = f"{packed_size} bytes, with a bit for each element"
        raise ValueError(f"{type} takes {needed}, but the hex string has {len(data)}")
    false_and_true = _unpack_padded_ints(b"\x00\x01", type.element_type)
    return digits.translate(bytes.maketrans(b"01", false_and_true))


def _unpack_padded_ints(data: bytes, element: IntegerType) -> bytes:
    size, modulus = _bytes_in_text(element), 1 << element.bitwidth
    lowest = 0 if element.signedness.data == Signedness.UNSIGNED else -modulus // 2
    if size == 1 and len(data) > 256:
        return data.translate(_unpack_padded_ints(bytes(range(256)), element))
    words = (int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size))
    return element.pack([(word - lowest) % modulus + lowest for word in words])
