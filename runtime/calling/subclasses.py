"""Refuses a value whose class changes what its base class means.

Compiled code sees only the elements of an array or a tuple. It would ignore a mask, a unit or a
matrix's own `*`, and so give another answer than Python does.
"""

from functools import lru_cache
from typing import Any

import numpy as np

_PLAIN_ARRAYS = (np.memmap, np.recarray)
"""These subclasses override indexing, but only to choose the class of its result."""

_BOOKKEEPING = frozenset(
    {
        *("__new__", "__init__", "__init_subclass__", "__class_getitem__", "__array_finalize__"),
        *("__doc__", "__module__", "__dir__", "__repr__", "__str__", "__sizeof__", "__hash__"),
        *("__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getnewargs__"),
        *("__getstate__", "__setstate__", "__array_priority__"),
    }
)
"""A subclass may override these, since no computation on its elements uses them."""


@lru_cache(maxsize=256)
def overridden_name(subclass: type, base: type) -> str | None:
    """Returns the name of something that `subclass` overrides and computations use, or None."""
    added = (c for c in subclass.__mro__ if c not in (*base.__mro__, *_PLAIN_ARRAYS))
    names = {name for c in added for name in vars(c)}
    return min(names.intersection(dir(base)) - _BOOKKEEPING, default=None)


def require_plain_array(array: np.ndarray[Any, Any]) -> None:
    """Raises a `TypeError` that says what to pass instead, unless an array acts as an `ndarray`."""
    kind = type(array)
    if kind is np.ndarray or (name := overridden_name(kind, np.ndarray)) is None:
        return
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError(
            "compiled code would ignore the mask of a masked array; "
            "pass x.filled(value) or x.compressed(), or pass x.data and x.mask apart"
        )
    raise TypeError(
        f"compiled code would ignore that {kind.__name__} overrides {name}; "
        "pass np.asarray(x) if its bare elements are what you mean"
    )
