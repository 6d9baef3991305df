"""The base class of the passes that transform loops."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ...dialects.limits import MAX_NESTING
from ...dialects.upstream.shortcuts import children_with_regions
from ..analysis.nests import has_loops, transformable_loops
from ..analysis.signatures import functions
from ..analysis.structure import fingerprint
from ..cleanup.hoisting import simplify_function
from ..utils.base_pass import Pass
from ..utils.marks import OVERLAPPING

_simplified = WeakKeyDictionary[Operation, int]()
"""The fingerprint that each function had when a loop pass last simplified it."""


def _simplify(function: Operation) -> None:
    simplify_function(function)
    _simplified[function] = fingerprint(function)


def on_each_loop(function: Operation, transform: Callable[[Operation], bool]) -> bool:
    """Calls `transform` on every transformable loop, and returns whether it changed any."""
    changed = False
    for loop in transformable_loops(function):
        changed |= transform(loop)
    return changed


def _can_nest_deeper(op: Operation, depth: int = 0) -> bool:
    """Returns whether `op` is shallow enough for a pass to add loops within the nesting limit."""
    inner = children_with_regions(op)
    return depth < MAX_NESTING // 2 and all(_can_nest_deeper(x, depth + 1) for x in inner)


@dataclass(frozen=True)
class LoopPass(Pass):
    """A pass that transforms each function that has loops and is expected to run.

    The function is simplified first, so that a value is loop-invariant if it is defined outside the
    loop. It is simplified again if it has changed. Most passes change nothing, so a function that
    is as an earlier one left it is not simplified twice.
    """

    def run(self, module: ModuleOp) -> None:
        self.transform_each(module, self.transform)

    def transform_each(self, module: ModuleOp, transform: Callable[[Operation], bool]) -> None:
        """Calls `transform` on each function that the pass visits, and simplifies around that."""
        for function in functions(module).values():
            if self.visits(function):
                if _simplified.get(function) != fingerprint(function):
                    _simplify(function)
                if transform(function):
                    _simplify(function)

    def visits(self, function: Operation) -> bool:
        """Returns whether `transform` is called on a function."""
        is_rare = OVERLAPPING in function.attributes
        return not is_rare and self.may_apply(function) and _can_nest_deeper(function)

    def may_apply(self, function: Operation) -> bool:
        """Returns whether the function is worth simplifying and transforming, by a quick test."""
        return any(map(has_loops, transformable_loops(function)))

    @abstractmethod
    def transform(self, function: Operation) -> bool:
        """Transforms a function in place, and returns whether it needs simplifying again."""
