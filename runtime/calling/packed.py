"""Puts Python functions into tvm-ffi's global registry, and converts their arguments.

callbacks.c is the native half. Importing this module loads tvm-ffi.
"""

import ctypes
import struct
from collections.abc import Callable, Sequence
from ctypes import c_int, c_void_p, py_object
from functools import cache
from typing import Any

import tvm_ffi as tvm_ffi  # It loads its library with global symbols.

from ...dialects.abi import ffi
from ...dialects.abi.ffi import Tag
from ...lowering.llvm.library import part
from .abi import ByteArray, Tagged
from .jit import Library
from .loading import load, python_part
from .views import MEMORY, Copies, Footprint, view_or_footprint

_SLOT = struct.Struct("iq")
"""Unpacks the tag and the payload of a tagged value, which is quicker than ctypes."""

_TENSOR_HEADERS = {Tag.DLTENSOR.value: 0, Tag.TENSOR.value: ffi.OBJECT_HEADER_SIZE}
"""The number of bytes before the `DLTensor`, for each tag of a tensor."""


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


def _call_with_objects(function: Callable[..., Any], numbers: Sequence[Any], slots: int) -> Any:
    """Fills in the arguments that native code has left as None, and then calls `function`.

    `slots` is the address of the tagged arguments.
    """
    arguments = list(numbers)
    scratch: dict[int, Footprint] = {}
    for i, argument in enumerate(numbers):
        if argument is not None:
            continue
        slot = slots + i * _SLOT.size
        tag, payload = _SLOT.unpack_from(MEMORY, slot)
        if tag not in _TENSOR_HEADERS:
            arguments[i] = _to_python(Tagged.from_address(slot))
            continue
        tensor = view_or_footprint(payload + _TENSOR_HEADERS[tag])
        if isinstance(tensor, Footprint):
            scratch[i] = tensor
        else:
            arguments[i] = tensor
    if not scratch:
        return function(*arguments)
    copies = Copies(list(scratch.values()))
    for i, view in zip(scratch, copies.views, strict=True):
        arguments[i] = view
    try:
        return function(*arguments)
    finally:
        copies.write_back()


def _print_arguments(*arguments: Any) -> None:
    print(list(arguments), flush=True)  # So that it keeps its place among what C prints.


@cache
def packed_library() -> Library:
    """Loads the parts of the runtime library that make packed calls and call-backs."""
    tracer = (_print_arguments, _call_with_objects)
    library = load([part("packed"), python_part("callbacks")], tracer=tracer)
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
