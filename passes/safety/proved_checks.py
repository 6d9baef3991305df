"""Redundant check elimination: finds when an assertion cannot fail, by range analysis.

    for i in 0..len(x): assert add_fits(i, 1); ...   =>   for i in 0..len(x): ...

`remove-proved-checks` erases those that always hold. For one that holds under a condition on values
from outside its loop, `insert-bounds-checks` makes a version of the loop without it. The condition
of a branch that is marked `tir.likely` is treated in the same way.

A sum that a loop carries is bounded by its start, the trip count and the size of a term.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from math import prod

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.expr import const
from ...dialects.tir.constant import constant_int
from ...dialects.tir.logic import ComparisonOp, FitsOp
from ...dialects.types import is_scalar
from ...dialects.upstream.shortcuts import walk
from ..analysis.overflow import OVERFLOW_TESTS
from ..analysis.polynomial import Atom, Polynomial
from ..analysis.ranges import Condition, Loop, Ranges, all_of
from ..analysis.ranges.atoms import RANGES
from ..analysis.ranges.prover import any_of, sufficient_parts
from ..analysis.ranges.sums import Update, updates_of
from ..analysis.signatures import functions
from ..analysis.structure import BRANCHES
from ..cleanup.dead_values import remove_dead_values
from ..cleanup.hoisting import simplify_function
from ..utils.base_pass import Pass
from ..utils.building import before

_EXACT: dict[type[Operation], Callable[[Polynomial, Polynomial], Polynomial]] = {
    tir.AddFitsOp: operator.add,
    tir.SubFitsOp: operator.sub,
    tir.MulFitsOp: operator.mul,
}

_MAX_DEPTH = 6
"""The deepest nesting of `and`s and `or`s that is looked into."""

_USUAL_LENGTH = 1000
"""The guessed length of an array, for judging whether a condition usually holds."""

_NARROW = 2**40
"""A term whose type or range keeps it below this needs no closer look."""


@dataclass(frozen=True)
class RemoveProvedChecks(Pass):
    """Erases the assertions that the range analysis proves."""

    name = "remove-proved-checks"

    def run(self, module: ModuleOp) -> None:
        for function in functions(module).values():
            if any(map(is_check, walk(function))) and _remove_proved(function):
                simplify_function(function)
                remove_dead_values(function)


def _remove_proved(function: Operation) -> bool:
    """Removes the checks that always hold, and returns whether there were any."""
    ranges = Ranges()
    finder = CheckFinder(ranges)
    for op in ranges.walk(function):
        finder.visit(op, [None])
    proved = [check for checks, _, _ in finder.found() for check in checks]
    for check in proved:
        assume(check)
    return bool(proved)


def is_check(op: Operation) -> bool:
    """Returns whether `op` is an undecided assertion, or a branch on a `tir.likely` condition."""
    is_likely = isinstance(op, BRANCHES) and isinstance(op.operands[0].owner, tir.LikelyOp)
    return is_likely or (isinstance(op, tir.AssertOp) and constant_int(op.cond) is None)


def assume(check: Operation) -> None:
    """Erases an assertion, or makes the condition of a branch true."""
    if isinstance(check, tir.AssertOp):
        Rewriter.erase_op(check)
        return
    with before(check):
        check.operands[0] = const(True, i1).value


Place = Loop | None
"""The loop before which a condition is tested, or None for one that must always hold."""


@dataclass
class _Group:
    """Checks that are removed together, with the condition that each place must test for them."""

    conditions: dict[Place, Condition]
    checks: list[Operation] = field(default_factory=list)


class CheckFinder:
    """Follows a walk of the range analysis, and finds the conditions under which checks hold."""

    def __init__(self, ranges: Ranges):
        self._ranges, self._groups = ranges, list[_Group]()
        self._updates: dict[Operation, tuple[Update, int, _Group]] = {}
        self._sum_tests: dict[tuple[object, ...], tuple[Block | None, _Group]] = {}
        """Maps an update's overflow test to the block where its term is bounded, and its group."""

    def visit(self, op: Operation, places: Sequence[Place]) -> None:
        """Looks for a condition that implies `op`, if it is a check.

        It must see every op of the walk in turn. `places` are those around `op` where a condition
        may be tested, outermost first.
        """
        if op.prev_op is None and isinstance(loop := op.parent_op(), scf.ForOp):
            self._enter_loop(loop, places)
        if op in self._updates:
            self._bound_term(*self._updates[op])
        if not is_check(op):
            return
        test = op.operands[0].owner
        if isinstance(test, FitsOp) and (key := _test_key(type(test), test)) in self._sum_tests:
            block, group = self._sum_tests[key]
            if block is not None and block.is_ancestor(op):
                group.checks.append(op)
                return
        for place in places:
            condition = self._sufficient_condition(op.operands[0], True, place, _MAX_DEPTH)
            if _is_usual(condition):
                self._groups.append(_Group({place: condition}, [op]))
                return

    def found(self) -> Iterator[tuple[list[Operation], Place, Condition]]:
        """Yields each group of checks, the outermost place to test for it, and the condition."""
        for group in (group for group in self._groups if group.checks):
            for place, condition in group.conditions.items():
                if _is_usual(condition):
                    yield group.checks, place, condition
                    break

    def _enter_loop(self, loop: scf.ForOp, places: Sequence[Place]) -> None:
        """Starts a group for the overflow checks of each signed sum that the loop carries.

        A sum cannot overflow if its start and its terms each take up at most half of the range.
        """
        for position, initial in enumerate(loop.iter_args):
            is_signed = initial.type in RANGES and RANGES[initial.type].low < 0
            if not is_signed or not (updates := updates_of(loop, position)):
                continue
            if any(update.op in self._updates for update in updates):
                continue
            half = RANGES[initial.type].high // 2
            goals = _at_most(self._ranges[initial], half)
            group = _Group({place: self._ranges.condition(goals, place) for place in places})
            self._groups.append(group)
            for update in updates:
                self._updates[update.op] = update, half // len(updates), group
                key = _test_key(OVERFLOW_TESTS[type(update.op)], update.op)
                self._sum_tests[key] = update.op.parent, group

    def _bound_term(self, update: Update, limit: int, group: _Group) -> None:
        """Adds to a group's conditions that an update's terms total at most `limit` in size."""
        loops = self._ranges.loops[-1 - len(update.inner) :]
        trips = reduce(operator.mul, (self._ranges.length(loop.op) for loop in loops))
        term = self._ranges[update.term]
        if (size := max(map(abs, term.interval))) <= _NARROW:
            term = Polynomial.of(size)
        for place, condition in group.conditions.items():
            if condition:
                bounded = self._ranges.condition(_at_most(trips * term, limit), place)
                group.conditions[place] = all_of([condition, bounded])

    def _sufficient_condition(
        self, cond: SSAValue, holds: bool, place: Place, depth: int
    ) -> Condition:
        """Returns a condition at `place` which implies that the bool `cond` equals `holds`."""
        op, ranges = cond.owner, self._ranges
        if (known := constant_int(cond)) is not None:
            return bool(known) == holds
        if not depth or not isinstance(op, Operation):
            return False
        match op:
            case tir.LikelyOp() | tir.BitwiseNotOp():
                same = isinstance(op, tir.LikelyOp)
                return self._sufficient_condition(op.operands[0], holds == same, place, depth - 1)
            case tir.BitwiseAndOp() | tir.BitwiseOrOp():
                join = all_of if holds == isinstance(op, tir.BitwiseAndOp) else any_of
                return join(
                    self._sufficient_condition(x, holds, place, depth - 1) for x in op.operands
                )
            case FitsOp() if holds and is_scalar(op.a.type):
                exact = _EXACT[type(op)](ranges[op.a], ranges[op.b])
                return ranges.condition(_within(exact, op.a), place, for_any_data=True)
            case tir.CastOp() if holds and op.x.type in RANGES:
                return self._nonzero(ranges[op.x], place)
            case tir.EqOp() if holds and (shifted := self._shifted_back(op)) is not None:
                return ranges.condition(_within(shifted, op.a), place)
            case ComparisonOp() if op.a.type in RANGES:
                if isinstance(op, tir.EqOp | tir.NeOp) and holds == isinstance(op, tir.NeOp):
                    return self._nonzero(ranges[op.a] - ranges[op.b], place)
                return ranges.condition(ranges.implied(op, holds), place, for_any_data=True)
            case _:
                return False

    def _nonzero(self, x: Polynomial, place: Place) -> Condition:
        """Returns a condition at `place` which implies that x is not 0."""
        return any_of(self._ranges.condition([side - 1], place) for side in (x, -x))

    def _shifted_back(self, op: tir.EqOp) -> Polynomial | None:
        """Returns x times the most that 2^n can be, if `op` is the test `(x << n) >> n == x`."""
        back = op.a.owner
        if not (isinstance(back, tir.ShiftRightOp) and op.a.type in RANGES):
            return None
        shift, (least, most) = back.a.owner, self._ranges[back.b].interval
        if not isinstance(shift, tir.ShiftLeftOp) or (shift.a, shift.b) != (op.b, back.b):
            return None
        return self._ranges[op.b] * 2**most if 0 <= least <= most < 64 else None


def _test_key(test: type[Operation], op: Operation) -> tuple[object, ...]:
    """Returns a key that is the same for an update and for the op that tests it for overflow."""
    return test, *op.operands


def _at_most(x: Polynomial, limit: int) -> list[Polynomial]:
    """Returns the goals that are all at least 0 if |x| ≤ limit."""
    return [x + limit, -x + limit]


def _within(x: Polynomial, like: SSAValue) -> list[Polynomial]:
    """Returns the goals that are all at least 0 if x fits the type of `like`."""
    low, high = RANGES[like.type]
    return [x - low, -x + high]


def _is_usual(condition: Condition) -> bool:
    """Returns whether a condition holds for long arrays and small numbers.

    If it does not, a version of the loop that depends on it would seldom run.
    """

    def usual(atom: Atom) -> int:
        return _USUAL_LENGTH if atom.interval.low >= 0 and atom.interval.high >= 2**32 else 1

    def holds(goal: Polynomial) -> bool:
        return sum(c * prod(map(usual, term)) for term, c in goal.terms.items()) >= 0

    parts = sufficient_parts(condition)
    return parts is not None and all(map(holds, parts))
