"""How a value passes unchanged through selects, branches and loops."""

from xdsl.dialects import scf
from xdsl.dialects.builtin import i1
from xdsl.ir import Block, BlockArgument, OpResult, SSAValue, Use

from ....dialects import tir
from ....dialects.tir.constant import constant_int
from ....dialects.tir.control import yielded
from ...analysis.structure import BRANCHES, blocks_of

CHOICES = (tir.SelectOp, *BRANCHES)

FIRST_CARRIED = 3
"""Among the operands of an `scf.for`, after its bounds and its step."""


def merged_from(value: SSAValue) -> list[SSAValue]:
    """The values that `value` may be a copy of. There are none if an op computes it.

    For a choice, the one for a true condition comes first. For a loop, the initial one does.
    """
    assert isinstance(value, OpResult | BlockArgument)
    is_argument, position = isinstance(value, BlockArgument), value.index
    op = value.owner.parent_op() if isinstance(value.owner, Block) else value.owner
    match op:
        case tir.SelectOp():
            return [op.a, op.b]
        case tir.IfThenElseOp() | scf.IfOp():
            return [yielded(arm)[position] for arm in blocks_of(op)]
        case scf.ForOp() if not is_argument or position > 0:
            position -= int(is_argument)
            return [op.iter_args[position], yielded(op.body.block)[position]]
        case scf.WhileOp() if value.owner is op.before_region.block:
            return [op.operands[position], yielded(op.after_region.block)[position]]
        case scf.WhileOp():
            return [yielded(op.before_region.block)[1 + position]]
        case _:
            return []


def merged_into(use: Use) -> list[SSAValue]:
    """The values that may become a copy of an operand. There are none if its op consumes it."""
    op, position = use.operation, use.index
    owner = op.parent_op() if op.next_op is None else op
    match owner:
        case tir.SelectOp() if position > 0:
            return [owner.result]
        case _ if isinstance(owner, BRANCHES) and owner is not op:
            return [owner.results[position]]
        case scf.ForOp() if owner is not op or position >= FIRST_CARRIED:
            position -= FIRST_CARRIED if owner is op else 0
            return [owner.body.block.args[1 + position], owner.results[position]]
        case scf.WhileOp() if not isinstance(op, scf.ConditionOp):
            return [owner.before_region.block.args[position]]
        case scf.WhileOp() if position > 0:
            return [owner.after_region.block.args[position - 1], owner.results[position - 1]]
        case _:
            return []


def short_circuit(value: SSAValue, stops_at: bool) -> tuple[SSAValue, SSAValue] | None:
    """The sides of `a and b`, which stops at False, or of `a or b`, if `value` is such a choice."""
    op = value.owner
    if not isinstance(op, CHOICES) or value.type != i1:
        return None
    first, (if_true, if_false) = op.operands[0], merged_from(value)
    stopped, second = (if_true, if_false) if stops_at else (if_false, if_true)
    number = constant_int(stopped)
    is_a_stop = stopped is first or (number is not None and bool(number) == stops_at)
    return (first, second) if is_a_stop else None


def increments(value: SSAValue, start: SSAValue, depth: int = 8) -> tuple[int, int] | None:
    """The least and the most by which `value` exceeds `start`, if it just adds constants."""
    if value is start:
        return 0, 0
    op, sources, step = value.owner, merged_from(value), 0
    if isinstance(op, tir.AddOp) and (step := constant_int(op.b) or 0) > 0:
        sources = [op.a]
    elif not isinstance(op, CHOICES) and len(sources) != 1:
        return None
    ranges = [increments(x, start, depth - 1) if depth else None for x in sources]
    ends = [end for both in ranges for end in both or ()]
    return None if None in ranges else (min(ends) + step, max(ends) + step)
