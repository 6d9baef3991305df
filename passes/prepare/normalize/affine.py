"""Lowers the affine dialect to scf, memref and vector ops.

xDSL's `lower-affine` is not used, because it fails on symbols and on bounds that are not constants,
leaves `if`, `min` and `max`, and gives `mod` the sign of its left operand.
"""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import islice
from typing import Any

from xdsl.dialects import affine, memref, vector
from xdsl.dialects.builtin import DYNAMIC_INDEX, i1
from xdsl.dialects.utils import get_dynamic_index_list
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineConstraintKind,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)

from ....dialects.builder import branch, exprs, loop, values_of
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, const, emit, maximum, minimum
from ....dialects.scalars import Scalar
from ....dialects.types import index, number
from ....dialects.upstream.affine import REDUCTIONS
from ...utils.building import Combiner, inline
from ..raise_to_tir import as_signed, as_unsigned, truncated
from .scf import Range, parallel_loops
from .table import any_type, lowers

_OPERATORS: dict[AffineBinaryOpKind, Callable[[Expr, Expr], Expr]] = {
    AffineBinaryOpKind.Add: operator.add,
    AffineBinaryOpKind.Mul: operator.mul,
    AffineBinaryOpKind.Mod: operator.mod,
    AffineBinaryOpKind.FloorDiv: operator.floordiv,
    AffineBinaryOpKind.CeilDiv: lambda a, b: -(-a // b),
}

_RELATIONS = {
    AffineConstraintKind.ge: operator.ge,
    AffineConstraintKind.le: operator.le,
    AffineConstraintKind.eq: operator.eq,
}


def evaluate(map: AffineMap, inputs: Sequence[SSAValue]) -> list[Expr]:
    """Emits each result of an affine map. `inputs` are its dimensions and then its symbols."""
    wanted = map.num_dims + map.num_symbols
    verify_that(len(inputs) == wanted, "{} takes {} values, got {}", map, wanted, len(inputs))

    def value(x: AffineExpr) -> Expr:
        if isinstance(x, AffineBinaryOpExpr):
            return _OPERATORS[x.kind](value(x.lhs), value(x.rhs))
        if isinstance(x, AffineConstantExpr):
            return const(x.value, index)
        if isinstance(x, AffineSymExpr):
            return Expr(inputs[map.num_dims + x.position])
        assert isinstance(x, AffineDimExpr)
        return Expr(inputs[x.position])

    return [value(result) for result in map.results]


@lowers("affine.apply", "affine.min")
def _least_result(op: Any) -> Expr:
    """Emits the least result of the op's map. The map of `affine.apply` has only one."""
    return reduce(minimum, evaluate(op.map.data, op.operands))


@lowers("affine.max")
def _greatest_result(op: Any) -> Expr:
    return reduce(maximum, evaluate(op.map.data, op.operands))


@lowers("affine.load", "affine.store", on=any_type)
def _scalar_access(op: Any) -> list[Expr]:
    return _access(op, memref.LoadOp if op.results else memref.StoreOp)


@lowers("affine.vector_load", "affine.vector_store", on=any_type)
def _vector_access(op: Any) -> list[Expr]:
    return _access(op, vector.LoadOp if op.results else vector.StoreOp)


def _access(op: Any, kind: type[Operation]) -> list[Expr]:
    """Emits a load or a store of that `kind`, at the position that the op's map computes."""
    leading = 1 if op.results else 2  # The buffer, after the value if this is a store.
    position = values_of(evaluate(op.map.data, op.operands[leading:]))
    operands = [*op.operands[:leading], *position]
    return exprs(emit(kind.create(operands=operands, result_types=op.result_types)))


@lowers("affine.prefetch", on=any_type)
def _prefetch(op: Operation) -> None:
    """Drops the hint."""


@lowers("affine.for", on=any_type)
def _for(op: affine.ForOp) -> list[Expr]:
    begin = reduce(maximum, evaluate(op.lowerBoundMap.data, op.lowerBoundOperands))
    end = reduce(minimum, evaluate(op.upperBoundMap.data, op.upperBoundOperands))
    step = op.step.value.data
    return loop(begin, end, step, exprs(op.inits), lambda *given: inline(op.body.block, given))


@lowers("affine.if", on=any_type)
def _if(op: affine.IfOp) -> list[Expr]:
    region, holds = op.condition.data, const(True, i1)
    for constraint in region.constraints:
        sides = AffineMap(region.num_dims, region.num_symbols, (constraint.lhs, constraint.rhs))
        holds &= _RELATIONS[constraint.kind](*evaluate(sides, op.args))
    return branch(
        holds,
        lambda: inline(op.then_region.block),
        lambda: inline(op.else_region.block) if op.else_region.blocks else (),
    )


_REDUCTIONS: dict[str, tuple[Combiner, Callable[[Scalar], float]]] = {
    **dict.fromkeys(("addf", "addi"), (operator.add, lambda _: 0)),
    **dict.fromkeys(("mulf", "muli"), (operator.mul, lambda _: 1)),
    **dict.fromkeys(("maximumf", "maxs", "maxu"), (maximum, lambda type: type.lowest)),
    **dict.fromkeys(("minimumf", "mins", "minu"), (minimum, lambda type: type.highest)),
    "andi": (operator.and_, lambda type: type.wrap(-1)),
    "ori": (operator.or_, lambda _: 0),
}
"""For each kind of reduction, the function that combines two values, and its identity."""


def _reduction(kind: str, type: Attribute) -> tuple[Combiner, Expr]:
    """Returns the combiner and the initial value of a reduction over the signless `type`."""
    verify_that(kind in _REDUCTIONS, "the reduction {} cannot run", kind)
    combine, identity = _REDUCTIONS[kind]
    view = as_unsigned if kind in ("maxu", "minu") else as_signed
    seen = view(const(False, type))
    initial = truncated(const(identity(seen.scalar), seen.type), type)
    return lambda a, b: truncated(combine(view(a), view(b)), type), initial


def _extremes(choose: Combiner, map: Any, groups: Any, inputs: Sequence[SSAValue]) -> list[Expr]:
    """Emits the results of `map`, and reduces each group of them to one with `choose`."""
    values = iter(evaluate(map.data, inputs))
    return [reduce(choose, islice(values, size)) for size in groups.get_values()]


@lowers("affine.parallel", on=any_type)
def _parallel(op: Any) -> Sequence[Expr]:
    split = op.lowerBoundsMap.data.num_dims + op.lowerBoundsMap.data.num_symbols
    begins = _extremes(maximum, op.lowerBoundsMap, op.lowerBoundsGroups, op.operands[:split])
    ends = _extremes(minimum, op.upperBoundsMap, op.upperBoundsGroups, op.operands[split:])
    steps = [const(number(step), index) for step in op.steps]
    counts = set(map(len, (begins, ends, steps, op.body.block.args)))
    verify_that(len(counts) == 1, "it needs two bounds and a step for each variable")
    yielded = op.body.block.last_op.operand_types
    verify_that(yielded == op.result_types, "its body must yield a value for each result")
    ranges = [Range(*bounds) for bounds in zip(begins, ends, steps, strict=True)]
    kinds = zip(op.reductions, op.result_types, strict=True)
    reductions = [_reduction(REDUCTIONS[number(kind)], type) for kind, type in kinds]
    return parallel_loops(op, ranges, [x for _, x in reductions], [f for f, _ in reductions])


def _inner_extents(op: Any, rank: int) -> list[Expr]:
    """Returns the op's basis without its outermost extent, which is optional and only a hint."""
    basis = get_dynamic_index_list(op.static_basis.get_values(), op.dynamic_basis, DYNAMIC_INDEX)
    verify_that(rank > 0 and rank - len(basis) in (0, 1), "its basis does not fit {} indices", rank)
    return [
        const(n, index) if isinstance(n, int) else Expr(n) for n in basis[len(basis) - rank + 1 :]
    ]


@lowers("affine.delinearize_index")
def _delinearize(op: Operation) -> list[Expr]:
    rest, position = Expr(op.operands[0]), list[Expr]()
    for extent in reversed(_inner_extents(op, len(op.results))):
        rest, position = rest // extent, [rest % extent, *position]
    return [rest, *position]


@lowers("affine.linearize_index")
def _linearize(op: Any) -> Expr:
    extents, (total, *inner) = _inner_extents(op, len(op.multi_index)), exprs(op.multi_index)
    for extent, i in zip(extents, inner, strict=True):
        total = total * extent + i
    return total
