"""Lowers `cf.assert` to tir's assertion, and `cf.switch` to a chain of tests.

LLVM turns such a chain into a jump table again.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects import cf
from xdsl.ir import Block, SSAValue
from xdsl.rewriter import InsertPoint

from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, const, emit, emit_assert, inserting
from ....dialects.literals import value_of
from .table import any_type, lowers


class Target(NamedTuple):
    """A block to branch to, with the values for its arguments."""

    block: Block
    arguments: Sequence[SSAValue] = ()


def dispatch(flag: Expr, cases: Sequence[tuple[int, Target]], default: Target) -> None:
    """Ends the current block with a branch to the first case that equals `flag`."""
    first = Block()
    emit(jump := cf.BranchOp(first))
    previous, test = jump.parent, first
    assert previous is not None
    region = previous.parent
    assert region is not None
    for value, target in cases:
        region.insert_block_after(test, previous)
        previous, test = test, Block()
        with inserting(InsertPoint.at_end(previous), jump.location):
            equal = flag == const(flag.scalar.wrap(value), flag.type)
            emit(cf.ConditionalBranchOp(equal.value, *target, test, ()))
    region.insert_block_after(test, previous)
    with inserting(InsertPoint.at_end(test), jump.location):
        emit(cf.BranchOp(default.block, *default.arguments))


@lowers("cf.switch", on=any_type)
def _switch(op: cf.SwitchOp) -> None:
    values = () if op.case_values is None else value_of(op.case_values)
    assert isinstance(values, tuple)
    targets = list(map(Target, op.case_blocks, op.case_operand))
    verify_that(len(values) == len(targets), "it needs one value for each case")
    cases = list(zip(map(int, values), targets, strict=True))
    dispatch(Expr(op.flag), cases, Target(op.default_block, op.default_operands))


@lowers("cf.assert")
def _assert(op: cf.AssertOp) -> None:
    emit_assert(Expr(op.arg), "AssertionError", op.msg.data.partition("\0")[0])
