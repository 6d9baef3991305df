"""Emits an `assert` or a `raise`, whose message is formatted at run time, when it fails.

    f"x is {x:.2f}"   =>   tir.assert ..., %x {message = "x is {}", formats = ["%.2f"]}

Constants are formatted now, by Python. A format that `printf` cannot match is refused.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from xdsl.dialects.builtin import ArrayAttr, StringAttr, f64, i1

from ...dialects import tir
from ...dialects.expr import Expr, const, emit
from ...dialects.tir.control import SHORTEST
from ..values.constants import is_constant, with_real_lists
from ..values.errors import Unsupported
from ..values.joins import choose
from ..values.operators import truth
from ..values.promotion import Choice, as_int, convert, describe, number_type_of
from ..values.spreading import spread

_SPECIFICATION = re.compile(r">?(?P<flags>[+ ]?0?)(?P<size>\d{0,3}(\.\d{1,2})?)(?P<type>[deEfgG]?)")
"""The part of Python's format specifications that means the same to `printf`."""

_CONVERSIONS = {"r": repr, "s": str, "a": ascii}


class Field(NamedTuple):
    """A part of a message, as it stands in an f-string."""

    value: Any
    conversion: str | None = None
    specification: str = ""


def raise_error(kind: str, fields: Sequence[Field], cond: Expr | None = None) -> None:
    """Emits ops that raise the exception `kind`, unless `cond` holds.

    If a field's type or wording is known only at run time, each possibility gets its own assertion.
    """
    fields = [part for field in fields for part in _parts_of(field)]

    def raise_with(position: int, value: Any) -> None:
        changed = list(fields)
        changed[position] = fields[position]._replace(value=value)
        raise_error(kind, changed, cond)

    for position, field in enumerate(fields):
        if isinstance(field.value, Choice):
            spread(partial(raise_with, position), field.value)
            return
        if _is_run_time_bool(field):
            choose(truth(field.value), [partial(raise_with, position, x) for x in (True, False)])
            return
    _emit_assertion(kind, fields, cond)


def _emit_assertion(kind: str, fields: Sequence[Field], cond: Expr | None) -> None:
    text = ""
    values: list[Expr] = []
    formats: list[str] = []
    for field in fields:
        if is_constant(field.value):
            text += _constant_text(field).replace("{}", "{ }")
        else:
            value, format = _for_printf(field)
            text += "{}"
            values.append(value)
            formats.append(format)
    properties: dict[str, Any] = {"kind": StringAttr(kind), "message": StringAttr(text)}
    if any(formats):
        properties["formats"] = ArrayAttr(map(StringAttr, formats))
    operands = [const(False, i1) if cond is None else cond, *values]
    emit(tir.AssertOp.create(operands=[x.value for x in operands], properties=properties))


def _parts_of(field: Field) -> list[Field]:
    """Splits a tuple of run-time values, such as a shape, into its items and its punctuation."""
    if type(field.value) is not tuple or is_constant(field.value) or field.specification:
        return [field]
    parts = [Field("(")]
    for item in field.value:
        parts += [*_parts_of(Field(item, "r" if is_constant(item) else None)), Field(", ")]
    return [*parts[:-1], Field(",)" if len(field.value) == 1 else ")")]


def _is_run_time_bool(field: Field) -> bool:
    is_a_value = isinstance(field.value, Expr) and not field.value.lanes
    return is_a_value and number_type_of(field.value).scalar.is_bool


def _constant_text(field: Field) -> str:
    value = with_real_lists(field.value)
    converted = _CONVERSIONS[field.conversion](value) if field.conversion else value
    return format(converted, field.specification)


def _for_printf(field: Field) -> tuple[Expr, str]:
    """Returns a field's run-time value, and the `printf` format that shows it as Python would."""
    x, match = field.value, _SPECIFICATION.fullmatch(field.specification)
    if not isinstance(x, Expr):
        raise Unsupported(f"{describe(x)} in a message")
    type = number_type_of(x)
    if not field.specification:
        return (convert(x, f64), SHORTEST) if type.scalar.is_float else (as_int(x), "")
    if match and not field.conversion:
        flags, size, letter = match["flags"], match["size"], match["type"]
        if letter not in ("", "d"):
            return convert(x, f64), f"%{flags}{size}{letter}"
        if type.scalar.is_int and "." not in size:
            return as_int(x), f"%{flags}{size}d"
    raise Unsupported(
        f"the format {field.specification!r} on {describe(x)}; "
        "use a sign, a width and a precision with d, e, f or g"
    )
