"""Describes where values flow unchanged: through regions, branches, calls and selects.

    %r = scf.for ... iter_args(%a = %first) {      %first flows into %a, or %r if nothing runs
      %b = tir.select %c, %a, %other               %a and %other flow into %b
      scf.yield %b                                 %b flows into %a, or %r after the last iteration
    }

This is what MLIR's `RegionBranchOpInterface` and `BranchOpInterface` describe. xDSL's `scf` and
`cf` ops implement neither, so `edges_of` states it for them, and the other functions ask that.

An op that computes with an operand passes nothing on, and so the term that a `tir.reduce` is
yielded does not flow into its result. Views are the subject of `views`.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from xdsl.dialects import cf, scf
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Attribute, Block, BlockArgument, Operation, OpResult, SSAValue

from ...dialects import tir
from .kinds import is_select
from .structure import blocks_of

FIRST_CARRIED = 3
"""The position of the first carried value among an `scf.for`'s operands, after bounds and step."""

Functions = Mapping[str, FuncOp]
"""The functions of a module by name. Values are followed into calls only where this is given."""


class FunctionResult(NamedTuple):
    """One result of a function, which has no SSA value of its own until a call receives it."""

    function: FuncOp
    position: int

    @property
    def type(self) -> Attribute:
        return self.function.function_type.outputs.data[self.position]


Variable = SSAValue | FunctionResult
"""Anything that a value can flow into."""


class Flow(NamedTuple):
    """The passing on of one operand."""

    position: int
    """The position of the operand in its op."""
    source: SSAValue
    targets: Sequence[Variable]
    """What the source may become. Where there are two, as in a loop, it becomes one of them."""


class Edge(NamedTuple):
    """A run of an op's operands that is passed on together."""

    op: Operation
    first: int
    """The position of the first operand of the run."""
    destinations: Sequence[Sequence[Variable]]
    """For each place to which control may go, the variables that receive the run there."""
    successor: Block | None = None
    """The block that a `cf` branch goes to."""

    def flow(self, offset: int) -> Flow:
        """Returns the flow of the operand at `offset` in the run."""
        position = self.first + offset
        targets = [variables[offset] for variables in self.destinations]
        return Flow(position, self.op.operands[position], targets)

    @property
    def width(self) -> int:
        """The number of operands in the run."""
        return len(self.destinations[0])

    @property
    def flows(self) -> list[Flow]:
        return [self.flow(offset) for offset in range(self.width)]


def edges_of(op: Operation, defined: Functions | None = None) -> list[Edge]:
    """Returns the ways in which a loop, a terminator or a call passes control and values on.

    A conditional branch has two edges. Any other op has at most one.
    """
    if not op.regions and op.next_op is not None and not isinstance(op, CallOp):
        return []  # Most ops end here, and the tests below are slow.
    match op:
        case cf.ConditionalBranchOp():
            first_of_else = 1 + len(op.then_block.args)
            return [
                Edge(op, 1, [op.then_block.args], op.then_block),
                Edge(op, first_of_else, [op.else_block.args], op.else_block),
            ]
        case cf.BranchOp():
            return [Edge(op, 0, [op.successor.args], op.successor)]
        case CallOp() if defined is not None:
            callee = defined[op.callee.root_reference.data]
            return [Edge(op, 0, [callee.args])] if callee.body.blocks else []
        case scf.ForOp():
            return [Edge(op, FIRST_CARRIED, [op.body.block.args[1:], op.results])]
        case scf.WhileOp():
            return [Edge(op, 0, [op.before_region.blocks[0].args])]
        case ReturnOp() | scf.ConditionOp() | scf.YieldOp() | tir.YieldOp():
            return _edges_out_of_region(op)
        case _:
            return []


