"""The table that says how each op converts. A device's table overrides some of its rows."""

from collections.abc import Callable, MutableMapping
from typing import TypeVar

from xdsl.ir import Operation

from .context import Conversion

Table = MutableMapping[str, Conversion]
"""Conversions by the name of their op."""

C = TypeVar("C", bound=Conversion)

CONVERSIONS: Table = {}


def converts(*ops: type[Operation] | str, table: Table = CONVERSIONS) -> Callable[[C], C]:
    """Registers a conversion. An op is given by name where its dialect is slow to import."""

    def register(conversion: C) -> C:
        for op in ops:
            table[op if isinstance(op, str) else op.name] = conversion
        return conversion

    return register
