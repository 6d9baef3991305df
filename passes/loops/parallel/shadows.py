"""Gives a carried value a second one, which takes the same path through branches and loops.

    p2 = i if c else p      =>      p2 = i if c else p;  assigned2 = 1 if c else assigned

A chunk of a loop records in such a *shadow* what its partial result alone does not tell.
"""

from collections.abc import Callable

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, OpResult, SSAValue, SSAValues
from xdsl.rewriter import Rewriter

from ....dialects import tir
from ....dialects.expr import Expr, const, select
from ....dialects.tir.control import yielded
from ....dialects.types import index
from ...analysis.flow import sources_of
from ...analysis.structure import blocks_of, terminator_of
from ...utils.building import after, before
from .chains import Chain

Step = Callable[[Operation, Expr], Expr]
"""A function that takes an update of the chain and the shadow before it, and emits the next."""


def add_shadow(loop: scf.ForOp, position: int, chain: Chain, step: Step) -> int:
    """Adds a shadow for the carried value at `position`, and returns the shadow's position.

    The shadow is an index. It starts at 0, becomes 1 where the value is assigned, and goes through
    `step` where the value is updated.
    """
    with before(loop):
        zero, one = const(0, index), const(1, index)
    shadow = _carry(loop, zero.value)
    builder = _Builder(chain, step, one.value, {chain.start: shadow})
    _append_yielded(loop.body.block, builder.shadow_of(yielded(loop.body.block)[position]))
    return len(loop.results) - 1


def make_room_for_shadows(loop: Operation) -> None:
    """Makes each `tir.if_then_else` an `scf.if`, which can take further results."""
    for op in [op for op in loop.walk() if isinstance(op, tir.IfThenElseOp)]:
        for arm in blocks_of(op):
            Rewriter.replace_op(terminator_of(arm), scf.YieldOp(*yielded(arm)))
        then, otherwise = map(op.detach_region, list(op.regions))
        branch = scf.IfOp(op.cond, op.result_types, then, otherwise)
        branch.location = op.location
        Rewriter.replace_op(op, branch)


def _add_result(op: Operation) -> SSAValue:
    op.results = SSAValues((*op.results, OpResult(index, op, len(op.results))))
    return op.results[-1]


def _add_argument(block: Block) -> SSAValue:
    return block.insert_arg(index, len(block.args))


def _append_yielded(block: Block, value: SSAValue) -> None:
    """Appends a value to those that a block yields."""
    end = terminator_of(block)
    end.operands = [*end.operands, value]


def _carry(loop: scf.ForOp, initial: SSAValue) -> SSAValue:
    """Makes a loop carry one more index, and returns the new argument of its body."""
    loop.operands = [*loop.operands, initial]
    _add_result(loop)
    return _add_argument(loop.body.block)


class _Builder:
    """Builds the shadow of each value of a chain, on demand."""

    def __init__(self, chain: Chain, step: Step, one: SSAValue, known: dict[SSAValue, SSAValue]):
        self._chain, self._step, self._one, self._shadows = chain, step, one, known

    def shadow_of(self, value: SSAValue) -> SSAValue:
        if value not in self._chain.values:
            return self._one
        if value not in self._shadows:
            self._build(value)
        return self._shadows[value]

    def _build(self, value: SSAValue) -> None:
        op = value.owner.parent_op() if isinstance(value.owner, Block) else value.owner
        assert op is not None
        sources = sources_of(value)
        if isinstance(op, scf.ForOp):
            self._through_for(op, value)
        elif isinstance(op, scf.WhileOp):
            self._through_while(op, value)
        elif op in self._chain.updates or not sources:
            running = next(x for x in sources or op.operands if x in self._chain.values)
            shadow = Expr(self.shadow_of(running))
            if op in self._chain.updates:
                with after(op):
                    shadow = self._step(op, shadow)
            self._shadows[value] = shadow.value
        elif isinstance(op, tir.SelectOp):
            a, b = map(self.shadow_of, sources)
            with after(op):
                self._shadows[value] = select(Expr(op.cond), Expr(a), Expr(b)).value
        else:
            shadows = list(map(self.shadow_of, sources))
            for arm, shadow in zip(blocks_of(op), shadows, strict=True):
                _append_yielded(arm, shadow)
            self._shadows[value] = _add_result(op)

    def _through_for(self, loop: scf.ForOp, value: SSAValue) -> None:
        body, (initial, following) = loop.body.block, sources_of(value)
        position = body.args[1:].index(value) if value.owner is body else loop.results.index(value)
        self._shadows[body.args[1 + position]] = _carry(loop, self.shadow_of(initial))
        self._shadows[loop.results[position]] = loop.results[-1]
        self._pass_shadow(body, following)

    def _through_while(self, loop: scf.WhileOp, value: SSAValue) -> None:
        head, body = loop.before_region.block, loop.after_region.block
        if value.owner is head:
            initial, following = sources_of(value)
            loop.operands = [*loop.operands, self.shadow_of(initial)]
            self._shadows[value] = _add_argument(head)
            self._pass_shadow(body, following)
            return
        position = body.args.index(value) if value.owner is body else loop.results.index(value)
        self._shadows[body.args[position]] = _add_argument(body)
        self._shadows[loop.results[position]] = _add_result(loop)
        self._pass_shadow(head, sources_of(value)[0])

    def _pass_shadow(self, block: Block, value: SSAValue) -> None:
        """Makes a block yield the shadow of a value.

        Its position is reserved first, since building it may add further values to the same loop.
        """
        _append_yielded(block, self._one)
        end = terminator_of(block)
        position = len(end.operands) - 1
        end.operands[position] = self.shadow_of(value)
