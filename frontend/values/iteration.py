"""The things that a `for` can run over, each as a range of indices with an item for each index."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...dialects.expr import Expr, emit_assert, select
from ...dialects.tir.constant import constant_int
from . import integers
from .arrays import Array
from .promotion import Weak, describe, is_constant_number, to_index
from .tables import pick


@dataclass(frozen=True, eq=False)
class Iteration:
    """The indices from `begin` up to `end`, which become a counted loop."""

    begin: Expr
    end: Expr
    item: Callable[[Expr], Any] = lambda i: Weak(i.value)
    """Emits the value of the loop's variable for an index."""
    kind: str | None = None
    """The kind of `tir.for` that the user has asked for, such as "parallel"."""
    thread: str | None = None
    """The thread axis that the loop is bound to, if it is part of a launch."""
    is_an_iterator: bool = False
    """Whether Python would use it up, so that a second loop would go on where the first stopped."""

    @property
    def is_a_request(self) -> bool:
        """Whether the kind is only a request, which is granted if it changes no result."""
        return self.kind in ("parallel", "vectorized")

    def from_zero(self) -> "Iteration":
        """Returns an iterator over the same items whose indices start from 0."""
        if constant_int(self.begin.value) == 0:
            return replace(self, is_an_iterator=True)
        count = integers.subtract(self.end, self.begin)
        counted = replace(self, begin=to_index(0), end=count, is_an_iterator=True)
        return replace(counted, item=lambda i: self.item(i + self.begin))


def over_range(*bounds: Any) -> Iteration:
    """Evaluates `range(*bounds)`. With a step other than 1, the indices count the iterations."""
    if not 1 <= len(bounds) <= 3:
        raise TypeError(f"a range takes 1 to 3 arguments, got {len(bounds)}")
    start, stop = (0, bounds[0]) if len(bounds) == 1 else bounds[:2]
    step = bounds[2] if len(bounds) == 3 else 1
    begin, end = to_index(start), to_index(stop)
    if is_constant_number(step) and operator.index(step) == 1:
        return Iteration(begin, end)
    stride = to_index(step)
    emit_assert(stride != 0, "ValueError", "the step of a range must not be zero")
    if is_constant_number(step):
        low, high = (begin, end) if step > 0 else (end, begin)
    else:
        low, high = select(stride > 0, begin, end), select(stride > 0, end, begin)
    span = integers.subtract(integers.subtract(high, low), to_index(1))
    count = span // integers.absolute(stride) + 1
    return Iteration(to_index(0), count, lambda i: Weak((begin + i * stride).value))


def iterate(x: Any) -> Iteration:
    """Returns the iteration over a range, an array or a sequence, as `iter` would."""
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
    """A generator expression in a kernel, which only a reduction can consume."""

    reduce: Callable[[str], Expr]
    """Takes the kind of a reduction, such as "sum", and emits that over the generator's terms."""
