"""Loop fusion: runs a loop and the next one, which reads its results, as one.

    for j: y[j] = exp(x[j])                s = sum over j of: y[j] = exp(x[j]);  y[j]
    s = sum over j of y[j]          =>

The two must count through the same range, and each iteration of the second must need only the same
iteration of the first. Nests fuse level by level, if they are equally deep.
"""

from dataclasses import dataclass

from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ..analysis.dependence import Comparison, is_independent, never_meet
from ..analysis.nests import (
    accesses_in,
    axes_of,
    body_of,
    is_transformable,
    kind_of,
    statements_of,
    transformable_loops,
)
from ..analysis.structure import LOOPS, is_arithmetic
from ..utils import remarks
from ..utils.naming import line_of
from .loop_pass import LoopPass, on_each_loop


@dataclass(frozen=True)
class FuseLoops(LoopPass):
    """Fuses each loop into a neighbour that consumes what it produces."""

    name = "fuse-loops"

    def may_apply(self, function: Operation) -> bool:
        return any(map(_next_loop, transformable_loops(function)))

    def transform(self, function: Operation) -> bool:
        return on_each_loop(function, _fuse)


def _next_loop(op: Operation) -> Operation | None:
    """Returns the counted loop that follows `op` with only arithmetic in between, if any."""
    following = op.next_op
    while following is not None and is_arithmetic(following):
        following = following.next_op
    return following if axes_of(following) else None


def _inner_depth(loop: Operation) -> int | None:
    """Returns how many loops are inside `loop`, or None unless they are one nest of `tir.for`."""
    inner = [op for region in loop.regions for op in region.walk() if isinstance(op, LOOPS)]
    chained = all(isinstance(x, tir.ForOp) and x.is_ancestor(inner[-1]) for x in inner)
    return len(inner) if chained else None


def _fuse(first: Operation) -> bool:
    """Moves the body of `first` into the next loop if it may, and returns whether it did."""
    second = _next_loop(first)
    if not isinstance(first, tir.ForOp) or not isinstance(second, tir.ForOp | tir.ReduceOp):
        return False
    if first.operands != second.operands or kind_of(first) != kind_of(second):
        return False
    if (
        not is_transformable(second)
        or _inner_depth(first) is None
        or _inner_depth(first) != _inner_depth(second)
    ):
        return False
    produced, consumed = accesses_in(first), accesses_in(second)
    if produced is None or consumed is None:
        return False
    written = {access.buffer for access in produced if access.writes}
    if not any(access.buffer in written and not access.writes for access in consumed):
        return False
    (a,), (b,) = axes_of(first), axes_of(second)
    across = Comparison(a, first, second)
    across.indices.identify(b.variable, a.variable)
    # A loop that cannot be vectorised would hold the other back.
    if not (is_independent(a) and is_independent(b) and never_meet(produced, consumed, across)):
        return False
    remarks.applied(first, "fused", lambda: f"into the loop{line_of(second)}", settles=True)
    a.variable.replace_all_uses_with(b.variable)
    ops = statements_of(first)
    for op in ops:
        op.detach()
    Rewriter.insert_op(ops, InsertPoint.at_start(body_of(second)))
    Rewriter.erase_op(first)
    return True
