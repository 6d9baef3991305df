"""Finds the `while` loops that count towards a fixed bound, and rewrites them as `scf.for`s.

    while x < n: ...;  x += 2   =>   for t in x..n step 2: ...;  x += 2

One side of the test must change by a constant in each iteration, and the other not at all. The new
loop carries all that the old one did, and its own counter is unused.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.dialects.builtin import i64
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import exprs, loop
from ....dialects.expr import Expr, emit_assert, minimum
from ....dialects.tir.control import yielded
from ....dialects.tir.logic import ComparisonOp
from ....dialects.types import index
from ...analysis.indices import Indices
from ...analysis.nests import is_inside, transformable_loops
from ...analysis.overflow import is_checked_for_overflow
from ...analysis.polynomial import INDEX
from ...analysis.ranges import Ranges
from ...analysis.structure import is_arithmetic, terminator_of
from ...utils.building import before, inline, owner_of, replace
from ...utils.copying import Copier

_MAX_STEP = 1 << 32


class _Count(NamedTuple):
    """A loop's test, as that `moving` has not yet passed `bound`."""

    test: ComparisonOp
    moving: SSAValue
    bound: SSAValue
    step: int
    """What an iteration adds to `moving`."""
    is_checked: bool
    """Whether the loop raises where that sum would wrap."""

    @property
    def includes_bound(self) -> bool:
        return isinstance(self.test, tir.LeOp | tir.GeOp)

    @property
    def overshoot(self) -> int:
        """How far past the bound the moving side may be when the loop ends."""
        return abs(self.step) - 1 + self.includes_bound


def count_while_loops(function: Operation) -> bool:
    """Rewrites the `while` loops of a function that count, and returns whether there were any."""
    loops = (op for op in transformable_loops(function) if isinstance(op, scf.WhileOp))
    counts = {op: count for op in loops if (count := _match(op)) is not None}
    if not counts:
        return False
    ranges, chosen = Ranges(), list[tuple[scf.WhileOp, bool]]()
    for op in ranges.walk(function):
        if isinstance(op, scf.WhileOp) and (count := counts.get(op)) is not None:
            never_wraps = _never_wraps(op, count, ranges)
            if never_wraps or (count.is_checked and not isinstance(count.test, tir.NeOp)):
                chosen.append((op, never_wraps))
    for op, never_wraps in reversed(chosen):  # A loop's bound may be the result of an earlier one.
        _replace_by_for(op, counts[op], never_wraps)
    return bool(chosen)


def _match(op: scf.WhileOp) -> _Count | None:
    """Returns how a loop counts, if its test only computes and asserts."""
    head, body = op.before_region.block, op.after_region.block
    cond, *forwarded = yielded(head)
    if not all(is_arithmetic(x) or isinstance(x, tir.AssertOp) for x in list(head.ops)[:-1]):
        return None
    test = cond.owner
    if not isinstance(test, ComparisonOp) or test.a.type not in (index, i64):
        return None
    moving, bound = (test.a, test.b) if is_inside(test.a, op) else (test.b, test.a)
    if is_inside(bound, op) or isinstance(test, tir.EqOp):
        return None
    indices = Indices()
    for argument, value in zip(body.args, forwarded, strict=True):
        indices.identify(argument, value)
    match [x for x in indices.values_in(indices[moving]) if is_inside(x, op)]:
        case [variable] if variable in head.args:
            following = yielded(body)[head.args.index(variable)]
        case _:
            return None
    slope, _ = indices.split(indices[moving], variable)
    step = (slope * (indices[following] - indices[variable])).constant
    if not step or abs(step) > _MAX_STEP or slope.constant is None:
        return None
    is_below = isinstance(test, tir.LtOp | tir.LeOp) == (moving is test.a)
    if not (abs(step) == 1 if isinstance(test, tir.NeOp) else is_below == (step > 0)):
        return None
    update = following.owner
    is_checked = (
        isinstance(update, tir.AddOp | tir.SubOp)
        and indices[moving] == indices[variable]
        and indices[variable] in (indices[update.a], indices[update.b])
        and is_checked_for_overflow(update, terminator_of(body))
    )
    return _Count(test, moving, bound, step, is_checked)


def _never_wraps(op: scf.WhileOp, count: _Count, ranges: Ranges) -> bool:
    """Returns whether the moving side is sure to reach its bound before it wraps."""
    direction, bound = (1 if count.step > 0 else -1), ranges[count.bound]
    if not isinstance(count.test, tir.NeOp):
        return (bound + direction * count.overshoot).interval.within(INDEX)
    variables = op.before_region.block.args
    if count.moving not in variables:
        return False
    start = ranges[op.arguments[variables.index(count.moving)]]
    return ranges.proves((bound - start) * direction)


def _replace_by_for(op: scf.WhileOp, count: _Count, never_wraps: bool) -> None:
    head = op.before_region.block

    def copier(variables: Sequence[Expr]) -> Copier:
        return Copier(op, dict(zip(head.args, variables, strict=True)))

    def run_test(*variables: Expr) -> list[Expr]:
        """Emits what the test does besides deciding, and returns the values that it hands on."""
        copy = copier(variables)
        copy.run(x for x in head.ops if isinstance(x, tir.AssertOp))
        return [copy[x] for x in yielded(head)[1:]]

    def body(counter: Expr, *variables: Expr) -> list[Expr]:
        owner_of(counter).attributes = op.attributes
        return inline(op.after_region.block, run_test(*variables))

    with before(op):
        initial = exprs(op.arguments)
        begin, bound = copier(initial)[count.moving].cast(index), Expr(count.bound).cast(index)
        if count.step < 0:  # This reverses the order of all ints, and cannot wrap.
            begin, bound = -1 - begin, -1 - bound
        end = bound
        if count.includes_bound:
            end = (bound if never_wraps else minimum(bound, INDEX.high - 1)) + 1
        final = loop(begin, end, abs(count.step), initial, body)
        if count.includes_bound and not never_wraps:
            message = "this loop's counter passes {}, and so is out of bounds for int64"
            emit_assert(bound < INDEX.high, "OverflowError", message, Expr(count.bound))
        replace(op, run_test(*final))
