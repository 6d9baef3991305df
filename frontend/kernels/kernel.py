"""`@kernel`: a Python function that is compiled when it is called."""

import functools
import inspect
from collections.abc import Callable
from numbers import Number
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from ... import runtime
from ...compiler.tracing import Tracing
from ...runtime import build
from ...runtime.calling.vectorcall import with_vectorcall
from ...support.forks import fork_safe_lock
from .binding import Binder, parameter_names
from .compilation import Compilation
from .definitions import find_definition
from .hiding import History
from .pickling import reduce_kernel
from .source import FunctionSource, KernelBase, KernelTypeError, is_kernel
from .versions import Versions

if TYPE_CHECKING:
    from ...compiler.explanation import Explanation

_starting = fork_safe_lock()
"""This lock lets only one of the threads that make a kernel's first call set it up."""


@with_vectorcall
class Kernel(KernelBase):
    """A function that is compiled for the types of its arguments when it is called."""

    __slots__ = ("__dict__", "__weakref__", "_versions")

    def __init__(
        self, source: FunctionSource, options: dict[str, Any], origin: bytes | None = None
    ):
        functools.update_wrapper(self, source.function)
        self.source, self.options, self.origin = source, options, origin
        self._versions: Versions | None = None

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        """Makes the first call. Later ones go straight to native code, with no Python frame."""
        if self._versions is None:
            made = Versions(self, lambda module, options: build(module, **options))
            with _starting:
                if self._versions is None:
                    self._versions = made
                    made.guarded.serve(self)
        return self._versions.guarded.call(*arguments, **keywords)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def ir(self, /, *arguments: Any, **keywords: Any) -> ModuleOp:
        """Returns the IR for arguments like these. Its public function has the kernel's name."""
        values = Binder(self.source.function).in_python(*arguments, **keywords)
        return Compilation(self, values).with_constants()

    def explain(self, /, *arguments: Any, **keywords: Any) -> "Explanation":
        """Says what the compiler does to each loop for arguments like these. Nothing is run.

        A method takes its object first, as in `Model.step.explain(model, x)`.
        """
        self._require_object(arguments)
        values = Binder(self.source.function).in_python(*arguments, **keywords)
        past = History() if self._versions is None else self._versions.history()
        return Compilation(self, values).explain(past)

    def _require_object(self, arguments: tuple[Any, ...]) -> None:
        """Refuses `model.step.explain(x)`, in which Python does not pass `model` on."""
        function = self.source.function
        receiver = parameter_names(function.__code__)[:1]
        is_data = not arguments or isinstance(arguments[0], np.ndarray | Number)
        if receiver in (("self",), ("cls",)) and is_data:
            name = function.__qualname__.rpartition("<locals>.")[2]
            raise TypeError(f"{name} is a method; write {name}.explain({receiver[0]}, ...)")

    def __reduce__(self) -> str | tuple[Any, ...]:
        here = inspect.currentframe()
        return reduce_kernel(self, None if here is None else here.f_back)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<kernel {self.source.function.__qualname__}>"


def _make(function: Any, options: dict[str, Any]) -> Any:
    if type(function) in (staticmethod, classmethod):
        return type(function)(_make(function.__func__, options))
    if reason := _refusal_reason(function):
        raise KernelTypeError(f"cannot make a kernel of {function!r}: {reason}")
    return Kernel(FunctionSource(function, find_definition(function)), options)


def _refusal_reason(function: Any) -> str | None:
    """Returns why a function cannot be made a kernel, or None if it can."""
    if is_kernel(function):
        return "it is one already"
    if isinstance(function, MethodType):
        return "it is a bound method; put @kernel on the method in its class"
    if isinstance(function, functools.partial):
        return "make a kernel of the function, and then apply partial to that"
    if type(function) is not FunctionType or function.__code__.co_name == "<lambda>":
        return "a kernel must be a function that is written with def"
    flags = function.__code__.co_flags
    if flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        return "a kernel cannot use `async def`"
    if flags & inspect.CO_GENERATOR:
        return "a kernel cannot use `yield`; return an array"
    if flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS) and hasattr(function, "__wrapped__"):
        return "it is a wrapper that takes any arguments; put @kernel below the other decorator"
    return None


@overload
def kernel(function: Callable[..., Any], /, **options: Any) -> Kernel: ...
@overload
def kernel(**options: Any) -> Callable[[Callable[..., Any]], Kernel]: ...
def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Makes a function a kernel. `options`, as in `@kernel(fuse_fma=False)`, are `build`'s."""
    _, *named, _ = inspect.signature(runtime.build).parameters
    known = [*named, *Tracing.names()]
    if unknown := [name for name in options if name not in known]:
        raise TypeError(f"a kernel has no option {unknown[0]}; it has {', '.join(known)}")
    if function is None:
        return lambda function: _make(function, options)
    return _make(function, options)
