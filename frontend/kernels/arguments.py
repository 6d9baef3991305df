"""Finds the forms of a call's arguments, which are what a kernel is specialised for."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ...dialects.literals import find_scalar
from ...dialects.types import element_type, is_strided, shape_of, string
from ...runtime.calling import dlpack
from ...runtime.calling.layouts import Order, order_of
from ...runtime.calling.subclasses import overridden_name, require_plain_array
from ..values.arrays import buffer_type, strided_type
from ..values.joins import ConstantForm, Form, TupleForm
from ..values.promotion import Type, describe, is_constant_number, number_type_of
from .source import is_kernel


def _array_form(dtype: str, rank: int, order: Order) -> Type:
    compact = buffer_type([None] * rank, find_scalar(dtype).type)
    return Type(compact if order == Order.COMPACT else strided_type(compact, order.strides(rank)))


def _tensor_traits(tensor: Any) -> tuple[str, int, Order]:
    """Returns the dtype, rank and order of a DLPack tensor. One on a device must be compact."""
    if (device := dlpack.device_of(tensor)) is not None:
        return *dlpack.type_on_device(tensor, device), Order.COMPACT
    view, dtype = dlpack.borrow(tensor)
    return dtype, view.ndim, order_of(view)


def _require_plain_number(x: Any) -> None:
    """Refuses an instance of a number's subclass, which even NumPy does not treat as its value."""
    if isinstance(x, np.generic):
        plain, spelling = x.dtype.type, f"np.{x.dtype.name}"
    else:
        plain = next(kind for kind in (bool, int, float) if isinstance(x, kind))
        spelling = plain.__name__
    if type(x) is not plain:
        name = type(x).__name__
        raise TypeError(f"{name} is a subclass of {spelling}; pass {spelling}(x)")


def _require_plain_tuple(kind: type) -> None:
    """Refuses a subclass of tuple, unless it is a named tuple, which holds only its items."""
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
        return ConstantForm(x)
    if is_constant_number(x):
        _require_plain_number(x)
        return number_type_of(x)
    if hasattr(x, "__dlpack__"):
        return _array_form(*_tensor_traits(x))
    if isinstance(x, tuple):
        _require_plain_tuple(type(x))
        return TupleForm(tuple(map(_form, x)), type(x))
    if isinstance(x, str):
        return Type(string)
    raise TypeError(f"expected an array, a number, a str or a tuple, got {describe(x)}")


def forms_of(title: str, names: Sequence[str], arguments: Sequence[Any]) -> TupleForm:
    """Returns the forms of a call's arguments. Errors give the kernel's `title` and a name."""
    forms: list[Form] = []
    for position, (name, argument) in enumerate(zip(names, arguments, strict=True), 1):
        try:
            forms.append(_form(argument))
        except (TypeError, BufferError) as error:
            raise TypeError(f"{title}: argument {position} ({name}): {error}") from None
    return TupleForm(tuple(forms))


def key_of(x: Any) -> Hashable:
    """Returns a key that is equal only for arguments of one class and one form.

    It is quicker to find than the form itself.
    """
    if isinstance(x, np.ndarray):
        return type(x), x.dtype, x.ndim, order_of(x)
    if isinstance(x, tuple):
        return type(x), *map(key_of, x)
    if is_constant_number(x) or isinstance(x, str):
        return type(x)
    if isinstance(x, type) or not hasattr(x, "__dlpack__"):
        return _form(x)
    if dlpack.device_of(x) is not None and hasattr(x, "dtype") and hasattr(x, "ndim"):
        return type(x), str(x.dtype), x.ndim
    return type(x), *_tensor_traits(x)


def compact(forms: TupleForm) -> TupleForm:
    """Returns the same forms, but with a compact layout for every array."""

    def item(form: Form) -> Form:
        if isinstance(form, Type) and is_strided(form.type):
            return Type(buffer_type(shape_of(form.type), element_type(form.type)))
        return compact(form) if isinstance(form, TupleForm) else form

    return TupleForm(tuple(map(item, forms.items)), forms.kind)
