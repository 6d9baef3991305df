"""The table of lowerings."""

from collections.abc import Callable
from typing import Any, TypeVar

Lowering = Callable[[Any], Any]
"""Emits what stands for an op, and gives an `Expr` for each result, or `NotImplemented`.

It refuses an op by raising `VerifyException`.
"""

L = TypeVar("L", bound=Lowering)

LOWERINGS: dict[str, Lowering] = {}


def lowers(*names: str) -> Callable[[L], L]:
    """Registers a lowering for ops, or for a whole dialect."""

    def register(lowering: L) -> L:
        LOWERINGS.update(dict.fromkeys(names, lowering))
        return lowering

    return register
