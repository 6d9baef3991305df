"""A common description of the ops that load, store or atomically update elements of a buffer."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.types import lanes_of
from ..utils.marks import BUFFER_NAME
from .kinds import is_atomic, is_load, is_store


class Access(NamedTuple):
    """The operands of a scalar, vector or masked access, by role."""

    op: Operation
    buffer: SSAValue
    indices: Sequence[SSAValue]
    value: SSAValue
    """The value that is loaded or stored, or the operand of an atomic update."""
    mask: SSAValue | None = None

    @property
    def writes(self) -> bool:
        return not is_load(self.op)

    @property
    def buffer_position(self) -> int:
        """The position of the buffer among the op's operands."""
        return 1 if self.writes else 0

    @property
    def is_scattered(self) -> bool:
        """Whether the lanes of the access do not lie side by side along the last axis."""
        return not self.indices or any(lanes_of(i.type) for i in self.indices)

    def span(self, axis: int) -> int:
        """Returns how many elements are touched at once along an axis. Masked lanes go singly."""
        if self.mask is not None or axis != len(self.indices) - 1:
            return 1
        return lanes_of(self.value.type) or 1

    def out_of_bounds(self, axis: int) -> str:
        """Returns the `IndexError`'s message, with a `{}` for the index and one for the extent."""
        span, given = self.span(axis), self.op.attributes.get(BUFFER_NAME)
        subject = "index {} is" if span == 1 else f"{span} lanes from index {{}} are"
        name = given.data if isinstance(given, StringAttr) else self.buffer.name_hint
        owner = f" of %{name}" if name else ""
        return f"{subject} out of bounds for axis {axis}{owner}, whose extent is {{}}"


def access_of(op: Operation) -> Access | None:
    """Describes a load or a store. Returns None for any other op, an atomic update included."""
    if is_load(op):
        value, (buffer, *rest) = op.results[0], op.operands
    elif is_store(op):
        value, buffer, *rest = op.operands
    else:
        return None
    mask = rest.pop(0) if isinstance(op, tir.MaskedLoadOp | tir.MaskedStoreOp) else None
    return Access(op, buffer, rest, value, mask)


def atomic_of(op: Operation) -> Access | None:
    """Describes an atomic update, which counts as a write. Returns None for any other op."""
    if not is_atomic(op):
        return None
    value, buffer, *indices = op.operands
    return Access(op, buffer, indices, value)


def atomic_kind_of(op: Operation) -> str:
    """Returns how an atomic update combines its operand with the element, such as `"addf"`."""
    from ...dialects.upstream.memref import atomic_kind  # It is slow to import.

    return atomic_kind(op)
