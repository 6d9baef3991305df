"""The table of lowerings, which each dialect's module fills when it is first needed.

The table is keyed by an op's name rather than its class, for two reasons. The name tells which
module to load, so a program pays only for the dialects that it uses. And one op may be parsed as
either xDSL's class or that of `dialects/upstream/`. Ops that need different code are registered
separately, so that no lowering tests a name.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Lowering = Callable[[Any], Any]
"""A function that emits the replacement of an op, and returns an `Expr` for each result.

It returns `NotImplemented` to leave the op as it is, and raises `VerifyException` to refuse it.
"""


L = TypeVar("L", bound=Lowering)

LOWERINGS: dict[str, Lowering] = {}


def lowers(*names: str) -> Callable[[L], L]:
    """Registers a lowering for ops, or for a whole dialect."""

    def register(lowering: L) -> L:
        LOWERINGS.update(dict.fromkeys(names, lowering))
        return lowering

    return register
