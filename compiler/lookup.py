"""Finds a program's artifact in the disk cache, or has the driver compile it.

A hit needs no parser, no pass and none of tir's ops, and importing those takes far longer than the
hit. So the driver is imported only on a miss.
"""

from typing import Any

from xdsl.dialects.builtin import ModuleOp

from ..dialects.source import Source
from .artifact import Artifact
from .cache import cached
from .keys import has_users_rules, options_key, program_key


def artifact_of(program: Source | ModuleOp, options: dict[str, Any]) -> Artifact:
    """Returns the compiled program. `options` are those of `TirPipeline`."""

    def compile() -> Artifact:
        from .driver import compile_program

        return compile_program(program, options)

    if has_users_rules():
        return compile()  # The driver looks in the cache once the rules have run.
    # The result is kept only if no other thread has registered a rule in the meantime.
    return cached(
        lambda: (program_key(program), options_key(options)), compile, lambda: not has_users_rules()
    )
