"""Privatisation: gives a chunk of a loop its own buffer, in place of one that is shared."""

from collections.abc import Sequence

from xdsl.dialects import memref
from xdsl.dialects.builtin import MemRefType, NoneAttr
from xdsl.ir import Operation, SSAValue

from ....dialects.builder import Index, as_expr
from ....dialects.types import element_type, is_strided
from ...analysis.accesses import access_of
from ...analysis.nests import body_of, is_inside
from ...analysis.views import root_of
from ...utils.buffers import extents
from ...utils.building import place, scratch
from .footprint import Footprint, Value


def is_indexed_directly(footprint: Footprint, root: SSAValue) -> bool:
    """Returns whether the loop accesses a root through no view or call, so any layout will do."""
    touches = footprint.touches[root]
    accesses = (access_of(x.op) if not x.frame and x.view == Value(root) else None for x in touches)
    return all(x is not None and x.buffer is root for x in accesses)


def can_be_private(footprint: Footprint, root: SSAValue) -> bool:
    """Returns whether a private buffer, which is compact, can stand in for a root.

    Views and callees are compiled for the root's layout.
    """
    assert isinstance(root.type, MemRefType)
    is_plain = not is_strided(root.type) and isinstance(root.type.memory_space, NoneAttr)
    return is_plain or is_indexed_directly(footprint, root)


def fixed_indices(footprint: Footprint, root: SSAValue) -> dict[int, SSAValue]:
    """Maps each axis on which all accesses have one loop-invariant index to that index."""
    if not is_indexed_directly(footprint, root):
        return {}
    by_axis = zip(*(touch.indices or () for touch in footprint.touches[root]), strict=True)
    return {
        axis: indices[0]
        for axis, indices in enumerate(by_axis)
        if len(set(indices)) == 1 and not is_inside(indices[0], footprint.loop)
    }


def private_shape(root: SSAValue, fixed: Sequence[int] = ()) -> list[Index]:
    """Returns the extents of a root, with 1 on each of the `fixed` axes."""
    return [1 if axis in fixed else n for axis, n in enumerate(extents(root))]


def make_private(loop: Operation, root: SSAValue, fixed: Sequence[int] = ()) -> SSAValue:
    """Emits a buffer with undefined elements, and points the loop at it.

    On the `fixed` axes it has one element.
    """
    private = scratch(element_type(root.type), private_shape(root, fixed))
    private.name_hint = root.name_hint
    copies, zero = {root: private}, as_expr(0).value

    def copy_of(view: SSAValue) -> SSAValue:
        if view not in copies:
            assert isinstance(view.owner, memref.ReinterpretCastOp)
            copy_of(view.owner.source)
            place(view.owner.clone(copies))
        return copies[view]

    for op in body_of(loop).walk():
        for position, operand in enumerate(op.operands):
            if root_of(operand) is not root or is_inside(operand, loop):
                continue
            is_access = access_of(op) is not None
            if is_access or private.type == root.type:
                op.operands[position] = copy_of(operand)
            if is_access:
                for axis in fixed:
                    op.operands[position + 1 + axis] = zero
    return private
