"""Checks the Python arguments of a call, in the same words for every engine.

A scalar becomes a number of its type, a vector a tuple, a handle an address and a string `bytes`.
A buffer or a tensor becomes an aligned array of its layout: the caller's own if it is one, or else
a copy.
"""

import ctypes
import math
import numbers
from collections.abc import Container, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

import numpy as np
from xdsl.ir import Attribute

from ...dialects import literals
from ...dialects.abi.signature import Parameter, Signature
from ...dialects.limits import MAX_EXTENT
from ...dialects.scalars import Number, Scalar
from ...dialects.traits import count_with_noun
from ...dialects.types import (
    handle,
    is_buffer,
    is_tensor,
    is_vector,
    lanes_of,
    scalar_of,
    shape_of,
    string,
)
from . import dlpack
from .abi import Array
from .copies import copied
from .layouts import fits
from .subclasses import require_plain_array
from .views import Lender


def require_count(signature: Signature, given: Sequence[Any]) -> None:
    """Raises `TypeError` unless there is one argument for each parameter."""
    if len(given) != len(signature.parameters):
        takes = count_with_noun(len(signature.parameters), "argument")
        raise TypeError(f"{signature.name} takes {takes}, got {len(given)}")


@contextmanager
def blaming_parameter(signature: Signature, parameter: Parameter) -> Iterator[None]:
    """Adds the names of the function and the parameter to an error that is raised inside."""
    try:
        yield
    except (TypeError, ValueError, BufferError) as error:
        kind = ValueError if isinstance(error, ValueError) else TypeError
        raise kind(f"{signature.name}: {parameter}: {error}") from None


class Placed(NamedTuple):
    """A buffer argument during a call."""

    type: Attribute
    given: object
    """The object that the caller passed."""
    view: Array
    """An array over that object's elements."""
    used: Array
    """The array that the function works on: `view`, or a copy of it."""


def convert(signature: Signature, given: Sequence[Any], kept: Container[int] = ()) -> list[Any]:
    """Checks and converts the arguments, apart from the layouts of arrays.

    The arguments at the positions `kept` are left as they are.
    """
    require_count(signature, given)
    values = list(given)
    for parameter in signature.parameters:
        if parameter.position not in kept:
            with blaming_parameter(signature, parameter):
                values[parameter.position] = _convert(given[parameter.position], parameter)
    return values


@contextmanager
def laid_out(
    signature: Signature, values: Sequence[Any], kept: Container[int] = ()
) -> Iterator[list[Any]]:
    """Yields converted arguments, with a copy for each array that lacks its memref's layout.

    On exit, what the function has changed in a copy is written back.
    """
    buffers = (p for p in signature.parameters if is_buffer(p.type) and p.position not in kept)
    views, used = {p: values[p.position] for p in buffers}, list(values)
    with copied(signature.name, views) as copies:
        for parameter, copy in copies.items():
            used[parameter.position] = copy
        with Lender([used[p.position] for p in views]):
            yield used


def bind(
    signature: Signature, given: Sequence[Any], kept: Container[int] = ()
) -> AbstractContextManager[list[Any]]:
    """Converts the arguments and lays them out, as `convert` and `laid_out` do."""
    return laid_out(signature, convert(signature, given, kept), kept)


def _convert(argument: Any, parameter: Parameter) -> Any:
    type = parameter.type
    if is_buffer(type):
        return _buffer(argument, type, parameter.written)
    if is_tensor(type):
        array = _buffer(argument, type, written=False)
        return array if fits(array, type) else array.astype(array.dtype.newbyteorder("="), "C")
    if is_vector(type):
        return _vector(argument, type)
    if type == string:
        return _string(argument)
    return _handle(argument) if type == handle else to_scalar(argument, scalar_of(type))


def _describe(argument: object) -> str:
    if isinstance(argument, np.ndarray):
        return f"an array of {argument.dtype.name} with shape {argument.shape}"
    return f"a value of type {type(argument).__name__}"


