"""Calls to builtins, `math` and NumPy, with the differences that a kernel is allowed."""

import math
from collections.abc import Callable
from types import GeneratorType
from typing import Any

import numpy as np

from . import floats, plain
from .arithmetic import Arithmetic
from .memory import Indexed
from .record import Allowed, Excuse, Record
from .values import Failed, Joined, first_failed, fits, is_float, unwrap

_ROUNDED = ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "sinh")
_ROUNDED += ("cosh", "tanh", "asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh", "cbrt")
_ROUNDED += ("hypot", "pow")

_ROUNDED_FUNCTIONS = {getattr(module, name) for module in (math, np) for name in _ROUNDED}
_ROUNDED_FUNCTIONS |= {math.erf, math.erfc}

_IN_IEEE = {getattr(math, name): getattr(np, name) for name in (*_ROUNDED, "sqrt", "fmod")}
"""For each function of `math` that may raise, NumPy's, which does not."""

_OPERATORS = {abs: "Abs", pow: "Pow"}
_UFUNCS_AS_OPERATORS = {np.abs: "Abs", np.power: "Pow", np.square: "Mult"}
_ON_EXACT_INTS = {
    **dict.fromkeys((np.floor, np.ceil, np.trunc, np.round), lambda x: x),
    np.clip: lambda x, low, high: min(max(x, low), high),
    np.fmod: lambda x, y: y and abs(x) % abs(y) * (-1 if x < 0 else 1),
    np.maximum: max,
    np.minimum: min,
    np.sign: lambda x: (x > 0) - (x < 0),
    np.where: lambda test, x, y: x if test else y,
}
"""NumPy's other functions that give an int of ints, as they are in mathematics."""

_EXTREMES = (np.maximum, np.minimum, np.clip, np.max, np.min)
_METHODS = {"sum": np.sum, "max": np.max, "min": np.min}


