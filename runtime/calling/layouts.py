"""Tells how the elements of an array lie in memory, and whether that is a memref's layout."""

from enum import IntEnum

import numpy as np
from xdsl.ir import Attribute

from ...dialects.types import is_strided, layout_of
from .abi import Array, address_of

_OVERLAP_EFFORT = 100_000
"""The most candidates that NumPy may try in search of an element that two arrays share."""


class Order(IntEnum):
    """The classes of layouts that code is compiled for. trampoline.c tells them apart too."""

    COMPACT = 0
    """The elements lie in C order, with no gaps."""
    ROWS = 1
    """The last axis has the stride 1."""
    COLUMNS = 2
    """The first axis has the stride 1, as in Fortran order."""
    SCATTERED = 3
    """Neither of those axes has the stride 1."""

    def strides(self, rank: int) -> tuple[int | None, ...]:
        """Returns the strides that every array of this order has, with None for those that vary."""
        unit_axis = {Order.COLUMNS: 0, Order.SCATTERED: None}.get(self, rank - 1)
        return tuple(1 if axis == unit_axis else None for axis in range(rank))


def is_addressable(array: Array) -> bool:
    """Returns whether some memref type describes an array, so that it needs no copy.

    NumPy calls an array aligned only if its strides are aligned too.
    """
    return array.flags.aligned and array.dtype.isnative


def order_of(array: Array) -> Order:
    """Classifies an array's layout. One that is not addressable is compact, as its copy is."""
    if array.flags.c_contiguous or not is_addressable(array):
        return Order.COMPACT
    if array.strides[-1] == array.itemsize:
        return Order.ROWS
    return Order.COLUMNS if array.strides[0] == array.itemsize else Order.SCATTERED


def view_key(array: Array) -> tuple[object, ...]:
    """Returns a key that two arrays share only if they are the very same view."""
    return address_of(array), array.shape, array.strides, array.itemsize, array.dtype.isnative


def overlap(a: Array, b: Array) -> bool:
    """Returns true if two arrays share an element, or if it would take too long to find out."""
    try:
        return np.shares_memory(a, b, _OVERLAP_EFFORT)  # pyright: ignore[reportArgumentType]
    except np.exceptions.TooHardError:
        return True


def may_overlap_itself(array: Array) -> bool:
    """Returns false only if no two elements of an array share memory.

    That is sure if each axis steps over all that the axes of shorter strides span.
    """
    if array.flags.c_contiguous:
        return False
    span = array.itemsize
    for stride, extent in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if extent > 1 and stride < span:
            return True
        span += (extent - 1) * stride
    return False


def fits(array: Array, type: Attribute) -> bool:
    """Returns whether an array has the layout of a memref type, and so can be used in place."""
    if not is_addressable(array):
        return False
    if not is_strided(type):
        return array.flags.c_contiguous
    return not array.size or all(
        n == 1 or (given % array.itemsize == 0 and wanted in (None, given // array.itemsize))
        for n, given, wanted in zip(
            array.shape, array.strides, layout_of(type).strides, strict=True
        )
    )
