"""What a `for` can run over: a range of indices, and what each one gives."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...dialects.expr import Expr, require, select
from ...dialects.tir.constant import constant_int
from . import integers
from .arrays import Array
from .promotion import Weak, describe, is_number, to_index
from .tables import pick


@dataclass(frozen=True, eq=False)
class Iteration:
    begin: Expr
    end: Expr
    item: Callable[[Expr], Any] = lambda i: Weak(i.value)
    kind: str | None = None
    thread: str | None = None
    is_an_iterator: bool = False
    """Whether Python would use it up, so that a second loop would go on where the first stopped."""

    @property
    def is_a_request(self) -> bool:
        """Whether its kind is granted only where that leaves the loop's result as it is."""
        return self.kind in ("parallel", "vectorized")

    def from_zero(self) -> "Iteration":
        """The same items, as an iterator whose indices start from 0."""
        if constant_int(self.begin.value) == 0:
            return replace(self, is_an_iterator=True)
        count = integers.subtract(self.end, self.begin)
        counted = replace(self, begin=to_index(0), end=count, is_an_iterator=True)
        return replace(counted, item=lambda i: self.item(i + self.begin))


def over_range(*bounds: Any) -> Iteration:
    if not 1 <= len(bounds) <= 3:
        raise TypeError(f"a range takes 1 to 3 arguments, got {len(bounds)}")
    start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    begin, end = to_index(start), to_index(stop)
    if is_number(step) and operator.index(step) == 1:
        return Iteration(begin, end)
    stride = to_index(step)
    require(stride != 0, "ValueError", "the step of a range must not be zero")
    if is_number(step):
        low, high = (begin, end) if step > 0 else (end, begin)
    else:
        low, high = select(stride > 0, begin, end), select(stride > 0, end, begin)
    span = integers.subtract(integers.subtract(high, low), to_index(1))
    trips = span // integers.absolute(stride) + 1
    return Iteration(to_index(0), trips, lambda trip: Weak((begin + trip * stride).value))


def iterate(x: Any) -> Iteration:
    if isinstance(x, Iteration):
        return x
    if isinstance(x, range):
        return over_range(x.start, x.stop, x.step)
    if isinstance(x, tuple) or type(x) in (list, np.ndarray):
        return replace(over_range(len(x)), item=lambda i: pick(x, i))
    if isinstance(x, Array) and x.ndim:
        return Iteration(to_index(0), to_index(x.shape[0]), x.load)
    raise TypeError(f"a kernel can loop over a range or an array, not over {describe(x)}")


@dataclass(frozen=True)
class Generator:
    """A generator expression in a kernel. It is read by a reduction, which passes its own name."""

    reduce: Callable[[str], Expr]
