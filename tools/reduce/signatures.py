"""Edits that stop a value from being passed: to a function, a block or an iteration, or out of one.

Each function lists its edits from the last position to the first, so that no edit in a run moves
the values of those that follow.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from xdsl.dialects import scf
from xdsl.dialects.builtin import ArrayAttr, ModuleOp
from xdsl.ir import Block, Operation, OpResult
from xdsl.rewriter import Rewriter

from ...dialects.types import is_value
from ...dialects.upstream.affine import ParallelOp
from .control import carries_values, first_passed, is_branch
from .editing import (
    CALLS,
    Edit,
    drop_operand,
    drop_result,
    is_function,
    is_terminator,
    is_used,
    last_first,
    replace_uses,
    set_signature,
    signature_of,
    symbol_of,
    users_of_symbols,
    without,
)
from .substitutes import Substitutes


def _functions_and_calls(module: ModuleOp) -> Iterator[tuple[Operation, list[Operation]]]:
    """Yields each function with its calls, unless something else depends on its type."""
    users = users_of_symbols(module)
    for function in filter(is_function, last_first(module)):
        calls, signature = users[symbol_of(function)], signature_of(function)
        if all(
            isinstance(x, CALLS) and (x.operand_types, x.result_types) == signature for x in calls
        ):
            yield function, calls


def _exits(op: Operation) -> list[Operation]:
    """Returns the terminators that hand values from an op's regions to the op, such as returns."""
    ends = (block.last_op for region in op.regions for block in region.blocks)
    return [x for x in ends if x and is_terminator(x) and x.operands and not x.successors]


def _drop_entry(function: Operation, name: str, position: int) -> None:
    """Drops the attributes of one parameter or result."""
    if isinstance(attributes := function.properties.get(name), ArrayAttr):
        function.properties[name] = ArrayAttr(without(attributes, position))


def drop_unused_parameters(module: ModuleOp) -> Iterator[Edit]:
    for function, calls in _functions_and_calls(module):
        entry = function.regions[0].first_block
        for position in reversed(range(len(signature_of(function)[0]))):
            if entry is None or entry.args[position].first_use is None:
                yield Edit(function, partial(_drop_parameter, function, calls, position))


def merge_parameters(module: ModuleOp) -> Iterator[Edit]:
    """Replaces a parameter with the one before it that has the same type."""
    substitutes = Substitutes(module)

    def merge(function: Operation, calls: Sequence[Operation], position: int) -> None:
        if replace_uses(function.regions[0].blocks[0].args[position], substitutes.nearest):
            _drop_parameter(function, calls, position)

    for function, calls in _functions_and_calls(module):
        types = signature_of(function)[0] if function.regions[0].blocks else ()
        for position in reversed(range(len(types))):
            if types[position] in types[:position]:
                yield Edit(function, partial(merge, function, calls, position))


def _drop_parameter(function: Operation, calls: Sequence[Operation], position: int) -> None:
    inputs, outputs = signature_of(function)
    set_signature(function, without(inputs, position), outputs)
    _drop_entry(function, "arg_attrs", position)
    if (entry := function.regions[0].first_block) is not None:
        entry.erase_arg(entry.args[position])
    for call in calls:
        drop_operand(call, position)


def drop_function_results(module: ModuleOp) -> Iterator[Edit]:
    substitutes = Substitutes(module)

    def drop(function: Operation, calls: Sequence[Operation], position: int) -> None:
        if not all(replace_uses(call.results[position], substitutes.simplest) for call in calls):
            return
        inputs, outputs = signature_of(function)
        set_signature(function, inputs, without(outputs, position))
        _drop_entry(function, "res_attrs", position)
        for end in _exits(function):
            drop_operand(end, position)
        for call in calls:
            drop_result(call, position)

    for function, calls in _functions_and_calls(module):
        for position in reversed(range(len(signature_of(function)[1]))):
            yield Edit(function, partial(drop, function, calls, position))


def return_operands(module: ModuleOp) -> Iterator[Edit]:
    """Returns an operand of the op that computes a function's only result, whatever its type."""

    def shorten(function: Operation, end: Operation, last: Operation, position: int) -> None:
        if last.parent is not None:  # Another operand has not been chosen already.
            end.operands = [last.operands[position]]
            set_signature(function, signature_of(function)[0], end.operand_types)
            if not is_used(last):
                Rewriter.erase_op(last)

    for function, calls in _functions_and_calls(module):
        ends = _exits(function)
        returned = [value for end in ends for value in end.operands]
        if not calls and len(returned) == 1 and isinstance(result := returned[0], OpResult):
            for position, operand in enumerate(result.op.operands):
                if is_value(operand.type):
                    yield Edit(function, partial(shorten, function, ends[0], result.op, position))


def drop_region_results(module: ModuleOp) -> Iterator[Edit]:
    """Drops a result of a branch, or a value that a loop carries, which then keeps its first."""
    substitutes = Substitutes(module)
    for op in last_first(module):
        if isinstance(op, scf.WhileOp):
            for position in reversed(range(len(op.results))):
                yield Edit(op, partial(_drop_result_of_while, op, position, substitutes))
            for position in reversed(range(len(op.operands))):
                yield Edit(op, partial(_drop_carried_by_while, op, position))
        elif isinstance(op, ParallelOp):
            continue  # It has a kind of reduction for each result, which nothing verifies.
        elif (ends := _exits(op)) and all(x.operand_types == op.result_types for x in ends):
            for position in reversed(range(len(op.results))):
                yield Edit(op, partial(_drop_region_result, op, position, substitutes))


def _drop_region_result(op: Operation, position: int, substitutes: Substitutes) -> None:
    result = op.results[position]
    if carries_values(op):
        body, from_end = op.regions[0].block, position - len(op.results)
        for value in (body.args[from_end], result):
            value.replace_all_uses_with(op.operands[from_end])
        body.erase_arg(body.args[from_end])
        drop_operand(op, len(op.operands) + from_end)
    if replace_uses(result, substitutes.simplest):
        for end in _exits(op):
            drop_operand(end, position)
        drop_result(op, position)


def _drop_result_of_while(loop: scf.WhileOp, position: int, substitutes: Substitutes) -> None:
    (condition, *_), body = _exits(loop), loop.after_region.block
    values = loop.results[position], body.args[position]
    if all(replace_uses(value, substitutes.simplest) for value in values):
        drop_operand(condition, 1 + position)
        body.erase_arg(body.args[position])
        drop_result(loop, position)


def _drop_carried_by_while(loop: scf.WhileOp, position: int) -> None:
    (*_, end), head = _exits(loop), loop.before_region.block
    head.args[position].replace_all_uses_with(loop.operands[position])
    head.erase_arg(head.args[position])
    for sender in (loop, end):
        drop_operand(sender, position)


def drop_block_arguments(module: ModuleOp) -> Iterator[Edit]:
    """Drops an argument of a block that branches lead to."""
    substitutes = Substitutes(module)

    def drop(block: Block, position: int) -> None:
        if replace_uses(block.args[position], substitutes.simplest):
            # A branch may have the block as its successor twice. The later operand goes first.
            passed = [(x.operation, first_passed(x.operation, x.index)) for x in block.uses]
            for branch, first in sorted(passed, key=lambda pair: -pair[1]):
                drop_operand(branch, first + position)
            block.erase_arg(block.args[position])

    for op in last_first(module):
        for block in (block for region in op.regions for block in list(region.blocks)[1:]):
            if all(is_branch(use.operation) for use in block.uses):
                for position in reversed(range(len(block.args))):
                    yield Edit(op, partial(drop, block, position))
