"""Python's truth tests, `not`, `and` and `or`, on any mix of constants and run-time values."""

import operator
from collections.abc import Callable
from typing import Any

from xdsl.dialects.builtin import i1

from ...dialects.expr import Expr
from ...dialects.tir.base import ValueOp
from ...dialects.tir.constant import ConstantOp
from .arithmetic import calculate
from .building import Deferred
from .constants import is_constant
from .joins import FrozenList, choose
from .operators import truth
from .promotion import BOOL, type_of
from .spreading import spread

Condition = bool | Expr
"""A Python bool, known now or at run time."""


def as_condition(x: Any) -> Condition:
    if is_constant(x) or type(x) in (tuple, FrozenList):
        return bool(x)
    return spread(truth, x)


def negation(x: Any) -> Condition:
    cond = as_condition(x)
    return not cond if isinstance(cond, bool) else BOOL.mark(~cond)


def either(cond: Condition, a: Callable[[], Any], b: Callable[[], Any]) -> Any:
    return (a() if cond else b()) if isinstance(cond, bool) else choose(cond, [a, b])


def short_circuit(is_and: bool, first: Any, second: Callable[[], Any]) -> Any:
    """`first and second()`, or `first or second()`."""
    cond = as_condition(first)
    if isinstance(cond, bool):
        return second() if cond == is_and else first
    other = Deferred(second)
    is_speculatable = all(isinstance(op, ValueOp | ConstantOp) for op in other.block.ops)
    if is_speculatable and _are_bools_of_one_type(first, other.result):
        # With no branch, the range analysis and the vectoriser see all of the condition.
        return calculate(operator.and_ if is_and else operator.or_, first, other.place())
    return choose(cond, [other.place, lambda: first] if is_and else [lambda: first, other.place])


def _are_bools_of_one_type(*values: Any) -> bool:
    are_bools = all(isinstance(x, Expr) and x.type == i1 for x in values)
    return are_bools and len(set(map(type_of, values))) == 1
