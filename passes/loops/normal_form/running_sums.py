"""Lets a kernel's product fuse with its addition, where a loop sums such products into an element.

    for k: y[i] += a[i, k] · x[k] {tir.strict, tir.in_update}   =>   for k: y[i] += a[i, k] · x[k]

An update that no loop repeats on one element, as in `for i: y[i] += a · x[i]`, stays strict.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ...analysis.kinds import is_store
from ...analysis.nests import loops_around
from ...analysis.structure import is_arithmetic
from ...utils.base_pass import Pass
from ...utils.copying import inputs_of
from ...utils.marks import IN_UPDATE, STRICT


@dataclass(frozen=True)
class FindRunningSums(Pass):
    """Lets the products that a loop adds to one element round once."""

    name = "find-running-sums"

    def run(self, module: ModuleOp) -> None:
        for op in module.walk():
            if op.attributes.pop(IN_UPDATE, None) is not None and isinstance(op, tir.MulOp):
                stores = _stores_of(op.result)
                if stores and all(map(_is_revisited, stores)):
                    op.attributes.pop(STRICT, None)


def _stores_of(term: SSAValue) -> list[Operation]:
    """Follows a term through the additions of its update, and returns the stores of the sum."""
    while True:
        users = [use.operation for use in term.uses]
        if len(users) != 1 or not is_arithmetic(users[0]):
            return list(filter(is_store, users))
        term = users[0].results[0]


def _is_revisited(store: Operation) -> bool:
    """Returns whether some loop around a store may come back to the same element."""
    for loop in loops_around(store):
        used = {x for operand in store.operands[1:] for x in inputs_of(operand, loop)}
        if used.isdisjoint(x for region in loop.regions for x in region.block.args):
            return True
    return False
