"""Layout assignment: orders the axes of intermediate tensors so that products need no packing.

    y = compute (f, h, w): sum over c, r, s of x[c, h + r, w + s] · weights[f, c, r, s]
        =>   y = compute (h, w, f): sum over r, s, c of x[h + r, w + s, c] · weights[f, c, r, s]

Where a product has a constant factor, the axes of that factor go last. They then become the lanes
of vectors, the constant is packed while compiling, and the other factor is read where it lies. For
a convolutional network that is *channels last*. Any other compute follows the tensor that it reads,
and a sum walks its input in order. Arguments, results and reshapes keep the program's layout.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import Index, exprs, reduce
from ...dialects.expr import Expr
from ...dialects.tensor_builder import compute, extents_of
from ...dialects.tir.constant import constant_int
from ..analysis.nests import axes_of
from ..analysis.tensors import is_constant, is_only_loaded, likely, loads_in
from ..utils.building import before, inline, owner_of, replace
from ..utils.copying import inputs_of
from ..utils.marks import CHECKED
from .array_pass import ArrayPass, computes_in
from .simplifying import load_in_bounds

_MIN_LANES = 8
"""The fewest elements that the last axes must have between them, to be worth filling vectors."""


@dataclass(frozen=True)
class ChooseLayouts(ArrayPass):
    """Permutes the axes of tensors that no caller sees, to suit the products with constants."""

    name = "choose-layouts"

    def transform(self, function: Operation) -> None:
        permuted: set[SSAValue] = set()
        for op in computes_in(function):
            followed = [load for load in loads_in(op) if load.tensor in permuted]
            for inner in list(op.body.ops):
                if isinstance(inner, tir.ReduceOp):
                    _order_ranges(inner, [x for x in followed if inner.is_ancestor(x)])
            order = _order_for_weights(op)
            # A transposing copy is worth its cost only to a product whose input has been permuted.
            if not (is_only_loaded(op.result) or (order and followed)):
                continue
            order = order or _order_as_read(op, followed)
            if _long(op, order) != sorted(_long(op, order)):
                permuted.add(_permute(op, order))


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


def _permute(op: tir.ComputeOp, order: Sequence[int]) -> SSAValue:
    """Replaces a compute by one whose axes are in this order, and returns the new tensor."""

    def permuted(position: Sequence[Expr]) -> list[Expr]:
        return [position[axis] for axis in order]

    def body(*position: Expr) -> Expr:
        return inline(op.body.block, [position[order.index(x)] for x in range(len(order))])[0]

    with before(op):
        extents: list[Index] = extents_of(Expr(op.result))
        new = compute([extents[axis] for axis in order], body).value
        new.name_hint = op.result.name_hint
        for user in [use.operation for use in op.result.uses]:
            if isinstance(user, tir.TensorLoadOp) and CHECKED in user.attributes:
                user.operands = [new, *(i.value for i in permuted(exprs(user.indices)))]
        restored = compute(extents, lambda *position: load_in_bounds(new, permuted(position)))
    replace(op, [restored])
    return new
