"""Value range propagation: removes the minima, maxima and choices that ranges of ints decide.

    for i in 1..n − 1: x[min(max(i − 1, 0), n)]   =>   for i in 1..n − 1: x[i − 1]

Slices, `zip` and the counts of loops leave many such ops, and each hides an index or a bound from
the dependence analysis. A difference whose polynomial is a constant becomes that constant, and so
does the condition of a branch that always goes one way.
"""

from dataclasses import dataclass
from functools import partial

from xdsl.dialects.builtin import i1
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.expr import Expr, const
from ....dialects.tir.logic import ComparisonOp
from ....dialects.types import index
from ...analysis.accesses import access_of
from ...analysis.nests import axes_of, transformable_loops
from ...analysis.ranges import Ranges
from ...analysis.structure import BRANCHES, is_arithmetic
from ...utils.building import before
from ...utils.copying import Copier, backward_slice, free_values_of_all
from ..loop_pass import LoopPass, on_each_loop


@dataclass(frozen=True)
class SimplifyClamps(LoopPass):
    """Replaces a `min`, a `max` or a `select` of indices by the operand that it always gives."""

    name = "simplify-clamps"

    def may_apply(self, function: Operation) -> bool:
        return any(transformable_loops(function)) and any(map(_is_a_choice, function.walk()))

    def transform(self, function: Operation) -> bool:
        changed = propagate_ranges(function)
        return on_each_loop(function, partial(_assume_not_empty, function)) or changed


def _assume_not_empty(function: Operation, loop: Operation) -> bool:
    """Computes the indices in a loop from its end, where they use `max(end, begin)`.

    A counter that runs on from row to row grows by that. Returns whether any index has changed.
    """
    ends: dict[SSAValue, Expr] = {
        use.operation.result: Expr(axis.end)
        for axis in axes_of(loop)
        for use in axis.end.uses
        if isinstance(use.operation, tir.MaxOp) and use.index == 0 and use.operation.b is axis.begin
    }
    changed = False
    for access in filter(None, map(access_of, list(loop.walk()) if ends else ())):
        steps = backward_slice(access.indices, function, ends)
        if all(map(is_arithmetic, steps)) and not ends.keys().isdisjoint(free_values_of_all(steps)):
            with before(access.op):
                position = [Copier(function, ends)[i].value for i in access.indices]
            access.op.operands = [*access.op.operands[: -len(position)], *position]
            changed = True
    return changed


def propagate_ranges(function: Operation) -> bool:
    """Replaces the uses of what the ranges decide, and returns whether there were any."""
    ranges, changed = Ranges(), False
    differences, outcomes = list[tir.SubOp](), dict[Operation, bool]()
    for op in ranges.walk(function):
        if _is_a_choice(op) and (chosen := _always_chosen(op, ranges)) is not None:
            # The walk has yet to reach the users, so it sees them simplified.
            op.results[0].replace_all_uses_with(chosen)
            changed = True
        elif isinstance(op, tir.SubOp) and op.result.type == index:
            differences.append(op)
        elif isinstance(op, BRANCHES) and (holds := _outcome(op.operands[0], ranges)) is not None:
            outcomes[op] = holds
    constants = {op: n for op in differences if (n := ranges[op.result].constant) is not None}
    for op, number in constants.items():
        with before(op):
            op.result.replace_all_uses_with(const(number, index).value)
    for op, holds in outcomes.items():
        with before(op):
            op.operands[0] = const(holds, i1).value
    return changed or bool(constants or outcomes)


def _is_a_choice(op: Operation) -> bool:
    return isinstance(op, tir.MinOp | tir.MaxOp | tir.SelectOp) and op.result.type == index


def _outcome(cond: SSAValue, ranges: Ranges) -> bool | None:
    """Returns what a comparison of indices is proved to give, or None."""
    test = cond.owner
    return ranges.outcome(test) if isinstance(test, ComparisonOp) and test.a.type == index else None


def _always_chosen(op: Operation, ranges: Ranges) -> SSAValue | None:
    """Returns the operand that a choice is proved to give, if there is one."""
    if isinstance(op, tir.SelectOp):
        holds = _outcome(op.cond, ranges)
        return None if holds is None else op.a if holds else op.b
    a, b = op.operands
    lead = ranges[a] - ranges[b] if isinstance(op, tir.MaxOp) else ranges[b] - ranges[a]
    return a if ranges.proves(lead) else b if ranges.proves(-lead) else None
