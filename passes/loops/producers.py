"""Producer-consumer fusion: computes a local buffer's elements where they are read, and erases it.

    t = alloc(n);  for i: t[i] = x[i] + x[i + 1]
    for i: y[i] = t[i] + t[i + 1]   =>   for i: y[i] = (x[i] + x[i + 1]) + (x[i + 1] + x[i + 2])

One nest of loops must write the buffer, from inputs that nothing changes afterwards. Every read
must be proved to fall inside what it wrote, and the work done twice must cost less than the memory
would.
"""

from dataclasses import dataclass
from math import prod

from xdsl.dialects import memref
from xdsl.dialects.builtin import i1
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.builder import exprs
from ...dialects.expr import Expr, const
from ...dialects.tir.constant import constant_int
from ...dialects.types import index, is_scalar, shape_of
from ..analysis.accesses import Access, access_of
from ..analysis.dependence import is_written
from ..analysis.kinds import is_allocation
from ..analysis.nests import MAX_OPS, Axis, accesses_in, axes_of
from ..analysis.ranges import Ranges
from ..analysis.structure import LOOPS, ops_around
from ..utils import remarks
from ..utils.building import before, replace
from ..utils.copying import Copier
from ..utils.naming import UNNAMED, line_of, name_of_buffer
from .costs import trips, weight
from .loop_pass import LoopPass

_MAX_REPEATED = 24
"""The most cost that recomputing may add for each element."""

_MAX_ROUNDS = 16


@dataclass(frozen=True)
class _Producer:
    """A nest of loops that holds the only store to a local buffer."""

    allocation: Operation
    nest: Operation
    axes: dict[int, Axis]
    """Maps each axis of the buffer to the loop along it, except for axes of extent 1."""
    write: Access
    reads: list[Access]


@dataclass(frozen=True)
class InlineProducers(LoopPass):
    """Replaces the loads from a local buffer by the expression that filled it."""

    name = "inline-producers"

    def may_apply(self, function: Operation) -> bool:
        return any(is_allocation(op) for op in function.walk())

    def transform(self, function: Operation) -> bool:
        for done in range(_MAX_ROUNDS):
            allocations = (op for op in function.walk() if is_allocation(op))
            producers = list(filter(None, map(_producer_of, allocations)))
            found = _proved_in_bounds(
                function, [x for x in producers if _can_move(x) and _is_cheap(x)]
            )
            # One at a time, since a producer may be the consumer of another.
            if not found:
                return done > 0
            _inline(found[0])
        return True


def _producer_of(allocation: Operation) -> _Producer | None:
    """Returns the rectangular nest that writes an allocation, if one does with a single store."""
    users = [use.operation for use in allocation.results[0].uses]
    accesses = [access_of(op) for op in users if not _is_bookkeeping(op)]
    if not all(x is not None and is_scalar(x.value.type) for x in accesses):
        return None
    writes = [x for x in accesses if x is not None and x.writes]
    reads = [x for x in accesses if x is not None and not x.writes]
    if len(writes) != 1 or not reads:
        return None
    loops = ops_around(writes[0].op, allocation)
    if not loops or not all(isinstance(loop, tir.ForOp) for loop in loops):
        return None
    nest, by_counter = loops[-1], {x.variable: x for loop in loops for x in axes_of(loop)}
    if nest.parent is not allocation.parent:
        return None
    shape = shape_of(allocation.results[0].type)
    counted = {
        axis: i
        for axis, i in enumerate(writes[0].indices)
        if (shape[axis], constant_int(i)) != (1, 0)
    }
    if len(counted) != len(loops) or set(counted.values()) != by_counter.keys():
        return None
    axes = {axis: by_counter[i] for axis, i in counted.items()}
    producer = _Producer(allocation, nest, axes, writes[0], reads)
    rectangular = all(axis.is_fixed_in(nest) for axis in axes.values())
    return producer if rectangular else None


def _is_bookkeeping(op: Operation) -> bool:
    """Returns whether `op` only frees a buffer or reads one of its extents."""
    known_axis = isinstance(op, memref.DimOp) and constant_int(op.index) is not None
    return known_axis or isinstance(op, memref.DeallocOp)


