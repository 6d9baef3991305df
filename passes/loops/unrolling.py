"""Full loop unrolling, so that `hoist-invariants` can merge what the iterations have in common.

for k in 0..3: s += x[i + k]   =>   s += x[i];  s += x[i + 1];  s += x[i + 2]
"""

import itertools
from collections.abc import Sequence
from functools import reduce

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import exprs, values_of
from ...dialects.expr import Expr
from ...dialects.tir.constant import constant_int
from ...dialects.tir.control import yielded
from ..analysis.flow import FIRST_CARRIED
from ..analysis.nests import axes_of, body_of, statements_of
from ..analysis.structure import blocks_of
from ..utils.building import before, place, replace
from ..utils.reducing import COMBINERS, accumulator_type, identity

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
            if _constant_trip_count(inner) is not None:
                unroll_loop(inner)


def unroll_loop(loop: Operation) -> None:
    """Replaces a counted loop of any kind, whose bounds are constants, by copies of its body."""
    block = body_of(loop)
    ranges = [range(constant_int(x.begin) or 0, constant_int(x.end) or 0) for x in axes_of(loop)]

    def iteration(counters: Sequence[int], carried: Sequence[Expr]) -> list[Expr]:
        values = dict[SSAValue, SSAValue](
            zip(block.args, values_of([*counters, *carried]), strict=True)
        )
        for op in statements_of(loop):
            place(op.clone(values))
        return exprs([values.get(x, x) for x in yielded(block)])

    with before(loop):
        if isinstance(loop, tir.ReduceOp):
            kind, type = loop.kind.data, accumulator_type(loop.result.type)
            terms = (iteration(i, [])[0].cast(type) for i in itertools.product(*ranges))
            results = [reduce(COMBINERS[kind], terms, identity(kind, type)).cast(loop.result.type)]
        else:
            results = exprs(loop.operands[FIRST_CARRIED:])
            for i in ranges[0]:
                results = iteration([i], results)
    replace(loop, results)
