"""Uniformity analysis: how each value of a region differs from one lane to the next.

    i         stride 1       lane l holds i + l
    2·i + n   stride 2
    x[n]      stride 0       uniform: all lanes that are running hold the same
    x[i]      None           varying

Strides wrap as their values do. A cast that extends an int loses its stride, since it may have
wrapped.
"""

from collections.abc import Iterable, Mapping, Sequence

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.control import yielded
from ...dialects.traits import READS, own_effects
from ...dialects.types import scalar_of
from .flow import FIRST_CARRIED, flows_of
from .linear import decode, wrap_signed
from .structure import terminator_of

Stride = int | None
"""What a value grows by from each lane to the next: 0 if it is uniform, and None if it varies."""


class Strides:
    """The stride of each value of a block, `given` those of some of its arguments.

    A value that is defined outside the block is uniform.
    """

    def __init__(self, block: Block, given: Mapping[SSAValue, Stride]):
        self._strides = dict(given)
        self._visit(block)

    def __getitem__(self, value: SSAValue) -> Stride:
        return self._strides.get(value, 0)

    def are_uniform(self, values: Iterable[SSAValue]) -> bool:
        return all(self[value] == 0 for value in values)

    def diverges(self, op: Operation) -> bool:
        """Returns whether lanes may take different paths through a loop or a branch."""
        if isinstance(op, scf.WhileOp):
            return self[yielded(op.before_region.block)[0]] != 0
        return not self.are_uniform(
            op.operands[:FIRST_CARRIED] if isinstance(op, scf.ForOp) else op.operands
        )

    def _visit(self, block: Block) -> None:
        for op in block.ops:
            if op.regions:
                # Values only ever turn varying, so this ends.
                while self._visit_regions(op):
                    pass
            else:
                for result in op.results:
                    self._strides[result] = self._stride_of(op)

    def _pass_on(self, op: Operation) -> list[SSAValue]:
        """Makes varying all that `op` passes a non-uniform value to, and returns what changed."""
        changed: list[SSAValue] = []
        for _, source, targets in flows_of(op):
            if self[source] == 0:
                continue
            for target in targets:
                if isinstance(target, SSAValue) and self._make_varying([target]):
                    changed.append(target)
        return changed

    def _make_varying(self, values: Sequence[SSAValue]) -> bool:
        """Marks values as varying, and returns whether that changed any of them."""
        changed = any(self[value] is not None for value in values)
        self._strides.update(dict.fromkeys(values))
        return changed

    def _visit_regions(self, op: Operation) -> bool:
        """Visits the regions of `op`, and returns whether what changed calls for another visit."""
        blocks = [region.block for region in op.regions if region.blocks]
        defined = [*(x for block in blocks for x in block.args), *op.results]
        self._pass_on(op)
        if self.diverges(op):
            self._make_varying(defined)
        changed: list[SSAValue] = []
        for block in blocks:
            self._visit(block)
            changed += self._pass_on(terminator_of(block))
        if isinstance(op, tir.ReduceOp) and not self.are_uniform(yielded(op.body.block)):
            self._make_varying(op.results)
        if self.diverges(op) and self._make_varying(defined):
            return True
        return any(value.owner is blocks[0] for value in changed)

    def _stride_of(self, op: Operation) -> Stride:
        """Returns the stride of the results of an op that has no regions."""
        if self.are_uniform(op.operands):
            effects = own_effects(op)
            return 0 if effects is not None and effects <= {READS} else None
        formula = decode(op)
        if formula is None or formula.extends:
            return None
        total = 0
        for coefficient, factors in formula.terms:
            if self.are_uniform(factors):
                continue
            if len(factors) != 1 or (stride := self[factors[0]]) is None:
                return None
            total += coefficient * stride
        return wrap_signed(total, scalar_of(op.results[0].type).bits)
