"""Blocked summation: keeps the rounding error of a long float sum near that of pairwise summation.

    for j: s += x[j]      =>      s += tir.reduce sum over j of x[j]

A loop that carries more than the sum, or whose iterations must keep their order, is cut into short
blocks instead. Each block has a running total of its own, and those are added up in f64 by Kahan's
compensated summation.
"""

import math
from collections.abc import Callable, Sequence

from xdsl.dialects import scf
from xdsl.dialects.builtin import f64
from xdsl.ir import Operation

from ....dialects.builder import Index, exprs, loop, reduce
from ....dialects.expr import Expr, minimum, select
from ....dialects.types import scalar_of
from ...analysis.flow import FIRST_CARRIED
from ...analysis.nests import axes_of, body_of, writes
from ...utils.building import before, inline, replace
from ...utils.copying import free_values
from .chains import Chain
from .combiners import SUM
from .moving import place_part, surround

BLOCK = 64
"""The most terms that one running total takes. With 64 the error of f32 stays below 1e-6."""

_FEW_TERMS = 8
"""The most terms in a running total of f16 or bf16. A loop this short is always left alone."""


def add_block(total: Expr, part: Expr) -> tuple[Expr, Expr]:
    """Adds a block's sum to the f64 total, and returns the new total and the rounding error.

    The next block starts from that error, which is the compensation in Kahan's summation.
    """
    following = total + part.cast(f64)
    lost = (part.cast(f64) - (following - total)).cast(part.type)
    return following, select(abs(lost) < math.inf, lost, SUM.identity(part.type))


Sums = dict[Operation, list[int]]
"""For each counted loop, innermost first, the positions of the float sums that it carries."""


def find_sums(outermost: Operation, chains: Sequence[Chain]) -> Sums:
    """Returns the float sums of `chains` that each loop in `outermost` carries.

    A chain counts only if it enters the loop as exactly one carried value, and in no other way.
    """
    found: Sums = {}
    for op in filter(axes_of, outermost.walk(region_first=True)):
        used = {x for inner in body_of(op).walk() for x in inner.operands}
        captured, found[op] = used.intersection(free_values(op)), []
        for chain in chains:
            if chain.is_float_sum and captured.isdisjoint(chain.values):
                positions = [i for i, x in enumerate(body_of(op).args[1:]) if x in chain.values]
                if len(positions) == 1:
                    found[op] += positions
    return found


def reassociate(found: Sums, independent: Operation | None) -> None:
    """Rewrites each loop that carries sums as a `tir.reduce`, or else in blocks.

    `independent` is a loop whose iterations are known to be independent, though it may write.
    """
    for op, sums in found.items():
        if not sums or (axes_of(op)[0].trips or BLOCK) <= _FEW_TERMS:
            continue
        if len(op.results) == 1 and (op is independent or not writes(op)):
            _as_reduction(op)
        else:
            is_narrow = any(scalar_of(op.results[i].type).bits < 32 for i in sums)
            in_blocks(op, _FEW_TERMS if is_narrow else BLOCK, sums)


def _as_reduction(op: Operation) -> None:
    """Replaces a loop that carries only a sum with a `tir.reduce`."""
    assert isinstance(op, scf.ForOp)
    (type,) = op.result_types
    with before(op):
        zero, bounds = SUM.identity(type), (Expr(op.lb), Expr(op.ub))
        total = reduce("sum", [bounds], lambda i: inline(op.body.block, [i, zero]))
        result = Expr(op.iter_args[0]) + total
    replace(op, [result])


def in_blocks(
    op: Operation,
    length: Index,
    sums: Sequence[int],
    after_each: Callable[[Expr], None] = lambda iterations: None,
) -> None:
    """Strip-mines a loop into blocks of `length` iterations, and compensates its `sums`.

    `after_each` emits code after each block, and is given the block's number of iterations.
    """
    (begin, end), initial = exprs(op.operands[:2]), exprs(op.operands[FIRST_CARRIED:])

    def block(first: Expr, *carried: Expr) -> list[Expr]:
        """Emits one block. For each sum, an f64 total is carried after the loop's own values."""
        iterations, totals = minimum(end - first, length), list(carried[len(initial) :])
        following = place_part(op, first, first + iterations, carried[: len(initial)])
        after_each(iterations)
        for k, i in enumerate(sums):
            totals[k], following[i] = add_block(totals[k], following[i])
        return [*following, *totals]

    def all_blocks() -> list[Expr]:
        starts = [SUM.identity(x.type) if i in sums else x for i, x in enumerate(initial)]
        results = loop(begin, end, length, [*starts, *(initial[i].cast(f64) for i in sums)], block)
        for k, i in enumerate(sums):
            results[i] = results[len(initial) + k].cast(initial[i].type)
        return results[: len(initial)]

    surround(op, all_blocks)
