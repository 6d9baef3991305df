"""Moves a strip of a loop's iterations inside one of the loops in its body.

    for j in strip:            for j in strip: a(j);  s[j] = 0
      a(j);  s = 0             for i:
      for i: s += x[i, j]   =>   for j in strip: s[j] += x[i, j]
      b(j, s)                  for j in strip: b(j, s[j])

Interchange and unroll-and-jam are both this. An index that a later part needs is computed
again there, and any other value waits in a small array.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr, minimum, select
from ...dialects.tir.control import yielded
from ...dialects.types import index, is_scalar, scalar_of, ui64
from ..analysis.nests import Axis, body_of, kind_of, must_be_pure, statements_of
from ..analysis.structure import is_arithmetic
from ..utils.building import for_each, load, owner_of, scratch, store
from ..utils.copying import Copier, backward_slice, free_values
from ..utils.marks import TRIPS, mark
from ..utils.reducing import accumulator_type, identity

Strip = Callable[[], AbstractContextManager[Expr]]

Each = Callable[[], AbstractContextManager[tuple[dict[SSAValue, Expr], Expr]]]
"""Makes a loop over the strip, and gives the values of an iteration and its place in the strip."""


class Sinking:
    def __init__(self, loop: tir.ForOp, inner: Axis):
        self._loop, self._inner = loop, inner
        ops = statements_of(loop)
        position = ops.index(inner.loop)
        self._first, self._last = ops[:position], ops[position + 1 :]
        self.kept = self._values_to_keep(ops[position:])
        """What comes before the inner loop, is needed later, and is not computed again."""

    def _values_to_keep(self, later: Sequence[Operation]) -> list[SSAValue]:
        unique = {x for op in self._first if not _is_free(op) for x in op.results}
        used = [x for op in later for x in free_values(op) if x.owner in self._first]
        again = backward_slice(used, self._loop, unique)
        needed = {*used, *(x for op in again for x in op.operands)}
        return [x for op in self._first for x in op.results if x in unique & needed]

    @property
    def is_possible(self) -> bool:
        """As far as values go. Whether memory allows it is for the caller to find."""
        waiting = (*self.kept, *self._inner.loop.results)
        if waiting and must_be_pure(self._loop):
            return False
        return self._inner.is_fixed_in(self._loop) and all(is_scalar(x.type) for x in waiting)

    def emit(self, begin: Expr, length: int, strip: Strip) -> None:
        """`strip` makes a loop from 0 to at most `length`, for the iterations from `begin` on."""
        inner, block = self._inner.loop, body_of(self._inner.loop)
        with (
            self.around(begin, length, strip) as (each, states),
            for_each(Expr(self._inner.begin), Expr(self._inner.end), kind_of(inner)) as i,
            each() as (given, at),
        ):
            carried = dict(zip(block.args, [i, *(load(x, [at]) for x in states)], strict=True))
            copier = Copier(self._loop, given | carried)
            copier.run(statements_of(inner))
            for x, array in zip(yielded(block), states, strict=True):
                store(copier[x], array, [at])

    @contextmanager
    def around(
        self, begin: Expr, length: int, strip: Strip
    ) -> Iterator[tuple[Each, list[SSAValue]]]:
        """Emits what comes before and after the inner loop, and gives the arrays of its state."""
        inner = self._inner.loop
        kept = {x: scratch(x.type, [length], on_stack=True) for x in self.kept}
        initial = self._initial_values()
        states = [scratch(x.type, [length], on_stack=True) for x in initial]

        @contextmanager
        def each() -> Iterator[tuple[dict[SSAValue, Expr], Expr]]:
            with strip() as at:
                waiting = {x: load(array, [at]) for x, array in kept.items()}
                yield {self._loop.variable: begin + at} | waiting, at

        with strip() as at:
            copier = Copier(self._loop, {self._loop.variable: begin + at})
            copier.run(self._first)
            for x, array in (*kept.items(), *zip(initial, states, strict=True)):
                store(copier[x], array, [at])
        yield each, states
        with each() as (given, at):
            pairs = zip(inner.results, states, strict=True)
            results = {x: load(array, [at]).cast(x.type) for x, array in pairs}
            Copier(self._loop, given | results).run(self._last)

    def _initial_values(self) -> Sequence[SSAValue]:
        """What the inner loop's state starts from."""
        inner = self._inner.loop
        if isinstance(inner, tir.ReduceOp):
            return [identity(inner.kind.data, accumulator_type(inner.result.type)).value]
        return inner.operands[3:]


def _is_free(op: Operation) -> bool:
    """Whether it is better computed again than kept."""
    type = op.results[0].type if is_arithmetic(op) else None
    return type is not None and not (is_scalar(type) and scalar_of(type).is_float)


def count_strips(begin: Expr, end: Expr, length: int) -> Expr:
    return select(begin < end, ((end - begin - 1).cast(ui64) // length).cast(index) + 1, 0)


@contextmanager
def strips(loop: tir.ForOp, length: int) -> Iterator[tuple[Expr, Expr]]:
    """The first iteration of each strip of a loop, and how many it has."""
    begin, end = Expr(loop.begin), Expr(loop.end)
    kind = "parallel" if loop.is_parallel else None
    with for_each(0, count_strips(begin, end, length), kind) as number:
        mark(owner_of(number), TRIPS)
        first = begin + number * length
        yield first, minimum((end - first).cast(ui64), length).cast(index)
