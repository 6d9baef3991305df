"""Brings the ops on tensors to the form in which the other array passes can read them.

    r = reshape x to [n, 4, 8]                       compute (i in n, j in 4, k in 8):
    compute (i, j, k, u in 1): r[i, j, k + u]   =>       x[i, 8·j + k]

An extent is the value that it was made from, an axis of extent 1 has the index 0, a load sees
through a reshape that only splits axes, and a load that is proved to be in bounds is marked so.
"""

from dataclasses import dataclass
from functools import reduce
from itertools import chain
from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import UnitAttr, i1
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.builder import exprs
from ...dialects.expr import Expr, const
from ...dialects.tir.constant import constant_int
from ...dialects.tir.logic import ComparisonOp
from ...dialects.types import index, is_scalar
from ...dialects.upstream.shortcuts import walk
from ..analysis.linear import is_int
from ..analysis.nests import axes_of
from ..analysis.ranges import Ranges
from ..analysis.tensors import is_checked_load, loads_from
from ..cleanup.hoisting import simplify_function
from ..utils.building import before, replace
from ..utils.marks import CHECKED
from ..utils.tensors import read
from .array_pass import ArrayPass, computes_in
from .extents import Extents
from .reshapes import split_axes


@dataclass(frozen=True)
class SimplifyTensors(ArrayPass):
    """Resolves the extents of tensors, drops unit axes, and folds reshapes into loads."""

    name = "simplify-tensors"

    def transform(self, function: Operation) -> None:
        Extents().fold_queries(list(walk(function)))
        for op in list(walk(function)):
            if isinstance(op, tir.ComputeOp):
                _pin_unit_axes(op)
            elif isinstance(op, tir.ReduceOp) and isinstance(op.parent_op(), tir.ComputeOp):
                _drop_unit_ranges(op)
        simplify_function(function)  # After this, equal extents are one value.
        _prove_loads(function)
        # The last comes first, so that a load goes through a whole chain of reshapes.
        for op in reversed(list(walk(function))):
            if isinstance(op, tir.TensorReshapeOp):
                _fold_reshape(op)
            elif isinstance(op, tir.TensorEmptyOp):
                _fold_empty(op)


def _pin_unit_axes(op: tir.ComputeOp) -> None:
    for variable, extent in op.axes():
        if constant_int(extent) == 1 and variable.first_use is not None:
            with before(op):
                variable.replace_all_uses_with(const(0, index).value)


def _drop_unit_ranges(op: tir.ReduceOp) -> None:
    """Removes the ranges of one step from a reduction, as long as it has another."""
    axes = axes_of(op)
    kept = [axis for axis in axes if axis.trips != 1] or axes[:1]
    for axis, variable in zip(axes, op.body.block.args, strict=True):
        if not any(axis is x for x in kept):
            variable.replace_all_uses_with(axis.begin)
            op.body.block.erase_arg(variable)
    op.operands = [bound for axis in kept for bound in (axis.begin, axis.end)]


def _prove_loads(function: Operation) -> None:
    """Marks the loads in computes and from them that the range analysis shows to be in bounds.

    On the way it decides what comparisons it can, such as those that wrap a negative index.
    """
    computes = computes_in(function)
    ops = chain(*map(walk, computes), *(loads_from(op.result) for op in computes))
    loads = filter(_is_scalar_load, ops)
    if not (wanted := {op for op in loads if CHECKED not in op.attributes}):
        return
    ranges, outcomes = Ranges(), dict[Any, bool | None]()
    for op in ranges.walk(function):
        if isinstance(op, ComparisonOp) and is_int(op.a):
            outcomes[op] = ranges.outcome(op)
        elif isinstance(op, tir.SelectOp) and (holds := outcomes.get(op.cond.owner)) is not None:
            op.result.replace_all_uses_with(op.a if holds else op.b)
        elif op in wanted:
            array, *position = op.operands
            pairs = ((ranges[i], ranges.extent(array, axis)) for axis, i in enumerate(position))
            if all(ranges.proves(i, extent - i - 1) for i, extent in pairs):
                op.attributes[CHECKED] = UnitAttr()
    for test, holds in outcomes.items():
        if holds is not None:
            with before(test):
                test.result.replace_all_uses_with(const(holds, i1).value)


def _is_scalar_load(op: Operation) -> bool:
    return isinstance(op, tir.TensorLoadOp | memref.LoadOp) and is_scalar(op.results[0].type)


def _fold_empty(op: tir.TensorEmptyOp) -> None:
    for load in filter(is_checked_load, loads_from(op.result)):
        with before(load):
            zero = const(0, index).cast(load.result.type)
        replace(load, [zero])


def _fold_reshape(op: tir.TensorReshapeOp) -> None:
    """Makes the loads from a reshape load from its source, if that takes no division."""
    if (groups := split_axes(op)) is None:
        return
    extents = exprs(op.extents)
    for load in filter(is_checked_load, loads_from(op.result)):
        own = exprs(load.indices)
        with before(load):
            position = [
                reduce(lambda i, axis: i * extents[axis] + own[axis], group, const(0, index))
                for group in groups
            ]
            x = read(Expr(op.tensor), position)
        replace(load, [x])
