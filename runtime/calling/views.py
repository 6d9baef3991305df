"""The buffers of a packed call as NumPy arrays that can never dangle.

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
"""All of it, indexed by address."""

_FIELDS = struct.Struct("PqiiPPQ")

T = TypeVar("T")

_lenders: dict[int, "Lender"] = {}
_places: dict[object, "Place"] = {}


class Lender:
    """While it is entered, the arrays among some arguments may be lent to call-backs."""

    __slots__ = ("_spans", "arguments", "views")

    def __init__(self, arguments: Sequence[Any]):
        self.arguments = arguments
        self.views: dict[object, Array] = {}
        self._spans: list[tuple[Array, int, int]] | None = None

    def __enter__(self) -> None:
        _lenders[id(self)] = self

    def __exit__(self, *exception: object) -> None:
        del _lenders[id(self)]

    def arrays_around(self, place: "Place") -> list[Array]:
        if self._spans is None:
            arrays = (x for x in self.arguments if isinstance(x, np.ndarray))
            self._spans = [(array, *byte_bounds(array)) for array in arrays]
        return [x for x, start, end in self._spans if start <= place.start and place.end <= end]


def _typed_view(tensor: DLTensor, owner: Array | None) -> Array:
    if tensor.device_type != ffi.CPU or tensor.scalar is None:
        raise TypeError("a call-back can take only CPU tensors of tir's own types")
    read_only = owner is not None and not owner.flags.writeable
    return tensor.view(owner, read_only).view(numpy_dtype(tensor.scalar))


def _layout(address: int) -> object:
    """Equal for two DLTensors only if they are the same view. A struct's fields are slower."""
    data, device, rank, type, shape, strides, offset = _FIELDS.unpack_from(MEMORY, address)
    extents = MEMORY[shape : shape + 8 * rank].tobytes()
    return (
        data,
        device,
        type,
        offset,
        extents,
        strides and MEMORY[strides : strides + 8 * rank].tobytes(),
    )


class Place(NamedTuple):
    """Where the elements of a tensor lie. It refers to no memory, and so can be remembered."""

    start: int
    end: int
    first: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    strides: tuple[int, ...]


def _place_of(address: int, layout: object) -> Place:
    if (place := _places.get(layout)) is None:
        view = _typed_view(DLTensor.from_address(address), None)
        place = Place(*byte_bounds(view), address_of(view), view.shape, view.dtype, view.strides)
        _remember(_places, layout, place)
    return place


def _remember(known: dict[object, T], layout: object, value: T) -> None:
    if len(known) >= _MAX_REMEMBERED:
        known.clear()
    known[layout] = value


def view_or_place(address: int) -> Array | Place:
    """A view of the DLTensor at `address` if it lies in an argument of a call in progress."""
    layout, lenders = _layout(address), list(_lenders.values())
    for lender in lenders:
        if (known := lender.views.get(layout)) is not None:
            return known.view()  # The call-back may change its shape.
    place = _place_of(address, layout)
    owners = [(array, lender) for lender in lenders for array in lender.arrays_around(place)]
    if not owners:
        return place
    array, lender = max(owners, key=lambda pair: pair[0].flags.writeable)
    _remember(lender.views, layout, view := _typed_view(DLTensor.from_address(address), array))
    return view.view()


def merged_spans(spans: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The start and the end of each stretch of memory that they cover."""
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


class Copies:
    """Copies of some tensors, which overlap just as the tensors do."""

    def __init__(self, places: Sequence[Place]):
        spans = merged_spans([(place.start, place.end) for place in places])
        self._before = {start: MEMORY[start:end].tobytes() for start, end in spans}
        self._copies = {start: bytearray(before) for start, before in self._before.items()}
        self.views = list(map(self._copy_of, places))

    def _copy_of(self, place: Place) -> Array:
        start = max(start for start in self._copies if start <= place.start)
        copy, offset = self._copies[start], place.first - start
        return np.ndarray(place.shape, place.dtype, copy, offset, place.strides)

    def write_back(self) -> None:
        for start, copy in self._copies.items():
            if copy != (before := self._before[start]):
                blocks = MEMORY[start : start + len(copy)], copy, before
                memory, new, old = (np.frombuffer(block, np.uint8) for block in blocks)
                # Only what has changed, since other workers may be writing the rest.
                np.copyto(memory, new, where=new != old)
