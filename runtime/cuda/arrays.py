"""Arrays in the GPU's memory, and copies between those and the host's."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ..calling.abi import Array, address_of, borrow
from ..calling.dlpack import DeviceArray
from ..calling.views import merged_spans
from .stream import LEGACY, Stream

_CURRENT_STREAM: dict[str, Callable[[Any, int], int]] = {
    "torch": lambda torch, gpu: torch.cuda.current_stream(gpu).cuda_stream,
    "cupy": lambda cupy, gpu: cupy.cuda.get_current_stream(gpu).ptr,
}
"""DLPack can make a producer's stream come first, but not make it wait afterwards."""


def stream_of(tensor: object, gpu: int) -> int | None:
    """The one on which the tensor's library is working, if we know how to ask."""
    for kind in type(tensor).__mro__:
        if (library := kind.__module__.partition(".")[0]) in _CURRENT_STREAM:
            return _CURRENT_STREAM[library](sys.modules[library], gpu) or LEGACY
    return None


def _moved(array: Array, distance: int, owner: object = None) -> Array:
    address = address_of(array) + distance
    return borrow(address, array.shape, array.itemsize, owner, array.strides)


def download(array: Array, stream: Stream) -> Array:
    """The bits of an array on the GPU, with the same strides, on the host."""
    start, end = byte_bounds(array)
    memory = np.empty(end - start, np.uint8)
    stream.read(address_of(memory), start, len(memory))
    return _moved(array, address_of(memory) - start, memory)


def _bits(array: Array) -> Array:
    return array.view(f"u{array.itemsize}")


@contextmanager
def on_the_host(array: DeviceArray, written: bool, stream: Stream) -> Iterator[Array]:
    """A copy, which is written back."""
    copy = download(array, stream)
    try:
        yield copy
    finally:
        if written:
            # What lies between its elements may have changed meanwhile.
            (latest := download(array, stream))[...] = copy
            (here, _), (start, end) = byte_bounds(latest), byte_bounds(array)
            stream.write(here, start, end - start)


@contextmanager
def on_the_gpu(
    arrays: Sequence[Array], written: Sequence[bool], stream: Stream
) -> Iterator[list[DeviceArray]]:
    """Copies that overlap just as the arrays do, and are written back."""
    distances: dict[int, int] = {}
    for start, end in merged_spans(byte_bounds(x) for x in arrays if x.size):
        # Each copy starts as well aligned as it can, given that its elements must be.
        widest = max(x.itemsize for x in arrays if start <= byte_bounds(x)[0] < end)
        there = stream.allocate(end - start + start % widest) + start % widest
        stream.write(start, there, end - start)
        distances[start] = there - start

    def distance(array: Array) -> int:
        starts = [start for start in distances if start <= byte_bounds(array)[0]]
        return distances[max(starts)] if array.size else 0

    copies = [_moved(array, distance(array)).view(DeviceArray) for array in arrays]
    try:
        yield copies
    finally:
        for array, copy, is_written in zip(arrays, copies, written, strict=True):
            if is_written and array.size and array.flags.c_contiguous:
                stream.read(address_of(array), address_of(copy), array.nbytes)
            elif is_written and array.size:
                _bits(array)[...] = download(copy, stream)
