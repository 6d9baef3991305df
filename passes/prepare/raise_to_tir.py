"""Rewrites arith and math ops as tir ops, so that each later pass knows one vocabulary.

    arith.divui %a, %b : i32   =>   cast(div(cast(a, ui32), cast(b, ui32)), i32)

Where arith leaves a result undefined, the tir op's meaning holds. A float `add` or `mul` without
the `contract` flag is marked so that it is never fused. Ops on types that tir lacks are left alone.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import ModuleOp, UnitAttr, i1, i8
from xdsl.ir import Attribute, Operation

from ...dialects import tir
from ...dialects.expr import (
    Expr,
    apply,
    const,
    emit,
    isnan,
    maximum,
    minimum,
    select,
)
from ...dialects.math_functions import MATH_FUNCTIONS
from ...dialects.scalars import BY_DTYPE
from ...dialects.tir.constant import constant_value
from ...dialects.types import is_value, number, scalar_of, with_element
from ..rules.expansion import Call, ExpandByRules, Rule, rewrite_once
from ..rules.lower_intrin import allows_contraction
from ..utils.base_pass import Pass
from ..utils.marks import ANY_ORDER, STRICT

Raising = Callable[[Call], Expr]
"""A function that emits the tir ops for one arith or math op, and returns their result."""


def as_signed(x: Expr) -> Expr:
    """Reads a signless int as signed, so that a true i1 is −1. A float stays as it is."""
    return -x.cast(i8) if x.scalar.is_bool else x


def as_unsigned(x: Expr) -> Expr:
    """Reads a signless int as unsigned, so that a true i1 is 1."""
    return x.cast(BY_DTYPE[f"uint{max(8, x.scalar.bits)}"].type)


def truncated(x: Expr, type: Attribute) -> Expr:
    """Casts `x` to `type` as arith truncates, so that a bool gets the lowest bit of an int."""
    return (x & 1 if scalar_of(type).is_bool and not x.scalar.is_bool else x).cast(type)


def _same(x: Expr) -> Expr:
    return x


def _read_as(view: Callable[[Expr], Expr], formula: Callable[..., Expr] = _same) -> Raising:
    """Returns a raising that applies `formula` to the operands, each read through `view`."""
    return lambda call: truncated(formula(*map(view, call.args)), call.type)


def _op(op: type[Operation]) -> Callable[..., Expr]:
    return lambda *operands: apply(op, *operands)


def _unfused_unless_allowed(op: type[Operation]) -> Raising:
    """Returns a raising to `op` that forbids fusion, unless the arith op has `contract`."""

    def raising(call: Call) -> Expr:
        attributes = {} if allows_contraction(call.op) else {STRICT: UnitAttr()}
        if ANY_ORDER in call.op.attributes:
            attributes[ANY_ORDER] = UnitAttr()
        operands, types = call.op.operands, call.op.result_types
        return Expr(
            emit(op.create(operands=operands, result_types=types, attributes=attributes))[0]
        )

    return raising


def _ceiling_quotient(a: Expr, b: Expr) -> Expr:
    return a // b + (a % b != 0).cast(a.type)


def ignoring_nan(choose: Callable[[Expr, Expr], Expr]) -> Callable[[Expr, Expr], Expr]:
    """Returns a version of `minimum` or `maximum` that picks the other operand if one is NaN."""
    return lambda a, b: select(isnan(a), b, select(isnan(b), a, choose(a, b)))


def _predicate(call: Call) -> int:
    return number(call.op.properties["predicate"])  # pyright: ignore[reportArgumentType]


def _compare_ints(call: Call) -> Expr:
    # MLIR numbers the predicates eq, ne, then slt, sle, sgt, sge, then ult, ule, ugt, uge.
    predicate = _predicate(call)
    order = (operator.lt, operator.le, operator.gt, operator.ge)
    compare = (operator.eq, operator.ne, *order, *order)[predicate]
    view = as_signed if predicate < 6 else as_unsigned
    return compare(*map(view, call.args))


def _compare_floats(call: Call) -> Expr:
    a, b = call.args
    predicate = _predicate(call)
    # MLIR numbers these false, oeq, ogt, oge, olt, ole, one and ord.
    ordered: list[Callable[[], Any]] = [
        lambda: const(False, call.type),
        lambda: a == b,
        lambda: a > b,
        lambda: a >= b,
        lambda: a < b,
        lambda: a <= b,
        lambda: (a < b) | (a > b),
        lambda: ~(isnan(a) | isnan(b)),
    ]
    # Each of ueq, ugt, uge, ult, ule, une, uno and true negates an ordered comparison.
    opposite = {8: 6, 9: 5, 10: 4, 11: 3, 12: 2, 13: 1, 14: 7, 15: 0}
    return ~ordered[opposite[predicate]]() if predicate in opposite else ordered[predicate]()


def _constant(call: Call) -> Expr:
    value = constant_value(call.value)
    return call if value is None else Expr(emit(tir.ConstantOp.of(value, call.type))[0])


def _select(call: Call) -> Expr:
    cond, a, b = call.args
    return select(cond.broadcast(a.lanes) if cond.type == i1 else cond, a, b)


def _sign_bit(x: Expr) -> int:
    return 1 << (x.scalar.bits - 1)


def _bits(x: Expr) -> Expr:
    return x.reinterpret(f"uint{x.scalar.bits}")


def _copysign(x: Expr, y: Expr) -> Expr:
    return (_bits(abs(x)) | (_bits(y) & _sign_bit(y))).reinterpret(x.type)


def _is_normal(x: Expr) -> Expr:
    return (abs(x) < math.inf) & (_bits(abs(x)) >= 1 << (x.scalar.precision - 1))


def _leading_zeros(call: Call) -> Expr:
    """Copies the highest set bit into every bit below it, and counts the bits that stay clear."""
    x, width = as_unsigned(call.args[0]), call.scalar.bits
    for doubling in range(width.bit_length() - 1):
        x |= x >> (1 << doubling)
    return truncated(width - apply(tir.PopcountOp, x), call.type)


def _trailing_zeros(x: Expr) -> Expr:
    return ~x if x.scalar.is_bool else apply(tir.PopcountOp, ~x & (x - 1))


_TO_NEAREST_EVEN, _DOWNWARD, _UPWARD, _TOWARD_ZERO, _TO_NEAREST_AWAY = range(5)
"""MLIR's numbers for the rounding modes."""


