"""Python's operators on run-time values, as NumPy 2 defines them.

Ints wrap here, as NumPy's and tir's do. `integers.py` is for those that do not.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from xdsl.dialects.builtin import f32, f64, i1, i8

from ...dialects import tir
from ...dialects.builder import loop
from ...dialects.expr import Expr, apply, const, emit_assert, select
from ...dialects.scalars import BY_DTYPE
from ...dialects.types import index, lanes_of
from .comparisons import comparison
from .promotion import (
    BOOL,
    INT,
    Number,
    Type,
    common_type,
    convert,
    describe,
    is_constant_number,
    number_type_of,
    with_scalar,
)

Function = Callable[..., Any]


class Operator(NamedTuple):
    """One of Python's operators: how it is written, and the function that emits it."""

    symbol: str
    emit: Function


def in_type(type: Type, formula: Function, *operands: Number) -> Expr:
    """Converts the operands to `type`, applies `formula`, and returns a number of that type."""
    return type.mark(formula(*(convert(x, type.storage) for x in operands)))


def number_type(*operands: Number) -> Type:
    """Returns the common type of the operands, or an int type if that is bool."""
    type = common_type(*operands)
    return with_scalar(type, index if type.weak else i8) if type.scalar.is_bool else type


def float_type(*operands: Number) -> Type:
    """Returns the common type, or if that is no float, the one that NumPy's `exp` would use."""
    type = common_type(*operands)
    if type.scalar.is_float:
        return type
    size = max(own.scalar.size for own in map(number_type_of, operands) if own.weak == type.weak)
    if type.weak or (type.scalar.is_int and type.scalar.size == 8):
        size = 8
    return with_scalar(type, BY_DTYPE[f"float{min(64, 16 * size)}"].type)


def _arithmetic(formula: Function, on_bools: Function | None) -> Function:
    """Returns an operator that applies `formula`, or `on_bools` if all operands are NumPy bools."""

    def function(*operands: Number) -> Expr:
        type = common_type(*operands)
        if not type.scalar.is_bool or type.weak:
            return in_type(number_type(*operands), formula, *operands)
        if on_bools is None:
            raise TypeError("NumPy's bools cannot be subtracted or negated; use ^ or ~")
        return in_type(type, on_bools, *operands)

    return function


def _bitwise(formula: Function) -> Function:
    return lambda *operands: in_type(common_type(*operands), formula, *operands)


def _on_numbers(formula: Function) -> Function:
    return lambda *operands: in_type(number_type(*operands), formula, *operands)


def _true_divide(a: Number, b: Number) -> Expr:
    type = common_type(a, b)
    return in_type(type if type.scalar.is_float else with_scalar(type, f64), operator.truediv, a, b)


def _signed_zero(like: Expr) -> Expr:
    """Emits a zero with the sign of `like`."""
    bits = like.reinterpret(BY_DTYPE[f"int{like.scalar.bits}"].type)
    return select(bits < 0, const(-0.0, like.type), 0.0)


def _float_divmod(a: Expr, b: Expr) -> tuple[Expr, Expr]:
    """Emits the floored quotient and the remainder of two floats.

    The remainder is exact. The quotient is taken from it, so that the two always agree.
    """
    if a.scalar.bits < 32:
        quotient, remainder = _float_divmod(a.cast(f32), b.cast(f32))
        return quotient.cast(a.type), remainder.cast(a.type)
    rest = apply(tir.ModOp, a, b)
    overshoots = (rest != 0) & ((rest < 0) != (b < 0))
    whole = (a - rest) / b - overshoots.cast(a.type)
    nearest = apply(tir.FloorOp, whole)
    nearest = select(whole - nearest > 0.5, nearest + 1, nearest)
    quotient = select(b == 0, a / b, select(whole == 0, _signed_zero(a / b), nearest))
    return quotient, select(rest == 0, _signed_zero(b), select(overshoots, rest + b, rest))


def _floor_divide(a: Expr, b: Expr) -> Expr:
    return _float_divmod(a, b)[0] if a.scalar.is_float else a // b


def _modulo(a: Expr, b: Expr) -> Expr:
    return _float_divmod(a, b)[1] if a.scalar.is_float else a % b


def _int_power(base: Expr, exponent: Expr) -> Expr:
    """Emits exponentiation by squaring, with one iteration for each bit of the exponent."""
    if exponent.scalar.is_signed and exponent.lanes is None:
        emit_assert(
            exponent >= 0, "ValueError", "an int cannot be raised to the power {}", exponent
        )

    def take_a_bit(_: Expr, total: Expr, square: Expr, bits: Expr) -> list[Expr]:
        return [select(bits & 1 != 0, total * square, total), square * square, bits >> 1]

    return loop(0, base.scalar.bits, 1, [const(1, base.type), base, exponent], take_a_bit)[0]


def _power(a: Any, b: Any) -> Expr:
    type = number_type(a, b)
    if type.weak and is_constant_number(b) and b < 0:
        type = float_type(a, b)  # Python's ints give a float, where NumPy's raise.
    if is_constant_number(b) and b == 2:
        return in_type(type, lambda x: x * x, a)
    if type.scalar.is_float:
        return in_type(type, lambda x, y: apply(tir.PowOp, x, y), a, b)
    return in_type(type, _int_power, a, b)


def truth(x: Number) -> Expr:
    """Evaluates `bool(x)` for a scalar."""
    if lanes_of(number_type_of(x).type):
        raise TypeError(f"{describe(x)} has no single truth value; use T.select")
    return BOOL.mark(convert(x, i1))


def _invert(x: Number) -> Expr:
    return in_type(INT if number_type_of(x) == BOOL else number_type_of(x), operator.invert, x)


OPERATORS: dict[Function, Operator] = {
    operator.add: Operator("+", _arithmetic(operator.add, operator.or_)),
    operator.sub: Operator("-", _arithmetic(operator.sub, None)),
    operator.mul: Operator("*", _arithmetic(operator.mul, operator.and_)),
    operator.truediv: Operator("/", _true_divide),
    operator.floordiv: Operator("//", _on_numbers(_floor_divide)),
    operator.mod: Operator("%", _on_numbers(_modulo)),
    operator.pow: Operator("**", _power),
    operator.lshift: Operator("<<", _on_numbers(operator.lshift)),
    operator.rshift: Operator(">>", _on_numbers(operator.rshift)),
    operator.and_: Operator("&", _bitwise(operator.and_)),
    operator.or_: Operator("|", _bitwise(operator.or_)),
    operator.xor: Operator("^", _bitwise(operator.xor)),
    operator.eq: Operator("==", comparison(operator.eq)),
    operator.ne: Operator("!=", comparison(operator.ne)),
    operator.lt: Operator("<", comparison(operator.lt)),
    operator.le: Operator("<=", comparison(operator.le)),
    operator.gt: Operator(">", comparison(operator.gt)),
    operator.ge: Operator(">=", comparison(operator.ge)),
    operator.neg: Operator("-", _arithmetic(operator.neg, None)),
    operator.pos: Operator("+", _on_numbers(lambda x: x)),
    operator.invert: Operator("~", _invert),
    operator.abs: Operator("abs", _arithmetic(operator.abs, lambda x: x)),
}
"""The operator for each function of the module `operator` that run-time values support."""
