"""Cuts a failing program down with the reducer of `tir-reduce`, for as long as it still fails.

No edit touches a pinned op while anything depends on it, so the program keeps just one meaning.
For the same reason a value gives way only to 0, 1 or an operand, and never to any other in scope.
"""

import math
from collections.abc import Callable
from dataclasses import replace

from xdsl.dialects import scf
from xdsl.ir import Operation

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.types import is_tensor, is_value
from xdsl_tir.passes.analysis.accesses import access_of
from xdsl_tir.passes.analysis.kinds import LOADS, STORES
from xdsl_tir.tools.reduce import control, operations, signatures
from xdsl_tir.tools.reduce.editing import Edits, is_used, symbol_of
from xdsl_tir.tools.reduce.modules import reduction_by
from xdsl_tir.tools.reduce.search import Choices, Reduction, alternatives, minimize
from xdsl_tir.tools.reduce.substitutes import Substitutes

from .program import MAIN, Inputs, Pool, Program, View, is_pinned

_SUBSTITUTES = (
    Substitutes.first_operand,
    Substitutes.second_operand,
    Substitutes.last_operand,
    Substitutes.zero,
    Substitutes.one,
)


def shrink(program: Program, fails: Callable[[Program], bool]) -> Program:
    def test(candidate: Program) -> bool:
        # A buffer that has no substitute becomes a new parameter, for which there is no argument.
        has_arguments = len(candidate.main.args) == len(candidate.calls[0].arguments)
        return has_arguments and fails(candidate)

    reductions = [
        _one_call,
        _only(signatures.drop_function_results, _is_free),
        _only(operations.erase_dead_ops, _may_erase),
        *(_only(operations.replace_ops(x), _may_replace) for x in _SUBSTITUTES),
        *(_only(control.inline_regions(position), _is_free) for position in (0, 1)),
        _only(signatures.drop_region_results, _is_free),
        _only(control.inline_calls, _is_free),
        _only(operations.erase_symbols, lambda op: symbol_of(op) != MAIN),
        _only(signatures.return_operands, _is_free),
        _simpler_inputs,
    ]
    return minimize(program, reductions, test, lambda x: (to_text(x.module), repr(x.calls)))


def _only(edits: Edits, may_edit: Callable[[Operation], bool]) -> Reduction[Program]:
    return reduction_by(lambda module: (edit for edit in edits(module) if may_edit(edit.op)))


def _is_free(op: Operation) -> bool:
    """A `while` loop ends only because of the values that it carries."""
    return not is_pinned(op) and not isinstance(op, scf.WhileOp)


def _may_replace(op: Operation) -> bool:
    has_plain_results = not is_pinned(op) and all(
        is_value(x) or is_tensor(x) for x in op.result_types
    )
    return (has_plain_results or not is_used(op)) and _may_erase(op)


def _may_erase(op: Operation) -> bool:
    """The stores that first fill a buffer must stay while anything else may read it."""
    if isinstance(op, tir.StorageSyncOp | tir.GlobalBarrierKinitOp):
        return False  # It goes only with the region that holds the accesses that it orders.
    fillings = (access_of(x) for x in op.walk() if x.name in STORES and is_pinned(x))
    users = (use.operation for filling in fillings for use in filling.buffer.uses)
    return all(op.is_ancestor(x) or x.name not in (*LOADS, "func.call") for x in users)


def _one_call(program: Program) -> Choices[Program]:
    return alternatives([replace(program, calls=(inputs,)) for inputs in program.calls])


def _simpler_inputs(program: Program) -> Choices[Program]:
    return alternatives([_without_unused_parameters(program), _without_overlap(program)])


def _without_unused_parameters(program: Program) -> Program:
    program = replace(program, module=program.module.clone())
    body = program.main.body.block
    kept = [x.index for x in body.args if x.uses]
    for parameter in [x for x in body.args if not x.uses]:
        body.erase_arg(parameter)
    program.main.update_function_type()
    calls = tuple(x._replace(arguments=tuple(x.arguments[n] for n in kept)) for x in program.calls)
    ulps = {kept.index(n): ulps for n, ulps in program.ulps.items() if n in kept}
    return replace(program, calls=calls, ulps=ulps)


def _without_overlap(program: Program) -> Program:
    return replace(program, calls=tuple(map(_separated, program.calls)))


def _separated(inputs: Inputs) -> Inputs:
    arguments, pools = list(inputs.arguments), []
    for n, view in enumerate(inputs.arguments):
        if isinstance(view, View):
            scalar, bits = inputs.pools[view.pool]
            arguments[n] = View(len(pools), 0, view.shape)
            pools.append(Pool(scalar, bits[view.offset :][: math.prod(view.shape)]))
    return Inputs(tuple(arguments), tuple(pools))
