"""Emits the allocations, views, nests and accesses that ops on tensors become."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache

from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, UnitAttr
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.builder import Index, as_expr, for_each, values_of
from ....dialects.expr import Expr, build_op, emit
from ....dialects.tir.constant import constant_int
from ....dialects.types import element_type, shape_of
from ....dialects.upstream.shortcuts import create
from ...utils.buffers import extents, row_major_strides
from ...utils.building import owner_of
from ...utils.marks import CHECKED, UNINITIALIZED, mark
from ...utils.vectors import load_lanes

_IN_BOUNDS: Mapping[str, Attribute] = {CHECKED: UnitAttr()}


@lru_cache(maxsize=1024)  # xDSL verifies each new type, which is slow.
def buffer_type(type: Attribute) -> MemRefType:
    """Returns the type of a compact memref with the shape and the elements of another type."""
    return MemRefType(
        element_type(type), [DYNAMIC_INDEX if n is None else n for n in shape_of(type)]
    )


def allocate(type: Attribute, shape: Sequence[SSAValue], zeroed: bool) -> SSAValue:
    """Emits an allocation, given all its extents."""
    sizes = [n for n, static in zip(shape, shape_of(type), strict=True) if static is None]
    op = memref.AllocOp.build(operands=[sizes, []], result_types=[type])
    if not zeroed:
        mark(op, UNINITIALIZED)
    return emit(op)[0]


def view(buffer: SSAValue, type: Attribute, shape: Sequence[SSAValue]) -> SSAValue:
    """Emits a view of all of a compact buffer, under other extents."""
    static = shape_of(type)
    if isinstance(buffer.owner, memref.ReinterpretCastOp):  # Offsets count from the same place.
        buffer = buffer.owner.source
    if buffer.type == type and None not in static:
        return buffer
    sizes = [Expr(x) if n is None else n for n, x in zip(static, shape, strict=True)]
    strides = row_major_strides(len(sizes), sizes.__getitem__, 1)
    op = memref.ReinterpretCastOp.from_dynamic(buffer, [0], _mixed(sizes), _mixed(strides), type)
    op.attributes |= _IN_BOUNDS
    return emit(op)[0]


def _mixed(items: Sequence[Index]) -> list[SSAValue | int]:
    return [x.value if isinstance(x, Expr) else x for x in items]


@contextmanager
def fill(shape: Sequence[Index]) -> Iterator[list[Expr]]:
    """Emits loops over every position around what is emitted inside. An extent of 1 gets none."""
    ends = list(map(as_expr, shape))
    zeros = [as_expr(0) for _ in ends]
    with ExitStack() as nest:
        yield [
            zero if constant_int(end.value) == 1 else nest.enter_context(for_each(zero, end))
            for zero, end in zip(zeros, ends, strict=True)
        ]


def load(
    buffer: SSAValue,
    position: Sequence[Expr],
    marks: Mapping[str, Attribute] = _IN_BOUNDS,
    lanes: int | None = None,
) -> Expr:
    """Emits a load of an element, or of neighbours along the last axis."""
    if lanes is None:
        x = build_op(memref.LoadOp, element_type(buffer.type), Expr(buffer), *position)
    else:
        x = load_lanes(buffer, position, lanes)
    owner_of(x).attributes |= marks
    return x


def store(
    x: Expr, buffer: SSAValue, position: Sequence[Expr], marks: Mapping[str, Attribute] = _IN_BOUNDS
) -> None:
    """Emits a store of an element, or of neighbours along the last axis."""
    kind: type[Operation] = memref.StoreOp
    if x.lanes is not None:
        from xdsl.dialects import vector  # It is slow to import.

        kind = vector.StoreOp
    op = create(kind, [x.value, buffer, *values_of(position)])
    op.attributes |= marks
    emit(op)


def copy_of(buffer: SSAValue) -> SSAValue:
    """Emits a compact copy of a buffer."""
    shape = list(map(as_expr, extents(buffer)))
    copy = allocate(buffer_type(buffer.type), values_of(shape), zeroed=False)
    copy.name_hint = buffer.name_hint
    with fill(shape) as position:
        store(load(buffer, position), copy, position)
    return copy
