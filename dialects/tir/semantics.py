"""What each value op computes, as a plain function on Python numbers.

The interpreter and the constant folder use these. Rules and lowering must not, because their
agreement with this module is evidence only while the two share no code.

A meaning gives the mathematical result for one lane. `lane_function` then fits it to the result's
type: ints wrap, and floats round. Arithmetic on narrow floats is done in doubles; for + − × / and
sqrt, rounding twice like that is the same as rounding once.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from xdsl.ir import Attribute, Operation

from ..literals import Value
from ..scalars import BY_TYPE, Number, Scalar
from ..types import handle, is_value, lanes_of, scalar_of, ui64
from . import arithmetic, bits, conversions, logic
from . import lanes as lane_ops
from . import math as math_ops

INF, NAN = math.inf, math.nan


def _divide(a: int, b: int) -> int:
    return 0 if b == 0 else math.trunc(Fraction(a, b))


def _divide_floats(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(INF, b)


def _minimum(a: float, b: float) -> float:
    if math.isnan(a) or math.isnan(b):
        return a + b  # The sum is a NaN too.
    return min(a, b, key=_with_signed_zero)


def _maximum(a: float, b: float) -> float:
    if math.isnan(a) or math.isnan(b):
        return a + b  # The sum is a NaN too.
    return max(a, b, key=_with_signed_zero)


def _with_signed_zero(x: float) -> tuple[float, float]:
    """Returns a sort key under which −0 comes before +0."""
    return x, math.copysign(1, x)


def _fma(a: float, b: float, c: float) -> float | Fraction:
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    # A fraction has no signed zero. Float arithmetic gives the right one, and is then exact too.
    return exact if exact != 0 else a * b + c


def _q_multiply_shift(x: int, y: int, q: int, s: int) -> int:
    # The product has 63 bits, so beyond ±128 places the low 32 bits are all zero either way.
    scale = Fraction(2) ** max(-128, min(128, s - q))
    return math.floor(x * y * scale + Fraction(1, 2))


def _to_integer(direction: Callable[[float], int]) -> Callable[[float], float]:
    """Returns a rounding function that keeps the sign of a zero, infinities and NaNs."""
    return lambda x: math.copysign(direction(x), x) if math.isfinite(x) else x


def _total(function: Callable[..., float]) -> Callable[..., float]:
    """Makes a function return NaN or infinity, as in C99, where Python's would raise."""

    def total(*operands: float) -> float:
        try:
            return function(*operands)
        except ValueError:
            return NAN
        except OverflowError:
            return INF

    return total


def _logarithm(function: Callable[[float], float]) -> Callable[[float], float]:
    return _total(lambda x: function(x) if x else -INF)


def _pow(x: float, y: float) -> float:
    magnitude = INF if x == 0 and y < 0 else _total(math.pow)(abs(x), y)
    if math.isnan(y):
        return 1.0 if x == 1 else NAN
    if abs(y) % 2 == 1:  # An odd power keeps the sign.
        return math.copysign(magnitude, x)
    is_fractional = math.isfinite(y) and y % 1 != 0
    return NAN if is_fractional and -INF < x < 0 else magnitude


def _cbrt(x: float) -> float:
    if x == 0 or not math.isfinite(x):
        return x
    # C's cube root may be several places out, so one exact step of Newton's method follows it.
    root = Fraction(math.cbrt(x))
    return float((2 * root + Fraction(x) / root**2) / 3)


@cache
def _half_pi() -> Fraction:
    """Returns π/2 to 1,200 bits, by the series of Bailey, Borwein and Plouffe."""
    one, parts = 1 << 1220, ((4, 1), (-2, 4), (-1, 5), (-1, 6))
    terms = (a * (one >> 4 * k) // (8 * k + b) for k in range(305) for a, b in parts)
    return Fraction(sum(terms), 2 * one)


def _quarter_turns(x: float) -> tuple[int, float]:
    """Returns n and r with x = n·π/2 + r, since C's functions may lose digits in a huge angle."""
    if not 2**20 < abs(x) < INF:
        return 0, x
    n = round(Fraction(x) / _half_pi())
    return n, float(Fraction(x) - n * _half_pi())


def _sine(n: int, r: float) -> float:
    return (math.cos(r) if n & 1 else math.sin(r)) * (-1 if n & 2 else 1)


def _cosine(x: float) -> float:
    n, r = _quarter_turns(x)
    return _sine(n + 1, r)


def _tangent(x: float) -> float:
    n, r = _quarter_turns(x)
    return -1 / math.tan(r) if n & 1 else math.tan(r)


def _sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(-x)) if x >= 0 else math.exp(x) / (1 + math.exp(x))


