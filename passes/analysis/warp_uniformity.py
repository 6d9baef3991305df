"""Uniformity analysis for warps: how each value of a launch differs from lane to lane.

    t         stride 1
    t % 32    stride 1      also after a cast to i32, and for any multiple of 32
    t // 32   uniform
    t < 128   uniform

These follow from `alignment`. The counter of `for i in range(t, n, 256)` keeps the stride of t.
"""

from collections.abc import Sequence

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import WARP_SIZE
from ...dialects.tir.threads import ShuffleOp
from ...dialects.types import scalar_of
from .alignment import Alignments
from .linear import is_int
from .uniformity import Stride, Strides

_LANE_BITS = WARP_SIZE - 1


class WarpStrides(Strides):
    """The strides in a loop over threads, whose lane 0 is a thread at a multiple of 32."""

    def __init__(self, body: Block, alignments: Alignments):
        self._alignments = alignments
        self._counters: set[SSAValue] = set()
        super().__init__(body, {body.args[0]: 1})

    def is_run(self, value: SSAValue) -> bool:
        """Returns whether `value` counts up from a multiple of 32, and so does not wrap."""
        return self[value] == 1 and self._alignments.is_aligned(value)

    def _make_varying(self, values: Sequence[SSAValue]) -> bool:
        return super()._make_varying([value for value in values if value not in self._counters])

    def _visit_regions(self, op: Operation) -> bool:
        if isinstance(op, tir.ThreadContextOp):
            return False
        if isinstance(op, scf.ExecuteRegionOp):
            self._make_varying(op.results)
            return False
        if isinstance(op, tir.ForOp | scf.ForOp):
            counter, stride = op.body.block.args[0], self[op.operands[0]]
            if stride is not None and self.are_uniform(op.operands[2:3]):
                self._counters.add(counter)
                self._strides[counter] = stride
            else:
                self._counters.discard(counter)
        return super()._visit_regions(op)

    def _stride_of(self, op: Operation) -> Stride:
        match op:
            case tir.WarpActiveMaskOp() | tir.StaticHandleOp():
                return 0
            case tir.AccessPtrOp():
                return 0 if self.are_uniform(op.operands) else None
            case ShuffleOp():
                whole = isinstance(op, tir.WarpShuffleOp) and constant_int(op.width) == WARP_SIZE
                return 0 if self[op.value] == 0 or (whole and self[op.n] == 0) else None
            case _ if (stride := super()._stride_of(op)) is not None:
                return stride
            case tir.CastOp() if is_int(op.result) and (stride := self[op.x]) is not None:
                return stride if self._cannot_wrap(op.x, stride) else None
            case tir.LtOp() | tir.GeOp():
                return 0 if self._is_cut_between_warps(op.a, op.b) else None
            case tir.GtOp() | tir.LeOp():
                return 0 if self._is_cut_between_warps(op.b, op.a) else None
            case _ if len(op.operands) == 2 and (n := constant_int(op.operands[1])) is not None:
                return self._with_constant(op, op.operands[0], n)
            case _:
                return None

    def _cannot_wrap(self, value: SSAValue, stride: int) -> bool:
        """Returns whether no lane of `value` has wrapped, so that a cast keeps its stride."""
        if self.is_run(value):
            return True
        scalar, (low, high) = scalar_of(value.type), self._alignments.interval(value)
        spread = abs(stride) * _LANE_BITS
        return scalar.lowest <= low - spread and high + spread <= scalar.highest

    def _is_cut_between_warps(self, value: SSAValue, bound: SSAValue) -> bool:
        """Returns whether `value < bound` holds in all the lanes of a warp or in none."""
        return self.is_run(value) and self[bound] == 0 and self._alignments.is_aligned(bound)

    def _with_constant(self, op: Operation, x: SSAValue, n: int) -> Stride:
        """Returns the stride of a division, a remainder, a shift or a mask of x by a constant."""
        if not self.is_run(x):
            return None
        match op:
            case tir.DivOp() | tir.ModOp() if self._alignments.interval(x).low < 0:
                return None
            case tir.FloorDivOp() | tir.DivOp() if n > 0 and n % WARP_SIZE == 0:
                return 0
            case tir.FloorModOp() | tir.ModOp() if n > 0 and n % WARP_SIZE == 0:
                return 1
            case tir.ShiftRightOp() if n >= _LANE_BITS.bit_length():
                return 0
            case tir.BitwiseAndOp():
                return {0: 0, _LANE_BITS: 1}.get(n & _LANE_BITS)
            case _:
                return None
