"""Automatic parallelisation: finds the loops that may use the thread pool unasked.

    for t:                       for t:
      for i: y[i] = f(x, i)  =>    for i threaded(work): y[i] = f(x, i)

It takes the outermost loop of each nest whose iterations are proved never to meet. The schedule is
settled by then and stays as it is, so no result depends on the number of threads. Compiled code
estimates the work each time it comes to such a loop, and runs a small one on the calling thread.

A loop is left alone if it carries a value, has an atomic or any effect but stores and errors, or is
independent only on a condition. So is one that holds a parallel loop or a launch, or lies in one.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp
from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.builder import values_of
from ....dialects.limits import MIN_FOLLOWING_WORK, MIN_SHARED_WORK
from ...analysis.dependence import is_independent
from ...analysis.nests import (
    MAX_OPS,
    axes_of,
    has_loops,
    is_transformable,
    kind_of,
    loops_around,
    opaque_op_in,
)
from ...analysis.signatures import callee_of
from ...analysis.structure import LOOPS, blocks_of
from ...utils import remarks
from ...utils.base_pass import Pass
from ...utils.building import before
from ...utils.marks import BRIEF_TRIPS, INDEPENDENT, OVERLAPPING, TILED, TRIPS, UNEVEN, mark
from .footprint import Footprint, MustRunInOrder, Program, needs_its_thread
from .plans import never_meet_unconditionally
from .workload import Workload, is_a_border

_MANY_TRIPS = 64
"""A loop that is known to be this long has work for the threads of most machines."""

_DEEP = 4
"""The outermost loop of a nest this deep is often over a batch of one, or a few."""


@dataclass(frozen=True)
class ThreadLoops(Pass):
    """Lets the outermost independent loop of each nest run on threads when it has enough work."""

    name = "thread-loops"

    vector_bits: int = 256
    """The width of the CPU's vectors, by which the work is estimated."""

    def run(self, module: ModuleOp) -> None:
        program, chosen = Program(module), set[Operation]()
        for function in program.functions.values():
            is_worth_it = OVERLAPPING not in function.attributes and any(_candidates(function))
            if is_worth_it and function not in program.called_by_threads:
                chosen.update(self._thread_inside(function, program, is_nested=False))
        for op in module.walk():
            if isinstance(op, tir.ForOp) and op.work is not None and op not in chosen:
                op.operands = op.operands[:2]

    def _thread_inside(
        self, op: Operation, program: Program, is_nested: bool
    ) -> Iterator[Operation]:
        """Threads loops inside `op`, and yields them. In a threaded loop, only nests qualify."""
        for loop in _candidates(op):
            if is_nested and not _is_a_whole_nest(loop):
                continue
            if not (isinstance(loop, tir.ForOp) and _can_share(loop, program)):
                yield from self._thread_inside(loop, program, is_nested)
            elif self._thread(loop, is_nested):
                yield loop
                if not is_nested and _may_be_too_short(loop):
                    yield from self._thread_inside(loop, program, is_nested=True)

    def _thread(self, loop: tir.ForOp, is_nested: bool) -> bool:
        """Gives a loop its estimate, unless it never has enough work. Returns whether it did."""
        with before(loop):
            workload = Workload(loop, self.vector_bits)
            work = workload.emit()
            is_certain = isinstance(work, int) and work >= MIN_SHARED_WORK
            least = MIN_FOLLOWING_WORK if loops_around(loop) else MIN_SHARED_WORK
            if isinstance(work, int) and work < least and not workload.is_uneven:
                return False
            loop.operands = [loop.begin, loop.end, *values_of([work])]
        if workload.is_uneven:
            mark(loop, UNEVEN)
        if not is_nested:
            remarks.applied(
                loop, remarks.THREADED, "" if is_certain else "whenever it has enough work"
            )
        return True


def _candidates(op: Operation) -> Iterator[Operation]:
    """Yields the outermost loops inside `op` that do its main work, and have no threads yet."""
    for inner in (x for block in blocks_of(op) for x in block.ops if x.regions):
        if INDEPENDENT in inner.attributes and kind_of(inner) != "parallel":
            yield inner
        elif is_transformable(inner) and kind_of(inner) != "parallel" and not _is_minor(inner):
            yield from [inner] if isinstance(inner, LOOPS) else _candidates(inner)


def _is_minor(op: Operation) -> bool:
    """Returns whether an op is a loop over a border, a remainder or the inside of a block."""
    return is_a_border(op) or BRIEF_TRIPS in op.attributes


def _is_a_whole_nest(loop: Operation) -> bool:
    """Returns whether a loop holds another, and is no part of a tile that fits in a cache."""
    return INDEPENDENT in loop.attributes or (_depth(loop) > 1 and TILED not in loop.attributes)


def _may_be_too_short(loop: Operation) -> bool:
    """Returns whether a loop may well have fewer iterations than there are threads."""
    if TRIPS in loop.attributes:  # Strips are cut from a long loop, and a block is a whole task.
        return False
    trips = axes_of(loop)[0].trips
    return _depth(loop) >= _DEEP if trips is None else trips < _MANY_TRIPS


def _depth(op: Operation) -> int:
    """Returns how many loops lie inside one another in `op`, which counts too."""
    inside = (_depth(x) for block in blocks_of(op) for x in block.ops if x.regions)
    return max(inside, default=0) + (isinstance(op, LOOPS) and kind_of(op) != "unrolled")


def _can_share(loop: Operation, program: Program) -> bool:
    """Returns whether the iterations of a loop give the same results on any threads."""
    if kind_of(loop) == "unrolled" or axes_of(loop)[0].trips == 1:
        return False
    ops = list(loop.walk())
    callees = {callee_of(op) for op in ops if isinstance(op, CallOp)}
    if any(map(needs_its_thread, ops)) or (callees and callees & program.tied_to_a_thread):
        return False
    # With a scope, the quick test takes no promise on trust.
    if INDEPENDENT in loop.attributes or is_independent(axes_of(loop)[0], scope=loop):
        return True
    # The full test sees through views, calls, local buffers and strips.
    if len(ops) >= MAX_OPS or not (has_loops(loop) or opaque_op_in(loop)):
        return False
    try:
        return never_meet_unconditionally(Footprint(loop, program, may_wrap=True))
    except MustRunInOrder:
        return False
