"""The steps of bufferization, in order."""

import math
from collections import defaultdict

from xdsl.dialects import cf, memref, scf
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Block, Operation, Region
from xdsl.rewriter import InsertPoint, Rewriter

from ....dialects import tir
from ....dialects.diagnostics import CompileError
from ....dialects.expr import emit, inserting
from ....dialects.types import is_tensor, scalar_of, shape_of
from ....dialects.upstream.shortcuts import walk
from ...analysis.accesses import access_of
from ...analysis.flow import edges_of
from ...analysis.lifetimes import home_of, touches_memory
from ...analysis.signatures import callee_of, functions, is_public
from ...analysis.structure import BRANCHES
from ...analysis.views import users
from ...cleanup.dead_values import remove_dead_values
from ...utils.building import after
from ...utils.symbols import unused_symbol
from ..extents import Extents
from .clearing import skip_clearing
from .destinations import absorb_reshapes, move_parts_to_pastes
from .forwarding import forward_buffers
from .ordering import delay_updates
from .plan import make_plan
from .rewriting import TENSOR_OPS, rewrite
from .uses import Uses

_KNOWN = (*TENSOR_OPS, *BRANCHES, CallOp, scf.ExecuteRegionOp, tir.TupleOp)
"""The ops that may have tensors, besides loops and terminators."""

_MAX_STACK_BYTES = 4096
"""The size of the largest tensor that lies on the stack."""


def bufferize(module: ModuleOp) -> None:
    """Replaces all the tensors of a module."""
    _split_public_helpers(module)
    ops = list(walk(module))
    own_allocations = {op for op in ops if isinstance(op, memref.AllocOp)}
    for op in ops:
        _require_core_op(op)
        if isinstance(op, cf.ConditionalBranchOp):
            _split_edges(op)
    Extents().fold_queries(ops)
    absorb_reshapes(ops, Extents())
    extents = Extents()  # It remembers values, and the steps above have replaced some.
    skip_clearing(ops, extents)
    uses = Uses(module)
    if delay_updates(uses):
        uses = Uses(module)
    if parts := move_parts_to_pastes(uses, extents):
        uses = Uses(module)
    rewrite(module, make_plan(module, uses, extents, parts), parts)
    for function in forward_buffers(module):
        remove_dead_values(function)
    for op in walk(module):
        if isinstance(op, memref.AllocOp) and op not in own_allocations:
            _settle_allocation(op)


def _split_public_helpers(module: ModuleOp) -> None:
    """Moves the body of a public function to a private one, if the module's own calls may gain.

    A public function never overwrites a tensor that it takes, but a private one may.
    """
    calls: dict[str, list[CallOp]] = defaultdict(list)
    for op in walk(module):
        if isinstance(op, CallOp):
            calls[callee_of(op)].append(op)
    for name, function in functions(module).items():
        type = function.function_type
        updates = any(map(is_tensor, type.inputs)) and any(map(is_tensor, type.outputs))
        if not (is_public(function) and updates and calls[name]):
            continue
        block = Block(arg_types=type.inputs.data)
        for new, old in zip(block.args, function.args, strict=True):
            new.name_hint = old.name_hint
        body, symbol = Region(), unused_symbol(module, f"{name}.body")
        function.body.move_blocks(body)
        function.body.add_block(block)
        with inserting(InsertPoint.at_end(block), function.location):
            emit(ReturnOp(*emit(CallOp(symbol, block.args, type.outputs.data))))
        with after(function):
            emit(FuncOp(symbol, type, body, "private"))
        for call in calls[name]:
            call.callee = SymbolRefAttr(symbol)


def _require_core_op(op: Operation) -> None:
    """Raises if an op makes or takes a tensor, and is neither tir's nor one that passes it on."""
    if isinstance(op, _KNOWN) or edges_of(op):
        return
    if any(map(is_tensor, (*op.operand_types, *op.result_types))):
        message = "only tir's ops on tensors can be bufferized; run normalize-to-core first"
        raise CompileError.at(op, message)


def _split_edges(op: cf.ConditionalBranchOp) -> None:
    """Gives each edge that carries a tensor a block of its own, where a copy can stand."""
    if not any(map(is_tensor, op.operand_types)):
        return
    block = op.parent
    assert block is not None and block.parent is not None
    edges = [
        Block([cf.BranchOp(op.then_block, *op.then_arguments)]),
        Block([cf.BranchOp(op.else_block, *op.else_arguments)]),
    ]
    block.parent.insert_block_after(edges, block)
    bare = cf.ConditionalBranchOp(op.cond, edges[0], (), edges[1], ())
    for new in (bare, *edges[0].ops, *edges[1].ops):
        new.location = op.location
    Rewriter.replace_op(op, bare)


def _settle_allocation(op: memref.AllocOp) -> None:
    """Erases an allocation that nothing uses, and moves one to the stack if it is small enough."""
    buffer, shape = op.memref, shape_of(op.memref.type)
    if buffer.first_use is None:
        Rewriter.erase_op(op)
        return
    size = math.prod(n or 0 for n in shape) * scalar_of(buffer.type).size
    if None in shape or size > _MAX_STACK_BYTES:
        return
    accesses = [x for x in users(buffer) if touches_memory(x) or isinstance(x, memref.DeallocOp)]
    if all(access_of(x) and home_of(buffer).is_ancestor(x) for x in accesses):
        on_stack = memref.AllocaOp.build(
            operands=[[], []], result_types=[buffer.type], attributes=op.attributes
        )
        on_stack.location = op.location
        Rewriter.replace_op(op, on_stack)
