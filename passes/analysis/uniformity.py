"""How each value of a region differs from one lane to the next.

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


class Strides:
    """What is defined outside the region is uniform."""

    def __init__(self, block: Block, given: Mapping[SSAValue, Stride]):
        self._strides = dict(given)
        self._visit(block)

    def __getitem__(self, value: SSAValue) -> Stride:
        return self._strides.get(value, 0)

    def are_uniform(self, values: Iterable[SSAValue]) -> bool:
        return all(self[value] == 0 for value in values)

    def diverges(self, op: Operation) -> bool:
        """Whether lanes may take different paths through a loop or a branch."""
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
            for result in () if op.regions else op.results:
                self._strides[result] = self._stride_of(op)

    def _pass_on(self, op: Operation) -> list[SSAValue]:
        """Makes varying all that `op` passes a non-uniform value to, and returns what changed."""
        changed: list[SSAValue] = []
        for _, source, targets in flows_of(op):
            if self[source] != 0:
                changed += (x for x in targets if isinstance(x, SSAValue) and self._vary([x]))
        return changed

    def _vary(self, values: Sequence[SSAValue]) -> bool:
        """Says whether that is news."""
        news = any(self[value] is not None for value in values)
        self._strides.update(dict.fromkeys(values))
        return news

    def _visit_regions(self, op: Operation) -> bool:
        """Says whether what it has learnt about their arguments calls for another visit."""
        blocks = [region.block for region in op.regions if region.blocks]
        defined = [*(x for block in blocks for x in block.args), *op.results]
        self._pass_on(op)
        if self.diverges(op):
            self._vary(defined)
        changed: list[SSAValue] = []
        for block in blocks:
            self._visit(block)
            changed += self._pass_on(terminator_of(block))
        if isinstance(op, tir.ReduceOp) and not self.are_uniform(yielded(op.body.block)):
            self._vary(op.results)
        now_diverges = self.diverges(op) and self._vary(defined)
        return now_diverges or any(value.owner is blocks[0] for value in changed)

    def _stride_of(self, op: Operation) -> Stride:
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
            if len(factors) > 1 or (stride := self[factors[0]]) is None:
                return None
            total += coefficient * stride
        return wrap_signed(total, scalar_of(op.results[0].type).bits)
