"""Python's built-in functions. The iterators among them are in `iterators.py`."""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from ...dialects.abi import ffi
from ...dialects.expr import Expr
from ..builtins import calls, intrinsics
from ..values.arithmetic import calculate
from ..values.arrays import Array
from ..values.conditions import Condition, as_condition, either
from ..values.constants import is_constant, with_real_lists
from ..values.conversions import python_float, python_int
from ..values.operations import operate
from ..values.promotion import Number, describe
from ..values.spreading import spread
from .registry import allow_on_constants, implements, never

allow_on_constants(tuple)
allow_on_constants(sum, advice="use T.sum, or a loop to keep the order")


@implements(bool)
def _bool(x: Any) -> Condition:
    return as_condition(x)


@implements(int, on_numbers=True)
def _int(x: Number) -> Expr:
    return python_int(x)


@implements(float, on_numbers=True)
def _float(x: Number) -> Expr:
    return python_float(x)


@implements(round, on_numbers=True)
def _round(number: Number) -> Expr:
    return python_int(intrinsics.round(number))


@implements(abs, on_numbers=True)
def _abs(x: Number, /) -> Any:
    return calculate(operator.abs, x)


@implements(pow, on_numbers=True)
def _pow(x: Number, y: Number, /) -> Any:
    return calculate(operator.pow, x, y)


@implements(divmod, on_numbers=True)
def _divmod(a: Number, b: Number) -> tuple[Any, Any]:
    return calculate(operator.floordiv, a, b), calculate(operator.mod, a, b)


@implements(max)
def _max(*values: Any) -> Any:
    return _first_extreme(operator.gt, values)


@implements(min)
def _min(*values: Any) -> Any:
    return _first_extreme(operator.lt, values)


def _first_extreme(beats: Callable[[Any, Any], Any], values: Sequence[Any]) -> Any:
    """Keeps the earlier of two values unless the later beats it, which decides ties and NaNs."""
    if len(values) == 1 and not isinstance(values[0], tuple):
        raise TypeError("Python's max and min take several values here; use T.max or T.min")

    def better(a: Any, b: Any) -> Any:
        return either(as_condition(operate(beats, b, a)), lambda: b, lambda: a)

    return reduce(better, values[0] if len(values) == 1 else values)


@implements(len)
def _len(x: Any) -> Any:
    if isinstance(x, tuple):
        return len(x)
    if not isinstance(x, Array):
        raise TypeError(f"{describe(x)} has no length in a kernel")
    if not x.ndim:
        raise TypeError("an array with no axes has no length")
    return x.shape[0]


@implements(print, folds=never)
def _print(*values: Any) -> None:
    shown = [str(with_real_lists(x)) if is_constant(x) else x for x in values]
    spread(partial(calls.call_packed, ffi.PRINT, dtype=None), *shown)
