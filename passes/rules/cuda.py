"""The rules for NVIDIA GPUs: libdevice for math, and NVVM intrinsics for warps."""

from collections.abc import Callable
from functools import partial

from xdsl.dialects.builtin import f32, i32

from ...dialects import tir
from ...dialects.expr import Expr, apply, build_op, call_opaque_llvm_intrin
from ...dialects.scalars import BY_DTYPE
from ...dialects.types import ui32, ui64, with_lanes
from ..utils.vectors import numbers, permute
from .llvm import EXACT_INTRINSICS, register_exact_intrinsics
from .registry import register_intrin_rule, rule
from .stock import LIBRARY_OPS, rule_float_suffix

register_exact_intrinsics("cuda")
for op in LIBRARY_OPS:
    if op not in EXACT_INTRINSICS:
        register_intrin_rule("cuda", op.name, partial(rule_float_suffix, prefix="__nv_"))


@rule("cuda", tir.ModOp)
def mod(a: Expr, b: Expr) -> Expr:
    # For a float remainder, LLVM would divide, truncate and multiply, which is inexact.
    return apply(tir.FmodOp, a, b) if a.scalar.is_float else NotImplemented


def _move_by_words(value: Expr, move: Callable[[Expr], Expr]) -> Expr:
    """Applies `move`, which takes an i32 or an f32, to each 32-bit word of `value`.

    A vector is split in halves until scalars are left, after padding an odd count of lanes.
    """
    element, lanes = value.scalar.type, value.lanes
    if lanes == 1:
        return _move_by_words(build_op(tir.ReinterpretOp, element, value), move).broadcast(1)
    if lanes is not None and lanes % 2:
        padded = _move_by_words(permute(value, numbers(range(lanes + 1))), move)
        return permute(padded, numbers(range(lanes)))
    if lanes is not None:
        half = with_lanes(element, lanes // 2)
        halves = (build_op(op, half, value) for op in (tir.VectorLowOp, tir.VectorHighOp))
        return build_op(tir.VectorCombineOp, value.type, *(_move_by_words(x, move) for x in halves))
    if element in (i32, f32):
        return move(value)
    if value.scalar.is_bool:
        return move(value.cast(i32)).cast(element)
    bits = value.reinterpret(BY_DTYPE[f"uint{value.scalar.bits}"].type)
    moved = move(bits.cast(i32)).cast(ui32).cast(bits.type)
    if value.scalar.bits == 64:
        moved |= move((bits >> 32).cast(i32)).cast(ui64) << 32
    return moved.reinterpret(element)


def _shuffle(mode: str, mask: Expr, value: Expr, n: Expr, width: Expr, warp_size: Expr) -> Expr:
    """Emits a warp shuffle of any type, in PTX's `mode`: "idx", "up" or "down"."""
    # PTX packs the mask of a lane's group above the last lane to read from, or the first for `up`.
    control = (warp_size - width) << 8
    if mode != "up":
        control |= 31

    def move(word: Expr) -> Expr:
        name = f"llvm.nvvm.shfl.sync.{mode}.{word.type}"
        return call_opaque_llvm_intrin(word.type, name, mask, word, n, control)

    return _move_by_words(value, move)


rule("cuda", tir.WarpShuffleOp)(partial(_shuffle, "idx"))
rule("cuda", tir.WarpShuffleUpOp)(partial(_shuffle, "up"))
rule("cuda", tir.WarpShuffleDownOp)(partial(_shuffle, "down"))


@rule("cuda", tir.WarpActiveMaskOp)
def activemask() -> Expr:
    return call_opaque_llvm_intrin(ui32, "llvm.nvvm.activemask")
