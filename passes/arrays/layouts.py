"""Layout assignment: orders the axes of intermediate tensors so that products need no packing.

    y = compute (f, h, w): sum over c, r, s of x[c, h + r, w + s] · weights[f, c, r, s]
        =>   y = compute (h, w, f): sum over r, s, c of x[h + r, w + s, c] · weights[f, c, r, s]

Where a product has a constant factor, the axes of that factor go last. They then become the lanes
of vectors, the constant is packed while compiling, and the other factor is read where it lies. For
a convolutional network that is *channels last*. Any other compute follows the tensor that it reads,
and a sum walks its input in order. Arguments and results keep the program's layout.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import reduce
from ...dialects.expr import Expr
from ...dialects.tir.constant import constant_int
from ...dialects.upstream.shortcuts import walk
from ..analysis.nests import axes_of
from ..analysis.tensors import (
    is_constant,
    likely,
    loads_in,
)
from ..utils import remarks
from ..utils.building import before, inline, owner_of, replace
from ..utils.copying import inputs_of
from .array_pass import ArrayPass
from .permuting import Permuter, is_free_to_permute

_MIN_LANES = 8
"""The fewest elements that the last axes must have between them, to be worth filling vectors."""


@dataclass(frozen=True)
class ChooseLayouts(ArrayPass):
    """Permutes the axes of tensors that no caller sees, to suit the products with constants."""

    name = "choose-layouts"

    def transform(self, function: Operation) -> None:
        permuter = Permuter()
        for op in list(walk(function)):
            if isinstance(op, tir.ComputeOp):
                _choose(op, permuter)
            elif isinstance(op, tir.TensorPasteOp):
                permuter.follow_parts(op)


def _choose(op: tir.ComputeOp, permuter: Permuter) -> None:
    followed = [load for load in loads_in(op) if load.tensor in permuter.chosen]
    for inner in list(op.body.ops):
        if isinstance(inner, tir.ReduceOp):
            _order_ranges(inner, [x for x in followed if inner.is_ancestor(x)])
    for_weights = _order_for_weights(op)
    if not (order := for_weights or _order_as_read(op, followed)):
        return
    if (long := _long(op, order)) == sorted(long):
        permuter.chosen.add(op.result)
    # A transposing copy pays only after a product whose input has a chosen layout.
    elif (for_weights and followed) or is_free_to_permute(op.result, order):
        remarks.applied(op, "permuted", f"its axes are stored in the order {long}")
        permuter.permute(op, order)


def _long(op: tir.ComputeOp, axes: Sequence[int]) -> list[int]:
    """Returns those of a compute's axes that may have several elements."""
    return [axis for axis in axes if constant_int(op.extents[axis]) != 1]


def _places(load: tir.TensorLoadOp, scope: Operation) -> dict[SSAValue, int]:
    """Maps each value that a load's indices depend on to the last axis that it moves along."""
    return {x: axis for axis, i in enumerate(load.indices) for x in inputs_of(i, scope)}


def _order_for_weights(op: tir.ComputeOp) -> list[int]:
    """Returns the order of the axes that suits a sum with one constant factor, or else none."""
    sums = [x for x in op.body.ops if isinstance(x, tir.ReduceOp)]
    factors = loads_in(sums[0]) if len(sums) == 1 else []
    weights = [load for load in factors if is_constant(load.tensor)]
    if not 0 < len(weights) < len(factors):
        return []
    of_weights = {x for load in weights for x in _places(load, op)}
    variables = op.body.block.args
    if prod(likely(n) for variable, n in op.axes() if variable in of_weights) < _MIN_LANES:
        return []
    return sorted(range(len(variables)), key=lambda axis: variables[axis] in of_weights)


def _order_as_read(op: tir.ComputeOp, loads: Sequence[tir.TensorLoadOp]) -> list[int]:
    """Returns the order in which the first load that uses all of a compute's axes has them."""
    variables = op.body.block.args
    axes = range(len(variables))
    for load in loads:
        places = _places(load, op)
        if all(variables[axis] in places for axis in _long(op, axes)):
            return sorted(axes, key=lambda axis: places.get(variables[axis], -1))
    return []


def _order_ranges(op: tir.ReduceOp, loads: Sequence[tir.TensorLoadOp]) -> None:
    """Makes a reduction walk the first of some loads in the order of its memory."""
    if not loads:
        return
    places, axes = _places(loads[0], op), axes_of(op)
    ordered = sorted(axes, key=lambda axis: places.get(axis.variable, -1))
    if ordered != axes:

        def body(*counters: Expr) -> list[Expr]:
            return inline(op.body.block, [counters[ordered.index(axis)] for axis in axes])

        with before(op):
            total = reduce(op.kind.data, [(Expr(x.begin), Expr(x.end)) for x in ordered], body)
        owner_of(total).attributes |= op.attributes
        replace(op, [total])
