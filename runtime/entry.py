"""Calls an entry point with any arguments that `arguments.bind` accepts."""

import ctypes
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from xdsl.ir import Attribute

from ..dialects.ffi import Tag, tag_of
from ..dialects.signature import Signature, returns_directly, tensor_for
from ..dialects.types import is_buffer, is_strided, is_vector, scalar_of, string
from .abi import Array, DLTensor, Tagged, address_of, strides_of
from .arguments import bind, from_array, to_bits, to_python
from .results import result_array
from .support import find_support, invoke


class _Arguments:
    def __init__(self) -> None:
        self.slots: list[Tagged] = []
        self._kept: list[object] = []

    def add_tensor(self, array: Array, type: Attribute) -> None:
        tensor = DLTensor.compact(address_of(array), array.shape, scalar_of(type))
        if is_strided(type):
            tensor.strides = (ctypes.c_int64 * array.ndim)(*strides_of(array))
        self._kept += [array, tensor]
        self.slots.append(Tagged(Tag.DLTENSOR, pointer=ctypes.addressof(tensor)))

    def add(self, value: Any, type: Attribute) -> None:
        if is_buffer(type):
            self.add_tensor(value, type)
        elif is_vector(type):
            self.add_tensor(to_bits(value, scalar_of(type)), type)
        elif type == string:
            self.slots.append(Tagged(Tag.C_STRING, pointer=ctypes.cast(value, ctypes.c_void_p)))
        else:
            field = "real" if isinstance(value, float) else "integer"
            self.slots.append(Tagged(tag_of(type), **{field: value}))


class _Allocation:
    """Memory that compiled code has handed over."""

    def __init__(self, owner: int):
        drop = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(find_support("__xdsl_tir_drop") or 0)
        weakref.finalize(self, drop, owner).atexit = False  # At exit, it may still be in use.


def _written_result(array: Array, type: Attribute, arguments: Sequence[Any]) -> Any:
    if is_buffer(type):
        owner, address, *layout = array.view(np.int64).tolist()
        shape, strides = layout[: len(layout) // 2], layout[len(layout) // 2 :]
        allocation = _Allocation(owner) if owner else None
        return result_array(allocation, address, shape, strides, scalar_of(type).size, arguments)
    lanes = from_array(array, scalar_of(type))
    return lanes if is_vector(type) else lanes[0]


class Entry:
    def __init__(self, address: int, signature: Signature):
        self._address, self.signature = address, signature

    def __call__(self, *given: Any) -> Any:
        with bind(self.signature, given) as values:
            return self.run(values)

    def run(self, values: Sequence[Any]) -> Any:
        """Takes what `bind` gives."""
        types, direct = self.signature.results, returns_directly(self.signature.results)
        arguments, result = _Arguments(), Tagged()
        for value, parameter in zip(values, self.signature.parameters, strict=True):
            arguments.add(value, parameter.type)
        tensors = [] if direct else list(map(tensor_for, types))
        outputs = [np.zeros(t.get_shape(), f"u{scalar_of(t).size}") for t in tensors]
        for output, type in zip(outputs, tensors, strict=True):
            arguments.add_tensor(output, type)
        slots = (Tagged * len(arguments.slots))(*arguments.slots)
        invoke(self._address, slots, result)
        written = [_written_result(x, t, values) for x, t in zip(outputs, types, strict=False)]
        return to_python(types, [result.number()] if direct else written)
