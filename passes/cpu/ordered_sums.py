"""Vectorises float sums that must keep their order, by giving each row a lane.

    for i:                          for each strip of 16 i, and each block of j:
      for j: s += exp(x[i, j])  =>    for i: for j: t[i, j] = exp(x[i, j])   to be widened
                                      for j: s[:] += t[:, j]                 transposed in registers

One sum waits for each addition in turn, but sixteen of them wait together. A trip that adds nothing
adds −0, which changes no float. With no loop over rows, costly terms are still computed ahead, in a
loop of their own that can be widened.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import f32, f64
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr, const, minimum
from ...dialects.tir.control import yielded
from ...dialects.tir.math import WithinUlp
from ...dialects.types import scalar_of
from ..analysis.dependence import is_independent
from ..analysis.indices import Indices
from ..analysis.nests import (
    accesses_in,
    axes_of,
    has_loops,
    is_transformable,
    must_be_pure,
    repeat_to_fixpoint,
    statements_of,
    transformable_loops,
)
from ..loops.loop_pass import LoopPass, on_each_loop
from ..loops.sinking import Sinking, count_strips, strips
from ..loops.updates import Updates
from ..utils.building import before, exprs, for_each, load, loop, owner_of, replace, scratch, store
from ..utils.copying import Copier
from ..utils.marks import TILED, TRIPS, mark, mark_finished
from ..utils.vectors import GROUP_BYTES, load_columns, load_lanes, store_lanes

_ROW_BYTES = 64
"""Of the sums of one strip."""

_BLOCK = 128

_MAX_ROUNDS = 4


@dataclass(frozen=True)
class TransposeSums(LoopPass):
    """Adds up several rows at once, each in its own order."""

    name = "transpose-sums"

    def may_apply(self, function: Operation) -> bool:
        return any(isinstance(op, scf.ForOp) and op.results for op in transformable_loops(function))

    def transform(self, function: Operation) -> bool:
        changed = repeat_to_fixpoint(
            lambda: on_each_loop(function, _sum_rows_together), _MAX_ROUNDS
        )
        return on_each_loop(function, _sum_apart) or changed


def _is_ordered_sum(op: Operation) -> bool:
    """Whether `op` is a long loop that could be widened, but for the terms that it adds up."""
    if not (isinstance(op, scf.ForOp) and is_transformable(op) and axes_of(op)) or has_loops(op):
        return False
    (axis,), indices = axes_of(op), Indices()
    if set(op.result_types) not in ({f32}, {f64}) or axis.likely_trips < 32 or len(op.results) > 4:
        return False
    if any(isinstance(inner, tir.AssertOp) for inner in op.walk()) or not is_independent(axis):
        return False
    if any(indices.step(access, axis.variable) not in (0, 1) for access in accesses_in(op) or ()):
        return False
    updates = (Updates(op, position) for position in range(len(op.results)))
    return all(x.kind == "sum" and x.most_at_once == 1 for x in updates)


def _sum_rows_together(rows: Operation) -> bool:
    if not isinstance(rows, tir.ForOp) or {TILED, TRIPS} & rows.attributes.keys():
        return False
    (axis,), sum = axes_of(rows), next(filter(_is_ordered_sum, statements_of(rows)), None)
    if sum is None or _rows_are_lanes(sum):
        return False
    sinking, height = Sinking(rows, axes_of(sum)[0]), _ROW_BYTES // _size(sum)
    if axis.likely_trips < 4 or not (sinking.is_possible and is_independent(axis)):
        return False
    with (
        before(rows),
        strips(rows, height) as (first, count),
        sinking.around(first, height, lambda: for_each(0, count)) as (each_row, states),
        _blocks(sum) as (begin, width),
    ):
        terms = [scratch(type, [height, _BLOCK], on_stack=True) for type in sum.result_types]
        with each_row() as (given, row):
            mark(owner_of(row), TILED)
            _store_terms(sum, rows, given, begin, width, terms, [row])
        for buffer, state in zip(terms, states, strict=True):
            _add_columns(buffer, width, state, height)
    replace(rows)
    return True


def _sum_apart(sum: Operation) -> bool:
    if not any(op.has_trait(WithinUlp) for op in sum.walk()) or not _is_ordered_sum(sum):
        return False
    if _rows_are_lanes(sum) or must_be_pure(sum):
        return False
    begin, end = exprs(sum.operands[:2])

    def add_block(first: Expr, *totals: Expr) -> list[Expr]:
        def add(j: Expr, *totals: Expr) -> list[Expr]:
            mark_finished(owner_of(j))
            return [x + load(buffer, [j]) for x, buffer in zip(totals, terms, strict=True)]

        width = _width(first, end)
        _store_terms(sum, sum, {}, first, width, terms, [])
        return loop(0, width, 1, totals, add)

    with before(sum):
        terms = [scratch(type, [_BLOCK], on_stack=True) for type in sum.result_types]
        results = loop(begin, end, _BLOCK, exprs(sum.operands[3:]), add_block)
    replace(sum, results)
    return True


def _rows_are_lanes(sum: Operation) -> bool:
    """Whether they lie side by side, so that the vectoriser can give each a lane by itself."""
    rows, indices = sum.parent_op(), Indices()
    return isinstance(rows, tir.ForOp) and all(
        indices.step(access, rows.variable) in (0, 1) for access in accesses_in(sum) or ()
    )


def _size(sum: Operation) -> int:
    return scalar_of(sum.results[0].type).size


def _width(first: Expr, end: Expr) -> Expr:
    return minimum((end - first).cast("uint64"), _BLOCK).cast(first.type)


@contextmanager
def _blocks(sum: Operation) -> Iterator[tuple[Expr, Expr]]:
    begin, end = exprs(sum.operands[:2])
    with for_each(0, count_strips(begin, end, _BLOCK)) as number:
        mark(owner_of(number), TILED)
        first = begin + number * _BLOCK
        yield first, _width(first, end)


def _store_terms(
    sum: Operation,
    scope: Operation,
    given: dict[SSAValue, Expr],
    first: Expr,
    width: Expr,
    terms: Sequence[SSAValue],
    row: Sequence[Expr],
) -> None:
    block = sum.regions[0].block
    counter, *carried = block.args
    nothing = const(-0.0, carried[0].type)
    with for_each(0, width) as j:
        copier = Copier(scope, given | {counter: first + j} | dict.fromkeys(carried, nothing))
        copier.run(statements_of(sum))
        for x, buffer in zip(yielded(block), terms, strict=True):
            store(copier[x], buffer, [*row, j])
    if row:  # The columns are added a group at a time.
        with for_each(width, width + (-width & GROUP_BYTES // _size(sum) - 1)) as j:
            mark_finished(owner_of(j))
            for buffer in terms:
                store(nothing, buffer, [*row, j])


def _add_columns(terms: SSAValue, width: Expr, state: SSAValue, height: int) -> None:
    group = GROUP_BYTES // scalar_of(terms.type).size

    def add(j: Expr, totals: Expr) -> list[Expr]:
        mark_finished(owner_of(j))
        for column in load_columns(terms, j, height, group):
            totals += column
        return [totals]

    (totals,) = loop(0, width, group, [load_lanes(state, [0], height)], add)
    store_lanes(totals, state, [0])
