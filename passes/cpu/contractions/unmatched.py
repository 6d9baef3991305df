"""Reports the sums of products whose loops do not have the form in which `matching` looks for one.

A product that has the form is reported again by `matching`, or tiled, and the later word counts.
"""

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ...analysis.accesses import access_of
from ...analysis.nests import accesses_in, axes_of, loops_around, transformable_loops
from ...analysis.structure import BRANCHES
from ...loops.obstacles import opaque_obstacle
from ...utils import remarks
from ...utils.copying import inputs_of
from ...utils.marks import TRIPS
from ...utils.naming import line_of


def report_unmatched_products(function: Operation) -> None:
    """Gives each product that looks like that of two matrices a reason not to be tiled."""
    loops = {op for op in transformable_loops(function) if TRIPS not in op.attributes}
    for op in function.walk():
        if isinstance(op, tir.MulOp) and (nest := _nest_of_product(op)) and nest[0] in loops:
            remarks.missed(nest[0], "tiled", _reason(op, nest))


def _nest_of_product(product: tir.MulOp) -> list[Operation]:
    """Returns the loops of a product, innermost first, if it is a term like `a[i, k] * b[k, j]`.

    The factors must be loaded, and share one induction variable and each have another.
    """
    loops = loops_around(product)
    if not loops or not _is_summed(product.result):
        return []
    left, right = (inputs_of(x, loops[-1]) for x in product.operands)
    for inputs in (left, right):
        if not any(isinstance(x.owner, Operation) and access_of(x.owner) for x in inputs):
            return []
    counters = {axis.variable for loop in loops for axis in axes_of(loop)}
    groups = [counters & x for x in (left & right, left - right, right - left)]
    if not all(groups):
        return []
    # Loops further out than the nearest of each group only repeat the product.
    nearest = [
        next(n for n, loop in enumerate(loops) if any(x.variable in group for x in axes_of(loop)))
        for group in groups
    ]
    return loops[: max(nearest) + 1]


def _is_summed(term: SSAValue) -> bool:
    """Returns whether a value is the term of a `tir.reduce`, or is added to a running total."""
    for op in (use.operation for use in term.uses):
        if isinstance(op, tir.YieldOp) and isinstance(op.parent_op(), tir.ReduceOp):
            return True
        if isinstance(op, tir.AddOp | tir.SubOp) and any(map(_is_a_total, op.operands)):
            return True
    return False


def _is_a_total(value: SSAValue) -> bool:
    if isinstance(value.owner, Operation):
        return access_of(value.owner) is not None
    return isinstance(value.owner.parent_op(), scf.ForOp)


def _reason(product: Operation, nest: list[Operation]) -> str:
    outermost = nest[-1]
    if accesses_in(outermost) is None:
        return opaque_obstacle(outermost).text
    for op in outermost.walk():
        if isinstance(op, tir.AssertOp):
            return f"the check{line_of(op)} may raise {op.kind.data} inside the nest"
        if isinstance(op, BRANCHES) and op.is_ancestor(product):
            return f"its sum is under the condition{line_of(op)}; put that inside a factor"
    for loop in nest:
        if not all(axis.is_fixed_in(outermost) for axis in axes_of(loop)):
            return f"the bounds of the loop{line_of(loop)} change inside the nest"
        if not isinstance(loop, tir.ForOp | tir.ReduceOp) and not (axes_of(loop) and loop.results):
            return f"the loop{line_of(loop)} does not count by a constant step"
    return "its loops do more than add up the product"
