"""Finds the nests of loops that are contractions.

Their sums may be written in three ways, of which only the last lets a k loop stand outside i or j:

    tir.reduce sum over k of t(k)        s = a;  for k: s += t(k)        for k: c[i, j] += t(k)
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.tir.control import yielded
from ....dialects.traits import changes_state
from ....dialects.types import is_scalar, scalar_of
from ...analysis.accesses import Access, access_of
from ...analysis.dependence import is_independent, is_written
from ...analysis.indices import Indices
from ...analysis.nests import (
    Axis,
    accesses_in,
    axes_of,
    body_of,
    is_transformable,
    statements_of,
    writes,
)
from ...analysis.structure import LOOPS
from ...analysis.vectorizability import is_elementwise
from ...utils.copying import backward_slice, free_values_of_all, inputs_of

MIN_EXTENT, MIN_WORK = 4, 4096
"""Of each of i, j and k, and of their product. Below these, copying costs more than it saves."""

_UPDATES = (tir.AddOp, tir.SubOp, tir.MaxOp, tir.MinOp)


@dataclass(frozen=True)
class Sum:
    op: Operation
    """The `tir.reduce`, the outermost loop that carries the sum, or the store that updates it."""
    axes: list[Axis]
    term: SSAValue
    update: Operation | None = None
    """What adds the term to `running`, unless it is a `tir.reduce`."""
    running: SSAValue | None = None

    @property
    def store(self) -> Access | None:
        return access_of(self.op)


@dataclass(frozen=True)
class Level:
    """A loop around the sum, with the ops before and after the one that leads there."""

    axis: Axis
    first: list[Operation]
    last: list[Operation]


@dataclass(frozen=True)
class Contraction:
    sum: Sum
    levels: list[Level]
    """Outermost first."""
    batch: list[Axis]
    rows: list[Axis]
    columns: list[Axis]
    depth: list[Axis]
    left: SSAValue
    """The factor that the columns share."""
    right: SSAValue
    """The factor that the rows share."""

    @property
    def nest(self) -> Operation:
        return self.levels[0].axis.loop


def find_contraction(nest: Operation) -> Contraction | None:
    """One whose outermost loop is `nest`."""
    accesses = accesses_in(nest) if isinstance(nest, tir.ForOp) else None
    if accesses is None or any(isinstance(op, tir.AssertOp) for op in nest.walk()):
        return None
    found = (_match(sum, levels, accesses) for sum, levels in _sums(nest, nest, []))
    return next(filter(None, found), None)


def _sums(
    loop: Operation, nest: Operation, outer: list[Level]
) -> Iterator[tuple[Sum, list[Level]]]:
    (axis,), ops = axes_of(loop), statements_of(loop)
    for position, op in enumerate(ops) if axis.is_fixed_in(nest) and is_transformable(loop) else ():
        levels = [*outer, Level(axis, ops[:position], ops[position + 1 :])]
        if isinstance(op, tir.ForOp):
            yield from _sums(op, nest, levels)
        elif (sum := _reduction(op) or _carried(op) or _in_memory(op)) is not None:
            yield sum, levels


def _reduction(op: Operation) -> Sum | None:
    is_one = isinstance(op, tir.ReduceOp) and not writes(op)
    return Sum(op, axes_of(op), yielded(body_of(op))[0]) if is_one else None


def _updated(value: SSAValue, running: SSAValue) -> tuple[SSAValue, Operation, SSAValue] | None:
    """The term, the op and `running`, if `value` is `running` combined with a term."""
    op = value.owner
    if not (isinstance(op, _UPDATES) and running.has_one_use() and running in op.operands):
        return None
    if op.a is running:
        return op.b, op, running
    return None if isinstance(op, tir.SubOp) else (op.a, op, running)


def _carried(op: Operation) -> Sum | None:
    if not (isinstance(op, scf.ForOp) and len(op.results) == 1 and axes_of(op)) or writes(op):
        return None
    running, (result,) = op.body.block.args[1], yielded(op.body.block)
    if (update := _updated(result, running)) is not None:
        return Sum(op, axes_of(op), *update)
    inner = result.owner
    if not (isinstance(inner, scf.ForOp) and inner.parent_op() is op and running.has_one_use()):
        return None
    sum = _carried(inner) if list(inner.iter_args) == [running] else None
    return sum and Sum(op, axes_of(op) + sum.axes, sum.term, sum.update, sum.running)


def _in_memory(op: Operation) -> Sum | None:
    if (store := access_of(op)) is None or not isinstance(store.value.owner, _UPDATES):
        return None
    for running in store.value.owner.operands if store.writes else ():
        load = access_of(running.owner) if isinstance(running.owner, Operation) else None
        if load and load.op.parent is op.parent and load.op.operands[:] == op.operands[1:]:
            update = _updated(store.value, running)
            return update and Sum(op, [], *update)
    return None


def _match(sum: Sum, levels: list[Level], accesses: Sequence[Access]) -> Contraction | None:
    nest, loops = levels[0].axis.loop, [level.axis for level in levels]
    space, depth = loops, sum.axes
    if sum.store is not None:
        position = {x for i in sum.store.indices for x in inputs_of(i, nest)}
        space = [axis for axis in loops if axis.variable in position]
        depth = [axis for axis in loops if axis not in space]
    if len(space) < 2 or not depth or not all(axis.is_fixed_in(nest) for axis in depth):
        return None
    if (factors := _factors(sum.term, nest, space, depth)) is None:
        return None
    uses = [inputs_of(factor, nest) for factor in factors]
    rows, columns = (
        [axis for axis in space if axis.variable in own and axis.variable not in other]
        for own, other in (uses, reversed(uses))
    )
    if not (rows and columns and _is_large(rows, columns, depth)):
        return None
    batch = [axis for axis in space if axis not in rows + columns]
    if _walks_along_results(rows, columns, accesses, loops):
        rows, columns, factors = columns, rows, factors[::-1]
    found = Contraction(sum, levels, batch, rows, columns, depth, *factors)
    return found if _can_reorder(found, accesses) else None


def _factors(
    term: SSAValue, nest: Operation, space: list[Axis], depth: list[Axis]
) -> list[SSAValue] | None:
    """The two values from which a few elementwise ops compute the term."""
    counters = {axis.variable for axis in (*space, *depth)}
    while isinstance(op := term.owner, Operation) and is_elementwise(op):
        varying = [x for x in dict.fromkeys(op.operands) if inputs_of(x, nest) & counters]
        if len(varying) != 1:
            numbers = not any(scalar_of(x.type).is_bool for x in varying)
            return varying if len(varying) == 2 and numbers else None
        (term,) = varying
    return None


def _is_large(*groups: list[Axis]) -> bool:
    extents = [prod(axis.likely_trips for axis in group) for group in groups]
    return min(extents) >= MIN_EXTENT and prod(extents) >= MIN_WORK


def _walks_along_results(
    first: list[Axis], second: list[Axis], accesses: Sequence[Access], loops: list[Axis]
) -> bool:
    """Whether `first` makes the better columns."""
    indices, stores = Indices(), [access for access in accesses if access.writes]

    def merit(group: list[Axis]) -> tuple[int, int]:
        contiguous = sum(indices.step(store, group[-1].variable) == 1 for store in stores)
        return contiguous, loops.index(group[-1])

    return merit(first) > merit(second)


def prologue_of(level: Level) -> list[Operation]:
    """The ops that come before the sum, up to the last that writes."""
    ends = [position + 1 for position, op in enumerate(level.first) if writes(op)]
    return level.first[: max(ends, default=0)]


def _can_reorder(found: Contraction, accesses: Sequence[Access]) -> bool:
    """Whether the statements around the sum can each have loops of their own."""
    sum, nest, levels = found.sum, found.nest, found.levels
    summing = [level.axis in found.depth for level in levels]
    summed = levels[summing.index(True) :] if any(summing) else []
    if any(writes(op) for level in summed for op in (*level.first, *level.last)):
        return False
    for level in (level for level in levels if level.axis not in found.depth):
        if not is_independent(level.axis, summed[0].axis.loop if level in summed else None):
            return False

    def is_stable(values: Sequence[SSAValue], own: Sequence[Operation] = ()) -> bool:
        """Whether they can be computed again at any time, cheaply, apart from the ops `own`."""
        ops = [op for op in backward_slice(values, nest, sum.op.results) if op not in own]
        inside = [x for op in ops for x in op.walk()]
        loads = filter(None, map(access_of, inside))
        fixed = not any(isinstance(x, LOOPS) or changes_state(x) for x in inside)
        return fixed and not is_written(loads, accesses)

    parts = [ops for level in levels[:-1] for ops in (prologue_of(level), level.last)]
    if sum.store is not None:
        ends = is_stable(sum.store.indices)
    else:
        # Nothing is stored between these and the epilogue, so they can wait until then.
        late = levels[-1].first[len(prologue := prologue_of(levels[-1])) :]
        parts.append(prologue)
        initial = sum.op.operands[3:] if isinstance(sum.op, scf.ForOp) else []
        ends = is_stable([*free_values_of_all(levels[-1].last), *initial], late + levels[-1].last)
    statements = all(
        is_stable(free_values_of_all(ops), ops) for ops in parts if any(map(writes, ops))
    )
    return ends and statements and is_scalar(sum.term.type) and is_stable([sum.term])
