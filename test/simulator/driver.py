"""The functions of `libcuda.so.1` that we call, behind the real `cuda-bindings`.

Work on a stream is done only when someone waits for it, so that a missing wait shows.
"""

import ctypes
import math
import re
import subprocess
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_size_t, c_uint, c_uint8, c_uint64, c_void_p
from pathlib import Path

from .grid import Module
from .memory import Heap

INVALID_VALUE, OUT_OF_MEMORY, INVALID_CONTEXT, INVALID_PTX = 1, 2, 201, 218
NOT_FOUND, ILLEGAL_ADDRESS, TOO_LARGE_TO_COOPERATE = 500, 700, 720
NOT_SUPPORTED = 801

MEMORY_POOLS = 115
ERROR_LOG, ERROR_LOG_SIZE = 5, 6

_SHIM = """
int (*find)(const char *, void **);
int cuGetProcAddress_v2(const char *name, void **function, int version, long flags, int *status) {
  if (status) *status = 0;
  return find(name, function);
}
"""

_ATTRIBUTES = {16: 2, 75: 9, 76: 0, 97: 227 << 10, MEMORY_POOLS: 1}
"""Multiprocessors, the compute capability's two parts, and the most shared memory of a block."""

_MEMORY = 1 << 30

_SIGNATURES: dict[str, tuple[object, ...]] = {}


def _takes(*parameters: object) -> Callable[[Callable], Callable]:
    def register(method: Callable) -> Callable:
        _SIGNATURES[method.__name__] = parameters
        return method

    return register


def _give(address: int, value: int, type=c_uint64) -> None:
    type.from_address(address).value = value


