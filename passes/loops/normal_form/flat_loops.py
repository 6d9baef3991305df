"""Delinearisation: splits a loop whose counter is divided into a row and a column.

    for p in 0..m·n: x[p // n, p % n]   =>   if n > 0: for i in 0..m: for j in 0..n: x[i, j]

The iterations keep their order. Unless the end is known to be a whole number of rows, the old loop
follows the new ones, and runs whatever they have left. The loop must start from 0, the divisor must
not change in it, and an index must depend on the division.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeGuard

from xdsl.dialects import func, scf
from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import branch, exprs, for_each, loop
from ....dialects.expr import Expr, const, maximum
from ....dialects.tir.constant import constant_int
from ....dialects.tir.control import yielded
from ....dialects.types import index
from ...analysis.accesses import access_of
from ...analysis.flow import FIRST_CARRIED
from ...analysis.kinds import is_allocation, is_atomic
from ...analysis.nests import (
    Axis,
    axes_of,
    body_of,
    is_inside,
    is_opaque,
    kind_of,
    repeat_to_fixpoint,
    statements_of,
    transformable_loops,
)
from ...analysis.overflow import is_checked_for_overflow
from ...analysis.ranges import Ranges
from ...cleanup.hoisting import simplify_function
from ...utils import remarks
from ...utils.building import before, owner_of, replace
from ...utils.copying import Copier, backward_slice
from ...utils.marks import REQUESTED, mark_cold
from ..divisions import QUOTIENTS, REMAINDERS, SHORTEST_ROW
from ..loop_pass import LoopPass

_MAX_ROUNDS = 6
"""The most times that a loop is split. Each round takes off one axis."""


@dataclass(frozen=True)
class SplitFlatLoops(LoopPass):
    """Gives each axis that a flat counter stands for a loop of its own."""

    name = "split-flat-loops"

    def may_apply(self, function: Operation) -> bool:
        return any(map(_row_length, transformable_loops(function)))

    def transform(self, function: Operation) -> bool:
        return repeat_to_fixpoint(lambda: _split_once(function), _MAX_ROUNDS)


class _Rows(NamedTuple):
    """The rows that a flat loop runs through."""

    axis: Axis
    length: SSAValue
    number: SSAValue | None
    """Their number, if the loop is known to end with a whole row."""
    planes: Mapping[Operation, SSAValue]
    """Maps each division of the counter by x · `length`, where x ≥ 0, to x."""


def _divisions(axis: Axis) -> Iterator[Operation]:
    """Yields the ops that divide a loop's counter by something that does not change."""
    for op in (use.operation for use in axis.variable.uses):
        if isinstance(op, QUOTIENTS + REMAINDERS) and not is_inside(op.b, axis.loop):
            yield op


def _other_factor(product: SSAValue, factor: SSAValue, user: Operation) -> SSAValue | None:
    """Returns x if `product` is x · `factor`, and is known by `user` not to wrap."""
    op = product.owner
    if isinstance(op, tir.MulOp) and factor in op.operands and is_checked_for_overflow(op, user):
        return op.b if op.a is factor else op.a
    return None


def _can_copy(op: Operation) -> bool:
    return not is_opaque(op) or is_allocation(op) or is_atomic(op) or isinstance(op, func.CallOp)


def _row_length(op: Operation) -> SSAValue | None:
    """Returns the length of the innermost rows that a loop's counter runs through, if it does."""
    if not isinstance(op, tir.ForOp | scf.ForOp) or kind_of(op) == "unrolled" or not axes_of(op):
        return None
    (axis,) = axes_of(op)
    if constant_int(axis.begin) != 0 or not (divisions := set(_divisions(axis))):
        return None
    if not all(map(_can_copy, op.walk())):
        return None
    indices = [i for access in map(access_of, op.walk()) if access for i in access.indices]
    divisors = {x.operands[1]: x for x in backward_slice(indices, op) if x in divisions}
    long = [x for x in divisors if (n := constant_int(x)) is None or n >= SHORTEST_ROW]
    inner = (x for x in long if not any(_other_factor(x, y, divisors[x]) for y in long))
    return min(inner, key=lambda x: constant_int(x) or 0, default=None)


