"""Borrows the memory of any DLPack tensor. `np.from_dlpack` would refuse bf16."""

import ctypes
from ctypes import c_char_p, c_uint32, c_uint64, c_void_p, py_object
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...dialects.abi import ffi
from ...lowering.backend import BACKENDS, Registration
from .abi import Array, DLTensor, capsule_pointer, python_api

A = TypeVar("A", bound=Array)

_VERSION = (1, 0)
_READ_ONLY, _IS_COPY = 1, 2
_NO_STREAM = -1

_capsule_name = python_api("PyCapsule_GetName", c_char_p, py_object)


class _Versioned(ctypes.Structure):
    """`DLManagedTensorVersioned`."""

    _fields_ = (
        ("version", c_uint32 * 2),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", DLTensor),
    )


class DeviceArray(np.ndarray[Any, Any]):
    """The shape, strides and address of an array on a device. The host must not index it."""

    def __repr__(self) -> str:
        return f"<an array of shape {self.shape} on the GPU>"

    __str__ = __repr__


class Place(NamedTuple):
    """The device that holds a tensor."""

    backend: Registration
    ordinal: int


def device_of(source: Any) -> Place | None:
    """Returns where a tensor is, if it is on a device that some back end's kernels can use."""
    if isinstance(source, np.ndarray) or not hasattr(source, "__dlpack_device__"):
        return None
    kind, ordinal = map(int, source.__dlpack_device__())
    return next((Place(x, ordinal) for x in BACKENDS.values() if kind in x.dlpack_types), None)


def borrow(source: Any) -> tuple[Array, str]:
    """Returns a view of the bits of a tensor in the host's memory, and the name of its dtype."""
    if (place := device_of(source)) is not None:
        user = f'a launch built for the target "{place.backend.name}"'
        raise TypeError(f"it is on a GPU, which only {user} can use")
    if (kind := int(source.__dlpack_device__()[0])) not in (ffi.CPU, ffi.CUDA_HOST):
        raise TypeError(f"it is on DLPack device type {kind}, not on the CPU")
    return describe(source, np.ndarray)


def type_on_device(source: Any, place: Place) -> tuple[str, int]:
    """Returns the name of the dtype of a tensor that is on a device, and its rank."""
    # PyTorch exports only the tensors of the current device.
    with place.backend.device_class().open(place.ordinal).current():
        view, dtype = describe(source, DeviceArray, stream=_NO_STREAM)
    return dtype, view.ndim


def describe(source: Any, kind: type[A], **options: Any) -> tuple[A, str]:
    """Returns an array of some `kind` over a tensor on any device, and the name of its dtype."""
    try:
        capsule = source.__dlpack__(max_version=_VERSION, **options)
    except TypeError:  # The standard's way to find a producer from before version 1.
        capsule = source.__dlpack__(**options)
    name = _capsule_name(capsule)
    address = capsule_pointer(capsule, name)
    if name == b"dltensor_versioned":
        managed = _Versioned.from_address(address)
        major, minor = managed.version
        if major != _VERSION[0]:  # Another major version may lay the other fields out differently.
            raise TypeError(f"it uses DLPack {major}.{minor}, and only version 1 can be read")
        tensor, flags = managed.tensor, managed.flags
    elif name == b"dltensor":
        tensor, flags = DLTensor.from_address(address), 0
    else:
        raise TypeError(f"its __dlpack__ gave a capsule named {name!r}, which holds no tensor")
    if tensor.scalar is None or tensor.lanes != 1:
        raise TypeError(f"tir has no type for its DLPack code {tensor.code} of {tensor.bits} bits")
    # The capsule is left unconsumed, so it frees the tensor when the view lets go of it.
    bits = tensor.view(capsule, bool(flags & (_READ_ONLY | _IS_COPY)))
    return bits.view(kind), tensor.scalar.dtype
