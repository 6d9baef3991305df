"""The iterators that a kernel's `for` can run over. Each becomes one counted loop."""

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from ...dialects.expr import Expr, emit_assert, maximum, minimum
from ..values import integers
from ..values.iteration import Iteration, iterate, over_range
from ..values.promotion import Weak, to_index
from .registry import implements, never


@implements(range, folds=never)
def _range(*bounds: Any) -> Iteration:
    return over_range(*bounds)


@implements(enumerate, folds=never)
def _enumerate(iterable: Any, start: Any = 0) -> Iteration:
    inner, first = iterate(iterable).from_zero(), to_index(start)
    return replace(inner, item=lambda i: (Weak(integers.add(i, first).value), inner.item(i)))


@implements(zip, folds=never)
def _zip(*each: Any, strict: bool = False) -> Iteration:
    inner = [iterate(items).from_zero() for items in each]
    if strict:
        for other in inner[1:]:
            first, second = maximum(inner[0].end, 0), maximum(other.end, 0)
            emit_assert(
                first == second, "ValueError", "zip() got the lengths {} and {}", first, second
            )
    end = reduce(minimum, [x.end for x in inner])
    return Iteration(
        to_index(0), end, lambda i: tuple(x.item(i) for x in inner), is_an_iterator=True
    )


@implements(reversed, folds=never)
def _reversed(items: Any) -> Iteration:
    if isinstance(items, Iteration) and items.is_an_iterator:
        raise TypeError("only a range, an array, a tuple or a list can be reversed")
    inner = iterate(items).from_zero()
    return replace(inner, item=lambda i: inner.item(inner.end - 1 - i))


@implements(np.ndindex, folds=never)
def _ndindex(*shape: Any) -> Iteration:
    given = shape[0] if len(shape) == 1 and isinstance(shape[0], tuple) else shape
    extents = list(map(to_index, given))
    for extent in extents:
        emit_assert(extent >= 0, "ValueError", "a shape cannot have the negative extent {}", extent)

    def item(flat: Expr) -> tuple[Expr, ...]:
        position: list[Expr] = []
        for extent in reversed(extents[1:]):
            position.insert(0, flat % extent)
            flat //= extent
        return tuple(Weak(i.value) for i in (flat, *position)) if extents else ()

    count = reduce(integers.multiply, extents, to_index(1))
    return Iteration(to_index(0), count, item, is_an_iterator=True)
