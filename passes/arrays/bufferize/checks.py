"""Emits the run-time checks of the extents that an op on tensors is given."""

from collections.abc import Sequence

from xdsl.dialects import memref
from xdsl.ir import SSAValue

from ....dialects import tir
from ....dialects.builder import Index, as_expr
from ....dialects.expr import Expr, const, emit_assert, maximum, select
from ....dialects.limits import MAX_EXTENT
from ....dialects.tir.constant import constant_int
from ....dialects.tir.tensors import NEGATIVE_EXTENT, OTHER_COUNT


def _is_an_extent(value: SSAValue) -> bool:
    """Returns whether a value is plainly one that an axis can have."""
    if (number := constant_int(value)) is not None:
        return 0 <= number <= MAX_EXTENT
    return isinstance(value.owner, tir.TensorDimOp | memref.DimOp)


def check_extents(extents: Sequence[SSAValue]) -> None:
    """Emits a check that no extent is negative."""
    for n in (Expr(x) for x in extents if not _is_an_extent(x)):
        emit_assert(n >= 0, "ValueError", NEGATIVE_EXTENT, n)


def check_reshape(old: Sequence[Index], extents: Sequence[SSAValue]) -> None:
    """Emits checks that new extents are valid, and hold as many elements as the old."""
    check_extents(extents)
    new = [Expr(x) if (n := constant_int(x)) is None else n for x in extents]
    count: Index = 1
    for extent in old:
        count *= extent
    if (agree := _count(new) == count) is not True:
        cond = const(False, "bool") if agree is False else agree
        emit_assert(cond, "ValueError", OTHER_COUNT, as_expr(count))
    for n in (Expr(x) for x in extents if not _is_an_extent(x)):  # The tensor may be empty.
        too_long = "cannot allocate a buffer with the extent {}"
        emit_assert(n <= MAX_EXTENT, "MemoryError", too_long, n)


def _count(extents: Sequence[Index]) -> Index:
    """Emits the product of some extents, which stays above `MAX_EXTENT` where it would wrap."""
    too_many, total = MAX_EXTENT + 1, 1
    for n in extents:
        if isinstance(n, int):
            total = min(total * max(n, 0), too_many)
    count: Index = total
    for n in extents:
        if isinstance(n, Expr):
            so_far = as_expr(count)
            overflows = (so_far > 0) & (n > MAX_EXTENT // maximum(so_far, 1))
            count = select(overflows, too_many, so_far * n)
    return count
