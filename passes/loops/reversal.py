"""Loop reversal: runs upwards an independent loop that walks down through memory.

    for i in 0..n: y[n − 1 − i] = x[n − 1 − i]   =>   for i in 0..n: y[i] = x[i]

Only innermost loops are reversed, and only if more of their accesses are then contiguous.
"""

from dataclasses import dataclass

from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.expr import Expr
from ..analysis.dependence import is_independent
from ..analysis.indices import Indices
from ..analysis.nests import accesses_in, axes_of, has_loops, transformable_loops
from ..utils import remarks
from ..utils.building import at_start
from .loop_pass import LoopPass, on_each_loop


@dataclass(frozen=True)
class ReverseLoops(LoopPass):
    """Reverses the independent loops whose accesses mostly run backwards."""

    name = "reverse-loops"

    def may_apply(self, function: Operation) -> bool:
        return any(map(_runs_backwards, transformable_loops(function)))

    def transform(self, function: Operation) -> bool:
        return on_each_loop(function, _reverse)


def _runs_backwards(loop: Operation) -> bool:
    if not isinstance(loop, tir.ForOp) or has_loops(loop):
        return False
    users = (use.operation for use in loop.variable.uses)
    if not any(isinstance(op, tir.SubOp | tir.MulOp | tir.NegOp) for op in users):
        return False
    indices = Indices()
    steps = [indices.step(access, loop.variable) for access in accesses_in(loop) or ()]
    return steps.count(-1) > steps.count(1)


def _reverse(loop: Operation) -> bool:
    if not (isinstance(loop, tir.ForOp) and _runs_backwards(loop)):
        return False
    if any(isinstance(op, tir.AssertOp) for op in loop.walk()):
        return False  # Another iteration would raise first.
    if not is_independent(axes_of(loop)[0], scope=loop):
        return False
    remarks.applied(loop, "reversed", "it runs upwards through memory")
    uses = list(loop.variable.uses)
    with at_start(loop.body.block):
        mirrored = Expr(loop.begin) + Expr(loop.end) - 1 - Expr(loop.variable)
    for use in uses:
        use.operation.operands[use.index] = mirrored.value
    return True
