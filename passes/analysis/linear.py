"""Decodes an integer op as a sum of products of its operands, for every analysis of ints.

    a + b   =>   a + b         a * 4    =>   4·a         -a       =>   −a
    a - b   =>   a − b         a << 2   =>   4·a         cast a   =>   a
    a * b   =>   a·b

All but the product of two unknowns are linear forms. An analysis evaluates the formula in its own
domain, such as polynomials or strides, and so no analysis knows a spelling that another does not.

A formula is in unbounded integers, and the op's result is its value *wrapped* to the op's type. An
analysis must therefore do one of two things:

- Keep exact values, and take the formula for the result only where it is shown to fit the type.
- Keep values modulo 2^bits, and give up on a formula that `extends` its operand. As i8,
  127 + 1 is congruent to 128, but its cast to i32 is −128.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xdsl.ir import SSAValue

from ...dialects import tir
from ...dialects.scalars import BY_TYPE
from ...dialects.tir.constant import constant_int
from .polynomial import Polynomial

_DECODED = (tir.AddOp, tir.SubOp, tir.MulOp, tir.NegOp, tir.ShiftLeftOp, tir.CastOp)


class Term(NamedTuple):
    """A constant times the product of some operands, none of which is a constant."""

    coefficient: int
    factors: tuple[SSAValue, ...]


class Formula(NamedTuple):
    """The sum of terms that an op would give if it could not wrap."""

    terms: Sequence[Term]
    extends: bool = False
    """Whether the op is a cast to a wider type, which needs more than its operand's residue."""

    def unwrapped(self, value_of: Callable[[SSAValue], Polynomial]) -> Polynomial:
        """Evaluates the formula, given a polynomial for each operand."""
        total = Polynomial.of(0)
        for coefficient, factors in self.terms:
            product = Polynomial.of(coefficient)
            for factor in factors:
                product *= value_of(factor)
            total += product
        return total

    def as_affine(self) -> tuple[int, SSAValue, int] | None:
        """Returns a, x and b if the formula is a·x + b for a single operand x."""
        unknowns = [term for term in self.terms if term.factors]
        if len(unknowns) != 1 or len(unknowns[0].factors) != 1:
            return None
        scale, (x,) = unknowns[0]
        return scale, x, sum(term.coefficient for term in self.terms if not term.factors)


def is_int(value: SSAValue) -> bool:
    """Returns whether `value` is a scalar int. A bool is not."""
    scalar = BY_TYPE.get(value.type)
    return scalar is not None and scalar.is_int


def wrap_signed(number: int, bits: int) -> int:
    """Returns the signed int of this width that is congruent to `number`."""
    half = 1 << (bits - 1)
    return (number + half) % (2 * half) - half


def decode(
    op: object, constant_of: Callable[[SSAValue], int | None] = constant_int
) -> Formula | None:
    """Returns the formula of an op that gives a scalar int, or None if it has none.

    An analysis that knows more constants than the IR spells out can pass its own `constant_of`.
    """
    if not isinstance(op, _DECODED) or not is_int(op.result):
        return None
    bits = BY_TYPE[op.result.type].bits

    def term(coefficient: int, *operands: SSAValue) -> Term:
        factors: list[SSAValue] = []
        for operand in operands:
            if (number := constant_of(operand)) is None:
                factors.append(operand)
            else:
                coefficient *= number
        return Term(coefficient, tuple(factors))

    match op:
        case tir.AddOp():
            return Formula([term(1, op.a), term(1, op.b)])
        case tir.SubOp():
            return Formula([term(1, op.a), term(-1, op.b)])
        case tir.MulOp():
            return Formula([term(1, op.a, op.b)])
        case tir.NegOp():
            return Formula([term(-1, op.x)])
        case tir.ShiftLeftOp():
            count = constant_of(op.b)
            if count is None or not 0 <= count < bits:
                return None
            return Formula([term(2**count, op.a)])
        case tir.CastOp():
            source = BY_TYPE[op.x.type]
            if source.is_float:
                return None
            return Formula([term(1, op.x)], extends=source.bits < bits)
