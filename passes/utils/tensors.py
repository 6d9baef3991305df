"""Emits ops on tensors that are known not to fail."""

from collections.abc import Sequence

from xdsl.dialects.builtin import UnitAttr

from ...dialects.builder import Index
from ...dialects.expr import Expr
from ...dialects.tensor_builder import element_at
from .building import owner_of
from .marks import CHECKED


def checked(x: Expr) -> Expr:
    """Marks the op that defines x as one that cannot fail, and returns x."""
    owner_of(x).attributes[CHECKED] = UnitAttr()
    return x


def read(tensor: Expr, position: Sequence[Index]) -> Expr:
    """Emits a load from a position that is known to be in bounds."""
    return checked(element_at(tensor, position))
