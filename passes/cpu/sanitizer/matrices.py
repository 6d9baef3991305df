"""Checks the rules for matrix ops that hardware imposes and the CPU's emulation does not need.

A buffer on a GPU starts at a multiple of 32 bytes, so a handle's alignment is judged by its offset
within its buffer.
"""

from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.expr import Expr, build_op, emit_assert
from ....dialects.tir.launch import WARP_SIZE
from ....dialects.tir.matrix import FragmentType, TileTransferOp
from ....dialects.types import handle, scalar_of, ui32
from ...analysis.warp_uniformity import WarpStrides
from ...utils.buffers import address_as_number
from ...utils.launches import ALL_LANES, bits_of, lowest_lane, shuffle
from ...utils.tiles import Transfer
from ..warps.flattening import FlatLaunch

_ALIGNMENT, _STRIDE_ALIGNMENT = 32, 16
"""The alignments in bytes that CUDA requires of `load_matrix_sync`'s pointer and stride."""


def check_matrix_op(op: Operation, launch: FlatLaunch, strides: WarpStrides) -> None:
    """Emits checks that a full warp runs `op`, with uniform operands and aligned memory."""

    def check(cond: Expr, mistake: str, *values: Expr) -> None:
        message = f"thread {{}} of block {{}} runs a matrix op {mistake}"
        emit_assert(cond, "RuntimeError", message, launch.thread(), launch.block, *values)

    active = build_op(tir.WarpActiveMaskOp, ui32)
    check(active == ALL_LANES, "in a partial warp, without lane {}", lowest_lane(~active))
    for operand in op.operands:
        if not isinstance(operand.type, FragmentType) and strides[operand] != 0:
            x = Expr(operand)
            x = address_as_number(x) if x.type == handle else bits_of(x)
            first = launch.thread() // WARP_SIZE * WARP_SIZE
            agrees = x == shuffle(tir.WarpShuffleOp, x, 0)
            check(agrees, "with other operands than thread {} of its warp", first)
    if not isinstance(op, TileTransferOp):
        return
    transfer, stride = Transfer(op), Expr(op.stride)
    if (origin := transfer.origin()) is not None:
        buffer, elements = origin
        offset = elements * scalar_of(buffer.type).size
        mistake = f"on a pointer {{}} bytes into its buffer; it must be aligned to {_ALIGNMENT}"
        check(offset % _ALIGNMENT == 0, mistake, offset)
    unit = 8 * _STRIDE_ALIGNMENT // transfer.bits
    mistake = f"with the stride {{}}; it must be {transfer.length} or a multiple of {unit}"
    check((stride == transfer.length) | ((stride >= 0) & (stride % unit == 0)), mistake, stride)
