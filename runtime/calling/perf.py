"""Names compiled functions for perf, in the file `/tmp/perf-PID.map`.

Each line holds an address, a size and a name. CPython and other JIT compilers append to the same
file. It outlives the process, since `perf report` reads it afterwards.
"""

import ctypes
import mmap
import os
import stat
from collections.abc import Callable, Sequence
from contextlib import suppress
from ctypes import c_int, c_long, c_size_t, c_void_p
from typing import NamedTuple

_PATH = "/tmp/perf-{}.map"

_libc = ctypes.CDLL(None)
_mmap = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_size_t, c_int, c_int, c_int, c_long)(("mmap", _libc))
_munmap = ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t)(("munmap", _libc))
_PROT_NONE = 0


class Function(NamedTuple):
    """A function in memory."""

    address: int
    size: int
    name: str


_mapped: dict[object, Sequence[Function]] = {}
"""The functions of each library that is in the file and still loaded."""


def register(functions: Sequence[Function]) -> Callable[[], None]:
    """Names a library's functions, and returns a function to call once they are unmapped."""
    _mapped[key := object()] = functions
    _append(functions)
    return lambda: _retire(_mapped.pop(key))


def _line(function: Function) -> str:
    name = "".join(c if c.isprintable() else "?" for c in function.name)
    return f"{function.address:x} {function.size:x} {name:3}\n"  # perf skips a shorter name.


def _append(functions: Sequence[Function]) -> None:
    """Adds lines to the file, unless that cannot be done, or someone else may have put it there."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK
    with suppress(OSError):
        descriptor = os.open(_PATH.format(os.getpid()), flags, 0o600)
        try:
            file = os.fstat(descriptor)
            if stat.S_ISREG(file.st_mode) and file.st_uid == os.geteuid() and file.st_nlink == 1:
                os.write(descriptor, "".join(map(_line, functions)).encode())
        finally:
            os.close(descriptor)


def _retire(functions: Sequence[Function]) -> None:
    """Keeps later code away from these addresses, since a line of the file cannot be taken back.

    That takes address space, but no memory.
    """
    start = min(x.address for x in functions) // mmap.PAGESIZE * mmap.PAGESIZE
    size = max(x.address + x.size for x in functions) - start
    address = _mmap(start, size, _PROT_NONE, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0)
    if address != start:  # Another thread has taken the place already.
        _munmap(address, size)


def _write_childs_file() -> None:
    for functions in _mapped.copy().values():
        _append(functions)


os.register_at_fork(after_in_child=_write_childs_file)
