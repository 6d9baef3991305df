"""Taint tracking: raises where a value is used that a shuffle read from outside its mask.

    other = shuffle_down(v, 16)           t = 0 if lane + 16 is in the mask, else a nonzero code
    v = select(lane < 4, v + other, v)    t = select(lane < 4, t, 0)
    y[i] = v                              assert t == 0

Such reads are common, and harmless while nothing depends on them. So each value has a *taint*,
which is 0 or encodes the shuffle, the reading lane and the lane that it read. Taint propagates
through arithmetic, shuffles, loops, pure calls, pure branches and a thread's private buffers. Any
other op counts as a use.
"""

from collections.abc import Iterable, Sequence
from functools import reduce

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import i1, i32
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import exprs, load, store, when
from ....dialects.expr import Expr, build_op, const, emit_assert, maximum, select
from ....dialects.tir.constant import constant_int
from ....dialects.tir.launch import WARP_SIZE
from ....dialects.tir.threads import ShuffleOp
from ....dialects.traits import changes_state
from ....dialects.types import index, ui32
from ...analysis.flow import targets_of
from ...analysis.kinds import is_allocation, is_lane_extract, is_lane_insert
from ...analysis.structure import BRANCHES, LOOPS, blocks_of, is_arithmetic
from ...analysis.warp_uniformity import WarpStrides
from ...utils.buffers import shape_allocated_by, zeros
from ...utils.building import after, before
from ...utils.launches import ALL_LANES, has_lane, one_by_one, where_defined
from ...utils.marks import OF_ALLREDUCE
from ...utils.shuffles import source_lane
from ...utils.vectors import any_lane
from ..warps.flattening import FlatLaunch
from ..warps.local_buffers import has_only_scalar_accesses
from .sites import SHUFFLES, Sites


def track_shuffle_taint(
    launch: FlatLaunch, ops: Sequence[Operation], strides: WarpStrides, sites: Sites
) -> None:
    """Adds taint tracking to a launch, if any of its shuffles may read from outside its mask.

    `ops` are the ops of the launch's body, without those that the sanitizer has added.
    """
    has_full_warps: dict[object, bool] = {launch.loops[-1]: launch.threads % WARP_SIZE == 0}
    for op in (op for op in ops if op.regions):
        has_full_warps[op] = has_full_warps[op.parent_op()] and not strides.diverges(op)

    def is_safe(op: ShuffleOp) -> bool:
        everyone = has_full_warps[op.parent_op()] and constant_int(op.mask) == ALL_LANES
        return everyone or OF_ALLREDUCE in op.attributes

    suspects = {op for op in ops if isinstance(op, ShuffleOp) and not is_safe(op)}
    if suspects:
        _TaintTracker(launch, sites, suspects).instrument(ops)


def _only_computes(op: Operation) -> bool:
    """Returns whether an op does nothing but compute its results from its operands."""
    calls = isinstance(op, tir.CallPureExternOp | tir.CallLLVMPureIntrinOp | tir.CallPureIntrinOp)
    return calls or is_arithmetic(op) or is_lane_extract(op) or is_lane_insert(op)


def _passed_to(op: Operation, position: int) -> Sequence[SSAValue]:
    """Returns the block arguments and results to which control flow passes an operand of `op`."""
    is_terminator = op.next_op is None
    owner = op.parent_op() if is_terminator else op
    return targets_of(op, position) if isinstance(owner, LOOPS + BRANCHES) else ()


