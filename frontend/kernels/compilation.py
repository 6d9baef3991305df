"""Compiles a kernel for one call: its arguments' types, and the outside as it is at that time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from types import MethodType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from xdsl.dialects.builtin import ModuleOp

from ...dialects.diagnostics import CompileError, Diagnostic
from ...lowering.backend import find_backend
from ...passes.abi.strided_parameters import heeds_strides
from ...passes.analysis.signatures import signatures
from ...runtime.calling.guards import SUBJECT, Guard, Keyed, Place, Test, argument, overlap
from ...support.recursion import raised_recursion_limit
from ..values.joins import ConstantForm, TupleForm, types_of
from .arguments import compact, forms_of
from .binding import parameter_names
from .dispatch import Compiled, passed_parts
from .hiding import HidingPolicy, History, may_raise_for_hiding
from .options import merged_options
from .outside import Hidden, Outside
from .program import Program
from .source import KernelBase, is_kernel

if TYPE_CHECKING:
    from ...compiler.explanation import Explanation

Build = Callable[[ModuleOp, dict[str, Any]], Any]
"""A function that takes a module and its options, and returns its compiled functions by name."""

_Built = TypeVar("_Built")


class Outcome(NamedTuple):
    """A compiled function, with the guards under which later calls may use it."""

    compiled: Compiled
    guards: list[Guard]
    passed: dict[Place, Any]
    """The places that the function's arguments come from, with their values in this call."""
    names: list[str]
    """The name of each of those arguments in messages."""
    history: History


