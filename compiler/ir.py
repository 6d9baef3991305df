"""A program as IR, and that IR as text again."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from ..dialects.parsing import parse
from ..dialects.printing import to_text
from ..dialects.source import Source
from ..dialects.upstream.printer import BitsPrinter
from ..dialects.verifier import verify
from ..support.recursion import raised_recursion_limit
from ..support.timing import timed


@contextmanager
def own_copy(program: Source | ModuleOp) -> Iterator[ModuleOp]:
    """Yields the program as verified IR, which the caller may change."""
    with raised_recursion_limit():
        if isinstance(program, Source):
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
    """The text of IR that no longer changes. It is printed on demand, and pickles as a `str`."""

    module: ModuleOp
    locations: bool

    def __str__(self) -> str:
        return to_text(self.module, locations=self.locations)

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)
