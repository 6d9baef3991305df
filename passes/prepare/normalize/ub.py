"""Lowers `ub.poison` to zero, so that every engine computes the same thing from it."""

from xdsl.ir import Operation

from ....dialects.expr import Expr, const
from ....dialects.types import is_value
from .table import lowers


@lowers("ub.poison")
def _poison(op: Operation) -> Expr:
    type = op.results[0].type
    return const(False, type) if is_value(type) else NotImplemented
