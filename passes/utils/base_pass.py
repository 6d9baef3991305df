"""The base class of this project's passes."""

from abc import abstractmethod
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...support.recursion import raised_recursion_limit


@dataclass(frozen=True)
class Pass(ModulePass):
    """An xDSL pass that may recurse as deeply as a program nests.

    A subclass is a frozen dataclass whose fields are its options. It sets `name` to its flag in
    `tir-opt`, and implements `run`.
    """

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with raised_recursion_limit():
            self.run(op)

    @abstractmethod
    def run(self, module: ModuleOp) -> None:
        """Transforms the module in place, or raises `CompileError`."""
