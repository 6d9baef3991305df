"""The packed functions of `passes/gpu/services.py`. They serve the call that this thread is in."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from ...dialects.limits import MAX_EXTENT
from ...passes.gpu.services import Service
from ..registry import register_func
from .kernels import Kernels
from .stream import Stream

_call: ContextVar[tuple[Kernels, Stream]] = ContextVar("call")


@contextmanager
def serving(kernels: Kernels, stream: Stream) -> Iterator[None]:
    _register()
    token = _call.set((kernels, stream))
    try:
        yield
    finally:
        _call.reset(token)


def _stream() -> Stream:
    return _call.get()[1]


def _launch(name: str, x: int, y: int, z: int, shared: int, *words: int) -> None:
    kernels, stream = _call.get()
    kernels.launch(stream, name, (x, y, z), shared, words)


def _allocate(where: str, element_size: int, *extents: int) -> int:
    for extent in extents:
        if extent < 0:
            raise ValueError(f"{where}a buffer cannot have the negative extent {extent}")
        if extent > MAX_EXTENT:
            raise MemoryError(f"{where}cannot allocate a buffer with the extent {extent}")
    if (size := element_size * math.prod(extents)) > MAX_EXTENT:
        raise MemoryError(f"{where}cannot allocate more than {MAX_EXTENT} bytes")
    try:
        return _stream().allocate(size, zeroed=True)
    except MemoryError:
        raise MemoryError(f"{where}cannot allocate {size} bytes on the GPU") from None


@cache
def _register() -> None:
    services = {
        Service.LAUNCH: _launch,
        Service.ALLOCATE: _allocate,
        Service.FREE: lambda address: _stream().free(address),
        Service.READ: lambda *copy: _stream().read(*copy),
        Service.WRITE: lambda *copy: _stream().write(*copy),
    }
    for name, function in services.items():
        register_func(name.value, function, override=True)
