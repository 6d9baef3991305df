"""Moves a loop into new code, which then stands where the loop stood."""

from collections.abc import Callable, Sequence

from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint

from ....dialects.builder import exprs
from ....dialects.expr import Expr, inserting
from ...analysis.flow import FIRST_CARRIED
from ...utils.building import place


def surround(op: Operation, build: Callable[[], Sequence[Expr]]) -> None:
    """Replaces an op with the code that `build` emits, which must place the op again.

    The values that `build` returns take the place of the op's results.
    """
    uses, following = [list(result.uses) for result in op.results], op.next_op
    assert following is not None
    op.detach()
    with inserting(InsertPoint.before(following), op.location):
        results = build()
    for result, its_uses in zip(results, uses, strict=True):
        for use in its_uses:
            use.operation.operands[use.index] = result.value


def place_part(loop: Operation, begin: Expr, end: Expr, initial: Sequence[Expr]) -> list[Expr]:
    """Places a loop with other bounds and initial values, and returns its results."""
    step = loop.operands[2:FIRST_CARRIED]
    loop.operands = [begin.value, end.value, *step, *(x.value for x in initial)]
    return exprs(place(loop))
