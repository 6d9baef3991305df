"""Finds the buffer behind a view or a handle.

    %b = memref.alloc                   the root
    %v = memref.reinterpret_cast %b     a view: a memref in the memory of %b
    %h = tir.address_of %v[%i]          an address: a handle into %b
    %d = tir.decl_buffer %h             a declaration: a memref at a handle, and a root of its own

`normalize-to-core` turns every other kind of view into a `memref.reinterpret_cast`, though in the
pipeline subviews and casts last until `fold-views`. Pointers that pass through loops, branches and
calls are the subject of `flow`.
"""

from collections.abc import Iterator
from typing import TypeGuard

from xdsl.dialects import memref
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ..utils.marks import CHECKED

VIEWS = (memref.ReinterpretCastOp, memref.SubviewOp, memref.CastOp)
"""The ops whose result is a memref in the memory of their first operand."""

ADDRESSES = (tir.AccessPtrOp, tir.AddressOfOp)
"""The ops whose result is a handle into the memory of their first operand."""

DERIVED = (*VIEWS, *ADDRESSES)
"""The ops whose result has the same root as their first operand."""


def is_checked_subview(op: Operation) -> TypeGuard[memref.SubviewOp | memref.CastOp]:
    """Returns whether `op` is a subview or a cast that is known to lie inside its source."""
    return isinstance(op, memref.SubviewOp | memref.CastOp) and CHECKED in op.attributes


def root_of(pointer: SSAValue, through_declarations: bool = False) -> SSAValue:
    """Returns the memref or handle that `pointer` is derived from, or else `pointer` itself.

    A `tir.decl_buffer` may reach past the buffer that its handle points into, so it counts as a
    root. Pass `through_declarations` to go on to that buffer, as when asking for a memory space.
    """
    followed = (*DERIVED, tir.DeclBufferOp) if through_declarations else DERIVED
    while isinstance(pointer.owner, followed):
        pointer = pointer.owner.operands[0]
    return pointer


def users(buffer: SSAValue) -> Iterator[Operation]:
    """Yields the ops that use a buffer, a view of it or an address in it."""
    pending = [buffer]
    while pending:
        for use in pending.pop().uses:
            yield use.operation
            if isinstance(use.operation, DERIVED):
                pending += use.operation.results
