"""Runs the pipeline and LLVM on a program."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from ..dialects.abi import ffi
from ..dialects.diagnostics import PassError
from ..dialects.parsing import make_context
from ..dialects.printing import to_dump, to_text
from ..dialects.source import Source
from ..dialects.tir.packed import LoweredCallOp, PackedCallOp
from ..dialects.upstream.shortcuts import walk
from ..lowering.backend import Backend, find_backend
from ..lowering.llvm.codegen import LLVMRefusal, compile_module
from ..lowering.pipeline import TirPipeline
from ..passes.analysis.sides import device_only_ops, functions_on_gpu
from ..passes.analysis.signatures import signatures
from ..passes.analysis.uncallable import uncallable_functions
from ..passes.manager.running import instrumented, verify_after
from ..passes.rules.registry import has_users_rules, has_users_rules_for_ops, only_built_in_rules
from ..support.garbage import release_memory
from .artifact import Artifact, Text
from .cache import cached
from .externs import called_externs
from .ir import MIN_WEIGHT_BYTES, Printed, exact_text, freeing_weights, own_copy, snapshot
from .keys import options_key
from .tracing import Tracing


def compile_program(program: Source | ModuleOp, options: dict[str, Any]) -> Artifact:
    """Compiles a program. Under users' rules, it tries the cache once those have been applied."""
    try:
        artifact = _compile(program, options, may_hit_cache=has_users_rules())
    except (PassError, LLVMRefusal):
        if fault := _pass_that_left_invalid_ir(program, options):
            raise fault from None
        raise
    if sum(len(x.contents) for x in artifact.code.data) >= MIN_WEIGHT_BYTES:
        release_memory()  # The weights are about to be loaded, and the IR has them too.
    return artifact


def _pass_that_left_invalid_ir(
    program: Source | ModuleOp, options: dict[str, Any]
) -> PassError | None:
    """Runs the pipeline again, and verifies after each pass, which would slow every build."""
    try:
        with own_copy(program) as module, instrumented(verify_after):
            TirPipeline(**options).apply(make_context(), module)
    except PassError as error:
        return None if error.__cause__ else error
    return None


def compile_traced(
    program: Source | ModuleOp, options: dict[str, Any], tracing: Tracing
) -> Artifact:
    """Compiles a program under the eye of `tracing`, and so never takes it from the cache."""
    steps = TirPipeline(**options).passes()
    with tracing.timed():
        tracing.announce(steps, known={step.name for step in steps})
        verifiers = [] if tracing == Tracing(timing=True) else [verify_after]
        with tracing.watching(steps, to_dump), instrumented(*verifiers):
            return _compile(program, options, may_hit_cache=False)


def _compile(program: Source | ModuleOp, options: dict[str, Any], may_hit_cache: bool) -> Artifact:
    pipeline = TirPipeline(**options)
    with own_copy(program) as module, instrumented(freeing_weights):
        pipeline.prepare(make_context(), module)
        lower = cache(lambda: _lower(module, pipeline))

        def key() -> object:
            early, late = exact_text(module), None
            if has_users_rules_for_ops():  # They also meet the ops that passes and rules emit.
                lower()
                late = exact_text(module)
            return early, late, options_key(options)

        def make() -> Artifact:
            return _artifact(lower(), module, find_backend(pipeline.target))

        return cached(key, make) if may_hit_cache else make()


def lowered_text(ir: Text, options: dict[str, Any]) -> str:
    """Lowers a prepared program again, and prints it. Rules registered since take no part."""
    with own_copy(Source(ir.abridged)) as module, only_built_in_rules():
        TirPipeline(**options).finish(make_context(), module)
        return to_text(module)


def _lower(module: ModuleOp, pipeline: TirPipeline) -> Callable[..., Artifact]:
    """Lowers a prepared module in place, and returns `Artifact` with the fields known till then."""
    backend = find_backend(pipeline.target)
    described = partial(
        Artifact,
        signatures=signatures(module),
        uncallable=uncallable_functions(module),
        ir=snapshot(module),
        externs=called_externs(module, device_only_ops(module) if backend.has_device else ()),
        calls_back=any(isinstance(op, PackedCallOp | LoweredCallOp) for op in walk(module)),
    )
    pipeline.finish(make_context(), module)
    return described


def _artifact(described: Callable[..., Artifact], lowered: ModuleOp, backend: Backend) -> Artifact:
    code, image = compile_module(lowered, "obj")
    device = backend.emit(lowered)
    return described(
        lowered=Printed(lowered, locations=False) if has_users_rules_for_ops() else None,
        code=code,
        image=image,
        has_deferred_code=ffi.DEFERRED in code.text,
        device=device,
        on_gpu=functions_on_gpu(lowered) if device else {},
    )
