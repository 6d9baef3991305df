"""Loads and stores, scalar, vector or masked, seen as one kind of op."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue

from ...dialects.types import lanes_of

LOADS = ("memref.load", "vector.load", "tir.masked_load")
STORES = ("memref.store", "vector.store", "tir.masked_store")

BUFFER_NAME = "tir.buffer_name"
"""On an access that has moved to another function: what its source calls the buffer."""


class Access(NamedTuple):
    op: Operation
    buffer: SSAValue
    indices: Sequence[SSAValue]
    value: SSAValue
    """What is loaded or stored."""
    mask: SSAValue | None = None

    @property
    def writes(self) -> bool:
        return not self.op.results

    @property
    def is_scattered(self) -> bool:
        """Whether its lanes do not lie side by side along the last axis."""
        return not self.indices or any(lanes_of(i.type) for i in self.indices)

    def span(self, axis: int) -> int:
        """How many elements it touches along an axis at once. Masked lanes go one at a time."""
        whole = self.mask is None and axis == len(self.indices) - 1
        return lanes_of(self.value.type) or 1 if whole else 1

    def out_of_bounds(self, axis: int) -> str:
        """The message of the `IndexError`, with a `{}` for the index and one for the extent."""
        span, given = self.span(axis), self.op.attributes.get(BUFFER_NAME)
        subject = "index {} is" if span == 1 else f"{span} lanes from index {{}} are"
        name = given.data if isinstance(given, StringAttr) else self.buffer.name_hint
        owner = f" of %{name}" if name else ""
        return f"{subject} out of bounds for axis {axis}{owner}, whose extent is {{}}"


def access_of(op: Operation) -> Access | None:
    if op.name in LOADS:
        value, (buffer, *rest) = op.results[0], op.operands
    elif op.name in STORES:
        value, buffer, *rest = op.operands
    else:
        return None
    mask = rest.pop(0) if op.name.startswith("tir.") else None
    return Access(op, buffer, rest, value, mask)
