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
from ..compute.terms import Scope, Term, deferrable, dry_run, map_terms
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
    is_constant_number,
    materialise,
    number_type_of,
    to_type,
)

__all__ = [
    "abs",
    "acos",
    "acosh",
    "add",
    "add_fits",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_not",
    "bitwise_or",
    "bitwise_xor",
    "broadcast",
    "cast",
    "cbrt",
    "ceil",
    "const",
    "cos",
    "cosh",
    "div",
    "eq",
    "erf",
    "exp",
    "exp2",
    "expm1",
    "floor",
    "floordiv",
    "floormod",
    "fma",
    "fmod",
    "ge",
    "gt",
    "hypot",
    "if_then_else",
    "isnan",
    "large_uint_imm",
    "le",
    "likely",
    "log",
    "log1p",
    "log2",
    "log10",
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
    "sinh",
    "sqrt",
    "sub",
    "sub_fits",
    "tan",
    "tanh",
    "trunc",
    "vectorcombine",
    "vectorhigh",
    "vectorlow",
]

Function = Callable[..., Any]


def _named(name: str, doc: str | None, function: Function) -> Function:
    """Returns `function` as a function of `T`, with this name and docstring."""

    def named(*operands: Any) -> Any:
        return function(*operands)

    named.__name__, named.__qualname__, named.__doc__ = name, name, doc
    return deferrable(named)


def _for_op(op: type[Operation], function: Function) -> Function:
    """Returns `function` as a function of `T`, with the name and the docstring of an op."""
    return _named(op.name.removeprefix("tir."), op.__doc__, function)


def _same_type(op: type[Operation], choose_type: Callable[..., Type] = common_type) -> Function:
    """Returns the function for an op whose operands and result have the type that is chosen."""
    return _for_op(op, lambda *xs: in_type(choose_type(*xs), lambda *ys: apply(op, *ys), *xs))


def _wrapping(choose_type: Callable[..., Type]) -> Callable[..., Type]:
    """Adapts a choice of type for an op that wraps, so that an exact int gets its NumPy width."""
    return lambda *operands: choose_type(*operands)._replace(exact=False)


def _rounding(op: type[Operation]) -> Function:
    """Returns the function for an op that rounds a float. It leaves an int as it is."""
    return _for_op(
        op,
        lambda x: in_type(number_type_of(x), lambda y: apply(op, y) if y.scalar.is_float else y, x),
    )


def _fits(op: type[Operation]) -> Function:
    def function(a: Any, b: Any) -> Expr:
        type = number_type(a, b)
        return expr.predicate(op, convert(a, type.type), convert(b, type.type))

    return _for_op(op, function)


def _operator(op: type[Operation], python: Function) -> Function:
    """Returns the function for an op that behaves as one of Python's operators does in NumPy."""
    return _for_op(op, OPERATORS[python].emit)


exp = _same_type(tir.ExpOp, float_type)
exp2 = _same_type(tir.Exp2Op, float_type)
expm1 = _same_type(tir.Expm1Op, float_type)
log = _same_type(tir.LogOp, float_type)
log2 = _same_type(tir.Log2Op, float_type)
log10 = _same_type(tir.Log10Op, float_type)
log1p = _same_type(tir.Log1pOp, float_type)
sin = _same_type(tir.SinOp, float_type)
cos = _same_type(tir.CosOp, float_type)
tan = _same_type(tir.TanOp, float_type)
asin = _same_type(tir.AsinOp, float_type)
acos = _same_type(tir.AcosOp, float_type)
atan = _same_type(tir.AtanOp, float_type)
atan2 = _same_type(tir.Atan2Op, float_type)
sinh = _same_type(tir.SinhOp, float_type)
cosh = _same_type(tir.CoshOp, float_type)
tanh = _same_type(tir.TanhOp, float_type)
asinh = _same_type(tir.AsinhOp, float_type)
acosh = _same_type(tir.AcoshOp, float_type)
atanh = _same_type(tir.AtanhOp, float_type)
sigmoid = _same_type(tir.SigmoidOp, float_type)
erf = _same_type(tir.ErfOp, float_type)
cbrt = _same_type(tir.CbrtOp, float_type)
hypot = _same_type(tir.HypotOp, float_type)
sqrt = _same_type(tir.SqrtOp, float_type)
rsqrt = _same_type(tir.RsqrtOp, float_type)
fma = _same_type(tir.FmaOp, float_type)

