"""What both engines share: taking a program in, handing its functions out, and pickling."""

import operator
import os
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, cast

from xdsl.dialects.builtin import ModuleOp

from ..compiler.artifact import Text
from ..dialects.abi.signature import Signature
from ..dialects.abridged import Abridged
from ..dialects.source import Source
from ..support.blobs import Spool
from ..support.progress import announce


class BoundModule(Protocol):
    """A module of MLIR's own Python bindings, such as torch-mlir returns."""

    @property
    def operation(self) -> Any: ...


Program = str | os.PathLike[str] | ModuleOp | BoundModule | Source
"""MLIR text, the path of a file of it, or IR."""

PICKLE_FORMAT = 2
"""Format 1 holds a module's text. Format 2, for one with weights, holds those beside the text."""


@contextmanager
def opened(program: Program) -> Iterator[Source | ModuleOp]:
    """Yields the program, read if it is a file. A `CompileError` inside then quotes its lines."""
    if isinstance(program, ModuleOp):
        yield program
        return
    announce("reading")
    source = _source_of(program)
    with source.quoted_in_errors():
        yield source


def _source_of(program: object) -> Source:
    if isinstance(program, Source):
        return program
    if isinstance(program, os.PathLike):
        return Source.open(cast(os.PathLike[str], program))
    # Each package that binds MLIR has classes of its own.
    if hasattr(getattr(program, "operation", None), "get_asm"):
        return Source(str(program), "<module>")
    if not isinstance(program, str):
        kind = type(program).__name__
        raise TypeError(f"the source must be MLIR text, a pathlib.Path or a ModuleOp, got {kind}")
    if program.endswith(".mlir") and "\n" not in program and "//" not in program:
        raise TypeError(f"a str is MLIR text; to read a file, pass pathlib.Path({program!r})")
    return Source(program)


class Module(ABC):
    """The public functions of a program, by name."""

    _engine: str
    """The name of the public function that makes such a module: `build` or `interpret`."""

    def __init__(self, signatures: dict[str, Signature], ir: Text, options: dict[str, Any]):
        """Takes as `ir` the program once users' rules have run, with its locations."""
        self.signatures = signatures
        self.uncallable: dict[str, str] = {}
        """The refusal of each function that is written as public, but has no signature."""
        self._ir, self._options = ir, options
        self._functions: dict[str, Callable[..., Any]] = {}

    @abstractmethod
    def _function(self, signature: Signature) -> Callable[..., Any]:
        """Returns the callable for one public function. Each is asked for only once."""

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            if name in self.uncallable:
                raise KeyError(self.uncallable[name])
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
        ir = self._ir.abridged
        weights = {offset: bytes(blob) for offset, blob in ir.blobs.items()}
        format, program = (2, (ir.text, weights)) if weights else (1, ir.text)
        return unpickle, (format, self._engine, program, self._options)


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


def unpickle(format: int, engine: str, program: Any, options: dict[str, Any]) -> Module:
    """Makes a pickled module again, with the public function that the pickle names as its engine.

    Pickles name this function too, so it must stay here, and keep reading every format.
    """
    if format > PICKLE_FORMAT:
        raise ValueError(f"this module was pickled in format {format}, by a newer xdsl-tir")
    if format == 2:
        (text, weights), spool = program, Spool()
        program = Source(Abridged(text, {at: spool.add(data) for at, data in weights.items()}))
    return pkgutil.resolve_name(f"{__package__}:{engine}")(program, **options)
