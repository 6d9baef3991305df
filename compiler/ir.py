"""A program as IR, and that IR as text again."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, FloatAttr, ModuleOp
from xdsl.ir import Attribute
from xdsl.printer import Printer

from ..dialects.parsing import parse
from ..dialects.printing import to_text
from ..dialects.source import Source
from ..dialects.verifier import verify
from ..support.recursion import raised_recursion_limit


@contextmanager
def own_copy(program: Source | ModuleOp) -> Iterator[ModuleOp]:
    """Verified IR that may be changed."""
    with raised_recursion_limit():
        if isinstance(program, Source):
            yield parse(program)
        else:
            verify(program)
            yield program.clone()


class _BitsPrinter(Printer):
    """xDSL's digits would lose the sign of a zero in a splat, and the payload of a NaN."""

    def print_attribute(self, attribute: Attribute) -> None:
        if isinstance(attribute, DenseIntOrFPElementsAttr):
            self.print_string(f"{attribute.data.data.hex()} : {attribute.type}")
        elif isinstance(attribute, FloatAttr):
            self.print_string(f"{struct.pack('d', attribute.value.data).hex()} : {attribute.type}")
        else:
            super().print_attribute(attribute)


def exact_text(module: ModuleOp) -> str:
    """Text that differs for any two modules that compile differently. It cannot be parsed."""
    stream = io.StringIO()
    with raised_recursion_limit():
        _BitsPrinter(stream, print_generic_format=True, print_debuginfo=True).print_op(module)
    return stream.getvalue()


@dataclass(frozen=True, eq=False)
class Printed:
    """The text of IR that no longer changes. It is printed on demand, and pickles as a `str`."""

    module: ModuleOp
    locations: bool

    def __str__(self) -> str:
        return to_text(self.module, locations=self.locations)

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)
