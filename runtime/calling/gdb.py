"""Registers object files with a debugger, through GDB's JIT compilation interface.

The interface is a linked list of files in memory, and an empty function in which the debugger has a
breakpoint. LLVM defines both, but llvmlite uses them only with its older linker, RuntimeDyld. That
one maps each section by itself, and so can put code out of the reach of its data. We keep JITLink,
and add to LLVM's list ourselves.
"""

import ctypes
import mmap
from collections import deque
from collections.abc import Callable
from ctypes import c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache

from ...lowering.llvm import native
from ...lowering.llvm.elf import ElfFile

_PREFIX = "__jit_debug_"
_REGISTER, _UNREGISTER = 1, 2


class _Entry(ctypes.Structure):
    _fields_ = (("next", c_void_p), ("previous", c_void_p), ("file", c_void_p), ("size", c_uint64))


class _Descriptor(ctypes.Structure):
    _fields_ = (
        ("version", c_uint32),
        ("action", c_uint32),
        ("relevant", c_void_p),
        ("first", c_void_p),
    )


# The list outlives Python's objects at exit, when LLVM unlinks its own entries from beside ours.
_malloc = ctypes.CFUNCTYPE(c_void_p, c_size_t)(("malloc", ctypes.CDLL(None)))
_free = ctypes.CFUNCTYPE(None, c_void_p)(("free", ctypes.CDLL(None)))


class _Interface:
    """The list of files that the debugger reads."""

    def __init__(self, descriptor: int, register_code: int):
        self._descriptor = _Descriptor.from_address(descriptor)
        self._notify = ctypes.CFUNCTYPE(None)(register_code)
        self._changes: deque[tuple[int, int]] = deque()
        self._is_changing = False

    def change(self, action: int, address: int) -> None:
        """Links or unlinks an entry. A finalizer that interrupts a change has its own put off."""
        with native.LLVMLITE_LOCK:  # Numba, for one, has LLVM change the same list.
            self._changes.append((action, address))
            while self._changes and not self._is_changing:
                try:
                    self._is_changing = True
                    self._apply(*self._changes.popleft())
                finally:
                    self._is_changing = False

    def _apply(self, action: int, address: int) -> None:
        descriptor, entry = self._descriptor, _Entry.from_address(address)
        if action == _REGISTER:
            entry.previous, entry.next = None, descriptor.first
            self._join(address, entry.next)
            self._join(None, address)
        else:
            self._join(entry.previous, entry.next)
        descriptor.action, descriptor.relevant = action, address
        self._notify()
        if action == _UNREGISTER:
            _free(address)

    def _join(self, first: int | None, second: int | None) -> None:
        """Makes two entries neighbours. None stands for an end of the list."""
        if first:
            _Entry.from_address(first).next = second
        else:
            self._descriptor.first = second
        if second:
            _Entry.from_address(second).previous = first


def _local_addresses(library: ctypes.CDLL) -> dict[str, int]:
    """Finds the interface as a debugger does, in the symbol table of llvmlite's library."""
    exported = "LLVMPY_CreateLLJITCompiler"
    with (
        open(library._name, "rb") as stream,
        mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        file = ElfFile(data)
        offsets = {x.name: x.value for x in file.symbols(_PREFIX) if x.section}
        anchors = [x.value for x in file.symbols(exported) if x.name == exported]
    if not anchors:
        return {}
    base = _address_in(library, exported) - anchors[0]
    return {name: base + offset for name, offset in offsets.items()}


def _address_in(library: ctypes.CDLL, name: str) -> int:
    return ctypes.cast(library[name], c_void_p).value or 0


@cache
def _interface() -> _Interface | None:
    """Returns LLVM's interface, or None if llvmlite's library was stripped of it."""
    library = ctypes.CDLL(native.llvm.ffi.lib._name)
    names = f"{_PREFIX}descriptor", f"{_PREFIX}register_code"
    if all(hasattr(library, name) for name in names):  # LLVM is a shared library.
        return _Interface(*(_address_in(library, name) for name in names))
    try:
        addresses = _local_addresses(library)
        return _Interface(*(addresses[name] for name in names))
    except (OSError, KeyError):
        return None


def register(image: bytes) -> Callable[[], None]:
    """Shows a debugger an object file, and returns a function that withdraws it again.

    The file's section headers must hold the addresses of its code.
    """
    if (interface := _interface()) is None:
        return lambda: None
    if not (address := _malloc(ctypes.sizeof(_Entry) + len(image))):
        raise MemoryError
    entry = _Entry.from_address(address)
    entry.file, entry.size = address + ctypes.sizeof(_Entry), len(image)
    ctypes.memmove(entry.file, image, len(image))
    interface.change(_REGISTER, address)
    return lambda: interface.change(_UNREGISTER, address)
