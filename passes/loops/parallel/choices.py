"""Recognises idioms that are made of selects and branches: short circuits and counters."""

from xdsl.dialects.builtin import i1
from xdsl.ir import SSAValue

from ....dialects import tir
from ....dialects.tir.constant import constant_int
from ...analysis.flow import sources_of
from ...analysis.structure import BRANCHES

CHOICES = (tir.SelectOp, *BRANCHES)
"""The ops that choose between two values by a condition, which is their first operand."""


def short_circuit(value: SSAValue, stops_at: bool) -> tuple[SSAValue, SSAValue] | None:
    """Returns a and b if `value` is a choice that computes `a and b` or `a or b`.

    `stops_at` is the value of a that decides the result: False for `and`, and True for `or`.
    """
    op = value.owner
    if not isinstance(op, CHOICES) or value.type != i1:
        return None
    first, (if_true, if_false) = op.operands[0], sources_of(value)
    stopped, second = (if_true, if_false) if stops_at else (if_false, if_true)
    number = constant_int(stopped)
    is_a_stop = stopped is first or (number is not None and bool(number) == stops_at)
    return (first, second) if is_a_stop else None


def increments(value: SSAValue, start: SSAValue, depth: int = 8) -> tuple[int, int] | None:
    """Returns the least and the most by which `value` exceeds `start`.

    Returns None unless every path from `start` only adds positive constants.
    """
    if value is start:
        return 0, 0
    if depth == 0:
        return None
    op, sources, step = value.owner, sources_of(value), 0
    if isinstance(op, tir.AddOp) and (step := constant_int(op.b) or 0) > 0:
        sources = [op.a]
    elif not isinstance(op, CHOICES) and len(sources) != 1:
        return None
    ends: list[int] = []
    for source in sources:
        if (least_and_most := increments(source, start, depth - 1)) is None:
            return None
        ends += least_and_most
    return min(ends) + step, max(ends) + step
