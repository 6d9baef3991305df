"""The operators of ints that never wrap: Python's own, and exact ones.

    a * b   =>   assert mul_fits(a, b);  a * b

Each returns its mathematical result in 64 bits, or raises `OverflowError`. `masks.py` drops the
checks whose results are masked at once, and `remove-proved-checks` those that cannot fail.
"""

import operator
from collections.abc import Callable
from typing import Any

from xdsl.dialects.builtin import f64, i1
from xdsl.ir import Attribute, Operation

from ...dialects import tir
from ...dialects.builder import repeat_while
from ...dialects.expr import Expr, apply, const, emit_assert, predicate, select
from ...dialects.scalars import BY_TYPE
from ...dialects.types import index, ui64
from .joins import choose
from .masks import needs_a_sign, require_unless_masked
from .promotion import (
    FLOAT,
    Number,
    Type,
    as_int,
    convert,
    holders_of,
    in_range,
    is_constant_number,
    number_type_of,
)

CheckedOperator = Callable[..., Expr]
"""A function that takes the type of the result and then the operands, and emits an operator."""

_SIGNED, _UNSIGNED, _DOUBLE = BY_TYPE[index], BY_TYPE[ui64], BY_TYPE[f64]

_MAX_EXPANDED_POWER = 8
"""The highest constant exponent for which a power becomes a chain of products."""


def _wrapped(x: Any, storage: Attribute) -> Expr:
    """Returns the low 64 bits of an int or a bool, as a value of `storage`."""
    if is_constant_number(x):
        return const(BY_TYPE[storage].wrap(int(x)), storage)
    return as_int(x).cast(storage)


def _operand(x: Any, storage: Attribute) -> Expr:
    """Converts an operand to `storage`, with a check that it fits."""
    target = BY_TYPE[storage]
    if is_constant_number(x) and not target.lowest <= int(x) <= target.highest:
        require_unless_masked(const(False, i1), f"the int {x} is out of bounds for {target.dtype}")
    elif not is_constant_number(x) and target not in holders_of(x):
        x = as_int(x)
        if (fits := in_range(x, target)) is not None:
            require_unless_masked(fits, f"the int {{}} is out of bounds for {target.dtype}", x)
    return _wrapped(x, storage)


def _overflow_message(formula: str, storage: Attribute) -> str:
    return f"{formula} is out of bounds for {BY_TYPE[storage].dtype}; a NumPy int would wrap"


def _checked(sign: str, op: type[Operation], fits: type[Operation]) -> Callable[[Expr, Expr], Expr]:
    """Returns a function that emits `op` behind the overflow test `fits`."""

    def checked(a: Expr, b: Expr) -> Expr:
        require_unless_masked(
            predicate(fits, a, b), _overflow_message(f"{{}} {sign} {{}}", a.type), a, b
        )
        return apply(op, a, b)

    return checked


add = _checked("+", tir.AddOp, tir.AddFitsOp)
subtract = _checked("-", tir.SubOp, tir.SubFitsOp)
multiply = _checked("*", tir.MulOp, tir.MulFitsOp)


def _in_storage(formula: Callable[..., Expr]) -> CheckedOperator:
    """Returns the operator that applies `formula` in the result's storage type."""
    return lambda type, *xs: type.mark(formula(*(_operand(x, type.storage) for x in xs)))


def _negate(x: Expr) -> Expr:
    return subtract(const(0, x.type), x)


def _storage_for(type: Type, *operands: Any) -> Attribute:
    """Returns the type to compute in, for an operator whose result is no larger than its operands.

    That is uint64 if an operand may pass 2⁶³.
    """
    if any(is_constant_number(x) and x < 0 for x in operands):
        return type.storage
    holders = [holders_of(x) for x in operands]
    return ui64 if any(_UNSIGNED in x and _SIGNED not in x for x in holders) else type.storage


