"""Lowers the ops that rearrange lanes. Most are a formula for where each element comes from.

vector.transpose %v, [1, 0]   =>   result[i, j] = v[j, i]
"""

import math
import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

from xdsl.dialects.builtin import DYNAMIC_INDEX
from xdsl.ir import Attribute, Operation, SSAValue

from .....dialects import tir
from .....dialects.builder import Index, exprs
from .....dialects.diagnostics import verify_that
from .....dialects.expr import Expr, build_op, const, emit_assert, select
from .....dialects.scalars import BY_DTYPE
from .....dialects.tensor_builder import compute, paste, reshape, with_element_at
from .....dialects.types import is_vector, scalar_of, ui64
from .....dialects.upstream.vector_shapes import numbers
from ....utils.marks import CHECKED
from ....utils.vectors import lane, with_lane
from ...raise_to_tir import truncated
from ..conversion import parts, whole
from ..widths import true_width, wrapped
from .layout import Layout, Staging, layout, lowers_vector
from .recipes import Recipe, made_by
from .tabulation import (
    Coordinate,
    Formula,
    Looped,
    Plan,
    element_reader,
    linear,
    plan_for,
    position_at,
)

_POISON = -1
"""The position, in an extraction, an insertion or a shuffle, that gives poison."""


def rearranged(x: Expr, type: Attribute, axes: Sequence[int | None]) -> Expr:
    """Emits a vector of `type` in which axis a of x runs along `axes[a]`, or if None stays at 0."""

    def formula(_: Plan, source: Formula) -> Formula:
        return lambda *at: source(*(0 if axis is None else at[axis] for axis in axes))

    return made_by(Recipe([x], formula), type)


def _zeros(type: Attribute) -> Expr:
    return rearranged(const(False, layout(type).element), type, [])


@lowers_vector("broadcast")
def _broadcast(op: Operation) -> Expr:
    (x,), (type,) = op.operands, op.result_types
    source, result = layout(x.type).shape, layout(type).shape
    axes = [None if n == 1 else axis for axis, n in enumerate(source, len(result) - len(source))]
    pairs = zip(reversed(source), reversed(result), strict=False)
    fits = len(source) <= len(result) and all(n in (1, m) for n, m in pairs)
    verify_that(fits, "{} cannot be stretched to {}", x.type, type)
    return rearranged(Expr(x), type, axes)


@lowers_vector("transpose")
def _transpose(op: Any) -> Expr:
    order = op.permutation.get_values()
    return rearranged(Expr(op.source), op.result.type, [order.index(a) for a in range(len(order))])


@lowers_vector("shape_cast")
def _shape_cast(op: Any) -> Expr:
    old, new = layout(op.source.type), layout(op.result.type)
    if old.is_large and new.is_large:
        return whole(op.result.type, [reshape(parts(op.source)[0], new.shape)])
    plan = plan_for(op)
    source = plan.reader(op.source)
    return plan.tabulate(lambda *at: source(*position_at(linear(at, new.shape), old.shape)))


def _position(op: Any, vector: SSAValue, part: SSAValue) -> list[Index] | None:
    """Checks and returns the position of a part in a vector, or returns None for poison."""
    shape, dynamic = layout(vector.type).shape, iter(exprs(op.dynamic_position))
    position = [next(dynamic) if i == DYNAMIC_INDEX else i for i in op.static_position.get_values()]
    fits = layout(part.type).shape == shape[len(position) :]
    verify_that(fits, "{} is not a part of {}", part.type, vector.type)
    for axis, (i, n) in enumerate(zip(position, shape, strict=False)):
        noun = "lane" if axis == len(shape) - 1 else "index"
        if isinstance(i, Expr):
            message = f"{noun} {{}} is out of bounds for {vector.type}"
            emit_assert((i >= 0) & (i < n), "IndexError", message, i)
        else:
            verify_that(_POISON <= i < n, "{} has no {} {}", vector.type, noun, i)
    return None if any(isinstance(i, int) and i == _POISON for i in position) else position


def _is_core_access(op: Any, vector: SSAValue) -> bool:
    return CHECKED in op.attributes and is_vector(vector.type) and bool(op.dynamic_position)


