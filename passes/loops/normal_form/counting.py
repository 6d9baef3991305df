"""Loop normalisation: gives every loop that counts a counter of `index` that grows by 1.

    while i < n: f(i);  i += 2        =>   for t in 0..⌈(n − i) / 2⌉: f(i + 2·t)
    for i in 0..n: f(i, k);  k += m   =>   for i in 0..n: f(i, k + m·i)
    scf.for, with no results          =>   tir.for
    if c: raise ..., inside a loop    =>   assert not c, ...

The second is induction variable substitution. It also applies to the variable of a `while` loop.
A loop whose step is not a constant is left alone, and so is a `while` loop that may end early or
whose counter may wrap.
"""

from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.builder import exprs, loop
from ....dialects.expr import Expr, maximum, minimum, select
from ....dialects.tir.constant import constant_int
from ....dialects.tir.control import yielded
from ....dialects.types import index, scalar_of, ui64
from ...analysis.flow import FIRST_CARRIED
from ...analysis.indices import Indices
from ...analysis.linear import is_int
from ...analysis.nests import axes_of, repeat_to_fixpoint, transformable_loops
from ...analysis.polynomial import INDEX, Polynomial, emit_polynomial
from ...analysis.ranges import Ranges
from ...cleanup.dead_values import remove_dead_values
from ...cleanup.hoisting import simplify_function
from ...utils.building import after, at_start, before, inline, owner_of, replace, replace_by_tir_for
from ..loop_pass import LoopPass, on_each_loop
from .raising import raise_by_assertions, raising_branches
from .while_loops import count_while_loops

_MAX_ROUNDS = 8
"""The most rounds to run. A loop may be known to count only once the next one in its nest does."""


@dataclass(frozen=True)
class NormalizeLoops(LoopPass):
    """Rewrites counting `while` loops, steps and counters of their own as plain counted loops."""

    name = "normalize-loops"

    def may_apply(self, function: Operation) -> bool:
        loops = transformable_loops(function)
        return any(map(_may_be_abnormal, loops)) or any(raising_branches(function))

    def transform(self, function: Operation) -> bool:
        def one_round() -> bool:
            changed = raise_by_assertions(function)
            changed |= count_while_loops(function)
            changed |= _normalize_steps(function)
            changed |= on_each_loop(function, _substitute_inductions)
            if changed:
                simplify_function(function)
                remove_dead_values(function)
            return changed

        changed = repeat_to_fixpoint(one_round, _MAX_ROUNDS)
        for op in list(transformable_loops(function)):
            if isinstance(op, scf.ForOp) and axes_of(op) and not op.results:
                replace_by_tir_for(op)
        return changed


def _may_be_abnormal(op: Operation) -> bool:
    if isinstance(op, scf.ForOp):
        return not (axes_of(op) and op.results) or any(map(is_int, op.results))
    return isinstance(op, scf.WhileOp)


def _has_other_step(op: Operation) -> bool:
    """Returns whether a loop has a constant step, but does not count in `index` by 1."""
    if not isinstance(op, scf.ForOp) or axes_of(op):
        return False
    return (constant_int(op.step) or 0) > 0 and scalar_of(op.lb.type).is_signed


def _normalize_steps(function: Operation) -> bool:
    """Rewrites the loops that have another step or type, and returns whether there were any."""
    loops, ranges = set(filter(_has_other_step, transformable_loops(function))), Ranges()
    if not loops:
        return False
    spans = {
        op: ranges[op.operands[1]] - ranges[op.operands[0]] - 1
        for op in ranges.walk(function)
        if op in loops
    }
    for op, span in spans.items():
        assert isinstance(op, scf.ForOp)
        _count_by_one(op, span.interval.within(INDEX))
    return True


def _count_by_one(op: scf.ForOp, span_fits: bool) -> None:
    """Replaces a loop by one that counts in `index` by 1."""
    step, variable = constant_int(op.step) or 1, op.body.block.args[0]

    def body(number: Expr, *carried: Expr) -> list[Expr]:
        owner_of(number).attributes = op.attributes
        counter = number if step == 1 else begin + number * step
        counter.value.name_hint = variable.name_hint
        for user in [use.operation for use in variable.uses]:
            if isinstance(user, tir.CastOp) and user.result.type == index:
                replace(user, [counter])
        return inline(op.body.block, [counter.cast(variable.type), *carried])

    with before(op):
        begin, end = Expr(op.lb).cast(index), Expr(op.ub).cast(index)
        bounds = (begin, end) if step == 1 else (0, _count_steps(begin, end, step, span_fits))
        replace(op, loop(*bounds, 1, exprs(op.iter_args), body))


def _count_steps(begin: Expr, end: Expr, step: int, span_fits: bool) -> Expr:
    """Emits the trip count of a loop, or a number below 1 if it has no iterations.

    The range analysis can follow only the first of the two formulas.
    """
    if span_fits:
        return (end - begin - 1) // step + 1
    steps = minimum((end - begin - 1).cast(ui64) // step, INDEX.high - 1)
    return select(begin < end, steps.cast(index) + 1, 0)


def _substitute_inductions(op: Operation) -> bool:
    """Computes from the counter each carried int that grows by a fixed amount, wrapping alike.

    Returns whether there was one. The loop still carries it, but nothing uses that any more.
    """
    if not (isinstance(op, scf.ForOp) and axes_of(op)):
        return False
    block, indices, changed = op.body.block, Indices(), False
    counter, begin, end = exprs([block.args[0], op.lb, op.ub])

    def advanced(initial: Expr, step: Polynomial, position: Expr) -> Expr:
        if initial.value is op.lb and step.constant == 1:
            return position
        return (initial.cast(index) + (position - begin) * emit_polynomial(step)).cast(initial.type)

    steps = {
        position: indices[following] - indices[carried]
        for position, (carried, following) in enumerate(
            zip(block.args[1:], yielded(block), strict=True)
        )
        if is_int(carried)
    }
    for position, step in steps.items():
        if indices.varies_in(step, op):
            continue
        carried, initial = block.args[1 + position], Expr(op.operands[FIRST_CARRIED + position])
        with at_start(block):
            current = advanced(initial, step, counter).value
        current.name_hint = current.name_hint or carried.name_hint
        carried.replace_all_uses_with(current)
        with after(op):
            op.results[position].replace_all_uses_with(
                advanced(initial, step, maximum(end, begin)).value
            )
        changed = True
    return changed
