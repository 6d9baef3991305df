"""Calls compiled code through a built-in function, since a call through ctypes takes 6 µs.

The function, trampoline.c, searches a list of *versions*. Each is an entry point with a pattern for
every argument. This module writes that list, and its structs mirror trampoline.h.
"""

import ctypes
import struct
from collections.abc import Callable, Iterator, Sequence
from ctypes import c_bool, c_int, c_int32, c_ssize_t, c_uint32, c_void_p, py_object
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import starmap
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy._core import _multiarray_umath  # pyright: ignore[reportAttributeAccessIssue]
from xdsl.ir import Attribute

from ...dialects.abi import ffi
from ...dialects.abi.signature import Parameter, Signature, is_array, returns_directly
from ...dialects.literals import find_scalar, numpy_dtype
from ...dialects.types import (
    is_scalar,
    is_strided,
    is_tensor,
    is_vector,
    scalar_of,
    shape_of,
    string,
)
from .abi import DLTensor, address_of, capsule_pointer, python_api, strides_of
from .entry import Entry
from .layouts import Order
from .loading import core_library, immortal, load, python_part

NUMPY_ABI = 0x02000000
"""The version of NumPy's ABI whose structs and table of functions python.h describes."""

_MAX_SLOTS, _MAX_RANK = 32, 8
_ANY_ORDER = -1
_ALIGNED, _WRITEABLE = 0x100, 0x400  # NumPy's flags of an array.
_FAST_WITH_KEYWORDS = 0x80 | 0x2  # CPython's `METH_FASTCALL | METH_KEYWORDS`.


@dataclass(frozen=True)
class Passed:
    """A template for the function's next parameter or, in a call's value, its next result."""

    kind: type | None = None
    """The exact class of the argument. By default it is `ndarray`, `str` or that of any number."""
    order: Order | None = None
    """The order of an array. By default it is compact, or any for a strided parameter."""


@dataclass(frozen=True)
class Constant:
    """A template for this very object, which the compiled function neither takes nor returns."""

    thing: object


@dataclass(frozen=True)
class Group:
    """A template for a tuple, with a template for each item."""

    items: Sequence["Template"]
    kind: type = tuple


Template = Passed | Constant | Group
"""How a Python argument or value maps to the parameters or results of a compiled function."""


class _Category(IntEnum):
    CONSTANT = 0
    TUPLE = 1
    ARRAY = 2
    BOOL = 3
    INT = 4
    FLOAT = 5
    ANY_NUMBER = 6
    STRING = 7


class _Pattern(ctypes.Structure):
    _fields_ = (
        ("type", py_object),
        ("object", py_object),
        ("category", c_int32),
        ("size", c_int32),
        ("dtype", c_uint32),
        ("order", c_int32),
        ("flags", c_uint32),
        ("same_type", c_uint32),
    )


class _Version(ctypes.Structure):
    _fields_ = (
        ("next", c_void_p),
        ("entry", ctypes.POINTER(c_void_p)),
        ("run", c_void_p),
        ("arguments", ctypes.POINTER(_Pattern)),
        ("value", ctypes.POINTER(_Pattern)),
        ("argument_count", c_int32),
        ("value_nodes", c_int32),
        ("returns_directly", c_bool),
    )


class _MethodDefinition(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", c_void_p),
        ("flags", c_int),
        ("doc", ctypes.c_char_p),
    )


_new_function = python_api("PyCFunction_NewEx", py_object, c_void_p, py_object, c_void_p)


def _numpy_api() -> int:
    """Returns the address of NumPy's table of C functions."""
    return capsule_pointer(_multiarray_umath._ARRAY_API, None)


@cache
def _definition() -> _MethodDefinition | None:
    """Sets the trampoline up, and returns its `PyMethodDef`.

    The result is None if this NumPy or CPython lays its objects out otherwise than python.h says.
    """
    abi_version = ctypes.PYFUNCTYPE(ctypes.c_uint).from_address(_numpy_api())  # The first entry.
    if abi_version() != NUMPY_ABI:
        return None
    matrix = np.zeros((5, 14), np.float32)[:, ::2]
    expected = DLTensor.compact(address_of(matrix), matrix.shape, find_scalar("float32"))
    expected.strides = (ctypes.c_int64 * 2)(*strides_of(matrix))
    prototype = ctypes.PYFUNCTYPE(c_bool, c_ssize_t, py_object, py_object, c_void_p, c_int)
    set_up = prototype(core_library()["set_up_trampoline"])
    header = object.__basicsize__
    if not set_up(header, matrix, matrix.dtype, ctypes.byref(expected), matrix.flags.num):
        return None
    return immortal(_MethodDefinition(b"call", core_library()["trampoline"], _FAST_WITH_KEYWORDS))


@cache
def _run_for_results() -> int:
    """Loads results.c, and returns the address of its function that makes a call."""
    library = load([python_part("results")], ndarray=np.ndarray)
    set_up = ctypes.PYFUNCTYPE(None, c_ssize_t, c_void_p)(library["set_up_results"])
    set_up(object.__basicsize__, _numpy_api())
    return library["run_for_results"]


