"""The registry of the functions, methods and attributes that kernels can use.

An *implementation* stands in for a library's function while a kernel is translated. It takes the
same arguments, any of which may be a run-time value, and emits the ops that compute the result. It
may have fewer parameters than the original. A call that needs the others is then refused.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ...dialects.expr import Expr
from ..values.arrays import Array
from ..values.errors import Unsupported
from ..values.promotion import Choice
from ..values.spreading import spreading

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)

FoldingRule = Callable[[Sequence[Any]], bool]
"""Takes the constant arguments of a call, and returns whether the original may be run on them."""


def always(arguments: Sequence[Any]) -> bool:
    """Allows constant folding, which suits a pure function whose result is a number."""
    return True


def never(arguments: Sequence[Any]) -> bool:
    """Forbids constant folding, as a function must that allocates, loops or has an effect."""
    return False


class Entry(NamedTuple):
    """What the registry knows about one of a library's functions."""

    implementation: Function | None
    """This is None for a function that a kernel can call only on constants."""
    folds: FoldingRule = always
    advice: str | None = None
    """The error for a function with no implementation tells the user to do this instead."""


class _Member(NamedTuple):
    """A method or an attribute of arrays or of run-time numbers."""

    implementation: Function
    is_method: bool


_FUNCTIONS: dict[object, Entry] = {}
_MEMBERS: dict[tuple[type, str], _Member] = {}


def implements(
    *functions: object,
    method: str | None = None,
    attribute: str | None = None,
    of: type[Array | Expr] = Array,
    on_numbers: bool = False,
    folds: FoldingRule = always,
) -> Callable[[F], F]:
    """Returns a decorator that registers the implementation of some functions.

    `method` or `attribute` also makes it a member of arrays, or of run-time numbers with `of=Expr`.
    It then takes the array or the number as its first argument.

    With `on_numbers`, it never sees a `Choice`: it is called once for each type of such a number.
    A call whose arguments are all constants runs the original instead, if `folds` allows that.
    """

    def register(implementation: F) -> F:
        registered = spreading(implementation) if on_numbers else implementation
        for function in functions:
            _add(_FUNCTIONS, function, Entry(registered, folds))
        if method is not None:
            _add(_MEMBERS, (of, method), _Member(registered, is_method=True))
        if attribute is not None:
            _add(_MEMBERS, (of, attribute), _Member(registered, is_method=False))
        return implementation

    return register


def allow_on_constants(*functions: object, advice: str | None = None) -> None:
    """Registers pure functions that have no implementation for run-time values."""
    for function in functions:
        _add(_FUNCTIONS, function, Entry(None, always, advice))


def _add(table: dict[Any, Any], key: object, value: object) -> None:
    assert key not in table, f"{key} is registered twice"
    table[key] = value


def find_function(function: object) -> Entry | None:
    """Returns the entry of a library's function, or None if it has not been registered."""
    return _FUNCTIONS.get(function)


def _find_member(owner: object, name: str) -> _Member | None:
    if isinstance(owner, Array):
        return _MEMBERS.get((Array, name))
    if isinstance(owner, Expr | Choice):
        return _MEMBERS.get((Expr, name))
    return None


def find_method(owner: object, name: str) -> Function | None:
    """Returns a method of a run-time array or number, bound to it, or None if there is none."""
    member = _find_member(owner, name)
    if member is None or not member.is_method:
        return None
    return partial(call_implementation, name, partial(member.implementation, owner))


def find_attribute(owner: object, name: str) -> Function | None:
    """Returns a function that reads an attribute of a run-time array or number, or None."""
    member = _find_member(owner, name)
    if member is None or member.is_method:
        return None
    return partial(member.implementation, owner)


def call_implementation(
    name: str, implementation: Function, /, *arguments: Any, **keywords: Any
) -> Any:
    """Calls an implementation, or refuses the call by `name` if it cannot take the arguments."""
    try:
        inspect.signature(implementation).bind(*arguments, **keywords)
    except TypeError as error:
        raise Unsupported(f"{name} with these arguments: {error}") from None
    return implementation(*arguments, **keywords)


def with_arity(function: Function, arity: int) -> Function:
    """Gives a function a signature of one or two operands, so that NumPy's `out` is refused."""
    assert arity in (1, 2)
    if arity == 1:
        return lambda x, /: function(x)
    return lambda x, y, /: function(x, y)