def _locate(held: Layout, position: Sequence[Index]) -> tuple[Index, Index | None]:
    """Returns which group of rows a position names, and which lane, unless it names whole rows."""
    if held.axis is not None and held.axis < len(position):
        return linear(position[: held.axis], held.shape[: held.axis]), position[held.axis]
    return linear(position, held.shape[: len(position)]), None


def _pick(rows: Sequence[Expr], which: Index) -> Expr:
    """Emits one of the rows, by a number that must be in range."""
    if isinstance(which, int):
        return rows[which]
    picked = rows[0]
    for r in range(1, len(rows)):
        picked = select((which == r).broadcast(picked.lanes), rows[r], picked)
    return picked


@lowers_vector("extract")
def _extract(op: Any) -> Expr:
    if _is_core_access(op, op.vector):
        return NotImplemented
    held, type = layout(op.vector.type), op.result.type
    if (position := _position(op, op.vector, op.result)) is None:
        return _zeros(type)
    if held.is_large:
        source = element_reader(op.vector, is_guarded=bool(op.dynamic_position))
        return Looped(type).tabulate(lambda *at: source(*position, *at))
    rows, count, (group, i) = parts(op.vector), layout(type).rows, _locate(held, position)
    picked = [_pick(rows[r::count], group) for r in range(count)]
    if i is not None or held.lanes is None:
        element = picked[0] if i is None else lane(picked[0], i)
        picked = [element.broadcast(layout(type).lanes)]
    return whole(type, picked)


@lowers_vector("insert")
def _insert(op: Any) -> Expr:
    if _is_core_access(op, op.dest):
        return NotImplemented
    held, type, part = layout(op.dest.type), op.dest.type, layout(op.source.type)
    if (position := _position(op, op.dest, op.source)) is None:
        return _zeros(type)
    if held.is_large:
        return _paste(op.source, op.dest, [*position, *[0] * len(part.shape)])
    rows, new, (group, i) = parts(op.dest), parts(op.source), _locate(held, position)
    if i is not None or held.lanes is None:
        element = element_reader(op.source)(*[0] * len(part.shape))
        new = [element if i is None else with_lane(_pick(rows, group), i, element)]
    for r, old in enumerate(rows):
        is_hit, row = group == r // len(new), new[r % len(new)]
        if isinstance(is_hit, Expr):
            rows[r] = select(is_hit.broadcast(held.lanes), row, old)
        elif is_hit:
            rows[r] = row
    return whole(type, rows)


def _paste(part: SSAValue, large: SSAValue, offsets: Sequence[Index]) -> Expr:
    """Emits a large vector with a box replaced, in such a way that it can be updated in place."""
    (tensor,), source, shape = parts(large), element_reader(part), layout(part.type).shape
    if math.prod(shape) == 1:
        return whole(large.type, [with_element_at(tensor, offsets, source(*[0] * len(shape)))])
    missing = len(offsets) - len(shape)
    box = compute((1,) * missing + shape, lambda *at: source(*at[missing:]))
    return whole(large.type, [paste(box, tensor, offsets, [1] * len(offsets))])


@lowers_vector("extract_strided_slice")
def _extract_slice(op: Any) -> Expr:
    plan = plan_for(op)
    source, offsets = plan.reader(op.source), numbers(op.offsets)
    return plan.tabulate(lambda *at: source(*map(operator.add, at, offsets), *at[len(offsets) :]))


@lowers_vector("insert_strided_slice")
def _insert_slice(op: Any) -> Expr:
    offsets, shape = numbers(op.offsets), layout(op.source.type).shape
    if layout(op.dest.type).is_large:
        return _paste(op.source, op.dest, offsets)
    plan, missing = plan_for(op), len(offsets) - len(shape)
    source, dest = plan.reader(op.source, is_guarded=True), plan.reader(op.dest)

    def element(*at: Coordinate) -> Expr:
        inner = list(map(operator.sub, at, offsets))
        pairs = zip(inner, (1,) * missing + shape, strict=True)
        is_inside = reduce(operator.and_, [(i >= 0) & (i < n) for i, n in pairs])
        return plan.choose(is_inside, lambda: source(*inner[missing:]), lambda: dest(*at))

    return plan.tabulate(element)


