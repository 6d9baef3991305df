"""Translates a long chain of `elif` arms, or of `a if c else b`, into a balanced decision tree.

    if c0: A            arm = the number of conditions that fail before one holds
    elif c1: B    =>    if arm < 2: (A if arm < 1 else B)
    elif c2: C          else:       (C if arm < 3 else D)
    else: D

The depth of nesting then grows with the logarithm of the number of arms.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from xdsl.dialects.builtin import i32

from ...dialects.expr import Expr, const
from ..values.building import Deferred
from ..values.conditions import Condition, logical_and, negation
from ..values.joins import choose

MAX_NESTED_ARMS = 16
"""The most arms that are simply nested, which lets the range analysis know their conditions."""

Arm = Callable[[], Any]
Branch = Callable[[Expr, Sequence[Arm]], Any]


def first_that_holds(
    tests: Sequence[Callable[[], Condition]], arms: Sequence[Arm], branch: Branch = choose
) -> Any:
    """Runs the arm of the first test that holds, or else the last arm, which has no test."""
    reachable: list[Arm] = []
    number = const(0, i32)
    all_failed: Any = True
    for test, arm in zip([*tests, lambda: True], arms, strict=True):
        fails = Deferred(partial(_fails, test))
        all_failed = logical_and(all_failed, fails.place)
        if fails.result is True:
            continue
        reachable.append(arm)
        if fails.result is False:
            break
        number += all_failed.cast(i32)

    def among(first: int, last: int) -> Any:
        if last - first == 1:
            return reachable[first]()
        middle = (first + last) // 2
        return branch(number < middle, [lambda: among(first, middle), lambda: among(middle, last)])

    return among(0, len(reachable))


def _fails(test: Callable[[], Condition]) -> Condition:
    return negation(test())
