"""Lowers the ops that treat each lane alike, and those that make vectors from nothing.

arith.addf %a, %b : vector<2x8xf32>   =>   two of arith.addf on vector<8xf32>
"""

import operator
from collections.abc import Sequence
from functools import cache, partial, reduce
from typing import Any

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, i32
from xdsl.ir import Attribute, Operation, SSAValue

from .....dialects import tir
from .....dialects.builder import Index, as_expr, exprs
from .....dialects.diagnostics import verify_that
from .....dialects.expr import Expr, apply, maximum, minimum
from .....dialects.types import element_type, with_lanes
from ..conversion import copy_of, part_types, parts, whole
from ..table import lowers
from .layout import can_lower, is_converted_vector, layout, lowers_vector
from .recipes import Recipe, made_by, recipe_of, remember
from .tabulation import Coordinate, Formula, Plan, constant, plan_for


@lowers("arith.constant", on=is_converted_vector)
def _constant(op: Operation) -> Expr:
    value = op.properties["value"]
    assert isinstance(value, DenseIntOrFPElementsAttr)
    return constant(op.results[0].type, value.data.data)


@lowers("arith", "math", on=is_converted_vector)
def _each_part(op: Operation) -> list[Expr]:
    """Repeats an op for each row, or applies it to the tensor."""
    if not can_lower(op):
        return NotImplemented
    shapes = {layout(type).shape for type in (*op.operand_types, *op.result_types)}
    verify_that(len(shapes) == 1, "its operands and results must have one shape")
    types = [(part_types(type) or [type])[0] for type in op.result_types]
    copies = [copy_of(op, part, types) for part in zip(*map(parts, op.operands), strict=True)]
    results = [whole(type, [x[i] for x in copies]) for i, type in enumerate(op.result_types)]
    if len(results) == 1 and op.results[0].has_one_use() and any(map(recipe_of, op.operands)):
        remember(results[0], Recipe(exprs(op.operands), partial(_on_elements, op, types[0])))
    return results


def _on_elements(op: Operation, type: Attribute, plan: Plan, *operands: Formula) -> Formula:
    row = with_lanes(element_type(type), plan.lanes)
    return lambda *at: copy_of(op, [x(*at) for x in operands], [row])[0]


@lowers_vector("fma")
def _fma(op: Operation) -> Expr:
    plan = plan_for(op)
    operands = [plan.reader(x) for x in op.operands]
    return plan.tabulate(lambda *at: apply(tir.FmaOp, *(x(*at) for x in operands)))


@lowers_vector("step")
def _step(op: Operation) -> Expr:
    plan = plan_for(op)
    return plan.tabulate(plan.number)


def _box(op: Operation, sizes: Sequence[Index]) -> Expr:
    """Emits a mask that is on where every coordinate is below its size."""

    def formula(plan: Plan, *limits: Formula) -> Formula:
        @cache  # Many rows share the test of an axis.
        def is_below(i: SSAValue, axis: int) -> Expr:
            return Expr(i) < limits[axis]()

        def is_inside(*at: Coordinate) -> Expr:
            tests = (is_below(plan.number(i, i32).value, axis) for axis, i in enumerate(at or [0]))
            return reduce(operator.and_, tests)

        return is_inside

    (type,) = op.result_types
    pairs = zip(sizes, layout(type).shape or [1], strict=True)
    # Once they are clamped, the sizes can be compared in lanes of 32 bits.
    limits = [minimum(maximum(as_expr(size), 0), n).cast(i32) for size, n in pairs]
    return made_by(Recipe(limits, formula, is_box=True), type)


@lowers_vector("create_mask")
def _create_mask(op: Operation) -> Expr:
    return _box(op, exprs(op.operands))


@lowers_vector("constant_mask")
def _constant_mask(op: Any) -> Expr:
    return _box(op, op.mask_dim_sizes.get_values())


@lowers("vector.vscale")
def _vscale(op: Operation) -> None:
    verify_that(False, "scalable vectors are not supported; use vectors of a fixed length")
