"""Plans where compiled code spends fuel, so that a long call polls often enough to be stopped.

Work is counted in ops, roughly. Code subtracts the work that it has done from its fuel, and calls
`poll` in the runtime library when the fuel runs out. The plan keeps that out of the hot loops:

- A loop whose work has a small bound spends nothing. Its work counts towards the block around it.
- Any other innermost counted loop is left as it is, and is paid for once, by its trip count. It is
  strip-mined with strips so long that it nearly always has just one.
- The remaining loops pay in each iteration, and recursion pays at each call.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Block, Operation, Region, SSAValue

from ...dialects import tir
from ...dialects.limits import FUEL
from ...dialects.tir.constant import constant_int
from ...dialects.types import is_vector, lanes_of, scalar_of, shape_of
from ...dialects.upstream.dominance import reverse_postorder
from ...dialects.upstream.shortcuts import walk
from ..utils.marks import BRIEF_TRIPS, UNROLL, marked
from .externs import C_MATH_SIGNATURES
from .kinds import is_allocation
from .signatures import callee_of, functions
from .structure import terminator_of

STRIP = 8 * FUEL
"""The work of a strip. A whole strip must use up the fuel, since the next starts after a poll."""

_SMALL = FUEL // 32
"""The most work that need not be paid for at once."""

_HEAVY_ITERATION = 1024
"""The work of an iteration so heavy that paying in each one costs nothing by comparison."""

_MATH_CALL = 32
"""The work of a call to one of C's math functions."""


_OPAQUE = FUEL // 64
"""The work of an op whose time we cannot know, such as an allocation or a call to C."""

_BRIEF = FUEL // 4
"""The work that is assumed for an iteration of a loop that is marked `BRIEF_TRIPS`."""

_UNBOUNDED = 1 << 64
_MAX_DEPTH = 8
"""The most ops that the search for a bound goes through."""


class Meter(NamedTuple):
    """How a counted loop pays: the work of one iteration, and whether it is strip-mined."""

    trip_work: int
    in_strips: bool


@dataclass
class Metering:
    """The plan of where a module spends fuel. Under an empty plan, nothing does."""

    charges: dict[Operation, int] = field(default_factory=dict)
    """The work to pay for just before an op."""
    loops: dict[SSAValue, Meter] = field(default_factory=dict)
    """The meter of each counted loop that pays, by its induction variable."""
    spenders: set[Operation] = field(default_factory=set)
    """The functions that spend fuel, and the calls of them."""


class _Work(NamedTuple):
    """The cost of a piece of code, and whether it spends any fuel itself."""

    unpaid: int
    """A bound on the work that is left for the code around to pay for."""
    spends: bool = False


def plan_metering(module: ModuleOp) -> Metering:
    """Decides which ops, loops and functions of a module spend fuel, and how much."""
    return _Planner(module).plan


def _counters(op: Operation) -> list[tuple[SSAValue, SSAValue, SSAValue]]:
    """Returns the induction variable, the begin and the end of each range, outermost first."""
    if isinstance(op, scf.ForOp):
        return [(op.body.block.args[0], op.lb, op.ub)]
    return list(op.ranges()) if isinstance(op, tir.ForOp | tir.ReduceOp) else []


def _upper_bound(value: SSAValue, depth: int = _MAX_DEPTH) -> int:
    """Returns a number that `value` cannot exceed, which is `_UNBOUNDED` if none is found."""
    if (constant := constant_int(value)) is not None:
        return constant
    match op := value.owner:
        case tir.BitwiseAndOp() if (mask := constant_int(op.b)) is not None and mask >= 0:
            return mask
        case tir.MinOp() if depth:
            return min(_upper_bound(x, depth - 1) for x in (op.a, op.b))
        case tir.SelectOp() if depth:
            return max(_upper_bound(x, depth - 1) for x in (op.a, op.b))
        case tir.CastOp() if depth and not scalar_of(op.x.type).is_signed:
            bound = _upper_bound(op.x, depth - 1)
            return bound if bound <= scalar_of(value.type).highest else _UNBOUNDED
        case _:
            return _UNBOUNDED


def _span(begin: SSAValue, end: SSAValue) -> int:
    """Returns a bound on `end - begin`, from the forms that strips and their remainders take.

    Range analysis would find few more, and would add a tenth to the time of a build.
    """
    first, last = begin.owner, end.owner
    if (start := constant_int(begin)) is not None:
        return _upper_bound(end) - start
    if isinstance(last, tir.AddOp) and last.a is begin:
        return _upper_bound(last.b)
    if isinstance(first, tir.SubOp) and first.a in (end, _before_remainder(end)):
        return _upper_bound(first.b)
    return _UNBOUNDED


def _before_remainder(end: SSAValue) -> SSAValue | None:
    """Returns n if `end` is n less a bounded remainder."""
    op = end.owner
    return op.a if isinstance(op, tir.SubOp) and _upper_bound(op.b) < _UNBOUNDED else None


def _own_work(op: Operation) -> int:
    """Returns the work of an op that has no regions and calls nothing in the module."""
    lanes = max((lanes_of(type) or 1 for type in op.result_types if is_vector(type)), default=1)
    if isinstance(op, tir.CallExternOp | tir.CallPureExternOp | CallOp):
        name = callee_of(op) if isinstance(op, CallOp) else op.callee.data
        return _MATH_CALL * lanes if name in C_MATH_SIGNATURES else _OPAQUE
    if is_allocation(op):
        elements = 1
        for extent in shape_of(op.results[0].type):
            elements *= _OPAQUE if extent is None else extent
        return min(elements, _OPAQUE)
    if isinstance(op, tir.CallPackedLoweredOp):
        return _OPAQUE
    return 0 if isinstance(op, tir.ConstantOp) else 1 + lanes // 16


