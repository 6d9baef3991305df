"""Rewrites a branch inside a loop that only raises as an assertion, which can leave the loop.

if len(x) != len(y): raise ValueError(m)   =>   assert len(x) == len(y), m
"""

from collections.abc import Iterator

from xdsl.dialects import scf
from xdsl.dialects.builtin import i1
from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.expr import Expr, const
from ....dialects.tir.constant import constant_int
from ...analysis.nests import transformable_loops
from ...analysis.structure import blocks_of
from ...utils.building import before, place


def raising_branches(function: Operation) -> Iterator[tuple[scf.IfOp, tir.AssertOp]]:
    """Yields each branch in the body of a loop that has an arm which raises at once."""
    bodies = (block for loop in transformable_loops(function) for block in blocks_of(loop))
    for branch in (op for block in bodies for op in block.ops if isinstance(op, scf.IfOp)):
        for first in (arm.first_op for arm in blocks_of(branch)):
            if isinstance(first, tir.AssertOp) and constant_int(first.cond) == 0:
                yield branch, first
                break


def raise_by_assertions(function: Operation) -> bool:
    """Asserts that the raising arms are not taken, and returns whether there were any."""
    found = list(raising_branches(function))
    for branch, assertion in found:
        takes_first_arm, cond = branch.false_region.is_ancestor(assertion), Expr(branch.cond)
        with before(branch):
            assertion.operands[0] = (cond if takes_first_arm else ~cond).value
            branch.operands[0] = const(takes_first_arm, i1).value
            assertion.detach()
            place(assertion)
    return bool(found)
