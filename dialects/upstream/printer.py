"""Printers that lose no information, where xDSL's does.

xDSL prints `dense<[0.0, -0.0]>` as `dense<0.0>`, changes the bits of a NaN, and gives a few ops a
custom form that does not read back the same.
"""

import math
import struct
from typing import Any

from xdsl.dialects.builtin import AffineMapAttr, DenseIntOrFPElementsAttr, FloatAttr
from xdsl.ir import Attribute, Operation, TypedAttribute
from xdsl.printer import Printer

from ..literals import constant_text, value_of
from ..scalars import BY_TYPE
from ..types import is_vector
from .dense import MAX_LISTED, to_hex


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
            case "scf.execute_region":
                return not op.results  # xDSL leaves out every terminator.
            case "scf.while":
                return self.print_debuginfo  # xDSL puts the location before the regions.
            case _:
                return False

    def print_attribute(self, attribute: Attribute) -> None:
        if isinstance(attribute, DenseIntOrFPElementsAttr):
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


def _dense_text(attribute: DenseIntOrFPElementsAttr[Any]) -> str | None:
    """Returns the attribute's text without its type, or None if xDSL prints it correctly."""
    scalar = BY_TYPE.get(attribute.get_element_type())
    data, count = attribute.data.data, len(attribute)
    if scalar is not None and is_vector(attribute.type):
        return constant_text(value_of(attribute), scalar)
    is_splat = count > 0 and data == data[: len(data) // count] * count
    if count > MAX_LISTED and not is_splat:
        return f'dense<"{to_hex(attribute)}">'
    if scalar is None or not scalar.is_float or not count:
        return None
    if is_splat:
        value = scalar.from_bits(int.from_bytes(data[: scalar.size], "little"))
        return f"dense<{constant_text(value, scalar)}>" if math.isnan(value) else None
    values = attribute.get_values()
    # xDSL changes the bits of a NaN, and takes zeros of both signs for a splat.
    is_misprinted = any(map(math.isnan, values)) or not any(values)
    return f'dense<"{to_hex(attribute)}">' if is_misprinted else None


def _nan_text(attribute: FloatAttr[Any]) -> str | None:
    """Returns the bits of a NaN in hex, or None for any other float."""
    scalar, value = BY_TYPE.get(attribute.type), attribute.value.data
    return constant_text(value, scalar) if scalar is not None and math.isnan(value) else None


class BitsPrinter(Printer):
    """Prints floats and dense attributes as raw bytes, for text that is hashed and never parsed."""

    def print_attribute(self, attribute: Attribute) -> None:
        if isinstance(attribute, DenseIntOrFPElementsAttr):
            self.print_string(f"{attribute.data.data.hex()} : {attribute.type}")
        elif isinstance(attribute, FloatAttr):
            self.print_string(f"{struct.pack('d', attribute.value.data).hex()} : {attribute.type}")
        else:
            super().print_attribute(attribute)
