"""Takes divisions by constants out of indices, so that reshapes and fused loops walk along rows.

    for a: for b in 0..64: x[(64·a + b) // 512, (64·a + b) % 512]   =>   x[a // 8, 64·(a % 8) + b]
    for i in 0..64·n: x[i // 64, i % 64]   =>   for a in 0..n: for b in 0..64: x[a, b]

Both rest on one identity. If g divides c, and 0 ≤ r < g, then

    (g·q + r) // c = q // (c / g)      and      (g·q + r) % c = g·(q % (c / g)) + r.

The range analysis proves the bounds of r. A loop is split only to make an r of its counter, and
keeps the order of its iterations. Divisors that are not constant are left alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd
from typing import NamedTuple

from xdsl.dialects.builtin import i64
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.expr import Expr
from ...dialects.tir.constant import constant_int
from ...dialects.types import index
from ..analysis.nests import (
    body_of,
    has_loops,
    is_transformable,
    kind_of,
    repeat_to_fixpoint,
    transformable_loops,
)
from ..analysis.polynomial import Polynomial, emit_polynomial
from ..analysis.ranges import Ranges
from ..cleanup.hoisting import simplify_function
from ..utils.building import before, for_each, inline, replace
from .loop_pass import LoopPass

_QUOTIENTS = (tir.FloorDivOp, tir.DivOp)
_REMAINDERS = (tir.FloorModOp, tir.ModOp)

_MAX_ROUNDS = 6
"""Each resolves one level of divisions that are nested in one another."""

_SHORTEST_ROW = 8
"""A loop is not split into rows that would leave most of a vector empty."""


class _Parts(NamedTuple):
    """A dividend as unit · whole + rest, where 0 ≤ rest < unit."""

    unit: int
    whole: Polynomial
    rest: Polynomial


@dataclass(frozen=True)
class ResolveDivisions(LoopPass):
    """Simplifies quotients and remainders by the ranges of counters, and splits fused loops."""

    name = "resolve-divisions"

    def may_apply(self, function: Operation) -> bool:
        return any(transformable_loops(function)) and any(map(_divisor_of, function.walk()))

    def transform(self, function: Operation) -> bool:
        return repeat_to_fixpoint(lambda: _resolve_once(function), _MAX_ROUNDS)


def _divisor_of(op: Operation) -> int | None:
    if isinstance(op, _QUOTIENTS + _REMAINDERS) and op.result.type in (index, i64):
        divisor = constant_int(op.b) or 0
        return divisor if divisor > 1 else None
    return None


def _resolve_once(function: Operation) -> bool:
    ranges, solved, rows = Ranges(), dict[Operation, _Parts](), dict[tir.ForOp, int]()
    for op in ranges.walk(function):
        if (divisor := _divisor_of(op)) is None or not ranges.loops:
            continue
        dividend, innermost = ranges[op.operands[0]], ranges.loops[-1].op
        floors = isinstance(op, tir.FloorDivOp | tir.FloorModOp) or ranges.proves(dividend)
        if not floors or not all(is_transformable(loop.op) for loop in ranges.loops):
            continue
        if (parts := next(_partings(ranges, dividend, divisor), None)) is not None:
            solved[op] = parts
        elif isinstance(innermost, tir.ForOp) and _is_fused(ranges, innermost, dividend, divisor):
            rows[innermost] = min(divisor, rows.get(innermost, divisor))
    # Nothing is erased yet, since a polynomial may stand on the result of another division.
    for op, parts in solved.items():
        with before(op):
            op.results[0].replace_all_uses_with(_emit(op, parts).cast(op.results[0].type).value)
    for loop, length in rows.items() if not solved else ():
        _split(loop, length)
    if solved or rows:
        simplify_function(function)
    return bool(solved or rows)


def _in_units(x: Polynomial, unit: int) -> tuple[Polynomial, Polynomial]:
    """q and r such that x = unit · q + r, where q takes every term that it can."""
    terms = x.terms.items()
    whole = Polynomial((m, c // unit) for m, c in terms if c % unit == 0 or not m)
    return whole, x - whole * unit


def _partings(ranges: Ranges, dividend: Polynomial, divisor: int) -> Iterator[_Parts]:
    """Those whose unit divides the divisor, from the largest unit down."""
    units = {divisor, *(gcd(divisor, c) for c in dividend.terms.values())} - {1}
    for unit in sorted(units, reverse=True):
        whole, rest = _in_units(dividend, unit)
        if ranges.proves(rest, Polynomial.of(unit - 1) - rest):
            yield _Parts(unit, whole, rest)


def _emit(op: Operation, parts: _Parts) -> Expr:
    whole, left = emit_polynomial(parts.whole), (_divisor_of(op) or 1) // parts.unit
    if isinstance(op, _QUOTIENTS):
        return whole if left == 1 else whole // left
    rest = emit_polynomial(parts.rest)
    return rest if left == 1 else whole % left * parts.unit + rest


def _is_fused(ranges: Ranges, loop: tir.ForOp, dividend: Polynomial, length: int) -> bool:
    """Whether the loop runs through whole rows of this length, as the dividend counts them."""
    if length < _SHORTEST_ROW or kind_of(loop) is not None or has_loops(loop):
        return False
    ((counter, begin, end),) = loop.ranges()
    multiples = dividend - ranges[counter], ranges[begin], ranges[end]
    return all(c % length == 0 for x in multiples for c in x.terms.values())


def _split(loop: tir.ForOp, length: int) -> None:
    begin, end = map(Expr, loop.operands)
    with before(loop), for_each(begin // length, end // length) as row, for_each(0, length) as i:
        inline(body_of(loop), [row * length + i])
    replace(loop)
