"""Bounds checking with loop versioning: an access raises `IndexError` rather than leave its buffer.

    for i in 0..n: y[i] = 0    =>    if n <= len(y):  for i in 0..n: y[i] = 0
                                     else:            for i in 0..n: assert i < len(y); y[i] = 0

A check that the range analysis proves is left out. One that follows from a condition on values from
outside a loop gives the loop two versions, and the one without the check can be vectorised. The
condition need not be exact, since the other version raises only what really happens. Any other
check, such as that of an index loaded from memory, stays where it is. The same loop versioning
takes the checks for overflow and for division by zero out of loops.

With `defer`, a test that needs only the arguments moves to the start of the function, and its loop
has no checked version. A call that fails the test is refused, and `build` then compiles in full.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.builder import exprs, extent, for_each, when
from ...dialects.expr import Expr, const, emit_assert, inserting
from ...dialects.limits import MAX_NESTING
from ...dialects.tir.launch import InsideLaunch, thread_tag
from ...dialects.types import index, is_buffer, shape_of, ui64
from ...dialects.upstream.shortcuts import walk
from ..analysis.accesses import Access, access_of
from ..analysis.nests import outermost_loops
from ..analysis.ranges import Condition, Loop, Ranges, all_of
from ..analysis.signatures import functions
from ..analysis.structure import ancestors
from ..utils import remarks
from ..utils.base_pass import Pass
from ..utils.building import before
from ..utils.conditions import emit_condition
from ..utils.launches import launches_in
from ..utils.marks import CHECKED, OVERLAPPING, mark_cold, mark_finished
from ..utils.naming import listing, spell, spelling_in_source
from ..utils.vectors import lane
from ..utils.versioning import add_version
from .deferral import can_test_on_entry, functions_that_may_refuse, refuse_unless
from .proved_checks import CheckFinder, assume, is_check

MAX_VERSIONS = 3
"""The most versioned loops that may lie inside one another. Each copies its whole body again."""

_ACTION = "bounds checks removed"

_HAVE_STORAGE = (tir.StaticHandleOp, tir.ThreadContextOp, tir.StackAllocaOp)

_Hoisted = dict[Loop, list[tuple[Callable[[], None], Condition]]]
"""Maps a loop to its checks, each as a function that removes it and a condition that implies it."""


def _emit_bounds_check(access: Access, axis: int, i: Expr) -> None:
    """Emits an assertion that an access at index `i` stays inside the buffer along an axis."""
    n, span = extent(access.buffer, axis), access.span(axis)
    inside = i.cast(ui64) < n.cast(ui64) if span == 1 else (i >= 0) & (i <= n - span)
    emit_assert(inside, "IndexError", access.out_of_bounds(axis), i, n)


def _check_each_lane(access: Access, mask: Expr) -> None:
    """Checks a masked access in a loop over its active lanes."""
    with before(access.op), for_each(0, mask.lanes or 1) as k, when(lane(mask, k)):
        for axis, i in enumerate(exprs(access.indices)):
            position = i
            if not access.is_scattered and axis == len(access.indices) - 1:
                position = i + k
            elif i.lanes:
                position = lane(i, k)
            _emit_bounds_check(access, axis, position)


@dataclass
class _Check:
    """The bounds check of one index, which can be removed again once its loop has been copied."""

    op: Operation
    access: Access
    axis: int
    emitted: list[Operation] = field(default_factory=list)
    moves_before: Operation | None = None
    """The loop before which one test can stand in for this check, if there is one."""

    def insert(self) -> None:
        previous = self.op.prev_op
        with inserting(InsertPoint.before(self.op), self.op.location):
            _emit_bounds_check(self.access, self.axis, Expr(self.access.indices[self.axis]))
        op = self.op.prev_op
        while op is not None and op is not previous:
            self.emitted.append(op)
            op = op.prev_op

    def remove(self) -> None:
        for op in self.emitted:
            Rewriter.erase_op(op)


@dataclass(frozen=True)
class InsertBoundsChecks(Pass):
    """Checks the indices of each load and store, unless they are proved to be in bounds."""

    name = "insert-bounds-checks"

    copy_launches: bool = False
    """Whether a whole launch may have two versions. The host need not wait for one that cannot
    fail."""
    indices: bool = True
    """Whether to check indices at all. If not, only the program's own checks are moved."""
    defer: bool = False
    """Whether to leave out the checked versions that a call's arguments can show to be unneeded."""

    def run(self, module: ModuleOp) -> None:
        may_refuse = functions_that_may_refuse(module) if self.defer else []
        for function in functions(module).values():
            if self.indices or any(map(is_check, walk(function))):
                _check_function(function, self.copy_launches, self.indices, function in may_refuse)


