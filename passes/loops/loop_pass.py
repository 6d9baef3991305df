"""The base class of the passes that transform loops."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ...dialects.limits import MAX_NESTING
from ..analysis.nests import has_loops, transformable_loops
from ..analysis.signatures import functions
from ..analysis.structure import blocks_of
from ..cleanup.hoisting import simplify_function
from ..utils.base_pass import Pass
from ..utils.marks import OVERLAPPING


def on_each_loop(function: Operation, transform: Callable[[Operation], bool]) -> bool:
    """Tries every open loop, and says whether any was transformed."""
    return any(list(map(transform, transformable_loops(function))))


def _has_room(op: Operation, depth: int = 0) -> bool:
    inner = (x for block in blocks_of(op) for x in block.ops if x.regions)
    return depth < MAX_NESTING // 2 and all(_has_room(x, depth + 1) for x in inner)


@dataclass(frozen=True)
class LoopPass(Pass):
    """Transforms each function that has loops and is expected to run."""

    def run(self, module: ModuleOp) -> None:
        for function in functions(module).values():
            if OVERLAPPING in function.attributes or not self.may_apply(function):
                continue
            if _has_room(function):
                simplify_function(function)
                if self.transform(function):
                    simplify_function(function)

    def may_apply(self, function: Operation) -> bool:
        """A quick test, which spares most functions the rest."""
        return any(map(has_loops, transformable_loops(function)))

    @abstractmethod
    def transform(self, function: Operation) -> bool:
        """Says whether anything changed."""