class Trampoline(NamedTuple):
    """The versions of one function. This is the `self` of the built-in function.

    That function pickles as `getattr(self, "call")`, which `__reduce__` provides for.
    """

    first: bytearray
    """The address of the newest version."""
    fallback: Callable[..., Any]
    """The function that takes each call that no version matches."""
    kept: list[object]
    """The objects that the versions point to, which must stay alive."""

    @classmethod
    def falling_back_on(cls, fallback: Callable[..., Any]) -> "Trampoline":
        """Makes a trampoline that has no versions yet."""
        return cls(bytearray(struct.calcsize("P")), fallback, [])

    def function(self) -> Callable[..., Any]:
        """Returns the built-in function. It also finds the versions that are added later."""
        if (definition := _definition()) is None:
            return self.fallback
        return _new_function(ctypes.addressof(definition), self, None)

    def add(
        self, entry: Entry, arguments: Sequence[Template], value: Template | None = None
    ) -> None:
        """Sends the calls that match `arguments` to `entry`, if native code can make them.

        Without a `value`, such a call returns what `entry` does.
        """
        signature = entry.signature
        passed = (x for x in _preorder(arguments) if isinstance(x, Passed))
        pairs = list(zip(passed, signature.parameters, strict=True))
        if not (_definition() and _is_native(signature)) or any(starmap(_needs_copy, pairs)):
            return
        value = value or _plain_value(signature)
        parameter_patterns = starmap(_parameter_pattern, pairs)
        result_patterns = (_result_pattern(type, signature) for type in signature.results)
        try:
            patterns = _flatten(arguments, parameter_patterns)
            nodes = _flatten([value], result_patterns)
        except TypeError:  # NumPy has no bf16 unless ml_dtypes is installed.
            return
        direct = returns_directly(signature.results)
        is_none = isinstance(value, Constant) and value.thing is None
        run = None if is_none or (direct and isinstance(value, Passed)) else _run_for_results()
        counts = len(arguments), len(nodes)
        version = _Version(
            None, ctypes.pointer(entry.address), run, patterns, nodes, *counts, direct
        )
        self.kept.append((version, entry, arguments, value))
        (version.next,) = struct.unpack("P", self.first)
        self.first[:] = struct.pack("P", ctypes.addressof(version))

    def __reduce__(self) -> tuple[Any, ...]:
        return SimpleNamespace, (), {"call": self.fallback}


def fallback_of(function: Callable[..., Any]) -> Callable[..., Any]:
    """Returns the Python function behind a trampoline, or any other function as it is."""
    trampoline = getattr(function, "__self__", None)
    return trampoline.fallback if isinstance(trampoline, Trampoline) else function


def _is_native(signature: Signature) -> bool:
    """Returns whether the trampoline has room for a signature, and can convert its results."""
    types = [*(p.type for p in signature.parameters), *signature.results]
    is_small = len(types) <= _MAX_SLOTS and all(len(shape_of(t)) <= _MAX_RANK for t in types)
    return is_small and not any(is_vector(t) or t == string for t in signature.results)


def _needs_copy(argument: Passed, parameter: Parameter) -> bool:
    return argument.order not in (None, Order.COMPACT) and not is_strided(parameter.type)


def _plain_value(signature: Signature) -> Template:
    """Returns the template for a call whose value is None, its one result, or a tuple of all."""
    count = len(signature.results)
    if count == 0:
        return Constant(None)
    return Passed() if count == 1 else Group([Passed()] * count)


def _preorder(templates: Sequence[Template]) -> Iterator[Template]:
    for template in templates:
        yield template
        if isinstance(template, Group):
            yield from _preorder(template.items)


def _flatten(templates: Sequence[Template], passed: Iterator[_Pattern]) -> "ctypes.Array[_Pattern]":
    """Returns the patterns of some templates in preorder. `passed` has those of each `Passed`."""

    def pattern(template: Template) -> _Pattern:
        if isinstance(template, Constant):
            return _Pattern(category=_Category.CONSTANT, object=template.thing)
        if isinstance(template, Group):
            return _Pattern(template.kind, category=_Category.TUPLE, size=len(template.items))
        return next(passed)

    patterns = list(map(pattern, _preorder(templates)))
    return (_Pattern * len(patterns))(*patterns)


def _array_pattern(type: Attribute) -> _Pattern:
    scalar, rank = scalar_of(type), len(shape_of(type))
    return _Pattern(np.ndarray, numpy_dtype(scalar), _Category.ARRAY, rank, ffi.data_type(scalar))


def _parameter_pattern(argument: Passed, parameter: Parameter) -> _Pattern:
    type = parameter.type
    if is_array(type) or is_vector(type):
        pattern = _array_pattern(type)
        usual = _ANY_ORDER if is_strided(type) else Order.COMPACT
        pattern.order = usual if argument.order is None else argument.order
        pattern.flags = _ALIGNED | _WRITEABLE if parameter.written else _ALIGNED
    elif type == string:
        pattern = _Pattern(str, category=_Category.STRING)
    elif argument.kind is None or not is_scalar(type):
        pattern = _Pattern(category=_Category.ANY_NUMBER)
    elif scalar_of(type).is_float:
        pattern = _Pattern(category=_Category.FLOAT)
    else:
        pattern = _Pattern(category=_Category.BOOL if scalar_of(type).is_bool else _Category.INT)
    if argument.kind is not None:
        pattern.type = argument.kind
    return pattern


def _result_pattern(type: Attribute, signature: Signature) -> _Pattern:
    if not is_array(type):
        dtype = ffi.data_type(scalar_of(type)) if is_scalar(type) else 0
        return _Pattern(category=_Category.ANY_NUMBER, dtype=dtype)
    pattern = _array_pattern(type)
    if not is_tensor(type):  # A tensor is never returned as the argument itself.
        pattern.same_type = sum(1 << p.position for p in signature.parameters if p.type == type)
    return pattern
