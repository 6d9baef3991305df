"""Finds what the ints of a function are multiples of, and how large they can be.

    256 · b + t   is a multiple of 32 in lane 0, so no multiple of 32 lies between its lanes

That is why `t // 32` is the same for a whole warp, and why `t` cannot wrap inside one.
"""

import math
from collections.abc import Callable
from functools import cached_property

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import WARP_SIZE, thread_tag
from ...dialects.types import scalar_of
from .linear import decode, is_int
from .polynomial import Interval
from .ranges import Ranges


class Alignments:
    """The factors and the intervals of one function's ints.

    The function is analysed at the first question, so nothing is known of values made after that.
    """

    def __init__(self, function: Operation):
        self._function = function

    def is_aligned(self, value: SSAValue) -> bool:
        """Returns whether `value` is a multiple of the warp's size in lane 0."""
        return self._factors.get(value) == WARP_SIZE

    def interval(self, value: SSAValue) -> Interval:
        """Returns an interval that holds `value` in every thread that computes it.

        It is narrower than the type's range only for an int that is cast or divided.
        """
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
        """For each int, a power of two up to the warp's size that divides it in lane 0."""
        factors: dict[SSAValue, int] = {}

        def factor_of(value: SSAValue) -> int:
            return factors.get(value, 1)

        for op in self._function.walk():
            if thread_tag(op) == "threadIdx.x":
                factors[op.regions[0].block.args[0]] = WARP_SIZE
            elif isinstance(op, scf.ForOp):
                factors[op.body.block.args[0]] = min(factor_of(op.lb), factor_of(op.step))
            elif len(op.results) == 1 and is_int(op.results[0]):
                factors[op.results[0]] = math.gcd(_factor(op, factor_of), WARP_SIZE)
        return factors


def _factor(op: Operation, factor_of: Callable[[SSAValue], int]) -> int:
    """Returns a number that divides the result of `op`, given one that divides each operand."""
    if (formula := decode(op)) is not None:
        # Wrapping subtracts a multiple of 256 at least, so it keeps each factor of the warp's size.
        terms = (c * math.prod(map(factor_of, factors)) for c, factors in formula.terms)
        return math.gcd(*terms)
    match op:
        case tir.ConstantOp():
            return constant_int(op.result) or 0
        case tir.ModOp() | tir.FloorModOp():
            return min(factor_of(op.a), factor_of(op.b))
        case tir.BitwiseAndOp():
            return max(factor_of(op.a), factor_of(op.b))
        case _:
            return 1
