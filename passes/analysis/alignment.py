"""What the ints of a function are multiples of, and how large they can be.

    256 · b + t   is a multiple of 32 in lane 0, so no multiple of 32 lies between its lanes

That is why `t // 32` is the same for a whole warp, and why `t` cannot wrap inside one.
"""

import math
from functools import cached_property

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import WARP_SIZE, thread_tag
from ...dialects.types import is_scalar, scalar_of
from .ranges import Ranges
from .ranges.polynomial import Interval


def is_int(value: SSAValue) -> bool:
    return is_scalar(value.type) and scalar_of(value.type).is_int


class Alignments:
    """It reads the function when it is first asked. Of later values it knows nothing."""

    def __init__(self, function: Operation):
        self._function = function

    def is_aligned(self, value: SSAValue) -> bool:
        """Whether it is a multiple of the warp's size in lane 0."""
        return self._factors.get(value) == WARP_SIZE

    def interval(self, value: SSAValue) -> Interval:
        """What an int that is cast or divided lies in, for each thread that computes it."""
        scalar = scalar_of(value.type)
        return self._intervals.get(value) or Interval(int(scalar.lowest), int(scalar.highest))

    @cached_property
    def _intervals(self) -> dict[SSAValue, Interval]:
        ranges = Ranges()
        return {
            op.operands[0]: ranges[op.operands[0]].interval
            for op in ranges.walk(self._function)
            if isinstance(op, tir.CastOp | tir.DivOp | tir.ModOp) and is_int(op.operands[0])
        }

    @cached_property
    def _factors(self) -> dict[SSAValue, int]:
        """A power of two, up to the warp's size, that divides each value in lane 0."""
        factors: dict[SSAValue, int] = {}
        for op in self._function.walk():
            given = [factors.get(x, 1) for x in op.operands]
            if thread_tag(op) == "threadIdx.x":
                factors[op.regions[0].block.args[0]] = WARP_SIZE
            elif isinstance(op, scf.ForOp):
                factors[op.body.block.args[0]] = min(given[0], given[2])
            elif len(op.results) == 1 and is_int(op.results[0]):
                factors[op.results[0]] = math.gcd(_factor(op, given), WARP_SIZE)
        return factors


def _factor(op: Operation, given: list[int]) -> int:
    match op:
        case tir.ConstantOp():
            return constant_int(op.result) or 0
        case tir.AddOp() | tir.SubOp() | tir.ModOp() | tir.FloorModOp() | tir.CastOp():
            return min(given)
        case tir.MulOp():
            return math.prod(given)
        case tir.BitwiseAndOp():
            return max(given)
        case tir.ShiftLeftOp() if (count := constant_int(op.operands[1])) in range(64):
            return given[0] << (count or 0)
        case _:
            return 1
