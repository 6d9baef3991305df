"""Outer-loop vectorisation of float sums that must keep their order: each row gets a lane.

    for i:                          for each strip of 16 i, and each block of j:
      for j: s += exp(x[i, j])  =>    for i: for j: t[i, j] = exp(x[i, j])   to be widened
                                      for j: s[:] += t[:, j]                 transposed in registers

One sum waits for each addition in turn, but sixteen of them wait together. Each row keeps its order
of additions. An iteration that has no term adds −0, which changes no float. With no loop over rows,
costly terms are still computed ahead, in a loop of their own that can be widened.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeGuard

from xdsl.dialects import scf
from xdsl.dialects.builtin import f32, f64
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import exprs, for_each, load, loop, store
from ...dialects.expr import Expr, const, minimum
from ...dialects.tir.control import yielded
from ...dialects.tir.math import WithinUlp
from ...dialects.types import scalar_of
from ..analysis.dependence import is_independent
from ..analysis.flow import FIRST_CARRIED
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
from ..loops.sinking import EachIteration, Sinking, count_strips, strips
from ..loops.updates import Updates
from ..utils import remarks
from ..utils.building import before, owner_of, replace, scratch
from ..utils.copying import Copier
from ..utils.marks import TILED, TRIPS, mark, mark_finished
from ..utils.vectors import GROUP_BYTES, load_columns, load_lanes, store_lanes
from .row_lanes import RowLanes

_STRIP_BYTES = 64
"""The size in bytes of the vector that holds the sums of one strip of rows."""

_BLOCK = 128
"""How many terms of each row are computed before they are added."""

_MAX_ROUNDS = 4
"""The most sums, one after another in the same loop over rows, that are transposed."""


@dataclass(frozen=True)
class TransposeSums(LoopPass):
    """Sums several rows at once, one in each lane, keeping each row's order of additions."""

    name = "transpose-sums"

    def may_apply(self, function: Operation) -> bool:
        return any(isinstance(op, scf.ForOp) and op.results for op in transformable_loops(function))

    def transform(self, function: Operation) -> bool:
        changed = repeat_to_fixpoint(
            lambda: on_each_loop(function, _sum_rows_together), _MAX_ROUNDS
        )
        return on_each_loop(function, _compute_terms_ahead) or changed


def _is_ordered_sum(op: Operation) -> TypeGuard[scf.ForOp]:
    """Returns whether `op` is a long loop that could be widened, but for the sums it carries."""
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
    """Gives a lane to each row of a loop around an ordered sum, and returns whether it did."""
    if not isinstance(rows, tir.ForOp) or {TILED, TRIPS} & rows.attributes.keys():
        return False
    (axis,), sum_loop = axes_of(rows), next(filter(_is_ordered_sum, statements_of(rows)), None)
    if sum_loop is None or _rows_are_lanes(sum_loop):
        return False
    sinking, height = Sinking(rows, axes_of(sum_loop)[0]), _STRIP_BYTES // _element_bytes(sum_loop)
    if axis.likely_trips < 4 or not (sinking.is_possible and is_independent(axis)):
        return False
    lanes = RowLanes(rows, sum_loop)
    how = f"{height} rows are summed at a time, each in its own lane and in order"
    remarks.applied(sum_loop, remarks.VECTORIZED, how, settles=True)
    with (
        before(rows),
        strips(rows, height) as (first, count),
        sinking.around(first, height, lambda: for_each(0, count)) as (each_row, states),
    ):
        if lanes.is_possible:
            lanes.emit(first, count, height, each_row, states)
        else:
            _add_through_memory(sum_loop, rows, height, each_row, states)
    replace(rows)
    return True


def _add_through_memory(
    sum_loop: Operation,
    rows: Operation,
    height: int,
    each_row: EachIteration,
    states: Sequence[SSAValue],
) -> None:
    """Stores a block of each row's terms, and then adds the block's columns to the sums."""
    with _blocks(sum_loop) as (begin, width):
        terms = [scratch(type, [height, _BLOCK], on_stack=True) for type in sum_loop.result_types]
        with each_row() as (given, row):
            mark(owner_of(row), TILED)
            _store_terms(sum_loop, rows, given, begin, width, terms, [row])
        for buffer, state in zip(terms, states, strict=True):
            _add_columns(buffer, width, state, height)


