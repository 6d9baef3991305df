"""Index expressions: values that are written down now, and turned into IR by `create_func`.

    >>> n = Var("n")
    >>> print(exp(n * 2 + 1))
    exp(((n * 2) + 1))

A term is a function with its arguments. It finds its type by running that function on stand-ins,
so a term and a kernel accept the same things, and make the same IR.
"""

import functools
import inspect
import numbers
import operator
import typing
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Self, TypeVar

from xdsl.ir import Attribute, Block

from ...dialects.diagnostics import Position
from ...dialects.expr import Expr, dtype_name, is_emitting
from ...dialects.types import is_buffer, is_scalar, scalar_of
from ..values.arrays import Array
from ..values.building import at, into, name_value
from ..values.conversions import cast
from ..values.operators import OPERATORS
from ..values.promotion import Weak, is_constant_number, to_type

F = TypeVar("F", bound=Callable[..., Any])

_FRONT_END = str(Path(__file__).parents[1])


_element_axes: ContextVar[frozenset["Term"]] = ContextVar("own_axes", default=frozenset())
"""The axes of the tensors whose elements are being defined."""


@contextmanager
def defining_element(axes: Sequence["Term"]) -> Iterator[None]:
    """Makes Python's `==` on these axes an error inside the `with`.

    Otherwise `1 if i == j else 0` would quietly mean 0.
    """
    token = _element_axes.set(_element_axes.get().union(axes))
    try:
        yield
    finally:
        _element_axes.reset(token)


def callers_position() -> Position:
    """Returns the position of the innermost Python frame that is outside the front end."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_code.co_filename.startswith(_FRONT_END):
        frame = frame.f_back
    assert frame is not None
    return Position(frame.f_code.co_filename, frame.f_lineno, 1)


def map_terms(function: Callable[["Term"], Any], x: Any) -> Any:
    """Copies nested lists, tuples and dicts, with `function` applied to each term in them."""
    if isinstance(x, list | tuple):
        return [map_terms(function, item) for item in x]
    if isinstance(x, dict):
        return {key: map_terms(function, item) for key, item in x.items()}
    return function(x) if isinstance(x, Term) else x


def terms_in(x: Any) -> list["Term"]:
    """Returns the terms in nested lists, tuples and dicts."""
    found: list[Term] = []
    map_terms(found.append, x)
    return found


def _operator(function: Callable[..., Any], reflected: bool = False) -> Callable[..., "Term"]:
    """Returns the special method of `Term` for a function of the module `operator`."""
    symbol, emit = OPERATORS[function]

    def method(*operands: Any) -> "Term":
        if not all(isinstance(x, Term) or is_constant_number(x) for x in operands):
            return NotImplemented
        return Applied(symbol, emit, operands[::-1] if reflected else operands, {}, function)

    return method


def _both_ways(function: Callable[..., Any]) -> tuple[Callable[..., "Term"], ...]:
    return _operator(function), _operator(function, reflected=True)


class Term:
    """An index expression. Operators build larger ones, and each is hashed by its identity."""

    __array_ufunc__ = None  # A NumPy scalar on the left must leave the operator to us.

    def __init__(self, type: Attribute, weak: bool, parts: Any = (), eager: bool = True):
        self.type, self.weak, self.position = type, weak, callers_position()
        self.parts = terms_in(parts)
        """The terms that this one is made of."""
        self.needs = self.parts if eager else []
        """The parts that are evaluated before this term.

        One that is not `eager` evaluates its own.
        """

    @property
    def dtype(self) -> str:
        return dtype_name(self.type)

    @property
    def is_index(self) -> bool:
        """Whether the term is made of index variables alone. Such terms are computed in 64 bits."""
        return self.weak and is_scalar(self.type) and scalar_of(self.type).is_int

    def astype(self, dtype: Any) -> "Term":
        """Returns the term cast to another type, as `T.cast` would."""
        return Applied("cast", cast, (self, dtype), {})

    def emit(self, scope: "Scope") -> Any:
        """Emits the term's ops, and returns its value. `scope` has the values of its parts."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return str(self)

    def __index__(self) -> int:
        raise TypeError(f"{self} has no value until it runs; use T's functions, and T.sum to loop")

    def __bool__(self) -> bool:
        raise TypeError(f"{self} has no truth value until it runs; use T.if_then_else, & or |")

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __pow__, __rpow__ = _both_ways(operator.pow)
    __lshift__, __rlshift__ = _both_ways(operator.lshift)
    __rshift__, __rrshift__ = _both_ways(operator.rshift)
    __and__, __rand__ = _both_ways(operator.and_)
    __or__, __ror__ = _both_ways(operator.or_)
    __xor__, __rxor__ = _both_ways(operator.xor)
    __neg__ = _operator(operator.neg)
    __pos__ = _operator(operator.pos)
    __invert__ = _operator(operator.invert)
    __abs__ = _operator(operator.abs)
    __lt__ = _operator(operator.lt)
    __le__ = _operator(operator.le)
    __gt__ = _operator(operator.gt)
    __ge__ = _operator(operator.ge)
    __eq__: Any = _operator(operator.eq)
    __ne__: Any = _operator(operator.ne)
    __hash__ = object.__hash__


