"""Lowers contractions, reductions and scans. Each combines its terms in order.

    vector.contract %a, %b, %c   =>   for each row i, for each k:  c[i, :] += a[i, k] * b[k, :]

So a product of tiles becomes a multiply-add on a whole row for each element of its first factor.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from xdsl.ir import Attribute, SSAValue

from .....dialects.builder import loop
from .....dialects.expr import Expr, const, fma, maximum, minimum, select
from .....dialects.scalars import BY_DTYPE, Number
from .....dialects.types import number, scalar_of
from .....dialects.upstream.vector_reductions import verify_kind
from ...raise_to_tir import as_signed, as_unsigned, ignoring_nan, truncated
from .layout import Staging, layout, lowers_vector
from .masking import lowers_maskable, verify_mask
from .tabulation import Coordinate, Formula, Looped, Plan, element_reader, in_order, plan_for

_COMBINERS: dict[str, Callable[[Expr, Expr], Expr]] = {
    "add": operator.add,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    **dict.fromkeys(("minsi", "minui", "minimumf"), minimum),
    **dict.fromkeys(("maxsi", "maxui", "maximumf"), maximum),
    "minnumf": ignoring_nan(minimum),
    "maxnumf": ignoring_nan(maximum),
}


def _combine(kind: str, a: Expr, b: Expr) -> Expr:
    """Emits the combination of two values. The kind says whether ints have a sign."""

    def view(x: Expr) -> Expr:
        if kind.endswith("si") and not x.scalar.is_bool:
            return x.cast(BY_DTYPE[f"int{x.scalar.bits}"].type)
        return as_unsigned(x) if kind.endswith("ui") else as_signed(x)

    return truncated(_COMBINERS[kind](view(a), view(b)), a.type)


def _identity(kind: str, type: Attribute) -> Expr:
    """Emits the value that leaves any other as it is when the two are combined."""
    scalar = scalar_of(type)
    sign = 1 << (scalar.bits - 1)
    special: dict[str, Number] = {
        "mul": 1,
        "and": -1,
        "minui": -1,
        "minsi": sign - 1,
        "maxsi": sign,
        "minimumf": math.inf,
        "maximumf": -math.inf,
        "minnumf": math.nan,
        "maxnumf": math.nan,
    }
    value = special.get(kind, 0)
    return const(value if scalar.is_float else scalar.wrap(int(value)), type)


Update = Callable[[Sequence[Coordinate], Expr], Expr]
"""A function from a point of the iteration space, and the total so far, to the next total."""


def _accumulate(
    plan: Plan,
    extents: Sequence[int],
    kept: Sequence[int],
    initial: Formula,
    update: Update,
    mask: SSAValue | None,
) -> Expr:
    """Emits a reduction over an iteration space, of which the result has the axes `kept`."""
    verify_mask(mask, tuple(extents))
    reduced = [axis for axis in range(len(extents)) if axis not in kept]
    is_on = None if mask is None else plan.reader(mask)

    def element(*at: Coordinate) -> Expr:
        def step(rest: Sequence[Coordinate], carried: Sequence[Expr]) -> list[Expr]:
            by_axis = dict(zip([*kept, *reduced], [*at, *rest], strict=True))
            point, (total,) = [by_axis[axis] for axis in range(len(extents))], carried
            updated = update(point, total)
            return [updated if is_on is None else select(is_on(*point), updated, total)]

        return plan.fold([extents[axis] for axis in reduced], [initial(*at)], step)[0]

    return plan.tabulate(element)


def _plan(op: Any, extents: Sequence[int], mask: SSAValue | None) -> Plan:
    if mask is not None and layout(mask.type).is_large:
        return Looped(op.result.type)
    return plan_for(op, math.prod(extents) // layout(op.result.type).size)


@lowers_maskable("contract")
def _contract(op: Any, mask: SSAValue | None) -> Expr:
    """Lowers a contraction. Its factors are first extended to the type of the result."""
    extents, (left, right, kept), kind = op.extents(), op.iterators(), str(op.kind.data)
    plan = _plan(op, extents, mask)
    lhs, rhs, acc = map(plan.reader, op.operands)

    def factor(read: Formula, axes: Sequence[int], point: Sequence[Coordinate]) -> Expr:
        x, element = read(*(point[axis] for axis in axes)), plan.held.element
        return x if x.scalar.type == element else as_signed(x).cast(element)

    def update(point: Sequence[Coordinate], total: Expr) -> Expr:
        product = _combine("mul", factor(lhs, left, point), factor(rhs, right, point))
        return _combine(kind, total, product)

    return _accumulate(plan, extents, kept, acc, update, mask)


@lowers_maskable("outerproduct")
def _outer_product(op: Any, mask: SSAValue | None) -> Expr:
    """Lowers an outer product. MLIR defines its sum with a float accumulator to round once."""
    plan, kind = plan_for(op), str(op.kind.data)
    lhs, rhs, shape = plan.reader(op.lhs), plan.reader(op.rhs), plan.held.shape

    def product(i: Coordinate, *j: Coordinate) -> Expr:
        return _combine("mul", lhs(i), rhs(*j))

    def update(at: Sequence[Coordinate], total: Expr) -> Expr:
        if kind == "add" and total.scalar.is_float:
            return fma(lhs(at[0]), rhs(*at[1:]), total)
        return _combine(kind, total, product(*at))

    if op.acc is None:
        verify_mask(mask, shape)
        return plan.tabulate(product)
    return _accumulate(plan, shape, range(len(shape)), plan.reader(op.acc), update, mask)


def _combining(kind: str, source: Formula) -> Update:
    return lambda point, total: _combine(kind, total, source(*point))


@lowers_maskable("multi_reduction")
def _multi_reduction(op: Any, mask: SSAValue | None) -> Expr:
    extents, reduced = layout(op.source.type).shape, op.reduction_dims.get_values()
    kept = [axis for axis in range(len(extents)) if axis not in reduced]
    plan = _plan(op, extents, mask)
    update = _combining(str(op.kind.data), plan.reader(op.source))
    return _accumulate(plan, extents, kept, plan.reader(op.acc), update, mask)


@lowers_maskable("reduction")
def _reduction(op: Any, mask: SSAValue | None) -> Expr:
    verify_kind(op.kind, op.dest)
    plan, kind = Looped(op.dest.type), str(op.kind.data)
    start = _identity(kind, plan.type) if op.acc is None else Expr(op.acc)
    update = _combining(kind, plan.reader(op.vector))
    return _accumulate(plan, layout(op.vector.type).shape, [], lambda: start, update, mask)


@lowers_vector("scan")
def _scan(op: Any) -> list[Expr]:
    """Lowers a scan. As in MLIR, an inclusive one starts from its first element alone."""
    kind, axis, is_inclusive = str(op.kind.data), number(op.reduction_dim), number(op.inclusive)
    source, initial = element_reader(op.source), element_reader(op.initial)
    result, last = Staging(op.source.type), Staging(op.initial.type)
    length = layout(op.source.type).shape[axis]

    def scan_line(rest: Sequence[Coordinate], _: object) -> list[Expr]:
        def at(i: Coordinate) -> list[Coordinate]:
            return [*rest[:axis], i, *rest[axis:]]

        def step(i: Expr, total: Expr) -> Expr:
            total = _combine(kind, total, source(*at(i if is_inclusive else i - 1)))
            result.write(total, *at(i))
            return total

        first = source(*at(0)) if is_inclusive else initial(*rest)
        result.write(first, *at(0))
        last.write(loop(1, length, 1, [first], step)[0], *rest)
        return []

    in_order(layout(op.initial.type).shape, [], scan_line)
    return [result.contents(), last.contents()]
