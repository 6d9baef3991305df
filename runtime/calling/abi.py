"""tvm-ffi's tagged values and DLPack's tensors, as ctypes structs."""

import ctypes
import math
from collections.abc import Sequence
from ctypes import POINTER, c_double, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any, Self

import numpy as np

from ...dialects.abi import ffi
from ...dialects.abi.ffi import Tag
from ...dialects.scalars import SCALARS, Scalar

Array = np.ndarray[Any, Any]

BY_TYPE_CODE = {(ffi.type_code(s), 8 * s.size): s for s in reversed(SCALARS)}


class _Payload(ctypes.Union):
    _fields_ = (("integer", c_int64), ("real", c_double), ("pointer", c_void_p))


class Tagged(ctypes.Structure):
    """`TVMFFIAny`."""

    _anonymous_ = ("payload",)
    _fields_ = (("tag", c_int32), ("padding", c_int32), ("payload", _Payload))

    def number(self) -> bool | int | float | None:
        """The number or the address that it holds, if it does."""
        if self.tag in (Tag.POINTER, Tag.C_STRING, Tag.UINT64):
            return self.integer % 2**64
        values = {Tag.INT: self.integer, Tag.BOOL: bool(self.integer), Tag.FLOAT: self.real}
        return values.get(self.tag)


class ByteArray(ctypes.Structure):
    """`TVMFFIByteArray`."""

    _fields_ = (("data", c_void_p), ("size", ctypes.c_size_t))

    @classmethod
    def of(cls, content: bytes) -> Self:
        return cls(ctypes.cast(ctypes.c_char_p(content), c_void_p), len(content))

    def content(self) -> bytes:
        return ctypes.string_at(self.data, self.size)


class DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )

    @classmethod
    def compact(cls, address: int, shape: tuple[int, ...], scalar: Scalar) -> Self:
        code, extents = ffi.type_code(scalar), (c_int64 * len(shape))(*shape)
        return cls(address, ffi.CPU, 0, len(shape), code, 8 * scalar.size, 1, extents)

    @property
    def scalar(self) -> Scalar | None:
        return BY_TYPE_CODE.get((self.code, self.bits))

    def view(self, owner: object, read_only: bool = False) -> Array:
        """Its bits, in an array that keeps `owner` alive. Lanes make a last axis."""
        size, shape = self.bits // 8, tuple(self.shape[: self.ndim] if self.ndim else ())
        step = size * self.lanes
        strides = tuple(step * n for n in self.strides[: self.ndim]) if self.strides else None
        if self.lanes > 1:
            shape, strides = (*shape, self.lanes), None if strides is None else (*strides, size)
        return borrow((self.data or 0) + self.byte_offset, shape, size, owner, strides, read_only)


def borrow(
    address: int,
    shape: tuple[int, ...],
    size: int,
    owner: object,
    strides: tuple[int, ...] | None = None,
    read_only: bool = False,
) -> Array:
    """The bits of elements of `size` bytes, in an array that keeps `owner` alive."""
    if 0 in shape:
        return np.empty(shape, f"u{size}")
    layout = {"shape": shape, "strides": strides, "data": (address, read_only)}
    return np.asarray(_Borrowed(owner, typestr=np.dtype(f"u{size}").str, version=3, **layout))


class _Borrowed:
    def __init__(self, owner: object, **interface: object):
        self.owner, self.__array_interface__ = owner, interface


def address_of(array: Array) -> int:
    return array.__array_interface__["data"][0]


def compact_strides(shape: Sequence[int]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def strides_of(array: Array) -> list[int]:
    """In elements. NumPy gives a contiguous array any stride on an axis where it is unused."""
    if array.flags.c_contiguous:
        return compact_strides(array.shape)
    return [stride // array.itemsize for stride in array.strides]


def python_api(name: str, result: Any, *parameters: Any) -> Any:
    """A function of CPython's C API. Setting types on `ctypes.pythonapi` would affect everyone."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


capsule_pointer = python_api("PyCapsule_GetPointer", c_void_p, ctypes.py_object, ctypes.c_char_p)
