"""Turns the results of a call into Python values. results.c follows the same rules.

Memory that the call allocated is handed to NumPy. A memref that lies in an argument becomes a view
of it, or is that very argument. Any other memory, such as a global's, is copied.
"""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import byte_bounds
from xdsl.ir import Attribute

from ...dialects.abi.signature import is_array
from ...dialects.literals import numpy_dtype
from ...dialects.types import is_vector, scalar_of, string
from .abi import Array, address_of, bits_at
from .arguments import Placed, to_bits


class Returned(NamedTuple):
    """A memref that a function has returned."""

    owner: object
    """The object that keeps the memory alive, if the call allocated it, and otherwise None."""
    address: int
    shape: Sequence[int]
    strides: Sequence[int]
    """The strides, in elements."""


def to_python(types: Sequence[Attribute], values: Sequence[Any], buffers: Sequence[Placed]) -> Any:
    """Returns the value of a call: None, a number, a string, an array, or a tuple of those.

    In `values`, each memref and tensor is a `Returned`.
    """

    def convert(type: Attribute, value: Any) -> Any:
        if is_vector(type):
            return to_bits(value, scalar_of(type)).view(numpy_dtype(scalar_of(type)))
        if is_array(type):
            return _array(value, type, buffers)
        if type == string:
            return ctypes.string_at(value).decode(errors="replace") if value else None
        return value

    results = tuple(map(convert, types, values))
    if not results:
        return None
    return results[0] if len(results) == 1 else results


def _array(result: Returned, type: Attribute, buffers: Sequence[Placed]) -> object:
    """Returns a memref as an argument, an array that owns it, a view of an argument or a copy."""
    size, shape = scalar_of(type).size, tuple(result.shape)
    # An axis that has one element may have any stride, even one that overflows in bytes.
    steps = tuple(size * s if n > 1 else 0 for n, s in zip(shape, result.strides, strict=True))
    if result.owner is None:
        for buffer in buffers:
            if buffer.type == type and _geometry(buffer.used) == (result.address, shape, steps):
                return buffer.given
    dtype = numpy_dtype(scalar_of(type))
    bits = bits_at(result.address, shape, size, result.owner, steps)
    if result.owner is not None or bits.size == 0:
        return bits.view(dtype)
    if buffer := _buffer_around(bits, buffers):
        view = _view_of(buffer, bits)
        if view is not None:
            return view.view(dtype if buffer.view.dtype.isnative else dtype.newbyteorder())
    return bits.copy().view(dtype)


def _geometry(array: Array) -> tuple[int, tuple[int, ...], tuple[int, ...]]:
    """Returns an array's address, shape and strides, with 0 for each stride that is unused."""
    steps = tuple(s if n > 1 else 0 for n, s in zip(array.shape, array.strides, strict=True))
    return address_of(array), array.shape, steps


def _buffer_around(bits: Array, buffers: Sequence[Placed]) -> Placed | None:
    """Returns the smallest argument that contains `bits`, and among equals a writeable one."""
    low, high = byte_bounds(bits)
    spans = {i: byte_bounds(buffer.used) for i, buffer in enumerate(buffers)}
    ranks = [
        (end - start, not buffers[i].view.flags.writeable, i)
        for i, (start, end) in spans.items()
        if start <= low and high <= end
    ]
    return buffers[min(ranks)[-1]] if ranks else None


def _view_of(buffer: Placed, bits: Array) -> Array | None:
    """Returns the view of the caller's own array that matches `bits`, a view of `buffer.used`.

    If the function worked on a copy, no strides may reach the same elements, and this returns None.
    """
    address, _, steps = _geometry(bits)
    if buffer.used is not buffer.view:
        # Find the indices of the first element in the copy, and how each axis changes them.
        first = _indices_at(buffer.used, address)
        moves = [_indices_at(buffer.used, address + step) - first for step in steps]
        reaches = [(n - 1) * move for n, move in zip(bits.shape, moves, strict=True)]
        lowest = first + sum(np.minimum(reach, 0) for reach in reaches)
        highest = first + sum(np.maximum(reach, 0) for reach in reaches)
        is_inside = np.all(lowest >= 0) and np.all(highest < buffer.view.shape)
        if not is_inside or bits.itemsize != buffer.view.itemsize:
            return None  # It runs across rows, as a flattened matrix does.
        address = address_of(buffer.view) + int(first @ buffer.view.strides)
        steps = tuple(int(move @ buffer.view.strides) for move in moves)
    read_only = not buffer.view.flags.writeable
    return bits_at(address, bits.shape, bits.itemsize, buffer.view, steps, read_only)


def _indices_at(copy: Array, address: int) -> Array:
    """Returns the indices of the element at an address in a copy.

    Each axis of a copy steps over all the axes of shorter strides, so division finds them.
    """
    rest, indices = address - byte_bounds(copy)[0], np.zeros(copy.ndim, np.int64)
    for axis in sorted(range(copy.ndim), key=lambda axis: -abs(copy.strides[axis])):
        extent, stride = copy.shape[axis], copy.strides[axis]
        if extent > 1:
            count, rest = divmod(rest, abs(stride))
            indices[axis] = count if stride > 0 else extent - 1 - count
    return indices
