"""Dead code elimination that sees through loops and branches.

    s, t = for i (s = 0, t = 0): yield s + x[i], t + 1   =>   s = for i (s = 0): yield s + x[i]

A value is live if an op with an effect needs it, so one that only feeds its own next value is dead.
A carried value that every trip sets in the same way is computed once, after its loop. The loop
passes then find plain sums where a front end has carried flags along with them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, BlockArgument, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.expr import Expr, select
from ...dialects.tir.control import yielded
from ...dialects.types import is_scalar
from ...support.recursion import raised_recursion_limit
from ..analysis.accesses import LOADS
from ..analysis.nests import is_inside, repeat_to_fixpoint
from ..analysis.signatures import functions
from ..analysis.structure import BRANCHES, always_ends, blocks_of, is_arithmetic
from ..utils.building import before, terminator_of
from .hoisting import simplify_function

_STRUCTURED = (scf.ForOp, scf.WhileOp, *BRANCHES)

_FIRST_CARRIED = 3
"""The operands of an `scf.for` before this are its bounds and its step."""

_MAX_ROUNDS = 4


@dataclass(frozen=True)
class RemoveDeadValues(ModulePass):
    """Removes the results of branches, and the values carried by loops, that nothing needs."""

    name = "remove-dead-values"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with raised_recursion_limit():
            for function in functions(op).values():
                remove_dead_values(function)


def remove_dead_values(function: Operation) -> None:
    def one_round() -> bool:
        structured = [op for op in function.walk() if isinstance(op, _STRUCTURED) and op.results]
        if not structured:
            return False
        settled = [_settle(op) for op in structured if isinstance(op, scf.ForOp)]
        if changed := _sweep(function, _live_parts(function)) or any(settled):
            simplify_function(function)
        return changed

    repeat_to_fixpoint(one_round, _MAX_ROUNDS)


def _settle(loop: scf.ForOp) -> bool:
    """Computes before the loop each result that all of its trips would leave the same."""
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
    """The `select`s by which `value` is either `carried` or something from outside the loop."""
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


def _is_needed_anyway(op: Operation) -> bool:
    if isinstance(op, _STRUCTURED):
        return not always_ends(op)
    if op.next_op is None and isinstance(op.parent_op(), _STRUCTURED):
        return False
    return not (is_arithmetic(op) or op.name in LOADS)


def _controls(op: Operation) -> Sequence[SSAValue]:
    """The values that an op needs whichever of its results are used."""
    if isinstance(op, scf.WhileOp):
        return yielded(op.before_region.block)[:1]
    return op.operands[:_FIRST_CARRIED] if isinstance(op, scf.ForOp) else op.operands


def _partners(value: SSAValue) -> Iterator[SSAValue]:
    """The values that flow into a result or an argument of a loop or a branch, or go with it."""
    is_argument = isinstance(value, BlockArgument)
    op = value.block.parent_op() if is_argument else value.owner
    position: int = value.index  # pyright: ignore[reportAttributeAccessIssue]
    if isinstance(op, BRANCHES):
        yield from (yielded(block)[position] for block in blocks_of(op))
    elif isinstance(op, scf.ForOp) and (position := position - is_argument) >= 0:
        yield from (op.iter_args[position], yielded(op.body.block)[position])
        yield from (op.results[position], op.body.block.args[position + 1])
    elif isinstance(op, scf.WhileOp):
        head, rest = blocks_of(op)
        if value.owner is head:
            yield from (op.operands[position], yielded(rest)[position])
        else:
            yield from (yielded(head)[position + 1], op.results[position], rest.args[position])


def _live_parts(function: Operation) -> set[Operation | SSAValue]:
    pending: list[Operation | SSAValue | None] = list(filter(_is_needed_anyway, function.walk()))
    live: set[Operation | SSAValue] = set()
    while pending:
        if (part := pending.pop()) is None or part in live:
            continue
        live.add(part)
        if isinstance(part, Operation):
            pending += [*_controls(part), None if part is function else part.parent_op()]
        else:
            owner = part.owner
            pending += [*_partners(part), owner.parent_op() if isinstance(owner, Block) else owner]
    return live


def _sweep(function: Operation, live: set[Operation | SSAValue]) -> bool:
    """Erases what is not live, and returns whether a loop or a branch has changed."""
    ops = list(function.walk())
    structured = [op for op in ops if isinstance(op, _STRUCTURED)]
    shrinking = [op for op in structured if op in live and not live.issuperset(_flowing(op))]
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


def _flowing(op: Operation) -> list[SSAValue]:
    arguments = [x for block in blocks_of(op) for x in block.args]
    return [*op.results, *(arguments[1:] if isinstance(op, scf.ForOp) else arguments)]


def _drop_operands(op: Operation, live: set[Operation | SSAValue]) -> None:
    def keep(user: Operation, targets: Sequence[SSAValue]) -> None:
        fixed = len(user.operands) - len(targets)
        pairs = zip(user.operands[fixed:], targets, strict=True)
        user.operands = [*user.operands[:fixed], *(x for x, target in pairs if target in live)]

    blocks = list(blocks_of(op))
    if isinstance(op, scf.WhileOp):
        keep(op, blocks[0].args)
        keep(terminator_of(blocks.pop()), blocks[0].args)
    elif isinstance(op, scf.ForOp):
        keep(op, op.results)
    for block in blocks:
        keep(terminator_of(block), op.results)


def _drop_results(op: Operation, live: set[Operation | SSAValue]) -> None:
    for value in _flowing(op):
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
