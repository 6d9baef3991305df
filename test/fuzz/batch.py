"""Compiles several programs as one module, since much of the cost of a build is fixed."""

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr

from xdsl_tir.passes.analysis.signatures import callee_of
from xdsl_tir.runtime import build

from .engines import targets_for
from .program import MAIN, Program

Compiled = dict[str, Callable[..., Any]]
"""A program's main function for each target."""


def build_together(programs: Sequence[Program]) -> dict[int, Compiled]:
    """By seed. It leaves out the programs that fuse, and all of them if the build fails."""
    plain = [program for program in programs if not program.fuse_fma]
    module = ModuleOp([function for program in plain for function in _renamed(program)])
    targets = targets_for(programs[0])
    try:
        built = {target: build(module, target, fuse_fma=False) for target in targets}
    except Exception:  # Building each alone will show which is to blame.
        return {}
    return {x.seed: {t: built[t][_name(x, MAIN)] for t in targets} for x in plain}


def _name(program: Program, symbol: str) -> str:
    return f"{symbol}_{program.seed}"


def _renamed(program: Program) -> list[func.FuncOp]:
    functions = [function.clone() for function in program.module.ops]
    for function in functions:
        function.sym_name = StringAttr(_name(program, function.sym_name.data))
        for call in (op for op in function.walk() if isinstance(op, func.CallOp)):
            call.callee = SymbolRefAttr(_name(program, callee_of(call)))
    return functions
