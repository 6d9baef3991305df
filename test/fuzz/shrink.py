"""Cuts a failing program down, one small edit at a time, for as long as it still fails.

No edit touches a pinned op while anything depends on it, so the program keeps just one meaning.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from xdsl.dialects import func, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import IsTerminator

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.types import is_value, scalar_of
from xdsl_tir.passes.analysis.accesses import access_of
from xdsl_tir.passes.analysis.kinds import LOADS, STORES
from xdsl_tir.passes.analysis.signatures import callers_of, functions

from .program import MAIN, Inputs, Pool, Program, View, is_pinned

Edit = Callable[[Operation], None]

_UPDATES = ("func.call", "memref.atomic_rmw")


def shrink(program: Program, fails: Callable[[Program], bool]) -> Program:
    def first_failing(candidates: Iterator[Program]) -> Program | None:
        return next(filter(fails, candidates), None)

    alone = (replace(program, calls=(inputs,)) for inputs in program.calls)
    program = first_failing(alone) or program
    progress = True
    while progress:
        progress, place = False, 0
        while place < len(_ops(program.module)):
            edits = range(len(_edits(_ops(program.module)[place])))
            if smaller := first_failing(_edited(program, place, edit) for edit in edits):
                program, progress = smaller, True
            else:
                place += 1
    for simplify in (_without_unused_parameters, _without_overlap):
        program = first_failing(iter([simplify(program)])) or program
    return program


def _ops(module: ModuleOp) -> list[Operation]:
    """Last and outermost first, since those take the most with them."""
    return list(module.walk(reverse=True))


def _edited(program: Program, place: int, edit: int) -> Program:
    module = program.module.clone()
    op = _ops(module)[place]
    _edits(op)[edit](op)
    _sweep(module)
    return replace(program, module=module)


def _edits(op: Operation) -> list[Edit]:
    if isinstance(op, func.ReturnOp) and op.parent_op().sym_name.data == MAIN:
        return [partial(_return, values=values) for values in _simpler_results(op)]
    if isinstance(op, ModuleOp | func.FuncOp | tir.ConstantOp) or op.has_trait(IsTerminator):
        return []
    if not any(result.uses for result in op.results):
        edits = [Rewriter.erase_op] if _may_erase(op) else []
    elif is_pinned(op) or len(op.results) > 1 or not is_value(op.results[0].type):
        edits = []
    else:
        same = dict.fromkeys(x for x in op.operands if x.type == op.results[0].type)
        edits = [partial(_forward, value=x) for x in same]
        edits += [partial(_make_constant, number=number) for number in (0, 1)]
    if not is_pinned(op) and not isinstance(op, scf.WhileOp):
        edits += [partial(_inline, block=region.block) for region in op.regions]
    return edits


def _simpler_results(op: func.ReturnOp) -> list[list[SSAValue]]:
    values = list(op.operands)
    if len(values) > 1:
        return [[x] for x in values] + [[]]
    owner = values[0].owner if values else None
    earlier = owner.operands if isinstance(owner, Operation) else ()
    return [[]] * len(values) + [[x] for x in earlier if is_value(x.type)]


def _return(op: func.ReturnOp, values: Sequence[SSAValue]) -> None:
    op.operands = values
    op.parent_op().update_function_type()


def _may_erase(op: Operation) -> bool:
    """The stores that first fill a buffer must stay while anything else may read it."""
    if isinstance(op, tir.StorageSyncOp | tir.GlobalBarrierKinitOp):
        return False  # It goes only with the region that holds the accesses that it orders.
    fillings = (access_of(x) for x in op.walk() if x.name in STORES and is_pinned(x))
    users = (use.operation for filling in fillings for use in filling.buffer.uses)
    return all(op.is_ancestor(x) or x.name not in (*LOADS, "func.call") for x in users)


def _forward(op: Operation, value: SSAValue) -> None:
    Rewriter.replace_op(op, [], [value])


def _make_constant(op: Operation, number: int) -> None:
    type = op.results[0].type
    scalar = scalar_of(type)
    value = float(number) if scalar.is_float else scalar.wrap(number)
    Rewriter.replace_op(op, tir.ConstantOp.of(value, type))


def _inline(op: Operation, block: Block) -> None:
    """Replaces a branch with one arm, or a loop with its first iteration."""
    firsts = [op.lb, *op.iter_args] if isinstance(op, scf.ForOp) else op.operands[::2]
    end = block.last_op
    Rewriter.inline_block(block, InsertPoint.before(op), firsts[: len(block.args)])
    results = list(end.operands)
    Rewriter.erase_op(end)
    Rewriter.replace_op(op, [], results)


def _sweep(module: ModuleOp) -> None:
    """Erases the plain values and the functions that nothing uses."""
    for op in _ops(module):
        plain = op.results and not op.regions and op.name not in (*LOADS, *_UPDATES)
        if plain and not op.results[0].uses:
            Rewriter.erase_op(op)
    callers = callers_of(module)
    for name, function in functions(module).items():
        if name != MAIN and not callers[name]:
            Rewriter.erase_op(function)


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
