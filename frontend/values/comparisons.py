"""Comparisons of numbers of any two types.

Two ints compare exactly, and so do two Python numbers. Any other pair is first promoted, as in
NumPy, which may round.
"""

import math
from collections.abc import Callable
from typing import Any

from xdsl.dialects.builtin import f64, i1, i64

from ...dialects.expr import Expr, const, select
from ...dialects.scalars import BY_TYPE, SCALARS, Scalar
from ...dialects.types import ui64, with_element
from .promotion import (
    Held,
    Number,
    Type,
    as_int,
    common_type,
    convert,
    holders_of,
    number_type_of,
    with_scalar,
)

Test = Callable[[Any, Any], Any]
"""One of Python's six comparison functions, such as `operator.lt`."""


def comparison(test: Test) -> Callable[[Any, Any], Expr]:
    """Returns the function that emits `test` on numbers of any types."""

    def compare(a: Number, b: Number) -> Expr:
        common = common_type(a, b)
        a, b = _beside_a_bool(a, b), _beside_a_bool(b, a)
        if common.weak or not any(number_type_of(x).scalar.is_float for x in (a, b)):
            outcome = _compare_exactly(test, a, b, common)
        else:
            outcome = test(convert(a, common.type), convert(b, common.type))
        return with_scalar(common, i1).mark(outcome)

    return compare


def _beside_a_bool(x: Number, other: Number) -> Number:
    """Returns `x`, after a check that it fits int64 if it is a Python int beside a NumPy bool.

    NumPy compares a Python int of any size with its ints, but converts it to compare with a bool.
    """
    beside = number_type_of(other)
    may_be_wide = number_type_of(x).is_python_int and BY_TYPE[i64] not in holders_of(x)
    if may_be_wide and beside.scalar.is_bool and not beside.weak:
        return convert(x, i64)
    return x


def _shared_holder(a: Number, b: Number) -> Scalar | None:
    """Returns a type that holds both numbers, or None.

    It prefers one that an operand is already in, and then the narrowest int.
    """
    shared = holders_of(a) & holders_of(b)
    present = [x.scalar for kind in (Held, Expr) for x in (a, b) if isinstance(x, kind)]
    ordered = sorted(SCALARS, key=lambda scalar: (scalar.is_float, scalar.bits))
    return next((scalar for scalar in (*present, *ordered) if scalar in shared), None)


def _compare_exactly(test: Test, a: Number, b: Number, common: Type) -> Expr:
    """Compares the mathematical values of two numbers, with no rounding or wrapping."""
    if (holder := _shared_holder(a, b)) is not None:
        type = with_element(common.type, holder.type)
        return test(convert(a, type), convert(b, type))

    def mirrored(x: Any, y: Any) -> Any:
        return test(y, x)

    if common.weak and common.scalar.is_float:
        is_first = number_type_of(a).scalar.is_int
        return _int_with_float(test, a, b) if is_first else _int_with_float(mirrored, b, a)
    for x, outcome in ((a, test), (b, mirrored)):
        if not holders_of(x):  # It is a constant that lies beyond every int of 64 bits.
            return const(outcome(x, 0), with_element(common.type, i1))
    if BY_TYPE[i64] in holders_of(a):
        return _signed_with_unsigned(test, a, b, common)
    return _signed_with_unsigned(mirrored, b, a, common)


def _signed_with_unsigned(test: Test, signed: Number, unsigned: Number, common: Type) -> Expr:
    x = convert(signed, with_element(common.type, i64))
    y = convert(unsigned, with_element(common.type, ui64))
    return select(x < 0, test(-1, 0), test(x.cast(ui64), y))


def _int_with_float(test: Test, whole: Any, real: Any) -> Expr:
    """Compares a Python int with a Python float.

    Rounding the int to a double keeps the order, unless that makes the two equal. Only then are
    they compared as ints.
    """
    y = convert(real, f64)
    if not isinstance(whole, Expr):
        if abs(whole) < 2**1023:
            near = float(whole)
        elif whole > 0:
            near = math.inf
        else:
            near = -math.inf
        return select(y == near, test(whole, near), test(near, y))
    x = as_int(whole)
    near, is_beyond = x.cast(f64), y >= float(x.scalar.highest)
    return select(near == y, select(is_beyond, test(0, 1), test(x, y.cast(x.type))), test(near, y))
