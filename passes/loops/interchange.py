"""Loop interchange: moves a loop that walks along rows inside one that walks down columns.

    for j: y[j] = sum over i of x[i, j]   =>   for each strip of 1024 j:
                                                 for i: for j in strip: s[j] += x[i, j]
                                                 for j in strip: y[j] = s[j]

The loop that moves must be independent, and strip-mining keeps what it carries in the cache. In a
perfect nest it is enough that the other loop is independent, and the two then change places. Each
element sees its operations in the order that it did before, so this serves `+=` on floats as well
as `tir.reduce`. A long `tir.reduce sum` of floats is added up in blocks, as by `split-long-sums`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import for_each, load, store, when
from ...dialects.expr import Expr
from ...dialects.tir.control import yielded
from ...dialects.types import element_type, is_scalar
from ..analysis.accesses import access_of
from ..analysis.dependence import is_independent, is_written
from ..analysis.indices import Indices
from ..analysis.kinds import is_load
from ..analysis.nests import (
    Axis,
    accesses_in,
    axes_of,
    is_transformable,
    kind_of,
    repeat_to_fixpoint,
    statements_of,
)
from ..analysis.structure import is_arithmetic
from ..cleanup.hoisting import simplify_function
from ..utils import remarks
from ..utils.building import before, owner_of, replace, scratch
from ..utils.copying import Copier
from ..utils.marks import TILED, TRIPS
from ..utils.naming import line_of
from ..utils.reducing import COMBINERS, carry_through
from .loop_pass import LoopPass, on_each_loop
from .promotion import promote
from .sinking import EachIteration, Sinking, strips
from .summation import (
    Block,
    Bounds,
    Range,
    add_block_to_total,
    for_each_block,
    is_float_sum,
    may_be_long,
)

_STRIP = 1024
"""The number of iterations that move together. What they carry fits the first-level cache."""

_FEW_ROWS = 16
"""The most rows that a CPU can walk along side by side as fast as it walks along one."""

_BLOCK = 256
"""The number of terms of a float sum between two additions to its total.

Each such addition is an extra pass over the strip.
"""

_MAX_ROUNDS = 4


@dataclass(frozen=True)
class InterchangeLoops(LoopPass):
    """Interchanges loops, so that the one whose accesses are contiguous is innermost."""

    name = "interchange-loops"

    def transform(self, function: Operation) -> bool:
        changed = repeat_to_fixpoint(lambda: on_each_loop(function, _interchange), _MAX_ROUNDS)
        if changed:  # A loop that has moved inwards may now update one element.
            simplify_function(function)
            on_each_loop(function, promote)
        return changed


def _interchange(loop: Operation) -> bool:
    """Moves `loop` inside one of its inner loops if that pays, and returns whether it did."""
    if not isinstance(loop, tir.ForOp) or {TILED, TRIPS} & loop.attributes.keys():
        return False
    (axis,) = axes_of(loop)
    targets = [op for op in statements_of(loop) if axes_of(op) and _walks_down_columns(op, axis)]
    if not targets or axis.likely_trips < 4:
        return False
    target = targets[0]
    if not is_independent(axis):
        return _swap(loop, target)
    sinking = Sinking(loop, axes_of(target)[0])
    if not sinking.is_possible:
        return False
    remarks.applied(loop, "interchanged", lambda: f"it runs inside the loop{line_of(target)}")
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


def _swap(outer: tir.ForOp, inner: Operation) -> bool:
    """Swaps two loops if the inner one is independent throughout, and returns whether it did."""
    if not isinstance(inner, tir.ForOp) or not is_independent(axes_of(inner)[0], scope=outer):
        return False
    others = [op for op in statements_of(outer) if op is not inner]
    if not all(is_arithmetic(op) or is_load(op) for op in others):
        return False
    if is_written(filter(None, map(access_of, others)), accesses_in(inner) or ()):
        return False
    remarks.applied(outer, "interchanged", lambda: f"it runs inside the loop{line_of(inner)}")
    with (
        before(outer),
        for_each(Expr(inner.begin), Expr(inner.end), kind_of(inner)) as j,
        for_each(Expr(outer.begin), Expr(outer.end)) as i,
    ):
        owner_of(j).location = inner.location
        Copier(outer, {outer.variable: i, inner.variable: j}).run(statements_of(inner))
    replace(outer)
    return True


def _walks_down_columns(inner: Operation, outer: Axis) -> bool:
    """Returns whether `inner` has more contiguous accesses along `outer` than along its loops."""
    axes, indices = axes_of(inner), Indices()
    if not is_transformable(inner) or not all(axis.is_fixed_in(outer.loop) for axis in axes):
        return False
    if kind_of(inner) == "parallel" or not all(map(is_scalar, inner.result_types)):
        return False
    accesses = accesses_in(inner) or ()
    if any(isinstance(op, tir.AssertOp) for op in inner.walk()):
        return False  # Its bounds may be too far apart to count, if it never gets to the end.

    def count_strided(axis: Axis) -> int:
        return sum(indices.step(access, axis.variable) not in (0, 1, -1) for access in accesses)

    own = [axis for op in inner.walk() for axis in axes_of(op)]
    return any(axis.likely_trips > _FEW_ROWS for axis in own) and count_strided(outer) < min(
        map(count_strided, own)
    )


def _reduce_strip(
    op: tir.ReduceOp, loop: Operation, each: EachIteration, state: SSAValue, length: int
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

            (total,) = carry_through(bounds[1:], [load(state, at)], add)
            store(total, state, at)

    if not (is_float_sum(op) and may_be_long(ranges, _BLOCK)):
        combine([(axis.begin, axis.end) for axis in ranges])
        return
    totals = scratch(type, [length], on_stack=True)

    def add_block(part: Block) -> None:
        combine(part.bounds)
        with when(~(part.is_first & part.is_last)), each() as (_, at):
            before_block = load(totals, at), load(state, at)
            total, partial = add_block_to_total(part.is_first, part.is_last, *before_block)
            store(total, totals, at)
            store(partial, state, at)

    for_each_block(ranges, _BLOCK, add_block)