def _check_function(function: FuncOp, copy_launches: bool, indices: bool, defer: bool) -> None:
    """Inserts the checks that are not proved, and versions the loops that can do without some."""
    checks: list[_Check] = []
    hoisted: _Hoisted = defaultdict(list)
    masked: list[tuple[Access, Expr]] = []
    ranges, unique = Ranges(), _cannot_be_copied(function)
    if copy_launches:
        unique -= {launch.root for launch in launches_in(function)}
    assertions = CheckFinder(ranges)
    for op in ranges.walk(function):
        places = [loop for loop in ranges.loops if loop.op not in unique]
        assertions.visit(op, places)
        if not indices or (access := access_of(op)) is None or not is_buffer(access.buffer.type):
            continue
        if CHECKED in op.attributes:
            continue
        if access.mask is not None:
            masked.append((access, Expr(access.mask)))
            continue
        for axis, position in enumerate(access.indices):
            i, n = ranges[position], ranges.extent(access.buffer, axis)
            goals = (i, n - i - access.span(axis))
            if ranges.proves(*goals):
                continue
            checks.append(_Check(op, access, axis))
            for loop in places:
                if condition := ranges.condition(goals, before=loop):
                    hoisted[loop].append((checks[-1].remove, condition))
                    checks[-1].moves_before = loop.op
                    break
    for found, loop, condition in assertions.found():
        assert loop is not None
        hoisted[loop] += [(partial(assume, check), condition) for check in found]
    versioned = _loops_to_version(hoisted)
    if indices and remarks.are_wanted():
        _report(function, checks, [access for access, _ in masked], versioned)
    for check in checks:
        check.insert()
    for access, mask in masked:
        _check_each_lane(access, mask)
    if indices:
        for op in list(walk(function)):
            if isinstance(op, tir.AccessPtrOp):
                _check_declared_range(op)
    _version_loops(function, versioned, hoisted, defer)


def _loops_to_version(hoisted: _Hoisted) -> list[Loop]:
    """Returns the loops that get a version without checks, outermost first."""
    chosen: dict[Operation, Loop] = {}
    for loop in sorted(hoisted, key=lambda loop: loop.start):
        if sum(outer in chosen for outer in ancestors(loop.op)) < MAX_VERSIONS:
            chosen[loop.op] = loop
    return list(chosen.values())


def _report(
    function: Operation, checks: list[_Check], masked: list[Access], versioned: list[Loop]
) -> None:
    """Says for each nest that has accesses where their bounds are checked."""
    copied = {loop.op for loop in versioned}
    staying = {x.op for x in checks if x.moves_before not in copied} | {x.op for x in masked}
    moved = {x.op: x.moves_before for x in checks}
    # A proof in one copy of an access may rest on the test that chooses between the copies.
    unproved = {x.location for x in (*moved, *staying)}
    for nest in outermost_loops(function):
        accesses = [op for op in nest.walk() if access_of(op) and spelling_in_source(op)]
        places = {moved[op] for op in accesses if op in moved}
        if kept := [spell(op) for op in accesses if op in staying]:
            remarks.missed(nest, _ACTION, f"the loop checks {listing(kept)}")
        elif any(op.location in unproved for op in accesses):
            where = "it" if places <= {nest} else "the inner loops"
            remarks.applied(nest, _ACTION, f"a test before {where} covers them")
        elif accesses:
            remarks.applied(nest, _ACTION, "every index is proved in bounds")


def _version_loops(function: FuncOp, versioned: list[Loop], hoisted: _Hoisted, defer: bool) -> None:
    """Gives each loop a version without its checks, which runs if all their conditions hold."""
    # Every condition comes first, since one may use the results of a loop that is about to move.
    safe: dict[Operation, Expr] = {}
    for loop in versioned:
        with inserting(InsertPoint.before(loop.op), loop.op.location):
            safe[loop.op] = emit_condition(all_of(cond for _, cond in hoisted[loop]))
    for loop in versioned:
        if defer and can_test_on_entry(safe[loop.op].value, loop.op, function):
            refuse_unless(safe[loop.op].value, function)
        else:
            _add_checked_version(loop.op, safe[loop.op])
        for remove, _ in hoisted[loop]:
            remove()


def _check_declared_range(op: tir.AccessPtrOp) -> None:
    """Checks that the elements which an access pointer declares lie inside its buffer."""
    with inserting(InsertPoint.before(op), op.location):
        offset, length, total = Expr(op.offset), Expr(op.extent), const(1, index)
        for axis in range(len(shape_of(op.buffer.type))):
            total *= extent(op.buffer, axis)
        inside = (offset >= 0) & (length >= 0) & (offset <= total - length)
        emit_assert(inside, "IndexError", op.OUT_OF_BOUNDS, length, offset, total)


def _cannot_be_copied(function: Operation) -> set[Operation]:
    """Returns the ops that must not be versioned.

    Such an op holds one with an identity of its own, cannot nest deeper, or seldom runs.
    """
    found, rare = set[Operation](), OVERLAPPING in function.attributes

    def visit(op: Operation, depth: int) -> bool:
        inner = [visit(x, depth + 1) for r in op.regions for block in r.blocks for x in block.ops]
        unique = thread_tag(op) or op.has_trait(InsideLaunch) or isinstance(op, _HAVE_STORAGE)
        if unique or rare or any(inner) or depth + MAX_VERSIONS > MAX_NESTING:
            found.add(op)
        return op in found

    visit(function, 0)
    return found


def _add_checked_version(loop: Operation, safe: Expr) -> None:
    """Emits a branch that runs `loop` if `safe` holds, and otherwise a copy of it as it is now."""
    checked = add_version(loop, safe)
    if thread_tag(checked):  # Its own loops must still unroll, to keep its tiles in registers.
        mark_finished(checked)
    else:
        mark_cold(checked)
