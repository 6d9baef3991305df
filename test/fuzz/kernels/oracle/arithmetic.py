"""Python's operators, with the differences that a kernel is allowed."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from . import floats
from .instrument import Instrumented
from .record import Allowed, Excuse, Record
from .sums import Sums
from .values import Failed, Joined, first_failed, fits, is_float

OPERATORS: dict[str, Callable[..., Any]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "Div": operator.truediv,
    "FloorDiv": operator.floordiv,
    "Mod": operator.mod,
    "Pow": operator.pow,
    "LShift": operator.lshift,
    "RShift": operator.rshift,
    "BitAnd": operator.and_,
    "BitOr": operator.or_,
    "BitXor": operator.xor,
    "USub": operator.neg,
    "UAdd": operator.pos,
    "Invert": operator.invert,
    "Not": operator.not_,
    "Abs": operator.abs,
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "Is": operator.is_,
    "IsNot": operator.is_not,
    "In": lambda x, items: x in items,
    "NotIn": lambda x, items: x not in items,
}
"""By the names of their nodes in `ast`."""

_MOST_BITS = 512
"""A Python int is not computed beyond this, since no kernel can follow it there."""

_ULPS = 8
"""The widest bound of a math function, 4 ULP in the C library, and as much for NumPy's error."""


class Arithmetic:
    def __init__(self, instrumented: Instrumented, record: Record):
        self._instrumented, self._record = instrumented, record
        self.sums = Sums(record)

    def failed(self, error: Exception) -> Failed:
        self._record.errors.append(error)
        return Failed(error)

    def read(self, x: Any) -> Any:
        """Gives back a value, and notes whether it is too wide for a kernel."""
        if type(x) is int and not -(2**63) <= x < 2**63:
            self._record.excuse(OverflowError, Excuse.WIDE_INT)
        return x

    def operate(self, site: int, name: str, *operands: Any) -> Any:
        if failed := first_failed(operands):
            is_guessing = self._record.plan.guess is not None
            if is_guessing and name == "Not":
                return not self._record.plan.guess
            if is_guessing and isinstance(failed.error, IndexError) and name in ("Mult", "BitAnd"):
                # An element is not needed if it is multiplied or masked by the int 0.
                numbers = (x.value if type(x) is Joined else x for x in operands)
                return next((x for x in numbers if isinstance(x, int) and x == 0), failed)
            return failed
        try:
            if any(type(x) is Joined for x in operands):
                return self._on_joined(site, name, operands)
            return self._on_numbers(site, name, operands)
        except (ArithmeticError, ValueError, TypeError) as error:
            return self.failed(error)

    def _on_numbers(self, site: int, name: str, operands: Any) -> Any:
        for x in operands:
            self.read(x)
        if all(isinstance(x, int) for x in operands):
            return self.read(self._on_python_ints(name, operands))
        try:
            result = OPERATORS[name](*operands)
        except (ZeroDivisionError, OverflowError) as error:
            if name not in ("Div", "FloorDiv", "Mod", "Pow") or not _are_python_numbers(operands):
                raise
            result = self.ieee(error, OPERATORS[name], operands)
        if isinstance(result, complex):
            self._record.is_feasible = False
            raise ValueError("a kernel has no complex numbers")
        if not is_float(result):
            return result
        if name == "Mult":
            return self.sums.product(result, *operands)
        if name == "Pow":
            return self._float_power(site, result, *operands)
        if (position := self._instrumented.running_sums.get(site)) is None:
            return result
        if site not in self._instrumented.elementwise_sums:
            result = self.sums.running(site, result, operands, position, name == "Sub")
        if site in self._instrumented.parallel_sums:
            self.sums.in_parallel(result, operands[1 - position], operands[position])
        return result

    def _on_python_ints(self, name: str, operands: Any) -> Any:
        a, b = operands[0], operands[-1]
        bits = a.bit_length()
        if name == "Mult":
            bits += b.bit_length()
        elif name == "LShift" and a:
            bits += b
        elif name == "Pow" and abs(a) > 1:
            bits *= b
        if bits > _MOST_BITS:
            self._record.is_feasible = False
            self._record.excuse(OverflowError, Excuse.WIDE_INT)
            raise OverflowError("an int has grown without bound")
        if name == "Pow" and b < 0:
            self._record.excuse(ValueError, Excuse.NEGATIVE_POWER)
            return self.rounded(a**b if a else self.ieee(ZeroDivisionError(), pow, operands))
        return OPERATORS[name](*operands)

    def ieee(self, error: Exception, function: Callable[..., Any], operands: Any) -> float:
        """What NumPy's `function` gives for operands on which Python's has raised."""
        self._record.differences.add(Allowed.IEEE_RESULT)
        self._record.excuse(type(error), Allowed.IEEE_RESULT)
        return float(function(*(np.float64(float(x)) for x in operands)))

    def rounded(self, result: Any) -> Any:
        """The result of a math function, at the end of its error bound that the plan names."""
        self._record.has_rounded_math = True
        return floats.moved(result, _ULPS * self._record.plan.error_sign)

    def _float_power(self, site: int, result: Any, base: Any, exponent: Any) -> Any:
        if exponent != 2:
            return self.rounded(result)
        square = type(result)(base) * type(result)(base)
        if abs(square - result) > 0 and self._record.differs(Allowed.MATH_ROUNDING, site):
            result = square
        return self.sums.product(result, base, base)

    def _on_joined(self, site: int, name: str, operands: Any) -> Any:
        joined = [x for x in operands if type(x) is Joined]
        numbers = [x.number() if type(x) is Joined else x for x in operands]
        if name in ("Is", "IsNot", "Not") or any(isinstance(x, tuple | list) for x in operands):
            return self._on_numbers(site, name, numbers)
        types = [x.type if type(x) is Joined else type(x) for x in operands]
        kind = type(OPERATORS[name](*(each(1) for each in types)))
        all_fit, is_certain = all(x.fits for x in joined), any(x.is_certain for x in joined)
        if not issubclass(kind, int | np.integer) or kind is bool:
            if not all_fit:
                numbers = _in_common_type(name, numbers, types, kind)
            return self._on_numbers(site, name, numbers)
        if kind is int:
            result = self._on_numbers(site, name, numbers)
            return self.exact(result, int, is_certain) if type(result) is int else result
        if name == "Invert":
            if not all_fit:
                self._record.unspecified = Allowed.EXACT_INT
            return Joined(int(~numbers[0]), kind, is_certain=False)
        return self._exact_operation(site, name, numbers, kind, all_fit, is_certain)

    def _exact_operation(
        self, site: int, name: str, numbers: Any, kind: type, all_fit: bool, is_certain: bool
    ) -> Any:
        """An operator that NumPy would compute in the int type `kind`."""
        ints = [int(x) for x in numbers]
        try:
            in_numpy = int(OPERATORS[name](*numbers)) if all_fit else None
        except OverflowError:
            in_numpy = None
            if kind is np.uint64:  # A negative operand is outside an exact uint64's range too.
                self._record.excuse(OverflowError, Excuse.EXACT_INT)
        # Where mathematics has no result, a kernel may raise as Python does, or give NumPy's.
        if name in ("FloorDiv", "Mod") and ints[1] == 0 and (in_numpy == 0 or not all_fit):
            self._record.excuse(ZeroDivisionError, Excuse.EXACT_INT)
            return Joined(0, kind, is_certain)
        if in_numpy is not None:
            if name in ("LShift", "RShift") and ints[1] < 0:
                self._record.excuse(ValueError, Excuse.EXACT_INT)
                return Joined(in_numpy, kind, is_certain)
            is_huge = name in ("LShift", "Pow") and ints[1] > _MOST_BITS
            if (not is_huge or ints[0] == 0) and in_numpy == self._on_python_ints(name, ints):
                return self.exact(in_numpy, kind, is_certain)
        if not self._record.differs(Allowed.EXACT_INT, site, is_certain or not all_fit):
            return OPERATORS[name](*numbers)
        if name == "Pow" and ints[1] < 0:
            raise ValueError("NumPy's ints have no negative powers")
        return self.exact(self._on_python_ints(name, ints), kind, is_certain)

    def exact(self, value: int, kind: type, is_certain: bool) -> Joined:
        """An exact int. Those that join with a uint64 have its range, and the others int64's."""
        may_be_unsigned = kind is np.uint64 or (kind is int and self._instrumented.has_uint64)
        is_inside = fits(value, np.uint64 if kind is np.uint64 else np.int64)
        if not is_inside or (value < 0 and may_be_unsigned):
            self._record.excuse(OverflowError, Excuse.EXACT_INT)
        return Joined(value, kind, is_certain)


def _are_python_numbers(operands: Any) -> bool:
    return all(type(x) in (bool, int, float) for x in operands)


def _in_common_type(name: str, numbers: Any, types: Any, kind: type) -> list[Any]:
    """The operands of a comparison or a float operator, of which one has outgrown its type."""
    if issubclass(kind, np.floating):
        return [kind(x) for x in numbers]
    if any(map(is_float, numbers)):
        common = type(types[0](1) + types[1](1))
        return [common(x) for x in numbers]
    return [np.sign(np.float64(int(numbers[0]) - int(numbers[1]))), 0]
