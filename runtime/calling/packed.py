"""Puts Python functions into tvm-ffi's global registry, and converts their arguments.

callbacks.c and views.c are the native half. Importing this module loads tvm-ffi.
"""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import c_int, c_void_p, py_object
from functools import cache
from typing import Any

import numpy as np
import tvm_ffi as tvm_ffi  # It loads its library with global symbols.

from ...dialects.abi import ffi
from ...dialects.abi.ffi import Tag
from ...lowering.llvm.library import part
from .abi import ByteArray, Tagged
from .jit import Library
from .loading import load, python_part
from .views import element_dtype, lenders


def _c_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((name, ctypes.CDLL(None)))


_set_global = _c_function("TVMFFIFunctionSetGlobal", c_int, c_void_p, c_void_p, c_int)
_release = _c_function("TVMFFIObjectDecRef", c_int, c_void_p)
_take_error = _c_function("TVMFFIErrorMoveFromRaised", None, c_void_p)
_big_int_content = _c_function("TVMFFIBigIntGetContentByteArray", ByteArray, c_void_p)


def _to_python(slot: Tagged) -> Any:
    """Converts an argument that is neither a tensor nor a number of up to 64 bits."""
    body = slot.integer + ffi.OBJECT_HEADER_SIZE
    match slot.tag:
        case Tag.NONE:
            return None
        case Tag.C_STRING:
            return ctypes.string_at(slot.integer).decode(errors="replace") if slot.integer else None
        case Tag.SMALL_STRING:
            return bytes(slot)[8 : 8 + slot.padding].decode(errors="replace")
        case Tag.STRING:
            return ByteArray.from_address(body).content().decode(errors="replace")
        case Tag.BIG_INT:
            content = _big_int_content(ctypes.addressof(slot)).content()
            return int.from_bytes(content, "little", signed=True)
        case _:
            raise TypeError(f"a call-back cannot take a value with tvm-ffi's type index {slot.tag}")


def _call_with_objects(function: Callable[..., Any], given: Sequence[Any], slots: int) -> Any:
    """Fills in the arguments that native code has left as None, and then calls `function`.

    `slots` is the address of the tagged arguments.
    """
    arguments = [
        _to_python(Tagged.from_address(slots + i * ffi.ANY_SIZE)) if x is None else x
        for i, x in enumerate(given)
    ]
    return function(*arguments)


def _print_arguments(*arguments: Any) -> None:
    print(list(arguments), flush=True)  # So that it keeps its place among what C prints.


@cache
def packed_library() -> Library:
    """Loads the parts of the runtime library that make packed calls and call-backs."""
    tracer = (_print_arguments, _call_with_objects)
    library = load(
        [part("packed"), python_part("callbacks"), python_part("views")],
        element_dtype=element_dtype,
        lenders=lenders,
        ndarray=np.ndarray,
        tracer=tracer,
    )
    _register(library, ffi.PRINT, lambda *values: print(*values), override=True)
    return library


def register(name: str, function: Callable[..., Any], override: bool) -> None:
    """Registers a Python function. Unless `override` is set, the name must be new."""
    _register(packed_library(), name, function, override)


def _register(library: Library, name: str, function: Callable[..., Any], override: bool) -> None:
    wrap = ctypes.PYFUNCTYPE(c_void_p, py_object)(library["wrap_python"])
    packed, text = wrap((function, _call_with_objects)), name.encode()
    failed = _set_global(ctypes.byref(ByteArray.of(text)), packed, override)
    _release(packed)
    if failed:
        error = c_void_p()
        _take_error(ctypes.byref(error))
        _release(error)
        raise ValueError(f"the packed function {name!r} exists; pass override=True to replace it")
