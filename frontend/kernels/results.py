"""How what a kernel returns leaves its public function, and becomes a Python value again."""

from collections.abc import Iterator
from typing import Any

from xdsl.ir import SSAValue

from ..values.cases import Cases
from ..values.errors import Unsupported
from ..values.joins import Fixed, Form, FrozenList, Row, Several, flatten
from ..values.promotion import Type


def for_python(value: Any, form: Form) -> tuple[list[SSAValue], Form]:
    """Emits the results, and gives their form. A number that one type can hold needs no tag."""
    if isinstance(form, Several):
        if form.kind is Row:
            raise Unsupported("a row of a table as its result")
        parts = [for_python(*pair) for pair in zip(value, form.items, strict=True)]
        items = tuple(item for _, item in parts)
        return [x for values, _ in parts for x in values], Several(items, form.kind)
    values = flatten(value, form)
    if isinstance(form, Cases) and len(form.holders) == 1:
        return values[-1:], Type(values[-1].type)
    return values, form


def regroup(form: Form, results: Iterator[Any]) -> Any:
    """The Python value of this form that a function's results stand for."""
    match form:
        case Fixed():
            return form.thing
        case Several():
            items = [regroup(item, results) for item in form.items]
            return items if form.kind is FrozenList else tuple.__new__(form.kind, items)
        case Cases():
            tag = next(results) if len(form.cases) > 1 else 0
            return [next(results) for _ in form.holders][tag % len(form.holders)]
        case _:
            return next(results)
