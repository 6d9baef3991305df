"""Finishes the loops of a kernel launch, between which only pure ops may stand.

Python's arithmetic comes with checks. A loop-invariant check is hoisted in front of its loop, and
any other is sunk into the innermost loop, where each thread makes it.
"""

from itertools import takewhile

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.builder import when
from ...dialects.expr import Expr
from ...dialects.tir.launch import thread_tag
from ...passes.utils.copying import Copier, free_values, inputs_of
from ...passes.utils.marks import REQUESTED
from ..values.masks import drop_masked_checks, finalise_checks


def prepare_launch_loop(loop: tir.ForOp) -> None:
    """Moves the checks out of a thread-bound loop that is about to be emitted.

    The loops inside it have been prepared already. Only the outermost keeps the request for a race
    check.
    """
    loop.attributes[REQUESTED] = StringAttr("race-free")
    if (inner := _bound_loop_in(loop)) is None:
        return
    del inner.attributes[REQUESTED]
    innermost = inner
    while (deeper := _bound_loop_in(innermost)) is not None:
        innermost = deeper
    # Whether a mask excuses a check can be told only while the check stands before its op.
    drop_masked_checks(loop.body.block)
    start = InsertPoint.at_start(innermost.body.block)
    for op in list(takewhile(lambda op: op is not inner, loop.body.ops)):
        if not (checks := [x for x in op.walk() if isinstance(x, tir.AssertOp)]):
            continue
        finalise_checks(op)
        if any(loop.variable in inputs_of(x, loop) for x in free_values(op)):
            Rewriter.insert_op(op.clone(), start)
        else:
            with when(Expr(loop.end) > 0):
                Copier(loop, {}).run([op])
        for check in checks:
            Rewriter.erase_op(check)


def _bound_loop_in(loop: Operation) -> tir.ForOp | None:
    """Returns the thread-bound loop directly inside `loop`, or None if there is none."""
    ops = loop.regions[0].ops
    return next((op for op in ops if isinstance(op, tir.ForOp) and thread_tag(op)), None)
