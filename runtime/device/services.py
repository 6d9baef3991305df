"""The packed functions that `lower-device-ops` calls. They serve this thread's current call."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache

from ...dialects.abi.device_calls import DeviceCall
from ...dialects.limits import MAX_EXTENT
from ..registry import register_func
from .interface import Kernels, Queue


@dataclass(frozen=True)
class _Call:
    kernels: Kernels
    queue: Queue
    allocations: set[int] = field(default_factory=set)


_current: ContextVar[_Call] = ContextVar("current")


@contextmanager
def serving(kernels: Kernels, queue: Queue) -> Iterator[None]:
    """Lets host code use a device, and afterwards frees whatever it has left allocated there."""
    _register()
    token = _current.set(call := _Call(kernels, queue))
    try:
        yield
    finally:
        _current.reset(token)
        for address in call.allocations:
            queue.free(address)


def _launch(name: str, x: int, y: int, z: int, shared_bytes: int, *words: int) -> None:
    call = _current.get()
    call.kernels.launch(call.queue, name, (x, y, z), shared_bytes, words)


def _allocate(where: str, element_size: int, *extents: int) -> int:
    for extent in extents:
        if extent < 0:
            raise ValueError(f"{where}a buffer cannot have the negative extent {extent}")
        if extent > MAX_EXTENT:
            raise MemoryError(f"{where}cannot allocate a buffer with the extent {extent}")
    if (size := element_size * math.prod(extents)) > MAX_EXTENT:
        raise MemoryError(f"{where}cannot allocate more than {MAX_EXTENT} bytes")
    call = _current.get()
    try:
        address = call.queue.allocate(size, zeroed=True)
    except MemoryError:
        raise MemoryError(f"{where}cannot allocate {size} bytes on the GPU") from None
    call.allocations.add(address)
    return address


def _free(address: int) -> None:
    call = _current.get()
    call.allocations.remove(address)
    call.queue.free(address)


@cache
def _register() -> None:
    functions = {
        DeviceCall.LAUNCH: _launch,
        DeviceCall.ALLOCATE: _allocate,
        DeviceCall.FREE: _free,
        DeviceCall.READ: lambda *copy: _current.get().queue.read(*copy),
        DeviceCall.WRITE: lambda *copy: _current.get().queue.write(*copy),
    }
    for name, function in functions.items():
        register_func(name.value, function, override=True)
