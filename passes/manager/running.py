"""Runs passes in order, and says which of them is at fault when one fails.

An *instrument*, like MLIR's `PassInstrumentation`, does something around each pass. The instruments
in force also see the passes that a pass runs in its turn, such as those of `tir-pipeline`.
"""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.utils.exceptions import DiagnosticException, ShrinkException, VerifyException

from ...dialects.diagnostics import CompileError, Diagnostic, PassError, position_of
from ...dialects.verifier import find_mistakes
from ...support.progress import announced
from ...support.recursion import raised_recursion_limit
from ...support.timing import timed
from ..analysis.structure import fingerprint
from ..utils.base_pass import Pass

Instrument = Callable[[ModulePass, ModuleOp], AbstractContextManager[None]]
"""A function that returns the context in which a pass runs on a module."""

_instruments = ContextVar[tuple[Instrument, ...]]("instruments", default=())


@dataclass(frozen=True)
class Pipeline(ModulePass):
    """A pass that only runs other passes."""

    @abstractmethod
    def passes(self) -> list[ModulePass]:
        """Returns every pass, in order."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        run_passes(self.passes(), ctx, op)


def flattened(steps: Sequence[ModulePass]) -> Iterator[ModulePass]:
    """Yields the passes, with those of each `Pipeline` in its place."""
    for step in steps:
        yield from flattened(step.passes()) if isinstance(step, Pipeline) else [step]


def title_of(step: ModulePass) -> str:
    """Returns a pass's class and its flag, as in `VectorizeLoops (vectorize-loops)`."""
    return f"{type(step).__name__} ({step.name})"


@contextmanager
def instrumented(*instruments: Instrument) -> Iterator[None]:
    """Adds instruments for the length of a `with` block. The last is the nearest to the pass."""
    token = _instruments.set((*_instruments.get(), *instruments))
    try:
        yield
    finally:
        _instruments.reset(token)


def run_passes(steps: Sequence[ModulePass], ctx: Context, module: ModuleOp) -> None:
    """Runs passes on a module.

    This raises `CompileError` for a mistake in the program, and `PassError` for a pass's own fault.
    """
    for step in announced(steps, lambda step: step.name):
        with ExitStack() as around:
            for instrument in _instruments.get():
                around.enter_context(instrument(step, module))
            with timed(title_of(step)):
                _apply(step, ctx, module)


def _apply(step: ModulePass, ctx: Context, module: ModuleOp) -> None:
    try:
        step.apply(ctx, module)
    except (CompileError, PassError, ShrinkException, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        # xDSL's passes refuse a program so. Its verifiers raise a subclass, at a pass's mistake.
        if isinstance(error, DiagnosticException) and not isinstance(error, VerifyException):
            message = f"the pass {step.name} failed: {_reason(error) or type(error).__name__}"
            raise CompileError(Diagnostic(position_of(module), message)) from None
        summary = f"{type(error).__name__}: {_reason(error)}".removesuffix(": ")
        raise PassError(f"the pass {step.name} raised {summary}") from error


def _reason(error: BaseException) -> str:
    """Returns the first line of an error, and any message that `Operation.emit_error` has added.

    That method attaches the whole module as a note, with the message in a box under its op.
    """
    own = str(error).strip().partition("\n")[0]
    boxed = re.findall(r"\^-*\n *\| (.*)", "".join(getattr(error, "__notes__", ())))
    return "; ".join(filter(None, [own, *(text for text in boxed if not own or own not in text)]))


@contextmanager
def verify_after(step: ModulePass, module: ModuleOp) -> Iterator[None]:
    """An instrument that raises `PassError` if a pass leaves valid IR invalid.

    Most of our passes change nothing in a given program, and the verifier then need not run.
    """
    before = fingerprint(module) if isinstance(step, Pass) else None
    yield
    if isinstance(step, Pipeline) or (before is not None and before == fingerprint(module)):
        return
    with timed("Verifier"), raised_recursion_limit():
        mistakes = find_mistakes(module)
    if mistakes:
        # The ops keep the positions of the user's lines, which are not at fault.
        listed = "".join(f"\n  {text}" for text in dict.fromkeys(x.message for x in mistakes))
        raise PassError(f"the pass {step.name} left invalid IR:{listed}")
