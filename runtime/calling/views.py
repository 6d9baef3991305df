"""Lends the arrays of the calls in progress to call-backs. views.c makes the views of them."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ...dialects.abi import ffi
from ...dialects.literals import numpy_dtype
from .abi import BY_TYPE_CODE, Array, bits_at

lenders: dict[int, "Lender"] = {}
"""The lender of each call in progress, on any thread."""

Memory = tuple[int, int, bool, Array]
"""The start and the end of an array, whether it is writeable, and bytes that keep it alive."""


class Lender:
    """A context inside which call-backs may get views of the arrays among some arguments."""

    __slots__ = ("_arguments", "memories")

    memories: tuple[Memory, ...]

    def __init__(self, arguments: Sequence[Any]):
        self._arguments = arguments

    def __enter__(self) -> None:
        lenders[id(self)] = self

    def __exit__(self, *exception: object) -> None:
        del lenders[id(self)]

    def __getattr__(self, name: str) -> tuple[Memory, ...]:
        """Sets `memories`, when a call-back first needs it."""
        if name != "memories":
            raise AttributeError(name)
        arrays = (x for x in self._arguments if isinstance(x, np.ndarray) and x.size)
        self.memories = tuple(map(_memory_of, arrays))
        return self.memories


def _memory_of(array: Array) -> Memory:
    (start, end), is_writeable = byte_bounds(array), array.flags.writeable
    memory = bits_at(start, (end - start,), 1, array, read_only=not is_writeable)
    return start, end, is_writeable, memory


@cache
def element_dtype(device: int, code_and_bits: int) -> np.dtype[Any]:
    """Returns the dtype for a `DLTensor`'s device and the first two bytes of its type."""
    scalar = BY_TYPE_CODE.get((code_and_bits & 0xFF, code_and_bits >> 8))
    if device != ffi.CPU or scalar is None:
        raise TypeError("a call-back can take only CPU tensors of tir's own types")
    return numpy_dtype(scalar)