class Applied(Term):
    """A function or an operator, applied to terms and constants."""

    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        keywords: dict[str, Any],
        python_operator: Callable[..., Any] | None = None,
    ):
        self.name, self._function, self._operator = name, function, python_operator
        self.arguments, self.keywords = arguments, keywords
        result = dry_run(self._call)
        if not isinstance(result, Expr):
            raise TypeError(f"{name} gives no value, so it can stand only in a kernel")
        super().__init__(result.type, isinstance(result, Weak), [arguments, keywords])

    def _call(self, value_of: Callable[[Term], Any]) -> Any:
        return self._function(
            *map_terms(value_of, self.arguments), **map_terms(value_of, self.keywords)
        )

    def emit(self, scope: "Scope") -> Any:
        on_indices = all(x.is_index for x in self.parts) and (self.weak or self._operator)
        return self._call(scope.evaluate if on_indices else scope.value)

    def __bool__(self) -> bool:
        """Lets `a == b` test two terms for identity, so that terms can be found in lists."""
        if self._operator not in (operator.eq, operator.ne):
            return super().__bool__()
        same = self.arguments[0] is self.arguments[1]
        if not same and not _element_axes.get().isdisjoint(walk([self])):
            return super().__bool__()
        return same == (self._operator is operator.eq)

    def __str__(self) -> str:
        shown = [repr(x) if isinstance(x, str) else str(x) for x in self.arguments]
        if self._operator and not self.name.isalpha():
            if len(shown) == 1:
                return self.name + shown[0]
            return f"({shown[0]} {self.name} {shown[1]})"
        shown += [f"{key}={value!r}" for key, value in self.keywords.items()]
        return f"{self.name}({', '.join(shown)})"


def dry_run(function: Callable[[Callable[[Term], Any]], Any]) -> Any:
    """Runs `function` into a block that is thrown away, to learn its result's type or its error.

    Its argument is a function that makes a stand-in value for a term.
    """
    block = Block()

    def stand_in(term: Term) -> Any:
        value = block.insert_arg(term.type, 0)
        return Array(value) if is_buffer(term.type) else (Weak if term.weak else Expr)(value)

    with into(block):
        return function(stand_in)


def deferrable(function: F) -> F:
    """Makes a function emit its ops in a kernel or a rule, and return a term anywhere else."""

    @functools.wraps(function)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        if is_emitting():
            return function(*arguments, **keywords)
        return Applied(function.__name__, function, arguments, keywords)

    return typing.cast(F, wrapper)


