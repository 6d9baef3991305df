"""Emits the layouts and addresses of buffers, and cuts buffers from larger ones."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, IntegerAttr, MemRefType, UnitAttr, i32
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import Index, as_expr, exprs, extent
from ...dialects.expr import Expr, build_op, const, emit, emit_assert, maximum, minimum, select
from ...dialects.types import handle, index, is_strided, shape_of
from ..analysis.polynomial import Polynomial
from .building import owner_of
from .marks import LENT

Size = TypeVar("Size", Expr, Index, Polynomial)

CACHE_LINE = 64
"""The size in bytes of a cache line."""


def zeros(element: Attribute, shape: Sequence[Index]) -> SSAValue:
    """Emits a zeroed buffer that lasts until the end of its block, on the stack if it is small."""
    type = MemRefType(element, [DYNAMIC_INDEX if isinstance(n, Expr) else n for n in shape])
    sizes = [n.value for n in shape if isinstance(n, Expr)]
    return emit(memref.AllocaOp.build(operands=[sizes, []], result_types=[type]))[0]


def shape_allocated_by(op: Operation) -> list[Index]:
    """Returns the extents of an allocation: an int if static, and otherwise its operand."""
    sizes = iter(exprs(op.operands))
    return [next(sizes) if n is None else n for n in shape_of(op.results[0].type)]


def lent_address(buffer: SSAValue, position: Sequence[Index] = ()) -> Expr:
    """Emits an element's handle, which must not outlive the buffer. Omitted indices are 0."""
    rest = [0] * (len(shape_of(buffer.type)) - len(position))
    address = build_op(tir.AddressOfOp, handle, Expr(buffer), *map(as_expr, [*position, *rest]))
    owner_of(address).attributes[LENT] = UnitAttr()
    return address


def prefetch(buffer: SSAValue, position: Sequence[Index], writes: bool = False) -> None:
    """Emits a request for the cache line of an element, which need not be in bounds."""
    hints = {"rw": int(writes), "locality": 3, "cache": 1}
    properties = {name: IntegerAttr(x, i32) for name, x in hints.items()}
    address = lent_address(buffer, position)
    emit(tir.PrefetchOp.create(operands=[address.value], properties=properties))


def row_for(allocation: Operation, pool: SSAValue, row: Index) -> Expr:
    """Emits a view of one row of `pool`, with the type and the sizes of an allocation's result."""
    type, sizes = allocation.results[0].type, exprs(allocation.operands)
    view = build_op(tir.DeclBufferOp, type, lent_address(pool, [row]), *sizes)
    view.value.name_hint = allocation.results[0].name_hint
    return view


def address_as_number(address: Expr) -> Expr:
    """Emits a handle as an index, only for comparing: no memory may be reached through it."""
    number = build_op(tir.ReinterpretOp, index, address)
    owner_of(number).attributes[LENT] = UnitAttr()
    return number


def row_major_strides(rank: int, extent_of: Callable[[int], Size], one: Size) -> list[Size]:
    """Returns the strides of a compact buffer, as ints, as emitted values or as polynomials.

    The extent of axis 0 is never asked for, since no stride depends on it.
    """
    strides = [one]
    for axis in reversed(range(1, rank)):
        strides.insert(0, strides[0] * extent_of(axis))
    return strides[:rank]


def layout(buffer: SSAValue) -> tuple[Expr, list[Expr]]:
    """Emits the offset and the strides of a buffer, in elements."""
    rank = len(shape_of(buffer.type))
    if is_strided(buffer.type):
        _, offset, *rest = exprs(emit(memref.ExtractStridedMetaDataOp(buffer)))
        return offset, rest[rank:]
    strides = row_major_strides(rank, lambda axis: extent(buffer, axis), const(1, index))
    return const(0, index), strides


def distance(buffer: SSAValue, position: Sequence[Expr]) -> Expr:
    """Emits the number of elements by which a position lies after the buffer's first."""
    pairs = zip(position, layout(buffer)[1], strict=True)
    return sum((i * stride for i, stride in pairs), const(0, index))


def reach(buffer: SSAValue) -> tuple[Expr, Expr]:
    """Emits the least `distance` of any element, and one more than the greatest."""
    low, high, empty = const(0, index), const(1, index), const(False, "bool")
    for axis, stride in enumerate(layout(buffer)[1]):
        length = extent(buffer, axis)
        last = (length - 1) * stride
        low, high, empty = low + minimum(last, 0), high + maximum(last, 0), empty | (length == 0)
    return select(empty, 0, low), select(empty, 0, high)


def extents(buffer: SSAValue) -> list[Index]:
    """Returns the extents of a buffer: an int if static, and otherwise an emitted `memref.dim`."""
    shape = enumerate(shape_of(buffer.type))
    return [extent(buffer, axis) if n is None else n for axis, n in shape]


def check_index(buffer: SSAValue, axis: int, i: Expr) -> None:
    """Emits an assertion that an index lies inside a buffer along an axis."""
    n, owner = extent(buffer, axis), f" of %{buffer.name_hint}" if buffer.name_hint else ""
    message = f"index {{}} is out of bounds for axis {axis}{owner}, whose extent is {{}}"
    emit_assert((i >= 0) & (i < n), "IndexError", message, i, n)
