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
from ...dialects.expr import const, require
from ...dialects.tir.constant import constant_int
from .joins import UNUSED, choose
from .promotion import Choice, Held

_MISTAKES = (TypeError, OverflowError)


def spread(function: Callable[..., Any], *operands: Any) -> Any:
    """`function(*operands)`, where the function needs to know nothing of a `Choice`.

    A mistake that only some of the types cause is raised at run time, as in Python.
    """
    choice = next((x for x in operands if isinstance(x, Choice)), None)
    if choice is None:
        return function(*operands)
    mistakes: list[Exception] = []

    def for_option(position: int) -> Any:
        try:
            return spread(function, *_with(choice, position, operands))
        except _MISTAKES as mistake:
            mistakes.append(mistake)
            if len(mistakes) == len(choice.options):
                raise
            kind = next(kind for kind in _MISTAKES if isinstance(mistake, kind))
            require(const(False, i1), kind.__name__, str(mistake))
            return UNUSED

    def from_option(position: int) -> Any:
        if position == len(choice.options) - 1:
            return for_option(position)
        arms = [lambda: for_option(position), lambda: from_option(position + 1)]
        return choose(choice.tag == position, arms, alike=True)

    return from_option(0)


def _with(choice: Choice, position: int, operands: Sequence[Any]) -> list[Any]:
    return [choice.options[position] if x is choice else x for x in operands]


def spreading(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, with `spread` around it for its positional and keyword arguments."""

    @functools.wraps(function)
    def spread_function(*arguments: Any, **keywords: Any) -> Any:
        def call(*given: Any) -> Any:
            named = dict(zip(keywords, given[len(arguments) :], strict=True))
            return function(*given[: len(arguments)], **named)

        return spread(call, *map(_with_constants_shown, (*arguments, *keywords.values())))

    return spread_function


def _with_constants_shown(x: Any) -> Any:
    """Undoes a `select` between two options, so that `log(max(x32, 1e-7))` needs no doubles."""
    if not (isinstance(x, Choice) and x.shares_a_value and len(x.options) == 2):
        return x
    tag, value = x.tag.value.owner, x.options[0].value.owner
    if not (isinstance(tag, tir.SelectOp) and isinstance(value, tir.SelectOp)):
        return x
    sides = {constant_int(tag.a): value.a, constant_int(tag.b): value.b}
    if tag.cond is not value.cond or sides.keys() != {0, 1}:
        return x
    return Choice(x.tag, tuple(Held(sides[i], y.own, y.holders) for i, y in enumerate(x.options)))
