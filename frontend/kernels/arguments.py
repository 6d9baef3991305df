"""What a kernel is compiled for, given the values that it is called with."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ...dialects.literals import find_scalar
from ...dialects.types import element_type, is_strided, shape_of, string
from ...runtime.calling import dlpack
from ...runtime.calling.layouts import Order, order_of
from ...runtime.calling.subclasses import overridden_name, require_plain_array
from ..values.arrays import buffer_type, strided_type
from ..values.joins import Fixed, Form, Several
from ..values.promotion import Type, describe, is_number, type_of
from .source import is_kernel


def _array_form(dtype: str, rank: int, order: Order) -> Type:
    compact = buffer_type([None] * rank, find_scalar(dtype).type)
    return Type(compact if order == Order.COMPACT else strided_type(compact, order.strides(rank)))


def _tensor_traits(tensor: Any) -> tuple[str, int, Order]:
    """The dtype, rank and order of a DLPack tensor. Code for a GPU takes only compact ones."""
    if (gpu := dlpack.gpu_of(tensor)) is not None:
        return *dlpack.type_on_gpu(tensor, gpu), Order.COMPACT
    view, dtype = dlpack.borrow(tensor)
    return dtype, view.ndim, order_of(view)


def _require_plain_number(x: Any) -> None:
    """Even NumPy treats an instance of a subclass of `int` or `float` otherwise than its value."""
    if isinstance(x, np.generic):
        plain, spelling = x.dtype.type, f"np.{x.dtype.name}"
    else:
        plain = next(kind for kind in (bool, int, float) if isinstance(x, kind))
        spelling = plain.__name__
    if type(x) is not plain:
        name = type(x).__name__
        raise TypeError(f"{name} is a subclass of {spelling}; pass {spelling}(x)")


def _require_plain_tuple(kind: type) -> None:
    """An instance of a named tuple holds nothing but its items. Another subclass may hold more."""
    is_named = kind.__bases__ == (tuple,) and hasattr(kind, "_fields")
    if kind is not tuple and not is_named:
        raise TypeError(f"{kind.__name__} is a subclass of tuple; pass tuple(x)")
    if name := overridden_name(kind, tuple):
        raise TypeError(f"{kind.__name__} overrides {name} of tuple; pass tuple(x)")


def _form(x: Any) -> Form:
    if isinstance(x, np.ndarray):
        require_plain_array(x)
        return _array_form(x.dtype.name, x.ndim, order_of(x))
    if x is None or isinstance(x, type | np.dtype) or is_kernel(x):
        return Fixed(x)
    if is_number(x):
        _require_plain_number(x)
        return type_of(x)
    if hasattr(x, "__dlpack__"):
        return _array_form(*_tensor_traits(x))
    if isinstance(x, tuple):
        _require_plain_tuple(type(x))
        return Several(tuple(map(_form, x)), type(x))
    if isinstance(x, str):
        return Type(string)
    raise TypeError(f"expected an array, a number, a str or a tuple, got {describe(x)}")


def forms_of(title: str, names: Sequence[str], arguments: Sequence[Any]) -> Several:
    """The forms of the arguments of the kernel `title`, whose parameters have these `names`."""
    forms: list[Form] = []
    for position, (name, argument) in enumerate(zip(names, arguments, strict=True), 1):
        try:
            forms.append(_form(argument))
        except (TypeError, BufferError) as error:
            raise TypeError(f"{title}: argument {position} ({name}): {error}") from None
    return Several(tuple(forms))


def key_of(x: Any) -> Hashable:
    """Equal only for arguments of one class and one form, and quicker to find than the form."""
    if isinstance(x, np.ndarray):
        return type(x), x.dtype, x.ndim, order_of(x)
    if isinstance(x, tuple):
        return type(x), *map(key_of, x)
    if is_number(x) or isinstance(x, str):
        return type(x)
    if isinstance(x, type) or not hasattr(x, "__dlpack__"):
        return _form(x)
    if dlpack.gpu_of(x) is not None and hasattr(x, "dtype") and hasattr(x, "ndim"):
        return type(x), str(x.dtype), x.ndim
    return type(x), *_tensor_traits(x)


def compact(forms: Several) -> Several:
    """The same forms, but with a compact layout for every array."""

    def item(form: Form) -> Form:
        if isinstance(form, Type) and is_strided(form.type):
            return Type(buffer_type(shape_of(form.type), element_type(form.type)))
        return compact(form) if isinstance(form, Several) else form

    return Several(tuple(map(item, forms.items)), forms.kind)
