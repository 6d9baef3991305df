"""Blocked summation: adds up a float sum so that its error does not grow with its length.

    s = sum over i in 0..n of t(i)   =>   for each block of 128 i:
                                            partial = sum over i in the block of t(i)
                                            add partial to the total, by Kahan's summation

A running total loses more of each term as it grows: 10⁸ times 0.1 is 3% off in f32. Here no running
total takes more than `BLOCK` terms, and the error of adding up the blocks is compensated. A sum
that fits in one block runs its own loops once, and pays one more addition at the end.
"""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from xdsl.ir import Attribute, Operation

from ...dialects import tir
from ...dialects.builder import Body, branch, while_loop
from ...dialects.expr import Expr, const, maximum, minimum, select
from ...dialects.types import index, scalar_of, ui64
from ..analysis.nests import Axis

BLOCK = 128
"""The most terms that one running total takes. It is NumPy's block size too."""

Bounds = tuple[Expr, Expr]


class Range(NamedTuple):
    """One axis of a sum. Its length is a multiple of its step."""

    begin: Expr
    end: Expr
    step: int
    trips: int | None
    """The number of steps, if that is known at compile time."""

    @classmethod
    def of(cls, axis: Axis) -> Self:
        """Returns the range of a counted loop, whose step is 1."""
        return cls(Expr(axis.begin), Expr(axis.end), 1, axis.trips)


class Block(NamedTuple):
    """Some consecutive terms of a sum: those in a part of each of its ranges."""

    bounds: list[Bounds]
    is_first: Expr
    is_last: Expr


def is_float_sum(op: Operation) -> bool:
    """Returns whether `op` is a `tir.reduce sum` of floats."""
    is_sum = isinstance(op, tir.ReduceOp) and op.kind.data == "sum"
    return is_sum and scalar_of(op.results[0].type).is_float


def may_be_long(ranges: Sequence[Range], limit: int = BLOCK) -> bool:
    """Returns whether the ranges may hold more than `limit` terms together."""
    trips = [math.inf if axis.trips is None else axis.trips for axis in ranges]
    return 0 not in trips and math.prod(min(n, limit + 1) for n in trips) > limit


def add_with_remainder(total: Expr, addend: Expr) -> tuple[Expr, Expr]:
    """Emits the rounded sum and its rounding error, which is 0 beside an infinity or a NaN."""
    rounded = total + addend
    remainder = addend - (rounded - total)
    return rounded, select(abs(remainder) < math.inf, remainder, 0)


def sum_in_blocks(
    ranges: Sequence[Range],
    type: Attribute,
    partial_sum: Callable[[list[Bounds]], Expr],
    limit: int = BLOCK,
    has_short_version: bool = False,
) -> Expr:
    """Emits the sum over `ranges`, where `partial_sum` emits one block's as a value of `type`.

    With `has_short_version`, `partial_sum` is emitted a second time, for a sum that turns out to
    be a single block. Such a sum then runs nothing else, which matters where the terms are cheap.
    """

    def at_once() -> list[Expr]:
        return [partial_sum([(axis.begin, axis.end) for axis in ranges])]

    def run(block: Block, total: Expr, remainder: Expr) -> list[Expr]:
        return [total, remainder, partial_sum(block.bounds)]

    def carry(total: Expr, remainder: Expr, partial: Expr) -> Sequence[Expr]:
        return add_with_remainder(total, partial + remainder)

    def in_blocks() -> list[Expr]:
        zero = const(0, type)
        total, _, last = _loop_over_blocks(ranges, limit, [zero, zero], [type] * 3, run, carry)
        return [total + last]  # The remainder is below the rounding of this addition.

    if not may_be_long(ranges, limit):
        return at_once()[0]
    if has_short_version and any(axis.trips is None for axis in ranges):
        return branch(_fits_one_block(ranges, limit), at_once, in_blocks)[0]
    return in_blocks()[0]


def for_each_block(ranges: Sequence[Range], limit: int, body: Callable[[Block], None]) -> None:
    """Emits a loop over the blocks, for a caller that keeps its sums in memory.

    Even an empty sum has one block.
    """

    def run(block: Block) -> list[Expr]:
        body(block)
        return []

    _loop_over_blocks(ranges, limit, [], [], run, list)


