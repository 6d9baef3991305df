"""Lowers arith and math on ints that `widths.py` has widened, to give the narrow ints' results.

    arith.divui %a, %b : i4   =>   wrap((a & 15) / (b & 15)),  in i8

Most ops are repeated in the wider type, on operands that are extended as the op reads them. The
result is then wrapped to its own width.
"""

from collections.abc import Callable
from typing import Any

from xdsl.ir import Operation

from ....dialects.builder import exprs
from ....dialects.expr import Expr, maximum, minimum
from ....dialects.types import is_value
from ...utils.building import owner_of
from ..raise_to_tir import as_signed, as_unsigned, truncated
from .conversion import copy_of
from .table import lowers
from .widths import WIDTHS, true_width, wrapped

Formula = Callable[..., Expr | list[Expr]]
"""A function from an op and its extended operands to its results, which need not be wrapped."""

View = Callable[[Expr, int], Expr]


def _unsigned(x: Expr, bits: int) -> Expr:
    return x if x.scalar.is_bool else wrapped(as_unsigned(x), bits).cast(x.type)


def _repeat(op: Operation, *operands: Expr) -> list[Expr]:
    results = copy_of(op, operands, op.result_types)
    del owner_of(results[0]).attributes[WIDTHS]
    return results


def _convert(view: Callable[[Expr], Expr]) -> Formula:
    """Returns a cast between ints, which may now have one type."""
    return lambda op, x: truncated(view(x), op.results[0].type)


def _saturate(is_signed: bool) -> Formula:
    def formula(op: Operation, x: Expr) -> Expr:
        limit = 1 << (true_width(op, -1) - is_signed)
        return maximum(minimum(x.cast(op.results[0].type), limit - 1), -limit * is_signed)

    return formula


def _leading_zeros(op: Operation, x: Expr) -> Expr:
    return _repeat(op, x)[0] - (x.scalar.bits - true_width(op, 0))


def _trailing_zeros(op: Operation, x: Expr) -> Expr:
    return minimum(_repeat(op, x)[0], true_width(op, 0))


def _add_with_carry(op: Operation, a: Expr, b: Expr) -> list[Expr]:
    total = a + b
    return [total, total >> true_width(op, 0) != 0]


def _full_product(op: Operation, a: Expr, b: Expr) -> list[Expr]:
    (low, high), bits = _repeat(op, a, b), true_width(op, 0)
    return [low, high << (low.scalar.bits - bits) | (as_unsigned(low) >> bits).cast(low.type)]


_FORMULAS: dict[str, tuple[View, Formula]] = {
    **dict.fromkeys(
        ("arith.divui", "arith.remui", "arith.ceildivui", "arith.shrui", "arith.uitofp"),
        (_unsigned, _repeat),
    ),
    "arith.index_castui": (_unsigned, _repeat),
    "arith.extui": (_unsigned, _convert(as_unsigned)),
    "arith.extsi": (wrapped, _convert(as_signed)),
    "arith.trunci": (wrapped, _convert(as_signed)),
    "arith.fptosi": (wrapped, _saturate(is_signed=True)),
    "arith.fptoui": (wrapped, _saturate(is_signed=False)),
    "arith.addui_extended": (_unsigned, _add_with_carry),
    "arith.mului_extended": (_unsigned, _full_product),
    "arith.mulsi_extended": (wrapped, _full_product),
    "math.ctpop": (_unsigned, _repeat),
    "math.ctlz": (_unsigned, _leading_zeros),
    "math.cttz": (_unsigned, _trailing_zeros),
}
"""The ops that differ from the rest. Extending by the sign keeps the unsigned order too, so
comparisons are not among them."""


@lowers("arith", "math", on=is_value)
def _on_odd_ints(op: Operation) -> Any:
    if WIDTHS not in op.attributes or not all(map(is_value, (*op.operand_types, *op.result_types))):
        return NotImplemented
    view, formula = _FORMULAS.get(op.name, (wrapped, _repeat))
    operands = [
        x if x.scalar.is_float else view(x, true_width(op, position))
        for position, x in enumerate(exprs(op.operands))
    ]
    outcome = formula(op, *operands)
    results = [outcome] if isinstance(outcome, Expr) else outcome
    return [wrapped(x, true_width(op, i)) for i, x in enumerate(results, len(operands))]
