"""Vectorisation: runs a loop or a reduction on several vectors of iterations at once.

    for i in 0..n: y[i] = f(x[i])   =>   for i in 0..m step 32: y[i : i + 32] = f(x[i : i + 32])
                                         for i in m..n step 8:  the same, where i + lane < n

Of the loops in a nest it takes the one with the lowest estimated cost, which may hold other
loops. The lanes fill several of the CPU's vectors, so that their chains of ops hide each other's
latency. A loop that would gain little is left to LLVM.
"""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import branch, for_each
from ...dialects.expr import Expr, const, minimum, select
from ...dialects.types import index, is_scalar
from ..analysis.accesses import access_of
from ..analysis.dependence import is_independent
from ..analysis.interleaving import interleaved_in
from ..analysis.nests import (
    Axis,
    accesses_in,
    axes_of,
    body_of,
    has_loops,
    is_transformable,
    kind_of,
    transformable_loops,
)
from ..analysis.signatures import functions
from ..analysis.structure import BRANCHES, LOOPS, blocks_of
from ..analysis.uniformity import Strides
from ..loops import costs
from ..loops.long_sums import split_sums_inside
from ..loops.loop_pass import LoopPass
from ..loops.summation import BLOCK, Bounds, Range, is_float_sum, may_be_long, sum_in_blocks
from ..utils import remarks
from ..utils.building import before, replace
from ..utils.marks import mark_finished
from ..utils.reducing import carry_through
from ..utils.remarks import VECTORIZED
from ..utils.threads import thread_whole_steps
from ..utils.vectors import check_vector_bits
from ..utils.widener import Widener
from .accumulators import Accumulator
from .refusals import costly_parts, why_not_vectorized, why_not_widened, why_skipped
from .steps import Plan, emit_last_steps, emit_whole_steps, end_of_whole_steps, is_cheap
from .stores import merge_stores

_MIN_SPEEDUP = 1.5
"""The least estimated speed-up for which a loop is vectorised here, and not left to LLVM."""

_MANY_ITERATIONS = 8
"""The fewest iterations for which a loop around a vector loop is kept from being unrolled."""

_FEW_SUMS = 4
"""The most values that an inner loop may carry and still have several vectors of each."""

_COMBINING_COST = 8
"""The cost of combining the lanes when a reduction ends."""