class Scope:
    """The values of the terms that have been emitted, in one block and in those around it."""

    def __init__(self, known: ChainMap[Term, Any] | None = None):
        self.known = ChainMap[Term, Any]() if known is None else known

    def inner(self, bindings: Mapping[Term, Any] | None = None) -> Self:
        """Returns the scope of a nested block, in which some variables have new values.

        Binding a variable again makes what was computed from it stale, so that is forgotten.
        """
        for variable, value in (bindings or {}).items():
            if isinstance(variable, Var) and isinstance(value, Expr):
                name_value(value.value, variable.name)
        if bindings and any(variable in self.known for variable in bindings):
            leaves = {
                term: x
                for term, x in self.known.items()
                if is_buffer(term.type) or isinstance(term, Var)
            }
            return type(self)(ChainMap({**leaves, **bindings}))
        return type(self)(self.known.new_child(dict(bindings or {})))

    def evaluate(self, term: Term) -> Any:
        """Returns a term's value, emitting it if need be. An index term stays in 64 bits."""
        pending = [term]  # A long chain of terms must not need as deep a stack.
        while pending:
            if missing := [x for x in pending[-1].needs if x not in self.known]:
                pending += reversed(missing)
            elif (ready := pending.pop()) not in self.known:
                with at(ready.position):
                    self.known[ready] = ready.emit(self)
        return self.known[term]

    def value(self, x: Any) -> Any:
        """Evaluates a term in its declared type. A constant is returned as it is."""
        if not isinstance(x, Term):
            return x
        return Weak(self.evaluate(x).cast(x.type).value) if x.is_index else self.evaluate(x)

    def index(self, x: Any) -> Any:
        """Evaluates a term for use as an index, in 64 bits. A constant is returned as it is."""
        return self.evaluate(x) if isinstance(x, Term) else x


class Var(Term):
    """A named unknown: a size, or a scalar argument."""

    def __init__(self, name: str = "v", dtype: Any = "int32"):
        type = to_type(dtype)
        super().__init__(type, is_scalar(type) and scalar_of(type).is_signed)
        self.name = name

    def emit(self, scope: Scope) -> Any:
        raise ValueError(
            f"{self.position}: nothing gives {self.name} a value here; it must be an axis, "
            "an extent of an argument, or an argument itself"
        )

    def __str__(self) -> str:
        return self.name


class Range:
    """The ints from `begin` up to, but not including, `end`. A single argument is the end."""

    def __init__(self, begin: Any, end: Any = None):
        self.begin, self.end = (0, begin) if end is None else (begin, end)
        for bound in (self.begin, self.end):
            is_term = isinstance(bound, Term) and scalar_of(bound.type).is_int
            if not (is_term or isinstance(bound, numbers.Integral)):
                raise TypeError(f"a range or an extent must be made of ints, got {bound!r}")
        self.min = self.begin
        starts_at_zero = is_constant_number(self.begin) and self.begin == 0
        self.extent = self.end if starts_at_zero else self.end - self.begin

    @classmethod
    def from_min_extent(cls, min_value: Any, extent: Any) -> Self:
        """Returns the range of `extent` ints that starts at `min_value`."""
        range = cls(min_value, min_value + extent)
        range.extent = extent
        return range

    def __repr__(self) -> str:
        return f"Range({self.begin}, {self.end})"


def _as_range(x: Any) -> Range:
    if isinstance(x, Range):
        return x
    return Range(*x) if isinstance(x, tuple | list) else Range(x)


class Domain(list[Range]):
    """A list of ranges, one for each axis. A pair stands for its begin and end."""

    def __init__(self, ranges: Sequence[Any] | Range = ()):
        super().__init__(map(_as_range, [ranges] if isinstance(ranges, Range) else ranges))


class IterVar(Var):
    """A variable that runs over the range `dom`, which it needs only if it is reduced over."""

    def __init__(self, dom: Any = None, name: str = "iter", thread_tag: str = ""):
        self.dom, self.thread_tag = None if dom is None else _as_range(dom), thread_tag
        bounds = terms_in([self.dom.begin, self.dom.end]) if self.dom else []
        is_wide = any(scalar_of(x.type).bits == 64 for x in bounds)
        super().__init__(name, "int64" if is_wide else "int32")

    @property
    def var(self) -> Var:
        """The variable itself, for code that was written for TVM."""
        return self


def walk(roots: Sequence[Term]) -> Iterator[Term]:
    """Yields each term under `roots` once, in post-order."""
    seen: set[int] = set()
    pending = [(root, False) for root in reversed(roots)]
    while pending:
        term, expanded = pending.pop()
        if expanded:
            yield term
        elif id(term) not in seen:
            seen.add(id(term))
            pending += [(term, True), *((part, False) for part in reversed(term.parts))]
