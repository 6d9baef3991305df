"""Moves a loop that walks along rows inside one that walks down columns.

    for j: y[j] = sum over i of x[i, j]   =>   for each strip of 1024 j:
                                                 for i: for j in strip: s[j] += x[i, j]
                                                 for j in strip: y[j] = s[j]

The iterations of the loop that moves must be independent. Each element sees its operations in the
order that it did before, so this serves `+=` on floats as well as `tir.reduce`. A long
`tir.reduce sum` of floats is added up in blocks, as by `split-long-sums`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr
from ...dialects.tir.control import yielded
from ...dialects.types import element_type, is_scalar
from ..analysis.dependence import is_independent
from ..analysis.indices import Indices
from ..analysis.nests import (
    Axis,
    accesses_in,
    axes_of,
    is_transformable,
    kind_of,
    repeat_to_fixpoint,
    statements_of,
)
from ..utils.building import before, for_each, load, replace, scratch, store, when
from ..utils.copying import Copier
from ..utils.marks import TILED, TRIPS
from ..utils.reducing import COMBINERS, carry_through
from .loop_pass import LoopPass, on_each_loop
from .sinking import Each, Sinking, strips
from .summation import Block, Bounds, Range, for_each_block, is_float_sum, may_be_long, settle

_STRIP = 1024
"""Iterations that move together. What they carry stays in the first level of the cache."""

_FEW = 16
"""Rows that a loop can walk down side by side, as well as the CPU follows one."""

_BLOCK = 256
"""The terms of a float sum between two additions to its total, which are a pass over the strip."""

_MAX_ROUNDS = 4


@dataclass(frozen=True)
class InterchangeLoops(LoopPass):
    """Puts the loop whose accesses are contiguous innermost."""

    name = "interchange-loops"

    def transform(self, function: Operation) -> bool:
        return repeat_to_fixpoint(lambda: on_each_loop(function, _interchange), _MAX_ROUNDS)


def _interchange(loop: Operation) -> bool:
    if not isinstance(loop, tir.ForOp) or {TILED, TRIPS} & loop.attributes.keys():
        return False
    (axis,), inner = axes_of(loop), [op for op in statements_of(loop) if axes_of(op)]
    target = next((op for op in inner if _walks_down_columns(op, axis)), None)
    if target is None or axis.likely_trips < 4 or not is_independent(axis):
        return False
    if not (sinking := Sinking(loop, axes_of(target)[0])).is_possible:
        return False
    # Shorter strips leave work for more threads.
    length = _STRIP // 8 if loop.is_parallel else _STRIP
    with before(loop), strips(loop, length) as (first, count):
        if isinstance(target, tir.ReduceOp):
            with sinking.around(first, length, lambda: for_each(0, count)) as (each, (state,)):
                _reduce_strip(target, loop, each, state, length)
        else:
            sinking.emit(first, length, lambda: for_each(0, count))
    replace(loop)
    return True


def _walks_down_columns(inner: Operation, outer: Axis) -> bool:
    """Whether more of its accesses are contiguous along `outer` than along any of its own loops."""
    axes, indices = axes_of(inner), Indices()
    if not is_transformable(inner) or not all(axis.is_fixed_in(outer.loop) for axis in axes):
        return False
    if kind_of(inner) == "parallel" or not all(map(is_scalar, inner.result_types)):
        return False
    accesses = accesses_in(inner) or ()
    if any(isinstance(op, tir.AssertOp) for op in inner.walk()):
        return False  # Its bounds may be too far apart to count, if it never gets to the end.

    def jumps(axis: Axis) -> int:
        return sum(indices.step(access, axis.variable) not in (0, 1, -1) for access in accesses)

    own = [axis for op in inner.walk() for axis in axes_of(op)]
    return any(axis.likely_trips > _FEW for axis in own) and jumps(outer) < min(map(jumps, own))


def _reduce_strip(
    op: tir.ReduceOp, loop: Operation, each: Each, state: SSAValue, length: int
) -> None:
    """Combines the terms of `op` into `state`, for a strip of `length` iterations of `loop`."""
    block, type = op.body.block, element_type(state.type)
    ranges = list(map(Range.of, axes_of(op)))

    def combine(bounds: list[Bounds]) -> None:
        with for_each(*bounds[0]) as i, each() as (given, at):

            def add(counters: Sequence[Expr], total: Expr) -> list[Expr]:
                copier = Copier(loop, given | dict(zip(block.args, [i, *counters], strict=True)))
                copier.run(statements_of(op))
                return [COMBINERS[op.kind.data](total, copier[yielded(block)[0]].cast(type))]

            (total,) = carry_through(bounds[1:], [load(state, [at])], add)
            store(total, state, [at])

    if not (is_float_sum(op) and may_be_long(ranges, _BLOCK)):
        return combine([(axis.begin, axis.end) for axis in ranges])
    totals = scratch(type, [length], on_stack=True)

    def add_block(part: Block) -> None:
        combine(part.bounds)
        with when(~(part.is_first & part.is_last)), each() as (_, at):
            before_block = load(totals, [at]), load(state, [at])
            total, partial = settle(part.is_first, part.is_last, *before_block)
            store(total, totals, [at])
            store(partial, state, [at])

    for_each_block(ranges, _BLOCK, add_block)
