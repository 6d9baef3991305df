"""Emits an estimate of a loop's work, by which compiled code sees whether it is worth the pool.

    for i in 0..n: for j in 0..i: s += x[i, j]      n · (n // 2) · 2

The unit is one cheap op, on a scalar or on one of the CPU's vectors. Bounds that move are taken in
the middle iteration of the loops around them. Bounds that only the loop itself can compute, and
those of a `while`, count as one iteration, and make the loop *uneven*.
"""

import operator
from functools import reduce

from xdsl.dialects import scf
from xdsl.dialects.func import CallOp
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import Index
from ....dialects.expr import Expr, maximum
from ....dialects.tir.constant import constant_int
from ....dialects.types import index, is_value, lanes_of, scalar_of
from ...analysis.accesses import access_of
from ...analysis.kinds import is_allocation
from ...analysis.nests import axes_of, has_loops, is_inside, is_transformable
from ...analysis.structure import BRANCHES, LOOPS, blocks_of, is_arithmetic
from ...utils.copying import Copier, backward_slice, free_values_of_all
from ..costs import runs_lane_by_lane, trips, weight

_ALLOCATION, _CALL = 64, 16
"""The work of an allocation, and the least of a call that has not been inlined."""

_MINOR = 4
"""A loop is left out if one beside it seems to have this many times its work."""

_FEW_TRIPS = 8
"""A loop that is no longer than this is likely to run in each lane of the loop around it."""

_MOST = 1 << 40
"""The cap on a constant. A product that wraps all the same costs only time."""

Bounds = tuple[SSAValue, SSAValue, SSAValue]
"""The counter, the begin and the end of a range."""


class Workload:
    """Estimates the work of one loop. It emits nothing if all the bounds are constants."""

    def __init__(self, loop: tir.ForOp, vector_bits: int):
        self._loop, self._vector_bits = loop, vector_bits
        inner = (op for op in loop.body.walk() if op.regions)
        bounds = [x for op in inner for _, *both in _ranges(op) for x in both]
        self._in_bounds = {*bounds, *free_values_of_all(backward_slice(bounds, loop))}
        """The values from which the bounds of the inner loops are computed."""
        self._middle: dict[SSAValue, Expr] = {}
        """The middle value of each counter on which some bounds depend."""
        self.is_uneven = False

    def emit(self) -> Index:
        return self._op(self._loop)

    def _op(self, op: Operation) -> Index:
        if isinstance(op, BRANCHES):
            arms = [list(block.ops) for block in blocks_of(op)]
            return self._ops(max(arms, key=lambda ops: sum(map(_guess, ops))))
        counts = [self._count(bounds, op) for bounds in _ranges(op)]
        self.is_uneven |= not counts
        body = self._ops([x for block in blocks_of(op) for x in block.ops])
        work = reduce(_product, counts, body)
        lanes = self._lanes(op)
        return work >> lanes.bit_length() - 1 if lanes > 1 else work

    def _ops(self, ops: list[Operation]) -> Index:
        major = nests = [op for op in ops if isinstance(op, LOOPS) or has_loops(op)]
        if len(nests) > 1:
            guesses = {op: _guess(op) for op in nests}
            major = [op for op in nests if _MINOR * guesses[op] > max(guesses.values())]
        plain = [x for op in ops if op not in nests for x in op.walk()]
        self.is_uneven |= any(isinstance(op, CallOp) for op in plain)
        return reduce(operator.add, map(self._op, major), 1 + sum(map(self._own, plain)))

    def _own(self, op: Operation) -> int:
        if is_allocation(op) or isinstance(op, CallOp):
            return _CALL if isinstance(op, CallOp) else _ALLOCATION
        return weight(op) * max([1, *(_bits(x) // self._vector_bits for x in op.result_types)])

    def _lanes(self, loop: Operation) -> int:
        """Returns how many iterations of a loop are likely to run at once."""
        if not (isinstance(loop, tir.ForOp | tir.ReduceOp) and is_transformable(loop)):
            return 1
        widest = 0
        for op in loop.regions[0].walk():
            if (access := access_of(op)) is not None:
                widest = max(widest, _bits(access.value.type))
            elif _keeps_loop_scalar(op):
                return 1
        return max(1, self._vector_bits // widest) if widest else 1

    def _count(self, bounds: Bounds, loop: Operation) -> Index:
        """Emits the trip count of a range, or returns 1 if it cannot be known before the loop."""
        counter, begin, end = bounds
        step = max(1, constant_int(loop.step) or 1) if isinstance(loop, scf.ForOp) else 1
        if not all(self._is_known(x) for x in (begin, end)) or counter.type != index:
            self.is_uneven = True
            return 1
        copier, first, last = Copier(self._loop, self._middle), *map(constant_int, (begin, end))
        if counter in self._in_bounds:
            self._middle[counter] = (copier[begin] + copier[end] - 1) >> 1
        if first is not None and last is not None:
            return min(-(-max(last - first, 0) // step), _MOST)
        length = maximum(copier[end] if first == 0 else copier[end] - copier[begin], 0)
        return length if step == 1 else length >> step.bit_length() - 1

    def _is_known(self, bound: SSAValue) -> bool:
        """Returns whether a bound follows by arithmetic from the counters and from outside."""
        ops = backward_slice([bound], self._loop)
        known = {*self._middle, *(x for op in ops for x in op.results)}
        inputs = (bound, *(x for op in ops for x in op.operands))
        return all(map(is_arithmetic, ops)) and all(
            x in known or not is_inside(x, self._loop) for x in inputs
        )


def _ranges(loop: Operation) -> list[Bounds]:
    if isinstance(loop, scf.ForOp):
        return [(loop.body.block.args[0], loop.lb, loop.ub)]
    return [(axis.variable, axis.begin, axis.end) for axis in axes_of(loop)]


def _bits(type: Attribute) -> int:
    """Returns the size of a scalar or a vector in memory, and 0 for any other type."""
    return 8 * scalar_of(type).size * (lanes_of(type) or 1) if is_value(type) else 0


def _keeps_loop_scalar(op: Operation) -> bool:
    """Returns whether an op is likely to keep the loop around it from gaining by vectors."""
    if op.regions:
        return isinstance(op, LOOPS) and trips(op) > _FEW_TRIPS
    return isinstance(op, tir.AssertOp | CallOp) or (weight(op) > 1 and runs_lane_by_lane(op))


def _guess(op: Operation) -> int:
    """Returns the likely work of an op, by which loops that stand side by side are compared."""
    if not op.regions:
        return weight(op)
    body = 1 + sum(_guess(x) for block in blocks_of(op) for x in block.ops)
    return body * trips(op) if isinstance(op, LOOPS) else body


def _product(a: Index, b: Index) -> Index:
    if isinstance(a, int) and isinstance(b, int):
        return min(a * b, _MOST)
    return a if isinstance(b, int) and b == 1 else a * b
