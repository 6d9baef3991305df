"""The parts of a program's key in the disk cache. `fingerprint` adds the compiler itself."""

import sys
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from .. import passes
from ..dialects.source import Source
from ..lowering.backend import find_backend


def options_key(options: dict[str, Any]) -> object:
    """Returns the options of a build, with whatever else their back end's code depends on."""
    return options, find_backend(options["target"]).cache_key()


def has_users_rules() -> bool:
    """Returns whether a user's rule is in force. None can be until the registry is imported."""
    if f"{passes.__name__}.rules" not in sys.modules:
        return False
    from ..passes.rules import registry

    return registry.has_users_rules()


def program_key(program: Source | ModuleOp) -> object:
    """Returns a program's text, with the names and positions that its run-time errors quote."""
    if isinstance(program, Source):
        return program.name, program.abridged
    from ..dialects.verifier import verify
    from .ir import exact_text

    verify(program)  # Broken IR may not print, or may print as sound IR does.
    return exact_text(program)
