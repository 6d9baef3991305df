"""Folds the shifts and scales that follow a sum, such as a batch norm's, into one multiply-add.

    ((s − mean[c]) · r[c]) · gain[c] + bias[c]   =>   s · a[c] + b[c]        where s is a tir.reduce

The new constants are worked out in f64. The result may round differently, by about as much as the
order of the sum's own terms can make it. Nothing is folded if a constant would overflow or vanish.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from xdsl.dialects.builtin import f32, f64
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import exprs
from ...dialects.expr import Expr
from ...dialects.tir.constant import constant_int
from ..analysis.tensors import is_constant
from ..utils.building import before
from ..utils.copying import inputs_of
from ..utils.tensors import read
from .array_pass import ArrayPass, computes_in

if TYPE_CHECKING:
    from .evaluation import Array

_AFFINE = (tir.AddOp, tir.SubOp, tir.MulOp)


class _Step(NamedTuple):
    """An op that combines the running value with a weight."""

    op: Operation
    weight: SSAValue


@dataclass(frozen=True)
class FoldScales(ArrayPass):
    """Combines the constant shifts and scales that follow each float sum."""

    name = "fold-scales"

    def transform(self, function: Operation) -> None:
        for compute in computes_in(function):
            for op in list(compute.body.ops):
                is_sum = isinstance(op, tir.ReduceOp) and op.kind.data == "sum"
                if is_sum and op.results[0].type in (f32, f64):
                    _fold_after(op.results[0], compute)


def _steps_after(value: SSAValue, compute: tir.ComputeOp) -> list[_Step]:
    """Returns the ops that shift and scale a value in turn, by what comes from constants alone."""
    steps: list[_Step] = []
    while isinstance(op := value.get_user_of_unique_use(), _AFFINE):
        if op.parent_op() is not compute or (isinstance(op, tir.SubOp) and op.b is value):
            break
        weight = op.b if op.a is value else op.a
        if not (isinstance(weight.owner, tir.ConstantOp) or _is_weight(weight)):
            break
        steps.append(_Step(op, weight))
        value = op.result
    return steps


def _is_weight(value: SSAValue) -> bool:
    return isinstance(op := value.owner, tir.TensorLoadOp) and is_constant(op.tensor)


def _fold_after(total: SSAValue, compute: tir.ComputeOp) -> None:
    steps = _steps_after(total, compute)
    is_scaled = any(isinstance(step.op, tir.MulOp) for step in steps)
    if len(steps) <= 1 + is_scaled or not any(_is_weight(step.weight) for step in steps):
        return
    inputs = {x for step in steps for x in inputs_of(step.weight, compute)}
    axes = {variable: constant_int(n) for variable, n in compute.axes() if variable in inputs}
    if (combined := _combine(steps, axes)) is not None:
        from .evaluation import emit_constant

        last, position = steps[-1].op, exprs(list(axes))
        with before(compute):
            scale, shift = (emit_constant(x, total.type) for x in combined)
        with before(last):
            x = Expr(total) * read(scale, position) if is_scaled else Expr(total)
            x += read(shift, position)
        last.results[0].replace_all_uses_with(x.value)


def _combine(steps: list[_Step], axes: dict[SSAValue, int | None]) -> "list[Array] | None":
    """Returns the scale and the shift at each point of some axes, if they are ordinary numbers."""
    import numpy as np  # It is slow to import.

    from .evaluation import Evaluator, NotConstant

    shape = [n or 0 for n in axes.values()]
    try:
        evaluator = Evaluator().within(dict(zip(axes, map(range, shape), strict=True)))
        weights = [evaluator[step.weight] for step in steps]
    except NotConstant:
        return None
    if not 0 < math.prod(shape) <= max(x.size for x in weights):
        return None
    scale, shift = np.ones(shape), np.zeros(shape)
    try:
        with np.errstate(all="raise"):
            for (op, _), weight in zip(steps, weights, strict=True):
                if isinstance(op, tir.MulOp):
                    scale, shift = scale * weight, shift * weight
                else:
                    shift = shift + weight if isinstance(op, tir.AddOp) else shift - weight
            rounded = [np.asarray(x).astype(weights[0].dtype) for x in (scale, shift)]
    except FloatingPointError:
        return None
    return rounded if np.isfinite(rounded).all() else None
