"""Full loop unrolling, so that `hoist-invariants` can merge what the iterations have in common.

for k in 0..3: s += x[i + k]   =>   s += x[i];  s += x[i + 1];  s += x[i + 2]
"""

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ...dialects.builder import exprs
from ...dialects.expr import const
from ...dialects.tir.constant import constant_int
from ...dialects.tir.control import yielded
from ...dialects.types import index
from ..analysis.nests import axes_of, statements_of
from ..analysis.structure import blocks_of
from ..utils.building import before, place, replace

_MAX_OPS = 800
"""The most ops that unrolling may produce."""


def _constant_trip_count(op: Operation) -> int | None:
    return axes_of(op)[0].trips if isinstance(op, scf.ForOp) and axes_of(op) else None


def _unrolled_size(op: Operation) -> int:
    """Returns the number of ops that `op` would become if its loops were unrolled."""
    inner = sum(_unrolled_size(x) for block in blocks_of(op) for x in block.ops)
    return 1 + inner * (_constant_trip_count(op) or 1)


def unroll(op: Operation) -> None:
    """Unrolls `op` and each loop in it that has constant bounds, unless the result is long."""
    if _unrolled_size(op) <= _MAX_OPS:
        for inner in list(op.walk(region_first=True)):
            if isinstance(inner, scf.ForOp) and (trips := _constant_trip_count(inner)) is not None:
                _unroll_loop(inner, trips)


def _unroll_loop(loop: scf.ForOp, trips: int) -> None:
    block, carried, first = loop.body.block, list(loop.iter_args), constant_int(loop.lb) or 0
    with before(loop):
        for i in range(first, first + trips):
            values = dict[SSAValue, SSAValue](
                zip(block.args, [const(i, index).value, *carried], strict=True)
            )
            for op in statements_of(loop):
                place(op.clone(values))
            carried = [values.get(x, x) for x in yielded(block)]
    replace(loop, exprs(carried))
