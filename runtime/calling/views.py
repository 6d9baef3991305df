"""Presents the buffers of a packed call as NumPy arrays that can never dangle.

A view into an argument of a call in progress holds that argument alive. Any other memory, such as a
stack or scratch buffer, is copied, and what the call-back changes is written back when it returns.
"""

import ctypes
import struct
import sys
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ...dialects.abi import ffi
from ...dialects.literals import numpy_dtype
from .abi import Array, DLTensor, address_of

_MAX_REMEMBERED = 16

MEMORY = memoryview((ctypes.c_char * sys.maxsize).from_address(0)).cast("B")
"""The whole address space as bytes, so that a read needs no new ctypes object."""

_FIELDS = struct.Struct("PqiiPPQ")
"""Unpacks a `DLTensor`, with its device and its element type as one number each."""

T = TypeVar("T")

_lenders: dict[int, "Lender"] = {}
"""The lender of each call in progress, on any thread."""

_footprints: dict[object, "Footprint"] = {}
"""The footprints of the latest tensors, by their `_view_key`."""


class Lender:
    """A context inside which call-backs may get views of the arrays among some arguments."""

    __slots__ = ("_spans", "arguments", "views")

    def __init__(self, arguments: Sequence[Any]):
        self.arguments = arguments
        self.views: dict[object, Array] = {}
        self._spans: list[tuple[Array, int, int]] | None = None

    def __enter__(self) -> None:
        _lenders[id(self)] = self

    def __exit__(self, *exception: object) -> None:
        del _lenders[id(self)]

    def arrays_around(self, footprint: "Footprint") -> list[Array]:
        """Returns the arguments whose memory contains all of a footprint."""
        if self._spans is None:
            arrays = (x for x in self.arguments if isinstance(x, np.ndarray))
            self._spans = [(array, *byte_bounds(array)) for array in arrays]
        return [
            x for x, start, end in self._spans if start <= footprint.start and footprint.end <= end
        ]


def _typed_view(tensor: DLTensor, owner: Array | None) -> Array:
    if tensor.device_type != ffi.CPU or tensor.scalar is None:
        raise TypeError("a call-back can take only CPU tensors of tir's own types")
    read_only = owner is not None and not owner.flags.writeable
    return tensor.view(owner, read_only).view(numpy_dtype(tensor.scalar))


def _view_key(address: int) -> object:
    """Returns a key that two DLTensors share only if they are the same view."""
    data, device, rank, type, shape, strides, offset = _FIELDS.unpack_from(MEMORY, address)
    extents = MEMORY[shape : shape + 8 * rank].tobytes()
    steps = MEMORY[strides : strides + 8 * rank].tobytes() if strides else None
    return data, device, type, offset, extents, steps


class Footprint(NamedTuple):
    """Where the elements of a tensor lie. It keeps no memory alive, and so can be remembered."""

    start: int
    end: int
    first: int
    """The address of the element whose indices are all 0."""
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    strides: tuple[int, ...]


def _footprint_of(address: int, key: object) -> Footprint:
    if (footprint := _footprints.get(key)) is None:
        view = _typed_view(DLTensor.from_address(address), None)
        footprint = Footprint(
            *byte_bounds(view), address_of(view), view.shape, view.dtype, view.strides
        )
        _remember(_footprints, key, footprint)
    return footprint


def _remember(known: dict[object, T], key: object, value: T) -> None:
    if len(known) >= _MAX_REMEMBERED:
        known.clear()
    known[key] = value


def view_or_footprint(address: int) -> Array | Footprint:
    """Returns a view of the DLTensor at `address`, if it lies in an argument of a running call.

    Any other tensor must be copied, and for that this returns its footprint.
    """
    key, lenders = _view_key(address), list(_lenders.values())
    for lender in lenders:
        if (known := lender.views.get(key)) is not None:
            return known.view()  # A new view, since the call-back may change its shape.
    footprint = _footprint_of(address, key)
    owners = [(array, lender) for lender in lenders for array in lender.arrays_around(footprint)]
    if not owners:
        return footprint
    array, lender = max(owners, key=lambda pair: pair[0].flags.writeable)
    view = _typed_view(DLTensor.from_address(address), array)
    _remember(lender.views, key, view)
    return view.view()


def merged_spans(spans: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Merges the spans that overlap, and returns the start and the end of each that is left."""
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


class Copies:
    """Copies of some tensors, which overlap just as the tensors do."""

    def __init__(self, footprints: Sequence[Footprint]):
        spans = merged_spans([(footprint.start, footprint.end) for footprint in footprints])
        self._before = {start: MEMORY[start:end].tobytes() for start, end in spans}
        self._copies = {start: bytearray(before) for start, before in self._before.items()}
        self.views = list(map(self._copy_of, footprints))

    def _copy_of(self, footprint: Footprint) -> Array:
        start = max(start for start in self._copies if start <= footprint.start)
        copy, offset = self._copies[start], footprint.first - start
        return np.ndarray(footprint.shape, footprint.dtype, copy, offset, footprint.strides)

    def write_back(self) -> None:
        """Writes back only the bytes that have changed, since other workers may write the rest."""
        for start, copy in self._copies.items():
            if copy != (before := self._before[start]):
                blocks = MEMORY[start : start + len(copy)], copy, before
                memory, new, old = (np.frombuffer(block, np.uint8) for block in blocks)
                np.copyto(memory, new, where=new != old)
