"""The cost model: rough counts of instructions, by which the vectoriser picks a loop and lanes."""

from collections.abc import Iterator
from math import prod

from xdsl.ir import Block, Operation

from ...dialects import tir
from ...dialects.tir.constant import constant_value
from ...dialects.tir.math import WithinUlp
from ...dialects.types import is_scalar, scalar_of
from ..analysis.accesses import access_of
from ..analysis.interleaving import interleaved_groups
from ..analysis.nests import axes_of
from ..analysis.structure import BRANCHES, LOOPS, blocks_of
from ..analysis.uniformity import Strides
from ..analysis.vectorizability import is_contiguous, is_elementwise

_DIVISIONS = (tir.DivOp, tir.ModOp, tir.FloorDivOp, tir.FloorModOp)

_MAX_TRIPS = 1 << 64

_LANE_MOVE_COST = 3
"""The cost of moving one lane between a vector and a scalar.

A gather pays it for each lane, and so does an op that has no vector form.
"""


def runs_lane_by_lane(op: Operation) -> bool:
    """Returns whether an op has no vector instruction, and so is scalarised."""
    if not is_elementwise(op) or isinstance(op, tir.CallPureExternOp | tir.FmodOp | tir.MulFitsOp):
        return True
    scalar = scalar_of(op.results[0].type)
    if isinstance(op, _DIVISIONS):
        by_a_variable = constant_value(op.operands[1]) is None
        return isinstance(op, tir.ModOp) if scalar.is_float else by_a_variable
    return False


def weight(op: Operation) -> int:
    """Returns the cost of an op without regions, on scalars or on one native vector."""
    if op.has_trait(WithinUlp) or isinstance(op, tir.CallPureExternOp | tir.FmodOp):
        return 20
    if isinstance(op, (*_DIVISIONS, tir.SqrtOp, tir.QMultiplyShiftOp)):
        return 6
    if not op.operands or op.next_op is None:  # Constants and terminators are free.
        return 0
    return 1


def trips(loop: Operation) -> int:
    """Returns an estimate of a loop's trip count, which is a fixed guess for a `while` loop."""
    axes = axes_of(loop)
    return min(prod(axis.likely_trips for axis in axes), _MAX_TRIPS) if axes else 16


def varying_widths(block: Block, strides: Strides) -> Iterator[int]:
    """Yields the width in bits of each element that widening would hold in a vector."""
    for op in block.walk():
        access = access_of(op)
        if access is not None and not strides.are_uniform(op.operands):
            yield 8 * scalar_of(access.value.type).size
        for result in op.results:
            if strides[result] is None and is_scalar(result.type):
                bits = scalar_of(result.type).bits
                if bits > 1:
                    yield bits


def widened_cost(block: Block, strides: Strides, lanes: int) -> float:
    """Returns the cost of running a block once, on the `lanes` of one native vector."""
    total, interleaved = 0.0, interleaved_groups(block, strides)
    for op in block.ops:
        if op.regions:
            inside = sum(widened_cost(inner, strides, lanes) for inner in blocks_of(op)) + 1
            # Lanes that leave a loop early wait for the others.
            waiting = 2 if isinstance(op, LOOPS) and strides.diverges(op) else 1
            total += inside * waiting * (1 if isinstance(op, BRANCHES) else trips(op))
        elif strides.are_uniform(op.operands) or op.next_op is None:
            total += weight(op)
        elif op in interleaved:
            total += 3
        elif (access := access_of(op)) is not None:
            total += 1 if is_contiguous(access, strides) else lanes * _LANE_MOVE_COST
        elif isinstance(op, tir.AssertOp):
            total += 4
        elif all(strides[x] is not None for x in op.results) or not runs_lane_by_lane(op):
            total += weight(op)
        else:
            total += lanes * (weight(op) + _LANE_MOVE_COST)
    return total
