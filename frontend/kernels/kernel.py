"""`@kernel`: a Python function that is compiled when it is called."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, overload

from xdsl.dialects.builtin import ModuleOp

from ... import runtime
from ...dialects.limits import room_to_nest
from ...runtime import build
from ..joins import Fixed, Several
from .dispatch import Compiled, Specializations, forms_of
from .program import Program, bind_arguments
from .source import FunctionSource, python_lines_quoted


class Kernel:
    """Call it as the function. Each combination of dtypes and ranks is compiled once."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]):
        self.source, self._options = FunctionSource(function), options
        self._names = list(inspect.signature(function, follow_wrapped=False).parameters)
        self._versions = Specializations(function.__name__, self._names, self._compile)
        functools.update_wrapper(self, function)

    def _program(self, forms: Several) -> Program:
        with python_lines_quoted(), room_to_nest():
            return Program(self.source, forms)

    def ir(self, *arguments: Any, **keywords: Any) -> ModuleOp:
        """The IR for arguments like these. Its public function has the kernel's name."""
        values = bind_arguments(self.source, arguments, keywords)
        return self._program(forms_of(self.source.function.__name__, self._names, values)).module

    def _compile(self, forms: Several) -> Compiled:
        program = self._program(forms)
        with python_lines_quoted():
            function = build(program.module, **self._options)[self.source.function.__name__]
        return Compiled(function, program.result or Fixed(None))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if keywords or len(arguments) != len(self._names) or self.source.tree.args.kwonlyargs:
            arguments = bind_arguments(self.source, arguments, keywords)
        return self._versions.call(*arguments)

    def __reduce__(self) -> str:
        return self.source.function.__qualname__

    def __repr__(self) -> str:
        return f"<kernel {self.source.function.__qualname__}>"


@overload
def kernel(function: Callable[..., Any], /, **options: Any) -> Kernel: ...
@overload
def kernel(**options: Any) -> Callable[[Callable[..., Any]], Kernel]: ...
def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Makes a function a kernel. `options`, as in `@kernel(fuse_fma=False)`, are `build`'s."""
    _, *known = inspect.signature(runtime.build).parameters
    if unknown := [name for name in options if name not in known]:
        raise TypeError(f"a kernel has no option {unknown[0]}; it has {', '.join(known)}")
    if function is None:
        return lambda function: Kernel(function, options)
    return Kernel(function, options)
