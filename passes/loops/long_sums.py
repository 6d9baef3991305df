"""Blocked summation: keeps the error of a float `tir.reduce sum` from growing with its length.

    reduce sum (i = 0 to n) t(i)   =>   while blocks remain:
                                          total += reduce sum (i = start to stop) t(i)

A block has at most 128 terms, and the rounding error of each addition to the total is carried into
the next. Scalar code on a CPU adds f64 as fast as f32, so there a narrower sum just accumulates in
f64. The passes that turn a sum into loops split it as they go, and this one takes what they left.
"""

from dataclasses import dataclass
from functools import partial

from xdsl.dialects.builtin import ModuleOp, f32, f64
from xdsl.ir import Attribute, Operation

from ...dialects import tir
from ...dialects.builder import reduce
from ...dialects.expr import Expr
from ...dialects.tir.device import device_module
from ..analysis.nests import axes_of, has_loops
from ..utils.base_pass import Pass
from ..utils.building import before, inline, owner_of, replace
from ..utils.launches import launches_in
from ..utils.reducing import accumulator_type
from ..utils.vectors import reduced_vector
from .summation import BLOCK, Bounds, Range, is_float_sum, may_be_long, sum_in_blocks


@dataclass(frozen=True)
class SplitLongSums(Pass):
    """Adds long float sums up in blocks, so that their error does not grow with their length."""

    name = "split-long-sums"

    fast_f64: bool = True
    """Whether scalar code outside launches may accumulate in f64."""

    def run(self, module: ModuleOp) -> None:
        # Kernels keep their own type, since f64 is slow or absent on a GPU.
        in_kernels = {x for launch in launches_in(module) for x in _long_sums_inside(launch.root)}
        if (device := device_module(module)) is not None:
            in_kernels.update(_long_sums_inside(device))
        for sum in _long_sums_inside(module):
            is_narrow_scalar = accumulator_type(sum.result.type) == f32
            if self.fast_f64 and is_narrow_scalar and sum not in in_kernels:
                _accumulate_in_f64(sum)
            else:
                _split(sum)


def split_sums_inside(parent: Operation) -> bool:
    """Splits the long sums in a loop that is about to be widened, and returns whether it had any.

    Such a sum often has only a few terms at run time, as that of a small filter does. So an
    innermost one gets a version for that case, which has no totals to keep in registers.
    """
    sums = _long_sums_inside(parent)
    for op in sums:
        _split(op, has_short_version=not has_loops(op))
    return bool(sums)


def _long_sums_inside(parent: Operation) -> list[tir.ReduceOp]:
    reductions = (op for op in parent.walk() if isinstance(op, tir.ReduceOp) and op is not parent)
    return list(filter(_may_be_long, reductions))


def _may_be_long(op: tir.ReduceOp) -> bool:
    if not is_float_sum(op) or reduced_vector(op) is not None:  # Lanes are added pairwise.
        return False
    return may_be_long(_ranges_of(op))


def _ranges_of(op: tir.ReduceOp) -> list[Range]:
    return list(map(Range.of, axes_of(op)))


def _sum_over(op: tir.ReduceOp, type: Attribute, bounds: list[Bounds], copy: bool = False) -> Expr:
    """Emits a sum like `op` with other bounds and another type. It takes the body, or a copy."""
    body = (op.body.clone() if copy else op.body).block
    total = reduce("sum", bounds, lambda *i: inline(body, i)[0].cast(type))
    owner_of(total).attributes.update(op.attributes)
    return total


def _accumulate_in_f64(op: tir.ReduceOp) -> None:
    with before(op):
        total = _sum_over(op, f64, [(axis.begin, axis.end) for axis in _ranges_of(op)])
        replace(op, [total.cast(op.result.type)])


def _split(op: tir.ReduceOp, has_short_version: bool = False) -> None:
    """Replaces a sum by a loop over its blocks."""
    type = accumulator_type(op.result.type)
    partial_sum = partial(_sum_over, op, type, copy=has_short_version)
    with before(op):
        total = sum_in_blocks(_ranges_of(op), type, partial_sum, BLOCK, has_short_version)
        replace(op, [total.cast(op.result.type)])