Meanings = dict[type[Operation], Callable[..., Any]]

_ON_ANY: Meanings = {
    arithmetic.AddOp: operator.add,
    arithmetic.SubOp: operator.sub,
    arithmetic.MulOp: operator.mul,
    arithmetic.NegOp: operator.neg,
    arithmetic.AbsOp: abs,
    logic.EqOp: operator.eq,
    logic.NeOp: operator.ne,
    logic.LtOp: operator.lt,
    logic.LeOp: operator.le,
    logic.GtOp: operator.gt,
    logic.GeOp: operator.ge,
}

_ON_INTS: Meanings = _ON_ANY | {
    arithmetic.DivOp: _divide,
    arithmetic.ModOp: lambda a, b: 0 if b == 0 else a - b * _divide(a, b),
    arithmetic.FloorDivOp: lambda a, b: 0 if b == 0 else a // b,
    arithmetic.FloorModOp: lambda a, b: 0 if b == 0 else a % b,
    arithmetic.MinOp: min,
    arithmetic.MaxOp: max,
    bits.BitwiseAndOp: operator.and_,
    bits.BitwiseOrOp: operator.or_,
    bits.BitwiseXorOp: operator.xor,
    bits.BitwiseNotOp: lambda x: ~int(x),
    bits.ShiftLeftOp: lambda a, n: a << (n if 0 <= n < 64 else 64),
    bits.ShiftRightOp: lambda a, n: a >> (n if 0 <= n < 64 else 64),
    arithmetic.QMultiplyShiftOp: _q_multiply_shift,
    bits.LargeUIntImmOp: lambda low, high: high * 2**32 + low,
    logic.LikelyOp: lambda cond: cond,
}

_ON_FLOATS: Meanings = _ON_ANY | {
    arithmetic.DivOp: _divide_floats,
    arithmetic.ModOp: _total(math.fmod),
    math_ops.FmodOp: _total(math.fmod),
    arithmetic.MinOp: _minimum,
    arithmetic.MaxOp: _maximum,
    arithmetic.FmaOp: _fma,
    logic.IsNanOp: math.isnan,
    math_ops.FloorOp: _to_integer(math.floor),
    math_ops.CeilOp: _to_integer(math.ceil),
    math_ops.TruncOp: _to_integer(math.trunc),
    math_ops.RoundOp: _to_integer(round),
    math_ops.SqrtOp: _total(math.sqrt),
    math_ops.RsqrtOp: _total(lambda x: _divide_floats(1, math.sqrt(x))),
    math_ops.ExpOp: _total(math.exp),
    math_ops.Exp2Op: _total(math.exp2),
    math_ops.Expm1Op: _total(math.expm1),
    math_ops.LogOp: _logarithm(math.log),
    math_ops.Log2Op: _logarithm(math.log2),
    math_ops.Log10Op: _logarithm(math.log10),
    math_ops.Log1pOp: _total(lambda x: -INF if x == -1 else math.log1p(x)),
    math_ops.PowOp: _pow,
    math_ops.CbrtOp: _cbrt,
    math_ops.HypotOp: _total(math.hypot),
    math_ops.SinOp: _total(lambda x: _sine(*_quarter_turns(x))),
    math_ops.CosOp: _total(_cosine),
    math_ops.TanOp: _total(_tangent),
    math_ops.AsinOp: _total(math.asin),
    math_ops.AcosOp: _total(math.acos),
    math_ops.AtanOp: math.atan,
    math_ops.Atan2Op: math.atan2,
    math_ops.SinhOp: lambda x: math.copysign(_total(math.sinh)(x), x),
    math_ops.CoshOp: _total(math.cosh),
    math_ops.TanhOp: math.tanh,
    math_ops.AsinhOp: math.asinh,
    math_ops.AcoshOp: _total(math.acosh),
    math_ops.AtanhOp: _total(lambda x: x * INF if abs(x) == 1 else math.atanh(x)),
    math_ops.SigmoidOp: _sigmoid,
    math_ops.ErfOp: math.erf,
}