def _compute_terms_ahead(sum_loop: Operation) -> bool:
    """Splits a sum of costly terms into a loop that computes them and one that adds them.

    This is loop fission, a block at a time. Returns whether it was done.
    """
    if not any(op.has_trait(WithinUlp) for op in sum_loop.walk()) or not _is_ordered_sum(sum_loop):
        return False
    if _rows_are_lanes(sum_loop) or must_be_pure(sum_loop):
        return False
    remarks.applied(sum_loop, "split", "a loop computes the terms, and another adds them in order")
    begin, end = exprs(sum_loop.operands[:2])

    def add_block(first: Expr, *totals: Expr) -> list[Expr]:
        def add(j: Expr, *totals: Expr) -> list[Expr]:
            mark_finished(owner_of(j))
            return [x + load(buffer, j) for x, buffer in zip(totals, terms, strict=True)]

        width = _block_width(first, end)
        _store_terms(sum_loop, sum_loop, {}, first, width, terms, [])
        return loop(0, width, 1, totals, add)

    with before(sum_loop):
        terms = [scratch(type, [_BLOCK], on_stack=True) for type in sum_loop.result_types]
        results = loop(begin, end, _BLOCK, exprs(sum_loop.operands[FIRST_CARRIED:]), add_block)
    replace(sum_loop, results)
    return True


def _rows_are_lanes(sum_loop: Operation) -> bool:
    """Returns whether the rows lie side by side, so that the vectoriser can give each a lane."""
    rows, indices = sum_loop.parent_op(), Indices()
    return isinstance(rows, tir.ForOp) and all(
        indices.step(access, rows.variable) in (0, 1) for access in accesses_in(sum_loop) or ()
    )


def _element_bytes(sum_loop: Operation) -> int:
    """Returns the size in bytes of one of the loop's sums."""
    return scalar_of(sum_loop.results[0].type).size


def _block_width(first: Expr, end: Expr) -> Expr:
    """Emits the number of terms in the block that starts at `first`."""
    return minimum((end - first).cast("uint64"), _BLOCK).cast(first.type)


@contextmanager
def _blocks(sum_loop: Operation) -> Iterator[tuple[Expr, Expr]]:
    """Emits a loop over the blocks of a sum, and yields each one's first index and width."""
    begin, end = exprs(sum_loop.operands[:2])
    with for_each(0, count_strips(begin, end, _BLOCK)) as number:
        mark(owner_of(number), TILED)
        first = begin + number * _BLOCK
        yield first, _block_width(first, end)


def _store_terms(
    sum_loop: Operation,
    scope: Operation,
    given: dict[SSAValue, Expr],
    first: Expr,
    width: Expr,
    terms: Sequence[SSAValue],
    row: Sequence[Expr],
) -> None:
    """Emits a loop that stores the terms of one block, in a buffer of `terms` for each sum.

    Each term is what the body of `sum_loop` makes of a running total of −0. `row` is the index of
    the row in those buffers, and is empty if they have only one.
    """
    block = sum_loop.regions[0].block
    counter, *carried = block.args
    negative_zero = const(-0.0, carried[0].type)
    with for_each(0, width) as j:
        copier = Copier(scope, given | {counter: first + j} | dict.fromkeys(carried, negative_zero))
        copier.run(statements_of(sum_loop))
        for x, buffer in zip(yielded(block), terms, strict=True):
            store(copier[x], buffer, *row, j)
    if row:  # The columns are added a group at a time, so the last group is padded.
        group = GROUP_BYTES // _element_bytes(sum_loop)
        with for_each(width, width + (-width & (group - 1))) as j:
            mark_finished(owner_of(j))
            for buffer in terms:
                store(negative_zero, buffer, *row, j)


def _add_columns(terms: SSAValue, width: Expr, state: SSAValue, height: int) -> None:
    """Adds the first `width` columns of `terms`, in order, to the vector of sums in `state`."""
    group = GROUP_BYTES // scalar_of(terms.type).size

    def add(j: Expr, totals: Expr) -> list[Expr]:
        mark_finished(owner_of(j))
        for column in load_columns(terms, j, height, group):
            totals += column
        return [totals]

    (totals,) = loop(0, width, group, [load_lanes(state, [0], height)], add)
    store_lanes(totals, state, [0])
