"""Blocking of triangular recurrences, by index-set splitting of their sums.

    for j:                                   for each block of 16 j, from j₀ on:
      for i in j + 1..n:                       for i, j: t[i, j] = Σ k < j₀     a matrix product
        l[i, j] = f(Σ k < j: l[i, k]·l[j, k])  =>  for j: for i in j + 1..n:
                                                 l[i, j] = f(t[i, j] + Σ j₀ ≤ k < j)

Most terms of each sum read only what earlier blocks have finished, so those are added for a whole
block at once. Each sum keeps its order. That serves Cholesky's and LU factorisations and triangular
solves. Without a loop over i, the first part is the product of a matrix and a vector.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import branch, for_each, load, store, when
from ....dialects.expr import Expr, const, maximum, minimum, select
from ....dialects.types import is_scalar, scalar_of
from ...analysis.accesses import Access, access_of
from ...analysis.flow import FIRST_CARRIED
from ...analysis.indices import Indices
from ...analysis.instances import Instances
from ...analysis.kinds import is_load
from ...analysis.nests import (
    accesses_in,
    axes_of,
    body_of,
    is_inside,
    statements_of,
    transformable_loops,
)
from ...analysis.structure import ancestors, is_arithmetic
from ...cleanup.hoisting import simplify_function
from ...utils import remarks
from ...utils.building import after, before, place, scratch
from ...utils.copying import Copier, backward_slice, free_values, inputs_of
from ...utils.marks import TRIPS, mark
from ..loop_pass import LoopPass, on_each_loop
from ..promotion import promote
from .blocks import BLOCK, ends_at, has_factors_along, in_blocks, is_plain_nest, reads_its_results


@dataclass(frozen=True)
class BlockTriangularSums(LoopPass):
    """Adds up, for a block of iterations at once, the terms that earlier blocks have settled."""

    name = "block-triangular-sums"

    def may_apply(self, function: Operation) -> bool:
        return any(_growing_loops(function))

    def transform(self, function: Operation) -> bool:
        if sum(map(promote, list(_growing_loops(function)))):
            simplify_function(function)
        return on_each_loop(function, _block)


def _growing_loops(function: Operation) -> Iterator[Operation]:
    """Yields the loops that run up to the counter of a loop around them."""
    for loop in transformable_loops(function):
        if any(ends_at(loop, outer) for outer in ancestors(loop)):
            yield loop


@dataclass(frozen=True)
class _Sum:
    """A sum whose end grows with the counter of `steps`."""

    op: scf.ForOp | tir.ReduceOp
    steps: tir.ForOp
    across: tir.ForOp | None
    """The loop between the two, if there is one."""

    @property
    def initial(self) -> Sequence[SSAValue]:
        return self.op.iter_args if isinstance(self.op, scf.ForOp) else ()


def _block(steps: Operation) -> bool:
    """Blocks a loop if it has sums that grow with its counter, and returns whether it did."""
    candidates = [op for op in transformable_loops(steps) if op.results and ends_at(op, steps)]
    if not (candidates and isinstance(steps, tir.ForOp) and is_plain_nest(steps)):
        return False
    instances = Instances(steps)
    matched = filter(None, (_match(op, steps) for op in candidates))
    sums = [x for x in matched if _has_a_box(x, instances) and _reads_settled_values(x, instances)]
    # Beside a matrix product, the other sums take too little time to be worth their code.
    if not (sums := [x for x in sums if x.across] or sums):
        return False
    remarks.applied(steps, "blocked", f"{BLOCK} iterations add their earlier terms together")
    with in_blocks(steps) as (first, count, run_block):
        for x in sums:
            _split(x, first, count)
        run_block()
    return True


def _match(op: Operation, steps: tir.ForOp) -> _Sum | None:
    """Matches a sum that runs in each iteration of `steps`, or of one loop inside it."""
    if not isinstance(op, scf.ForOp | tir.ReduceOp) or len(op.results) != 1:
        return None
    (axis,), type = axes_of(op), op.results[0].type
    if not is_scalar(type) or (isinstance(op, tir.ReduceOp) and op.kind.data != "sum"):
        return None
    inputs = backward_slice(free_values(op), steps)
    if not all(is_arithmetic(x) or is_load(x) for x in (*inputs, *statements_of(op))):
        return None

    def skips_only_if_empty(x: Operation) -> bool:
        if not (isinstance(x, scf.IfOp) and x.true_region.is_ancestor(op)):
            return False
        test = x.cond.owner
        return isinstance(test, tir.LtOp) and (test.a, test.b) == (axis.begin, axis.end)

    around = [x for x in ancestors(op) if x is not steps and steps.is_ancestor(x)]
    match [x for x in around if not skips_only_if_empty(x)]:
        case [tir.ForOp() as across] if has_factors_along(op, steps, across):
            return _Sum(op, steps, across) if reads_its_results(op, steps) else None
        case [] if isinstance(op, scf.ForOp) and scalar_of(type).is_float:
            return _Sum(op, steps, None) if has_factors_along(op, steps) else None
        case _:
            return None


def _has_a_box(sum: _Sum, instances: Instances) -> bool:
    """Returns whether no bound wraps, and a block's first iteration has the widest range across."""
    step, (axis,) = instances.first(sum.steps.variable), axes_of(sum.op)
    if not instances.is_fixed(instances.first(axis.end) - step):
        return False
    if sum.across is None:
        return True
    begin = instances.first(sum.across.begin)
    if is_inside(sum.across.end, sum.steps):
        return False
    counters = {sum.steps.variable, sum.across.variable}
    term_inputs = (x for op in statements_of(sum.op) for x in op.operands)
    for op in filter(is_load, backward_slice(term_inputs, sum.steps)):
        if counters <= inputs_of(op.results[0], sum.steps):
            return False  # Outside the triangle, it might be out of bounds.
    return not is_inside(sum.across.begin, sum.steps) or instances.is_fixed(begin - step)


