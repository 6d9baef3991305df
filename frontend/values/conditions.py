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
from .promotion import BOOL, number_type_of
from .spreading import spread

Condition = bool | Expr
"""A Python bool, which is known either while compiling or at run time."""


def as_condition(x: Any) -> Condition:
    """Evaluates `bool(x)`."""
    if is_constant(x) or type(x) in (tuple, FrozenList):
        return bool(x)
    return spread(truth, x)


def negation(x: Any) -> Condition:
    """Evaluates `not x`."""
    cond = as_condition(x)
    return not cond if isinstance(cond, bool) else BOOL.mark(~cond)


def either(cond: Condition, a: Callable[[], Any], b: Callable[[], Any]) -> Any:
    """Evaluates `a() if cond else b()`. Only a run-time condition needs a branch."""
    if isinstance(cond, bool):
        return a() if cond else b()
    return choose(cond, [a, b])


def logical_and(first: Any, second: Callable[[], Any]) -> Any:
    """Evaluates `first and second()`."""
    return _short_circuit(first, second, is_and=True)


def logical_or(first: Any, second: Callable[[], Any]) -> Any:
    """Evaluates `first or second()`."""
    return _short_circuit(first, second, is_and=False)


def _short_circuit(first: Any, second: Callable[[], Any], is_and: bool) -> Any:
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
    return are_bools and len(set(map(number_type_of, values))) == 1
