"""Finds the nests of loops that are contractions.

Their sums may be written in three ways, of which only the last lets a k loop stand outside i or j:

    tir.reduce sum over k of t(k)        s = a;  for k: s += t(k)        for k: c[i, j] += t(k)
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.tir.control import yielded
from ....dialects.traits import changes_state
from ....dialects.types import is_scalar, scalar_of
from ...analysis.accesses import Access, access_of
from ...analysis.dependence import conflicts_along, is_independent, is_written
from ...analysis.indices import Indices
from ...analysis.nests import (
    Axis,
    accesses_in,
    axes_of,
    body_of,
    is_transformable,
    loops_around,
    statements_of,
    writes,
)
from ...analysis.structure import LOOPS
from ...analysis.vectorizability import is_elementwise
from ...loops.obstacles import conflict_obstacle
from ...utils import remarks
from ...utils.copying import backward_slice, free_values_of_all, inputs_of
from .spans import likely_points
from .triangles import Triangle, match_triangle

MIN_EXTENT, MIN_WORK = 4, 1024
"""The least extent of each of i, j and k, and the least product of the three, worth tiling.

Below these, setting up the tiles costs more than it saves.
"""

_LONG_SUM = 128
"""The fewest terms for which a constant is worth packing even if that scatters the stores."""

_UPDATES = (tir.AddOp, tir.SubOp, tir.MaxOp, tir.MinOp)


@dataclass(frozen=True)
class Sum:
    """The reduction at the heart of a contraction, in any of its three forms."""

    op: Operation
    """The `tir.reduce`, the outermost loop that carries the sum, or the store that updates it."""
    axes: list[Axis]
    """The axes that `op` itself sums over. A store has none."""
    term: SSAValue
    update: Operation | None = None
    """The op that combines the term with `running`, or None for a `tir.reduce`."""
    running: SSAValue | None = None

    @property
    def store(self) -> Access | None:
        """The store of a sum that is kept in memory, or None for the other two forms."""
        return access_of(self.op)


@dataclass(frozen=True)
class Level:
    """A loop around the sum, with the ops before and after the one that leads there."""

    axis: Axis
    first: list[Operation]
    last: list[Operation]


@dataclass(frozen=True)
class Contraction:
    """A nest that computes a sum over `depth` of `left · right`, for each row and column."""

    sum: Sum
    levels: list[Level]
    """The loops around the sum, outermost first."""
    batch: list[Axis]
    """The axes of the result that are neither rows nor columns."""
    rows: list[Axis]
    """The axes on which only the left factor depends: i in a matrix product. A vector times a
    constant matrix has none.
    """
    columns: list[Axis]
    """The axes on which only the right factor depends: j in a matrix product."""
    depth: list[Axis]
    """The axes that are summed over: k in a matrix product."""
    left: SSAValue
    """The factor that the columns share."""
    right: SSAValue
    """The factor that the rows share."""
    triangle: Triangle | None
    """The two axes of which one has bounds that move with the other, if there are any."""
    is_prepacked: bool = False
    """Whether the right factor is a constant, which is packed while compiling."""

    def transposed(self) -> "Contraction":
        """Returns the same contraction with its rows and its columns exchanged."""
        return replace(self, rows=self.columns, columns=self.rows, left=self.right, right=self.left)

    @property
    def nest(self) -> Operation:
        return self.levels[0].axis.loop

    @property
    def has_ragged_sums(self) -> bool:
        """Whether the range of k depends on the row or the column."""
        return self.ties(self.depth, self.rows) or self.ties(self.depth, self.columns)

    def ties(self, one: list[Axis], other: list[Axis]) -> bool:
        """Returns whether a triangle lies between two of the rows, the columns and the depth."""
        if self.triangle is None:
            return False
        sides = {self.triangle.inner.variable, self.triangle.outer.variable}
        return sides == {one[0].variable, other[0].variable}


CanPack = Callable[[Contraction], bool]
"""Returns whether the right factor of a contraction can be packed while compiling."""


def find_contraction(nest: Operation, can_pack: CanPack) -> Contraction | None:
    """Returns a contraction whose outermost loop is `nest`, if there is one worth tiling."""
    accesses = accesses_in(nest) if isinstance(nest, tir.ForOp) else None
    if accesses is None or any(isinstance(op, tir.AssertOp) for op in nest.walk()):
        return None
    for sum, levels in _sums(nest, []):
        if (found := _match_contraction(sum, levels, accesses, can_pack)) is not None:
            return found
    return None


def _sums(loop: Operation, outer: list[Level]) -> Iterator[tuple[Sum, list[Level]]]:
    """Yields each sum inside `loop`, with the levels around it, of which `outer` are the first."""
    (axis,), ops = axes_of(loop), statements_of(loop)
    if not is_transformable(loop):
        return
    for position, op in enumerate(ops):
        levels = [*outer, Level(axis, ops[:position], ops[position + 1 :])]
        if isinstance(op, tir.ForOp):
            yield from _sums(op, levels)
        elif (sum := _match_reduce(op) or _match_carried(op) or _match_in_memory(op)) is not None:
            yield sum, levels


def _match_reduce(op: Operation) -> Sum | None:
    """Matches a `tir.reduce` that writes nothing."""
    if not isinstance(op, tir.ReduceOp) or writes(op):
        return None
    return Sum(op, axes_of(op), yielded(body_of(op))[0])


def _match_update(
    value: SSAValue, running: SSAValue
) -> tuple[SSAValue, Operation, SSAValue] | None:
    """Returns the term, the op and `running`, if `value` is `running` combined with a term."""
    op = value.owner
    if not (isinstance(op, _UPDATES) and running.has_one_use() and running in op.operands):
        return None
    if op.a is running:
        return op.b, op, running
    return None if isinstance(op, tir.SubOp) else (op.a, op, running)


def _match_carried(op: Operation) -> Sum | None:
    """Matches a loop, or a nest of loops, that carries one sum and writes nothing."""
    if not (isinstance(op, scf.ForOp) and len(op.results) == 1 and axes_of(op)) or writes(op):
        return None
    running, (result,) = op.body.block.args[1], yielded(op.body.block)
    if (update := _match_update(result, running)) is not None:
        return Sum(op, axes_of(op), *update)
    inner = result.owner
    if not (isinstance(inner, scf.ForOp) and inner.parent_op() is op and running.has_one_use()):
        return None
    if list(inner.iter_args) != [running] or (sum := _match_carried(inner)) is None:
        return None
    return Sum(op, axes_of(op) + sum.axes, sum.term, sum.update, sum.running)


def _match_in_memory(op: Operation) -> Sum | None:
    """Matches the store of `c[...] += term`."""
    store = access_of(op)
    if store is None or not store.writes or not isinstance(store.value.owner, _UPDATES):
        return None
    for running in store.value.owner.operands:
        load = access_of(running.owner) if isinstance(running.owner, Operation) else None
        if load and load.op.parent is op.parent and load.op.operands[:] == op.operands[1:]:
            update = _match_update(store.value, running)
            return None if update is None else Sum(op, [], *update)
    return None


def _match_contraction(
    sum: Sum, levels: list[Level], accesses: Sequence[Access], can_pack: CanPack
) -> Contraction | None:
    """Sorts the axes around a sum into a contraction, or returns None if it cannot be tiled."""
    nest, loops = levels[0].axis.loop, [level.axis for level in levels]
    space, depth = loops, sum.axes
    if sum.store is not None:
        position = {x for i in sum.store.indices for x in inputs_of(i, nest)}
        space = [axis for axis in loops if axis.variable in position]
        depth = [axis for axis in loops if axis not in space]
    if not (space and depth):
        return None
    if (factors := _factors(sum.term, nest, space, depth)) is None:
        return None
    in_left, in_right = (inputs_of(factor, nest) for factor in factors)
    rows = [axis for axis in space if axis.variable in in_left - in_right]
    columns = [axis for axis in space if axis.variable in in_right - in_left]
    if not (rows or columns):
        return None
    triangle = None
    if moving := [axis for axis in (*space, *depth) if not axis.is_fixed_in(nest)]:
        singles = [group[0] for group in (rows, columns, depth) if len(group) == 1]
        if len(moving) > 1 or moving[0] not in singles:
            return None
        if (triangle := match_triangle(moving[0], singles, nest)) is None:
            return None
    batch = [axis for axis in space if axis not in rows + columns]
    found = Contraction(sum, levels, batch, rows, columns, depth, factors[0], factors[1], triangle)
    if not columns or (rows and _makes_better_columns(rows, columns, accesses, loops)):
        found = found.transposed()
    found = _with_constant_on_the_right(found, can_pack) or found
    if not (found.rows or found.is_prepacked):
        return None
    if not _is_large(found):
        _refuse(sum, f"it has an extent below {MIN_EXTENT}, or under {MIN_WORK:,} terms")
        return None
    return found if _can_reorder(found, accesses) else None


def _with_constant_on_the_right(found: Contraction, can_pack: CanPack) -> Contraction | None:
    """Returns the contraction as it is or transposed, if a factor can then be prepacked."""
    if can_pack(found):
        return replace(found, is_prepacked=True)
    # The stores of the transposed one are not contiguous, and its lanes are the old rows.
    is_long = likely_points(found.depth) >= _LONG_SUM
    is_wide = likely_points(found.rows) >= min(likely_points(found.columns), _LONG_SUM // 2)
    if found.rows and is_long and is_wide and can_pack(found.transposed()):
        return replace(found.transposed(), is_prepacked=True)
    return None


def _refuse(sum: Sum, reason: remarks.Text) -> None:
    """Reports why a sum of products is not tiled, at the innermost loop around its term."""
    product = sum.term.owner
    while isinstance(product, tir.CastOp):
        product = product.x.owner
    if isinstance(product, tir.MulOp):
        remarks.missed(loops_around(product)[0], "tiled", reason)


def _factors(
    term: SSAValue, nest: Operation, space: list[Axis], depth: list[Axis]
) -> list[SSAValue] | None:
    """Returns the two values from which a few elementwise ops compute the term."""
    counters = {axis.variable for axis in (*space, *depth)}
    while isinstance(op := term.owner, Operation) and is_elementwise(op):
        varying = [x for x in dict.fromkeys(op.operands) if inputs_of(x, nest) & counters]
        if len(varying) != 1:
            numbers = not any(scalar_of(x.type).is_bool for x in varying)
            return varying if len(varying) == 2 and numbers else None
        (term,) = varying
    return None


def _is_large(found: Contraction) -> bool:
    """Returns whether tiling pays. With nothing to pack, it does so for any number of rows."""
    rows, columns, depth = map(likely_points, (found.rows, found.columns, found.depth))
    least = min(columns, depth) if found.is_prepacked else min(rows, columns, depth)
    return least >= MIN_EXTENT and rows * columns * depth >= MIN_WORK


def _makes_better_columns(
    first: list[Axis], second: list[Axis], accesses: Sequence[Access], loops: list[Axis]
) -> bool:
    """Returns whether `first` makes better columns than `second`.

    Columns should be contiguous in the most stores, and failing that should be the inner loop.
    """
    indices, stores = Indices(), [access for access in accesses if access.writes]

    def merit(group: list[Axis]) -> tuple[int, int]:
        contiguous = sum(indices.step(store, group[-1].variable) == 1 for store in stores)
        return contiguous, loops.index(group[-1])

    return merit(first) > merit(second)


def prologue_of(level: Level) -> list[Operation]:
    """Returns the ops of a level that come before the sum, up to the last that writes."""
    ends = [position + 1 for position, op in enumerate(level.first) if writes(op)]
    return level.first[: max(ends, default=0)]


def _can_reorder(found: Contraction, accesses: Sequence[Access]) -> bool:
    """Returns whether the statements around the sum can each have loops of their own."""
    sum, nest, levels = found.sum, found.nest, found.levels
    # These are the levels from the outermost k loop inwards.
    summed = list(dropwhile(lambda level: level.axis not in found.depth, levels))
    if any(writes(op) for level in summed for op in (*level.first, *level.last)):
        _refuse(sum, "a loop that it sums over also stores something else")
        return False
    for level in (level for level in levels if level.axis not in found.depth):
        axis, scope = level.axis, summed[0].axis.loop if level in summed else None
        if not is_independent(axis, scope):
            _refuse(sum, partial(_describe_conflict, axis, scope))
            return False

    def can_recompute(values: Sequence[SSAValue], own: Sequence[Operation] = ()) -> bool:
        """Returns whether values can be recomputed cheaply at any time, ignoring `own` ops."""
        ops = [op for op in backward_slice(values, nest, sum.op.results) if op not in own]
        inside = [x for op in ops for x in op.walk()]
        loads = filter(None, map(access_of, inside))
        fixed = not any(isinstance(x, LOOPS) or changes_state(x) for x in inside)
        return fixed and not is_written(loads, accesses, nest)

    parts = [ops for level in levels[:-1] for ops in (prologue_of(level), level.last)]
    if sum.store is not None:
        result_is_stable = can_recompute(sum.store.indices)
    else:
        prologue = prologue_of(levels[-1])
        # Nothing is stored between these and the epilogue, so they can wait until then.
        late = levels[-1].first[len(prologue) :]
        parts.append(prologue)
        initial = sum.op.iter_args if isinstance(sum.op, scf.ForOp) else []
        result_is_stable = can_recompute(
            [*free_values_of_all(levels[-1].last), *initial], late + levels[-1].last
        )
    statements_are_stable = all(
        can_recompute(free_values_of_all(ops), ops) for ops in parts if any(map(writes, ops))
    )
    if not (result_is_stable and statements_are_stable):
        _refuse(sum, "the statements around the sum need a loop, or an array that the nest writes")
    elif not (is_scalar(sum.term.type) and can_recompute([sum.term])):
        _refuse(sum, "a factor needs a vector, a loop, or an array that the nest writes")
    else:
        return True
    return False


def _describe_conflict(axis: Axis, scope: Operation | None) -> str:
    return conflict_obstacle(list(conflicts_along(axis, scope)), axis).text
