"""NumPy's reductions over all the elements of an array."""

from typing import Any

import numpy as np

from ...dialects.expr import Expr, emit_assert
from ..builtins.reductions import over_elements
from ..values.conversions import cast
from ..values.promotion import to_index
from .operands import as_array
from .registry import implements


@implements(np.sum, method="sum")
def _sum(a: Any) -> Expr:
    return over_elements("sum", as_array(a))


@implements(np.max, method="max")
def _max(a: Any) -> Expr:
    return _extreme("max", a)


@implements(np.min, method="min")
def _min(a: Any) -> Expr:
    return _extreme("min", a)


def _extreme(kind: str, a: Any) -> Expr:
    emit_assert(to_index(as_array(a).size) > 0, "ValueError", f"an empty array has no {kind}")
    return cast(over_elements(kind, a), a.dtype)
