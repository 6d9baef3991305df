"""The cost model of fusion: what an element costs, and how often a load reads each."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.types import index, shape_of
from ..analysis.indices import Indices
from ..analysis.linear import decode
from ..analysis.nests import LIKELY_TRIPS
from ..analysis.structure import LOOPS
from ..analysis.tensors import counters_of
from ..loops.costs import weight
from ..utils.copying import inputs_of


def cost_of_element(compute: tir.ComputeOp) -> int:
    """Returns the cost of a body without loops. Linear indices are free, as parts of addresses."""
    ops = (op for op in compute.body.walk() if not op.regions)
    return sum(weight(op) for op in ops if not (index in op.result_types and decode(op)))


class Repeats(NamedTuple):
    """How often a load reads each element that it reads at all.

    for i, j: x[j, i]   once       for i, j: x[i]   j times       for i, r: x[i + r]   r times
    """

    times: float
    is_linear: bool
    """Whether the indices are linear in the counters. If not, `times` is a mere guess."""


def repeats_of(load: tir.TensorLoadOp, around: Sequence[Operation]) -> Repeats:
    """Estimates the repeats of a load, over one run of the ops `around` it, innermost first."""
    if not around:
        return Repeats(1, True)
    unused = dict(pair for op in around for pair in counters_of(op))
    uncounted = sum(isinstance(op, LOOPS) and not any(counters_of(op)) for op in around)
    total, distinct, is_linear = prod(unused.values()) * LIKELY_TRIPS**uncounted, 1, True
    for position, extent in zip(load.indices, shape_of(load.tensor.type), strict=True):
        inputs = inputs_of(position, around[-1])
        own = {counter: unused.pop(counter) for counter in list(unused) if counter in inputs}
        span = _span(position, own, around[-1])
        distinct *= min(prod(own.values()), span or extent or LIKELY_TRIPS)
        is_linear &= span is not None
    return Repeats(total / distinct, is_linear)


def _span(position: SSAValue, trips: dict[SSAValue, int], scope: Operation) -> int | None:
    """Estimates the length of the range that an index covers, if it is linear in the counters."""
    indices, span = Indices(), 1
    rest = indices[position]
    for counter, count in trips.items():
        slope, rest = indices.split(rest, counter)
        if indices.varies_in(slope, scope):
            return None
        span += (LIKELY_TRIPS if slope.constant is None else abs(slope.constant)) * (count - 1)
    return None if indices.varies_in(rest, scope) else span
