"""Writes out short loops, so that `hoist-invariants` can merge what their trips have in common."""

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ...dialects.expr import const
from ...dialects.tir.constant import constant_int
from ...dialects.tir.control import yielded
from ...dialects.types import index
from ..analysis.nests import axes_of, statements_of
from ..analysis.structure import blocks_of
from ..utils.building import before, exprs, place, replace

_MAX_OPS = 800


def _trips(op: Operation) -> int | None:
    return axes_of(op)[0].trips if isinstance(op, scf.ForOp) and axes_of(op) else None


def _size(op: Operation) -> int:
    """Once it is written out."""
    inner = sum(_size(x) for block in blocks_of(op) for x in block.ops)
    return 1 + inner * (_trips(op) or 1)


def unroll(op: Operation) -> None:
    """Does so for `op` and for each loop with constant bounds in it, unless the result is long."""
    if _size(op) <= _MAX_OPS:
        for inner in list(op.walk(region_first=True)):
            if isinstance(inner, scf.ForOp) and (trips := _trips(inner)) is not None:
                _write_out(inner, trips)


def _write_out(loop: scf.ForOp, trips: int) -> None:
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
