"""Finds the code that a kernel has for the types of some arguments, and calls it.

The first call with each combination of types comes here, which finds or compiles its code and
tells the trampoline about it. Native code makes the later calls, wherever it can.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...dialects.types import is_buffer
from ...runtime.calling.layouts import order_of
from ...runtime.calling.trampoline import Constant, Group, Passed, Template, Trampoline
from ...runtime.compiled import native_entry_of
from ..values.joins import ConstantForm, Form, TupleForm
from ..values.promotion import Type
from .arguments import forms_of, key_of
from .results import regroup

_INT64 = range(-(2**63), 2**63)


class Compiled(NamedTuple):
    """A function of a built module, and the form of the value that its results stand for."""

    function: Callable[..., Any]
    result: Form


class _Specialization(NamedTuple):
    """The code for one combination of argument types, with the forms of those arguments."""

    forms: TupleForm
    compiled: Compiled


class Specializations:
    """The code that a kernel has for each combination of argument types, made on first need."""

    def __init__(self, title: str, names: Sequence[str], compile: Callable[[TupleForm], Compiled]):
        self._title, self._names, self._compile = title, names, compile
        self._by_forms: dict[TupleForm, Compiled] = {}
        self._by_keys: dict[tuple[Hashable, ...], _Specialization] = {}
        self._trampoline = Trampoline.falling_back_on(self._dispatch)
        self.call = self._trampoline.function()
        """The function to call, which takes one positional argument for each of the `names`."""

    def _dispatch(self, *arguments: Any) -> Any:
        """Makes a call that the trampoline cannot make by itself."""
        forms, (function, result) = self._find(arguments) or self._specialize(arguments)
        returned = function(*self._flattened(forms, arguments))
        return regroup(result, iter(returned if isinstance(returned, tuple) else [returned]))

    def _find(self, arguments: Sequence[Any]) -> _Specialization | None:
        try:
            return self._by_keys.get(tuple(map(key_of, arguments)))
        except (TypeError, BufferError):  # `forms_of` will say which argument is wrong.
            return None

    def _specialize(self, arguments: Sequence[Any]) -> _Specialization:
        """Finds or compiles the code for new argument types, and tells the trampoline if it can."""
        forms = forms_of(self._title, self._names, arguments)
        if (compiled := self._by_forms.get(forms)) is None:
            compiled = self._by_forms[forms] = self._compile(forms)
        taken = _argument_template(forms, tuple(arguments))
        entry, value = native_entry_of(compiled.function), _value_template(compiled.result)
        if entry and isinstance(taken, Group) and value:
            self._trampoline.add(entry, taken.items, value)
        specialization = self._by_keys[tuple(map(key_of, arguments))] = _Specialization(
            forms, compiled
        )
        return specialization

    def _flattened(self, forms: TupleForm, arguments: Sequence[Any]) -> Iterator[Any]:
        for position, (form, argument) in enumerate(zip(forms.items, arguments, strict=True)):
            for x in passed_parts(form, argument):
                if type(x) is int and x not in _INT64:
                    raise OverflowError(
                        f"{self._title}: argument {position + 1} ({self._names[position]}): "
                        "this int is outside int64; pass a float, or an np.uint64 if it fits one"
                    )
                yield x


def passed_parts(form: Form, x: Any) -> Iterator[Any]:
    """Yields the parts of an argument that are not compiled in."""
    if isinstance(form, TupleForm):
        for item_form, item in zip(form.items, x, strict=True):
            yield from passed_parts(item_form, item)
    elif not isinstance(form, ConstantForm):
        yield x


def _group(items: Sequence[Template | None], kind: type = tuple) -> Group | None:
    known = [item for item in items if item is not None]
    return Group(known, kind) if len(known) == len(items) else None


def _argument_template(form: Form, x: Any) -> Template | None:
    """Returns the template that matches arguments like `x`, or None if Python must convert them."""
    if isinstance(form, TupleForm):
        return _group(list(map(_argument_template, form.items, x)), type(x))
    if not isinstance(form, Type):
        return Constant(x)
    if not is_buffer(form.type):
        return Passed(type(x))
    return Passed(type(x), order_of(x)) if isinstance(x, np.ndarray) else None


def _value_template(form: Form) -> Template | None:
    """Returns the template from which native code builds a result, or None if `regroup` must."""
    if isinstance(form, TupleForm):
        return _group(list(map(_value_template, form.items))) if form.kind is tuple else None
    if isinstance(form, ConstantForm):
        return Constant(form.thing)
    return Passed() if isinstance(form, Type) else None
