"""Python functions in tvm-ffi's global registry. Importing this loads tvm-ffi."""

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
from .views import MEMORY, Copies, Place, view_or_place

_SLOT = struct.Struct("iq")

_TENSOR_HEADERS = {Tag.DLTENSOR.value: 0, Tag.TENSOR.value: ffi.OBJECT_HEADER_SIZE}
"""What stands before the DLTensor in each kind of tensor."""


def _c_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((name, ctypes.CDLL(None)))


_set_global = _c_function("TVMFFIFunctionSetGlobal", c_int, c_void_p, c_void_p, c_int)
_release = _c_function("TVMFFIObjectDecRef", c_int, c_void_p)
_take_error = _c_function("TVMFFIErrorMoveFromRaised", None, c_void_p)
_big_int_content = _c_function("TVMFFIBigIntGetContentByteArray", ByteArray, c_void_p)


def _to_python(slot: Tagged) -> Any:
    """An argument that is neither a tensor nor a number of up to 64 bits."""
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
    """Calls `function` once the arguments that native code left as None are filled in."""
    arguments = list(numbers)
    scratch: dict[int, Place] = {}
    for i, argument in enumerate(numbers):
        if argument is None:
            tag, payload = _SLOT.unpack_from(MEMORY, slots + i * _SLOT.size)
            if (header := _TENSOR_HEADERS.get(tag)) is None:
                arguments[i] = _to_python(Tagged.from_address(slots + i * _SLOT.size))
            elif isinstance(found := view_or_place(payload + header), Place):
                scratch[i] = found
            else:
                arguments[i] = found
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
    print(list(arguments))


@cache
def packed_library() -> Library:
    tracer = (_print_arguments, _call_with_objects)
    library = load([part("packed"), python_part("callbacks")], tracer=tracer)
    _register(library, ffi.PRINT, lambda *values: print(*values), override=True)
    return library


def register(name: str, function: Callable[..., Any], override: bool) -> None:
    _register(packed_library(), name, function, override)


def _register(library: Library, name: str, function: Callable[..., Any], override: bool) -> None:
    wrap = ctypes.PYFUNCTYPE(c_void_p, py_object)(library["wrap_python"])
    packed, text = wrap((function, _call_with_objects)), name.encode()
    failed = _set_global(ctypes.byref(ByteArray.of(text)), packed, override)
    _release(packed)
    if failed:
        _take_error(ctypes.byref(error := c_void_p()))
        _release(error)
        raise ValueError(f"the packed function {name!r} exists; pass override=True to replace it")
