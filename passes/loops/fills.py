"""Dead store elimination for new buffers: one that a loop fills need not be cleared first.

    t = alloc(n);  for i in 0..n: t[i] = f(i)   =>   t = alloc(n) {tir.uninitialized};  the same

The first op to use the buffer must be a nest that stores to every element, on every path, before
it does anything else with that element.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.ir import Operation, SSAValue

from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import thread_tag
from ...dialects.types import is_scalar, shape_of
from ..analysis.accesses import access_of
from ..analysis.kinds import is_allocation
from ..analysis.nests import MAX_OPS, Axis, axes_of, body_of
from ..analysis.structure import BRANCHES
from ..utils.marks import UNINITIALIZED, mark
from .loop_pass import LoopPass

Counters = Mapping[SSAValue, Axis]
"""Maps the induction variable of each loop entered since the allocation to its axis."""


@dataclass(frozen=True)
class SkipClearing(LoopPass):
    """Marks each allocation that is filled before it is read, so that it is not cleared."""

    name = "skip-clearing"

    def may_apply(self, function: Operation) -> bool:
        return any(is_allocation(op) for op in function.walk())

    def transform(self, function: Operation) -> bool:
        for op in function.walk():
            if is_allocation(op) and _FillAnalysis(op).is_filled_from(op.next_op, {}):
                mark(op, UNINITIALIZED)
        return False  # A mark leaves nothing to simplify.


class _FillAnalysis:
    """Finds whether every element of one allocation is stored before it is read."""

    def __init__(self, allocation: Operation):
        self._buffer, sizes = allocation.results[0], iter(allocation.operands)
        self._extents = [next(sizes) if n is None else n for n in shape_of(self._buffer.type)]
        self._uses = [
            x.operation for x in self._buffer.uses if not isinstance(x.operation, memref.DimOp)
        ]
        self._users: set[Operation] = set()
        """The ops that may touch the buffer's elements, and those around them."""
        for op in self._uses:
            while op is not None and op not in self._users:
                self._users.add(op)
                op = op.parent_op()

    def is_filled_from(self, op: Operation | None, counters: Counters) -> bool:
        """Returns whether the first use from `op` on fills the elements that `counters` select."""
        for _ in range(MAX_OPS):
            if op is None or op in self._users:
                break
            op = op.next_op
        if op not in self._users or op is None or thread_tag(op):
            return False
        if isinstance(op, BRANCHES):
            starts = [region.block.first_op if region.blocks else None for region in op.regions]
            return all(self.is_filled_from(start, counters) for start in starts)
        if axes := axes_of(op):
            inside = {**counters, **{axis.variable: axis for axis in axes}}
            return self.is_filled_from(body_of(op).first_op, inside)
        store = access_of(op)
        if store is None or not (store.writes and is_scalar(store.value.type)):
            return False
        if not self._covers_buffer(store.indices, counters):
            return False
        return self._uses_only_stored_element(store.indices, counters)

    def _covers_buffer(self, indices: Sequence[SSAValue], counters: Counters) -> bool:
        """Returns whether each loop runs along a whole axis, and the other axes have extent 1."""
        shape = shape_of(self._buffer.type)
        counted = {n: i for n, i in enumerate(indices) if (shape[n], constant_int(i)) != (1, 0)}
        if len(counted) != len(counters) or set(counted.values()) != counters.keys():
            return False
        loops = {axis: counters[i] for axis, i in counted.items()}
        return all(
            constant_int(x.begin) == 0 and self._is_extent(x.end, n) for n, x in loops.items()
        )

    def _is_extent(self, end: SSAValue, axis: int) -> bool:
        """Returns whether `end` is known to be the buffer's extent along an axis."""
        extent = self._extents[axis]
        if isinstance(op := end.owner, memref.DimOp) and op.source is self._buffer:
            return constant_int(op.index) == axis
        return constant_int(end) == extent if isinstance(extent, int) else end is extent

    def _uses_only_stored_element(self, indices: Sequence[SSAValue], counters: Counters) -> bool:
        """Returns whether all uses in the nest are of the element that has just been stored."""
        if not counters:
            return True
        nest = next(iter(counters.values())).loop
        accesses = (access_of(op) for op in self._uses if nest.is_ancestor(op))
        return all(
            x is not None and is_scalar(x.value.type) and list(x.indices) == list(indices)
            for x in accesses
        )
