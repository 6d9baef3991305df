"""Index simplification and loop splitting: takes divisions by constants out of indices.

    for a: for b in 0..64: x[(64·a + b) // 512, (64·a + b) % 512]   =>   x[a // 8, 64·(a % 8) + b]
    for i in 0..64·n: x[i // 64, i % 64]   =>   for a in 0..n: for b in 0..64: x[a, b]

Reshapes and fused loops then walk along rows. Both rewrites rest on one identity. If g divides c,
and 0 ≤ r < g, then

    (g·q + r) // c = q // (c / g)      and      (g·q + r) % c = g·(q % (c / g)) + r.

The range analysis proves the bounds of r. A loop is split, by strip-mining, only so that the new
inner induction variable can serve as r, and its iterations keep their order. Divisors that are not
constant are left to `split-flat-loops`.
"""

from dataclasses import dataclass
from math import gcd
from typing import NamedTuple

from xdsl.dialects.builtin import i64
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.builder import for_each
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
from ..utils import remarks
from ..utils.building import before, inline, replace
from .loop_pass import LoopPass

QUOTIENTS = (tir.FloorDivOp, tir.DivOp)
REMAINDERS = (tir.FloorModOp, tir.ModOp)

_MAX_ROUNDS = 6
"""The most rounds to run. Each round resolves one level of nested divisions."""

SHORTEST_ROW = 8
"""The shortest row into which a loop is split. A shorter one leaves most of a vector empty."""


class _Decomposition(NamedTuple):
    """A dividend written as unit · whole + rest, where 0 ≤ rest < unit."""

    unit: int
    whole: Polynomial
    rest: Polynomial


@dataclass(frozen=True)
class ResolveDivisions(LoopPass):
    """Simplifies quotients and remainders by the ranges of indices, and splits fused loops."""

    name = "resolve-divisions"

    def may_apply(self, function: Operation) -> bool:
        return any(transformable_loops(function)) and any(map(_divisor_of, function.walk()))

    def transform(self, function: Operation) -> bool:
        return repeat_to_fixpoint(lambda: _resolve_once(function), _MAX_ROUNDS)


def _divisor_of(op: Operation) -> int | None:
    """Returns the divisor if `op` divides an index or an i64 by a constant above 1."""
    if isinstance(op, QUOTIENTS + REMAINDERS) and op.result.type in (index, i64):
        divisor = constant_int(op.b) or 0
        return divisor if divisor > 1 else None
    return None


def _resolve_once(function: Operation) -> bool:
    """Resolves the divisions that it can, or else splits loops. Returns whether it did either."""
    ranges = Ranges()
    solved: dict[Operation, _Decomposition] = {}
    row_lengths: dict[tir.ForOp, int] = {}
    for op in ranges.walk(function):
        if (divisor := _divisor_of(op)) is None or not ranges.loops:
            continue
        dividend, innermost = ranges[op.operands[0]], ranges.loops[-1].op
        floors = isinstance(op, tir.FloorDivOp | tir.FloorModOp) or ranges.proves(dividend)
        if not floors or not all(is_transformable(loop.op) for loop in ranges.loops):
            continue
        if (parts := _decompose(ranges, dividend, divisor)) is not None:
            solved[op] = parts
        elif isinstance(innermost, tir.ForOp) and _walks_whole_rows(
            ranges, innermost, dividend, divisor
        ):
            row_lengths[innermost] = min(divisor, row_lengths.get(innermost, divisor))
    # Nothing is erased yet, since a polynomial may refer to the result of another division.
    for op, parts in solved.items():
        with before(op):
            op.results[0].replace_all_uses_with(
                _emit_resolved(op, parts).cast(op.results[0].type).value
            )
    if not solved:
        for loop, length in row_lengths.items():
            _split_into_rows(loop, length)
    changed = bool(solved or row_lengths)
    if changed:
        simplify_function(function)
    return changed


def _divide_terms(x: Polynomial, unit: int) -> tuple[Polynomial, Polynomial]:
    """Returns q and r such that x = unit · q + r, where q takes every term that it can."""
    terms = x.terms.items()
    whole = Polynomial((m, c // unit) for m, c in terms if c % unit == 0 or not m)
    return whole, x - whole * unit


def _decompose(ranges: Ranges, dividend: Polynomial, divisor: int) -> _Decomposition | None:
    """Returns the decomposition with the largest unit that divides the divisor, if any."""
    units = {divisor, *(gcd(divisor, c) for c in dividend.terms.values())} - {1}
    for unit in sorted(units, reverse=True):
        whole, rest = _divide_terms(dividend, unit)
        if ranges.proves(rest, Polynomial.of(unit - 1) - rest):
            return _Decomposition(unit, whole, rest)
    return None


def _emit_resolved(op: Operation, parts: _Decomposition) -> Expr:
    """Emits the quotient or the remainder that `op` computes, by the module's identity."""
    whole, left = emit_polynomial(parts.whole), (_divisor_of(op) or 1) // parts.unit
    if isinstance(op, QUOTIENTS):
        return whole if left == 1 else whole // left
    rest = emit_polynomial(parts.rest)
    return rest if left == 1 else whole % left * parts.unit + rest


def _walks_whole_rows(ranges: Ranges, loop: tir.ForOp, dividend: Polynomial, length: int) -> bool:
    """Returns whether the dividend runs through whole rows of this length as the loop runs."""
    if length < SHORTEST_ROW or kind_of(loop) is not None or has_loops(loop):
        return False
    ((counter, begin, end),) = loop.ranges()
    multiples = dividend - ranges[counter], ranges[begin], ranges[end]
    return all(c % length == 0 for x in multiples for c in x.terms.values())


def _split_into_rows(loop: tir.ForOp, length: int) -> None:
    """Strip-mines a loop whose bounds are multiples of `length`."""
    remarks.applied(loop, "split", f"into rows of {length}, whose indices need no division")
    begin, end = map(Expr, loop.operands)
    with before(loop), for_each(begin // length, end // length) as row, for_each(0, length) as i:
        inline(body_of(loop), [row * length + i])
    replace(loop)