def to_scalar(argument: Any, scalar: Scalar) -> Number:
    """Converts a Python or NumPy number to a scalar type, or raises `TypeError` or `ValueError`."""
    value = argument.value if isinstance(argument, literals.Literal) else argument
    if isinstance(value, np.ndarray):
        require_plain_array(value)
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = float(value) if value.dtype == np.longdouble else value.item()
    if not isinstance(value, (numbers.Integral, float) if scalar.is_float else numbers.Integral):
        raise TypeError(f"expected a scalar {scalar}, got {_describe(argument)}")
    if isinstance(value, float) and math.isnan(value) and scalar.bits < 64:
        # A NaN is narrowed as the hardware does it: made quiet, with the top of its payload.
        return scalar.from_bits(scalar.to_bits(value) | 1 << (scalar.precision - 2))
    return literals.fit(value, scalar)


def _vector(argument: Any, type: Attribute) -> tuple[Number, ...]:
    scalar = scalar_of(type)
    if isinstance(argument, list | tuple):
        if len(argument) != lanes_of(type):
            raise ValueError(
                f"expected the lanes of a {type}, got {count_with_noun(len(argument), 'value')}"
            )
        return tuple(to_scalar(lane, scalar) for lane in argument)
    return from_array(_buffer(argument, type, written=False), scalar)


def _string(argument: Any) -> bytes:
    if not isinstance(argument, str):
        raise TypeError(f"expected a str, got {_describe(argument)}")
    if "\0" in argument:
        raise ValueError("a C string cannot hold a NUL character")
    return argument.encode()


def _handle(argument: Any) -> int:
    address = argument.value if isinstance(argument, ctypes.c_void_p) else argument
    if not isinstance(address, numbers.Integral | None):
        raise TypeError(f"expected an address, a c_void_p or None, got {_describe(argument)}")
    if not -(2**63) <= int(address or 0) < 2**64:
        raise ValueError(f"{address} is not an address")
    return int(address or 0) % 2**64


def _buffer(argument: Any, type: Attribute, written: bool) -> Array:
    if isinstance(argument, np.ndarray):
        require_plain_array(argument)
        array, dtype = np.asarray(argument), argument.dtype.name
    elif hasattr(argument, "__dlpack__") and not isinstance(argument, np.generic):
        array, dtype = dlpack.borrow(argument)
    else:
        raise TypeError(f"expected an array for {type}, got {_describe(argument)}")
    check_array(array, dtype, type, written)
    return array


def check_array(array: Array, dtype: str, type: Attribute, written: bool) -> None:
    """Raises unless an array has the dtype and the shape of `type`, and is writable if need be.

    `dtype` is passed apart because a DLPack tensor may have one that NumPy lacks.
    """
    shape, wanted = shape_of(type), scalar_of(type).dtype
    if dtype != wanted:
        raise TypeError(f"expected an array of {wanted} for {type}, got one of {dtype}")
    if array.ndim != len(shape):
        raise TypeError(f"expected rank {len(shape)} for {type}, got the shape {array.shape}")
    pairs = zip(array.shape, shape, strict=True)
    if any(have > MAX_EXTENT if want is None else have != want for have, want in pairs):
        raise ValueError(f"the shape {array.shape} does not fit {type}")
    if written and not array.flags.writeable:
        raise ValueError("the function writes this array, but it is read-only")


def from_array(array: Array, scalar: Scalar) -> tuple[Number, ...]:
    """Returns the elements of an array in C order, reading their bits as values of `scalar`."""
    bits = array.view(f"{array.dtype.byteorder}u{scalar.size}").ravel().tolist()
    return tuple(b != 0 if scalar.is_bool else scalar.from_bits(b) for b in bits)


def to_bits(lanes: Sequence[Number], scalar: Scalar) -> Array:
    """Returns the bits of some numbers, as an array of unsigned ints of the same size."""
    return np.array([scalar.to_bits(lane) for lane in lanes], f"u{scalar.size}")