def add_block_to_total(
    block_is_first: Expr, block_is_last: Expr, total: Expr, partial: Expr
) -> list[Expr]:
    """Emits the next total and partial sum after a block, for sums that are kept in memory.

    The first block ignores the old total. The next block goes on from the remainder, and after the
    last the partial sum is the whole one.
    """
    total = _choose(block_is_first, const(0, total.type), total)
    total, remainder = add_with_remainder(total, partial)
    return [total, _choose(block_is_last, total, remainder)]


def _choose(cond: Expr, a: Expr, b: Expr) -> Expr:
    """Emits a `select` by a scalar condition, between values that may be vectors."""
    return select(cond.broadcast(a.lanes), a, b)


def _distance(begin: Expr, end: Expr) -> Expr:
    """Emits `end - begin` as a ui64, since an index may be too narrow to hold it."""
    return (end - begin).cast(ui64)


def _block_lengths(ranges: Sequence[Range], limit: int) -> list[Expr]:
    """Emits a block's length along each of the first ranges. A block spans the others whole.

    The last range fills a block first, so the terms keep their order.
    """
    split, room = list(ranges), limit
    while (trips := split[-1].trips) is not None and trips <= room:
        room //= trips
        split.pop()
    steps = [const(room, ui64)]
    for axis in reversed(split[1:]):
        taken = _distance(axis.begin, axis.end) // axis.step
        steps.insert(0, maximum(steps[0] // maximum(taken, 1), 1))
    return [count * axis.step for count, axis in zip(steps, split, strict=True)]


def _fits_one_block(ranges: Sequence[Range], limit: int) -> Expr:
    """Emits a test of whether one block holds the whole sum."""
    pairs = zip(ranges, _block_lengths(ranges, limit), strict=False)
    return _all([_distance(axis.begin, axis.end) <= length for axis, length in pairs])


def _all(conditions: Sequence[Expr]) -> Expr:
    return functools.reduce(operator.and_, conditions)


def _loop_over_blocks(
    ranges: Sequence[Range],
    limit: int,
    initial: Sequence[Expr],
    types: Sequence[Attribute],
    run: Body,
    between: Body,
) -> list[Expr]:
    """Emits a loop over the blocks of a sum, and returns its results.

    `run` takes a block and the carried values, and returns values of `types`. After the last block
    those are the results, and otherwise `between` turns them into the next carried values. The
    blocks are counted as by an odometer, with one wheel for each split range.
    """
    ranges = [axis._replace(end=maximum(axis.begin, axis.end)) for axis in ranges]
    lengths = _block_lengths(ranges, limit)
    count = len(lengths)
    split, whole = ranges[:count], [(axis.begin, axis.end) for axis in ranges[count:]]

    def head(*values: Expr) -> list[Expr]:
        starts, carried = values[:count], values[count:]
        stops = [
            start + minimum(_distance(start, axis.end), length).cast(index)
            for start, axis, length in zip(starts, split, lengths, strict=True)
        ]
        is_first = _all([x == axis.begin for x, axis in zip(starts, split, strict=True)])
        is_last = _all([x == axis.end for x, axis in zip(stops, split, strict=True)])
        if count > 1:  # If any range is empty, so is the whole sum.
            for axis in split:
                is_last |= axis.begin == axis.end
        block = Block([*zip(starts, stops, strict=True), *whole], is_first, is_last)
        return [~is_last, *starts, *stops, *run(block, *carried)]

    def advance(*values: Expr) -> list[Expr]:
        starts, stops, passed = values[:count], values[count : 2 * count], values[2 * count :]
        following, turns = list[Expr](), const(True, "bool")
        for start, stop, axis in reversed(list(zip(starts, stops, split, strict=True))[1:]):
            wraps = stop == axis.end
            following.insert(0, select(turns, select(wraps, axis.begin, stop), start))
            turns &= wraps
        following.insert(0, select(turns, stops[0], starts[0]))
        return [*following, *between(*passed)]

    first = [*(axis.begin for axis in split), *initial]
    return while_loop(first, [index] * 2 * count + list(types), head, advance)[2 * count :]