class _TaintTracker:
    """Emits the taint of each value that may depend on one of the `suspects` shuffles."""

    def __init__(self, launch: FlatLaunch, sites: Sites, suspects: set[ShuffleOp]):
        self._launch, self._sites, self._suspects = launch, sites, suspects
        self._taints: dict[SSAValue, Expr] = {}
        self._buffers: dict[SSAValue, SSAValue] = {}
        """The buffer of taints for each private buffer, and each value passed between regions."""
        self._tainted = self._may_be_tainted([op.results[0] for op in suspects])

    def _may_be_tainted(self, pending: list[SSAValue]) -> set[SSAValue]:
        """Returns the values in `pending`, and all those to which their taint may propagate."""
        tainted: set[SSAValue] = set()
        while pending:
            value = pending.pop()
            if value not in tainted:
                tainted.add(value)
                for use in value.uses:
                    pending += self._propagates_to(use.operation, use.index)
        return tainted

    def _propagates_to(self, op: Operation, position: int) -> Sequence[SSAValue]:
        """Returns the values that inherit an operand's taint. If there are none, `op` uses it."""
        match op:
            case ShuffleOp():
                return op.results if position == 1 else ()
            case memref.StoreOp() if self._is_private(op.memref):
                return [op.memref] if position == 0 else ()
            case memref.LoadOp():
                return op.results if position == 0 else ()
            case scf.IfOp() | tir.IfThenElseOp():
                return () if any(map(changes_state, op.walk())) else op.results
            case _:
                return op.results if _only_computes(op) else _passed_to(op, position)

    def _is_private(self, buffer: SSAValue) -> bool:
        """Returns whether a buffer belongs to one thread, and has only scalar accesses."""
        allocated = is_allocation(buffer.owner)
        return (
            allocated
            and self._launch.body.is_ancestor(buffer.owner)
            and has_only_scalar_accesses(buffer)
        )

    def _only_tainted(self, values: Iterable[SSAValue]) -> list[SSAValue]:
        return [value for value in values if value in self._tainted]

    def _taint_of(self, value: SSAValue) -> Expr:
        return self._taints[value] if value in self._taints else const(0, i32)

    def _combined_taint(self, values: Sequence[SSAValue]) -> Expr:
        """Returns the greatest taint of the values, which is 0 only if all are clean."""
        return reduce(maximum, map(self._taint_of, values), const(0, i32))

    def _buffer_for(self, value: SSAValue) -> SSAValue:
        """Returns the one-element buffer that carries a value's taint between regions."""
        if value not in self._buffers:
            with self._launch.at_start():
                self._buffers[value] = zeros(i32, [])
        return self._buffers[value]

    def instrument(self, ops: Sequence[Operation]) -> None:
        """Emits the propagation and the checks of taint around each op."""
        for op in ops:
            with before(op):
                self._instrument_operands(op)
            arguments = (x for block in blocks_of(op) for x in block.args)
            for argument in self._only_tainted(arguments):
                with where_defined(argument):
                    self._taints[argument] = load(self._buffer_for(argument))
            for result in self._only_tainted(op.results):
                with after(op):
                    if is_allocation(op):
                        self._buffers[result] = zeros(i32, shape_allocated_by(op))
                    else:
                        self._taints[result] = self._taint_of_result(op, result)

    def _instrument_operands(self, op: Operation) -> None:
        """Checks the operands that `op` uses, and stores the taints of those that it passes on."""
        pairs = list(enumerate(op.operands))
        used = [x for i, x in pairs if x in self._taints and not self._propagates_to(op, i)]
        if used:
            self._require_clean(self._combined_taint(used))
        for position, value in pairs:
            for target in self._only_tainted(_passed_to(op, position)):
                store(self._taint_of(value), self._buffer_for(target))
        if isinstance(op, memref.StoreOp) and op.memref in self._tainted:
            store(self._taint_of(op.value), self._buffers[op.memref], *exprs(op.indices))

    def _taint_of_result(self, op: Operation, result: SSAValue) -> Expr:
        match op:
            case ShuffleOp():
                return self._taint_of_shuffle(op)
            case memref.LoadOp():
                return load(self._buffers[op.memref], *exprs(op.indices))
            case tir.SelectOp():
                cond = Expr(op.cond)
                takes_a, takes_b = (any_lane(x) if cond.lanes else x for x in (cond, ~cond))
                a, b = (
                    select(takes_a, self._taint_of(op.a), 0),
                    select(takes_b, self._taint_of(op.b), 0),
                )
                return maximum(self._taint_of(op.cond), maximum(a, b))
            case tir.BitwiseAndOp() | tir.BitwiseOrOp() if result.type == i1:
                # A clean operand that decides the result alone makes it clean.
                deciding = isinstance(op, tir.BitwiseOrOp)
                a, b = ((Expr(x) == deciding) & (self._taint_of(x) == 0) for x in op.operands)
                return select(a | b, 0, self._combined_taint(op.operands))
            case _ if op.regions:
                conds = op.operands if isinstance(op, BRANCHES) else ()
                return maximum(load(self._buffer_for(result)), self._combined_taint(conds))
            case _:
                return self._combined_taint(op.operands)

    def _taint_of_shuffle(self, op: ShuffleOp) -> Expr:
        """Returns a new taint if the source lane is absent, and otherwise that lane's own taint."""

        def from_source(x: Expr) -> Expr:
            return build_op(type(op), x.type, Expr(op.mask), x, *exprs(op.operands[2:]))

        inherited = from_source(self._taint_of(op.value))
        if op not in self._suspects:
            return inherited
        thread, mask = self._launch.thread(), Expr(op.mask)
        lane = (thread % WARP_SIZE).cast(i32)
        message = "thread {} of block {} is not in the mask {} that it passes to a shuffle"
        emit_assert(has_lane(mask, lane), "RuntimeError", message, thread, self._launch.block, mask)
        source = source_lane(op, lane, Expr(op.n), Expr(op.width))
        present = has_lane(mask & build_op(tir.WarpActiveMaskOp, ui32), source)
        taint = (lane + self._sites[op] * WARP_SIZE) * WARP_SIZE + source + 1
        return select(present & (from_source(mask) == mask), inherited, taint)

    def _require_clean(self, taint: Expr) -> None:
        """Emits a check that `taint` is 0, with a report that decodes it."""

        def report() -> list[Expr]:
            code, thread = (taint - 1).cast(index), self._launch.thread()
            first = thread // WARP_SIZE * WARP_SIZE
            reader, source = first + code // WARP_SIZE % WARP_SIZE, first + code % WARP_SIZE
            site = self._sites.describe(code // WARP_SIZE**2)
            values = thread, self._launch.block, reader, site.line, site.column, source
            for number, wording in self._sites.wordings([SHUFFLES], earlier=True):
                message = (
                    "thread {} of block {} uses a value that thread {} shuffled at "
                    f"{wording.place} from thread {{}}, which was outside the mask or not running"
                )
                emit_assert(site.earlier_wording != number, "RuntimeError", message, *values)
            return []

        with when(taint != 0):
            one_by_one([], report)
