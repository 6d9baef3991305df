"""Finds the code that a kernel has for the types of some arguments, and calls it.

The first call with each combination of types comes here, which compiles a version if need be and
tells the trampoline about it. Native code makes the later calls, wherever it can.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...dialects.types import is_buffer
from ...runtime.calling.layouts import order_of
from ...runtime.calling.trampoline import Constant, Group, Passed, Template, Trampoline
from ...runtime.compiled import native_entry_of
from ..values.joins import Fixed, Form, Several
from ..values.promotion import Type
from .arguments import forms_of as forms_of
from .arguments import key_of
from .results import regroup

_INT64 = range(-(2**63), 2**63)


class Compiled(NamedTuple):
    """A function of a built module, and the form of the value that its results stand for."""

    function: Callable[..., Any]
    result: Form


class _Version(NamedTuple):
    forms: Several
    compiled: Compiled


class Specializations:
    """The compiled versions of one kernel. Each is made when a call first needs it."""

    def __init__(self, title: str, names: Sequence[str], compile: Callable[[Several], Compiled]):
        self._title, self._names, self._compile = title, names, compile
        self._by_forms: dict[Several, Compiled] = {}
        self._by_keys: dict[tuple[Hashable, ...], _Version] = {}
        self._trampoline = Trampoline.falling_back_on(self._dispatch)
        self.call = self._trampoline.function()
        """Takes one positional argument for each of the `names`."""

    def _dispatch(self, *arguments: Any) -> Any:
        forms, (function, result) = self._find(arguments) or self._learn(arguments)
        returned = function(*self._flattened(forms, arguments))
        return regroup(result, iter(returned if isinstance(returned, tuple) else [returned]))

    def _find(self, arguments: Sequence[Any]) -> _Version | None:
        try:
            return self._by_keys.get(tuple(map(key_of, arguments)))
        except (TypeError, BufferError):  # `forms_of` will say which argument is wrong.
            return None

    def _learn(self, arguments: Sequence[Any]) -> _Version:
        forms = forms_of(self._title, self._names, arguments)
        if (compiled := self._by_forms.get(forms)) is None:
            compiled = self._by_forms[forms] = self._compile(forms)
        taken = _argument_template(forms, tuple(arguments))
        entry, value = native_entry_of(compiled.function), _value_template(compiled.result)
        if entry and isinstance(taken, Group) and value:
            self._trampoline.add(entry, taken.items, value)
        version = self._by_keys[tuple(map(key_of, arguments))] = _Version(forms, compiled)
        return version

    def _flattened(self, forms: Several, arguments: Sequence[Any]) -> Iterator[Any]:
        for position, (form, argument) in enumerate(zip(forms.items, arguments, strict=True)):
            for x in _passed(form, argument):
                if type(x) is int and x not in _INT64:
                    raise OverflowError(
                        f"{self._title}: argument {position + 1} ({self._names[position]}): "
                        "this int is outside int64; pass a float, or an np.uint64 if it fits one"
                    )
                yield x


def _passed(form: Form, x: Any) -> Iterator[Any]:
    """The parts of an argument that are not compiled in."""
    if isinstance(form, Several):
        for item_form, item in zip(form.items, x, strict=True):
            yield from _passed(item_form, item)
    elif not isinstance(form, Fixed):
        yield x


def _group(items: Sequence[Template | None], kind: type = tuple) -> Group | None:
    known = [item for item in items if item is not None]
    return Group(known, kind) if len(known) == len(items) else None


def _argument_template(form: Form, x: Any) -> Template | None:
    """What matches the arguments that are like `x`, or None if Python code must convert them."""
    if isinstance(form, Several):
        return _group(list(map(_argument_template, form.items, x)), type(x))
    if not isinstance(form, Type):
        return Constant(x)
    if not is_buffer(form.type):
        return Passed(type(x))
    return Passed(type(x), order_of(x)) if isinstance(x, np.ndarray) else None


def _value_template(form: Form) -> Template | None:
    """How native code builds a value of this form, or None if `regroup` must."""
    if isinstance(form, Several):
        return _group(list(map(_value_template, form.items))) if form.kind is tuple else None
    if isinstance(form, Fixed):
        return Constant(form.thing)
    return Passed() if isinstance(form, Type) else None