def _in_either_storage(formula: Callable[..., Expr]) -> CheckedOperator:
    """Returns the operator that applies `formula` in int64 or in uint64, as the operands need.

    If one may be negative and the other may pass 2⁶³, it chooses at run time.
    """

    def function(type: Type, *operands: Number) -> Any:
        def computed_in(storage: Attribute) -> Expr:
            return type.mark(formula(*(_operand(x, storage) for x in operands)))

        storage = _storage_for(type, *operands)
        signed = [x for x in operands if isinstance(x, Expr) and _UNSIGNED not in holders_of(x)]
        if storage == type.storage or not signed:
            return computed_in(storage)
        arms = [lambda: computed_in(index), lambda: computed_in(ui64)]
        return choose(needs_a_sign(as_int(signed[0])), arms)

    return function


def absolute(x: Expr) -> Expr:
    """Emits `abs(x)`, with a check that the result fits."""
    if x.scalar.is_signed:
        emit_assert(x > x.scalar.lowest, "OverflowError", _overflow_message("abs({})", x.type), x)
    return abs(x)


def _invert(type: Type, x: Number) -> Expr:
    if not type.weak and not type.scalar.is_signed:
        return type.mark(~convert(x, type.type))  # NumPy's result depends on the width.
    return type.mark(~_operand(x, index))


def _and(type: Type, a: Any, b: Any) -> Expr:
    """Emits `a & b`.

    If one operand cannot be negative, only the low 64 bits of the other matter.
    """
    masks = [holders for holders in map(holders_of, (a, b)) if _UNSIGNED in holders]
    if not masks or not type.weak or any(is_constant_number(x) and x < 0 for x in (a, b)):
        return _in_storage(operator.and_)(type, a, b)
    storage = index if any(_SIGNED in holders for holders in masks) else ui64
    return type.mark(_wrapped(a, storage) & _wrapped(b, storage))


def _require_divisor(type: Type, a: Any, b: Any) -> None:
    """Checks a division by zero, which has no exact result and so goes as it does in CPython.

    Python's ints raise. NumPy's give 0, as tir's do, but only if the dividend fits their type.
    """
    if is_constant_number(b) and b:
        return
    if type.weak:
        emit_assert(convert(b, i1), "ZeroDivisionError", "division by zero")
    elif number_type_of(a).is_python_int and type.scalar not in holders_of(a):
        x = as_int(a) if isinstance(a, Expr) else _operand(a, _storage_for(type, a))
        if (fits := in_range(x, type.scalar)) is not None:
            message = f"the int {{}} is out of bounds for {type.scalar.dtype}"
            emit_assert(fits | convert(b, i1), "OverflowError", message, x)


def _floor_divide(type: Type, a: Any, b: Any) -> Expr:
    def formula(x: Expr, y: Expr) -> Expr:
        if x.scalar.is_signed and not (is_constant_number(b) and b != -1):
            fits = (x > x.scalar.lowest) | (y != -1)
            emit_assert(fits, "OverflowError", _overflow_message("{} // {}", x.type), x, y)
        return x // y

    _require_divisor(type, a, b)
    return _in_either_storage(formula)(type, a, b)


def _modulo(type: Type, a: Any, b: Any) -> Expr:
    if is_constant_number(b) and type.weak and b in (2**63, 2**64):
        return _and(type, a, int(b) - 1)
    _require_divisor(type, a, b)
    return _in_either_storage(operator.mod)(type, a, b)


def _shift_count(n: Any, storage: Attribute) -> Expr:
    """Converts the count of a shift, with a check that it is not negative."""
    if is_constant_number(n) and n >= 0:
        return const(min(int(n), 64), storage)
    if _UNSIGNED not in holders_of(n):
        emit_assert(_operand(n, index) >= 0, "ValueError", "negative shift count")
    return _wrapped(n, storage)


def _shift_left(type: Type, a: Number, b: Number) -> Expr:
    x = _operand(a, type.storage)
    n = _shift_count(b, x.type)
    require_unless_masked((x << n) >> n == x, _overflow_message("{} << {}", x.type), x, n)
    return type.mark(x << n)


def _shift_right(type: Type, a: Number, b: Number) -> Expr:
    x = _operand(a, _storage_for(type, a))
    return type.mark(x >> _shift_count(b, x.type))


