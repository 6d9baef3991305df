"""Dead code elimination that sees through loops and branches.

    s, t = for i (s = 0, t = 0): yield s + x[i], t + 1   =>   s = for i (s = 0): yield s + x[i]

A value is live if an op with an effect needs it, so one that only feeds its own next value is dead.
A carried value that every iteration sets in the same way is computed once, outside its loop. The
loop passes then find plain sums where a front end has carried flags along with them. A loop that
may never end is kept.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, BlockArgument, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.expr import Expr, select
from ...dialects.tir.control import yielded
from ...dialects.types import is_scalar
from ...dialects.upstream.shortcuts import walk
from ..analysis.flow import FIRST_CARRIED, flows_into, flows_of
from ..analysis.kinds import is_load
from ..analysis.nests import axes_of, is_inside, repeat_to_fixpoint
from ..analysis.signatures import functions
from ..analysis.structure import BRANCHES, always_ends, blocks_of, is_arithmetic, terminator_of
from ..utils.base_pass import Pass
from ..utils.building import before, replace_by_tir_for
from .hoisting import simplify_function

_STRUCTURED = (scf.ForOp, scf.WhileOp, *BRANCHES)

_MAX_ROUNDS = 4


@dataclass(frozen=True)
class RemoveDeadValues(Pass):
    """Removes the results of branches, and the values carried by loops, that nothing needs."""

    name = "remove-dead-values"

    def run(self, module: ModuleOp) -> None:
        for function in functions(module).values():
            remove_dead_values(function)


def remove_dead_values(function: Operation) -> None:
    """Erases the dead ops, results and carried values of a function, and simplifies the rest."""

    def one_round() -> bool:
        structured = [op for op in walk(function) if isinstance(op, _STRUCTURED) and op.results]
        if not structured:
            return False
        changed = False
        for op in structured:
            if isinstance(op, scf.ForOp):
                changed |= _hoist_invariant_results(op)
        changed |= _sweep(function, _find_live(function))
        if changed:
            simplify_function(function)
        return changed

    repeat_to_fixpoint(one_round, _MAX_ROUNDS)


def _hoist_invariant_results(loop: scf.ForOp) -> bool:
    """Computes before the loop each result that is the same after one iteration as after many.

    Returns whether there was any such result.
    """
    changed, block = False, loop.body.block
    for carried, following, initial, result in zip(
        block.args[1:], yielded(block), loop.iter_args, loop.results, strict=True
    ):
        if result.first_use is None or not is_scalar(result.type):
            continue
        if (chain := _invariant_selects(following, carried, loop)) is not None:
            with before(loop):
                copies: dict[SSAValue, SSAValue] = {carried: initial}
                for op in chain:
                    Rewriter.insert_op(op.clone(copies), InsertPoint.before(loop))
                once = Expr(copies.get(following, following))
                last = select(Expr(loop.lb) < Expr(loop.ub), once, Expr(initial))
            result.replace_all_uses_with(last.value)
            changed = True
    return changed


def _invariant_selects(
    value: SSAValue, carried: SSAValue, loop: Operation
) -> list[Operation] | None:
    """Returns the `select`s by which `value` is either `carried` or a loop-invariant value.

    They come in the order in which they run. Returns None if `value` is computed in any other way.
    """
    chain: list[Operation] = []
    while value is not carried and is_inside(value, loop):
        op = value.owner
        if not isinstance(op, tir.SelectOp) or is_inside(op.cond, loop):
            return None
        if is_inside(op.a, loop) and is_inside(op.b, loop):
            return None
        chain.insert(0, op)
        value = op.a if is_inside(op.a, loop) else op.b
    return chain


def _is_always_live(op: Operation) -> bool:
    """Returns whether an op must stay even if none of its results is used."""
    if isinstance(op, _STRUCTURED):
        return not always_ends(op)
    if op.next_op is None and isinstance(op.parent_op(), _STRUCTURED):
        return False
    return not (is_arithmetic(op) or is_load(op))


def _control_operands(op: Operation) -> Sequence[SSAValue]:
    """Returns the values that an op needs whichever of its results are used."""
    if isinstance(op, scf.WhileOp):
        return yielded(op.before_region.block)[:1]
    return op.operands[:FIRST_CARRIED] if isinstance(op, scf.ForOp) else op.operands


def _values_live_with(value: SSAValue) -> Iterator[SSAValue]:
    """Yields the values that flow into a result or a block argument, and their other targets."""
    for flow in flows_into(value):
        yield flow.source
        yield from (target for target in flow.targets if isinstance(target, SSAValue))


def _find_live(function: Operation) -> set[Operation | SSAValue]:
    """Returns the ops and values that are live: the mark phase of mark and sweep."""
    pending: list[Operation | SSAValue | None] = list(filter(_is_always_live, walk(function)))
    live: set[Operation | SSAValue] = set()
    while pending:
        if (part := pending.pop()) is None or part in live:
            continue
        live.add(part)
        if isinstance(part, Operation):
            pending += _control_operands(part)
            if part is not function:
                pending.append(part.parent_op())
        else:
            owner = part.owner
            pending += _values_live_with(part)
            pending.append(owner.parent_op() if isinstance(owner, Block) else owner)
    return live


def _sweep(function: Operation, live: set[Operation | SSAValue]) -> bool:
    """Erases what is not live, and returns whether a loop or a branch has changed."""
    ops = list(walk(function))
    structured = [op for op in ops if isinstance(op, _STRUCTURED)]
    shrinking = [op for op in structured if op in live and not live.issuperset(_flow_targets(op))]
    if not shrinking and live.issuperset(structured):
        return False
    for op in shrinking:
        _drop_operands(op, live)
    for op in reversed(ops):
        if op not in live and op.next_op is not None:
            Rewriter.erase_op(op, safe_erase=False)
    for op in shrinking:
        _drop_results(op, live)
    return True


def _flow_targets(op: Operation) -> list[SSAValue]:
    """Returns the results and block arguments of a loop or a branch, but no induction variable."""
    arguments = [x for block in blocks_of(op) for x in block.args]
    return [*op.results, *(arguments[1:] if isinstance(op, scf.ForOp) else arguments)]


def _drop_operands(op: Operation, live: set[Operation | SSAValue]) -> None:
    """Stops `op` and the terminators of its blocks from passing values to dead targets."""
    for sender in (op, *map(terminator_of, blocks_of(op))):
        dead = {flow.position for flow in flows_of(sender) if flow.targets[0] not in live}
        sender.operands = [x for i, x in enumerate(sender.operands) if i not in dead]


def _drop_results(op: Operation, live: set[Operation | SSAValue]) -> None:
    """Replaces a loop or a branch by one without its dead results and block arguments."""
    for value in _flow_targets(op):
        if isinstance(value, BlockArgument) and value not in live:
            value.block.erase_arg(value)
    kept = [result for result in op.results if result in live]
    kind = type(op)
    if isinstance(op, tir.IfThenElseOp):  # It has lost its one result.
        kind = scf.IfOp
        for block in blocks_of(op):
            Rewriter.replace_op(terminator_of(block), scf.YieldOp())
    smaller = kind.create(
        operands=op.operands,
        result_types=[result.type for result in kept],
        attributes=op.attributes,
        regions=[op.detach_region(region) for region in op.regions],
    )
    smaller.location = op.location
    results = dict(zip(kept, smaller.results, strict=True))
    Rewriter.replace_op(op, smaller, [results.get(result) for result in op.results])
    if isinstance(smaller, scf.ForOp) and axes_of(smaller) and not kept:
        replace_by_tir_for(smaller)
