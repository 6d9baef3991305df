"""A program as IR, and that IR as text again."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, ModuleOp
from xdsl.ir import Attribute, Operation
from xdsl.passes import ModulePass

from ..dialects.abridged import Abridged
from ..dialects.parsing import parse
from ..dialects.printing import to_abridged
from ..dialects.source import Source
from ..dialects.upstream.printer import BitsPrinter
from ..dialects.upstream.shortcuts import walk
from ..dialects.verifier import verify
from ..support.garbage import release_memory
from ..support.progress import announce
from ..support.recursion import raised_recursion_limit
from ..support.timing import timed
from .artifact import Text

MIN_WEIGHT_BYTES = 256 << 10
"""The memory of a smaller constant is not worth any work to save."""


@contextmanager
def own_copy(program: Source | ModuleOp) -> Iterator[ModuleOp]:
    """Yields the program as verified IR, which the caller may change."""
    with raised_recursion_limit():
        if isinstance(program, Source):
            announce("parsing")
            with timed("Parser"):
                module = parse(program)
        else:
            with timed("Verifier"):
                verify(program)
            module = program.clone()
        yield module


def exact_text(module: ModuleOp) -> str:
    """Returns text that differs for any two modules that compile differently. It is only a key."""
    stream = io.StringIO()
    with raised_recursion_limit():
        BitsPrinter(stream, print_generic_format=True, print_debuginfo=True).print_op(module)
    return stream.getvalue()


@dataclass(frozen=True, eq=False)
class Printed:
    """The text of IR that no longer changes. It is printed on demand, and pickles as a `Source`."""

    module: ModuleOp
    locations: bool

    @property
    def abridged(self) -> Abridged:
        return to_abridged(self.module, locations=self.locations)

    def __reduce__(self) -> tuple[Any, ...]:
        return Source, (self.abridged,)


def snapshot(module: ModuleOp) -> Text:
    """Returns the text that a module has now, with its locations.

    A copy is quicker to make than the text. But it would keep weights in memory that the passes
    are about to replace.
    """
    if any(map(_weights_in, walk(module))):
        return Source(to_abridged(module, locations=True))
    return Printed(module.clone(), locations=True)


def _weights_in(op: Operation) -> list[Attribute]:
    dense = (x for x in op.properties.values() if isinstance(x, DenseIntOrFPElementsAttr))
    return [x for x in dense if len(x.data.data) >= MIN_WEIGHT_BYTES]


@contextmanager
def freeing_weights(step: ModulePass, module: ModuleOp) -> Iterator[None]:
    """An instrument that frees the old weights, once a pass has changed a module's globals."""
    before = [id(x) for op in module.ops for x in _weights_in(op)]
    yield
    if before != [id(x) for op in module.ops for x in _weights_in(op)]:
        release_memory()
