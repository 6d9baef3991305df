"""Takes a source to the modules that `tir-run` calls: it runs the given passes, then an engine."""

import argparse
from dataclasses import asdict

from xdsl.dialects.builtin import ModuleOp

from ..dialects.parsing import make_context, parse
from ..dialects.printing import to_dump
from ..dialects.source import Source
from ..passes.abi.lower_tvm_builtin import LowerTVMBuiltin
from ..passes.manager.running import instrumented, run_passes, verify_after
from ..passes.rules.lower_intrin import LowerIntrin
from ..runtime import build, interpret
from ..runtime.module import Module
from ..support.timing import timed
from .pass_flags import EveryPass, make_passes
from .tracing_flags import limited_to, tracing_of

_BUILD_OPTIONS = ("target", "fuse_fma", "check_bounds", "sanitize", "debug")
"""The flags that are options both of `build` and of its pipeline."""


class Engines:
    """The ways to run a program, with the passes and the options that the flags ask for."""

    def __init__(self, flags: argparse.Namespace):
        self._flags, self._tracing = flags, tracing_of(flags)
        self._passes = make_passes(flags.pipeline, EveryPass())
        self._tracing.check_pass_names(EveryPass())

    def chosen(self, source: Source) -> Module:
        """Returns the program compiled, or interpreted if the flags say so."""
        module = self._read(source)
        return self._interpret(module) if self._flags.interpret else self._build(module)

    def each(self, source: Source) -> dict[str, Module]:
        """Returns the program on each engine that checks an `EXPECT`, by the engine's name."""
        module = self._read(source)
        lowered = module.clone()
        run_passes([LowerIntrin(fuse_fma=False), LowerTVMBuiltin()], make_context(), lowered)
        engines = {
            "the source interpreted": self._interpret(module),
            "the lowered IR interpreted": self._interpret(lowered),
        }
        if not self._flags.interpret:
            engines["compiled code"] = self._build(module)
        return engines

    def _read(self, source: Source) -> ModuleOp:
        """Parses the source, and runs the passes on it."""
        context = make_context()
        if not self._passes:
            return parse(source, context)
        with self._tracing.timed():
            with timed("Parser"):
                module = parse(source, context)
            self._tracing.announce(self._passes, known=EveryPass())
            with self._tracing.watching(self._passes, to_dump), instrumented(verify_after):
                run_passes(self._passes, context, module)
        return module

    def _interpret(self, module: ModuleOp) -> Module:
        return interpret(module, libraries=self._flags.library)

    def _build(self, module: ModuleOp) -> Module:
        options = {name: getattr(self._flags, name) for name in _BUILD_OPTIONS}
        tracing = self._tracing
        if tracing:  # `build` refuses the name of a pass that it does not run.
            from ..lowering.pipeline import TirPipeline  # A hit in the cache needs none of it.

            tracing = limited_to(tracing, {step.name for step in TirPipeline(**options).passes()})
        return build(module, libraries=self._flags.library, **options, **asdict(tracing))