@lowers_vector("shuffle")
def _shuffle(op: Any) -> Expr:
    plan, shape = plan_for(op), layout(op.v1.type).shape
    first, second = (plan.reader(x, is_guarded=True) for x in op.operands)
    zero = plan.reader(const(False, plan.held.element))
    origin, count = plan.table(op.mask.get_values()), shape[0] if shape else 1

    def element(i: Coordinate, *rest: Coordinate) -> Expr:
        def of_either() -> Expr:
            in_first, in_second = ([j, *rest][: len(shape)] for j in (k, k - count))
            return plan.choose(k < count, lambda: first(*in_first), lambda: second(*in_second))

        k = origin(i)
        return plan.choose(k == _POISON, zero, of_either)

    return plan.tabulate(element)


@lowers_vector("interleave")
def _interleave(op: Any) -> Expr:
    plan, rank = plan_for(op), len(layout(op.lhs.type).shape)
    even, odd = map(plan.reader, op.operands)

    def element(*at: Coordinate) -> Expr:
        half = [*at[:-1], at[-1] // 2][:rank]
        return plan.choose(at[-1] % 2 == 0, lambda: even(*half), lambda: odd(*half))

    return plan.tabulate(element)


@lowers_vector("deinterleave")
def _deinterleave(op: Any) -> list[Expr]:
    plan = plan_for(op)
    source = plan.reader(op.source)

    def every_other(first: int) -> Expr:
        return plan.tabulate(lambda *at: source(*at[:-1], 2 * at[-1] + first))

    return [every_other(0), every_other(1)]


@lowers_vector("from_elements")
def _from_elements(op: Operation) -> Expr:
    elements, (type,) = exprs(op.operands), op.result_types
    held = layout(type)
    if held.is_large:
        staging = Staging(type)
        for x, at in zip(elements, held.positions(), strict=True):
            staging.write(x, *at)
        return staging.contents()

    def row(first: int) -> Expr:
        v = elements[first].broadcast(held.lanes)
        for i in range(1, held.lanes or 1):
            v = with_lane(v, i, elements[first + i])
        return v

    return whole(type, [row(first) for first in range(0, held.size, held.lanes or 1)])


def elements_of(x: SSAValue) -> list[Expr]:
    """Emits each element of a vector, in row-major order."""
    held = layout(x.type)
    if held.is_large or held.lanes is None:
        source = element_reader(x)
        return [source(*at) for at in held.positions()]
    return [lane(row, i) for row in parts(x) for i in range(held.lanes)]


@lowers_vector("to_elements")
def _to_elements(op: Operation) -> list[Expr]:
    return elements_of(op.operands[0])


def _unsigned(element: Attribute) -> Attribute:
    """Returns the type that reads the bits of an element as a number that is not negative."""
    scalar = scalar_of(element)
    return element if scalar.is_bool else BY_DTYPE[f"uint{scalar.bits}"].type


@lowers_vector("bitcast")
def _bitcast(op: Any) -> Expr:
    """Reinterprets each row. If rows do not match, it joins digits that both widths are made of."""
    type, old, new = op.result.type, layout(op.source.type), layout(op.result.type)
    old_bits, new_bits = true_width(op, 0), true_width(op, -1)
    fills_lanes = (old_bits, new_bits) == (scalar_of(old.element).bits, scalar_of(new.element).bits)
    if fills_lanes and old.rows == new.rows and not (old.is_large or new.is_large):
        return whole(type, [build_op(tir.ReinterpretOp, new.row_type, x) for x in parts(op.source)])
    digit = math.gcd(old_bits, new_bits)
    plan = plan_for(op, new_bits // digit)
    source = plan.reader(op.source)

    def element(*at: Coordinate) -> Expr:
        digits: list[Expr] = []
        for place in range(0, new_bits, digit):
            bit = (at[-1] if at else 0) * new_bits + place
            x = source(*[*at[:-1], bit // old_bits][: len(at)]).reinterpret(_unsigned(old.element))
            x = x.cast(ui64) >> plan.number(bit % old_bits, ui64)
            digits.append((x & (1 << digit) - 1) << place)
        bits = truncated(reduce(operator.or_, digits), _unsigned(new.element))
        return wrapped(bits.reinterpret(new.element), new_bits)

    return plan.tabulate(element)
