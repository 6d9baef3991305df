"""The value ops as functions, with TVM's names and order of arguments.

Each works in a kernel, in a rule, and on index expressions.
"""

import operator
from collections.abc import Callable
from typing import Any

from xdsl.dialects.builtin import f32, i1, i32
from xdsl.ir import Attribute, Operation

from ...dialects import expr, tir
from ...dialects.expr import Expr, apply, build_op, is_emitting
from ...dialects.types import element_type, lanes_of, ui32, ui64, with_element, with_lanes
from ..compute.terms import Scope, Term, deferrable, map_terms, try_out
from ..values import conversions
from ..values.joins import choose, join_promoting
from ..values.operators import OPERATORS, float_type, in_type, number_type
from ..values.promotion import (
    Type,
    Weak,
    common_type,
    convert,
    describe,
    in_own_type,
    is_number,
    materialise,
    to_type,
    type_of,
)

__all__ = [
    "abs",
    "add",
    "add_fits",
    "bitwise_and",
    "bitwise_not",
    "bitwise_or",
    "bitwise_xor",
    "broadcast",
    "cast",
    "ceil",
    "const",
    "cos",
    "div",
    "eq",
    "erf",
    "exp",
    "exp2",
    "floor",
    "floordiv",
    "floormod",
    "fma",
    "fmod",
    "ge",
    "gt",
    "if_then_else",
    "isnan",
    "large_uint_imm",
    "le",
    "likely",
    "log",
    "log2",
    "lt",
    "mod",
    "mul",
    "mul_fits",
    "ne",
    "neg",
    "popcount",
    "pow",
    "power",
    "q_multiply_shift",
    "ramp",
    "reinterpret",
    "round",
    "rsqrt",
    "select",
    "shift_left",
    "shift_right",
    "sigmoid",
    "sin",
    "sqrt",
    "sub",
    "sub_fits",
    "tanh",
    "trunc",
    "vectorcombine",
    "vectorhigh",
    "vectorlow",
]

Function = Callable[..., Any]


def _named(name: str, doc: str | None, function: Function) -> Function:
    def named(*operands: Any) -> Any:
        return function(*operands)

    named.__name__, named.__qualname__, named.__doc__ = name, name, doc
    return deferrable(named)


def _for_op(op: type[Operation], function: Function) -> Function:
    return _named(op.name.removeprefix("tir."), op.__doc__, function)


def _same_type(op: type[Operation], choose_type: Callable[..., Type] = common_type) -> Function:
    return _for_op(op, lambda *xs: in_type(choose_type(*xs), lambda *ys: apply(op, *ys), *xs))


def _wrapping(choose_type: Callable[..., Type]) -> Callable[..., Type]:
    """Where the result depends on the width, an exact int takes that of its NumPy type."""
    return lambda *operands: choose_type(*operands)._replace(exact=False)


def _rounding(op: type[Operation]) -> Function:
    return _for_op(
        op, lambda x: in_type(type_of(x), lambda y: apply(op, y) if y.scalar.is_float else y, x)
    )


def _fits(op: type[Operation]) -> Function:
    def function(a: Any, b: Any) -> Expr:
        type = number_type(a, b)
        return expr.predicate(op, convert(a, type.type), convert(b, type.type))

    return _for_op(op, function)


def _operator(op: type[Operation], python: Function) -> Function:
    return _for_op(op, OPERATORS[python][1])


exp, exp2, log, log2, sin, cos, tanh, sigmoid, erf, sqrt, rsqrt, fma = (
    _same_type(op, float_type)
    for op in (
        *(tir.ExpOp, tir.Exp2Op, tir.LogOp, tir.Log2Op, tir.SinOp, tir.CosOp),
        *(tir.TanhOp, tir.SigmoidOp, tir.ErfOp, tir.SqrtOp, tir.RsqrtOp, tir.FmaOp),
    )
)
floor, ceil, trunc, round = map(_rounding, (tir.FloorOp, tir.CeilOp, tir.TruncOp, tir.RoundOp))
add, sub, mul, neg, shift_left = (
    _same_type(op, _wrapping(number_type))
    for op in (tir.AddOp, tir.SubOp, tir.MulOp, tir.NegOp, tir.ShiftLeftOp)
)
div, mod, shift_right = (
    _same_type(op, number_type) for op in (tir.DivOp, tir.ModOp, tir.ShiftRightOp)
)
bitwise_and, bitwise_or, bitwise_xor, likely = map(
    _same_type, (tir.BitwiseAndOp, tir.BitwiseOrOp, tir.BitwiseXorOp, tir.LikelyOp)
)
bitwise_not = _same_type(tir.BitwiseNotOp, _wrapping(common_type))
abs, pow = _operator(tir.AbsOp, operator.abs), _operator(tir.PowOp, operator.pow)
floordiv, floormod = (
    _operator(tir.FloorDivOp, operator.floordiv),
    _operator(tir.FloorModOp, operator.mod),
)
eq, ne = _operator(tir.EqOp, operator.eq), _operator(tir.NeOp, operator.ne)
lt, le = _operator(tir.LtOp, operator.lt), _operator(tir.LeOp, operator.le)
gt, ge = _operator(tir.GtOp, operator.gt), _operator(tir.GeOp, operator.ge)
add_fits, sub_fits, mul_fits = map(_fits, (tir.AddFitsOp, tir.SubFitsOp, tir.MulFitsOp))
power = _named("power", "x to the power y.", OPERATORS[operator.pow][1])


def _popcount(x: Any) -> Expr:
    return in_type(_wrapping(number_type)(x), lambda bits: apply(tir.PopcountOp, bits), x)