floor = _rounding(tir.FloorOp)
ceil = _rounding(tir.CeilOp)
trunc = _rounding(tir.TruncOp)
round = _rounding(tir.RoundOp)

add = _same_type(tir.AddOp, _wrapping(number_type))
sub = _same_type(tir.SubOp, _wrapping(number_type))
mul = _same_type(tir.MulOp, _wrapping(number_type))
neg = _same_type(tir.NegOp, _wrapping(number_type))
div = _same_type(tir.DivOp, number_type)
mod = _same_type(tir.ModOp, number_type)
floordiv = _operator(tir.FloorDivOp, operator.floordiv)
floormod = _operator(tir.FloorModOp, operator.mod)
abs = _operator(tir.AbsOp, operator.abs)
pow = _operator(tir.PowOp, operator.pow)
power = _named("power", "Returns x to the power y.", OPERATORS[operator.pow].emit)

shift_left = _same_type(tir.ShiftLeftOp, _wrapping(number_type))
shift_right = _same_type(tir.ShiftRightOp, number_type)
bitwise_and = _same_type(tir.BitwiseAndOp)
bitwise_or = _same_type(tir.BitwiseOrOp)
bitwise_xor = _same_type(tir.BitwiseXorOp)
bitwise_not = _same_type(tir.BitwiseNotOp, _wrapping(common_type))

eq = _operator(tir.EqOp, operator.eq)
ne = _operator(tir.NeOp, operator.ne)
lt = _operator(tir.LtOp, operator.lt)
le = _operator(tir.LeOp, operator.le)
gt = _operator(tir.GtOp, operator.gt)
ge = _operator(tir.GeOp, operator.ge)
add_fits = _fits(tir.AddFitsOp)
sub_fits = _fits(tir.SubFitsOp)
mul_fits = _fits(tir.MulFitsOp)
likely = _same_type(tir.LikelyOp)


def _popcount(x: Any) -> Expr:
    return in_type(_wrapping(number_type)(x), lambda bits: apply(tir.PopcountOp, bits), x)


popcount = _for_op(tir.PopcountOp, _popcount)


@deferrable
def fmod(x: Any, y: Any) -> Any:
    """Returns the remainder of x / y, with the sign of x."""
    type = number_type(x, y)
    op = tir.FmodOp if type.scalar.is_float else tir.ModOp
    return in_type(type, lambda a, b: apply(op, a, b), x, y)


@deferrable
def isnan(x: Any) -> Any:
    """Returns whether x is a NaN."""
    return expr.isnan(convert(x, float_type(x).type))


@deferrable
def q_multiply_shift(x: Any, y: Any, q: Any, s: Any) -> Any:
    """Returns floor(x · y · 2^(s − q) + ½), on int32."""
    type = _wrapping(common_type)(x, y, q, s)
    type = Type(i32) if type.weak and type.scalar.is_int else type
    return in_type(type, lambda *xs: apply(tir.QMultiplyShiftOp, *xs), x, y, q, s)


@deferrable
def large_uint_imm(low: Any, high: Any) -> Any:
    """Returns high · 2³² + low, as a uint64."""
    return build_op(tir.LargeUIntImmOp, ui64, convert(low, ui32), convert(high, ui32))


@deferrable
def const(value: Any, dtype: Any = None) -> Any:
    """Returns a constant of a type. Without one, an int is an int32 and a float a float32."""
    number = value.item() if hasattr(value, "item") else value
    own = number_type_of(value)
    if dtype:
        type = to_type(dtype)
    elif not own.weak:
        type = own.type
    elif own.scalar.is_float:
        type = f32
    else:
        type = i32 if own.scalar.is_int else i1
    return expr.const(number, type)


def _value_and_type(a: Any, b: Any) -> tuple[Any, Attribute]:
    """Tells a value from a dtype, since TVM's functions take them in either order."""
    is_numpy_value = hasattr(a, "item") and not isinstance(a, type)
    if isinstance(a, Expr | int | float) or is_numpy_value:
        return a, to_type(b)
    return b, to_type(a)


