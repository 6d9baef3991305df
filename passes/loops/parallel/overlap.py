"""Tests at run time that buffers share no memory."""

from xdsl.ir import SSAValue

from ....dialects.builder import extent
from ....dialects.expr import Expr, const, select
from ....dialects.types import index, scalar_of
from ...utils.buffers import address_as_number, layout, lent_address, reach


def are_disjoint(a: SSAValue, b: SSAValue) -> Expr:
    """Emits whether the address ranges of two buffers are disjoint."""
    (a_low, a_high), (b_low, b_high) = _bytes_of(a), _bytes_of(b)
    return (a_high <= b_low) | (b_high <= a_low)


def _bytes_of(buffer: SSAValue) -> tuple[Expr, Expr]:
    """Emits the address of a buffer's lowest byte, and the address past its highest."""
    first, size = address_as_number(lent_address(buffer)), scalar_of(buffer.type).size
    low, high = reach(buffer)
    return first + low * size, first + high * size


def has_distinct_elements(buffer: SSAValue) -> Expr:
    """Emits a test that implies that no two elements of a buffer share an address.

    Each stride must exceed the span of all the other axes whose strides are no larger.
    """
    strides = [abs(stride) for stride in layout(buffer)[1]]
    lasts = [extent(buffer, axis) - 1 for axis in range(len(strides))]
    distinct = const(True, "bool")
    for axis, stride in enumerate(strides):
        span = const(0, index)
        for other in range(len(strides)):
            if other != axis:
                span += select(strides[other] <= stride, strides[other] * lasts[other], 0)
        distinct &= (lasts[axis] <= 0) | (stride > span)
    return distinct