popcount = _for_op(tir.PopcountOp, _popcount)


@deferrable
def fmod(x: Any, y: Any) -> Any:
    """The remainder of x / y, with the sign of x."""
    type = number_type(x, y)
    op = tir.FmodOp if type.scalar.is_float else tir.ModOp
    return in_type(type, lambda a, b: apply(op, a, b), x, y)


@deferrable
def isnan(x: Any) -> Any:
    """Whether x is a NaN."""
    return expr.isnan(convert(x, float_type(x).type))


@deferrable
def q_multiply_shift(x: Any, y: Any, q: Any, s: Any) -> Any:
    """floor(x · y · 2^(s − q) + ½), on int32."""
    type = _wrapping(common_type)(x, y, q, s)
    type = Type(i32) if type.weak and type.scalar.is_int else type
    return in_type(type, lambda *xs: apply(tir.QMultiplyShiftOp, *xs), x, y, q, s)


@deferrable
def large_uint_imm(low: Any, high: Any) -> Any:
    """high · 2³² + low, as a uint64."""
    return build_op(tir.LargeUIntImmOp, ui64, convert(low, ui32), convert(high, ui32))


@deferrable
def const(value: Any, dtype: Any = None) -> Any:
    """A constant of a type. With none, an int is an int32 and a float a float32."""
    number = value.item() if hasattr(value, "item") else value
    own = type_of(value)
    default = f32 if own.scalar.is_float else i32 if own.scalar.is_int else i1
    return expr.const(number, to_type(dtype) if dtype else default if own.weak else own.type)


def _value_and_type(a: Any, b: Any) -> tuple[Any, Attribute]:
    """TVM has both orders."""
    value, dtype = (
        (a, b)
        if isinstance(a, Expr | int | float) or (hasattr(a, "item") and not isinstance(a, type))
        else (b, a)
    )
    return value, to_type(dtype)


@deferrable
def cast(value: Any, dtype: Any) -> Any:
    """The value in another type. Ints wrap, and a float saturates as it becomes an int."""
    return conversions.cast(*_value_and_type(value, dtype))


@deferrable
def reinterpret(dtype: Any, value: Any) -> Any:
    """The bits of the value as another type of the same width."""
    value, type = _value_and_type(dtype, value)
    return build_op(tir.ReinterpretOp, type, in_own_type(value))


@deferrable
def broadcast(value: Any, lanes: int) -> Any:
    """The value in every lane of a vector."""
    return Expr(in_own_type(value).broadcast(lanes).value)


@deferrable
def ramp(base: Any, stride: Any, lanes: int) -> Any:
    """The vector whose lane i is base + i · stride."""
    type = number_type(base, stride).type
    return build_op(tir.RampOp, with_lanes(type, lanes), convert(base, type), convert(stride, type))


def _relane(op: type[Operation], lanes: Callable[[int], int]) -> Function:
    def function(*operands: Any) -> Expr:
        vectors = [x for x in operands if isinstance(x, Expr)]  # TVM passes the type first.
        type = with_lanes(element_type(vectors[0].type), lanes(vectors[0].lanes or 1))
        return build_op(op, type, *vectors)

    return _for_op(op, function)


vectorlow, vectorhigh = (
    _relane(op, lambda n: n // 2) for op in (tir.VectorLowOp, tir.VectorHighOp)
)
vectorcombine = _relane(tir.VectorCombineOp, lambda n: 2 * n)


def _require_bool(cond: Any, function: str) -> None:
    if not type_of(cond).scalar.is_bool:
        raise TypeError(f"the condition of {function} must be a bool, got {describe(cond)}")


@deferrable
def select(cond: Any, a: Any, b: Any) -> Any:
    """a where `cond` holds and b elsewhere, lane by lane. Both are evaluated."""
    _require_bool(cond, "select")
    type = common_type(cond, a, b) if lanes_of(type_of(cond).type) else common_type(a, b)
    mask = convert(cond, with_element(type.type, i1))
    return in_type(type, lambda x, y: expr.select(mask, x, y), a, b)


def guarded(cond: Any, a: Callable[[], Any], b: Callable[[], Any]) -> Any:
    """`if_then_else`, on arms that have not been emitted yet."""
    _require_bool(cond, "if_then_else")
    if is_number(cond):
        return a() if cond else b()
    if lanes_of(type_of(cond).type):
        raise TypeError(f"the condition of if_then_else must be a scalar bool, got {cond.dtype}")
    return choose(materialise(cond), [a, b], join_promoting)


class _Guarded(Term):
    def __init__(self, *operands: Any):
        self.operands = operands
        sample = try_out(lambda stand_in: self._sample(*map_terms(stand_in, operands)))
        super().__init__(sample.type, isinstance(sample, Weak), operands, eager=False)

    def _sample(self, cond: Any, a: Any, b: Any) -> Expr:
        guarded(cond, lambda: a, lambda: b)
        return select(cond, a, b)

    def emit(self, scope: Scope) -> Any:
        cond, a, b = self.operands
        arms = (lambda x=x: convert(scope.inner().value(x), self.type) for x in (a, b))
        return Type(self.type, self.weak).mark(guarded(scope.value(cond), *arms))

    def __str__(self) -> str:
        return f"if_then_else({', '.join(map(str, self.operands))})"


def if_then_else(cond: Any, a: Any, b: Any) -> Any:
    """a if the bool `cond` holds, and otherwise b. Only that one is evaluated.

    In a rule, Python has evaluated both before this is called, so there it is `select`.
    """
    return select(cond, a, b) if is_emitting() else _Guarded(cond, a, b)
