"""An instrument that prints the IR before and after passes, to standard error, as mlir-opt does."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...dialects.diagnostics import CompileError, PassError
from ...dialects.printing import to_dump
from ...dialects.verifier import find_mistakes
from .running import Pipeline


@dataclass(frozen=True)
class Selection:
    """A choice of passes: those with some names, or all that are not themselves pipelines."""

    names: Collection[str] = ()
    everything: bool = False

    def __contains__(self, step: ModulePass) -> bool:
        return step.name in self.names or (self.everything and not isinstance(step, Pipeline))


@dataclass(frozen=True)
class IRPrinter:
    """Prints the module around the selected passes."""

    before: Selection
    after: Selection
    only_changes: bool
    """Whether to print after a pass only if it has changed the module's text."""
    on_failure: bool
    """Whether to print after a pass that fails, even if it is not selected."""
    show: Callable[[ModuleOp], str]

    @contextmanager
    def __call__(self, step: ModulePass, module: ModuleOp) -> Iterator[None]:
        if step in self.before:
            _dump("Before {}", step, self.show(module))
        old_text = self.show(module) if self.only_changes and step in self.after else None
        try:
            yield
        except (CompileError, PassError):
            if not isinstance(step, Pipeline) and (self.on_failure or step in self.after):
                _dump("After {} Failed", step, self._show_remains(module))
            raise
        if step in self.after and (text := self.show(module)) != old_text:
            _dump("After {}", step, text)

    def _show_remains(self, module: ModuleOp) -> str:
        """Prints what a failed pass has left. An op's own syntax assumes that the op is valid."""
        try:
            return to_dump(module, generic=True) if find_mistakes(module) else self.show(module)
        except Exception as error:  # The pass may have stopped in the middle of any change.
            return f"// The IR is too broken to print: {error!r}"


def _dump(moment: str, step: ModulePass, text: str) -> None:
    title = f"IR Dump {moment.format(type(step).__name__)} ({step.name})"
    print(f"// -----// {title} //----- //\n{text.rstrip()}\n\n", file=sys.stderr)
