"""The attributes of arrays and of run-time numbers, such as `shape` and `dtype`."""

import operator
from typing import Any

from ...dialects.expr import Expr
from ...dialects.literals import numpy_dtype
from ...dialects.types import is_scalar
from ..values.promotion import Choice, number_type_of
from .registry import implements

for _name in ("shape", "ndim", "size", "dtype"):
    implements(attribute=_name)(operator.attrgetter(_name))


@implements(attribute="dtype", of=Expr)
def _dtype_of_number(x: Expr | Choice) -> Any:
    """Returns NumPy's dtype for a scalar, and TVM's name for the type of anything else."""
    if isinstance(x, Expr) and not is_scalar(x.type):
        return x.dtype
    numbers = x.options if isinstance(x, Choice) else (x,)
    numpy_types = {type for type in map(number_type_of, numbers) if not type.weak}
    if len(numpy_types) > 1:
        raise TypeError("this number has different dtypes on different paths")
    type = numpy_types.pop() if numpy_types else number_type_of(x)
    return numpy_dtype(type.scalar)
