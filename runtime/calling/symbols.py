"""Finds the C functions that a program calls."""

import ctypes
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from ...dialects.diagnostics import CompileError, Diagnostic

_RTLD_DL_SYMENT = 1  # Asks `dladdr1` for the symbol's entry in its ELF table.
_STT_OBJECT = 1  # The ELF type of a variable.

Libraries = Sequence[str | os.PathLike[str]]
"""The names or paths of the shared libraries in which a program's C functions are sought."""

registered_externs: dict[str, int] = {}
"""The address of each function that was passed to `register_extern`."""


@cache
def _system_libraries() -> list[ctypes.CDLL]:
    """Opens the process itself, C's math library, and the helpers for what a CPU lacks."""
    libraries = [ctypes.CDLL(None)]
    for name in ("libm.so.6", "libgcc_s.so.1"):
        with suppress(OSError):
            libraries.append(ctypes.CDLL(name))
    return libraries


def library_names(libraries: Libraries) -> tuple[str, ...]:
    """Returns a name for each library that does not depend on the working directory.

    A file becomes its absolute path. Any other name is left for the system to search for.
    """
    if isinstance(libraries, str | os.PathLike):
        libraries = [libraries]
    return tuple(os.path.abspath(x) if os.path.isfile(x) else os.fspath(x) for x in libraries)


def _open(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(name)
    except OSError as error:
        raise CompileError(f"cannot load the library {error}") from None


def find_symbol(name: str, libraries: Sequence[ctypes.CDLL] = ()) -> int | None:
    """Returns the address of a symbol, which is sought in `libraries` and then in the system's."""
    if name.startswith("TVMFFI"):
        import tvm_ffi as tvm_ffi  # It loads its library with global symbols.
    for library in (*libraries, *_system_libraries()):
        with suppress(AttributeError):
            return ctypes.cast(library[name], ctypes.c_void_p).value
    return None


def _is_data(address: int) -> bool:
    """Returns whether an address is that of a variable, as far as glibc can tell."""
    dladdr1 = getattr(_system_libraries()[0], "dladdr1", None)
    if dladdr1 is None:
        return False
    info, symbol = (ctypes.c_void_p * 4)(), ctypes.POINTER(ctypes.c_uint8)()
    if not dladdr1(ctypes.c_void_p(address), info, ctypes.byref(symbol), _RTLD_DL_SYMENT):
        return True  # It lies in no library, as a thread-local variable does.
    # The low half of the fifth byte of an `Elf64_Sym` is the symbol's type.
    return bool(symbol) and symbol[4] & 0xF == _STT_OBJECT


def resolve_externs(externs: dict[str, Diagnostic], libraries: Sequence[str]) -> dict[str, int]:
    """Returns the address of each C function, or raises the diagnostic of each that has none."""
    opened = list(map(_open, libraries))
    addresses: dict[str, int] = {}
    for name in externs:
        address = registered_externs.get(name) or find_symbol(name, opened)
        if address and (name in registered_externs or not _is_data(address)):
            addresses[name] = address
    if missing := [error for name, error in externs.items() if name not in addresses]:
        raise CompileError(*missing)
    return addresses
