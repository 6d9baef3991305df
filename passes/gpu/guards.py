"""Gives kernels what the CPU gives them: checked operands, and shared buffers of zeros.

A matrix op with a misaligned tile would fault, and then the process could not use the GPU again.
One in a warp that has lost a thread to a failed check is undefined, so the whole warp ends first.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, ModuleOp, i32
from xdsl.dialects.func import CallOp
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.builder import as_expr, exprs, loop
from ...dialects.expr import Expr, build_op, const, emit_assert
from ...dialects.tir.constant import constant_int
from ...dialects.tir.matrix import TileProductOp, TileTransferOp
from ...dialects.tir.threads import ShuffleOp
from ...dialects.types import ui32, with_lanes
from ..utils.base_pass import Pass
from ..utils.buffers import address_as_number, lent_address
from ..utils.building import before
from ..utils.grids import ops_between_loops
from ..utils.launches import ALL_LANES, Launch, launches_in, synchronize
from ..utils.marks import UNINITIALIZED
from ..utils.shuffles import WRONG_WIDTH, is_valid_width
from ..utils.tiles import MATRIX_OPS, Transfer, require_in_bounds
from ..utils.vectors import store_lanes
from .memory import VECTOR_BYTES, is_shared_allocation, shared_bytes

_TILE_ALIGNMENT, _STRIDE_ALIGNMENT = 32, 16


@dataclass(frozen=True)
class GuardKernels(Pass):
    """Checks the operands of shuffles and matrix ops, and clears shared memory."""

    name = "guard-kernels"

    check_bounds: bool = True

    def run(self, module: ModuleOp) -> None:
        for launch in list(launches_in(module)):
            ops = list(launch.body.walk())
            may_lose_lanes = any(map(_may_fail, ops))
            for op in ops:
                with before(op):
                    if isinstance(op, TileTransferOp | TileProductOp) and may_lose_lanes:
                        _require_every_lane()
                    if isinstance(op, ShuffleOp):
                        _require_width(op)
                    if isinstance(op, MATRIX_OPS) and self.check_bounds:
                        require_in_bounds(op)
                    if isinstance(op, TileTransferOp) and self.check_bounds:
                        _require_aligned(Transfer(op))
            _clear_shared_memory(launch)


def _may_fail(op: Operation) -> bool:
    """Returns whether `op` may end some lanes but not others. A matrix op fails in all alike."""
    return isinstance(op, tir.AssertOp | CallOp) or _has_unknown_width(op)


def _require_every_lane() -> None:
    """Ends the warp if a lane has failed. That lane came first, so its error is the one raised."""
    are_all_present = build_op(tir.LiveLanesOp, ui32) == ALL_LANES
    emit_assert(are_all_present, "ValueError", "all 32 lanes of a warp must run a matrix op")


def _has_unknown_width(op: Operation) -> bool:
    return isinstance(op, ShuffleOp) and None in map(constant_int, (op.width, op.warp_size))


def _require_width(op: ShuffleOp) -> None:
    if _has_unknown_width(op):
        sizes = exprs([op.width, op.warp_size])
        emit_assert(is_valid_width(*sizes), "ValueError", WRONG_WIDTH, *sizes)


def _require_aligned(transfer: Transfer) -> None:
    excess = address_as_number(Expr(transfer.op.handle)) & (_TILE_ALIGNMENT - 1)
    message = f"a tile must start at a multiple of {_TILE_ALIGNMENT} bytes, but is {{}} past one"
    emit_assert(excess == 0, "ValueError", message, excess)
    stride = Expr(transfer.op.stride)
    aligned = stride * transfer.bits & (8 * _STRIDE_ALIGNMENT - 1) == 0
    fits = (stride == transfer.length) | (aligned & (stride >= 0) & (stride < 2**31))
    message = (
        f"a tile's stride must be its own {transfer.length} elements, or a multiple of "
        f"{_STRIDE_ALIGNMENT} bytes from 0 to 2^31 elements; got {{}}"
    )
    emit_assert(fits, "ValueError", message, stride)


def _clear_shared_memory(launch: Launch) -> None:
    ops = [
        x
        for x in ops_between_loops(launch)
        if is_shared_allocation(x) and UNINITIALIZED not in x.attributes
    ]
    if not ops:
        return
    with launch.at_start():
        zeros = const(0, with_lanes(i32, VECTOR_BYTES // 4))
        for op in ops:
            _fill(op, zeros, launch)
        synchronize("shared")


def _fill(allocation: Operation, words: Expr, launch: Launch) -> None:
    """Has the threads of a block take turns to store a vector of i32s all over a shared buffer."""
    count, lanes = as_expr(shared_bytes(allocation) // 4), words.lanes or 1
    address = lent_address(allocation.results[0])
    view = build_op(tir.DeclBufferOp, MemRefType(i32, [DYNAMIC_INDEX]), address, count)

    def store(i: Expr) -> list[Expr]:
        store_lanes(words, view.value, [i])
        return []

    loop(launch.thread() * lanes, count, launch.threads * lanes, [], store)
