"""Strength reduction of math ops: cheaper instructions where they give the very same bits.

    exp(v)   =>   if every |v| < 44: exp(v) {tir.ordinary}, which has no special cases, else exp(v)
    q_multiply_shift(x, y, 31, −8)   =>   (high half of x·y + 2^6) >> 7
    v / broadcast(d)   =>   if nothing is huge or tiny: v · (1/d), corrected by two fmas

The float ops are versioned on a run-time test of their operands. One test serves all the lanes, and
it pays only on vectors of several registers, so scalars and shorter vectors are left alone.
"""

import operator
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp, UnitAttr, f32, f64, i32, i64
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import branch, exprs
from ...dialects.expr import Expr, apply, fma, maximum, minimum
from ...dialects.scalars import BY_TYPE
from ...dialects.tir.constant import constant_int, constant_value
from ...dialects.types import ui32, ui64
from ..analysis.signatures import functions
from ..utils.base_pass import Pass
from ..utils.building import before, owner_of, replace
from ..utils.marks import ORDINARY
from ..utils.vectors import any_lane, check_vector_bits, fold_halves
from .formulas import ORDINARY_OPERANDS

_ORDINARY_X, _ORDINARY_D = 70, 40
"""If x and d are within 2^±70 and 2^±40, then x / d and its remainder are normal numbers."""


@dataclass(frozen=True)
class ShortenMath(Pass):
    """Gives exponentials, logarithms, `div` and `q_multiply_shift` a form for usual operands."""

    name = "shorten-math"

    vector_bits: int = 256
    has_fma: bool = False

    def __post_init__(self) -> None:
        check_vector_bits(self.vector_bits)

    def run(self, module: ModuleOp) -> None:
        # These forms suit a CPU, so the kernels of a device module are left alone.
        for op in [op for function in functions(module).values() for op in function.walk()]:
            if type(op) in ORDINARY_OPERANDS or isinstance(op, tir.DivOp | tir.QMultiplyShiftOp):
                with before(op):
                    result = self._shorten(op, *exprs(op.operands))
                if result is not None:
                    replace(op, [result])

    def _shorten(self, op: Operation, x: Expr, *others: Expr) -> Expr | None:
        """Emits the cheaper form of `op`, or returns None if it has none for these operands."""
        if isinstance(op, tir.QMultiplyShiftOp):
            y, q, s = others
            return _requantise(x, y, _uniform_int(q.value), _uniform_int(s.value))
        native, lanes = self.vector_bits // x.scalar.bits, x.lanes or 1
        if x.scalar.type not in (f32, f64) or lanes < 2 * native or lanes.bit_count() != 1:
            return None
        if isinstance(op, tir.DivOp):
            return _divide(x, others[0], native) if self.has_fma and x.scalar.type == f32 else None
        return None if ORDINARY in op.attributes else _version(type(op), x, native)


def _version(op: type[Operation], x: Expr, native: int) -> Expr:
    """Emits `op` twice: as it is, and with a mark for when every lane of x is ordinary."""
    word, mask = ORDINARY_OPERANDS[op](x)
    is_ordinary = ~any_lane(fold_halves(word, native, operator.or_) & mask != 0)

    def ordinary() -> Expr:
        result = apply(op, x)
        owner_of(result).attributes[ORDINARY] = UnitAttr()
        return result

    return branch(apply(tir.LikelyOp, is_ordinary), ordinary, lambda: apply(op, x))


def _divide(x: Expr, divisor: Expr, native: int) -> Expr | None:
    """Divides by a broadcast scalar d by multiplying by 1/d, or returns None for other divisors.

    Markstein's correction rounds x · (1/d) as x/d, if no step overflows or underflows. See
    Brisebarre, Muller and Raina, "Accelerating correctly rounded floating-point division when the
    divisor is known in advance", 2004.
    """
    if not isinstance(source := divisor.value.owner, tir.BroadcastOp):
        return None
    d, size = Expr(source.x), x.reinterpret(ui32) << 1
    low, high = (BY_TYPE[f32].to_bits(2.0**n) << 1 for n in (-_ORDINARY_X, _ORDINARY_X))
    # A zero is ordinary. Subtracting 1 wraps it to the largest size, so it does not count as tiny.
    tiny = fold_halves(size - 1, native, minimum) < low
    ordinary = ~any_lane(tiny | (fold_halves(size, native, maximum) > high))
    ordinary &= (d >= 2.0**-_ORDINARY_D) & (d <= 2.0**_ORDINARY_D)
    reciprocal = (1 / d).broadcast(x.lanes)

    def multiply() -> list[Expr]:
        quotient = x * reciprocal
        return [fma(-fma(quotient, divisor, -x), reciprocal, quotient)]

    return branch(ordinary, multiply, lambda: [x / divisor])[0]


def _uniform_int(value: SSAValue) -> int | None:
    """Returns the constant int that every lane of `value` holds, if there is one."""
    lanes = constant_value(value)
    if isinstance(lanes, tuple):
        return int(lanes[0]) if len(set(lanes)) == 1 else None
    return constant_int(value)


def _requantise(x: Expr, y: Expr, q: int | None, s: int | None) -> Expr | None:
    """Emits `q_multiply_shift` for a constant shift to the right, or returns None for any other."""
    if q is None or s is None:
        return None
    right = q - s
    if not 1 <= right <= 62:
        return None
    product = x.cast(i64) * y.cast(i64)
    if right <= 32:  # The bits that are kept do not depend on how the shift fills.
        return ((product + (1 << (right - 1))).cast(ui64) >> right).cast(i32)
    # The half lies in the high word, so the low word cannot carry into it.
    high = (product.cast(ui64) >> 32).cast(i32)
    return (high + (1 << (right - 33))) >> (right - 32)
