"""What both engines share: taking a program in, handing its functions out, and pickling."""

import operator
import os
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from ..compiler.artifact import Text
from ..dialects.abi.signature import Signature
from ..dialects.source import Source

Program = str | os.PathLike[str] | ModuleOp
"""MLIR text, the path of a file of it, or IR."""

PICKLE_FORMAT = 1


@contextmanager
def opened(program: Program) -> Iterator[Source | ModuleOp]:
    """Yields the program, read if it is a file. A `CompileError` inside then quotes its lines."""
    if isinstance(program, ModuleOp):
        yield program
        return
    if isinstance(program, os.PathLike):
        source = Source.open(program)
    elif not isinstance(program, str):
        kind = type(program).__name__
        raise TypeError(f"the source must be MLIR text, a pathlib.Path or a ModuleOp, got {kind}")
    elif program.endswith(".mlir") and "\n" not in program and "//" not in program:
        raise TypeError(f"a str is MLIR text; to read a file, pass pathlib.Path({program!r})")
    else:
        source = Source(program)
    with source.quoted_in_errors():
        yield source


class Module(ABC):
    """The public functions of a program, by name."""

    _engine: str
    """The name of the public function that makes such a module: `build` or `interpret`."""

    def __init__(self, signatures: dict[str, Signature], ir: Text, options: dict[str, Any]):
        """Takes as `ir` the program once users' rules have run, with its locations."""
        self.signatures = signatures
        self._ir, self._options = ir, options
        self._functions: dict[str, Callable[..., Any]] = {}

    @abstractmethod
    def _function(self, signature: Signature) -> Callable[..., Any]:
        """Returns the callable for one public function. Each is asked for only once."""

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            if name not in self.signatures:
                known = ", ".join(self.signatures) or "none"
                raise KeyError(f"there is no public function {name!r}; this module has {known}")
            self._functions[name] = self._function(self.signatures[name])
        return self._functions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.signatures)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {', '.join(self.signatures) or 'nothing'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickle, (PICKLE_FORMAT, self._engine, str(self._ir), self._options)


@dataclass(frozen=True, eq=False)
class Function:
    """A function of a module, which pickles with it."""

    module: Module
    name: str
    run: Callable[..., Any]

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if keywords:
            raise TypeError(f"{self.name} takes no keyword arguments")
        return self.run(*arguments)

    def __repr__(self) -> str:
        return f"<function {self.name} of {self.module}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.getitem, (self.module, self.name)


def unpickle(format: int, engine: str, text: str, options: dict[str, Any]) -> Module:
    """Makes a pickled module again, with the public function that the pickle names as its engine.

    Pickles name this function too, so it must stay here, and keep reading every format.
    """
    if format > PICKLE_FORMAT:
        raise ValueError(f"this module was pickled in format {format}, by a newer xdsl-tir")
    return pkgutil.resolve_name(f"{__package__}:{engine}")(text, **options)
