"""Strip-mining and sinking: moves a strip of a loop's iterations inside a loop in its body.

    for j in strip:            for j in strip: a(j);  s[j] = 0
      a(j);  s = 0             for i:
      for i: s += x[i, j]   =>   for j in strip: s[j] += x[i, j]
      b(j, s)                  for j in strip: b(j, s[j])

Loop interchange and unroll-and-jam are both built on this. An index that a later part needs is
computed again there, and any other value waits in a small array, which is scalar expansion.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import for_each, load, store
from ...dialects.expr import Expr, minimum, select
from ...dialects.tir.control import yielded
from ...dialects.types import index, is_scalar, scalar_of, ui64
from ..analysis.flow import FIRST_CARRIED
from ..analysis.nests import Axis, body_of, kind_of, must_be_pure, statements_of
from ..analysis.structure import is_arithmetic
from ..utils.building import owner_of, scratch
from ..utils.copying import Copier, backward_slice, free_values
from ..utils.marks import TRIPS, mark
from ..utils.reducing import accumulator_type, identity

Strip = Callable[[], AbstractContextManager[Expr]]
"""Emits a loop over a strip, and provides the position in the strip."""

EachIteration = Callable[[], AbstractContextManager[tuple[dict[SSAValue, Expr], Expr]]]
"""Emits a loop over a strip, and provides an iteration's values and its position in the strip."""


class Sinking:
    """Emits the body of `loop` for a strip of iterations, looping over them inside `inner`."""

    def __init__(self, loop: tir.ForOp, inner: Axis):
        self._loop, self._inner = loop, inner
        ops = statements_of(loop)
        position = ops.index(inner.loop)
        self._first, self._last = ops[:position], ops[position + 1 :]
        self.kept = self._values_to_keep(ops[position:])
        """The values from before the inner loop that wait in arrays until they are needed."""

    def _values_to_keep(self, later: Sequence[Operation]) -> list[SSAValue]:
        unique = {x for op in self._first if not _is_cheap_to_recompute(op) for x in op.results}
        used = [x for op in later for x in free_values(op) if x.owner in self._first]
        again = backward_slice(used, self._loop, unique)
        needed = {*used, *(x for op in again for x in op.operands)}
        return [x for op in self._first for x in op.results if x in unique & needed]

    @property
    def is_possible(self) -> bool:
        """Returns whether the values allow the move. The caller must check the memory accesses."""
        waiting = (*self.kept, *self._inner.loop.results)
        if waiting and must_be_pure(self._loop):
            return False
        return self._inner.is_fixed_in(self._loop) and all(is_scalar(x.type) for x in waiting)

    def emit(self, begin: Expr, length: int, strip: Strip) -> None:
        """Emits the whole body for the iterations from `begin` on.

        `strip` emits a loop from 0 to at most `length`.
        """
        inner, block = self._inner.loop, body_of(self._inner.loop)
        with (
            self.around(begin, length, strip) as (each, states),
            for_each(Expr(self._inner.begin), Expr(self._inner.end), kind_of(inner)) as i,
            each() as (given, at),
        ):
            carried = dict(zip(block.args, [i, *(load(x, at) for x in states)], strict=True))
            copier = Copier(self._loop, given | carried)
            copier.run(statements_of(inner))
            for x, array in zip(yielded(block), states, strict=True):
                store(copier[x], array, at)

    @contextmanager
    def around(
        self, begin: Expr, length: int, strip: Strip
    ) -> Iterator[tuple[EachIteration, list[SSAValue]]]:
        """Emits what comes before and after the inner loop, and leaves that loop to the caller.

        Provides a way to loop over the strip, and an array for each value that the inner loop
        carries.
        """
        inner = self._inner.loop
        kept = {x: scratch(x.type, [length], on_stack=True) for x in self.kept}
        initial = self._initial_values()
        states = [scratch(x.type, [length], on_stack=True) for x in initial]

        @contextmanager
        def each() -> Iterator[tuple[dict[SSAValue, Expr], Expr]]:
            with strip() as at:
                waiting = {x: load(array, at) for x, array in kept.items()}
                yield {self._loop.variable: begin + at} | waiting, at

        with strip() as at:
            copier = Copier(self._loop, {self._loop.variable: begin + at})
            copier.run(self._first)
            for x, array in (*kept.items(), *zip(initial, states, strict=True)):
                store(copier[x], array, at)
        yield each, states
        with each() as (given, at):
            pairs = zip(inner.results, states, strict=True)
            results = {x: load(array, at).cast(x.type) for x, array in pairs}
            Copier(self._loop, given | results).run(self._last)

    def _initial_values(self) -> Sequence[SSAValue]:
        """Returns the values from which the inner loop's state starts."""
        inner = self._inner.loop
        if isinstance(inner, tir.ReduceOp):
            return [identity(inner.kind.data, accumulator_type(inner.result.type)).value]
        return inner.operands[FIRST_CARRIED:]


def _is_cheap_to_recompute(op: Operation) -> bool:
    """Returns whether the result of `op` is better computed again than kept in an array."""
    if not is_arithmetic(op):
        return False
    type = op.results[0].type
    return not (is_scalar(type) and scalar_of(type).is_float)


def count_strips(begin: Expr, end: Expr, length: int) -> Expr:
    """Emits the number of strips of `length` that cover `begin..end`, without overflow."""
    return select(begin < end, ((end - begin - 1).cast(ui64) // length).cast(index) + 1, 0)


@contextmanager
def strips(loop: tir.ForOp, length: int) -> Iterator[tuple[Expr, Expr]]:
    """Emits a loop over the strips of `loop`, and provides each one's first iteration and size."""
    begin, end = Expr(loop.begin), Expr(loop.end)
    kind = "parallel" if loop.is_parallel else None
    with for_each(0, count_strips(begin, end, length), kind) as number:
        mark(owner_of(number), TRIPS)
        first = begin + number * length
        yield first, minimum((end - first).cast(ui64), length).cast(index)
