"""Asks for debug information in the compiled code, as `-g` does.

    func.func @f() {...} loc("k.mlir":1:1)   =>   func.func @f() {...} loc("f"("k.mlir":1:1))

Each function's name goes into its location, so that the copies which later passes make still have
it. `@f.1` beside `@f` counts as a copy of `f`. Nothing but locations and the module's mark changes.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp, UnitAttr

from ..analysis.signatures import functions
from ..utils.base_pass import Pass
from ..utils.frames import named
from ..utils.marks import DEBUG


@dataclass(frozen=True)
class RequestDebugInfo(Pass):
    """Marks a module, so that its code gets line tables and unwind tables."""

    name = "request-debug-info"

    def run(self, module: ModuleOp) -> None:
        if DEBUG in module.attributes:
            return
        module.attributes[DEBUG] = UnitAttr()
        defined = functions(module)
        for name, function in defined.items():
            stem, _, suffix = name.rpartition(".")
            is_copy = suffix.isdigit() and stem in defined
            function.location = named(stem if is_copy else name, function.location)