@dataclass(frozen=True)
class VectorizeLoops(LoopPass):
    """Widens loops and reductions, with masks for their guards and their last iterations."""

    name = "vectorize-loops"

    vector_bits: int = 256
    """The width of the CPU's vectors."""
    interleave: int = 4
    """How many vectors one iteration works on: 1, 2, 4 or 8."""

    def __post_init__(self) -> None:
        check_vector_bits(self.vector_bits)
        if self.interleave not in (1, 2, 4, 8):
            raise ValueError("interleave must be 1, 2, 4 or 8")

    def run(self, module: ModuleOp) -> None:
        if remarks.are_wanted():
            for function in functions(module).values():
                seen = set(transformable_loops(function) if self.visits(function) else ())
                for op in function.walk():
                    if isinstance(op, LOOPS) and op not in seen:
                        remarks.missed(op, VECTORIZED, why_skipped(op, function))
        super().run(module)

    def may_apply(self, function: Operation) -> bool:
        return any(transformable_loops(function))

    def transform(self, function: Operation) -> bool:
        for op in [op for outer in transformable_loops(function) for op in body_of(outer).ops]:
            merge_stores(op)
        plans: list[Plan] = []
        for block in blocks_of(function):
            _, chosen = self._choose(block.ops)
            plans += chosen
        for plan in plans:
            remarks.applied(plan.axis.loop, VECTORIZED, plan.describe)
        for plan in reversed(plans):  # A plan's bounds may be the results of an earlier loop.
            _vectorize(plan)
        return bool(plans)

    def _choose(self, ops: Iterable[Operation]) -> tuple[float, list[Plan]]:
        """Returns the least that some ops can cost, and the loops to vectorise for that."""
        total, plans = 0.0, list[Plan]()
        for op in ops:
            cost, chosen = self._choose_in(op) if is_transformable(op) else (costs.weight(op), [])
            total += cost
            plans += chosen
        return total, plans

    def _choose_in(self, op: Operation) -> tuple[float, list[Plan]]:
        """Chooses between vectorising a loop along one of its axes, and the loops inside it."""
        cost, plans = self._choose([inner for block in blocks_of(op) for inner in block.ops])
        if isinstance(op, BRANCHES):
            return cost + 1, plans
        cost = (cost + 1) * costs.trips(op)
        inner_plans, cost_to_beat = plans, cost if plans else cost / _MIN_SPEEDUP
        tried = [self._plan(axis) for axis in axes_of(op)] if _has_wider_form(op) else []
        for plan in filter(None, tried):
            wide_cost = _cost(plan)
            if wide_cost < cost_to_beat and is_independent(plan.axis):
                cost, plans, cost_to_beat = wide_cost, [plan], wide_cost
        if plans is inner_plans:
            remarks.missed(op, VECTORIZED, lambda: _why_not(op, tried, inner_plans))
        return cost, plans

    def _plan(self, axis: Axis) -> Plan | None:
        """Returns the widths for vectorising an axis, or None if its body cannot be widened."""
        accesses, block = accesses_in(axis.loop), body_of(axis.loop)
        if accesses is None or axis.trips in (0, 1):
            return None
        if any(x.writes for x in accesses) and len(block.args) > 1:
            return None
        strides = Strides(block, {axis.variable: 1})
        widths = list(costs.varying_widths(block, strides))
        if not widths or not _can_widen(axis.loop, strides):
            return None
        native = self.vector_bits // max(widths)
        if kind_of(axis.loop) == "vectorized" and axis.trips and axis.trips.bit_count() == 1:
            native = min(native, axis.trips)  # A narrower vector needs no mask.
        # Rows that are jammed together already hide each other's latency.
        jammed = any(kind_of(op) == "unrolled" or len(op.results) > _FEW_SUMS for op in block.ops)
        # So do the vectors of an interleaved access.
        factor = max((x.factor for x in interleaved_in(axis.loop, strides).values()), default=1)
        vectors = 1 if jammed else max(1, self.interleave >> (factor - 1).bit_length())
        lanes = max(native * vectors, self.vector_bits // min(widths))
        while lanes > max(native, axis.likely_trips):
            lanes //= 2
        # One vector would wait on the values that an inner loop carries.
        waits = min(widths) >= 32 and any(op.results and axes_of(op) for op in block.walk())
        last_lanes = lanes if waits and isinstance(axis.loop, tir.ForOp) else native
        return Plan(axis, strides, native, lanes, last_lanes)


def _why_not(op: Operation, tried: Sequence[Plan | None], inner: Sequence[Plan]) -> str:
    """Returns why no plan that was `tried` for a loop is taken. Those for `inner` loops may be."""
    if inner:
        return "a loop inside it is vectorized instead"
    if (plan := next(filter(None, reversed(tried)), None)) is None:
        return why_not_vectorized(op, lambda: why_not_widened(op))
    if (trips := plan.axis.trips) is not None and trips < 2 * plan.native:
        reason = f"{trips} iterations are too few for vectors of {plan.native} lanes"
    elif costly := costly_parts(op, plan.strides):
        reason = f"vectors would gain too little, since {costly}"
    else:
        reason = f"vectors of {plan.native} lanes would gain too little"
    return why_not_vectorized(op, lambda: reason)


def _keep_rolled(op: Operation | None) -> None:
    """Keeps LLVM from unrolling `op` and the loops around it, which takes time for no gain."""
    while op is not None and is_transformable(op):
        if axes_of(op) and kind_of(op) is None and costs.trips(op) >= _MANY_ITERATIONS:
            mark_finished(op)
        op = op.parent_op()


def _has_wider_form(op: Operation) -> bool:
    """Returns whether an op is a `tir.for`, or a `tir.reduce` of scalars."""
    return isinstance(op, tir.ForOp | tir.ReduceOp) and all(map(is_scalar, op.result_types))


def _can_widen(loop: Operation, strides: Strides) -> bool:
    """Returns whether all accesses in a loop are scalar, and all values scalar or uniform."""

    def fits(value: SSAValue) -> bool:
        return is_scalar(value.type) or strides[value] == 0

    for op in body_of(loop).walk():
        access = access_of(op)
        if access is not None and not is_scalar(access.value.type):
            return False
        arguments = (x for block in blocks_of(op) for x in block.args)
        if not all(map(fits, (*op.results, *arguments))):
            return False
    return True


def _cost(plan: Plan) -> float:
    """Returns the estimated cost of the vectorised loop. A masked step counts as two."""
    axis, op = plan.axis, plan.axis.loop
    vectors, rest = divmod(axis.likely_trips, plan.native)
    body = costs.widened_cost(body_of(op), plan.strides, plan.native) + 1
    around = costs.trips(op) // axis.likely_trips
    steps = vectors + 2 if rest else vectors
    return body * steps * around + _COMBINING_COST * len(op.results)


def _vectorize(plan: Plan) -> None:
    op = plan.axis.loop
    _keep_rolled(op.parent_op())
    if split_sums_inside(op):  # Once they are widened, they no longer show that they are sums.
        plan = dataclasses.replace(plan, strides=Strides(body_of(op), {plan.axis.variable: 1}))
    if isinstance(op, tir.ForOp):
        _vectorize_for(plan)
    else:
        _vectorize_reduce(plan)


def _vectorize_for(plan: Plan) -> None:
    """Replaces a `tir.for` with vector loops. In a parallel one, threads share the whole steps."""
    op, begin, end = plan.axis.loop, Expr(plan.axis.begin), Expr(plan.axis.end)

    def step(widener: Widener, i: Expr, _: Sequence[Expr]) -> Sequence[Expr]:
        widener.run(body_of(op), [i])
        return []

    with before(op):
        middle = end_of_whole_steps(plan, begin, end)
        if kind_of(op) == "parallel":
            share = plan.lanes * (1 if has_loops(op) else 8)
            shares = select(begin < middle, (middle - begin - 1) // share + 1, const(0, index))
            with for_each(0, shares, "parallel") as number:
                first = begin + number * share
                emit_whole_steps(plan, first, first + minimum(middle - first, share), [], step)
        else:
            emit_whole_steps(plan, begin, middle, [], step)
            thread_whole_steps(op, op.prev_op)
        emit_last_steps(plan, middle, end, [], step)
    replace(op)


def _vectorize_reduce(plan: Plan) -> None:
    """Replaces a `tir.reduce` with vector loops along one axis. The other axes are its *rows*."""
    op, begin, end = plan.axis.loop, Expr(plan.axis.begin), Expr(plan.axis.end)
    assert isinstance(op, tir.ReduceOp)
    accumulator, position = Accumulator.of(op), axes_of(op).index(plan.axis)
    others = [Range.of(x) for x in axes_of(op) if x != plan.axis]
    all_rows = [(axis.begin, axis.end) for axis in others]

    def run(
        steps: Callable[..., list[Expr]], rows: list[Bounds], part: Bounds, start: Sequence[Expr]
    ) -> Sequence[Expr]:
        """Emits `steps` over a part of each of some rows, and adds their terms to `start`."""

        def row(counters: Sequence[Expr], *initial: Expr) -> Sequence[Expr]:
            def step(widener: Widener, i: Expr, totals: Sequence[Expr]) -> Sequence[Expr]:
                widener.run(op.body.block, [*counters[:position], i, *counters[position:]])
                return accumulator.add(totals, widener.vector(accumulator.term), widener.mask)

            return steps(plan, *part, initial, step)

        return carry_through(rows, start, row)

    def whole_steps_in(bounds: list[Bounds]) -> list[Expr]:
        wide = run(emit_whole_steps, bounds[:-1], bounds[-1], accumulator.start(plan.lanes))
        return accumulator.narrow(wide, plan.native)

    def whole_steps() -> list[Expr]:
        if not is_float_sum(op):
            return whole_steps_in([*all_rows, (begin, middle)])
        trips = None if plan.axis.trips is None else plan.axis.trips // plan.lanes
        ranges = [*others, Range(begin, middle, plan.lanes, trips)]
        total = sum_in_blocks(
            ranges,
            empty[0].type,
            lambda bounds: whole_steps_in(bounds)[0],
            has_short_version=is_cheap(op),
        )
        return [total]

    def last_steps(totals: Sequence[Expr]) -> Sequence[Expr]:
        most_rows = BLOCK * plan.native // plan.lanes  # Each row may take several such steps.
        if not (is_float_sum(op) and may_be_long(others, most_rows)):
            return run(emit_last_steps, all_rows, (middle, end), totals)

        def partial_sum(rows: list[Bounds]) -> Expr:
            return run(emit_last_steps, rows, (middle, end), empty)[0]

        return [totals[0] + sum_in_blocks(others, empty[0].type, partial_sum, most_rows)]

    with before(op):
        middle, empty = end_of_whole_steps(plan, begin, end), accumulator.start(plan.native)
        if plan.axis.trips is None and plan.lanes > plan.native:
            # A short row would spend its time on starting and folding vectors that it never uses.
            totals = branch(begin < middle, whole_steps, lambda: empty)
        else:
            totals = whole_steps()
        result = accumulator.finish(last_steps(totals))
    replace(op, [result])
