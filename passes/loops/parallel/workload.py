"""Emits an estimate of a loop's work, by which compiled code sees whether it is worth the pool.

    for i in 0..n: for j in 0..i: s += x[i, j]      n · (n // 2) · 2

The unit is one cheap op, on a scalar or on one of the CPU's vectors. Bounds that move are taken in
the middle iteration of the loops around them. Bounds that only the loop itself can compute, and
those of a `while`, count as one iteration, and make the loop *uneven*. A tiling may have given
its own estimate already.
"""

from functools import reduce

from xdsl.dialects import scf
from xdsl.dialects.func import CallOp
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import Index
from ....dialects.expr import Expr, const, maximum
from ....dialects.tir.constant import constant_int
from ....dialects.types import index, is_value, lanes_of, scalar_of
from ...analysis.accesses import access_of
from ...analysis.kinds import is_allocation, is_store
from ...analysis.nests import axes_of, has_loops, is_inside, is_transformable
from ...analysis.structure import BRANCHES, LOOPS, blocks_of, is_arithmetic
from ...utils.copying import Copier, backward_slice, free_values_of_all
from ...utils.marks import INDEPENDENT, TILED, TRIPS
from ..costs import runs_lane_by_lane, trips, weight

_ALLOCATION, _CALL = 64, 16
"""The work of an allocation, and the least of a call that has not been inlined."""

_VECTOR_STORE = 16
"""The work of storing a whole vector.

It outweighs cheap arithmetic, so that the light loops over one array get threads at about the same
size. If only some of them did, they would pull the array from cache to cache.
"""

_FEW_BITS = 63
"""An int under a mask of at most this, such as a misalignment, counts as 0 in a bound."""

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
        ops = backward_slice(bounds, loop)
        self._in_bounds = {*bounds, *free_values_of_all(ops)}
        """The values from which the bounds of the inner loops are computed."""
        self._typical: dict[SSAValue, Expr] = {
            op.results[0]: const(0, index) for op in filter(_is_negligible, ops)
        }
        """Stand-ins for some of those values. That of a counter is its middle value."""
        self.is_uneven = False

    def emit(self) -> Index:
        """Emits the estimate for all the iterations together."""
        return self._op(self._loop, is_in_lanes=False)

    def _op(self, op: Operation, is_in_lanes: bool) -> Index:
        """Emits the work of a loop or a branch. `is_in_lanes` says that a vector loop holds it."""
        if isinstance(op, BRANCHES):
            arms = [list(block.ops) for block in blocks_of(op)]
            return self._ops(max(arms, key=lambda ops: sum(map(_guess, ops))), is_in_lanes)
        given = op.work if isinstance(op, tir.ForOp) and INDEPENDENT in op.attributes else None
        if given is not None and self._is_known(given):
            return constant_int(given) or Copier(self._loop, self._typical)[given]
        counts = [self._count(bounds, op) for bounds in _ranges(op)]
        self.is_uneven |= not counts
        lanes = 1 if is_in_lanes else self._lanes(op)
        ops = [x for block in blocks_of(op) for x in block.ops]
        work = reduce(_product, counts, self._ops(ops, is_in_lanes or lanes > 1))
        return work >> lanes.bit_length() - 1 if lanes > 1 else work

    def _ops(self, ops: list[Operation], is_in_lanes: bool) -> Index:
        nests = [op for op in ops if isinstance(op, LOOPS) or has_loops(op)]
        plain = [x for op in ops if op not in nests for x in op.walk()]
        self.is_uneven |= any(isinstance(op, CallOp) for op in plain)
        works = (self._op(op, is_in_lanes) for op in nests)
        return sum(works, 1 + sum(self._own(op, is_in_lanes) for op in plain))

    def _own(self, op: Operation, is_in_lanes: bool) -> int:
        if is_in_lanes and is_store(op):
            return _VECTOR_STORE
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
        if is_a_border(loop) and counter not in self._in_bounds:
            return trips(loop)
        if not all(self._is_known(x) for x in (begin, end)) or counter.type != index:
            self.is_uneven = True
            return 1
        copier, first, last = Copier(self._loop, self._typical), *map(constant_int, (begin, end))
        if counter in self._in_bounds:
            self._typical[counter] = (copier[begin] + copier[end] - 1) >> 1
        if first is not None and last is not None:
            return min(-(-max(last - first, 0) // step), _MOST)
        length = maximum(copier[end] if first == 0 else copier[end] - copier[begin], 0)
        return length if step == 1 else length >> step.bit_length() - 1

    def _is_known(self, bound: SSAValue) -> bool:
        """Returns whether a bound follows by arithmetic from the counters and from outside."""
        ops = backward_slice([bound], self._loop, self._typical)
        known = {*self._typical, *(x for op in ops for x in op.results)}
        inputs = (bound, *(x for op in ops for x in op.operands))
        return all(map(is_arithmetic, ops)) and all(
            x in known or not is_inside(x, self._loop) for x in inputs
        )


def is_a_border(op: Operation) -> bool:
    """Returns whether an op is a loop over a border or a remainder.

    A loop over strips is marked as short too, however long it is. Its counter is only ever scaled.
    """
    if not isinstance(op, tir.ForOp) or TRIPS not in op.attributes or TILED in op.attributes:
        return False
    is_scaled = all(isinstance(use.operation, tir.MulOp) for use in op.variable.uses)
    return not (is_scaled and constant_int(op.begin) == 0)


def _is_negligible(op: Operation) -> bool:
    mask = constant_int(op.b) if isinstance(op, tir.BitwiseAndOp) else None
    return mask is not None and 0 <= mask <= _FEW_BITS and op.results[0].type == index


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
    """Returns the likely work of an op, by which the arms of a branch are compared."""
    if not op.regions:
        return weight(op)
    body = 1 + sum(_guess(x) for block in blocks_of(op) for x in block.ops)
    return body * trips(op) if isinstance(op, LOOPS) else body


def _product(a: Index, b: Index) -> Index:
    if isinstance(a, int) and isinstance(b, int):
        return min(a * b, _MOST)
    return a if isinstance(b, int) and b == 1 else a * b