def _split_once(function: Operation) -> bool:
    """Splits the outermost loops that have rows, and returns whether there were any."""
    lengths = {op: n for op in transformable_loops(function) if (n := _row_length(op)) is not None}
    if not lengths:
        return False
    ranges, chosen = Ranges(), dict[Operation, _Rows]()
    for op in ranges.walk(function):
        if op in lengths and not any(outer.op in chosen for outer in ranges.loops):
            chosen[op] = _describe_rows(axes_of(op)[0], lengths[op], ranges)
    for rows in reversed(chosen.values()):  # A length may be an earlier loop's result.
        _split(rows)
    simplify_function(function)
    return True


def _describe_rows(axis: Axis, length: SSAValue, ranges: Ranges) -> _Rows:
    def is_natural(x: SSAValue | None) -> TypeGuard[SSAValue]:
        return x is not None and ranges.proves(ranges[x])

    count = _other_factor(axis.end, length, axis.loop) if is_natural(length) else None
    planes: dict[Operation, SSAValue] = {
        op: rows
        for op in _divisions(axis)
        if isinstance(op, QUOTIENTS) and is_natural(rows := _other_factor(op.b, length, op))
    }
    return _Rows(axis, length, count, planes)


def _split(rows: _Rows) -> None:
    op, n = rows.axis.loop, Expr(rows.length)
    remarks.applied(op, "split", "into rows and columns, whose indices need no division")
    initial = exprs(op.operands[FIRST_CARRIED:])

    def run_row(row: Expr, *carried: Expr) -> Sequence[Expr]:
        def run_element(column: Expr, *carried: Expr) -> Sequence[Expr]:
            _hand_down_request(op, owner_of(row), owner_of(column))
            return _copy_body(rows, row, column, *carried)

        return _counted(n, carried, run_element, "vectorized" if kind_of(op) else None)

    def run_rows() -> list[Expr]:
        count = maximum(Expr(rows.axis.end), 0) // n if rows.number is None else Expr(rows.number)
        return [count * n, *_counted(count, initial, run_row, kind_of(op))]

    with before(op):
        done, *results = branch(n > 0, run_rows, lambda: [const(0, index), *initial])
    if rows.number is not None:
        replace(op, results)
        return
    op.operands = [done.value, *op.operands[1:FIRST_CARRIED], *(x.value for x in results)]
    op.attributes.pop(REQUESTED, None)
    op.properties.pop("kind", None)
    mark_cold(op)


def _hand_down_request(flat: Operation, rows: Operation, columns: Operation) -> None:
    """Passes a flat loop's request for threads to its rows, or that for lanes to its columns."""
    if (request := flat.attributes.get(REQUESTED)) is not None:
        (columns if request == StringAttr("vectorized") else rows).attributes[REQUESTED] = request


def _counted(
    end: Expr, initial: Sequence[Expr], body: Callable[..., Sequence[Expr]], kind: str | None = None
) -> Sequence[Expr]:
    """Emits a loop from 0 in the normal form, and returns the last values that it carries."""
    if initial:
        return loop(0, end, 1, initial, body)
    with for_each(0, end, kind) as i:
        return body(i)


def _copy_body(rows: _Rows, row: Expr, column: Expr, *carried: Expr) -> list[Expr]:
    """Emits the iteration of a flat loop at a row and a column, and returns what it yields."""
    flat, counter = rows.axis.loop, row * Expr(rows.length) + column
    known = dict[SSAValue, Expr](zip(body_of(flat).args, [counter, *carried], strict=True))
    for op in _divisions(rows.axis):
        (result,) = op.results
        if op.operands[1] is rows.length:
            known[result] = row if isinstance(op, QUOTIENTS) else column
            known[result].value.name_hint = result.name_hint
        elif op in rows.planes:
            known[result] = row // Expr(rows.planes[op])
    copier = Copier(flat, known)
    copier.run(op for op in statements_of(flat) if known.keys().isdisjoint(op.results))
    return [copier[x] for x in yielded(body_of(flat))]
