"""Runs a program on some engines, and finds the first that departs from the interpreter."""

import traceback
from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from xdsl_tir.dialects.diagnostics import CompileError, runtime_prefix
from xdsl_tir.dialects.parsing import make_context
from xdsl_tir.dialects.verifier import verify
from xdsl_tir.passes.analysis.kinds import LOADS
from xdsl_tir.passes.analysis.sides import callees
from xdsl_tir.passes.analysis.signatures import functions
from xdsl_tir.passes.analysis.views import is_checked_subview
from xdsl_tir.passes.safety.disjoint import specialization_of
from xdsl_tir.runtime import InterpretedModule, build, interpret

from .batch import Compiled
from .engines import Engine, pipeline_passes
from .outcome import Outcome, call, difference
from .program import MAIN, Program

_EXPECTED_ERRORS = IndexError | AssertionError | OverflowError
"""The last comes from the checks that the front end puts in a nest, on ints that never wrap."""


class Failure(NamedTuple):
    engine: Engine
    kind: str
    """Shrinking keeps to one kind, so that it does not drift to another bug."""
    detail: str


def _interpret(module: ModuleOp) -> InterpretedModule:
    """Verifies a module and loads it. Only arith and subviews need `interpret` to prepare it."""
    if any(op.dialect_name() == "arith" or is_checked_subview(op) for op in module.walk()):
        return interpret(module)
    verify(module)
    return InterpretedModule(module, libraries=())


def reference(program: Program) -> list[Outcome]:
    main = _interpret(program.module)[MAIN]
    return [call(main, inputs) for inputs in program.calls]


def check(
    program: Program, engines: Sequence[Engine], compiled: Compiled | None = None
) -> Failure | None:
    engine = Engine()
    try:
        wanted, stages = reference(program), _Stages(program.module)
        for outcome in wanted:
            if outcome.error and not isinstance(outcome.error, _EXPECTED_ERRORS):
                raise outcome.error
        for engine in engines:
            if engine.target and compiled:
                main = compiled[engine.target]
            elif engine.target:
                main = build(program.module, engine.target, program.fuse_fma)[MAIN]
            elif stages.advance_to(engine.passes):
                main = _interpret(stages.module)[MAIN]
            else:
                continue
            for inputs, expected in zip(program.calls, wanted, strict=True):
                got = call(main, inputs)
                why = difference(program, got, expected)
                if why and not _dropped_an_unused_load(program, engine, got, expected):
                    return Failure(
                        engine, "another outcome" if expected.error else "a difference", why
                    )
    except CompileError as error:
        return Failure(engine, "a compile error", str(error))
    except Exception as error:
        return Failure(engine, type(error).__name__, traceback.format_exc(limit=-4))
    return None


class _Stages:
    """A module part of the way through a list of passes."""

    def __init__(self, source: ModuleOp):
        self._source, self.module = source, source.clone()
        self._applied: tuple[ModulePass, ...] = ()

    def advance_to(self, passes: tuple[ModulePass, ...]) -> bool:
        """Whether the passes that were still to run have changed anything."""
        if passes[: len(self._applied)] != self._applied:
            self.module, self._applied = self._source.clone(), ()
        before = _fingerprint(self.module)
        for step in passes[len(self._applied) :]:
            step.apply(make_context(), self.module)
        self._applied = passes
        return _fingerprint(self.module) != before


def _fingerprint(module: ModuleOp) -> list[object]:
    return [
        (op, op.parent, *op.operands, *op.results, dict(op.properties), dict(op.attributes))
        for op in module.walk()
    ]


def _dropped_an_unused_load(
    program: Program, engine: Engine, got: Outcome, wanted: Outcome
) -> bool:
    """Whether the load that raised in the source is gone, so that the engine need not raise."""
    if got.error or got.trampled or not wanted.error:
        return False

    def has_the_load(module: ModuleOp) -> bool:
        defined = functions(module)
        main = specialization_of(defined[MAIN], defined) or defined[MAIN]
        running = [main, *callees(main.walk(), defined)]  # An inlined function is still there.
        loads = (op for function in running for op in function.walk() if op.name in LOADS)
        return str(wanted.error).startswith(tuple(map(runtime_prefix, loads)))

    stages = _Stages(program.module)
    stages.advance_to(pipeline_passes(program, engine.target) if engine.target else engine.passes)
    return has_the_load(program.module) and not has_the_load(stages.module)