_MUST_FIT: Meanings = {
    logic.AddFitsOp: operator.add,
    logic.SubFitsOp: operator.sub,
    logic.MulFitsOp: operator.mul,
}
"""Maps each test for overflow to the arithmetic that it tests."""


def cast(x: Number, target: Scalar) -> Number:
    """Returns `x` converted to the type `target`, as `tir.cast` converts one lane."""
    if target.is_bool:
        return x != 0
    if target.is_float:
        return target.round(x if isinstance(x, float) else Fraction(x))
    if isinstance(x, float):
        return 0 if math.isnan(x) else math.trunc(max(target.lowest, min(target.highest, x)))
    return target.wrap(x)


def lane_function(op: type[Operation], operand: Scalar, result: Scalar) -> Callable[..., Number]:
    """Returns the function that an op which works lane by lane applies to one lane."""
    if op is conversions.CastOp:
        return lambda x: cast(x, result)
    if op is bits.PopcountOp:
        return lambda x: operand.to_bits(x).bit_count()
    if op in _MUST_FIT:
        return lambda a, b: operand.lowest <= _MUST_FIT[op](a, b) <= operand.highest
    exact = (_ON_FLOATS if operand.is_float else _ON_INTS)[op]
    fit = result.round if result.is_float else result.wrap
    return lambda *operands: fit(exact(*operands))


def _reinterpret(x: Value, source: Attribute, target: Attribute) -> Value:
    have, want = (BY_TYPE[ui64] if t == handle else scalar_of(t) for t in (source, target))
    lanes = x if isinstance(x, tuple) else (x,)
    pattern = sum(have.to_bits(lane) << (i * have.bits) for i, lane in enumerate(lanes))
    if (count := lanes_of(target)) is None:
        return want.from_bits(pattern)
    return tuple(want.from_bits((pattern >> (i * want.bits)) % 2**want.bits) for i in range(count))


def _ramp(base: Number, stride: Number, scalar: Scalar, lanes: int) -> Value:
    add, multiply = (
        lane_function(op, scalar, scalar) for op in (arithmetic.AddOp, arithmetic.MulOp)
    )
    return tuple(add(base, multiply(cast(i, scalar), stride)) for i in range(lanes))


def _dot_add(total: Sequence[int], a: Sequence[int], b: Sequence[int], scalar: Scalar) -> Value:
    products, group = list(map(operator.mul, a, b)), len(a) // len(total)
    return tuple(scalar.wrap(x + sum(products[i * group :][:group])) for i, x in enumerate(total))


def meaning(op: type[Operation], operand: Attribute, result: Attribute) -> Callable[..., Value]:
    """Returns the function that a `ValueOp` computes. `operand` is its first operand's type."""
    lanes = lanes_of(result) if is_value(result) else None
    count = lanes or 1
    match op:
        case conversions.ReinterpretOp:
            return lambda x: _reinterpret(x, operand, result)
        case conversions.BroadcastOp:
            return lambda x: (x,) * count
        case conversions.RampOp:
            return lambda base, stride: _ramp(base, stride, scalar_of(result), count)
        case conversions.VectorLowOp:
            return lambda x: x[:count]
        case conversions.VectorHighOp:
            return lambda x: x[count:]
        case conversions.VectorCombineOp:
            return operator.add
        case lane_ops.PermuteOp:
            return lambda x, positions: tuple(x[i % len(x)] for i in positions)
        case lane_ops.DotAddOp:
            return lambda total, a, b: _dot_add(total, a, b, scalar_of(result))
        case logic.SelectOp:
            return lanewise(lambda cond, a, b: a if cond else b, lanes)
        case _:
            return lanewise(lane_function(op, scalar_of(operand), scalar_of(result)), lanes)


def reduction_identity(kind: str, scalar: Scalar) -> Number:
    """Returns the result of a `tir.reduce` over an empty range."""
    return {"sum": cast(0, scalar), "max": scalar.lowest, "min": scalar.highest}[kind]


def lanewise(function: Callable[..., Number], lanes: int | None) -> Callable[..., Value]:
    """Returns `function` extended to vectors, or as it is if `lanes` is None."""
    return function if lanes is None else lambda *vectors: tuple(map(function, *vectors))