def _is_worth_strips(loop: Operation, counter: SSAValue, trip_work: int) -> bool:
    """Returns whether to strip-mine a loop, rather than pay in each iteration.

    Strips leave the loop's body untouched, but take longer to compile.
    """
    if trip_work >= _HEAVY_ITERATION or scalar_of(counter.type).bits < 32:
        return False
    if marked(loop, UNROLL) != 1:
        return True
    # LLVM will not unroll or vectorise it. With checks inside, it has other exits already.
    ops = list(walk(loop))
    has_vectors = any(is_vector(type) for op in ops for type in op.result_types)
    return has_vectors or not any(isinstance(op, tir.AssertOp) for op in ops)


def _callees_first(defined: dict[str, FuncOp]) -> Iterator[str]:
    """Yields the functions that cannot reach a recursive call, each after its callees."""
    sorter = TopologicalSorter[str]()
    for name, function in defined.items():
        sorter.add(name, *(callee_of(op) for op in walk(function) if isinstance(op, CallOp)))
    with suppress(CycleError):  # The sorter still gives all that no cycle blocks.
        sorter.prepare()
    while ready := sorter.get_ready():
        yield from ready
        sorter.done(*ready)


class _Planner:
    """Adds up work from the innermost ops outwards, and records where it is paid for."""

    def __init__(self, module: ModuleOp):
        self.plan, self._defined = Metering(), functions(module)
        self._work: dict[str, _Work] = {}
        self._recursive_calls: list[CallOp] = []
        for name in _callees_first(self._defined):
            self._work[name] = self._function(self._defined[name])
        recursive = {x: f for x, f in self._defined.items() if x not in self._work}
        self._work |= {name: self._function(function) for name, function in recursive.items()}
        for call in self._recursive_calls:
            self._charge(call, self._work[callee_of(call)].unpaid)

    def _charge(self, op: Operation, work: int) -> None:
        self.plan.charges[op] = self.plan.charges.get(op, 0) + work

    def _function(self, function: FuncOp) -> _Work:
        work = self._region(function.body)
        if work.spends:
            self.plan.spenders.add(function)
        return work

    def _region(self, region: Region) -> _Work:
        """Charges the work of a region to each back edge, since every cycle has one."""
        rank = {block: position for position, block in enumerate(reverse_postorder(region))}
        works = list(map(self._block, rank))
        unpaid, spends = sum(x.unpaid for x in works), any(x.spends for x in works)
        for block in rank:
            end = terminator_of(block)
            if any(rank[successor] <= rank[block] for successor in end.successors):
                self._charge(end, unpaid)
                spends = True
        return _Work(unpaid, spends)

    def _block(self, block: Block) -> _Work:
        unpaid, spends = 0, False
        for op in block.ops:
            work = self._op(op)
            unpaid, spends = unpaid + work.unpaid, spends or work.spends
            if unpaid > FUEL:
                self._charge(op, min(unpaid, STRIP))
                unpaid, spends = 0, True
        return _Work(unpaid, spends)

    def _op(self, op: Operation) -> _Work:
        if isinstance(op, CallOp) and self._defined[callee_of(op)].body.blocks:
            return self._call(op)
        if not op.regions:
            return _Work(_own_work(op))
        if BRIEF_TRIPS in op.attributes and isinstance(op, tir.ForOp):
            return self._loop(op, *_counters(op)[0], _Work(_BRIEF))
        regions = list(map(self._region, op.regions))
        if isinstance(op, scf.WhileOp):
            self._charge(terminator_of(op.after_region.block), sum(x.unpaid for x in regions))
            return _Work(regions[0].unpaid, spends=True)
        work = _Work(1 + max(x.unpaid for x in regions), any(x.spends for x in regions))
        for counter, begin, end in reversed(_counters(op)):
            work = self._loop(op, counter, begin, end, work)
        return work

    def _call(self, call: CallOp) -> _Work:
        if (work := self._work.get(callee_of(call))) is None:
            self._recursive_calls.append(call)
            work = _Work(1, spends=True)
        if work.spends:
            self.plan.spenders.add(call)
        return work

    def _loop(
        self, op: Operation, counter: SSAValue, begin: SSAValue, end: SSAValue, trip: _Work
    ) -> _Work:
        step = max(1, constant_int(op.step) or 1) if isinstance(op, scf.ForOp) else 1
        total = -(-max(0, _span(begin, end)) // step) * trip.unpaid
        is_constant = constant_int(begin) is not None and constant_int(end) is not None
        is_parallel = isinstance(op, tir.ForOp) and op.is_parallel
        # A loop that runs far less than its bound would poll too often if the bound were large.
        if total <= (STRIP if is_constant else _SMALL) and not is_parallel:
            return _Work(total, trip.spends)
        in_strips = not trip.spends and _is_worth_strips(op, counter, trip.unpaid)
        self.plan.loops[counter] = Meter(trip.unpaid, in_strips)
        return _Work(_OPAQUE if is_parallel else 1, spends=True)
