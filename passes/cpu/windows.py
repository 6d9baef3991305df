"""Register tiling of sliding windows: reduces the windows of several neighbours side by side.

    for i: for c: y[i, c] = sum over r, s of x[r, i + s, c] · w[r, s, c]
      =>   for i in steps of 8: for c:
             for r: t[u] += x[r, i + u + s, c] · w[r, s, c]      written out for each s, and u < 8
             y[i + u, c] = t[u]                                  written out for each u

That is a depthwise convolution, or pooling, with its channels last. The vectoriser gives the lanes
to c, and each element and each weight is then loaded once for all the neighbours. The terms keep
their order. A window that has a branch, or whose size is not a constant, is left alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import for_each, values_of
from ...dialects.expr import Expr
from ...dialects.tir.control import yielded
from ...dialects.types import is_scalar
from ..analysis.indices import Indices
from ..analysis.nests import (
    Axis,
    accesses_in,
    axes_of,
    kind_of,
    statements_of,
    transformable_loops,
    writes,
)
from ..loops.costs import weight
from ..loops.loop_pass import LoopPass, on_each_loop
from ..loops.permutation import is_permutable, perfect_nest
from ..loops.summation import BLOCK
from ..utils import remarks
from ..utils.building import before
from ..utils.copying import Copier
from ..utils.marks import TRIPS, mark
from ..utils.reducing import COMBINERS, accumulator_type, carry_through, identity

_NEIGHBOURS = range(8, 4, -1)
"""How many windows may go side by side, best first. Each takes a register."""

_MIN_TERMS = 9
"""The fewest terms in a window. A smaller one is left to `unroll-and-jam`."""

_MAX_WIDTH, _MAX_TERM_WEIGHT = 11, 10
"""Bounds on the code that is written out: the extent of a window's last axis, and a term's cost."""


@dataclass(frozen=True)
class JamWindows(LoopPass):
    """Reduces the overlapping windows of several iterations in one loop."""

    name = "jam-windows"

    def may_apply(self, function: Operation) -> bool:
        return any(map(_is_window, transformable_loops(function)))

    def transform(self, function: Operation) -> bool:
        return on_each_loop(function, _jam)


def _is_window(op: Operation) -> bool:
    """Returns whether an op is a short and plain reduction, which one running total can take."""
    if not isinstance(op, tir.ReduceOp) or not is_scalar(op.result.type):
        return False
    extents, body = [axis.trips or 0 for axis in axes_of(op)], statements_of(op)
    is_plain = not any(x.regions or writes(x) for x in body)
    is_cheap = extents[-1] <= _MAX_WIDTH and sum(map(weight, body)) <= _MAX_TERM_WEIGHT
    return _MIN_TERMS <= prod(extents) <= BLOCK and is_plain and is_cheap


def _slides(window: Operation, rows: Axis, columns: Axis) -> bool:
    """Returns whether a window moves along its last axis with the rows, and suits lanes across."""
    indices, accesses = Indices(), accesses_in(window) or ()
    if not all(indices.step(x, columns.variable) in (0, 1) for x in accesses):
        return False
    both = {rows.variable, axes_of(window)[-1].variable}
    return any(both <= {*indices.values_in(indices[i])} for x in accesses for i in x.indices)


def _match(loop: Operation) -> tuple[Axis, Axis, tir.ReduceOp] | None:
    """Returns the rows, the columns and the window of a nest whose rows are `loop`."""
    nest = perfect_nest(loop)
    if len(nest) != 2 or (nest[0].trips or 0) < min(_NEIGHBOURS) or accesses_in(loop) is None:
        return None
    rows, columns = nest
    body = statements_of(columns.loop)
    windows = [op for op in body if op.regions]
    if len(windows) != 1 or not isinstance(window := windows[0], tir.ReduceOp):
        return None
    can_wait = not any(map(writes, body[: body.index(window)]))
    can_fail = any(isinstance(op, tir.AssertOp) for op in loop.walk())
    if can_fail or not (can_wait and _is_window(window) and _slides(window, rows, columns)):
        return None
    return (rows, columns, window) if is_permutable(nest) else None


def _jam(loop: Operation) -> bool:
    """Jams the windows of some iterations of `loop` if it can, and returns whether it did."""
    if (found := _match(loop)) is None:
        return False
    rows, columns, window = found
    trips = rows.likely_trips
    count = min((n for n in _NEIGHBOURS if n <= trips), key=lambda n: trips % n)
    remarks.applied(loop, "unrolled and jammed", f"{count} windows share their loads")
    with before(loop):
        with (
            for_each(0, trips // count, kind_of(loop)) as block,
            for_each(Expr(columns.begin), Expr(columns.end), kind_of(columns.loop)) as column,
        ):
            first = Expr(rows.begin) + block * count
            points = [{rows.variable: first + n, columns.variable: column} for n in range(count)]
            rest = [op for op in statements_of(columns.loop) if op is not window]
            for point, total in zip(points, _reduce_together(loop, window, points), strict=True):
                Copier(loop, point | {window.result: total.cast(window.result.type)}).run(rest)
        loop.operands = values_of([Expr(rows.end) - trips % count, Expr(rows.end)])
    mark(loop, TRIPS, max(trips % count, 1))
    return True


def _reduce_together(
    nest: Operation, window: tir.ReduceOp, points: Sequence[dict[SSAValue, Expr]]
) -> Sequence[Expr]:
    """Emits the reduction of a window at each of some points, with its last axis written out."""
    *outer, last = axes_of(window)
    kind, type = window.kind.data, accumulator_type(window.result.type)
    (term,) = yielded(window.body.block)

    def row(counters: Sequence[Expr], *totals: Expr) -> Sequence[Expr]:
        for n in range(last.likely_trips):
            at = dict(zip(window.body.block.args, [*counters, Expr(last.begin) + n], strict=True))
            terms = [Copier(nest, point | at)[term].cast(type) for point in points]
            totals = tuple(map(COMBINERS[kind], totals, terms))
        return totals

    ranges = [(Expr(axis.begin), Expr(axis.end)) for axis in outer]
    return carry_through(ranges, [identity(kind, type)] * len(points), row)
