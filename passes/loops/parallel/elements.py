"""Array reductions: gives each chunk a partial result for an array that the loop accumulates into.

    for i: counts[x[i]] += 1      =>      for parallel c: for i in chunk c: partial[c, x[i]] += 1
                                          for parallel k: counts[k] += sum over c of partial[c, k]

A chunk works in a private array, and folds that into its row of partial results. For a float sum
it does so after each block of iterations, and the rows are f64, so no running total grows long.
"""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from xdsl.dialects.builtin import f64
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.builder import as_expr, extent, for_each, load, loop, store, when
from ....dialects.expr import Expr
from ....dialects.types import element_type, scalar_of
from ...utils.building import each_index, owner_of, scratch
from ...utils.launches import bits_of
from ...utils.marks import mark_cold
from .combiners import SUM, Combiner
from .private import make_private, private_shape
from .sums import add_block


@dataclass(frozen=True)
class Accumulated:
    """An array that a loop only accumulates into."""

    root: SSAValue
    combiner: Combiner
    fixed: dict[int, SSAValue]
    """Maps each axis on which only one index is used to that index. Partial results omit it."""

    @property
    def is_float_sum(self) -> bool:
        return self.combiner == SUM and scalar_of(self.root.type).is_float

    def size(self) -> Expr:
        """Emits the number of elements in one partial result."""
        return as_expr(math.prod(private_shape(self.root, list(self.fixed))))

    def requirements(self) -> list[Expr]:
        """Emits tests that the fixed indices are in bounds, as the private array has none."""
        pairs = ((Expr(i), extent(self.root, axis)) for axis, i in self.fixed.items())
        return [(i >= 0) & (i < length) for i, length in pairs]


class PartialResults:
    """Emits the code that keeps a row of partial results for each chunk, and merges the rows."""

    def __init__(self, target: Accumulated, chunks: Expr):
        self._target, self._chunks, self._combine = target, chunks, target.combiner
        self._element = element_type(target.root.type)
        self._type: Attribute = f64 if target.is_float_sum else self._element
        self._shape = private_shape(target.root, list(target.fixed))
        self.size, self.is_float_sum = target.size(), target.is_float_sum
        self._rows = scratch(self._type, [chunks, *self._shape])

    def start_chunk(self, loop: Operation, chunk: Expr) -> None:
        """Points the loop at a private array, and fills that and the row with the identity."""
        self._private = make_private(loop, self._target.root, list(self._target.fixed))
        self._chunk = chunk

        def clear(position: Sequence[Expr]) -> None:
            store(self._combine.identity(self._element), self._private, *position)
            store(self._combine.identity(self._type), self._rows, chunk, *position)

        each_index(self._shape, clear)

    def flush(self) -> None:
        """Moves the private array into the chunk's row. Only a float sum can go on afterwards."""

        def move(position: Sequence[Expr]) -> None:
            total, at = load(self._private, *position), [self._chunk, *position]
            if self.is_float_sum:
                total, rest = add_block(load(self._rows, *at), total)
                store(rest, self._private, *position)
            store(total, self._rows, *at)

        each_index(self._shape, move)

    def merge(self) -> None:
        """Combines the rows into the original array.

        An element that no chunk has changed is not touched, since another thread may own it.
        """
        root, fixed = self._target.root, self._target.fixed
        parallel_axis = min(set(range(len(self._shape))) - set(fixed), default=None)
        with ExitStack() as nest:
            position = [
                nest.enter_context(for_each(0, n, "parallel" if axis == parallel_axis else None))
                for axis, n in enumerate(self._shape)
            ]

            def take(chunk: Expr, total: Expr) -> list[Expr]:
                return [self._combine(total, load(self._rows, chunk, *position))]

            identity = self._combine.identity(self._type)
            (total,) = loop(0, self._chunks, 1, [identity], take)
            at = [Expr(fixed[axis]) if axis in fixed else i for axis, i in enumerate(position)]
            with when(bits_of(total) != bits_of(identity)):
                updated = self._combine(load(root, *at).cast(self._type), total)
                store(updated.cast(self._element), root, *at)
        if position:
            mark_cold(owner_of(position[0]))
