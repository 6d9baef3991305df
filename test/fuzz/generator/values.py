"""Expressions. Each is made for a user that asks for it by type, so little is dead.

Engines may differ in a computed NaN's bits, in a fused product and in a function with a ULP bound.
Those never reach anything that could tell the difference.
"""

from xdsl.dialects.builtin import i32
from xdsl.ir import Attribute

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import Expr, apply, build_op, emit, isnan, select
from xdsl_tir.dialects.tir.base import ValueOp
from xdsl_tir.dialects.tir.math import WithinUlp
from xdsl_tir.dialects.types import element_type, lanes_of, scalar_of

from . import arith, control, edges, memory
from .builder import Builder, Role
from .signatures import VALUE_OPS, operand_types, result_types

EXACT_OPS = [op for op in VALUE_OPS if not op.has_trait(WithinUlp)]
APPROXIMATE_OPS = [op for op in VALUE_OPS if op.has_trait(WithinUlp)]


def value(g: Builder, type: Attribute, depth: int = 2) -> Expr:
    if depth <= 0 or not g.has_room:
        return leaf(g, type)
    weights = {
        _by_value_op: 12,
        arith.operation: 1.5,
        memory.load: 8 if g.scope.counters else 0.7,
        control.choice: 0.6,
        control.fold: 0.6 if g.can_repeat(g.width) else 0,
        control.call: 0.4 if g.scope.may_write else 0,
        multiply_add: 6 if g.fuse_fma and scalar_of(type).is_float else 0,
        _leaf_early: 4,
    }
    result = g.choose(weights)(g, type, depth - 1)
    g.scope.values.append(result)
    return result


def _leaf_early(g: Builder, type: Attribute, depth: int) -> Expr:
    return leaf(g, type)


def leaf(g: Builder, type: Attribute) -> Expr:
    """A value that is not computed."""
    if g.streams and g.scope.counters and g.chance(0.6):
        return memory.load(g, type, 0)
    if (known := g.visible(type)) and g.chance(0.5):
        return g.rng.choice(known[-4:])
    return constant(g, type) if g.chance(0.4) else Expr(g.parameter(type, Role.VALUE))


def constant(g: Builder, type: Attribute) -> Expr:
    return Expr(emit(tir.ConstantOp.of(edges.value(g.rng, type), type))[0])


def any_result_type(g: Builder, op: type[ValueOp]) -> Attribute:
    """A type that `op` can give, and one of the program's own if there is such."""
    for type in (g.type() for _ in range(4)):
        if operand_types(op, type):
            return type
    types = g.rng.sample(result_types(op), len(result_types(op)))
    if g.chance(0.6):
        types.sort(key=lambda type: lanes_of(type) is not None)
    return next(type for type in types if operand_types(op, type))


def by_op(g: Builder, op: type[ValueOp], type: Attribute, depth: int) -> Expr:
    choices = operand_types(op, type)
    weights = [6 if element_type(types[-1]) in g.elements else 1 for types in choices]
    (types,) = g.rng.choices(choices, weights)
    if op is tir.MulOp and g.fuse_fma and scalar_of(type).is_float:
        return small(g, value(g, type, depth)) * small(g, value(g, type, depth))
    if op is tir.ReinterpretOp:
        return build_op(op, type, with_known_bits(g, value(g, types[0], depth)))
    return build_op(op, type, *(value(g, operand, depth) for operand in types))


def _by_value_op(g: Builder, type: Attribute, depth: int) -> Expr:
    ops = g.rng.sample(EXACT_OPS, len(EXACT_OPS))
    return by_op(g, next(op for op in ops if operand_types(op, type)), type, depth)


def with_known_bits(g: Builder, x: Expr) -> Expr:
    """x, with a fixed number in place of a NaN that may have been computed."""
    owner = x.value.owner
    is_given = owner is g.main or isinstance(owner, tir.ConstantOp | tir.ReinterpretOp)
    if is_given or not x.scalar.is_float:
        return x
    with g.pinned():
        return select(isnan(x), 3, x)


def small(g: Builder, x: Expr) -> Expr:
    """A whole number from −15 to 15 that depends on x. Even in bf16 a product of two is exact."""
    with g.pinned():
        return apply(tir.ModOp, x.cast(i32), 16).cast(x.type)


def multiply_add(g: Builder, type: Attribute, depth: int) -> Expr:
    terms = [by_op(g, tir.MulOp, type, depth), value(g, type, depth)]
    return build_op(tir.AddOp, type, *g.rng.sample(terms, 2))
