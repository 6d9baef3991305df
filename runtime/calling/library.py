"""Finds the functions of the runtime library by name, and calls them from Python.

Asking for a function loads the part that defines it. So a process whose loops need no threads never
compiles the thread pool, and one that makes no packed call never imports tvm-ffi.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_int32, c_void_p
from typing import Any

from ...lowering.llvm import native
from ...lowering.llvm.library import POOL, PREFIX, State, part
from .abi import Tagged
from .jit import Library
from .loading import core_library, functions_defined_in, pool_library


def _library_defining(symbol: str) -> Library:
    if any(symbol in functions_defined_in(part(name)) for name in POOL):
        return pool_library()
    if symbol in functions_defined_in(part("packed")):
        from .packed import packed_library

        return packed_library()
    return core_library()


def find_runtime_symbol(symbol: str) -> int | None:
    """Returns the address of a symbol of the runtime library, or None for any other symbol."""
    if not symbol.startswith(PREFIX):
        return None
    with native.LOCK:
        return _library_defining(symbol).exports.get(symbol)


def function_address(name: str) -> int:
    """Returns the address of the function that the C code calls `TIR(name)`."""
    address = find_runtime_symbol(PREFIX + name)
    assert address is not None
    return address


# With a `PYFUNCTYPE`, ctypes raises the exception that the call leaves pending.
_Invoke = ctypes.PYFUNCTYPE(c_int32, c_void_p, c_void_p, c_int32, c_void_p)
_BeginOrFinish = ctypes.PYFUNCTYPE(None, c_void_p)


def invoke(entry: c_void_p, slots: "ctypes.Array[Any]", result: Tagged) -> None:
    """Calls the entry point at an address without the GIL, and raises its error if it fails."""
    _Invoke(core_library()[PREFIX + "invoke"])(entry, slots, len(slots), ctypes.addressof(result))


def with_fresh_state(name: str, *parameters: Any) -> Callable[..., None]:
    """Wraps a function of the runtime library whose first parameter is the state of a call.

    `parameters` are the ctypes types of the others. Each call of the wrapper makes a new state, and
    raises the error that is left in it.
    """
    begin = _BeginOrFinish(function_address("begin"))
    finish = _BeginOrFinish(function_address("finish"))
    function = ctypes.CFUNCTYPE(None, c_void_p, *parameters)(function_address(name))

    def call(*arguments: Any) -> None:
        state = (c_void_p * (State.SIZE // 8))()
        begin(state)
        try:
            function(state, *arguments)
        finally:
            finish(state)

    return call
