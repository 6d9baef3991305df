"""The remarks on requests for threads and for lanes. Nothing here changes the IR."""

from collections.abc import Iterator

from xdsl.dialects import scf
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.tir.launch import launch_around
from ....dialects.types import index
from ...analysis.nests import axes_of, kind_of, loops_around
from ...analysis.polynomial import Polynomial
from ...analysis.ranges import Ranges
from ...utils import remarks
from ...utils.marks import OVERLAPPING
from ..obstacles import ARGUMENTS_OVERLAP
from .footprint import MustRunInOrder
from .plans import Plan

IN_A_LAUNCH = "it is inside a kernel launch, whose blocks have the threads"

_NESTED = "a loop around it has the threads"

_FEW_TRIPS = 8
"""In a loop that is no longer than this, the first and last iterations are no exceptions."""


class Answers:
    """Says what comes of each request for threads in one function, once for all its copies."""

    def __init__(self, function: Operation):
        self._function = function
        self._answered: set[Attribute] = set()
        """The locations of the loops that have been reported on."""

    def report_promises(self) -> None:
        """Reports the loops that are parallel already, on the program's word."""
        for op in self._function.walk():
            if kind_of(op) == "parallel" and any(launch_around(op)):
                self.refuse(op, IN_A_LAUNCH)
            elif kind_of(op) == "parallel" and _is_nested(op):
                self.defer(op)
            elif kind_of(op) == "parallel":
                remarks.applied(op, remarks.THREADED, "the program promises that this is safe")

    def report(self, loop: Operation, outcome: Plan | MustRunInOrder, sanitize: bool) -> None:
        """Reports the plan for a loop, or why it has none."""
        self._answered.add(loop.location)
        if isinstance(outcome, MustRunInOrder) or _is_nested(loop):
            self.refuse(loop, str(outcome))
        elif sanitize and outcome.scattered:
            remarks.missed(
                loop, remarks.THREADED, "the sanitizer runs it in order, to check its stores"
            )
        else:
            remarks.applied(loop, remarks.THREADED, outcome.describe)

    def defer(self, loop: Operation) -> None:
        """Reports that a loop leaves the threads to one around it, which is no loss."""
        self._answered.add(loop.location)
        remarks.missed(loop, remarks.THREADED, _NESTED)

    def refuse(self, loop: Operation, reason: str) -> None:
        """Warns that a loop gets no threads, unless a loop around it has them."""
        self._answered.add(loop.location)
        if _is_nested(loop):
            self.defer(loop)
        else:
            remarks.missed(loop, remarks.THREADED, reason, requested=True)

    def report_unplanned(self, loop: Operation) -> None:
        """Reports a request that is left over, unless it is a copy of one that has its answer."""
        if loop.location in self._answered:
            return
        if isinstance(loop, scf.WhileOp):
            self.refuse(loop, "it may end early, by break or return")
        elif OVERLAPPING in self._function.attributes:
            self.refuse(loop, ARGUMENTS_OVERLAP)
        elif axes_of(loop):
            self.refuse(loop, "it nests too deeply")
        else:
            self.refuse(loop, "it does not count by 1 in index")


def _is_nested(loop: Operation) -> bool:
    return any(kind_of(outer) == "parallel" for outer in loops_around(loop))


def fails_in_interior(test: SSAValue, loop: Operation, function: Operation) -> bool:
    """Returns whether the test before a loop is false but at the ends of the loops around it.

    In `for k in 0..n: for i in 0..n: d[i] += d[k]`, the inner loop's test needs k ≤ 0 or k ≥ n.
    """
    ranges = Ranges()
    next(op for op in ranges.walk(function) if op is loop)  # The ranges are now those at the loop.
    facts = [Polynomial.of(0), *_interior(loop, ranges)]

    def fails(cond: SSAValue) -> bool:
        match op := cond.owner:
            case tir.BitwiseAndOp():
                return any(map(fails, op.operands))
            case tir.BitwiseOrOp():
                return all(map(fails, op.operands))
            case tir.GeOp() if op.a.type == index:
                deficit = ranges[op.b] - ranges[op.a] - 1
                return any(ranges.proves(deficit - fact) for fact in facts)
            case _:
                return False

    return fails(test)


def _interior(loop: Operation, ranges: Ranges) -> Iterator[Polynomial]:
    """Yields what is at least 0 while no long loop around `loop` is at either of its ends."""
    for axis in (axis for outer in loops_around(loop) for axis in axes_of(outer)):
        if axis.likely_trips > _FEW_TRIPS:
            yield ranges[axis.variable] - ranges[axis.begin] - 1
            yield ranges[axis.end] - ranges[axis.variable] - 2
