"""Edits that take away loops, branches, blocks and calls, but keep the code inside them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from xdsl.dialects import cf, func, llvm, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...passes.analysis.graphs import reachable
from ...passes.analysis.nests import axes_of
from .editing import (
    CALLS,
    Edit,
    Edits,
    is_function,
    is_terminator,
    is_used,
    last_first,
    replace_uses,
    signature_of,
    symbol_of,
    users_of_symbols,
)
from .substitutes import Substitutes

_JUMPS = (cf.BranchOp, llvm.BrOp)
_BRANCHES = (cf.ConditionalBranchOp, cf.SwitchOp, llvm.CondBrOp)
_RETURNS: dict[type, Callable[[], Operation]] = {
    func.FuncOp: func.ReturnOp,
    llvm.FuncOp: llvm.ReturnOp,
}


def inline_regions(position: int) -> Edits:
    """Replaces a loop with its first iteration, or a branch with its arm at `position`."""

    def edits(module: ModuleOp) -> Iterator[Edit]:
        substitutes = Substitutes(module)
        for op in last_first(module):
            has_body = position < len(op.regions) and len(op.regions[position].blocks) == 1
            if has_body and not (is_function(op) or is_terminator(op)):
                yield Edit(op, partial(_inline_region, op, position, substitutes))

    return edits


def carries_values(op: Operation) -> bool:
    """Returns whether an op is a loop whose last operands and arguments match its results."""
    if not op.results or len(op.regions) != 1 or len(op.regions[0].blocks) != 1:
        return False
    if isinstance(op, tir.ReduceOp):  # Its operands are bounds, even if it adds up indices.
        return False
    count, types = len(op.results), tuple(op.result_types)
    return tuple(op.operand_types[-count:]) == op.regions[0].block.arg_types[-count:] == types


def _first_values(op: Operation, block: Block) -> dict[SSAValue, SSAValue]:
    """Returns the values of a loop's arguments in its first iteration, where they are known."""
    values = {axis.variable: axis.begin for axis in axes_of(op)}
    if isinstance(op, scf.ForOp):
        values[block.args[0]] = op.lb
    if carries_values(op):
        count = len(op.results)
        values.update(zip(block.args[-count:], op.operands[-count:], strict=True))
    return values


def _inline_region(op: Operation, position: int, substitutes: Substitutes) -> None:
    if isinstance(op, scf.WhileOp):
        passed = _move_before(op, op.before_region.block, op.operands)[1:]
        if position == 1:
            _move_before(op, op.after_region.block, passed)
        Rewriter.replace_op(op, [], passed)
        return
    block = op.regions[position].block
    known, end = _first_values(op, block), block.last_op
    yields_results = end is not None and end.operand_types == op.result_types
    for value in (*block.args, *(() if yields_results else op.results)):
        if not replace_uses(value, lambda x: known.get(x) or substitutes.simplest(x)):
            return
    yielded = _move_before(op, block, block.args)
    Rewriter.replace_op(op, [], yielded if yields_results else [None] * len(op.results))


def _move_before(op: Operation, block: Block, arguments: Sequence[SSAValue]) -> list[SSAValue]:
    """Moves a block's ops in front of `op`. Erases the terminator, and returns its operands."""
    for old, new in zip(block.args, arguments, strict=True):
        old.replace_all_uses_with(new)
    yielded: list[SSAValue] = []
    if (end := block.last_op) is not None and is_terminator(end) and not is_used(end):
        yielded = list(end.operands)
        Rewriter.erase_op(end)
    for inner in list(block.ops):
        inner.detach()
        Rewriter.insert_op(inner, InsertPoint.before(op))
    return yielded


def inline_calls(module: ModuleOp) -> Iterator[Edit]:
    """Puts the body of a function that has one block in the place of its only call."""
    users = users_of_symbols(module)
    for function in filter(is_function, last_first(module)):
        calls = users[symbol_of(function)]
        if len(calls) == 1 and isinstance(calls[0], CALLS) and len(function.regions[0].blocks) == 1:
            yield Edit(calls[0], partial(_inline_call, calls[0], function))


