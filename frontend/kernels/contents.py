"""Decides what must stay the same about an outside object for compiled code to remain valid.

An object is one of three kinds:

- A *value*, such as a number or a tuple of strings, cannot change. An equal one is as good.
- A *singleton*, such as a module, a class or a function, matters by its identity.
- Any other, such as a list, an array or an instance, matters by what is read from it.
"""

import sys
from array import array
from collections import OrderedDict, defaultdict, deque
from dataclasses import fields, is_dataclass
from enum import Enum
from types import (
    BuiltinMethodType,
    MappingProxyType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any

import numpy as np
from xdsl.ir import Attribute

from ...runtime.calling.guards import SHOWN_BY_REPR
from ..values.errors import Unsupported
from ..values.promotion import describe
from .source import KernelBase

_PACKAGE = __name__.rpartition(".frontend")[0] + "."

_VALUES = (int, float, complex, str, bytes, np.generic, np.dtype, *SHOWN_BY_REPR)
_SINGLETONS = (type(None), type(...), type, Enum, np.finfo, np.iinfo, Attribute)
_SEQUENCES = (tuple, list, set, frozenset, deque, bytearray, array)
_MAPPINGS = (dict, OrderedDict, defaultdict, MappingProxyType)
_UNDERSTOOD = (object, SimpleNamespace, np.ndarray, np.memmap, *_SEQUENCES, *_MAPPINGS)

_OPERATORS = (
    "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor "
    "eq ne lt le gt ge neg pos abs invert bool int float complex index round trunc floor ceil "
    "len iter reversed contains getitem array format"
)
_SPECIAL_METHODS = frozenset(
    f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r")
)
"""The methods through which an operator, a loop or a pure function can look into an object."""


def is_bound_method(x: object) -> bool:
    """Returns whether `x` is a method that is bound to an object, in Python or in C."""
    if isinstance(x, BuiltinMethodType | MethodWrapperType):
        return not isinstance(x.__self__, ModuleType | None)
    return type(x) is MethodType


def is_singleton(x: object) -> bool:
    """Returns whether `x` matters by its identity."""
    if isinstance(x, _SINGLETONS):
        return True
    # A module or a kernel that was unpickled by value is a new object for each task of a worker.
    if isinstance(x, ModuleType):
        return sys.modules.get(getattr(x, "__name__", "")) is x
    if isinstance(x, KernelBase):
        return x.origin is None
    if str(type(x).__module__).startswith(_PACKAGE):
        return not isinstance(x, tuple)
    is_function = callable(x) and isinstance(type(x).__call__, WrapperDescriptorType)
    return is_function and not is_bound_method(x)


def is_value(x: object) -> bool:
    """Returns whether `x` is a value, which may hold singletons, or a singleton itself."""
    if type(x) is tuple:
        return all(map(is_value, x))
    if type(x) is slice:
        return is_value((x.start, x.stop, x.step))
    return (isinstance(x, _VALUES) and not isinstance(x, np.void)) or is_singleton(x)


def is_container(x: object) -> bool:
    """Returns whether `x` is an array, or a sequence or mapping of the standard library."""
    return isinstance(x, (np.ndarray, *_SEQUENCES, *_MAPPINGS))


def is_plain(x: object) -> bool:
    """Returns whether `x` is made of lists, tuples and values, which native code can compare."""
    return all(map(is_plain, x)) if type(x) is list or type(x) is tuple else is_value(x)


def copy_of_plain(x: Any) -> Any:
    """Copies the lists in a plain object, so that a later change to them can be seen."""
    if is_value(x):
        return x
    return type(x)(map(copy_of_plain, x))


def require_checkable(x: object) -> None:
    """Refuses an object whose operators run code that may depend on anything."""
    for kind in type(x).__mro__:
        if kind in _UNDERSTOOD:
            continue
        for name in sorted(_SPECIAL_METHODS.intersection(vars(kind))):
            code = getattr(vars(kind)[name], "__code__", None)
            is_generated = code is not None and code.co_filename == "<string>"
            if not (is_dataclass(kind) and is_generated):
                raise Unsupported(
                    f"{describe(x)} as a whole, since it cannot tell when the result of its "
                    f"{name} changes; read its attributes or items, or pass it a number or an array"
                )


def content(x: Any) -> Any:
    """Returns a snapshot that differs whenever anything does that an operator could find in `x`."""
    if is_value(x):
        return x
    require_checkable(x)
    if isinstance(x, np.ndarray):
        items = content(x.tolist()) if x.dtype.hasobject else x.tobytes()
        return type(x), x.dtype, x.shape, items
    if isinstance(x, _SEQUENCES):
        return type(x), *map(content, x)
    if isinstance(x, _MAPPINGS):
        return type(x), *map(content, x.items())
    if isinstance(x, SimpleNamespace):
        return type(x), content(vars(x))
    if is_dataclass(x):
        return type(x), *(content(getattr(x, field.name)) for field in fields(x))
    return x, str(x), repr(x)  # It equals only itself, but a message may show it.
