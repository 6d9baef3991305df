"""What a kernel runs in place of a function that it calls, other than another kernel."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...dialects.tir.semantics import cast
from ...dialects.types import scalar_of
from ..builtins import intrinsics, reductions
from ..values.conversions import constructed
from ..values.promotion import is_number, to_type
from ..values.spreading import spread, spreading
from . import library
from .operations import fold
from .source import Unsupported

Function = Callable[..., Any]

_FRONT_END = __name__.rpartition(".kernels")[0] + "."

_ON_SCALARS = (intrinsics.__name__, reductions.__name__)
"""The modules of `T` whose functions only compute, and so can be spread over a `Choice`."""


@dataclass(frozen=True, eq=False)
class Inline:
    """A function that emits its ops where it is called."""

    function: Function
    captures: bool = True

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)


def checked(name: str, stand_in: Function) -> Function:
    """A stand-in may take fewer arguments than the function that it stands for."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            inspect.signature(stand_in).bind(*arguments, **keywords)
        except TypeError as error:
            raise Unsupported(f"{name} with these arguments: {error}") from None
        return stand_in(*arguments, **keywords)

    return call


def is_ours(function: Any) -> bool:
    """Whether it is a function of `T`. A wrapper of one copies its names, but not its globals."""
    if not inspect.isfunction(function):
        return False
    module = str(function.__globals__.get("__name__"))
    return module.startswith(_FRONT_END) and not module.startswith(_FRONT_END + "kernels")


def _is_scalar_type(function: Any, kind: type = np.generic) -> bool:
    return isinstance(function, type) and issubclass(function, kind)


def _is_pure(function: Any) -> bool:
    """Whether calling it once, while compiling, is the same as calling it each time."""
    if isinstance(function, type) and issubclass(
        function, np.generic | np.dtype | np.finfo | np.iinfo
    ):
        return True
    name = getattr(function, "__name__", "")
    is_ufunc = isinstance(function, np.ufunc) and getattr(np, name, None) is function
    is_listed = function in library.STAND_INS or function in (sum, tuple)
    return is_ufunc or is_listed or getattr(math, name, None) is function


def _on_constants(function: Any, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    if isinstance(function, np.ufunc) and (keywords or len(arguments) != function.nin):
        raise Unsupported(f"{name} with these arguments")
    if "out" in keywords or callable(keywords.get("key")):
        raise Unsupported(f"{name} with `out` or `key`")
    is_a_float = len(arguments) == 1 and isinstance(arguments[0], np.floating)
    if is_a_float and _is_scalar_type(function, np.integer):
        # It saturates as a run-time value does, where NumPy's result depends on the machine.
        return function(cast(float(arguments[0]), scalar_of(to_type(function))))
    try:
        return fold(function, *arguments, **keywords)
    except (ArithmeticError, ValueError):
        has_stand_in = function in library.STAND_INS or _is_scalar_type(function)
        if not (has_stand_in and all(map(is_number, arguments))):
            raise
        return stand_in_for(function, False, name)(*arguments, **keywords)


def stand_in_for(function: Any, on_constants: bool, name: str) -> Function:
    """What emits the ops of a call. A pure function of constants is called while compiling."""
    if isinstance(function, Inline):
        return function
    if is_ours(function):
        return spreading(function) if function.__module__ in _ON_SCALARS else function
    if function in library.ALWAYS:
        return checked(name, library.ALWAYS[function])
    if on_constants and _is_pure(function):
        return partial(_on_constants, function, name)
    if _is_scalar_type(function):
        return checked(name, lambda x: spread(constructed, x, scalar_of(to_type(function))))
    if function in library.STAND_INS:
        return checked(name, library.STAND_INS[function])
    advice = (
        "use T.sum, or a loop to keep the order"
        if function is sum
        else "it can call kernels and T's functions, so give a helper @T.kernel"
    )
    raise Unsupported(f"the function {name}; {advice}")
