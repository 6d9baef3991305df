"""All that compiling a program gives, as data that the disk cache can hold.

A program that is found in the cache needs no parser, no pass and none of tir's ops. So this is
where they are imported, and only once it is known that they are needed.
"""

import sys
from dataclasses import dataclass
from typing import Any, Protocol

from xdsl.dialects.builtin import ModuleOp

from .. import passes
from ..dialects.abi.signature import Signature
from ..dialects.diagnostics import Diagnostic
from ..dialects.source import Source
from ..lowering.backend import find_backend
from ..lowering.device_program import DeviceProgram
from ..lowering.llvm.program import LLVMCode
from .cache import cached


class Text(Protocol):
    """A `str`, or something that prints one on demand."""

    def __str__(self) -> str: ...


@dataclass(frozen=True)
class Artifact:
    """Nothing in it depends on the process that made it. C functions are known only by name."""

    signatures: dict[str, Signature]
    ir: Text
    """The program once users' rules have run, with its locations."""
    lowered: Text | None
    """The same in the llvm dialect, if users' rules had a say in that. Printing it takes as long as
    all the passes, so otherwise it is made again on demand."""
    code: LLVMCode
    image: bytes
    """The object file."""
    externs: dict[str, Diagnostic]
    """The C functions that it calls, each with the error to report if it is missing."""
    calls_back: bool
    why_not_exportable: Diagnostic | None
    device: DeviceProgram | None
    """The kernels, if the target has a device."""
    on_gpu: dict[str, bool]
    """The functions that need the GPU, each with whether its arrays are there."""


def artifact_of(program: Source | ModuleOp, options: dict[str, Any]) -> Artifact:
    """From the cache if it is there. `options` are those of `TirPipeline`."""

    def compile() -> Artifact:
        from .driver import compile_program

        return compile_program(program, options)

    if has_users_rules():
        return compile()  # It looks in the cache once the rules have run.
    # Another thread may register a rule in the meantime.
    return cached(
        lambda: (_spelling(program), key_of(options)), compile, lambda: not has_users_rules()
    )


def key_of(options: dict[str, Any]) -> object:
    """The options, with the version of any library that they make us link in."""
    return options, find_backend(options["target"]).cache_key()


def has_users_rules() -> bool:
    """Asks the registry of rules, but does not import it."""
    if f"{passes.__name__}.rules" not in sys.modules:
        return False
    from ..passes.rules import registry

    return registry.has_users_rules()


def _spelling(program: Source | ModuleOp) -> object:
    """Errors at run time quote file names and positions, so those count too."""
    if isinstance(program, Source):
        return program.name, program.text
    from ..dialects.verifier import verify
    from .ir import exact_text

    verify(program)  # Broken IR may not print, or may print as sound IR does.
    return exact_text(program)
