"""IR to text that reads back the same."""

import io
import math
from typing import Any

from xdsl.dialects.builtin import AffineMapAttr, DenseIntOrFPElementsAttr, FloatAttr, ModuleOp
from xdsl.ir import Attribute, Operation, TypedAttribute
from xdsl.printer import Printer

from ..support.recursion import raised_recursion_limit
from .dense import MAX_LISTED, to_hex
from .literals import value_of
from .scalars import BY_TYPE
from .tir.constant import constant_text
from .types import is_vector

__all__ = ["to_text"]


def _dense_text(attribute: DenseIntOrFPElementsAttr[Any]) -> str | None:
    """The attribute without its type, unless xDSL prints it well."""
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
    scalar, value = BY_TYPE.get(attribute.type), attribute.value.data
    return constant_text(value, scalar) if scalar is not None and math.isnan(value) else None


class ExactPrinter(Printer):
    """xDSL prints `dense<[0.0, -0.0]>` as `dense<0.0>`, and changes NaNs. This printer does not.

    Where xDSL's custom form of an op would not read back the same, it prints the generic one.
    """

    _forced = False

    def print_op(self, op: Operation) -> None:
        before = self.print_generic_format, self._forced
        asked = self.print_generic_format and not self._forced
        self._forced = not asked and self._is_misprinted(op)
        self.print_generic_format = asked or self._forced
        try:
            super().print_op(op)
        finally:
            self.print_generic_format, self._forced = before

    def _is_misprinted(self, op: Operation) -> bool:
        match op.name:
            case "affine.load" | "affine.store" | "affine.vector_load" | "affine.vector_store":
                map = op.properties.get("map")  # Symbols are numbered as if there were no dims.
                return isinstance(map, AffineMapAttr) and map.data.num_symbols > 0
            case "scf.execute_region":
                return not op.results  # Every terminator is left out.
            case "scf.while":
                return self.print_debuginfo  # The location comes before the regions.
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


def to_text(module: ModuleOp, *, generic: bool = False, locations: bool = False) -> str:
    stream = io.StringIO()
    printer = ExactPrinter(stream, print_generic_format=generic, print_debuginfo=locations)
    with raised_recursion_limit():
        printer.print_op(module)
    return stream.getvalue() + "\n"