def _reads_settled_values(sum: _Sum, instances: Instances) -> bool:
    """Returns whether a block stores nothing that the first part of a later sum in it reads."""
    stores = [x for x in accesses_in(sum.steps) or () if x.writes]
    (axis,), step = axes_of(sum.op), sum.steps.variable

    def may_be_stored(read: Access) -> bool:
        given = []
        if sum.op.is_ancestor(read.op):  # Its term is in the first part for the store's block.
            end_then = instances.second(axis.end) - instances.second(step) + instances.first(step)
            given = [end_then - instances.second(axis.variable) - 1]
        return any(instances.may_meet_in_order(x, read, *given) for x in stores)

    ops = (*backward_slice(free_values(sum.op), sum.steps), *statements_of(sum.op))
    return not any(map(may_be_stored, filter(None, map(access_of, ops))))


def _split(sum: _Sum, first: Expr, count: Expr) -> None:
    """Emits the first parts of a block's sums, and makes the sum itself go on from there."""
    op, steps, across, type = sum.op, sum.steps, sum.across, sum.op.results[0].type
    (axis,), at_first = axes_of(op), Copier(steps, {steps.variable: first})
    middle = at_first[axis.end]
    has_parts = Expr(axis.begin) < middle
    if across is None:
        parts = scratch(type, [BLOCK], on_stack=True)
        with when(has_parts), for_each(0, count) as j:
            store(_first_part(sum, {steps.variable: first + j}, middle), parts, j)
        return _go_on(sum, has_parts, middle, lambda: load(parts, Expr(steps.variable) - first))
    top, bottom = at_first[across.begin], Expr(across.end)
    has_parts &= top < bottom
    height = select(has_parts, bottom - top, 0)
    is_triangle = is_inside(across.begin, steps)
    # The axis along which a factor is contiguous goes last, and so becomes the product's columns.
    indices = Indices()
    is_contiguous = any(indices.step(x, across.variable) == 1 for x in accesses_in(op) or ())
    order = slice(None, None, -1 if is_contiguous else 1)
    parts = scratch(type, [height, BLOCK][order])
    with (
        when(has_parts),
        for_each(0, height) as i,
        for_each(0, minimum(count, height) if is_triangle else count) as j,
    ):
        given = {steps.variable: first + j, across.variable: top + i}
        store(
            _first_part(sum, given, middle, i >= j if is_triangle else None), parts, *[i, j][order]
        )

    def own_part() -> Expr:
        return load(parts, *[Expr(across.variable) - top, Expr(steps.variable) - first][order])

    return _go_on(sum, has_parts, middle, own_part)


def _first_part(
    sum: _Sum, given: dict[SSAValue, Expr], middle: Expr, exists: Expr | None = None
) -> Expr:
    """Emits a copy of a sum that ends at `middle`. One that never `exists` starts from 0."""

    def start(x: SSAValue) -> Expr:
        if exists is None or not is_inside(x, sum.steps):
            return Copier(sum.steps, given)[x]
        return branch(exists, lambda: Copier(sum.steps, given)[x], partial(const, 0, x.type))

    initial = [start(x).value for x in sum.initial]
    copier = Copier(sum.steps, given)
    inputs = (x for op in body_of(sum.op).ops for x in op.operands if not is_inside(x, sum.op))
    copy = sum.op.clone({x: copier[x].value for x in inputs})
    copy.operands = [copy.operands[0], middle.value, *copy.operands[2:FIRST_CARRIED], *initial]
    return Expr(place(copy)[0])


def _go_on(sum: _Sum, has_parts: Expr, middle: Expr, own_part: Callable[[], Expr]) -> None:
    """Makes a sum start at `middle`, from its first part."""
    op, (result,) = sum.op, sum.op.results
    with before(op):
        otherwise = Expr(sum.initial[0]) if sum.initial else const(0, result.type)
        start = branch(has_parts, own_part, lambda: otherwise)
        op.operands[0] = maximum(middle, Expr(op.operands[0])).value
    mark(op, TRIPS, BLOCK // 2)
    if isinstance(op, scf.ForOp):
        op.operands[FIRST_CARRIED] = start.value
        return
    users = list(result.uses)
    with after(op):
        total = start + Expr(result)
    for use in users:
        use.operation.operands[use.index] = total.value
