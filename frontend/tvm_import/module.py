"""`from_tvm`, the entry to the importer of TVM's programs. Importing this does not need TVM."""

import sys
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from ...support.progress import announced, showing_progress
from ...support.recursion import raised_recursion_limit


def from_tvm(program: Any) -> ModuleOp:
    """Translates a PrimFunc to the function `main`, or each PrimFunc of an IRModule under its name.

    The functions take the same arguments. What cannot be translated raises `CompileError`.
    """
    tvm: Any = sys.modules.get("tvm")  # Whoever has one of its programs has imported it.
    if tvm is not None and isinstance(program, tvm.tirx.PrimFunc):
        functions = {"main": program}
    elif tvm is not None and isinstance(program, tvm.IRModule):
        functions = {name.name_hint: function for name, function in program.functions_items()}
    else:
        raise TypeError(f"from_tvm takes a PrimFunc or an IRModule, got {type(program).__name__}")
    from .function import translate

    names = [name for name, x in functions.items() if isinstance(x, tvm.tirx.PrimFunc)]
    with showing_progress("importing"), raised_recursion_limit():
        return ModuleOp([translate(name, functions[name]) for name in announced(names, str)])