class Library:
    def __init__(self, arithmetic: Arithmetic, record: Record):
        self._arithmetic, self._record = arithmetic, record

    def call(self, site: int, function: Any, arguments: Any, keywords: dict[str, Any]) -> Any:
        if isinstance(owner := getattr(function, "__self__", None), np.ndarray):
            if function.__name__ == "fill":
                return self._fill(site, owner, function, *arguments)
            if function.__name__ in _METHODS:
                function, arguments = _METHODS[function.__name__], (owner, *arguments)
        if function is divmod:
            return tuple(self._arithmetic.operate(site, x, *arguments) for x in ("FloorDiv", "Mod"))
        if failed := first_failed((function, *arguments, *keywords.values())):
            return failed
        if function in _OPERATORS:
            return self._arithmetic.operate(site, _OPERATORS[function], *arguments)
        if function in (min, max):
            return self._first_extreme("Lt" if function is min else "Gt", arguments)
        if function is plain.sum and isinstance(arguments[0], GeneratorType):
            return self._sum(site, list(arguments[0]))
        try:
            if kind := _exact_type(function, arguments):
                return self._on_exact_ints(site, function, arguments, kind)
            return self._on_numbers(site, function, self._numbers(function, arguments), keywords)
        except (ArithmeticError, ValueError, TypeError) as error:
            return self._arithmetic.failed(error)

    def _fill(self, site: int, array: np.ndarray, fill: Callable[[Any], None], value: Any) -> None:
        cell = np.zeros(1, array.dtype)
        Indexed(site, cell, self._arithmetic, self._record)[0] = value
        fill(cell[0])

    def _first_extreme(self, beats: str, arguments: Any) -> Any:
        best, *others = arguments[0] if len(arguments) == 1 else arguments
        for x in others:
            if isinstance(wins := self._arithmetic.operate(-1, beats, x, best), Failed):
                return wins
            best = x if wins else best
        return best

    def _sum(self, site: int, terms: list[Any]) -> Any:
        if (
            terms
            and not first_failed(terms)
            and isinstance(unwrap(terms[0], self._record), np.generic)
        ):
            return self._on_numbers(site, np.sum, [np.array(unwrap((*terms,), self._record))], {})
        total = 0
        for term in terms:
            total = self._arithmetic.operate(site, "Add", total, term)
        return self._arithmetic.sums.any_order(site, total, terms) if is_float(total) else total

    def _on_exact_ints(self, site: int, function: Any, arguments: Any, kind: type) -> Any:
        joined = [x for x in arguments if isinstance(x, Joined)]
        is_certain = any(x.is_certain for x in joined)
        if function in _UFUNCS_AS_OPERATORS:
            operands = [
                Joined(x.value, kind, is_certain) if _is_on_pythons_path(x, kind) else x
                for x in arguments
            ]
            operands *= 2 if function is np.square else 1
            return self._arithmetic.operate(site, _UFUNCS_AS_OPERATORS[function], *operands)
        numbers = unwrap(tuple(arguments), self._record)
        exact = _ON_EXACT_INTS[function](*map(int, numbers))
        all_fit = all(fits(int(x), kind) for x in numbers)
        if all_fit or self._record.differs(
            Allowed.EXACT_INT, site, not all(x.fits for x in joined)
        ):
            return self._arithmetic.exact(exact, kind, is_certain)
        return self._on_numbers(site, function, numbers, {})

    def _numbers(self, function: Any, arguments: Any) -> tuple[Any, ...]:
        """The arguments, with each exact int as the function can take it."""
        is_cast = isinstance(function, type) and issubclass(function, np.generic)
        is_numpys = str(getattr(function, "__module__", "")).startswith("numpy")
        numbers = list(unwrap(tuple(arguments), self._record))
        for position, x in enumerate(arguments):
            if not isinstance(x, Joined):
                continue
            if is_cast and issubclass(function, np.integer) and not fits(x.value, function):
                self._record.excuse(OverflowError, Excuse.EXACT_INT)
                if not x.fits:
                    numbers[position] = np.uint64(x.value % 2**64)
            elif is_numpys and not is_cast and not x.fits:
                self._record.unspecified = Allowed.EXACT_INT  # NumPy has no such operand.
        return tuple(numbers)

    def _on_numbers(self, site: int, function: Any, arguments: Any, keywords: Any) -> Any:
        keywords = {name: unwrap(x, self._record) for name, x in keywords.items()}
        for x in arguments:
            if function is range and not fits(int(x), np.int64):
                self._record.excuse(OverflowError, Excuse.WIDE_INT)
        try:
            result = function(*arguments, **keywords)
        except (ValueError, OverflowError) as error:
            if function not in _IN_IEEE:
                raise
            result = self._arithmetic.ieee(error, _IN_IEEE[function], arguments)
        if isinstance(result, np.integer) and function is type(result):
            return self._cast(result, *arguments)
        if function is np.where:
            ints = [x for x in arguments[1:] if type(x) is int and result.dtype.kind in "iu"]
            if not all(fits(x, result.dtype) for x in ints):
                self._record.excuse(OverflowError, Excuse.WRAPPED)
            return result[()]  # The generator only multiplies it, as it would a scalar.
        if function in (np.full, np.full_like):
            return self._full(result, arguments[1])
        if not is_float(result):
            return result
        if function in _ROUNDED_FUNCTIONS:
            return self._arithmetic.rounded(result)
        if function is np.square:
            return self._arithmetic.sums.product(result, arguments[0], arguments[0])
        if function in (np.sum, plain.sum):
            return self._arithmetic.sums.any_order(site, result, list(arguments[0].flat))
        if function in _EXTREMES and _has_both_zeros(arguments):
            return self._arithmetic.sums.either_zero(site, result)
        if function in (math.copysign, np.copysign) and math.isnan(arguments[1]):
            self._record.unspecified = Allowed.SIGN
        return result

    def _cast(self, result: np.integer, x: Any) -> np.integer:
        if isinstance(x, np.floating) and floats.is_outside(x, type(result)):
            self._record.differences.add(Allowed.SATURATED)
            return type(result)(floats.saturated(x, type(result)))
        return result

    def _full(self, array: np.ndarray, x: Any) -> np.ndarray:
        if array.dtype.kind in "iu" and is_float(x) and floats.is_outside(x, array.dtype):
            self._record.differences.add(Allowed.SATURATED)
            array[...] = floats.saturated(x, array.dtype)
        return array


def _exact_type(function: Any, arguments: Any) -> type | None:
    """The int type that NumPy's function gives, if it gives one and an argument is exact."""
    is_known = function in _UFUNCS_AS_OPERATORS or function in _ON_EXACT_INTS
    if not (is_known and any(isinstance(x, Joined) for x in arguments)):
        return None
    ones = [x.type(1) if isinstance(x, Joined) else type(x)(1) for x in arguments]
    kind = np.asarray(function(*ones)).dtype.type
    return kind if issubclass(kind, np.integer) else None


def _is_on_pythons_path(x: Any, kind: type) -> bool:
    return isinstance(x, Joined) and x.type is int and fits(x.value, kind)


def _has_both_zeros(arguments: Any) -> bool:
    numbers = [x for argument in arguments for x in np.ravel(argument)]
    return len({math.copysign(1, x) for x in numbers if x == 0}) == 2
