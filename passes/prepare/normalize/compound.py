"""Holds a memref of complex numbers or of vectors as one of scalars, with more axes.

    memref<3xcomplex<f32>>                    =>   memref<3x2xf32>
    memref<?xvector<4xi8>, strided<[5]>>      =>   memref<?x4xi8, strided<[20, 1]>>

The other lowerings of memref work on any elements, and end in the few ops that are converted here.
"""

import math
from collections.abc import Sequence
from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    AffineMapAttr,
    ComplexType,
    MemRefType,
    StridedLayoutAttr,
    VectorType,
)
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.builder import Index, as_expr, exprs, load, store, values_of
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, emit
from ....dialects.types import element_type, is_scalar, is_strided, layout_of, shape_of
from ...utils.marks import CHECKED
from .checks import check
from .conversion import converts_type, copy_of, first_part_type, part_types, parts, whole
from .layouts import View, compact_strides, describe, unchecked_view, view_to_check
from .memref import written_lists
from .table import lowers


def _inner_shape(type: Attribute) -> list[int]:
    """Returns the axes that each element of a memref takes up."""
    element = element_type(type)
    return [2] if isinstance(element, ComplexType) else list(element.get_shape())  # pyright: ignore


@converts_type(MemRefType)
def _as_scalars(type: MemRefType[Any]) -> list[Attribute] | None:
    element = type.element_type
    is_fixed = isinstance(element, VectorType) and not element.get_num_scalable_dims()
    if not (is_fixed or isinstance(element, ComplexType)) or not is_scalar(element.element_type):
        return None
    if isinstance(layout := type.layout, AffineMapAttr):
        return None
    inner = _inner_shape(type)
    if is_strided(type):
        offset, strides = layout_of(type)
        offset, *scaled = (None if n is None else n * math.prod(inner) for n in (offset, *strides))
        within = [math.prod(inner[axis + 1 :]) for axis in range(len(inner))]
        layout = StridedLayoutAttr([*scaled, *within], offset)
    shape = [*type.get_shape(), *inner]
    return [MemRefType(element.element_type, shape, layout, type.memory_space)]


def _is_compound(type: Attribute) -> bool:
    return isinstance(type, MemRefType) and part_types(type) is not None


def _scalars(buffer: SSAValue) -> SSAValue:
    return parts(buffer)[0].value


@lowers("memref.alloc", "memref.alloca", "memref.get_global", on=_is_compound)
def _make(op: Operation) -> Expr:
    type = op.results[0].type
    if is_strided(type):
        return NotImplemented
    return whole(type, copy_of(op, exprs(op.operands), [first_part_type(type)]))


@lowers("memref.dealloc", on=_is_compound)
def _deallocate(op: Operation) -> None:
    copy_of(op, parts(op.operands[0]), [])


@lowers("memref.dim", on=_is_compound)
def _dim(op: memref.DimOp) -> list[Expr]:
    axis, rank = Expr(op.index), len(shape_of(op.source.type))
    check((axis >= 0) & (axis < rank), "IndexError", f"{op.source.type} has no axis {{}}", axis)
    return copy_of(op, [*parts(op.source), axis], op.result_types)


@lowers("memref.load", on=_is_compound)
def _load(op: memref.LoadOp) -> Expr:
    type, scalars, position = op.res.type, _scalars(op.memref), exprs(op.indices)
    if isinstance(type, ComplexType):
        return whole(type, [load(scalars, *position, part) for part in (0, 1)])
    from xdsl.dialects import vector

    operands = [scalars, *values_of([*position, *[0] * len(shape_of(type))])]
    return Expr(emit(vector.LoadOp.create(operands=operands, result_types=[type]))[0])


@lowers("memref.store", on=_is_compound)
def _store(op: memref.StoreOp) -> None:
    type, scalars, position = op.value.type, _scalars(op.memref), exprs(op.indices)
    if isinstance(type, ComplexType):
        for part, x in enumerate(parts(op.value)):
            store(x, scalars, *position, part)
        return
    from xdsl.dialects import vector

    operands = [op.value, scalars, *values_of([*position, *[0] * len(shape_of(type))])]
    emit(vector.StoreOp.create(operands=operands))


def _in_scalars(view: View, inner: Sequence[Index]) -> View:
    count = math.prod(inner)
    strides = [*(stride * count for stride in view.strides), *compact_strides(inner)]
    return View(view.offset * count, [*view.sizes, *inner], strides)


@lowers("memref.reinterpret_cast", on=_is_compound)
def _reinterpret(op: Any) -> Expr:
    type, (offsets, sizes, strides) = op.result.type, written_lists(op)
    message = "it needs one offset, and a stride for each size"
    verify_that(len(offsets) == 1 and len(strides) == len(sizes), message)
    verify_that(element_type(type) == element_type(op.source.type), "it cannot change the elements")
    view = _in_scalars(View(offsets[0], sizes, strides), _inner_shape(type))
    make = unchecked_view if CHECKED in op.attributes else view_to_check
    return whole(type, [make(_scalars(op.source), first_part_type(type), view)])


@lowers("memref.extract_strided_metadata", on=_is_compound)
def _metadata(op: memref.ExtractStridedMetaDataOp) -> list[Expr]:
    base, scalars, inner = op.base_buffer, _scalars(op.source), _inner_shape(op.source.type)
    users = (use.operation for use in base.uses)
    is_unread = all(isinstance(x, memref.ReinterpretCastOp | memref.DeallocOp) for x in users)
    verify_that(is_unread, "only a memref.reinterpret_cast or a memref.dealloc may use the base")
    (offset, sizes, strides), rank, count = describe(scalars), len(op.sizes), math.prod(inner)
    first = unchecked_view(scalars, first_part_type(base.type), _in_scalars(View(0, [], []), inner))
    numbers = [offset // count, *sizes[:rank], *(stride // count for stride in strides[:rank])]
    return [whole(base.type, [first]), *map(as_expr, numbers)]
