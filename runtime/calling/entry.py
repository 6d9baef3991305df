"""Calls an entry point through ctypes, with arguments that Python code has converted."""

import ctypes
import weakref
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from xdsl.ir import Attribute

from ...dialects.abi.ffi import SYMBOL_PREFIX, Tag, tag_of
from ...dialects.abi.signature import Signature, is_array, returns_directly, tensor_for
from ...dialects.types import is_strided, is_vector, scalar_of, string
from .abi import Array, DLTensor, Tagged, address_of, strides_of
from .arguments import Placed, from_array, to_bits
from .errors import Deferred
from .jit import Library
from .library import function_address, invoke
from .results import Returned, to_python


class _Arguments:
    """The tagged arguments of an entry point, and the objects that they point into."""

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
        if is_array(type):
            self.add_tensor(value, type)
        elif is_vector(type):
            self.add_tensor(to_bits(value, scalar_of(type)), type)
        elif type == string:
            self.slots.append(Tagged(Tag.C_STRING, pointer=ctypes.cast(value, ctypes.c_void_p)))
        elif isinstance(value, float):
            self.slots.append(Tagged(tag_of(type), real=value))
        else:
            self.slots.append(Tagged(tag_of(type), integer=value))


@cache
def _drop_function() -> Callable[[int], None]:
    return ctypes.CFUNCTYPE(None, ctypes.c_void_p)(function_address("drop"))


def _drop_owner(words: Array) -> None:
    """Releases the reference that came with a memref result, which is its first word."""
    _drop_function()(int(words[0]))


class _Output:
    """The tensor that a result is written to.

    For a memref, this holds the reference to its owner from the moment that it is written. So the
    memory is freed whatever exception may come before an array is made of it.
    """

    def __init__(self, type: Attribute):
        self._type, self.tensor = type, tensor_for(type)
        self.words = np.zeros(self.tensor.get_shape(), f"u{scalar_of(self.tensor).size}")
        if is_array(type):
            finalizer = weakref.finalize(self, _drop_owner, self.words)
            finalizer.atexit = False  # At exit, the memory may still be in use.

    def value(self) -> Any:
        """Returns the result that was written, in the form that `to_python` takes."""
        if is_array(self._type):
            owner, address, *axes = self.words.view(np.int64).tolist()
            rank = len(axes) // 2
            return Returned(self if owner else None, address, axes[:rank], axes[rank:])
        lanes = from_array(self.words, scalar_of(self._type))
        return lanes if is_vector(self._type) else lanes[0]


class Entry:
    """The entry point of one compiled function, at an address in a loaded library."""

    def __init__(self, signature: Signature, library: Library, complete: Callable[[], Library]):
        """`complete` returns a library that also has the code that a first build leaves out."""
        self.signature, self._complete = signature, complete
        self._libraries = [library]  # They keep the code mapped, which other threads may be in.
        self.address = ctypes.c_void_p(library[SYMBOL_PREFIX + signature.name])
        """The address of the code. The trampoline reads it at each call, since it may change."""

    def run(self, values: Sequence[Any], buffers: Sequence[Placed] = ()) -> Any:
        """Calls the function with what `laid_out` yields.

        A result may be a view of one of the `buffers`.
        """
        types, direct = self.signature.results, returns_directly(self.signature.results)
        arguments, result = _Arguments(), Tagged()
        for value, parameter in zip(values, self.signature.parameters, strict=True):
            arguments.add(value, parameter.type)
        outputs = [] if direct else list(map(_Output, types))
        for output in outputs:
            arguments.add_tensor(output.words, output.tensor)
        slots = (Tagged * len(arguments.slots))(*arguments.slots)
        if not self._accepts(slots, result):
            self._switch_to(self._complete())
            invoke(self.address, slots, result)
        results = [result.number()] if direct else [output.value() for output in outputs]
        return to_python(types, results, buffers)

    def _accepts(self, slots: "ctypes.Array[Tagged]", result: Tagged) -> bool:
        """Makes the call, or returns False if there is no code yet for these arguments."""
        try:
            invoke(self.address, slots, result)
        except Deferred:
            return False
        return True

    def _switch_to(self, library: Library) -> None:
        self._libraries.append(library)
        self.address.value = library[SYMBOL_PREFIX + self.signature.name]
