"""Bounds the ints that are loaded from a constant tensor, such as a table of indices."""

from typing import Any

from xdsl.ir import SSAValue

from ....dialects import tir
from ....dialects.types import scalar_of
from ..polynomial import Interval

_MAX_ELEMENTS = 1 << 20
"""The largest tensor that is searched. A larger one holds weights, and not indices."""


def interval_of_table(tensor: SSAValue) -> Interval | None:
    """Returns the least and the greatest element of a tensor of ints, if they are known."""
    if not (isinstance(op := tensor.owner, tir.TensorConstantOp) and scalar_of(tensor.type).is_int):
        return None
    elements: Any = op.value
    if not 0 < len(elements) <= _MAX_ELEMENTS:
        return None
    values = elements.get_values()
    return Interval(min(values), max(values))
