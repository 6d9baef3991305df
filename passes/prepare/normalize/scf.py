"""Lowers parallel loops, `scf.index_switch` and unsigned loops to plainer control flow."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from xdsl.dialects import scf
from xdsl.dialects.builtin import StringAttr, i1
from xdsl.ir import Block, Operation, Region
from xdsl.rewriter import InsertPoint

from ....dialects import tir
from ....dialects.builder import Body, as_expr, exprs, loop, values_of
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, emit, emit_assert, inserting, relocating, select
from ....dialects.tir.constant import constant_int
from ....dialects.traits import own_effects
from ....dialects.types import index, ui64
from ...utils import remarks
from ...utils.building import Combiner, inline
from .checks import mixed_list
from .table import any_type, lowers


@lowers("scf.for", on=any_type)
def _unsigned_loop(op: scf.ForOp) -> Any:
    if "unsignedCmp" not in op.attributes or op.lb.type == i1:
        return NotImplemented
    begin, end, step, *initial = exprs(op.operands)
    sign = begin.scalar.lowest  # Flipping it maps the unsigned order onto the signed one.
    return loop(
        begin ^ sign,
        end ^ sign,
        step,
        initial,
        lambda i, *carried: inline(op.body.block, [i ^ sign, *carried]),
    )


@lowers("scf.index_switch", on=any_type)
def _index_switch(op: scf.IndexSwitchOp) -> list[Expr]:
    """Lowers a switch to blocks side by side, since a chain of `scf.if`s would nest too deeply."""
    from .cf import Target, dispatch

    default, *arms = (region.detach_block(0) for region in op.regions)
    emit(new := scf.ExecuteRegionOp(op.result_types, Region([entry := Block(), *arms, default])))
    with inserting(InsertPoint.at_end(entry), op.location):
        cases = list(zip(op.cases.get_values(), map(Target, arms), strict=True))
        dispatch(Expr(op.arg), cases, Target(default))
    return exprs(new.results)


def _on_threads(begin: Expr, end: Expr, step: Expr, body: Body) -> None:
    """Emits a parallel `tir.for`, whose step is always 1, and derives the counter from it."""
    bounds, unit_step = [begin, end], constant_int(step.value) == 1
    if not unit_step:
        emit_assert(step > 0, "ValueError", "the step of a loop must be positive, got {}", step)
        iterations = ((end - begin - 1).cast(ui64) / step.cast(ui64) + 1).cast(index)
        bounds = [0, select(begin < end, iterations, 0)]
    block, kind = Block(arg_types=[index]), {"kind": StringAttr("parallel")}
    op = tir.ForOp.create(operands=values_of(bounds), properties=kind, regions=[Region(block)])
    emit(op)
    with inserting(InsertPoint.at_end(block), op.location):
        counter = Expr(block.args[0])
        body(counter if unit_step else begin + counter * step)
        emit(tir.YieldOp.create())


class Range(NamedTuple):
    """The bounds and the step of one induction variable."""

    begin: Expr
    end: Expr
    step: Expr


def parallel_loops(
    op: Operation, ranges: Sequence[Range], initial: Sequence[Expr], combiners: Sequence[Combiner]
) -> Sequence[Expr]:
    """Emits loops that run the body of `op` over `ranges`, and returns the totals of its yields.

    A reduction runs in order, and so does a body that might print. In any other nest, the outermost
    loop runs on threads.
    """
    verify_that(ranges, "it needs at least one induction variable")
    body = op.regions[0].block
    inside = (inner for statement in list(body.ops)[:-1] for inner in statement.walk())
    threaded = not initial and all(own_effects(inner) is not None for inner in inside)
    if not threaded:
        why = "a reduction runs in order" if initial else "it holds an op with unknown effects"
        remarks.missed(op, "threaded", why, requested=True)

    def nest(outer: Sequence[Expr], totals: Sequence[Expr]) -> Sequence[Expr]:
        if len(outer) == len(ranges):
            triples = zip(combiners, totals, inline(body, outer), strict=True)
            return [combine(total, term) for combine, total, term in triples]
        begin, end, step = ranges[len(outer)]
        if threaded and not outer:
            _on_threads(begin, end, step, lambda i: nest([i], ()))
            return ()
        return loop(begin, end, step, totals, lambda i, *carried: nest([*outer, i], carried))

    return nest((), initial)


def _combiner(block: Block) -> Combiner:
    return lambda total, term: inline(block, [total, term])[0]


@lowers("scf.parallel", on=any_type)
def _parallel(op: scf.ParallelOp) -> Sequence[Expr]:
    bounds = zip(exprs(op.lowerBound), exprs(op.upperBound), exprs(op.step), strict=True)
    reduce = op.body.block.last_op
    assert reduce is not None
    combiners = [_combiner(region.detach_block(0)) for region in reduce.regions]
    return parallel_loops(op, [Range(*x) for x in bounds], exprs(op.initVals), combiners)


@lowers("scf.forall", on=any_type)
def _forall(op: Any) -> Sequence[Expr]:
    lists = (
        map(as_expr, mixed_list(static, dynamic))
        for static, dynamic in (
            (op.staticLowerBound, op.dynamicLowerBound),
            (op.staticUpperBound, op.dynamicUpperBound),
            (op.staticStep, op.dynamicStep),
        )
    )
    ranges = [Range(*bounds) for bounds in zip(*lists, strict=True)]
    if ranges and not op.outputs:
        return parallel_loops(op, ranges, (), ())

    def nest(outer: Sequence[Expr], shared: Sequence[Expr]) -> Sequence[Expr]:
        if len(outer) == len(ranges):
            return _forall_body(op.body.block, outer, shared)
        return loop(*ranges[len(outer)], shared, lambda i, *xs: nest([*outer, i], xs))

    return nest((), exprs(op.outputs))


def _forall_body(body: Block, counters: Sequence[Expr], shared: Sequence[Expr]) -> list[Expr]:
    """Emits an iteration of an `scf.forall`, and returns the tensors with its slices inserted."""
    from .slices import insert_slice

    assert body.last_op is not None
    tensors, updates = list(shared), list(body.last_op.regions[0].block.ops)
    targets = [body.args[len(counters) :].index(update.operands[1]) for update in updates]
    for update in updates:
        update.detach()
    inline(body, [*counters, *shared])
    for target, update in zip(targets, updates, strict=True):
        with relocating(update.location):
            tensors[target] = insert_slice(update, tensors[target])
        update.erase()
    return tensors
