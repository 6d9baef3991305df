"""The formulas of warp shuffles. They serve one thread, or a vector of threads."""

from ...dialects import tir
from ...dialects.expr import Expr, select
from ...dialects.tir.launch import WARP_SIZE
from ...dialects.tir.threads import ShuffleOp

WRONG_WIDTH = "a shuffle cannot have the width {} in a warp of {}"


def is_valid_width(width: Expr, warp_size: Expr) -> Expr:
    """Emits whether `width` is a power of two that fits a warp, and the warp has 32 lanes."""
    power_of_two = (width > 0) & (width & (width - 1) == 0)
    return power_of_two & (width <= WARP_SIZE) & (warp_size == WARP_SIZE)


def source_lane(op: ShuffleOp, lane: Expr, n: Expr, width: Expr) -> Expr:
    """Emits the lane that `lane` reads in a shuffle with the operands `n` and `width`."""
    n, place = n & (WARP_SIZE - 1), lane & (width - 1)
    if isinstance(op, tir.WarpShuffleUpOp):
        return select(place >= n, lane - n, lane)
    if isinstance(op, tir.WarpShuffleDownOp):
        return select(place + n < width, lane + n, lane)
    return lane - place + (n & (width - 1))
