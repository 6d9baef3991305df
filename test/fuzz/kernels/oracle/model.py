"""The hooks that an instrumented kernel calls.

Each does what CPython does, and notes in a `Record` what a kernel may do instead. An error does not
end the run, since a kernel need not raise for a value that it never uses, and may find a later
error first.
"""

import math
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from .arithmetic import Arithmetic
from .instrument import Instrumented
from .library import Library
from .memory import Indexed, Updated
from .record import Excuse, OutOfFuel, Record
from .values import Failed, Joined, first_failed, fits, is_float, unwrap

_FUEL = 50_000


class Model:
    def __init__(
        self, instrumented: Instrumented, record: Record, types_seen: dict[Any, set[bool]]
    ):
        self._record, self._types_seen = record, types_seen
        self._arithmetic = Arithmetic(instrumented, record)
        self._library = Library(self._arithmetic, record)
        self._callers: tuple[int, ...] = ()
        self._fuel = _FUEL
        self.read, self.operate = self._arithmetic.read, self._arithmetic.operate
        self.finish = self._arithmetic.sums.finish

    def enter(self, *arguments: Any) -> None:
        """Notes the arguments that a kernel may reject, whether or not it uses them."""
        if any(type(x) is int and not fits(x, np.int64) for x in arguments):
            self._record.excuse(OverflowError, Excuse.WIDE_INT)
            self._record.excuse(ValueError, Excuse.WIDE_INT)

    def join(self, site: int | None, x: Any) -> Any:
        """Marks the value of an expression that may be a Python int or a NumPy int.

        With no site, a kernel is free to take it either way.
        """
        if type(x) is Joined:
            value, kind, is_certain = x.value, x.type, x.is_certain
        elif type(x) is int or isinstance(x, np.integer):
            value, kind, is_certain = int(x), type(x), False
        else:
            return x
        seen = set() if site is None else self._types_seen[self._callers, site]
        seen.add(kind is int)
        return self._arithmetic.exact(value, kind, is_certain or len(seen) == 2)

    def _burn(self) -> None:
        self._fuel -= 1
        if self._fuel < 0:
            raise OutOfFuel

    def test(self, x: Any) -> bool:
        self._burn()
        if isinstance(x, Failed) and self._record.plan.guess is not None:
            return self._record.plan.guess
        return bool(self.use(x))

    def use(self, x: Any) -> Any:
        return unwrap(self.read(x), self._record)

    def over(self, items: Any) -> Iterator[Any]:
        if isinstance(items, Failed):
            self._record.must_raise(items.error)
            return
        for item in items:
            self._burn()
            for x in item if isinstance(item, tuple) else [item]:
                self.read(x)
            yield item

    def fail(self, kind: type[Exception]) -> None:
        self._record.must_raise(self._arithmetic.failed(kind()).error)

    def choose(self, test: Any, first: Callable[[], Any], second: Callable[[], Any]) -> Any:
        if isinstance(test, Failed) and self._record.plan.guess is None:
            return test
        return self.read(first() if self.test(test) else second())

    def first_that_is(self, truth: bool, *operands: Callable[[], Any]) -> Any:
        """`or` if `truth` is True, and `and` if it is False."""
        for operand in operands:
            x = self.read(operand())
            if (isinstance(x, Failed) and self._record.plan.guess is None) or self.test(x) == truth:
                break
        return x

    def compare(self, left: Any, *links: tuple[str, Callable[[], Any]]) -> Any:
        for name, operand in links:
            right = operand()
            if isinstance(right, tuple):
                holds = self._compare_with_tuple(name, left, right)
            else:
                holds = self.operate(-1, name, left, right)
            if isinstance(holds, Failed) or not holds:
                break
            left = right
        return holds

    def _compare_with_tuple(self, name: str, left: Any, right: tuple[Any, ...]) -> Any:
        items = (*(left if isinstance(left, tuple) else [left]), *right)
        if failed := first_failed(map(self.read, items)):
            return failed
        if sum(is_float(x) and math.isnan(x) for x in items) > 1:
            self._record.excuse(ValueError, Excuse.NAN_IDENTITY)
        return self.operate(-1, name, *unwrap((left, right), self._record))

    def attribute(self, owner: Any, name: str) -> Any:
        return owner if isinstance(owner, Failed) else getattr(unwrap(owner, self._record), name)

    def indexed(self, site: int, container: Any) -> Indexed:
        return Indexed(site, container, self._arithmetic, self._record)

    def updated(self, container: Indexed, site: int, name: str) -> Updated:
        return Updated(container, lambda old, new: self.operate(site, name, old, new))

    def call(self, site: int, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        for x in (*arguments, *keywords.values()):
            self.read(x)
        is_users = isinstance(function, FunctionType) and function.__module__ == "fuzzed"
        if not is_users:
            return self.read(self._library.call(site, function, arguments, keywords))
        self._burn()
        outer, self._callers = self._callers, (*self._callers, site)
        result = function(*arguments, **keywords)
        self._callers = outer
        return self.read(result)