class Driver:
    """A method gives an error's number, or None."""

    def __init__(self, check: Callable[[str], None]):
        """`check` is shown all PTX that is loaded."""
        self.heap, self.attributes, self._check = Heap(), dict(_ATTRIBUTES), check
        self.calls: list[tuple[str, tuple[object, ...]]] = []
        self.faults: list[Exception] = []
        self.refusing: dict[str, int] = {}
        self.ptx_error: bytes | None = None
        """The log with which all PTX is refused."""
        self._queues: dict[int, list[Callable[[], object]]] = defaultdict(list)
        self._objects: dict[int, object] = {}
        self._shared_limits: dict[int, int] = defaultdict(lambda: 48 << 10)
        self._contexts: dict[int, list[int]] = defaultdict(list)
        self._lock = threading.RLock()
        self._callbacks = {name: self._wrap(name) for name in _SIGNATURES}

    def install(self) -> None:
        """Makes this the process's `libcuda.so.1`."""

        def find(name: bytes, slot: int) -> int:
            found = self._callbacks.get(name.decode())
            _give(slot, ctypes.cast(found, c_void_p).value if found else 0)
            return 0

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "libcuda.so.1")
            command = ["cc", "-shared", "-fPIC", f"-Wl,-soname,{path.name}", "-xc", "-", "-o", path]
            subprocess.run(command, input=_SHIM, text=True, check=True)
            self._library = ctypes.CDLL(str(path))
        self._find = ctypes.CFUNCTYPE(c_int, c_char_p, c_void_p)(find)
        c_void_p.in_dll(self._library, "find").value = ctypes.cast(self._find, c_void_p).value

    def forget_work(self) -> None:
        self._queues.clear()

    def _wrap(self, name: str) -> object:
        needs_context = not re.match(r"cu(Init|Device|GetError|Ctx(Push|GetCurrent))", name)

        def call(*arguments: object) -> int:
            with self._lock:
                self.calls.append((name, arguments))
                if needs_context and not self._stack:
                    return INVALID_CONTEXT
                try:
                    return self.refusing.get(name) or getattr(self, name)(*arguments) or 0
                except Exception as fault:
                    self.faults.append(fault)
                    return ILLEGAL_ADDRESS

        return ctypes.CFUNCTYPE(c_int, *_SIGNATURES[name])(call)

    @property
    def _stack(self) -> list[int]:
        return self._contexts[threading.get_ident()]

    def _new(self, slot: int, thing: object) -> None:
        self._objects[id(thing)] = thing
        _give(slot, id(thing))

    @_takes(c_uint)
    def cuInit(self, flags):
        return INVALID_VALUE if flags else None

    @_takes(c_int, c_void_p)
    def cuGetErrorString(self, error, slot):
        _give(slot, b"simulated", c_char_p)

    @_takes(c_void_p, c_int)
    def cuDeviceGet(self, slot, ordinal):
        _give(slot, ordinal, c_int)

    @_takes(c_void_p, c_int, c_int)
    def cuDeviceGetAttribute(self, slot, attribute, device):
        _give(slot, self.attributes[attribute], c_int)

    @_takes(c_void_p, c_int)
    def cuDevicePrimaryCtxRetain(self, slot, device):
        _give(slot, 100 + device)

    @_takes(c_uint64)
    def cuCtxPushCurrent(self, context):
        self._stack.append(context)

    @_takes(c_void_p)
    def cuCtxPopCurrent(self, slot):
        _give(slot, self._stack.pop())

    @_takes(c_void_p)
    def cuCtxGetCurrent(self, slot):
        _give(slot, self._stack[-1] if self._stack else 0)

    @_takes(c_void_p, c_uint64)
    def cuCtxGetDevice(self, slot, context):
        _give(slot, self._stack[-1] - 100, c_int)

    @_takes()
    def cuCtxSynchronize(self):
        for stream in list(self._queues):
            self.cuStreamSynchronize(stream)

    @_takes(c_uint64)
    def cuStreamSynchronize(self, stream):
        # A finalizer may get here while the same list is being added to, so it must stay.
        queue = self._queues[stream]
        waiting = queue[:]
        queue.clear()
        for work in waiting:
            work()

    @_takes(c_void_p, c_uint)
    def cuStreamCreate(self, slot, flags):
        self._new(slot, object())

    @_takes(c_void_p, c_size_t)
    def cuMemAlloc(self, slot, size):
        if not 0 < size <= _MEMORY:
            return OUT_OF_MEMORY if size else INVALID_VALUE
        _give(slot, self.heap.allocate(size))

    @_takes(c_void_p, c_size_t, c_uint64)
    def cuMemAllocAsync(self, slot, size, stream):
        return self.cuMemAlloc(slot, size) if self.attributes[MEMORY_POOLS] else NOT_SUPPORTED

    @_takes(c_uint64)
    def cuMemFree(self, address):
        self.cuCtxSynchronize()
        self.heap.free(address)

    @_takes(c_uint64, c_uint64)
    def cuMemFreeAsync(self, address, stream):
        if not self.attributes[MEMORY_POOLS]:
            return NOT_SUPPORTED
        self._queues[stream].append(lambda: self.heap.free(address))

    def _enqueue_write(self, stream: int, address: int, size: int, data: Callable[[], bytes]):
        self._queues[stream].append(
            lambda: self.heap.view(address, size).__setitem__(slice(None), data())
        )

    @_takes(c_uint64, c_uint8, c_size_t, c_uint64)
    def cuMemsetD8Async(self, address, byte, size, stream):
        self._enqueue_write(stream, address, size, lambda: bytes([byte]) * size)

    @_takes(c_uint64, c_void_p, c_size_t, c_uint64)
    def cuMemcpyHtoDAsync(self, there, here, size, stream):
        self._enqueue_write(stream, there, size, lambda: ctypes.string_at(here, size))

    @_takes(c_void_p, c_uint64, c_size_t, c_uint64)
    def cuMemcpyDtoHAsync(self, here, there, size, stream):
        self._queues[stream].append(
            lambda: ctypes.memmove(here, bytes(self.heap.view(there, size)), size)
        )

    @_takes(c_void_p, c_char_p, c_uint, c_void_p, c_void_p)
    def cuModuleLoadDataEx(self, slot, image, count, names, values):
        if self.ptx_error is not None:
            keys = (c_int * count).from_address(names)
            options = dict(zip(keys, (c_size_t * count).from_address(values), strict=True))
            log = self.ptx_error[: options[ERROR_LOG_SIZE] - 1] + b"\0"
            ctypes.memmove(options[ERROR_LOG], log, len(log))
            return INVALID_PTX
        self._check(ptx := image.decode())
        self._new(slot, Module(ptx, self.heap))

    @_takes(c_uint64)
    def cuModuleUnload(self, module):
        for address in self._objects.pop(module).variables:
            self.heap.free(address)

    @_takes(c_void_p, c_uint64, c_char_p)
    def cuModuleGetFunction(self, slot, module, name):
        if name.decode() not in self._objects[module].functions:
            return NOT_FOUND
        self._new(slot, (self._objects[module], name.decode()))

    @_takes(c_uint64, c_int, c_int)
    def cuFuncSetAttribute(self, function, attribute, value):
        if attribute != 8 or value > self.attributes[97]:
            return INVALID_VALUE
        self._shared_limits[function] = value

    @_takes(c_void_p, c_uint64, c_int, c_size_t)
    def cuOccupancyMaxActiveBlocksPerMultiprocessor(self, slot, function, threads, shared):
        _give(slot, min(2048 // threads, 32), c_int)

    @_takes(c_uint64, *[c_uint] * 7, c_uint64, c_void_p)
    def cuLaunchCooperativeKernel(self, function, *given):
        if math.prod(given[:3]) > self.attributes[16] * min(2048 // math.prod(given[3:6]), 32):
            return TOO_LARGE_TO_COOPERATE
        return self._launch(function, *given, together=True)

    @_takes(c_uint64, *[c_uint] * 7, c_uint64, c_void_p, c_void_p)
    def cuLaunchKernel(self, function, *given):
        return self._launch(function, *given[:-1], together=False)

    def _launch(self, function: int, *given: int, together: bool) -> int | None:
        (module, name), grid, threads = self._objects[function], given[:3], given[3:6]
        shared, stream, table = given[6:]
        kernel = module.functions[name]
        fits = all(0 < n <= most for n, most in zip(grid, (2**31 - 1, 65535, 65535), strict=True))
        if not fits or threads != kernel.threads or shared > self._shared_limits[function]:
            return INVALID_VALUE
        addresses = (c_void_p * len(kernel.parameters)).from_address(table)
        pairs = zip(kernel.parameters.items(), addresses, strict=True)
        parameters = {name: bytearray(ctypes.string_at(at, size)) for (name, size), at in pairs}
        self._queues[stream].append(
            lambda: module.launch(name, grid, threads, shared, parameters, together)
        )
        return None
