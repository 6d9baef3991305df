"""Records the target on a lowered module, for the code generator to read.

LLVM optimises only a module that has a target.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp, StringAttr

from ..dialects.tir.device import device_module
from ..passes.utils.base_pass import Pass
from ..passes.utils.marks import TARGET
from .backend import find_backend


@dataclass(frozen=True)
class SetTarget(Pass):
    """Marks a module with the target of its host code, and its kernels with their own."""

    name = "set-target"

    target: str = "llvm"

    def run(self, module: ModuleOp) -> None:
        module.attributes[TARGET] = StringAttr(find_backend(self.target).host)
        if (device := device_module(module)) is not None:
            device.attributes[TARGET] = StringAttr(self.target)
