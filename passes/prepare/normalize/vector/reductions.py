"""Lowers contractions, reductions and scans. Each combines its terms in order.

    vector.contract %a, %b, %c   =>   for each row i, for each k:  c[i, :] += a[i, k] * b[k, :]

So a product of tiles becomes a multiply-add on a whole row for each element of its first factor.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

from xdsl.ir import Attribute, SSAValue

from .....dialects.builder import loop
from .....dialects.expr import Expr, const, fma, maximum, minimum, select
from .....dialects.types import number, scalar_of
from .....dialects.upstream.vector_reductions import verify_kind
from ...raise_to_tir import as_signed, as_unsigned, ignoring_nan, truncated
from ..widths import true_width, wrapped
from .layout import Staging, layout, lowers_vector
from .masking import lowers_maskable, verify_mask
from .recipes import fused_reader, ingredients
from .tabulation import (
    Coordinate,
    Formula,
    Looped,
    Plan,
    element_reader,
    in_order,
    plan_for,
    plan_from,
)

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

_FLOAT_IDENTITIES = {
    "add": 0.0,
    "mul": 1.0,
    "minimumf": math.inf,
    "maximumf": -math.inf,
    "minnumf": math.nan,
    "maxnumf": math.nan,
}


class _Kind(NamedTuple):
    """A way to combine two values, such as `maxsi`, which also says whether ints have a sign."""

    name: str
    bits: int
    """The true width of the values, which may be less than that of their type."""

    @classmethod
    def of(cls, op: Any) -> Self:
        return cls(str(op.kind.data), true_width(op, -1))

    def __call__(self, a: Expr, b: Expr) -> Expr:
        return wrapped(
            truncated(_COMBINERS[self.name](*map(self._view, (a, b))), a.type), self.bits
        )

    def _view(self, x: Expr) -> Expr:
        if x.scalar.is_bool:
            return as_unsigned(x) if self.name.endswith("ui") else as_signed(x)
        if self.name.endswith(("si", "ui")):
            kind = "int" if self.name.endswith("si") else "uint"
            return wrapped(x.cast(f"{kind}{x.scalar.bits}"), self.bits)
        return x

    def multiply(self, a: Expr, b: Expr) -> Expr:
        return self._replace(name="mul")(a, b)

    def identity(self, type: Attribute) -> Expr:
        """Emits the value that leaves any other as it is when the two are combined."""
        if (scalar := scalar_of(type)).is_float:
            return const(_FLOAT_IDENTITIES[self.name], type)
        sign = 1 << (self.bits - 1)
        special = {"mul": 1, "and": -1, "minui": -1, "minsi": sign - 1, "maxsi": sign}
        return wrapped(const(scalar.wrap(special.get(self.name, 0)), type), self.bits)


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
    is_on = None if mask is None else fused_reader(plan, mask)

    def element(*at: Coordinate) -> Expr:
        def step(rest: Sequence[Coordinate], carried: Sequence[Expr]) -> list[Expr]:
            by_axis = dict(zip([*kept, *reduced], [*at, *rest], strict=True))
            point, (total,) = [by_axis[axis] for axis in range(len(extents))], carried
            updated = update(point, total)
            return [updated if is_on is None else select(is_on(*point), updated, total)]

        return plan.fold([extents[axis] for axis in reduced], [initial(*at)], step)[0]

    return plan.tabulate(element)


def _plan(op: Any, extents: Sequence[int], mask: SSAValue | None) -> Plan:
    read = [x for x in (*op.operands, mask) if x is not None]
    steps = math.prod(extents) // layout(op.result.type).size
    return plan_from(op.result.type, [type for x in read for type in ingredients(x)], steps)


@lowers_maskable("contract")
def _contract(op: Any, mask: SSAValue | None) -> Expr:
    """Lowers a contraction. Its factors are first extended to the type of the result."""
    extents, (left, right, kept), kind = op.extents(), op.iterators(), _Kind.of(op)
    plan = _plan(op, extents, mask)
    lhs, rhs, acc = (fused_reader(plan, x) for x in op.operands)

    def factor(read: Formula, axes: Sequence[int], point: Sequence[Coordinate]) -> Expr:
        x, element = read(*(point[axis] for axis in axes)), plan.held.element
        return x if x.scalar.type == element else as_signed(x).cast(element)

    def update(point: Sequence[Coordinate], total: Expr) -> Expr:
        product = kind.multiply(factor(lhs, left, point), factor(rhs, right, point))
        return kind(total, product)

    return _accumulate(plan, extents, kept, acc, update, mask)


@lowers_maskable("outerproduct")
def _outer_product(op: Any, mask: SSAValue | None) -> Expr:
    """Lowers an outer product. MLIR defines its sum with a float accumulator to round once."""
    plan, kind = plan_for(op), _Kind.of(op)
    lhs, rhs, shape = plan.reader(op.lhs), plan.reader(op.rhs), plan.held.shape

    def product(i: Coordinate, *j: Coordinate) -> Expr:
        return kind.multiply(lhs(i), rhs(*j))

    def update(at: Sequence[Coordinate], total: Expr) -> Expr:
        if kind.name == "add" and total.scalar.is_float:
            return fma(lhs(at[0]), rhs(*at[1:]), total)
        return kind(total, product(*at))

    if op.acc is None:
        verify_mask(mask, shape)
        return plan.tabulate(product)
    return _accumulate(plan, shape, range(len(shape)), plan.reader(op.acc), update, mask)


def _combining(kind: _Kind, source: Formula) -> Update:
    return lambda point, total: kind(total, source(*point))


@lowers_maskable("multi_reduction")
def _multi_reduction(op: Any, mask: SSAValue | None) -> Expr:
    extents, reduced = layout(op.source.type).shape, op.reduction_dims.get_values()
    kept = [axis for axis in range(len(extents)) if axis not in reduced]
    plan = _plan(op, extents, mask)
    update = _combining(_Kind.of(op), fused_reader(plan, op.source))
    return _accumulate(plan, extents, kept, fused_reader(plan, op.acc), update, mask)


@lowers_maskable("reduction")
def _reduction(op: Any, mask: SSAValue | None) -> Expr:
    verify_kind(op.kind, op.dest)
    plan, kind = Looped(op.dest.type), _Kind.of(op)
    start = kind.identity(plan.type) if op.acc is None else Expr(op.acc)
    update = _combining(kind, plan.reader(op.vector))
    return _accumulate(plan, layout(op.vector.type).shape, [], lambda: start, update, mask)


@lowers_vector("scan")
def _scan(op: Any) -> list[Expr]:
    """Lowers a scan. As in MLIR, an inclusive one starts from its first element alone."""
    kind, axis, is_inclusive = _Kind.of(op), number(op.reduction_dim), number(op.inclusive)
    source, initial = element_reader(op.source), element_reader(op.initial)
    result, last = Staging(op.source.type), Staging(op.initial.type)
    length = layout(op.source.type).shape[axis]

    def scan_line(rest: Sequence[Coordinate], _: object) -> list[Expr]:
        def at(i: Coordinate) -> list[Coordinate]:
            return [*rest[:axis], i, *rest[axis:]]

        def step(i: Expr, total: Expr) -> Expr:
            total = kind(total, source(*at(i if is_inclusive else i - 1)))
            result.write(total, *at(i))
            return total

        first = source(*at(0)) if is_inclusive else initial(*rest)
        result.write(first, *at(0))
        last.write(loop(1, length, 1, [first], step)[0], *rest)
        return []

    in_order(layout(op.initial.type).shape, [], scan_line)
    return [result.contents(), last.contents()]
