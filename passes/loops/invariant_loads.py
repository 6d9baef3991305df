"""Loop-invariant code motion for loads, where that lets other passes or LLVM do more.

    for i in 0..n: y[i] = x[start[0] + i]   =>   s = start[0] if 0 < n else 0
                                                 for i in 0..n: y[i] = x[s + i]

The load must run in every iteration, before anything that could raise an error of another kind, and
no store of the loop may touch its element. It stands under a test that the loop has iterations, so
no access happens that did not before.

Two kinds of load are moved. One is of an int on which an index, a bound or a check depends, so that
a test before the loop can cover the checks. The other is from a buffer that the loop writes, which
takes the range analysis to allow. LLVM moves the rest by itself, and here they would only come
between the loops of a perfect nest.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import branch, exprs
from ...dialects.expr import Expr, const
from ...dialects.types import is_scalar
from ..analysis.accesses import Access, access_of
from ..analysis.aliasing import Overlap, may_overlap_itself, overlap
from ..analysis.linear import is_int
from ..analysis.nests import (
    accesses_in,
    axes_of,
    is_inside,
    repeat_to_fixpoint,
    statements_of,
    transformable_loops,
)
from ..analysis.ranges import Ranges
from ..analysis.structure import always_ends, is_arithmetic
from ..cleanup.hoisting import simplify_function
from ..utils import remarks
from ..utils.building import before, place, replace
from ..utils.marks import TILED, TRIPS
from ..utils.naming import spell
from .loop_pass import LoopPass

_MAX_ROUNDS = 3
"""How often to look again, for the loads whose indices have just left the loop."""


@dataclass(frozen=True)
class HoistLoads(LoopPass):
    """Loads an element once before a loop, if every iteration would load the same."""

    name = "hoist-loads"

    from_written: bool = True
    """Whether to move loads from the buffers that the loop writes, even if no index needs them."""

    def may_apply(self, function: Operation) -> bool:
        return any(self._candidates(function))

    def transform(self, function: Operation) -> bool:
        def hoist_some() -> bool:
            loads = _never_overwritten(function, list(self._candidates(function)))
            for load in loads:
                _hoist(load.op)
            if loads:
                simplify_function(function)
            return bool(loads)

        return repeat_to_fixpoint(hoist_some, _MAX_ROUNDS)

    def _candidates(self, function: Operation) -> Iterator[Access]:
        """Yields the invariant loads that are worth moving, if no store is in the way."""
        for loop in transformable_loops(function):
            for load in _invariant_loads(loop):
                if _steers(load.value) or (self.from_written and _stores_beside(load)):
                    yield load


def _invariant_loads(loop: Operation) -> Iterator[Access]:
    """Yields the loads of one element that the first iteration of a loop is sure to come to."""
    if len(axes_of(loop)) != 1 or {TILED, TRIPS} & loop.attributes.keys():
        return
    for op in statements_of(loop):
        if any(isinstance(inner, tir.AssertOp) or not always_ends(inner) for inner in op.walk()):
            return
        if not isinstance(op, memref.LoadOp) or any(is_inside(x, loop) for x in op.operands):
            continue
        if is_scalar(op.res.type) and accesses_in(loop) is not None and (load := access_of(op)):
            yield load


def _steers(value: SSAValue) -> bool:
    """Returns whether an index, a loop's bound or a check is computed from an int by arithmetic."""
    pending, seen = [value] if is_int(value) else [], set[Operation]()
    while pending:
        for use in pending.pop().uses:
            op, access = use.operation, access_of(use.operation)
            if access is not None and use.index > access.buffer_position:
                return True
            if isinstance(op, tir.AssertOp) or use.index < 2 * len(axes_of(op)):
                return True
            if is_arithmetic(op) and op not in seen:
                seen.add(op)
                pending += op.results
    return False


def _loop_of(op: Operation) -> Operation:
    loop = op.parent_op()
    assert loop is not None
    return loop


def _stores_beside(load: Access) -> list[Access]:
    """Returns the stores in a load's loop that may touch its buffer."""
    accesses = accesses_in(_loop_of(load.op)) or ()
    return [x for x in accesses if x.writes and overlap(x.buffer, load.buffer) is not Overlap.NONE]


def _never_overwritten(function: Operation, loads: list[Access]) -> list[Access]:
    """Returns those of the loads whose elements no store in their loops can touch."""
    rivals: dict[Operation, list[Access]] = {}
    spoiled = set[Operation]()
    for load in loads:
        for store in _stores_beside(load):
            if _may_differ(store, load):
                rivals.setdefault(store.op, []).append(load)
            else:
                spoiled.add(load.op)
    if any(load.op not in spoiled for beside in rivals.values() for load in beside):
        ranges = Ranges()
        for op in ranges.walk(function):
            for load in rivals.get(op, ()):
                pairs = zip(op.operands[2:], load.indices, strict=True)
                gaps = (ranges[i] - ranges[j] for i, j in pairs)
                if not any(ranges.proves(gap - 1) or ranges.proves(-gap - 1) for gap in gaps):
                    spoiled.add(load.op)
    return [load for load in loads if load.op not in spoiled]


def _may_differ(store: Access, load: Access) -> bool:
    """Returns whether the indices of two accesses could show that their elements differ."""
    if not isinstance(store.op, memref.StoreOp) or may_overlap_itself(store.buffer):
        return False
    are_aligned = overlap(store.buffer, load.buffer) is Overlap.ALIGNED
    return are_aligned and list(store.indices) != list(load.indices)


def _hoist(load: Operation) -> None:
    loop, type = _loop_of(load), load.results[0].type
    (axis,) = axes_of(loop)
    remarks.applied(loop, "loads hoisted", lambda: f"{spell(load)} is read once, before it")
    with before(loop):
        runs = Expr(axis.begin) < Expr(axis.end)
        value = branch(runs, lambda: exprs(place(load.clone())), lambda: [const(0, type)])
    replace(load, value)
