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
"""The scalar type for DLPack's type code and width. Of two that are alike, the first is kept."""


class _Payload(ctypes.Union):
    _fields_ = (("integer", c_int64), ("real", c_double), ("pointer", c_void_p))


class Tagged(ctypes.Structure):
    """A value and the tag of its type, which tvm-ffi calls `TVMFFIAny`."""

    _anonymous_ = ("payload",)
    _fields_ = (("tag", c_int32), ("padding", c_int32), ("payload", _Payload))

    def number(self) -> bool | int | float | None:
        """Returns the number or the address that this holds, or None for any other value."""
        if self.tag in (Tag.POINTER, Tag.C_STRING, Tag.UINT64):
            return self.integer % 2**64
        values = {Tag.INT: self.integer, Tag.BOOL: bool(self.integer), Tag.FLOAT: self.real}
        return values.get(self.tag)


class ByteArray(ctypes.Structure):
    """An address and a size, which tvm-ffi calls `TVMFFIByteArray`."""

    _fields_ = (("data", c_void_p), ("size", ctypes.c_size_t))

    @classmethod
    def of(cls, content: bytes) -> Self:
        """Points at `content`, which the caller must keep alive."""
        return cls(ctypes.cast(ctypes.c_char_p(content), c_void_p), len(content))

    def content(self) -> bytes:
        return ctypes.string_at(self.data, self.size)


class DLTensor(ctypes.Structure):
    """DLPack's description of a tensor. Its strides are in elements, or null if it is compact."""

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
        """Describes elements in the CPU's memory that lie in C order with no gaps."""
        code, extents = ffi.type_code(scalar), (c_int64 * len(shape))(*shape)
        return cls(address, ffi.CPU, 0, len(shape), code, 8 * scalar.size, 1, extents)

    @property
    def scalar(self) -> Scalar | None:
        """The type of the elements, or None if tir has no such type."""
        return BY_TYPE_CODE.get((self.code, self.bits))

    def view(self, owner: object, read_only: bool = False) -> Array:
        """Returns the elements' bits, in an array that keeps `owner` alive.

        If the elements are vectors, their lanes make a last axis.
        """
        size = self.bits // 8
        shape = tuple(self.shape[axis] for axis in range(self.ndim))
        strides = None
        if self.strides:
            strides = tuple(self.strides[axis] * size * self.lanes for axis in range(self.ndim))
        if self.lanes > 1:
            shape = (*shape, self.lanes)
            if strides is not None:
                strides = (*strides, size)
        return bits_at((self.data or 0) + self.byte_offset, shape, size, owner, strides, read_only)


def bits_at(
    address: int,
    shape: tuple[int, ...],
    size: int,
    owner: object,
    strides: tuple[int, ...] | None = None,
    read_only: bool = False,
) -> Array:
    """Returns an array of unsigned ints of `size` bytes over the memory at an address.

    The array keeps `owner` alive. The strides are in bytes, and by default are compact.
    """
    if 0 in shape:
        return np.empty(shape, f"u{size}")
    layout = {"shape": shape, "strides": strides, "data": (address, read_only)}
    return np.asarray(_ForeignMemory(owner, typestr=np.dtype(f"u{size}").str, version=3, **layout))


class _ForeignMemory:
    """The base of an array over memory that is not NumPy's. It holds the memory's owner."""

    def __init__(self, owner: object, **interface: object):
        self.owner, self.__array_interface__ = owner, interface


def address_of(array: Array) -> int:
    """Returns the address of the element whose indices are all 0."""
    return array.__array_interface__["data"][0]


def compact_strides(shape: Sequence[int]) -> list[int]:
    """Returns the strides, in elements, of an array in C order with no gaps."""
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def strides_of(array: Array) -> list[int]:
    """Returns an array's strides in elements.

    Those of a contiguous array are recomputed, since NumPy may put any number for an unused one.
    """
    if array.flags.c_contiguous:
        return compact_strides(array.shape)
    return [stride // array.itemsize for stride in array.strides]


def python_api(name: str, result: Any, *parameters: Any) -> Any:
    """Returns a function of CPython's C API, with the given ctypes types.

    Setting the types on `ctypes.pythonapi` itself would affect every other user of it.
    """
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


capsule_pointer = python_api("PyCapsule_GetPointer", c_void_p, ctypes.py_object, ctypes.c_char_p)
