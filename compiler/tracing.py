"""What a compilation shows of itself. `tir-opt` has a flag for each option, and `build` a keyword.

A build that hits the cache imports this module, so it imports the pass manager only on use.
"""

import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, fields
from typing import Any, Self

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ..dialects.diagnostics import CompileError
from ..support.timing import reporting_times


@dataclass(frozen=True)
class Tracing:
    """The dumps and reports to write to standard error. The names are those of mlir-opt's flags."""

    print_ir_before: str | Sequence[str] = ()
    """The name of a pass, several with commas between them, or a list of those."""
    print_ir_after: str | Sequence[str] = ()
    print_ir_before_all: bool = False
    print_ir_after_all: bool = False
    print_ir_after_change: bool = False
    print_ir_after_failure: bool = False
    timing: bool = False
    dump_pass_pipeline: bool = False
    crash_reproducer: str | os.PathLike[str] | None = None

    @classmethod
    def names(cls) -> list[str]:
        """Returns the names of the options."""
        return [field.name for field in fields(cls)]

    @classmethod
    def from_keywords(cls, keywords: dict[str, Any]) -> Self:
        """Reads the keywords that `build` does not take by name."""
        if unknown := [name for name in keywords if name not in cls.names()]:
            raise TypeError(f"build() got an unexpected keyword argument {unknown[0]!r}")
        return cls(**keywords)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def timed(self) -> AbstractContextManager[None]:
        """Returns the context of the whole job, which ends with the report of times if wanted."""
        return reporting_times() if self.timing else nullcontext()

    def check_pass_names(self, known: Collection[str]) -> None:
        """Raises `CompileError` if an option names a pass that is not `known`."""
        for name in pass_names(self.print_ir_before) + pass_names(self.print_ir_after):
            if name not in known:
                raise CompileError(
                    f"there is no pass {name!r} to print the IR around; "
                    "a dump of the pass pipeline lists those that run"
                )

    def announce(self, steps: Sequence[ModulePass], known: Collection[str]) -> None:
        """Checks that the named passes are `known`, and prints the pipeline if that is wanted."""
        from ..passes.manager.running import flattened
        from ..passes.manager.spelling import spell_pipeline

        self.check_pass_names(known)
        if self.dump_pass_pipeline:
            count = len(list(flattened(steps)))
            print(f"Pass Manager with {count} passes:\n{spell_pipeline(steps)}", file=sys.stderr)

    @contextmanager
    def watching(
        self, steps: Sequence[ModulePass], show: Callable[[ModuleOp], str]
    ) -> Iterator[None]:
        """Watches one run of the passes `steps`, and prints IR as `show` gives it."""
        from ..passes.manager.printing import IRPrinter, Selection
        from ..passes.manager.reproducer import ReproducerWriter
        from ..passes.manager.running import Instrument, instrumented

        before = Selection(pass_names(self.print_ir_before), self.print_ir_before_all)
        names = pass_names(self.print_ir_after)
        # Asking for changes alone would print nothing in mlir-opt, which is never what is meant.
        after_all = self.print_ir_after_all or (self.print_ir_after_change and not names)
        after = Selection(names, after_all)
        instruments: list[Instrument] = [
            IRPrinter(before, after, self.print_ir_after_change, self.print_ir_after_failure, show)
        ]
        if self.crash_reproducer:
            instruments.insert(0, ReproducerWriter(self.crash_reproducer, steps))
        with instrumented(*instruments):
            yield


def pass_names(given: str | Sequence[str]) -> list[str]:
    """Returns the names in a text with commas between them, or in a list of such texts."""
    if not isinstance(given, str | list | tuple):
        raise TypeError(f"expected the name of a pass or a list of names, got {given!r}")
    texts = [given] if isinstance(given, str) else given
    return [name.strip() for text in texts for name in text.split(",") if name.strip()]
