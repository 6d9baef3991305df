"""Where a buffer goes when control passes it on: to a block's argument, a result or a parameter."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from xdsl.dialects import cf, scf
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Block, Operation, SSAValue

from ...dialects.types import is_buffer
from .signatures import callee_of


class FunctionResult(NamedTuple):
    function: FuncOp
    position: int


Variable = SSAValue | FunctionResult


class Flow(NamedTuple):
    source: SSAValue
    targets: Sequence[Variable]
    """What the source becomes. Where there are two, as in a loop, it becomes only one of them."""


class Edge(NamedTuple):
    """One way in which an op passes control on. Only a conditional branch has two."""

    successor: Block | None
    flows: Sequence[Flow]


def edges_of(op: Operation, defined: Mapping[str, FuncOp]) -> list[Edge]:
    """There are none for an op that is not a loop, a terminator or a call within the module."""
    match op:
        case cf.ConditionalBranchOp():
            return [
                Edge(op.then_block, _flows(op.then_arguments, op.then_block.args)),
                Edge(op.else_block, _flows(op.else_arguments, op.else_block.args)),
            ]
        case cf.BranchOp():
            return [Edge(op.successor, _flows(op.operands, op.successor.args))]
        case CallOp() if (callee := defined[callee_of(op)]).body.blocks:
            return [Edge(None, _flows(op.operands, callee.args))]
        case scf.ForOp():
            return [Edge(None, _flows(op.iter_args, op.body.block.args[1:], op.results))]
        case scf.WhileOp():
            return [Edge(None, _flows(op.operands, op.before_region.block.args))]
        case _ if op.name in ("func.return", "scf.condition", "scf.yield", "tir.yield"):
            return [Edge(None, _flows_out_of_region(op))]
        case _:
            return []


def _flows_out_of_region(end: Operation) -> list[Flow]:
    parent = end.parent_op()
    assert parent is not None
    match parent:
        case FuncOp() if isinstance(end, ReturnOp):
            return _flows(end.operands, results_of(parent))
        case scf.ForOp():
            return _flows(end.operands, parent.body.block.args[1:], parent.results)
        case scf.WhileOp() if isinstance(end, scf.ConditionOp):
            return _flows(end.args, parent.after_region.block.args, parent.results)
        case scf.WhileOp():
            return _flows(end.operands, parent.before_region.block.args)
        case _:
            return _flows(end.operands, parent.results)


def _flows(sources: Sequence[SSAValue], *targets: Sequence[Variable]) -> list[Flow]:
    return [
        Flow(source, [each[position] for each in targets])
        for position, source in enumerate(sources)
        if is_buffer(source.type)
    ]


def results_of(function: FuncOp) -> list[FunctionResult]:
    return [FunctionResult(function, i) for i in range(len(function.function_type.outputs))]


def returned_buffers(
    op: Operation, defined: Mapping[str, FuncOp]
) -> Iterator[tuple[FunctionResult, SSAValue]]:
    """If `op` is a call, each memref result of its callee and the value that this becomes."""
    if isinstance(op, CallOp):
        pairs = zip(results_of(defined[callee_of(op)]), op.results, strict=True)
        yield from ((result, value) for result, value in pairs if is_buffer(value.type))
