"""Keeps the rounding error of a long float sum near that of pairwise summation.

    for j: s += x[j]      =>      s += tir.reduce sum over j of x[j]

A loop that carries more than the sum, or whose iterations must keep their order, is cut into short
blocks instead. Each block starts from zero, and the blocks are added up in f64.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial

from xdsl.dialects import scf
from xdsl.dialects.builtin import f64
from xdsl.ir import Operation

from ...dialects.expr import Expr, minimum
from ...dialects.types import scalar_of
from ..building import Index, before, exprs, inline, loop, reduce, replace
from ..loops.copying import free_values
from ..loops.nests import axes_of, body_of, writes
from .chains import Chain
from .combiners import SUM
from .moving import place_part, surround

BLOCK = 64
"""The terms of one running total. With 64 the error of f32 stays below 1e-6."""

_FEW_TERMS = 8
"""Likewise for f16 and bf16. A loop that is no longer is left as it is."""


def reassociate(outermost: Operation, chains: Sequence[Chain], in_any_order: bool) -> None:
    """Rewrites the loops that carry float sums. The chains are of no further use afterwards."""
    sums: dict[Operation, list[int]] = defaultdict(list)
    for chain in chains:
        if chain.is_float_sum:
            for op in filter(axes_of, outermost.walk()):
                sums[op] += _carried_positions(op, chain)
    for op in list(outermost.walk(region_first=True)):
        if not sums[op] or not isinstance(op, scf.ForOp):
            continue
        if (axes_of(op)[0].trips or BLOCK) <= _FEW_TERMS:
            continue
        if len(op.results) == 1 and (in_any_order if op is outermost else not writes(op)):
            _as_reduction(op)
        else:
            is_narrow = any(scalar_of(op.results[i].type).bits < 32 for i in sums[op])
            _in_blocks(op, _FEW_TERMS if is_narrow else BLOCK, sums[op])


def _carried_positions(op: Operation, chain: Chain) -> list[int]:
    """Where the loop carries the sum, if it takes it in once and by no other way."""
    positions = [i for i, x in enumerate(body_of(op).args[1:]) if x in chain.values]
    inside = {x for inner in body_of(op).walk() for x in inner.operands}
    is_captured = any(x in chain.values and x in inside for x in free_values(op))
    return positions if len(positions) == 1 and not is_captured else []


def _as_reduction(op: scf.ForOp) -> None:
    (type,) = op.result_types
    with before(op):
        zero, bounds = SUM.identity(type), (Expr(op.lb), Expr(op.ub))
        total = reduce("sum", [bounds], type, lambda i: inline(op.body.block, [i, zero]))
        result = Expr(op.iter_args[0]) + total
    replace(op, [result])


def _in_blocks(op: scf.ForOp, length: int, sums: Collection[int]) -> None:
    begin, end, initial = Expr(op.lb), Expr(op.ub), exprs(op.iter_args)
    surround(op, lambda: over_blocks(begin, end, length, initial, sums, partial(place_part, op)))


def over_blocks(
    begin: Expr,
    end: Expr,
    length: Index,
    initial: Sequence[Expr],
    sums: Collection[int],
    run: Callable[[Expr, Expr, Sequence[Expr]], Sequence[Expr]],
) -> list[Expr]:
    """Emits a loop over blocks. `run` takes the bounds of one and the carried values."""

    def block(first: Expr, *carried: Expr) -> list[Expr]:
        starts = [SUM.identity(initial[i].type) if i in sums else x for i, x in enumerate(carried)]
        parts = run(first, first + minimum(end - first, length), starts)
        pairs = enumerate(zip(carried, parts, strict=True))
        return [total + part.cast(f64) if i in sums else part for i, (total, part) in pairs]

    wide = [x.cast(f64) if i in sums else x for i, x in enumerate(initial)]
    totals = loop(begin, end, length, wide, block)
    return [total.cast(x.type) for total, x in zip(totals, initial, strict=True)]
