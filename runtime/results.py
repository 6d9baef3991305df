"""A memref result as a NumPy array, without a copy wherever something can keep its memory alive."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ..dialects.limits import MAX_EXTENT
from .abi import Array, borrow


def result_array(
    owner: object,
    address: int,
    shape: Sequence[int],
    strides: Sequence[int],
    element_size: int,
    arguments: Iterable[object],
) -> Array:
    """The bits of a result whose strides are given in elements.

    `owner` keeps memory that the call allocated alive. If it is None, the result is a view of the
    argument that it lies in. Any other memory, such as a global's, is copied.
    """
    if math.prod(shape) * element_size > MAX_EXTENT:
        raise MemoryError(f"cannot allocate more than {MAX_EXTENT} bytes")
    # An axis that has one element may have any stride, even one that overflows in bytes.
    steps = tuple(element_size * s if n > 1 else 0 for n, s in zip(shape, strides, strict=True))
    view = borrow(address, tuple(shape), element_size, owner, steps)
    if owner is not None or view.size == 0:
        return view
    if (argument := _argument_around(view, arguments)) is None:
        return view.copy()
    return borrow(address, view.shape, element_size, argument, steps, not argument.flags.writeable)


def _argument_around(view: Array, arguments: Iterable[object]) -> Array | None:
    low, high = byte_bounds(view)
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            start, end = byte_bounds(argument)
            if start <= low and high <= end:
                return argument
    return None
