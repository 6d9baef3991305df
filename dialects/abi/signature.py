"""Describes what a caller needs to know of a public function, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import MemRefType, i64
from xdsl.ir import Attribute

from ..types import element_type, is_buffer, is_tensor, is_vector, shape_of


@dataclass(frozen=True)
class Parameter:
    """One parameter of a function. `written` says whether the function may write to the buffer."""

    position: int
    name: str | None
    type: Attribute
    written: bool = False

    def __str__(self) -> str:
        return f"argument {self.position + 1}" + (f" ({self.name})" if self.name else "")


@dataclass(frozen=True)
class Signature:
    """The name, parameters and result types of a public function."""

    name: str
    parameters: tuple[Parameter, ...]
    results: tuple[Attribute, ...]


def is_array(type: Attribute) -> bool:
    """Returns whether `type` is a memref or a tensor, which a caller sees as an array."""
    return is_buffer(type) or is_tensor(type)


def returns_directly(results: Sequence[Attribute]) -> bool:
    """Returns whether an entry point puts these results in its result slot, not in tensors."""
    return len(results) == 1 and not (is_vector(results[0]) or is_array(results[0]))


def tensor_for(value_type: Attribute) -> MemRefType:
    """Returns the type of the tensor in which an entry point takes a vector or gives a result.

    The one for an array holds its owner, its first element's address, its extents and its strides.
    """
    if is_array(value_type):
        return MemRefType(i64, [2 + 2 * len(shape_of(value_type))])
    return MemRefType(element_type(value_type), [n or 1 for n in shape_of(value_type)])
