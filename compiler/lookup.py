"""Finds a program's artifact in the disk cache, or has the driver compile it.

A hit needs no parser, no pass and none of tir's ops, and importing those takes far longer than the
hit. So the driver is imported only on a miss.
"""

from typing import Any

from xdsl.dialects.builtin import ModuleOp

from ..dialects.plugins import noting_dialects
from ..dialects.source import Source
from ..support.garbage import collecting_seldom
from ..support.progress import showing_progress
from .artifact import Artifact
from .cache import cached
from .keys import has_users_rules, options_key, program_key
from .tracing import Tracing


def artifact_of(program: Source | ModuleOp, options: dict[str, Any], tracing: Tracing) -> Artifact:
    """Returns the compiled program. `options` are those of `TirPipeline`."""
    if tracing:
        from .driver import compile_traced

        return compile_traced(program, options, tracing)

    def compile() -> Artifact:
        with collecting_seldom():
            from .driver import compile_program

            return compile_program(program, options)

    def key() -> object:
        return program_key(program), options_key(options)

    with showing_progress("compiling"), noting_dialects() as plugin_dialects:
        if has_users_rules():
            return compile()  # The driver looks in the cache once the rules have run.
        # The result is kept only if no other thread has registered a rule in the meantime, and
        # no plug-in has had a say in what the text means.
        given = program.abridged.blobs.values() if isinstance(program, Source) else ()
        return cached(key, compile, lambda: not (has_users_rules() or plugin_dialects), given)
