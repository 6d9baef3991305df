"""Turns the buffers that each thread allocates into shared ones, with an axis for the thread.

    m = alloca 4xf32;  m[i] = x   =>   pool = alloc 4x256xf32, shared;  pool[i, t] = x

With that axis last, a warp's accesses lie side by side. A buffer that is used in any other way than
by scalar loads and stores must stay compact, so each thread gets a row of the pool. One whose size
is computed inside the launch is allocated thread by thread, and lasts until the call returns.
"""

from dataclasses import dataclass

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import i64
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ....dialects import tir
from ....dialects.expr import Expr, build_op, const
from ....dialects.types import element_type, handle, index, shape_of
from ...analysis.kinds import is_allocation
from ...analysis.nests import is_inside
from ...analysis.structure import LOOPS, blocks_of
from ...analysis.views import users
from ...utils.buffers import lent_address, row_for, shape_allocated_by, zeros
from ...utils.building import before, each_index, exprs, place, replace, store
from ...utils.launches import one_by_one
from .flattening import FlatLaunch, LaunchPass


@dataclass(frozen=True)
class PoolLocalBuffers(LaunchPass):
    """Gives the threads of a block one buffer in place of one each."""

    name = "pool-local-buffers"

    def transform(self, launch: FlatLaunch) -> None:
        _visit(launch.loops[-1], launch, repeats=False)


def is_plain(buffer: SSAValue) -> bool:
    """Whether it is only loaded, stored and freed, one scalar at a time."""
    plain = memref.LoadOp | memref.StoreOp | memref.DeallocOp
    return all(isinstance(use.operation, plain) for use in buffer.uses)


def _visit(parent: Operation, launch: FlatLaunch, repeats: bool) -> None:
    for op in [op for block in blocks_of(parent) for op in block.ops]:
        if isinstance(op, tir.StackAllocaOp):
            op = _as_buffer(op)
        if is_allocation(op):
            _pool(op, launch, repeats)
        elif not isinstance(op, tir.ThreadContextOp):
            _visit(op, launch, repeats or isinstance(op, (*LOOPS, scf.ExecuteRegionOp)))


def _as_buffer(op: tir.StackAllocaOp) -> Operation:
    with before(op):
        words = zeros(i64, [op.byte_size // 8])
        replace(op, [lent_address(words)])
    assert isinstance(words.owner, Operation)
    return words.owner


def _pool(op: Operation, launch: FlatLaunch, repeats: bool) -> None:
    buffer, shape, thread = op.results[0], shape_allocated_by(op), launch.thread()
    element, plain = element_type(buffer.type), is_plain(buffer)
    for user in list(users(buffer)):
        if isinstance(user, memref.DeallocOp):
            Rewriter.erase_op(user)
    with before(op):
        if any(is_inside(size, launch.root) for size in op.operands):
            return replace(op, [_allocated_apart(op)])
        pool = launch.share(
            element, [*shape, launch.threads] if plain else [launch.threads, *shape]
        )
        pool.name_hint = buffer.name_hint
        if repeats:
            zero = const(0, element)
            each_index(
                shape, lambda at: store(zero, pool, [*at, thread] if plain else [thread, *at])
            )
        if not plain:
            return replace(op, [row_for(op, pool, thread)])
    for access in [use.operation for use in buffer.uses]:
        access.operands = [*(pool if x is buffer else x for x in access.operands), thread.value]
    Rewriter.erase_op(op)


def _allocated_apart(op: Operation) -> Expr:
    def allocate() -> list[Expr]:
        origin = [const(0, index)] * len(shape_of(type))
        return [build_op(tir.AddressOfOp, handle, *exprs(place(op.clone())), *origin)]

    type = op.results[0].type
    return build_op(tir.DeclBufferOp, type, *one_by_one([handle], allocate), *exprs(op.operands))
