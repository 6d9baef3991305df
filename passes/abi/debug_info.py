"""Asks for debug information in the compiled code, as `-g` does."""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp, UnitAttr

from ..utils.base_pass import Pass
from ..utils.marks import DEBUG


@dataclass(frozen=True)
class RequestDebugInfo(Pass):
    """Marks a module, so that its code gets line tables and unwind tables."""

    name = "request-debug-info"

    def run(self, module: ModuleOp) -> None:
        module.attributes[DEBUG] = UnitAttr()
