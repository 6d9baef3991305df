"""Finds the C functions that a program calls."""

import ctypes
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from ...dialects.diagnostics import CompileError, Diagnostic

Libraries = Sequence[str | os.PathLike[str]]

registered_externs: dict[str, int] = {}


@cache
def _system_libraries() -> list[ctypes.CDLL]:
    """The process itself, C's math, and the helpers that LLVM calls for what a CPU lacks."""
    libraries = [ctypes.CDLL(None)]
    for name in ("libm.so.6", "libgcc_s.so.1"):
        with suppress(OSError):
            libraries.append(ctypes.CDLL(name))
    return libraries


def library_names(libraries: Libraries) -> tuple[str, ...]:
    """A file becomes its absolute path. Any other name is left for the system to search for."""
    if isinstance(libraries, str | os.PathLike):
        libraries = [libraries]
    return tuple(os.path.abspath(x) if os.path.isfile(x) else os.fspath(x) for x in libraries)


def _open(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(name)
    except OSError as error:
        raise CompileError(f"cannot load the library {error}") from None


def find_symbol(name: str, libraries: Sequence[ctypes.CDLL] = ()) -> int | None:
    if name.startswith("TVMFFI"):
        import tvm_ffi as tvm_ffi  # It loads its library with global symbols.
    for library in (*libraries, *_system_libraries()):
        with suppress(AttributeError):
            return ctypes.cast(library[name], ctypes.c_void_p).value
    return None


def _is_data(address: int) -> bool:
    """Whether the address is that of a variable, as far as glibc can tell."""
    describe, symbol = (
        getattr(_system_libraries()[0], "dladdr1", None),
        ctypes.POINTER(ctypes.c_uint8)(),
    )
    if describe is None:
        return False
    found = describe(ctypes.c_void_p(address), (ctypes.c_void_p * 4)(), ctypes.byref(symbol), 1)
    return not found or (bool(symbol) and symbol[4] & 0xF == 1)  # The ELF type STT_OBJECT.


def resolve_externs(externs: dict[str, Diagnostic], libraries: Sequence[str]) -> dict[str, int]:
    """The address of each C function, or the error of each that has none."""
    opened = list(map(_open, libraries))
    addresses: dict[str, int] = {}
    for name in externs:
        address = registered_externs.get(name) or find_symbol(name, opened)
        if address and (name in registered_externs or not _is_data(address)):
            addresses[name] = address
    if missing := [error for name, error in externs.items() if name not in addresses]:
        raise CompileError(*missing)
    return addresses
