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
from typing import TypeVar

from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.builder import reduce
from ...dialects.expr import Expr
from ...dialects.tensor_builder import compute, extents_of, reshape
from ...dialects.tir.constant import constant_int
from ..analysis.nests import axes_of
from ..analysis.tensors import (
    is_checked_load,
    is_constant,
    is_only_loaded,
    likely,
    loads_from,
    loads_in,
)
from ..utils import remarks
from ..utils.building import before, inline, owner_of, replace
from ..utils.copying import inputs_of
from .array_pass import ArrayPass, computes_in
from .reshapes import merged_axes
from .simplifying import load_in_bounds

_Item = TypeVar("_Item")

_MIN_LANES = 8
"""The fewest elements that the last axes must have between them, to be worth filling vectors."""


@dataclass(frozen=True)
class ChooseLayouts(ArrayPass):
    """Permutes the axes of tensors that no caller sees, to suit the products with constants."""

    name = "choose-layouts"

    def transform(self, function: Operation) -> None:
        chosen: set[SSAValue] = set()
        """The tensors whose layout suits a product, or follows one that does."""
        for op in computes_in(function):
            followed = [load for load in loads_in(op) if load.tensor in chosen]
            for inner in list(op.body.ops):
                if isinstance(inner, tir.ReduceOp):
                    _order_ranges(inner, [x for x in followed if inner.is_ancestor(x)])
            for_weights = _order_for_weights(op)
            if not (order := for_weights or _order_as_read(op, followed)):
                continue
            if _long(op, order) == sorted(_long(op, order)):
                chosen.add(op.result)
            # A transposing copy pays only after a product whose input has a chosen layout.
            elif (for_weights and followed) or _is_free_to_permute(op, order):
                chosen.update(_permute(op, order))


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


def _order_of_reshape(user: Operation, order: Sequence[int]) -> list[int]:
    """Returns the order that a reshape's axes take if those of its source take this one.

    There is none unless it is only loaded from, and merges only axes that stay side by side.
    """
    if not (isinstance(user, tir.TensorReshapeOp) and is_only_loaded(user.result)):
        return []
    groups = merged_axes(user) or []
    result = sorted(range(len(groups)), key=lambda n: [order.index(x) for x in groups[n][:1]])
    merged = [axis for n in result for axis in groups[n]]
    return result if merged == [axis for axis in order if axis in merged] else []


def _is_free_to_permute(op: tir.ComputeOp, order: Sequence[int]) -> bool:
    users = (use.operation for use in op.result.uses)
    return all(is_checked_load(user) or _order_of_reshape(user, order) for user in users)


def _permuted(items: Sequence[_Item], order: Sequence[int]) -> list[_Item]:
    return [items[axis] for axis in order]


def _permute(op: tir.ComputeOp, order: Sequence[int]) -> list[SSAValue]:
    """Replaces a compute by one with its axes in this order, and returns that and its reshapes.

    Users that cannot follow get a copy in the old layout.
    """
    remarks.applied(op, "permuted", f"its axes are stored in the order {_long(op, order)}")
    inverse = [order.index(axis) for axis in range(len(order))]
    with before(op):
        extents = extents_of(Expr(op.result))
        new = compute(
            _permuted(extents, order), lambda *at: inline(op.body.block, _permuted(at, inverse))[0]
        )
        restored = compute(extents, lambda *at: load_in_bounds(new.value, _permuted(at, order)))
    new.value.name_hint, tensors = op.result.name_hint, [new.value]
    _redirect_loads(op.result, new.value, order)
    for user in [use.operation for use in op.result.uses]:
        if own_order := _order_of_reshape(user, order):
            with before(user):
                view = reshape(new, _permuted(extents_of(Expr(user.results[0])), own_order))
            _redirect_loads(user.results[0], view.value, own_order)
            Rewriter.erase_op(user)
            tensors.append(view.value)
    replace(op, [restored])
    return tensors


def _redirect_loads(old: SSAValue, new: SSAValue, order: Sequence[int]) -> None:
    for load in filter(is_checked_load, loads_from(old)):
        load.operands = [new, *_permuted(load.indices, order)]