def _can_move(producer: _Producer) -> bool:
    """Returns whether the nest only fills the buffer, and its inputs last until every read."""
    inputs, waiting = accesses_in(producer.nest), {read.op for read in producer.reads}
    if inputs is None or any(isinstance(op, tir.AssertOp) for op in producer.nest.walk()):
        return False
    inputs.remove(producer.write)
    if any(x.writes or x.buffer is producer.write.buffer for x in inputs):
        return False
    op: Operation | None = producer.nest
    for _ in range(MAX_OPS):
        if not waiting or (op := op.next_op) is None:
            break
        if not is_allocation(op):
            if (later := accesses_in(op)) is None or is_written(inputs, later):
                return False
            waiting -= {access.op for access in later}
    return not waiting


def _is_cheap(producer: _Producer) -> bool:
    """Returns whether computing the element again at each read costs little enough."""
    body = list(producer.nest.walk())
    if sum(isinstance(op, LOOPS) for op in producer.nest.walk()) > len(producer.axes):
        return False

    def repeats(read: Access) -> int:
        around = ops_around(read.op, producer.allocation) or ()
        loops = [x for x in around if isinstance(x, LOOPS)]
        lengths: list[int] = []
        for loop in loops:
            if axes := axes_of(loop):
                lengths += [axis.likely_trips for axis in axes]
            else:
                lengths.append(trips(loop))
        # The longest loops are taken to walk the buffer, and the others to read it again.
        lengths.sort()
        return prod(lengths[: -len(producer.axes)])

    cost = sum(weight(op) for op in body if not op.regions and not _is_on_indices(op))
    return cost * (sum(map(repeats, producer.reads)) - 1) <= _MAX_REPEATED


def _is_on_indices(op: Operation) -> bool:
    """Returns whether an op computes an index or tests one, which peeling then takes out."""
    is_a_test = i1 in op.result_types and set(op.operand_types) <= {index, i1}
    return is_a_test or index in op.result_types


def _proved_in_bounds(function: Operation, producers: list[_Producer]) -> list[_Producer]:
    """Returns the producers that cannot raise, and whose reads find only what was written."""
    if not producers:
        return []
    owners = {x.op: (p, x) for p in producers for x in (p.write, *p.reads)}
    ranges, failed = Ranges(), set[Operation]()
    for op in ranges.walk(function):
        if op in owners:
            producer, access = owners[op]
            for position, i in enumerate(access.indices):
                x, extent = ranges[i], ranges.extent(access.buffer, position)
                goals = x, extent - x - 1, extent
                if not access.writes and (axis := producer.axes.get(position)) is not None:
                    goals = x - ranges[axis.begin], ranges[axis.end] - x - 1
                if not ranges.proves(*goals):
                    failed.add(producer.allocation)
        elif is_allocation(op) and any(ranges[n].interval.low < 0 for n in op.operands):
            failed.add(op)
    return [producer for producer in producers if producer.allocation not in failed]


def _report(producer: _Producer) -> None:
    """Reports the fusion, unless it is between two loops of one statement, as of `y[:] = x`."""
    elsewhere = [x.op for x in producer.reads if x.op.location != producer.nest.location]
    if (name := name_of_buffer(producer.write.buffer)) != UNNAMED:
        how = f"into the code that reads {name}, which is never stored"
    elif elsewhere:
        how = f"into the code{line_of(elsewhere[0])} that reads its result, which is never stored"
    else:
        return
    remarks.applied(producer.nest, "fused", how, settles=True)


def _inline(producer: _Producer) -> None:
    """Replaces each read by the stored expression, and erases the nest and the buffer."""
    _report(producer)
    buffer: SSAValue = producer.write.buffer
    for read in producer.reads:
        with before(read.op):
            position = exprs(read.op.operands[1:])  # One read may index another.
            given = {axis.variable: position[n] for n, axis in producer.axes.items()}
            replace_with = Copier(producer.nest, given)[producer.write.value]
        replace(read.op, [replace_with])
    Rewriter.erase_op(producer.nest)
    with before(producer.allocation):
        sizes = iter(producer.allocation.operands)
        extents = [
            Expr(next(sizes)) if n is None else const(n, index) for n in shape_of(buffer.type)
        ]
    for op in [use.operation for use in buffer.uses]:
        if isinstance(op, memref.DimOp):
            replace(op, [extents[constant_int(op.index) or 0]])
        else:
            replace(op)
    Rewriter.erase_op(producer.allocation)