@deferrable
def cast(value: Any, dtype: Any) -> Any:
    """Converts a value to another type. Ints wrap, and a float saturates as it becomes an int."""
    return conversions.cast(*_value_and_type(value, dtype))


@deferrable
def reinterpret(dtype: Any, value: Any) -> Any:
    """Returns the bits of a value as another type of the same width."""
    value, type = _value_and_type(dtype, value)
    return build_op(tir.ReinterpretOp, type, in_own_type(value))


@deferrable
def broadcast(value: Any, lanes: int) -> Any:
    """Returns a vector with the value in every lane."""
    return Expr(in_own_type(value).broadcast(lanes).value)


@deferrable
def ramp(base: Any, stride: Any, lanes: int) -> Any:
    """Returns the vector whose lane i is base + i · stride."""
    type = number_type(base, stride).type
    return build_op(tir.RampOp, with_lanes(type, lanes), convert(base, type), convert(stride, type))


def _relane(op: type[Operation], lanes: Callable[[int], int]) -> Function:
    """Returns the function for an op on vectors, given how it changes the number of lanes."""

    def function(*operands: Any) -> Expr:
        vectors = [x for x in operands if isinstance(x, Expr)]  # TVM passes the type first.
        type = with_lanes(element_type(vectors[0].type), lanes(vectors[0].lanes or 1))
        return build_op(op, type, *vectors)

    return _for_op(op, function)


vectorlow = _relane(tir.VectorLowOp, lambda n: n // 2)
vectorhigh = _relane(tir.VectorHighOp, lambda n: n // 2)
vectorcombine = _relane(tir.VectorCombineOp, lambda n: 2 * n)


def _require_bool(cond: Any, function: str) -> None:
    if not number_type_of(cond).scalar.is_bool:
        raise TypeError(f"the condition of {function} must be a bool, got {describe(cond)}")


@deferrable
def select(cond: Any, a: Any, b: Any) -> Any:
    """Returns a where `cond` holds and b elsewhere, lane by lane. Both are evaluated."""
    _require_bool(cond, "select")
    type = common_type(cond, a, b) if lanes_of(number_type_of(cond).type) else common_type(a, b)
    mask = convert(cond, with_element(type.type, i1))
    return in_type(type, lambda x, y: expr.select(mask, x, y), a, b)


def guarded(cond: Any, a: Callable[[], Any], b: Callable[[], Any]) -> Any:
    """Emits `if_then_else` from functions that emit its arms, so that only one of them runs."""
    _require_bool(cond, "if_then_else")
    if is_constant_number(cond):
        return a() if cond else b()
    if lanes_of(number_type_of(cond).type):
        raise TypeError(f"the condition of if_then_else must be a scalar bool, got {cond.dtype}")
    return choose(materialise(cond), [a, b], join_promoting)


class _Guarded(Term):
    """An `if_then_else` in an index expression, whose arms are emitted inside the branch."""

    def __init__(self, *operands: Any):
        self.operands = operands
        sample = dry_run(lambda stand_in: self._sample(*map_terms(stand_in, operands)))
        super().__init__(sample.type, isinstance(sample, Weak), operands, eager=False)

    def _sample(self, cond: Any, a: Any, b: Any) -> Expr:
        guarded(cond, lambda: a, lambda: b)
        return select(cond, a, b)

    def emit(self, scope: Scope) -> Any:
        cond, a, b = self.operands

        def arm(x: Any) -> Expr:
            return convert(scope.inner().value(x), self.type)

        result = guarded(scope.value(cond), lambda: arm(a), lambda: arm(b))
        return Type(self.type, self.weak).mark(result)

    def __str__(self) -> str:
        return f"if_then_else({', '.join(map(str, self.operands))})"


def if_then_else(cond: Any, a: Any, b: Any) -> Any:
    """Returns a if the bool `cond` holds, and otherwise b. Only that one is evaluated.

    In a rule, Python has evaluated both before this is called, so there it is `select`.
    """
    return select(cond, a, b) if is_emitting() else _Guarded(cond, a, b)