def _edges_out_of_region(terminator: Operation) -> list[Edge]:
    match parent := terminator.parent_op():
        case None | tir.ReduceOp():
            return []
        case FuncOp():
            return [Edge(terminator, 0, [results_of(parent)])]
        case scf.ForOp():
            return [Edge(terminator, 0, [parent.body.block.args[1:], parent.results])]
        case scf.WhileOp() if isinstance(terminator, scf.ConditionOp):
            return [Edge(terminator, 1, [parent.after_region.blocks[0].args, parent.results])]
        case scf.WhileOp():
            return [Edge(terminator, 0, [parent.before_region.blocks[0].args])]
        case _:
            return [Edge(terminator, 0, [parent.results])]


def _data_edges(op: Operation, defined: Functions | None = None) -> list[Edge]:
    """Returns the edges of `op`, where a select counts as a branch that has one for each choice."""
    if is_select(op):
        return [Edge(op, 1, [op.results]), Edge(op, 2, [op.results])]
    return edges_of(op, defined)


def flows_of(op: Operation, defined: Functions | None = None) -> list[Flow]:
    """Returns a flow for each operand that `op` passes on, along an edge or as a select."""
    return [flow for edge in _data_edges(op, defined) for flow in edge.flows]


def results_of(function: FuncOp) -> list[FunctionResult]:
    """Returns the variables into which the operands of a function's `func.return`s flow."""
    return [FunctionResult(function, i) for i in range(len(function.function_type.outputs))]


def received_results(op: Operation, defined: Functions) -> list[tuple[FunctionResult, SSAValue]]:
    """Pairs each result of a call's callee with the value that it becomes. Other ops have none."""
    if not isinstance(op, CallOp):
        return []
    callee = defined[op.callee.root_reference.data]
    return list(zip(results_of(callee), op.results, strict=True))


def links_of(op: Operation, defined: Functions) -> Iterator[tuple[Variable, Variable]]:
    """Yields each pair of a source and a target that `op` adds to the flow graph of its module."""
    for flow in flows_of(op, defined):
        for target in flow.targets:
            yield flow.source, target
    yield from received_results(op, defined)


def targets_of(op: Operation, position: int) -> list[SSAValue]:
    """Returns the values of the same function that an operand may become.

    There are none if `op` consumes the operand. In a loop, the block argument precedes the result.
    """
    for edge in _data_edges(op):
        if 0 <= position - edge.first < edge.width:
            targets = edge.flow(position - edge.first).targets
            return [target for target in targets if isinstance(target, SSAValue)]
    return []


def flows_into(value: SSAValue) -> list[Flow]:
    """Returns the flows within its function that have `value` as a target."""
    flows: list[Flow] = []
    for op in _possible_senders(value):
        for edge in _data_edges(op):
            for variables in edge.destinations:
                if (offset := _offset_among(variables, value)) is not None:
                    flows.append(edge.flow(offset))
    return flows


def sources_of(value: SSAValue) -> list[SSAValue]:
    """Returns the values of the same function that `value` may be a copy of.

    There are none if an op computes it. For a select or a branch, the value for a true condition
    comes first. For a loop, the initial value does.
    """
    return [flow.source for flow in flows_into(value)]


def _possible_senders(value: SSAValue) -> list[Operation]:
    """Returns the branches to the block of `value`, or else its op and that op's terminators."""
    owner = value.owner
    if isinstance(owner, Block) and owner.prev_block is not None:
        return list(dict.fromkeys(use.operation for use in owner.uses))
    op = owner.parent_op() if isinstance(owner, Block) else owner
    if op is None or isinstance(op, FuncOp):
        return []
    return [op, *(block.last_op for block in blocks_of(op) if block.last_op is not None)]


def _offset_among(variables: Sequence[Variable], value: SSAValue) -> int | None:
    """Finds `value` in a run of neighbouring results or block arguments, without a search."""
    if not variables or not isinstance(first := variables[0], OpResult | BlockArgument):
        return None
    assert isinstance(value, OpResult | BlockArgument)
    offset = value.index - first.index
    return offset if 0 <= offset < len(variables) and variables[offset] is value else None
