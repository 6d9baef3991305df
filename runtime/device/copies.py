"""Copies of the host's arrays on a device, and of a device's arrays on the host."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ..calling.abi import Array, address_of, bits_at
from ..calling.dlpack import DeviceArray
from .interface import Queue


def _shifted(array: Array, distance: int, owner: object = None) -> Array:
    """Returns an array of the same layout that starts `distance` bytes further on."""
    address = address_of(array) + distance
    return bits_at(address, array.shape, array.itemsize, owner, array.strides)


def _download(array: Array, queue: Queue) -> Array:
    """Returns a copy of a device's array on the host, with the same strides."""
    start, end = byte_bounds(array)
    memory = np.empty(end - start, np.uint8)
    queue.read(address_of(memory), start, len(memory))
    return _shifted(array, address_of(memory) - start, memory)


def _merged_spans(spans: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Merges the spans that overlap, and returns the start and the end of each that is left."""
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


def _bits(array: Array) -> Array:
    return array.view(f"u{array.itemsize}")


@contextmanager
def copied_to_host(array: DeviceArray, written: bool, queue: Queue) -> Iterator[Array]:
    """Yields a copy of a device's array on the host, and afterwards copies it back if `written`."""
    copy = _download(array, queue)
    try:
        yield copy
    finally:
        if written:
            # What lies between its elements may have changed meanwhile.
            (latest := _download(array, queue))[...] = copy
            (here, _), (start, end) = byte_bounds(latest), byte_bounds(array)
            queue.write(here, start, end - start)


@contextmanager
def copied_to_device(
    arrays: Sequence[Array], written: Sequence[bool], queue: Queue
) -> Iterator[list[DeviceArray]]:
    """Yields copies that overlap just as the arrays do, and copies the `written` ones back."""
    with ExitStack() as allocations:
        copies = _upload(arrays, queue, allocations)
        try:
            yield copies
        finally:
            for array, copy, is_written in zip(arrays, copies, written, strict=True):
                if is_written and array.size and array.flags.c_contiguous:
                    queue.read(address_of(array), address_of(copy), array.nbytes)
                elif is_written and array.size:
                    _bits(array)[...] = _download(copy, queue)


def _upload(arrays: Sequence[Array], queue: Queue, allocations: ExitStack) -> list[DeviceArray]:
    """Copies each span of memory that some arrays share, and frees it when `allocations` closes."""
    distances: dict[int, int] = {}
    for start, end in _merged_spans(byte_bounds(x) for x in arrays if x.size):
        # Each copy starts as well aligned as it can, given that its elements must be.
        widest = max(x.itemsize for x in arrays if start <= byte_bounds(x)[0] < end)
        padding = start % widest
        memory = queue.allocate(padding + end - start)
        allocations.callback(queue.free, memory)
        queue.write(start, memory + padding, end - start)
        distances[start] = memory + padding - start

    def distance(array: Array) -> int:
        starts = [start for start in distances if start <= byte_bounds(array)[0]]
        return distances[max(starts)] if array.size else 0

    return [_shifted(array, distance(array)).view(DeviceArray) for array in arrays]