def _narrow_float(call: Call) -> Expr:
    """Raises `arith.truncf`. Every rounding mode yields the nearest value or the one next to it."""
    (x,) = call.args
    attribute: Any = call.op.get_attr_or_prop("roundingmode")
    mode = _TO_NEAREST_EVEN if attribute is None else number(attribute)
    near = x.cast(call.type)
    if mode == _TO_NEAREST_EVEN:
        return near
    size, bits = abs(x), _bits(near)
    # These are the bits of x rounded towards zero. Adding 1 to them steps away from zero.
    inner = bits - (abs(near.cast(x.type)) > size).cast(bits.type)
    below, above = (abs(b.reinterpret(call.type).cast(x.type)) for b in (inner, inner + 1))
    outwards = {
        _DOWNWARD: lambda: x < 0,
        _UPWARD: lambda: x > 0,
        _TOWARD_ZERO: lambda: const(False, with_element(x.type, i1)),
        _TO_NEAREST_AWAY: lambda: (size - below >= above - size) | (bits != inner),
    }[mode]()
    return (inner + (outwards & (below < size)).cast(bits.type)).reinterpret(call.type)


_ON_SIGNED = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "divsi": operator.truediv,
    "remsi": _op(tir.ModOp),
    "floordivsi": operator.floordiv,
    "ceildivsi": _ceiling_quotient,
    "minsi": minimum,
    "maxsi": maximum,
    "shli": operator.lshift,
    "shrsi": operator.rshift,
    **dict.fromkeys(("extsi", "index_cast", "sitofp"), _same),
}
_ON_UNSIGNED = {
    "divui": operator.truediv,
    "remui": operator.mod,
    "ceildivui": _ceiling_quotient,
    "minui": minimum,
    "maxui": maximum,
    "shrui": operator.rshift,
    **dict.fromkeys(("extui", "index_castui", "uitofp"), _same),
}
_AS_THEY_ARE = {
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "subf": operator.sub,
    "divf": operator.truediv,
    "remf": _op(tir.FmodOp),
    "negf": operator.neg,
    "minimumf": minimum,
    "maximumf": maximum,
    "minnumf": ignoring_nan(minimum),
    "maxnumf": ignoring_nan(maximum),
    **dict.fromkeys(("trunci", "extf"), _same),
}
_MATH_FORMULAS = {
    "clampf": lambda x, low, high: maximum(minimum(x, high), low),
    "copysign": _copysign,
    "cttz": _trailing_zeros,
    "isfinite": lambda x: abs(x) < math.inf,
    "isinf": lambda x: abs(x) == math.inf,
    "isnan": isnan,
    "isnormal": _is_normal,
    "rsqrt": _op(tir.RsqrtOp),
}


