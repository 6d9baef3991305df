"""Finds the code that a kernel has for the types of some arguments, and calls it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...dialects.literals import find_scalar
from ...dialects.types import is_buffer, string
from ...runtime import dlpack
from ...runtime.trampoline import falling_back_on
from ..arrays import buffer_type
from ..joins import Fixed, Form, Several, types_of
from ..promotion import Type, describe, is_number, type_of
from .source import is_kernel


def _form(x: Any) -> Form:
    """What a kernel is compiled for, of one argument."""
    if isinstance(x, np.ndarray):
        return Type(buffer_type([None] * x.ndim, find_scalar(x.dtype.name).type))
    if hasattr(x, "__dlpack__"):
        dtype, rank = dlpack.type_of(x)
        return Type(buffer_type([None] * rank, find_scalar(dtype).type))
    if isinstance(x, tuple):
        return Several(tuple(map(_form, x)))
    if isinstance(x, str):
        return Type(string)
    if x is None or isinstance(x, type | np.dtype) or is_kernel(x):
        return Fixed(x)
    if not is_number(x):
        raise TypeError(f"expected an array, a number, a str or a tuple, got {describe(x)}")
    return type_of(x)


def _key(x: Any) -> object:
    """Equal for arguments of equal forms, and quicker to find."""
    if type(x) is np.ndarray:
        return x.dtype, x.ndim
    if is_number(x):
        return type(x)
    is_tensor = all(hasattr(x, name) for name in ("__dlpack__", "dtype", "ndim"))
    return (type(x), str(x.dtype), x.ndim) if is_tensor else _form(x)


def _passed(form: Form, x: Any) -> list[Any]:
    """The parts of an argument that are not compiled in."""
    if isinstance(form, Several):
        return [part for pair in zip(form.items, x, strict=True) for part in _passed(*pair)]
    return [] if isinstance(form, Fixed) else [x]


def _regroup(form: Form, results: list[Any]) -> Any:
    if isinstance(form, Several):
        return tuple(_regroup(item, results) for item in form.items)
    return form.thing if isinstance(form, Fixed) else results.pop(0)


def forms_of(title: str, names: Sequence[str], arguments: Sequence[Any]) -> Several:
    """The forms of the arguments of the kernel `title`, whose parameters have these `names`."""
    forms: list[Form] = []
    for position, (name, argument) in enumerate(zip(names, arguments, strict=True), 1):
        try:
            forms.append(_form(argument))
        except TypeError as error:
            raise TypeError(f"{title}: argument {position} ({name}): {error}") from None
    return Several(tuple(forms))


class Compiled(NamedTuple):
    """A function of a built module, and the form of the value that its results stand for."""

    function: Callable[..., Any]
    result: Form


Bind = Callable[[Sequence[Any], dict[str, Any]], Sequence[Any]]
"""Takes the positional and keyword arguments of a call, and gives a value for each parameter."""


class Specializations:
    """The compiled versions of one kernel. Each is made when a call first needs it."""

    def __init__(
        self,
        title: str,
        names: Sequence[str],
        compile: Callable[[Several], Compiled],
        bind: Bind | None = None,
    ):
        self._title, self._names, self._compile, self._bind = title, names, compile, bind
        self._known: dict[tuple[object, ...], Callable[..., Any]] = {}
        self.call: Callable[..., Any] = self._dispatch
        """Takes one positional argument for each of the `names`. Other calls go through `bind`."""

    def _dispatch(self, *given: Any, **keywords: Any) -> Any:
        arguments: Sequence[Any] = given
        if keywords or len(given) != len(self._names):
            if self._bind is None:
                raise TypeError(f"{self._title} takes {len(self._names)} arguments, by position")
            arguments = self._bind(given, keywords)
        if (function := self._find(arguments)) is None:
            function = self._specialize(forms_of(self._title, self._names, arguments))
            self._known[tuple(map(_key, arguments))] = function
        return function(*arguments)

    def _find(self, arguments: Sequence[Any]) -> Callable[..., Any] | None:
        try:
            return self._known.get(tuple(map(_key, arguments)))
        except TypeError:  # Compiling will say which argument is wrong.
            return None

    def _specialize(self, forms: Several) -> Callable[..., Any]:
        function, result = self._compile(forms)
        is_flat = all(isinstance(form, Type) for form in forms.items)
        if is_flat and (isinstance(result, Type) or result == Fixed(None)):
            if all(map(is_buffer, types_of(forms))):
                # Compiled code checks dtypes and ranks itself, far faster than we can look them up.
                self.call = falling_back_on(function, self._dispatch)
            return function

        def adapted(*given: Any) -> Any:
            returned = function(*_passed(forms, given))
            return _regroup(result, list(returned) if isinstance(returned, tuple) else [returned])

        return adapted
