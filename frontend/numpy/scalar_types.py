"""Conversions to NumPy's scalar types, as in `np.int8(x)` and `x.astype(np.int8)`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...dialects.expr import Expr
from ...dialects.types import scalar_of
from ..values.conversions import cast, constructed
from ..values.promotion import Number, to_type
from ..values.spreading import spread
from .registry import always, implements


@implements(method="astype", of=Expr)
def _astype(x: Number, dtype: Any) -> Any:
    return spread(cast, x, dtype)


def _construct(scalar_type: type[np.generic], x: Number) -> Any:
    return spread(constructed, x, scalar_of(to_type(scalar_type)))


def _unless_numpy_float(arguments: Sequence[Any]) -> bool:
    """Forbids folding the cast of a float to an int, which NumPy leaves undefined out of range."""
    return not (len(arguments) == 1 and isinstance(arguments[0], np.floating))


for _type in set(np.sctypeDict.values()):
    _folds = _unless_numpy_float if issubclass(_type, np.integer) else always
    implements(_type, folds=_folds)(partial(_construct, _type))