def _power(type: Type, a: Any, b: Any) -> Expr:
    """Emits `a ** b` as a chain of products, or else as a loop of exponentiation by squaring."""
    base = _operand(a, type.storage)
    if is_constant_number(b) and 0 <= b <= _MAX_EXPANDED_POWER:
        result = base if b else const(1, base.type)
        for _ in range(int(b) - 1):
            result = multiply(result, base)
        return type.mark(result)
    if _UNSIGNED not in holders_of(b):
        given = _operand(b, index)
        emit_assert(given >= 0, "ValueError", "an int cannot be raised to the power {}", given)
    exponent, message = _wrapped(b, ui64), _overflow_message("{} ** {}", base.type)

    def times(x: Expr, y: Expr, is_needed: Expr) -> Expr:
        fits = predicate(tir.MulFitsOp, x, y)
        emit_assert(fits | ~is_needed, "OverflowError", message, base, exponent)
        return select(is_needed, x * y, x)

    def take_a_bit(total: Expr, square: Expr, bits: Expr) -> list[Expr]:
        return [times(total, square, bits & 1 != 0), times(square, square, bits > 1), bits >> 1]

    initial = [const(1, base.type), base, exponent]
    return type.mark(repeat_while(initial, lambda total, square, bits: bits != 0, take_a_bit)[0])


def true_divide(type: Type, a: Any, b: Any) -> Expr:
    """Emits the quotient of two Python ints, which Python rounds only once."""
    _require_divisor(type, a, b)

    def in_doubles() -> Expr:
        return convert(a, f64) / convert(b, f64)

    large = [x for x in (a, b) if _DOUBLE not in holders_of(x)]
    if not large or (is_constant_number(b) and abs(b).bit_count() == 1):
        return FLOAT.mark(in_doubles())
    x, y = (_operand(n, _storage_for(type, n)) for n in (a, b))
    are_small = apply(tir.LikelyOp, _fits_a_double(x) & _fits_a_double(y))
    return FLOAT.mark(choose(are_small, [in_doubles, lambda: _long_division(x, y)]))


def _fits_a_double(x: Expr) -> Expr:
    """Emits a test that a double holds the int `x` exactly."""
    return (x >= -(2**53)) & (x <= 2**53) if x.scalar.is_signed else x <= 2**53


def _long_division(a: Expr, b: Expr) -> Expr:
    """Finds 55 bits of the quotient, and sets the last if any remainder is left, to round once."""
    dividend, divisor = abs(a).cast(ui64), abs(b).cast(ui64)

    def is_short(quotient: Expr, remainder: Expr, scale: Expr) -> Expr:
        return (quotient < 2**54) & (remainder != 0)

    def find_a_bit(quotient: Expr, remainder: Expr, scale: Expr) -> list[Expr]:
        bit = remainder >= divisor - remainder
        return [quotient * 2 + bit.cast(ui64), remainder * 2 - select(bit, divisor, 0), scale / 2]

    initial = [dividend // divisor, dividend % divisor, const(1.0, f64)]
    quotient, remainder, scale = repeat_while(initial, is_short, find_a_bit)
    size = (quotient | (remainder != 0).cast(ui64)).cast(f64) * scale
    return select((a < 0) != (b < 0), -size, size)


CHECKED_OPERATORS: dict[Callable[..., Any], CheckedOperator] = {
    operator.add: _in_storage(add),
    operator.sub: _in_storage(subtract),
    operator.mul: _in_storage(multiply),
    operator.floordiv: _floor_divide,
    operator.mod: _modulo,
    operator.pow: _power,
    operator.lshift: _shift_left,
    operator.rshift: _shift_right,
    operator.and_: _and,
    operator.or_: _in_either_storage(operator.or_),
    operator.xor: _in_either_storage(operator.xor),
    operator.neg: _in_storage(_negate),
    operator.pos: _in_either_storage(lambda x: x),
    operator.invert: _invert,
    operator.abs: _in_either_storage(absolute),
}
"""The implementation of each function of `operator`, for ints that never wrap."""
