"""Applies a function to numbers whose type depends on the path taken, once for each type.

    y * y   =>   if y is a float32: float32(y) * float32(y)   else: float64(y) * float64(y)

Most often the types make no difference: `s + x32[i]` is one float32 addition whether `s` is the
Python int 0 or a float32. Ops that all types share are emitted once, and the tag then goes unused.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects.builtin import i1

from ...dialects import tir
from ...dialects.expr import const, emit_assert
from ...dialects.tir.constant import constant_int
from .joins import UNUSED, choose
from .promotion import Choice, Held


def spread(function: Callable[..., Any], *operands: Any) -> Any:
    """Calls `function` once for each type of each `Choice` operand, and joins the results.

    So the function never sees a `Choice`. An error that only some of the types cause is raised at
    run time, as in Python.
    """
    choice = next((x for x in operands if isinstance(x, Choice)), None)
    if choice is None:
        return function(*operands)
    errors: list[Exception] = []

    def for_option(position: int) -> Any:
        try:
            return spread(function, *_with_option(choice, position, operands))
        except (TypeError, OverflowError) as error:
            errors.append(error)
            if len(errors) == len(choice.options):
                raise
            kind = TypeError if isinstance(error, TypeError) else OverflowError
            emit_assert(const(False, i1), kind.__name__, str(error))
            return UNUSED

    def from_option(position: int) -> Any:
        if position == len(choice.options) - 1:
            return for_option(position)
        arms = [lambda: for_option(position), lambda: from_option(position + 1)]
        return choose(choice.tag == position, arms, alike=True)

    return from_option(0)


def _with_option(choice: Choice, position: int, operands: Sequence[Any]) -> list[Any]:
    return [choice.options[position] if x is choice else x for x in operands]


def spreading(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a function so that it is spread over its positional and keyword arguments."""

    @functools.wraps(function)
    def spread_function(*arguments: Any, **keywords: Any) -> Any:
        def call(*given: Any) -> Any:
            named = dict(zip(keywords, given[len(arguments) :], strict=True))
            return function(*given[: len(arguments)], **named)

        return spread(call, *map(_split_select, (*arguments, *keywords.values())))

    return spread_function


def _split_select(x: Any) -> Any:
    """Gives each of two options its own side of the `select` that joined them.

    A side that is constant or loop-invariant then shows as such, so the loop around `log(max(x32,
    1e-7))` needs no logarithm of a double.
    """
    if not (isinstance(x, Choice) and x.shares_a_value and len(x.options) == 2):
        return x
    tag, value = x.tag.value.owner, x.options[0].value.owner
    if not (isinstance(tag, tir.SelectOp) and isinstance(value, tir.SelectOp)):
        return x
    sides = {constant_int(tag.a): value.a, constant_int(tag.b): value.b}
    if tag.cond is not value.cond or sides.keys() != {0, 1}:
        return x
    return Choice(x.tag, tuple(Held(sides[i], y.own, y.holders) for i, y in enumerate(x.options)))
