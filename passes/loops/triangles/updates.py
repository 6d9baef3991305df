"""Delayed updates: blocks an elimination, so that a block of pivots updates the rest together.

    for k:                                for each block of 16 k, up to k₁:
      for i in k + 1..n:                    for k in the block:
        f(i, k)                       =>      the same, where i < k₁ or j < k₁
        for j in k + 1..n:                  for k in the block, i ≥ k₁, j ≥ k₁:   a matrix product
          a[i, j] −= a[i, k] · a[k, j]        a[i, j] −= a[i, k] · a[k, j]

Nothing in the block may read or write what the delayed updates write, nor write what they read. So
a nest that exchanges whole rows for pivoting is left alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import for_each, load, store, when
from ....dialects.expr import Expr, minimum, select
from ....dialects.types import index, is_scalar
from ...analysis.indices import Indices
from ...analysis.instances import Instances
from ...analysis.kinds import is_load, is_store
from ...analysis.nests import accesses_in, is_inside, statements_of, transformable_loops
from ...analysis.structure import is_arithmetic
from ...utils import remarks
from ...utils.building import before, scratch
from ...utils.copying import Copier, backward_slice, free_values
from ...utils.marks import TRIPS, mark
from ..loop_pass import LoopPass
from .blocks import BLOCK, in_blocks, is_plain_nest


@dataclass(frozen=True)
class BlockTriangularUpdates(LoopPass):
    """Delays the updates of the trailing matrix until a block of pivots is done."""

    name = "block-triangular-updates"

    def may_apply(self, function: Operation) -> bool:
        return any(_eliminations(function))

    def transform(self, function: Operation) -> bool:
        changed = False
        for nest in {x.pivots: x for x in _eliminations(function)}.values():
            if _can_delay(nest, Instances(nest.pivots)):
                _delay(nest)
                changed = True
        return changed


@dataclass(frozen=True)
class _Elimination:
    """Three loops, each in the body of the one before it. The last holds just the update."""

    pivots: tir.ForOp
    rows: tir.ForOp
    columns: tir.ForOp

    @property
    def multipliers(self) -> list[SSAValue]:
        """The values, other than indices, that the update takes from the loops around it."""
        used = free_values(self.columns)
        return [x for x in used if x.type != index and is_inside(x, self.pivots)]


def _eliminations(function: Operation) -> Iterator[_Elimination]:
    for columns in transformable_loops(function):
        rows = columns.parent_op()
        pivots = rows and rows.parent_op()
        if not all(isinstance(op, tir.ForOp) for op in (pivots, rows, columns)):
            continue
        assert isinstance(pivots, tir.ForOp)
        assert isinstance(rows, tir.ForOp) and isinstance(columns, tir.ForOp)
        if not is_inside(rows.begin, pivots) or is_inside(rows.end, pivots):
            continue
        nest = _Elimination(pivots, rows, columns)
        if _only_updates(nest) and is_plain_nest(pivots):
            yield nest


def _only_updates(nest: _Elimination) -> bool:
    """Returns whether the innermost loop just stores one element for each row and column."""
    ops, indices = statements_of(nest.columns), Indices()
    others = [op for op in ops if not (is_arithmetic(op) or is_load(op))]
    if (
        len(others) != 1
        or not is_store(others[0])
        or not any(isinstance(x, tir.MulOp) for x in ops)
    ):
        return False
    used = {x for i in others[0].operands[2:] for x in indices.values_in(indices[i])}
    if {x for x in used if is_inside(x, nest.pivots)} != {
        nest.rows.variable,
        nest.columns.variable,
    }:
        return False
    positions = [x for x in free_values(nest.columns) if x not in nest.multipliers]
    is_recomputable = all(map(is_arithmetic, backward_slice(positions, nest.pivots)))
    return is_recomputable and all(is_scalar(x.type) for x in nest.multipliers)


def _can_delay(nest: _Elimination, instances: Instances) -> bool:
    """Returns whether the bounds are those of a trailing matrix, and no dependence is reversed."""
    first, second, columns = instances.first, instances.second, nest.columns
    k, i, j = (loop.variable for loop in (nest.pivots, nest.rows, columns))

    def starts_at(bound: SSAValue, counter: SSAValue) -> bool:
        return (first(bound) - first(counter)).constant in (0, 1)

    if not starts_at(nest.rows.begin, k):
        return False
    is_whole = not is_inside(columns.end, nest.pivots)
    if starts_at(columns.begin, k):
        if not (is_whole or starts_at(columns.end, i)):
            return False
    elif not (is_whole and starts_at(columns.begin, i)):
        return False
    # An update is overtaken only by what runs for a pivot before its own row and column.
    delayed = [first(x) - second(k) - 1 for x in (i, j)]
    accesses = accesses_in(nest.pivots) or []
    for a in (x for x in accesses if columns.is_ancestor(x.op)):
        for b in (x for x in accesses if a.writes or x.writes):
            is_an_update = columns.is_ancestor(b.op)
            cases = [[first(x) - second(x) - 1] for x in (i, j)] if is_an_update else [[]]
            if any(instances.may_meet_in_order(a, b, *delayed, *case) for case in cases):
                return False
    return True


def _delay(nest: _Elimination) -> None:
    pivots, rows, columns = nest.pivots, nest.rows, nest.columns
    remarks.applied(pivots, "blocked", f"{BLOCK} iterations update the rest together")
    k, i, bottom = Expr(pivots.variable), Expr(rows.variable), Expr(rows.end)
    begin, end = columns.begin, columns.end
    with in_blocks(pivots) as (first, count, run_block):
        cut = first + count
        height = select(cut < bottom, bottom - cut, 0)
        saved = {x: scratch(x.type, [height, BLOCK]) for x in nest.multipliers}
        with before(columns):
            with when(i >= cut):
                for x, array in saved.items():
                    store(Expr(x), array, i - cut, k - first)
            prompt_end = select(i < cut, Expr(end), minimum(Expr(end), cut))
        run_block()
        with for_each(first, cut) as pivot, for_each(cut, bottom) as row:
            given = {x: load(array, row - cut, pivot - first) for x, array in saved.items()}
            copier = Copier(pivots, given | {pivots.variable: pivot, rows.variable: row})
            left = copier[begin] if is_inside(begin, rows) else cut
            with for_each(left, copier[end]) as column:
                given |= {pivots.variable: pivot, rows.variable: row, columns.variable: column}
                Copier(pivots, given).run(statements_of(columns))
    columns.operands[1] = prompt_end.value
    mark(columns, TRIPS, BLOCK)
