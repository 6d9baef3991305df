"""Printers that lose no information, where xDSL's does.

xDSL prints `dense<[0.0, -0.0]>` as `dense<0.0>`, changes the bits of a NaN, and gives a few ops a
custom form that does not read back the same.
"""

import hashlib
import io
import math
import struct
from typing import Any

from xdsl.dialects.builtin import (
    AffineMapAttr,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    FunctionType,
    TensorType,
)
from xdsl.ir import Attribute, Operation, TypedAttribute
from xdsl.printer import Printer

from ...support.blobs import PIECE
from ..limits import MAX_CONSTANT_ELEMENTS
from ..literals import constant_text, value_of
from ..scalars import BY_TYPE
from ..types import is_vector
from .dense import MAX_LISTED, bytes_to_print


class ExactPrinter(Printer):
    """Prints text that reads back the same, and uses an op's generic form where it has to."""

    _is_generic_forced = False
    """Whether the generic form is on only for the sake of the op that is being printed."""

    def print_op(self, op: Operation) -> None:
        before = self.print_generic_format, self._is_generic_forced
        is_generic_asked = self.print_generic_format and not self._is_generic_forced
        self._is_generic_forced = not is_generic_asked and self._is_misprinted(op)
        self.print_generic_format = is_generic_asked or self._is_generic_forced
        try:
            super().print_op(op)
        finally:
            self.print_generic_format, self._is_generic_forced = before

    def _is_misprinted(self, op: Operation) -> bool:
        """Returns whether xDSL's custom form of `op` would not read back the same."""
        match op.name:
            case "affine.load" | "affine.store" | "affine.vector_load" | "affine.vector_store":
                map = op.properties.get("map")  # xDSL numbers symbols as if there were no dims.
                return isinstance(map, AffineMapAttr) and map.data.num_symbols > 0
            case "func.call" | "func.func":  # xDSL puts no brackets around a lone function type.
                type = op.properties.get("function_type")
                results = type.outputs.data if isinstance(type, FunctionType) else op.result_types
                return len(results) == 1 and isinstance(results[0], FunctionType)
            case "scf.execute_region":
                return not op.results  # xDSL leaves out every terminator.
            case "scf.while":
                return self.print_debuginfo  # xDSL puts the location before the regions.
            case _:
                return False

    def print_hex(self, data: bytes) -> None:
        """Prints a dense attribute as a hex string, without its type."""
        self.print_string('dense<"0x')
        for start in range(0, len(data), PIECE):
            self.print_string(data[start : start + PIECE].hex().upper())
        self.print_string('">')

    def print_attribute(self, attribute: Attribute) -> None:
        if isinstance(attribute, DenseIntOrFPElementsAttr):
            if _needs_hex(attribute):
                self.print_hex(bytes_to_print(attribute))
                self.print_string(f" : {attribute.type}")
            else:
                self._print_typed(attribute, _dense_text(attribute))
        elif isinstance(attribute, FloatAttr):
            self._print_typed(attribute, _nan_text(attribute))
        else:
            super().print_attribute(attribute)

    def _print_typed(self, attribute: TypedAttribute, text: str | None) -> None:
        if text is None:
            super().print_attribute(attribute)
        else:
            self.print_string(f"{text} : {attribute.get_type()}")


def _first_if_splat(attribute: DenseIntOrFPElementsAttr[Any]) -> bytes | None:
    """Returns the bytes of the first element, if all the others have the same."""
    data, size = attribute.data.data, attribute.get_element_type().compile_time_size
    return data[:size] if data and data.startswith(memoryview(data)[size:]) else None


def _needs_hex(attribute: DenseIntOrFPElementsAttr[Any]) -> bool:
    """Returns whether the attribute is too long to list, or xDSL's list would lose some bits."""
    scalar = BY_TYPE.get(attribute.get_element_type())
    if scalar is not None and is_vector(attribute.type):
        return False
    if _first_if_splat(attribute):
        return len(attribute) > MAX_CONSTANT_ELEMENTS  # The parser would refuse such a splat.
    if len(attribute) > MAX_LISTED:
        return True
    values = attribute.get_values() if scalar is not None and scalar.is_float else ()
    # xDSL changes the bits of a NaN, and takes zeros of both signs for a splat.
    return bool(values) and (any(map(math.isnan, values)) or not any(values))


def _dense_text(attribute: DenseIntOrFPElementsAttr[Any]) -> str | None:
    """Returns the text of a vector or a splat, without its type. xDSL prints the other lists."""
    scalar = BY_TYPE.get(element := attribute.get_element_type())
    if scalar is not None and is_vector(attribute.type):
        return constant_text(value_of(attribute), scalar)
    if (first := _first_if_splat(attribute)) is None:
        return None
    if scalar is not None and scalar.is_float:
        value = scalar.from_bits(int.from_bytes(first, "little"))
        if math.isnan(value):
            return f"dense<{constant_text(value, scalar)}>"
    # xDSL would list all the elements to find that they are equal.
    one = DenseIntOrFPElementsAttr(TensorType(element, []), BytesAttr(first))
    one.print_without_type(Printer(text := io.StringIO()))
    return text.getvalue()


def _nan_text(attribute: FloatAttr[Any]) -> str | None:
    """Returns the bits of a NaN in hex, or None for any other float."""
    scalar, value = BY_TYPE.get(attribute.type), attribute.value.data
    return constant_text(value, scalar) if scalar is not None and math.isnan(value) else None


class BitsPrinter(Printer):
    """Prints a float's bits and a dense attribute's hash, for text that is only a key."""

    def print_attribute(self, attribute: Attribute) -> None:
        if isinstance(attribute, DenseIntOrFPElementsAttr):
            digest = hashlib.sha256(attribute.data.data).hexdigest()
            self.print_string(f"{digest} : {attribute.type}")
        elif isinstance(attribute, FloatAttr):
            self.print_string(f"{struct.pack('d', attribute.value.data).hex()} : {attribute.type}")
        else:
            super().print_attribute(attribute)
