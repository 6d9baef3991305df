"""The text of a case being written, and what is in scope at its end."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np

from .types import Mistyped, Typing, Value, Variable

X = TypeVar("X")

_DTYPES = {np.bool: 2, np.int8: 2, np.int16: 2, np.int32: 3, np.int64: 4, np.uint8: 4}
_DTYPES |= {np.uint16: 1, np.uint32: 2, np.uint64: 3, np.float16: 2, np.float32: 5, np.float64: 4}


class Array(NamedTuple):
    text: str
    dtype: type
    extents: tuple[str, ...]
    """A label for each axis. Axes with one label have one length."""
    is_writeable: bool = True

    def length(self, axis: int = 0) -> str:
        return f"len({self.text})" if len(self.extents) == 1 else f"{self.text}.shape[{axis}]"


@dataclass
class Scope:
    """What a function can read at some point."""

    variables: list[Variable] = field(default_factory=list)
    """Those that it may assign too."""
    constants: list[Value] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    counters: list[tuple[Variable, str]] = field(default_factory=list)
    """Each index that runs along an axis, and the label of that axis."""
    loop: str | None = None
    """The innermost loop, which is "serial" or "parallel"."""
    in_parallel: bool = False

    def inner(self, **changes: object) -> "Scope":
        lists = {name: list(x) for name, x in vars(self).items() if isinstance(x, list)}
        return replace(self, **lists, **changes)


class Writer:
    def __init__(self, rng: Random):
        self.rng, self.typing, self.scope = rng, Typing(), Scope()
        self.dtypes = rng.choices(list(_DTYPES), list(_DTYPES.values()), k=rng.choice((1, 2, 2, 3)))
        """The few that this case uses."""
        self.wildness = rng.choice((0, 0.05, 0.15, 0.4))
        """The chance that a literal is near a limit."""

        self.parameters: list[Array | Variable] = []
        self.lines: list[str] = []
        self.definitions: list[str] = []
        """The statements before the kernel: outside names and helpers."""
        self.changes: list[Callable[[], str]] = []
        """Each makes a statement that changes an outside name."""
        self.cell: tuple[str, str] | None = None
        """The name and the first value of a variable of a function around the kernel."""
        self.has_sums = False
        """Whether floats may be added in any order, so that most data must add exactly."""
        self.has_threads = False

        self.limits: list[int | float] = []
        """The literals so far. Data near them tries both sides of a comparison."""

        self._depth, self._numbers, self._uses = 0, itertools.count(), Counter[object]()

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *choices: X) -> X:
        return self.rng.choice(choices)

    def weighted(self, choices: Mapping[X, float]) -> X:
        return self.rng.choices(list(choices), list(choices.values()))[0]

    def seldom_used(self, choices: Sequence[X]) -> X:
        """Prefers what it has given least, so that few names go unused or meet themselves."""
        choice = self.weighted({x: 0.12 ** min(self._uses[x], 20) for x in choices})
        self._uses[choice] += 1
        return choice

    def dtype(self) -> type:
        return self.pick(*self.dtypes)

    def scalar_type(self) -> type:
        return self.pick(int, int, int, float, bool, *[self.dtype()] * 6)

    def name(self, prefix: str) -> str:
        """No two things have one name, in whichever function."""
        return f"{prefix}{next(self._numbers)}"

    def retrying(self, attempt: Callable[[], X]) -> X:
        """Repeats an attempt that writes no line until it is well typed."""
        for _ in range(30):
            try:
                return attempt()
            except Mistyped:
                continue
        raise Mistyped

    def line(self, text: str) -> None:
        self.lines.append("    " * self._depth + text)

    def let(self, value: Value, prefix: str = "v") -> Variable:
        variable = Variable(self.name(prefix))
        self.typing.assign([(variable, value)])
        self.line(f"{variable} = {value}")
        self.scope.variables.append(variable)
        return variable

    @contextmanager
    def block(self, head: str, **changes: object) -> Iterator[None]:
        self.line(f"{head}:")
        self._depth += 1
        with self.entering(self.scope.inner(**changes)):
            yield
        self._depth -= 1

    @contextmanager
    def entering(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    @contextmanager
    def apart(self) -> Iterator[list[str]]:
        """Collects the lines of another function, whose scope begins empty."""
        outer, self.lines, self._depth = (self.lines, self._depth), [], 0
        try:
            with self.entering(Scope()):
                yield self.lines
        finally:
            self.lines, self._depth = outer

    def scalar_parameter(self, kind: type | None = None) -> Variable:
        kind = kind or self.scalar_type()
        parameter = Variable(self.name("a"), kind)
        self.parameters.append(Variable(parameter.text, kind))  # The other's types may widen.
        self.scope.variables.append(parameter)
        return parameter

    def array_parameter(
        self, *extents: str, dtype: type | None = None, is_writeable: bool = True
    ) -> Array:
        array = Array(self.name("x"), dtype or self.dtype(), extents or ("n",), is_writeable)
        self.parameters.append(array)
        self.scope.arrays.append(array)
        return array
