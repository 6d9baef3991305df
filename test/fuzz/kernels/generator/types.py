"""Expressions as templates, and the types that they can have on any path.

A template's type is found by evaluating it in NumPy, so no rule of promotion is written here. The
generator uses types only to avoid a `TypeError`, such as that of `&` on a float.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

Types = frozenset[type]

SIGNED = (np.int8, np.int16, np.int32, np.int64)
UNSIGNED = (np.uint8, np.uint16, np.uint32, np.uint64)
NUMPY_FLOATS = (np.float16, np.float32, np.float64)

BOOLS = frozenset({bool, np.bool})
INTS = frozenset({int, *SIGNED, *UNSIGNED})
FLOATS = frozenset({float, *NUMPY_FLOATS})
NUMBERS = BOOLS | INTS | FLOATS

_MOST_TYPES = 3
"""For one expression. More would be neither ordinary nor quick to compile."""


class Mistyped(Exception):
    """An expression raises `TypeError` on some path, or can have a type that it must not."""


class Variable:
    """A name, or anything else that stands for the values that are assigned to it."""

    def __init__(self, text: str, *types: type):
        self.text, self.types = text, frozenset(types)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Formula:
    template: str
    operands: tuple["Value", ...]
    allowed: Types = NUMBERS
    yields: tuple[int, ...] = ()
    """If its value is one of its operands, the positions of those that it can be."""

    def __str__(self) -> str:
        return self.template.format(*self.operands)

    @property
    def types(self) -> Types:
        each = [x.types for x in self.operands]
        if self.yields:
            types = frozenset().union(*(each[position] for position in self.yields))
        else:
            types = frozenset(_result(self.template, x) for x in itertools.product(*each))
        if len(types) > _MOST_TYPES or not types <= self.allowed:
            raise Mistyped(self.template)
        return types


Value = Variable | Formula


@cache
def _result(template: str, types: tuple[type, ...]) -> type | None:
    samples = {f"x{position}": kind(1) for position, kind in enumerate(types)}
    try:
        with np.errstate(all="ignore"):
            return type(eval(template.format(*samples), {"np": np, "math": math, **samples}))
    except (TypeError, OverflowError):
        return None
    except ValueError:  # 1 is outside the domain of a function of `math`.
        return float


def restricted(value: Value, allowed: Types) -> Formula:
    return Formula("{}", (value,), allowed, yields=(0,))


def spelled(text: str, like: Value, *parts: Value) -> Formula:
    """An expression with the type of `like`, whose template cannot be evaluated on numbers."""
    return Formula(text, (*parts, like), yields=(len(parts),))


class Typing:
    """All the expressions and assignments of a kernel, whatever their order."""

    def __init__(self) -> None:
        self._values: list[Value] = []
        self._assignments: list[tuple[Variable, Value]] = []

    def admit(self, value: Value) -> Value:
        """Adds an expression that later assignments must keep well typed."""
        _ = value.types
        self._values.append(value)
        return value

    def assign(self, pairs: Sequence[tuple[Variable, Value]]) -> None:
        """Adds assignments, or raises `Mistyped` and changes nothing."""
        assignments = [*self._assignments, *pairs]
        before = {variable: variable.types for variable, _ in assignments}
        try:
            while widening := [x for x in assignments if not x[1].types <= x[0].types]:
                for variable, value in widening:
                    variable.types |= value.types
            for value in self._values:
                _ = value.types
            if any(len(variable.types) > _MOST_TYPES for variable in before):
                raise Mistyped
        except Mistyped:
            for variable, types in before.items():
                variable.types = types
            raise
        self._assignments = assignments
