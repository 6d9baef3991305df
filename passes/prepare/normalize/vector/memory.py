"""Lowers loads, stores and transfers, by describing each as an `Access`.

A transfer reads or writes in the order of memory, and transposes or broadcasts in registers.
"""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import VectorType
from xdsl.ir import Attribute, Operation, SSAValue

from .....dialects.builder import exprs
from .....dialects.expr import Expr, build_op, const
from .....dialects.types import element_type, number, shape_of
from .....dialects.upstream.vector_memory import mask_axes
from .....dialects.upstream.vector_shapes import axes_named_by
from ..conversion import part_types, parts, whole
from ..table import is_core
from .access import Access
from .layout import layout, lowers_vector
from .masking import lowers_maskable, verify_mask
from .shapes import rearranged
from .tabulation import element_reader


def _along_last_axes(base: SSAValue, indices: Sequence[SSAValue], type: Attribute) -> Access:
    """Returns the access of a vector whose axes run along the last ones of `base`."""
    (scalars,) = parts(base)
    rank = len(shape_of(scalars.type))
    start = [*exprs(indices), *[0] * (rank - len(indices))]
    return Access(scalars, start, type, range(rank - len(layout(type).shape), rank))


def _is_core_access(op: Operation) -> bool:
    return all(map(is_core, (*op.operand_types, *op.result_types)))


@lowers_vector("load")
def _load(op: Any) -> Expr:
    if _is_core_access(op):
        return NotImplemented
    zero = const(False, element_type(op.result.type))
    return _along_last_axes(op.base, op.indices, op.result.type).read(zero)


@lowers_vector("store")
def _store(op: Any) -> list[Expr]:
    if _is_core_access(op):
        return NotImplemented
    return _along_last_axes(op.base, op.indices, op.vector.type).write(Expr(op.vector))


@lowers_vector("maskedload", "maskedstore")
def _masked(op: Operation, is_packed: bool = False) -> list[Expr]:
    base, *indices, mask, value = op.operands
    access = _along_last_axes(base, indices, value.type)
    access.masks, access.is_packed = [mask], is_packed
    return [access.read(Expr(value))] if op.results else access.write(Expr(value))


@lowers_vector("expandload", "compressstore")
def _packed(op: Operation) -> list[Expr]:
    return _masked(op, is_packed=True)


def _scattered(op: Any, mask: SSAValue | None) -> Access:
    verify_mask(mask, layout(op.value.type).shape)
    masks = [op.mask] if mask is None else [op.mask, mask]
    return Access(Expr(op.base), exprs(op.indices), op.value.type, (), masks, offsets=op.offsets)


@lowers_maskable("gather")
def _gather(op: Any, mask: SSAValue | None) -> Expr:
    return _scattered(op, mask).read(Expr(op.value))


@lowers_vector("scatter")
def _scatter(op: Any) -> list[Expr]:
    return _scattered(op, None).write(Expr(op.value))


def _transfer(op: Any, type: Attribute, mask: SSAValue | None) -> tuple[Access, list[int]]:
    """Returns a transfer's access in the order of memory, and the vector's axis for each of its."""
    (base,), map, shape = parts(op.source), op.permutation_map.data, layout(type).shape
    along, order = axes_named_by(map), mask_axes(map)
    verify_mask(mask, tuple(shape[axis] for axis in order) or (1,))
    masks = [x for x in (op.mask, mask) if x is not None]
    if not order:  # The mask has an axis that the access lacks.
        masks = [element_reader(x)(0).value for x in masks]
    clipped = [i for i, axis in enumerate(order) if not number(op.in_bounds.data[axis])]
    # In a memref of vectors, the last axes of the vector run along those of an element.
    inner = range(len(op.indices), len(shape_of(base.type)))
    axes = [*(along[axis] or 0 for axis in order), *inner]
    order += range(len(along), len(shape))
    in_memory = VectorType(element_type(type), [shape[axis] for axis in order])
    start = [*exprs(op.indices), *[0] * len(inner)]
    return Access(base, start, in_memory, axes, masks, clipped), order


@lowers_maskable("transfer_read")
def _transfer_read(op: Any, mask: SSAValue | None) -> Expr:
    access, order = _transfer(op, op.result.type, mask)
    vector = access.read(Expr(op.padding))
    is_in_order = order == list(range(len(layout(op.result.type).shape)))
    return vector if is_in_order else rearranged(vector, op.result.type, order)


@lowers_maskable("transfer_write")
def _transfer_write(op: Any, mask: SSAValue | None) -> list[Expr]:
    (access, order), vector = _transfer(op, op.vector.type, mask), Expr(op.vector)
    if order != sorted(order):
        vector = rearranged(vector, access.type, [order.index(axis) for axis in sorted(order)])
    return access.write(vector)


@lowers_vector("type_cast")
def _type_cast(op: Any) -> Expr:
    """Lowers a cast between memrefs that are held as the same memref of scalars."""
    (buffer,), (wanted,) = parts(op.source), part_types(op.result.type) or [op.result.type]
    if buffer.type != wanted:
        buffer = build_op(memref.CastOp, wanted, buffer)
    return whole(op.result.type, [buffer])
