"""Lists the C functions that a program calls."""

from collections.abc import Container

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Operation

from ..dialects.diagnostics import Diagnostic, diagnose
from ..dialects.upstream.shortcuts import walk
from ..passes.analysis.externs import extern_name
from ..passes.analysis.signatures import callee_of


def called_externs(module: ModuleOp, skipped: Container[Operation] = ()) -> dict[str, Diagnostic]:
    """Returns the name of each C function that is called, with the error for its absence."""
    ops = [op for op in walk(module) if op not in skipped]
    called = {callee_of(op) for op in ops if isinstance(op, CallOp)}
    externs: dict[str, Diagnostic] = {}
    for op in ops:
        name = extern_name(op)
        if name is not None and (name in called or not isinstance(op, FuncOp)):
            externs.setdefault(name, diagnose(op, f"there is no C function {name!r}"))
    return externs