def _float_to_int(view: Callable[[Expr], Expr]) -> Raising:
    """Returns a raising that converts a float to the result's type, as `view` reads that type."""

    def raising(call: Call) -> Expr:
        int_type = view(const(0, call.type)).type
        return truncated(call.args[0].cast(int_type), call.type)

    return raising


_RAISINGS: dict[str, Raising] = {
    **{f"arith.{name}": _read_as(as_signed, f) for name, f in _ON_SIGNED.items()},
    **{f"arith.{name}": _read_as(as_unsigned, f) for name, f in _ON_UNSIGNED.items()},
    **{f"arith.{name}": _read_as(_same, f) for name, f in _AS_THEY_ARE.items()},
    **{f"math.{name}": _read_as(_same, f) for name, f in _MATH_FORMULAS.items()},
    **{f.mlir_name: _read_as(_same, f.emit) for f in MATH_FUNCTIONS.values() if f.mlir_name},
    "math.absi": _read_as(as_signed, _op(tir.AbsOp)),
    "math.ctlz": _leading_zeros,
    "math.ctpop": _read_as(as_unsigned, _op(tir.PopcountOp)),
    "arith.addf": _unfused_unless_allowed(tir.AddOp),
    "arith.mulf": _unfused_unless_allowed(tir.MulOp),
    "arith.bitcast": lambda call: call.args[0].reinterpret(call.type),
    "arith.cmpi": _compare_ints,
    "arith.cmpf": _compare_floats,
    "arith.constant": _constant,
    "arith.fptosi": _float_to_int(as_signed),
    "arith.fptoui": _float_to_int(as_unsigned),
    "arith.select": _select,
    "arith.truncf": _narrow_float,
}
"""The raising of each op, by the op's name.

Keys that are classes would load xDSL's arith and math dialects for every program, and would miss
the ops that are parsed as a class of `dialects/upstream/`.
"""

_RULES = {name: [Rule(name, raising, built_in=True)] for name, raising in _RAISINGS.items()}


def _lookup(op: Operation) -> Sequence[Rule]:
    rules = _RULES.get(op.name, ())
    return rules if rules and all(map(is_value, (*op.operand_types, *op.result_types))) else ()


@dataclass(frozen=True)
class RaiseToTir(Pass):
    """Rewrites arith and math ops as tir ops."""

    name = "raise-to-tir"

    def run(self, module: ModuleOp) -> None:
        rewrite_once(module, ExpandByRules(_lookup))