class Compilation:
    """One compilation of a kernel, which may translate it several times to choose what to hide."""

    def __init__(self, kernel: KernelBase, arguments: Sequence[Any]):
        self._kernel, self._name = kernel, kernel.source.function.__name__
        self._arguments = arguments
        self._values: dict[Place, Any] = {}
        self._objects = {i: x for i, x in enumerate(arguments) if self._is_outside_object(i, x)}
        self._passed = {i: x for i, x in enumerate(arguments) if i not in self._objects}
        names = parameter_names(kernel.source.function.__code__)
        self._names = [names[i] for i in self._passed]
        forms = iter(forms_of(self._name, self._names, list(self._passed.values())).items)
        self._forms = TupleForm(
            tuple(
                next(forms) if i in self._passed else ConstantForm(x)
                for i, x in enumerate(arguments)
            )
        )

    def _is_outside_object(self, position: int, given: Any) -> bool:
        """Returns whether an argument, such as `self`, is read as an outside object is.

        Objects with the same content can then share their code.
        """
        if is_kernel(given):
            return type(given) is MethodType or given.origin is not None
        owner = self._kernel.source.function.__qualname__.rpartition(".")[0]
        return position == 0 and any(
            kind.__qualname__ == owner or any(x is self._kernel for x in vars(kind).values())
            for kind in type(given).__mro__
        )

    def with_constants(self) -> ModuleOp:
        """Returns the kernel's IR with every outside value compiled in."""
        return self._translate(self._outside({})).module

    def run(self, past: History, build: Build) -> Outcome:
        """Compiles the kernel, with as many outside values hidden as are worth it and can be."""
        policy = HidingPolicy(past)

        def compile(program: Program) -> Callable[..., Any]:
            return build(program.module, merged_options(program.kernels))[self._name]

        return self._outcome(*self._choose(policy, compile), policy.learnt)

    def explain(self, past: History) -> "Explanation":
        """Returns the remarks on what `run` would compile."""
        from .explaining import explain_call  # It imports every pass.

        def explain(program: Program) -> "Explanation":
            passed = list(passed_parts(self._forms, self._arguments))
            return explain_call(program, passed, self._written(program))

        return self._choose(HidingPolicy(past), explain)[1]

    def _choose(
        self, policy: HidingPolicy, build: Callable[[Program], _Built]
    ) -> tuple[Program, _Built]:
        """Returns the translation that hides the most and still builds, and what it builds to.

        It tries all the candidates at once, and if that fails, adds them one at a time.
        """
        program, required = self._first_program(policy)
        # A table that is passed to a device would be copied there at each call.
        candidates = policy.candidates(program.outside, with_tables=not _has_device(program))

        def attempt(hiding: dict[Place, Hidden]) -> tuple[Program, _Built] | None:
            with suppress(CompileError):
                tried = self._translate(self._outside(required | hiding))
                if not may_raise_for_hiding(tried):
                    return tried, self._build(tried, build)
            return None

        best = attempt(candidates) if candidates else None
        if best is None:
            best = program, self._build(program, build)
            accepted: dict[Place, Hidden] = {}
            for place, hidden in candidates.items():
                # A lone candidate has just been tried.
                better = attempt(accepted | {place: hidden}) if len(candidates) > 1 else None
                if better is None:
                    policy.learnt.needed.add(place)
                else:
                    best = better
                    accepted[place] = hidden
        return best

    def _first_program(self, policy: HidingPolicy) -> tuple[Program, dict[Place, Hidden]]:
        """Translates the kernel with as little hidden as possible, and returns what that is too."""
        required: dict[Place, Hidden] = {}
        while True:
            outside = self._outside(required)
            try:
                return self._translate(outside), required
            except CompileError:
                if large := policy.tables(outside, only_large=True):
                    required |= large
                    continue
                # Only an array that is passed in can be summed or copied, say.
                if small := policy.tables(outside, only_large=False):
                    with suppress(CompileError):
                        return self._translate(self._outside(required | small)), required | small
                raise

    def _outside(self, hiding: Mapping[Place, Hidden]) -> Outside:
        outside = Outside(hiding.values(), self._values)
        if self._kernel.origin is not None:
            outside.given(SUBJECT, self._kernel)
        for position, thing in self._objects.items():
            outside.given(argument(position), thing)
        return outside

    def _translate(self, outside: Outside) -> Program:
        """Translates the kernel, and again with compact arrays if it cannot take strided ones."""
        with raised_recursion_limit():
            program = Program(self._kernel, self._forms, outside)
            hidden = TupleForm(tuple(outside.hidden.values()))
            has_strides = any(forms != compact(forms) for forms in (self._forms, hidden))
            if has_strides and _needs_compact(program, self._name):
                self._forms = compact(self._forms)  # The runtime copies what it must.
                outside.hidden = dict(zip(outside.hidden, compact(hidden).items, strict=True))
                program = Program(self._kernel, self._forms, outside)
            return program

    def _build(self, program: Program, build: Callable[[Program], _Built]) -> _Built:
        with _lines_quoted(program):
            if program.outside.hidden and any(self._written(program)[len(types_of(self._forms)) :]):
                raise self._refusal(
                    "writes to an array from outside, which is a constant; pass it as an argument"
                )
            return build(program)

    def _written(self, program: Program) -> list[bool]:
        """Returns, for each parameter of the compiled function, whether it may be written."""
        return [x.written for x in signatures(program.module)[self._name].parameters]

    def _outcome(self, program: Program, function: Any, history: History) -> Outcome:
        outside = program.outside
        # Whether the first argument is `self` depends on its type.
        guards = [Guard(argument(0), Test.TYPE, Keyed(type(x))) for x in self._arguments[:1]]
        with _lines_quoted(program):
            guards += [*outside.guards(), *self._guards_against_overlap(program)]
        passed = {argument(i): x for i, x in self._passed.items()}
        passed |= {place: outside.value_at(place) for place in outside.hidden}
        names = [*self._names, *("from outside" for _ in outside.hidden)]
        return Outcome(Compiled(function, program.result), guards, passed, names, history)

    def _guards_against_overlap(self, program: Program) -> Iterator[Guard]:
        """Yields guards that no written argument shares memory with a compiled-in table."""
        if not (tables := program.outside.tables()):
            return
        written = iter(self._written(program))
        for position, form in enumerate(self._forms.items):
            are_parts_written = [next(written) for _ in types_of(form)]
            if not any(are_parts_written):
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


def _has_device(program: Program) -> bool:
    """Returns whether a program's target runs its launches on a device, such as a GPU."""
    return find_backend(merged_options(program.kernels).get("target", "llvm")).has_device


def _needs_compact(program: Program, name: str) -> bool:
    return _has_device(program) or not heeds_strides(program.module, name)


@contextmanager
def _lines_quoted(program: Program) -> Iterator[None]:
    """Adds the line of Python to each `CompileError` that is raised inside the `with`."""
    try:
        yield
    except CompileError as error:
        for kernel in program.kernels:
            kernel.source.quote_lines(error)
        raise
