"""A cache for functions of one immutable object, such as a type, which is slow to hash."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")

_CAPACITY = 256
"""The most results that are kept for a function. Then they are all forgotten."""

_tables: list[dict[int, Any]] = []


def cached_by_identity(function: Callable[[_Key], _Result]) -> Callable[[_Key], _Result]:
    """Remembers a function's results by the address of its argument."""
    known: dict[int, tuple[_Result, _Key]] = {}  # While a key is kept, no other has its address.
    _tables.append(known)

    @wraps(function)
    def cached(key: _Key) -> _Result:
        if (entry := known.get(id(key))) is None:
            if len(known) >= _CAPACITY:
                known.clear()
            entry = known[id(key)] = function(key), key
        return entry[0]

    return cached


def forget_results() -> None:
    """Empties every such cache, since an argument that one keeps may be a large constant."""
    for known in _tables:
        known.clear()
