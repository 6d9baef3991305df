"""Merges the options of a kernel and of those that it calls, which are built as one module."""

from collections.abc import Sequence
from typing import Any

from ...dialects.diagnostics import CompileError, Diagnostic
from ...dialects.target import Target
from ...runtime.calling.symbols import library_names
from .source import KernelBase


def merged_options(kernels: Sequence[KernelBase]) -> dict[str, Any]:
    """Returns the first kernel's options, with what the others ask for.

    A check that any kernel asks for applies to all of them, and so does a target or a library.
    `fuse_fma` is always on, since the IR itself says which products must not fuse.
    """
    options = kernels[0].options | {"fuse_fma": True}
    for check in ("check_bounds", "sanitize", "debug"):
        if any(kernel.options.get(check) for kernel in kernels):
            options[check] = True
    libraries = [
        x for kernel in kernels for x in library_names(kernel.options.get("libraries", ()))
    ]
    if libraries:
        options["libraries"] = tuple(dict.fromkeys(libraries))
    if targeted := [kernel for kernel in kernels if "target" in kernel.options]:
        options["target"] = targeted[0].options["target"]
        for other in targeted[1:]:
            _require_same_target(targeted[0], other)
    return options


def _require_same_target(first: KernelBase, other: KernelBase) -> None:
    wanted, found = (Target.parse(kernel.options["target"]) for kernel in (first, other))
    if wanted != found:
        source = other.source
        message = (
            f'{source.function.__name__} has the target "{found}", but is compiled together with '
            f'{first.source.function.__name__}, which has "{wanted}"; '
            "give them one target, or leave it out of one of them"
        )
        error = CompileError(Diagnostic(source.position(source.tree), message))
        source.quote_lines(error)
        raise error
