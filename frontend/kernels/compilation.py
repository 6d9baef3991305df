"""Compiles a kernel for one call: its arguments' types, and the outside as it is at that time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from types import MethodType
from typing import Any, NamedTuple

from xdsl.dialects.builtin import ModuleOp

from ...dialects.diagnostics import CompileError, Diagnostic
from ...lowering.cuda.gpu import is_cuda
from ...passes.abi.strided_parameters import heeds_strides
from ...passes.analysis.signatures import signatures
from ...runtime.calling.guards import SUBJECT, Guard, Keyed, Place, Test, argument, overlap
from ...support.recursion import raised_recursion_limit
from ..values.joins import Fixed, Several, types_of
from .arguments import compact
from .binding import parameter_names
from .dispatch import Compiled, forms_of
from .hiding import Chooser, History, may_raise_for_hiding
from .options import merged_options
from .outside import Hidden, Outside
from .program import Program
from .source import KernelBase, is_kernel

Build = Callable[[ModuleOp, dict[str, Any]], Any]
"""Takes a module and its options, and gives its functions by name."""


class Outcome(NamedTuple):
    compiled: Compiled
    guards: list[Guard]
    passed: dict[Place, Any]
    """What the compiled function takes, with the values for the call at hand."""
    names: list[str]
    """What messages call each of those."""
    history: History


class Compilation:
    def __init__(self, kernel: KernelBase, arguments: Sequence[Any]):
        self._kernel, self._name = kernel, kernel.source.function.__name__
        self._arguments = arguments
        self._values: dict[Place, Any] = {}
        self._objects = {i: x for i, x in enumerate(arguments) if self._is_object(i, x)}
        self._passed = {i: x for i, x in enumerate(arguments) if i not in self._objects}
        names = parameter_names(kernel.source.function.__code__)
        self._names = [names[i] for i in self._passed]
        forms = iter(forms_of(self._name, self._names, list(self._passed.values())).items)
        self._forms = Several(
            tuple(next(forms) if i in self._passed else Fixed(x) for i, x in enumerate(arguments))
        )

    def _is_object(self, position: int, given: Any) -> bool:
        """Whether an argument is read as a global would be, so that like objects share code."""
        if is_kernel(given):
            return type(given) is MethodType or given.origin is not None
        owner = self._kernel.source.function.__qualname__.rpartition(".")[0]
        return position == 0 and any(
            kind.__qualname__ == owner or any(x is self._kernel for x in vars(kind).values())
            for kind in type(given).__mro__
        )

    def with_constants(self) -> ModuleOp:
        """The program with nothing hidden."""
        return self._trace(self._outside({})).module

    def run(self, past: History, build: Build) -> Outcome:
        chooser = Chooser(past)
        program, required = self._first_program(chooser)
        # A table that is passed to a GPU would be copied there at each call.
        on_gpu = is_cuda(merged_options(program.kernels).get("target", "llvm"))
        candidates = chooser.candidates(program.outside, with_tables=not on_gpu)

        def attempt(hiding: dict[Place, Hidden]) -> tuple[Program, Any] | None:
            with suppress(CompileError):
                tried = self._trace(self._outside(required | hiding))
                if not may_raise_for_hiding(tried):
                    return tried, self._build(tried, build)
            return None

        best = attempt(candidates) if candidates else None
        if best is None:
            best, accepted = (program, self._build(program, build)), dict[Place, Hidden]()
            for place, hidden in candidates.items():
                if len(candidates) > 1 and (better := attempt(accepted | {place: hidden})):
                    best, accepted[place] = better, hidden
                else:
                    chooser.learnt.needed.add(place)
        return self._outcome(*best, chooser.learnt)

    def _first_program(self, chooser: Chooser) -> tuple[Program, dict[Place, Hidden]]:
        """The program with as little hidden as it can do with, and what that is."""
        required: dict[Place, Hidden] = {}
        while True:
            outside = self._outside(required)
            try:
                return self._trace(outside), required
            except CompileError:
                if large := chooser.tables(outside, only_large=True):
                    required |= large
                    continue
                # Only an array that is passed in can be summed or copied, say.
                if small := chooser.tables(outside, only_large=False):
                    with suppress(CompileError):
                        return self._trace(self._outside(required | small)), required | small
                raise

    def _outside(self, hiding: Mapping[Place, Hidden]) -> Outside:
        outside = Outside(hiding.values(), self._values)
        if self._kernel.origin is not None:
            outside.given(SUBJECT, self._kernel)
        for position, thing in self._objects.items():
            outside.given(argument(position), thing)
        return outside

    def _trace(self, outside: Outside) -> Program:
        with raised_recursion_limit():
            program = Program(self._kernel, self._forms, outside)
            hidden = Several(tuple(outside.hidden.values()))
            has_strides = any(forms != compact(forms) for forms in (self._forms, hidden))
            if has_strides and _needs_compact(program, self._name):
                self._forms = compact(self._forms)  # The runtime copies what it must.
                outside.hidden = dict(zip(outside.hidden, compact(hidden).items, strict=True))
                program = Program(self._kernel, self._forms, outside)
            return program

    def _build(self, program: Program, build: Build) -> Callable[..., Any]:
        with _lines_quoted(program):
            if program.outside.hidden and any(self._written(program)[len(types_of(self._forms)) :]):
                raise self._refusal(
                    "writes to an array from outside, which is a constant; pass it as an argument"
                )
            return build(program.module, merged_options(program.kernels))[self._name]

    def _written(self, program: Program) -> list[bool]:
        """For each parameter of the compiled function, whether that may write to it."""
        return [x.written for x in signatures(program.module)[self._name].parameters]

    def _outcome(self, program: Program, function: Any, history: History) -> Outcome:
        outside = program.outside
        # Whether the first argument is `self` depends on its type.
        guards = [Guard(argument(0), Test.TYPE, Keyed(type(x))) for x in self._arguments[:1]]
        with _lines_quoted(program):
            guards += [*outside.guards(), *self._guards_against_overlap(program)]
        passed = {argument(i): x for i, x in self._passed.items()}
        passed |= {place: outside.value_at(place) for place in outside.hidden}
        names = [*self._names, *["from outside"] * len(outside.hidden)]
        return Outcome(Compiled(function, program.result), guards, passed, names, history)

    def _guards_against_overlap(self, program: Program) -> Iterator[Guard]:
        """A table that is compiled in must not change during the call, through an argument."""
        if not (tables := program.outside.tables()):
            return
        written = iter(self._written(program))
        for position, form in enumerate(self._forms.items):
            if True not in [next(written) for _ in types_of(form)]:
                continue
            for place, table in tables.items():
                if overlap(table, self._arguments[position]):
                    raise self._refusal(
                        f"writes to argument {position + 1}, which shares memory with an array "
                        "that it reads from outside; pass that as an argument too"
                    )
                yield Guard(place, Test.APART, others=(argument(position),))

    def _refusal(self, why: str) -> CompileError:
        source = self._kernel.source
        return CompileError(Diagnostic(source.position(source.tree), f"{self._name} {why}"))


def _needs_compact(program: Program, name: str) -> bool:
    on_gpu = is_cuda(merged_options(program.kernels).get("target", "llvm"))
    return on_gpu or not heeds_strides(program.module, name)


@contextmanager
def _lines_quoted(program: Program) -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        for kernel in program.kernels:
            kernel.source.quote_lines(error)
        raise
