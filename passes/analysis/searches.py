"""Recognises loops that search for the iteration with the greatest or the least key.

    if x[i] > best: best = x[i];  at = i             an argmax, which keeps the first of equals
    if ok[i] and d(i) <= d(at): at = i               an argmin, which keeps the last
    at = i if x[i] > best else at;  best = max(x[i], best)

All that such a loop carries is assigned together, to values that do not depend on what it was. The
test compares the iteration's *key* with that of the last iteration to pass it, and may have other
*guards* that depend on nothing carried. So the loop ends as if only the winner had run.
A `max` or a `min` of the two values that are compared counts as such an assignment.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xdsl.dialects import memref, scf
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ...dialects.tir.control import yielded
from ...dialects.types import is_scalar, scalar_of, shape_of, ui64
from .flow import sources_of
from .nests import accesses_in, axes_of, is_inside
from .structure import BRANCHES, blocks_of, is_arithmetic

_ABOVE, _BELOW = (tir.GtOp, tir.GeOp), (tir.LtOp, tir.LeOp)

_MAX_DEPTH = 10
"""The deepest formulas that are compared, and the most tests that an assignment may be under."""


class Test(NamedTuple):
    """A condition, and the outcome that leads to the assignment."""

    cond: SSAValue
    holds: bool


class Search(NamedTuple):
    """What decides the winner of a search. A key that is NaN never wins."""

    key: SSAValue
    guards: Sequence[Test]
    """The other tests, in the order that the loop makes them."""
    kind: str
    """Either `"max"` or `"min"`."""
    keeps_last: bool
    """Whether the last of equal keys wins, and not the first."""
    extremum: int | None
    """The position of the carried float, if any, that a `max` or a `min` updates. It also takes a
    NaN, or a zero of the other sign, from an iteration that does not win.
    """


class _Assignment(NamedTuple):
    """The tests under which all the carried values change, and what each then becomes."""

    tests: list[Test]
    values: dict[SSAValue, SSAValue]
    has_extremum: bool
    """Whether one of them changes by a `max` or a `min`."""


def search_of(loop: Operation, positions: Sequence[int] = ()) -> Search | None:
    """Returns the search that a loop makes, or None if it does anything else.

    If `positions` are given, only the carried values at those count.
    """
    if not (isinstance(loop, scf.ForOp) and loop.results and axes_of(loop)):
        return None
    found = _assignment(loop, positions or range(len(loop.results)))
    if found is None or (accesses := accesses_in(loop)) is None:
        return None
    (tests, assigned, has_extremum), dependent = found, _dependent_values(loop)
    comparisons = [test for test in tests if test.cond in dependent]
    if len(comparisons) != 1 or any(x.writes or not is_scalar(x.value.type) for x in accesses):
        return None
    if not _dependent_values(loop, by_control=False).isdisjoint(assigned.values()):
        return None
    ((cond, holds),) = comparisons
    if not isinstance(op := cond.owner, _ABOVE + _BELOW):
        return None
    key, best = (op.b, op.a) if op.a in dependent else (op.a, op.b)
    scalar, guards = scalar_of(key.type), [test for test in tests if test.cond is not cond]
    # A comparison that fails for a NaN must keep the NaN from winning.
    if key in dependent or scalar.is_bool or (scalar.is_float and not holds):
        return None
    if not _becomes(best, key, assigned, loop, _MAX_DEPTH):
        return None
    checks = [x for x in loop.walk() if isinstance(x, tir.AssertOp)]
    if checks and (guards or not all(_checks_the_position(x, assigned, loop) for x in checks)):
        return None
    is_max = (isinstance(op, _ABOVE) == (key is op.a)) == holds
    keeps_last = isinstance(op, tir.GeOp | tir.LeOp) == holds
    extremum = loop.body.block.args[1:].index(best) if has_extremum and scalar.is_float else None
    return Search(key, guards, "max" if is_max else "min", keeps_last, extremum)


def _assignment(loop: scf.ForOp, positions: Sequence[int]) -> _Assignment | None:
    """Describes how the carried values at some positions change, if they do so together."""
    carried = [loop.body.block.args[1 + position] for position in positions]
    values = [yielded(loop.body.block)[position] for position in positions]
    tests, has_extremum = list[Test](), False
    for _ in range(_MAX_DEPTH):
        conds = [cond for cond, _, _ in filter(None, map(_choice, values))]
        if len(set(conds)) != 1:
            break
        choices = list(filter(None, (_choice(x) or _as_choice(x, conds[0]) for x in values)))
        if len(choices) != len(values):
            break
        _, then, otherwise = map(list, zip(*choices, strict=True))
        if carried not in (then, otherwise):
            break
        holds, has_extremum = otherwise == carried, has_extremum or len(conds) < len(values)
        values = then if holds else otherwise
        tests += _conjuncts(Test(conds[0], holds), _MAX_DEPTH)
    assigned = dict[SSAValue, SSAValue](zip(carried, values, strict=True))
    return _Assignment(tests, assigned, has_extremum) if tests else None


def _choice(value: SSAValue) -> tuple[SSAValue, SSAValue, SSAValue] | None:
    """Returns the condition and the two sides, if a value is the result of a select or a branch."""
    op = value.owner
    if isinstance(op, tir.SelectOp) and is_scalar(value.type):
        return op.cond, op.a, op.b
    if isinstance(op, BRANCHES) and is_scalar(value.type):
        a, b = sources_of(value)
        return op.operands[0], a, b
    return None


def _as_choice(value: SSAValue, cond: SSAValue) -> tuple[SSAValue, SSAValue, SSAValue] | None:
    """Returns a `max` or a `min` as a choice, if `cond` compares its operands."""
    op, test = value.owner, cond.owner
    if not (isinstance(op, tir.MaxOp | tir.MinOp) and isinstance(test, _ABOVE + _BELOW)):
        return None
    if {*op.operands} != {*test.operands}:
        return None
    picks_first = isinstance(op, tir.MaxOp) == isinstance(test, _ABOVE)
    return (cond, test.a, test.b) if picks_first else (cond, test.b, test.a)


def _conjuncts(test: Test, depth: int) -> list[Test]:
    """Splits a test at each `and`, whether or not that short-circuits."""
    op, parts = test.cond.owner, list[Test]()
    if isinstance(op, tir.BitwiseNotOp):
        parts = [Test(op.x, not test.holds)]
    elif isinstance(op, tir.BitwiseAndOp if test.holds else tir.BitwiseOrOp):
        parts = [Test(x, test.holds) for x in op.operands]
    elif test.holds and (choice := _choice(test.cond)) is not None:
        first, second, otherwise = choice
        if otherwise is first or constant_int(otherwise) == 0:
            parts = [Test(first, True), Test(second, True)]
    return [x for part in parts for x in _conjuncts(part, depth - 1)] if parts and depth else [test]


def _dependent_values(loop: scf.ForOp, by_control: bool = True) -> set[SSAValue]:
    """Returns the values that depend on what a loop carries.

    With `by_control`, those include each that is computed only if such a value says so.
    """
    found = set[SSAValue](loop.body.block.args[1:])

    def visit(op: Operation, is_controlled: bool) -> bool:
        depends = is_controlled or not found.isdisjoint(op.operands)
        controls = depends and (by_control or not isinstance(op, BRANCHES))
        for inner in (x for block in blocks_of(op) for x in block.ops):
            depends |= visit(inner, controls)
        found.update(op.results if depends else ())
        return depends

    for op in loop.body.block.ops:
        visit(op, False)
    return found


def _becomes(
    best: SSAValue,
    key: SSAValue,
    assigned: Mapping[SSAValue, SSAValue],
    loop: Operation,
    depth: int,
) -> bool:
    """Returns whether, after an assignment, `best` is what `key` was in that iteration."""
    if best in assigned:
        return _are_equal(assigned[best], key, depth)
    if not is_inside(best, loop):
        return best is key
    pairs = _operand_pairs(best, key) if depth else None
    return pairs is not None and all(_becomes(a, b, assigned, loop, depth - 1) for a, b in pairs)


def _are_equal(a: SSAValue, b: SSAValue, depth: int) -> bool:
    """Returns whether two values of one iteration have the same formula."""
    pairs = _operand_pairs(a, b) if depth and a is not b else None
    return a is b or (pairs is not None and all(_are_equal(x, y, depth - 1) for x, y in pairs))


def _operand_pairs(a: SSAValue, b: SSAValue) -> list[tuple[SSAValue, SSAValue]] | None:
    """Pairs the operands of two values, if the same arithmetic or load makes both."""
    x, y = a.owner, b.owner
    if not (isinstance(x, Operation) and isinstance(y, Operation)):
        return None
    if not (is_arithmetic(x) or isinstance(x, memref.LoadOp)) or len(x.operands) != len(y.operands):
        return None
    if (type(x), a.type, x.properties) != (type(y), b.type, y.properties):
        return None
    return list(zip(x.operands, y.operands, strict=True))


def _checks_the_position(
    check: tir.AssertOp, assigned: Mapping[SSAValue, SSAValue], loop: scf.ForOp
) -> bool:
    """Returns whether an assertion is the bounds check of `x[at]`, in a loop that loads `x[i]`.

    It can then fail only for the first `at`, and does so in whichever iteration runs first.
    """
    test, counter = check.cond.owner, loop.body.block.args[0]
    if check.parent_op() is not loop or not isinstance(test, tir.LtOp) or test.a.type != ui64:
        return False
    position, limit = (x.owner.x if isinstance(x.owner, tir.CastOp) else x for x in test.operands)
    if assigned.get(position) is not counter:
        return False
    loads = (op for op in loop.body.block.ops if isinstance(op, memref.LoadOp))
    return any(
        i is counter and _is_extent(limit, op.memref, axis)
        for op in loads
        for axis, i in enumerate(op.indices)
    )


def _is_extent(value: SSAValue, buffer: SSAValue, axis: int) -> bool:
    if isinstance(op := value.owner, memref.DimOp):
        return op.source is buffer and constant_int(op.index) == axis
    return (number := constant_int(value)) is not None and number == shape_of(buffer.type)[axis]