def _inline_call(call: Operation, function: Operation) -> None:
    body = function.regions[0].block
    returns = body.last_op is not None and body.last_op.operand_types == call.result_types
    if returns and body.arg_types == call.operand_types and not function.is_ancestor(call):
        Rewriter.replace_op(call, [], _move_before(call, body, call.operands))
        Rewriter.erase_op(function)


def first_passed(branch: Operation, position: int) -> int:
    """Returns where the operands start that a branch passes to its successor at `position`."""
    return len(branch.operands) - sum(len(x.args) for x in branch.successors[position:])


def is_branch(op: Operation) -> bool:
    """Returns whether an op passes its last operands on to its successors, in their order."""
    return isinstance(op, _JUMPS + _BRANCHES)


def _links(region: Region) -> dict[Block, Sequence[Block]]:
    return {block: block.last_op.successors for block in region.blocks if block.last_op}


def _replace_terminator(old: Operation, new: Operation) -> None:
    """Replaces a branch, and erases the blocks that only it led to."""
    region = old.parent_region()
    assert region is not None
    roots = [block for block in region.blocks if block.first_use is None]
    new.location = old.location
    Rewriter.replace_op(old, new)
    _keep_reachable(region, roots)


def _keep_reachable(region: Region, roots: Sequence[Block]) -> None:
    kept = reachable(roots, _links(region))
    for block in [x for x in region.blocks if x not in kept]:
        region.erase_block(block, safe_erase=False)


def fold_branches(rank: int) -> Edits:
    """Makes a conditional branch a jump. Rank 0 is the successor that leads to the most code."""

    def edits(module: ModuleOp) -> Iterator[Edit]:
        for op in last_first(module):
            if isinstance(op, _BRANCHES):
                yield Edit(op, partial(_fold_branch, op, rank))

    return edits


def _fold_branch(branch: Operation, rank: int) -> None:
    block, successors = branch.parent, list(branch.successors)
    assert block is not None and block.parent is not None
    links = _links(block.parent) | {block: ()}

    def code_after(position: int) -> int:
        return sum(len(x.ops) - 1 for x in reachable([successors[position]], links) - {block})

    ranked = sorted(range(len(successors)), key=code_after, reverse=True)
    position = ranked[min(rank, len(ranked) - 1)]
    target, first = successors[position], first_passed(branch, position)
    jump = llvm.BrOp if isinstance(branch, llvm.CondBrOp) else cf.BranchOp
    _replace_terminator(branch, jump(target, *branch.operands[first : first + len(target.args)]))


def return_early(module: ModuleOp) -> Iterator[Edit]:
    """Replaces a branch with a return, in a function that has no results."""
    for op in last_first(module):
        function = op.parent_op()
        end = _RETURNS.get(type(function))
        if op.successors and function and end and not signature_of(function)[1]:
            yield Edit(op, partial(_replace_terminator, op, end()))


def erase_unreachable_blocks(module: ModuleOp) -> Iterator[Edit]:
    for op in last_first(module):
        for region in (x for x in op.regions if len(x.blocks) > 1):
            yield Edit(op, partial(_keep_reachable, region, [region.blocks[0]]))


def merge_blocks(module: ModuleOp) -> Iterator[Edit]:
    """Joins a block to the only one that jumps to it."""
    for op in last_first(module):
        if isinstance(op, _JUMPS) and op.successors[0].has_one_use():
            yield Edit(op, partial(_merge, op))


def _merge(jump: Operation) -> None:
    if (target := jump.successors[0]) is not (block := jump.parent) and block is not None:
        passed = list(jump.operands)
        Rewriter.erase_op(jump)
        Rewriter.inline_block(target, InsertPoint.at_end(block), passed)
