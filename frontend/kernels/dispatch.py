"""Finds the code that a kernel has for the types of some arguments, and calls it.

The first call with each combination of types comes here, which compiles a version if need be and
tells the trampoline about it. Native code makes the later calls, wherever it can.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...dialects.types import is_buffer
from ...runtime.compiled import native_entry_of
from ...runtime.layouts import order_of
from ...runtime.trampoline import Constant, Group, Passed, Template, Trampoline
from ..joins import Fixed, Form, Several
from ..promotion import Type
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
        self._require_classes_kept(forms, arguments, compiled.result)
        taken = _argument_template(forms, tuple(arguments))
        entry, value = native_entry_of(compiled.function), _value_template(compiled.result)
        if entry and isinstance(taken, Group) and value:
            self._trampoline.add(entry, taken.items, value)
        version = self._by_keys[tuple(map(key_of, arguments))] = _Version(forms, compiled)
        return version

    def _flattened(self, forms: Several, arguments: Sequence[Any]) -> Iterator[Any]:
        """The parts of the arguments that are not compiled in."""
        for position, form, x in _parts(forms, arguments):
            if type(x) is int and x not in _INT64:
                advice = "pass a float, or an np.uint64 if it fits one"
                raise OverflowError(f"{self._name(position)}: this int is outside int64; {advice}")
            if isinstance(form, Type):
                yield x

    def _require_classes_kept(self, forms: Several, arguments: Sequence[Any], result: Form) -> None:
        """A kernel sees a named tuple as a plain one, and so could not give it back."""
        for position, form, x in _parts(forms, arguments):
            if isinstance(form, Several) and type(x) is not tuple and _contains(result, form):
                why = f"the kernel may return this {type(x).__name__}, but only as a plain tuple"
                raise TypeError(f"{self._name(position)}: {why}; pass tuple(x)")

    def _name(self, position: int) -> str:
        return f"{self._title}: argument {position + 1} ({self._names[position]})"


def _parts(forms: Several, arguments: Sequence[Any]) -> Iterator[tuple[int, Form, Any]]:
    """Each argument and all that lies in it, with the argument's position and its own form."""
    for position, (form, x) in enumerate(zip(forms.items, arguments, strict=True)):
        yield position, form, x
        if isinstance(form, Several):
            yield from ((position, inner, item) for _, inner, item in _parts(form, x))


def _contains(whole: Form, part: Several) -> bool:
    return isinstance(whole, Several) and (
        whole == part or any(_contains(item, part) for item in whole.items)
    )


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
