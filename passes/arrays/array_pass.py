"""The base class of the passes that transform `tir.compute`s."""

from abc import abstractmethod
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.upstream.shortcuts import walk
from ..analysis.signatures import functions
from ..cleanup.hoisting import simplify_function
from ..utils.base_pass import Pass


def computes_in(function: Operation) -> list[tir.ComputeOp]:
    """Returns the computes of a function, in the order of the program."""
    return [op for op in walk(function) if isinstance(op, tir.ComputeOp)]


@dataclass(frozen=True)
class ArrayPass(Pass):
    """A pass that transforms each function that computes tensors, and then simplifies it."""

    def run(self, module: ModuleOp) -> None:
        for function in functions(module).values():
            if computes_in(function):
                self.transform(function)
                simplify_function(function)

    @abstractmethod
    def transform(self, function: Operation) -> None:
        """Transforms a function in place."""
