"""Follows each value that a shuffle may read from outside its mask, and raises where it is used.

    other = shuffle_down(v, 16)           t = 0 if lane + 16 is in the mask, else who read whom
    v = select(lane < 4, v + other, v)    t = select(lane < 4, t, 0)
    y[i] = v                              assert t == 0

Such reads are common, and harmless while nothing depends on them. So a value has a *taint*, which
passes through arithmetic, shuffles, loops, pure calls and branches, and a thread's own buffers.
Anything else is a use.
"""

from collections.abc import Sequence
from functools import reduce

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import i1, i32
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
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
from ...utils.building import after, before, exprs, load, store, when
from ...utils.launches import ALL_LANES, has_lane, one_by_one, where_defined
from ...utils.marks import OF_ALLREDUCE
from ...utils.shuffles import source_lane
from ...utils.vectors import any_lane
from ..warps.flattening import FlatLaunch
from ..warps.local_buffers import is_plain
from .sites import SHUFFLES, Sites


def follow_shuffles(
    launch: FlatLaunch, ops: Sequence[Operation], strides: WarpStrides, sites: Sites
) -> None:
    """`ops` are those that the program's threads run."""
    runs_whole: dict[object, bool] = {launch.loops[-1]: launch.threads % WARP_SIZE == 0}
    for op in (op for op in ops if op.regions):
        runs_whole[op] = runs_whole[op.parent_op()] and not strides.diverges(op)

    def is_safe(op: ShuffleOp) -> bool:
        everyone = runs_whole[op.parent_op()] and constant_int(op.mask) == ALL_LANES
        return everyone or OF_ALLREDUCE in op.attributes

    if suspects := {op for op in ops if isinstance(op, ShuffleOp) and not is_safe(op)}:
        _Taints(launch, sites, suspects).instrument(ops)


def _computes(op: Operation) -> bool:
    calls = isinstance(op, tir.CallPureExternOp | tir.CallLLVMPureIntrinOp | tir.CallPureIntrinOp)
    return calls or is_arithmetic(op) or is_lane_extract(op) or is_lane_insert(op)


def _passed_to(op: Operation, position: int) -> Sequence[SSAValue]:
    """The arguments and results of regions that an operand of `op` becomes."""
    is_terminator = op.next_op is None
    owner = op.parent_op() if is_terminator else op
    return targets_of(op, position) if isinstance(owner, LOOPS + BRANCHES) else ()


class _Taints:
    def __init__(self, launch: FlatLaunch, sites: Sites, suspects: set[ShuffleOp]):
        self._launch, self._sites, self._suspects = launch, sites, suspects
        self._taints: dict[SSAValue, Expr] = {}
        self._cells: dict[SSAValue, SSAValue] = {}
        """Buffers of taints: for a thread's own buffers, and for what passes between regions."""
        self._tainted = self._spread([op.results[0] for op in suspects])

    def _spread(self, pending: list[SSAValue]) -> set[SSAValue]:
        tainted: set[SSAValue] = set()
        while pending:
            if (value := pending.pop()) not in tainted:
                tainted.add(value)
                pending += [x for use in value.uses for x in self._heirs(use.operation, use.index)]
        return tainted

    def _heirs(self, op: Operation, position: int) -> Sequence[SSAValue]:
        """What takes on the taint of an operand. If nothing does, `op` uses it."""
        match op:
            case ShuffleOp():
                return op.results if position == 1 else ()
            case memref.StoreOp() if self._is_own(op.memref):
                return [op.memref] if position == 0 else ()
            case memref.LoadOp():
                return op.results if position == 0 else ()
            case scf.IfOp() | tir.IfThenElseOp():
                return () if any(map(changes_state, op.walk())) else op.results
            case _:
                return op.results if _computes(op) else _passed_to(op, position)

    def _is_own(self, buffer: SSAValue) -> bool:
        allocated = is_allocation(buffer.owner)
        return allocated and self._launch.body.is_ancestor(buffer.owner) and is_plain(buffer)

    def _of(self, value: SSAValue) -> Expr:
        return self._taints[value] if value in self._taints else const(0, i32)

    def _worst(self, values: Sequence[SSAValue]) -> Expr:
        return reduce(maximum, map(self._of, values), const(0, i32))

    def _cell(self, value: SSAValue) -> SSAValue:
        if value not in self._cells:
            with self._launch.at_start():
                self._cells[value] = zeros(i32, [])
        return self._cells[value]

    def instrument(self, ops: Sequence[Operation]) -> None:
        for op in ops:
            with before(op):
                self._take_operands(op)
            arguments = (x for block in blocks_of(op) for x in block.args)
            for argument in filter(self._tainted.__contains__, arguments):
                with where_defined(argument):
                    self._taints[argument] = load(self._cell(argument), [])
            for result in filter(self._tainted.__contains__, op.results):
                with after(op):
                    if is_allocation(op):
                        self._cells[result] = zeros(i32, shape_allocated_by(op))
                    else:
                        self._taints[result] = self._of_result(op, result)

    def _take_operands(self, op: Operation) -> None:
        pairs = list(enumerate(op.operands))
        if used := [x for i, x in pairs if x in self._taints and not self._heirs(op, i)]:
            self._require_clean(self._worst(used))
        for position, value in pairs:
            for heir in filter(self._tainted.__contains__, _passed_to(op, position)):
                store(self._of(value), self._cell(heir), [])
        if isinstance(op, memref.StoreOp) and op.memref in self._tainted:
            store(self._of(op.value), self._cells[op.memref], exprs(op.indices))

    def _of_result(self, op: Operation, result: SSAValue) -> Expr:
        match op:
            case ShuffleOp():
                return self._of_shuffle(op)
            case memref.LoadOp():
                return load(self._cells[op.memref], exprs(op.indices))
            case tir.SelectOp():
                cond = Expr(op.cond)
                takes_a, takes_b = (any_lane(x) if cond.lanes else x for x in (cond, ~cond))
                a, b = select(takes_a, self._of(op.a), 0), select(takes_b, self._of(op.b), 0)
                return maximum(self._of(op.cond), maximum(a, b))
            case tir.BitwiseAndOp() | tir.BitwiseOrOp() if result.type == i1:
                deciding = isinstance(op, tir.BitwiseOrOp)
                a, b = ((Expr(x) == deciding) & (self._of(x) == 0) for x in op.operands)
                return select(a | b, 0, self._worst(op.operands))
            case _ if op.regions:
                conds = op.operands if isinstance(op, BRANCHES) else ()
                return maximum(load(self._cell(result), []), self._worst(conds))
            case _:
                return self._worst(op.operands)

    def _of_shuffle(self, op: ShuffleOp) -> Expr:
        def from_source(x: Expr) -> Expr:
            return build_op(type(op), x.type, Expr(op.mask), x, *exprs(op.operands[2:]))

        inherited = from_source(self._of(op.value))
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
