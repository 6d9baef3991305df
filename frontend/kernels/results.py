"""Passes a kernel's result out of its public function, and makes a Python value of it again."""

from collections.abc import Iterator
from typing import Any

from xdsl.ir import SSAValue

from ..values.cases import Cases
from ..values.errors import Unsupported
from ..values.joins import ConstantForm, Form, FrozenList, Row, TupleForm, flatten
from ..values.promotion import Type


def for_python(value: Any, form: Form) -> tuple[list[SSAValue], Form]:
    """Emits the results, and returns them with their form.

    A number that one type holds needs no tag.
    """
    if isinstance(form, TupleForm):
        if form.kind is Row:
            raise Unsupported("a row of a table as its result")
        parts = [for_python(*pair) for pair in zip(value, form.items, strict=True)]
        items = tuple(item for _, item in parts)
        return [x for values, _ in parts for x in values], TupleForm(items, form.kind)
    values = flatten(value, form)
    if isinstance(form, Cases) and len(form.holders) == 1:
        return values[-1:], Type(values[-1].type)
    return values, form


def regroup(form: Form, results: Iterator[Any]) -> Any:
    """Returns the Python value of this form that a compiled function's results stand for."""
    match form:
        case ConstantForm():
            return form.thing
        case TupleForm():
            items = [regroup(item, results) for item in form.items]
            return items if form.kind is FrozenList else tuple.__new__(form.kind, items)
        case Cases():
            tag = next(results) if len(form.cases) > 1 else 0
            held = [next(results) for _ in form.holders]
            return held[tag] if len(held) > 1 else held[0]
        case _:
            return next(results)
