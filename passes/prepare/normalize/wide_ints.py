"""Lowers the integer arithmetic of `arith` on scalars of 128 bits, each held as two words.

    arith.addi %a, %b : i128   =>   low = a.low + b.low;  high = a.high + b.high + (low < a.low)

Other ops on `i128`, and vectors or memrefs of it, are left for the diagnostics to report.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from xdsl.dialects.builtin import IntegerType, i64, i128
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.builder import loop
from ....dialects.expr import Expr, const, select
from ....dialects.types import is_scalar, number, ui64
from ..raise_to_tir import as_signed, as_unsigned, truncated
from .arith import high_half
from .conversion import converts_type, parts, whole
from .table import lowers
from .widths import true_width, wrapped


class Words(NamedTuple):
    """An `i128`, as two of `ui64`."""

    low: Expr
    high: Expr

    @classmethod
    def of(cls, x: SSAValue) -> "Words":
        return cls(*parts(x))

    def is_negative(self) -> Expr:
        return self.high.cast(i64) < 0


@converts_type(IntegerType)
def _as_words(type: IntegerType) -> list[Attribute] | None:
    return [ui64, ui64] if type == i128 else None


def _is_wide(type: Attribute) -> bool:
    return type == i128


def _constant(n: int) -> Words:
    return Words(const(n % 2**64, ui64), const((n >> 64) % 2**64, ui64))


def _select(cond: Expr, a: Words, b: Words) -> Words:
    return Words(select(cond, a.low, b.low), select(cond, a.high, b.high))


def _add(a: Words, b: Words) -> Words:
    low = a.low + b.low
    return Words(low, a.high + b.high + (low < a.low).cast(ui64))


def _subtract(a: Words, b: Words) -> Words:
    return Words(a.low - b.low, a.high - b.high - (a.low < b.low).cast(ui64))


def _multiply(a: Words, b: Words) -> Words:
    return Words(a.low * b.low, high_half(a.low, b.low) + a.low * b.high + a.high * b.low)


def _below(a: Words, b: Words) -> Expr:
    return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low))


def _less(a: Words, b: Words) -> Expr:
    return _below(Words(a.low, a.high ^ 2**63), Words(b.low, b.high ^ 2**63))


def _count(n: Words) -> Expr:
    return select((n.high == 0) & (n.low < 128), n.low, 128)


# A word that is shifted by 64 or more, or by a count that has wrapped below 0, is 0.
def _shift_left(a: Words, n: Expr) -> Words:
    return Words(a.low << n, a.high << n | a.low >> (64 - n) | a.low << (n - 64))


def _shift_right(a: Words, n: Expr) -> Words:
    return Words(a.low >> n | a.high << (64 - n) | a.high >> (n - 64), a.high >> n)


def _shift_right_signed(a: Words, n: Expr) -> Words:
    sign = -a.is_negative().cast(ui64)
    low, high = _shift_right(Words(a.low ^ sign, a.high ^ sign), n)
    return Words(low ^ sign, high ^ sign)


def _divide(a: Words, b: Words) -> tuple[Words, Words]:
    """Emits the unsigned quotient and remainder by long division, or zeros if b is 0."""

    def step(_: Expr, *words: Expr) -> list[Expr]:
        # The bits of the quotient take the place of those of the dividend, as these are used.
        digits, rest, one = Words(*words[:2]), Words(*words[2:]), const(1, ui64)
        low, high = _shift_left(rest, one)
        trial = Words(low | digits.high >> 63, high)
        fits = rest.is_negative() | ~_below(trial, b)
        low, high = _shift_left(digits, one)
        return [low | fits.cast(ui64), high, *_select(fits, _subtract(trial, b), trial)]

    words, by_zero = loop(0, 128, 1, [*a, *_constant(0)], step), (b.low | b.high) == 0
    words = [select(by_zero, 0, word) for word in words]
    return Words(*words[:2]), Words(*words[2:])


def _negated_if(cond: Expr, a: Words) -> Words:
    return _select(cond, _subtract(_constant(0), a), a)


def _divide_signed(a: Words, b: Words) -> tuple[Words, Words]:
    quotient, rest = _divide(_negated_if(a.is_negative(), a), _negated_if(b.is_negative(), b))
    differ = a.is_negative() ^ b.is_negative()
    return _negated_if(differ, quotient), _negated_if(a.is_negative(), rest)


_BINARY: dict[str, Callable[[Words, Words], Words]] = {
    "arith.addi": _add,
    "arith.subi": _subtract,
    "arith.muli": _multiply,
    "arith.divui": lambda a, b: _divide(a, b)[0],
    "arith.remui": lambda a, b: _divide(a, b)[1],
    "arith.divsi": lambda a, b: _divide_signed(a, b)[0],
    "arith.remsi": lambda a, b: _divide_signed(a, b)[1],
    "arith.andi": lambda a, b: Words(*map(operator.and_, a, b)),
    "arith.ori": lambda a, b: Words(*map(operator.or_, a, b)),
    "arith.xori": lambda a, b: Words(*map(operator.xor, a, b)),
    "arith.shli": lambda a, n: _shift_left(a, _count(n)),
    "arith.shrui": lambda a, n: _shift_right(a, _count(n)),
    "arith.shrsi": lambda a, n: _shift_right_signed(a, _count(n)),
    "arith.minsi": lambda a, b: _select(_less(a, b), a, b),
    "arith.maxsi": lambda a, b: _select(_less(a, b), b, a),
    "arith.minui": lambda a, b: _select(_below(a, b), a, b),
    "arith.maxui": lambda a, b: _select(_below(a, b), b, a),
}


@lowers(*_BINARY, on=_is_wide)
def _binary(op: Operation) -> Expr:
    return whole(i128, _BINARY[op.name](*map(Words.of, op.operands)))


@lowers("arith.constant", on=_is_wide)
def _literal(op: Any) -> Expr:
    return whole(i128, _constant(number(op.value)))


@lowers("arith.cmpi", on=_is_wide)
def _compare(op: Any) -> Expr:
    # MLIR numbers the predicates eq, ne, then slt, sle, sgt, sge, then ult, ule, ugt, uge.
    (a, b), predicate = map(Words.of, op.operands), number(op.predicate)
    if predicate < 2:
        equal = (a.low == b.low) & (a.high == b.high)
        return ~equal if predicate else equal
    less, order = _less if predicate < 6 else _below, (predicate - 2) % 4
    outcome = less(a, b) if order in (0, 3) else less(b, a)
    return ~outcome if order % 2 else outcome


def _convert(op: Operation, view: Callable[[Expr], Expr]) -> Expr:
    """Truncates to a narrower int, or extends one as `view` reads it."""
    (x,), (type,) = op.operands, op.result_types
    if not all(_is_wide(each) or is_scalar(each) for each in (x.type, type)):
        return NotImplemented
    if _is_wide(x.type):
        return wrapped(truncated(Words.of(x).low, type), true_width(op, -1))
    narrow = wrapped(view(Expr(x)), true_width(op, 0))
    return whole(i128, [narrow.cast(ui64), -(narrow < 0).cast(ui64)])


@lowers("arith.extsi", "arith.index_cast", "arith.trunci", on=_is_wide)
def _convert_signed(op: Operation) -> Expr:
    return _convert(op, as_signed)


@lowers("arith.extui", "arith.index_castui", on=_is_wide)
def _convert_unsigned(op: Operation) -> Expr:
    return _convert(op, as_unsigned)
