"""Array expansion: replaces the buffer that each thread allocates with a part of a shared one.

    m = alloca 4xf32;  m[i] = x   =>   pool = alloc 4x256xf32, shared;  pool[i, t] = x

The shared buffer, or *pool*, has an extra axis for the thread. That axis comes last, so that a
warp's accesses are contiguous. A buffer with any use besides scalar loads and stores must itself
stay contiguous, so each thread gets a row of the pool instead. A buffer whose size is computed
inside the launch is not pooled: each thread allocates its own, which lasts until the call returns.
"""

from dataclasses import dataclass

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import i64
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ....dialects import tir
from ....dialects.builder import exprs, store
from ....dialects.expr import Expr, build_op, const
from ....dialects.types import element_type, handle, index, shape_of
from ...analysis.kinds import is_allocation
from ...analysis.nests import is_inside
from ...analysis.structure import LOOPS, blocks_of
from ...analysis.views import users
from ...utils.buffers import lent_address, row_for, shape_allocated_by, zeros
from ...utils.building import before, each_index, place, replace
from ...utils.launches import one_by_one
from .flattening import FlatLaunch, LaunchPass


@dataclass(frozen=True)
class PoolLocalBuffers(LaunchPass):
    """Merges the threads' private buffers into shared ones with an axis for the thread."""

    name = "pool-local-buffers"

    def transform(self, launch: FlatLaunch) -> None:
        _pool_allocations_in(launch.loops[-1], launch, in_loop=False)


def has_only_scalar_accesses(buffer: SSAValue) -> bool:
    """Returns whether a buffer is used only by scalar loads, scalar stores and deallocations."""
    allowed = memref.LoadOp | memref.StoreOp | memref.DeallocOp
    return all(isinstance(use.operation, allowed) for use in buffer.uses)


def _pool_allocations_in(parent: Operation, launch: FlatLaunch, in_loop: bool) -> None:
    """Pools the allocations under `parent`, whose body may run many times if `in_loop` is set."""
    for op in [op for block in blocks_of(parent) for op in block.ops]:
        if isinstance(op, tir.StackAllocaOp):
            op = _as_buffer(op)
        if is_allocation(op):
            _pool(op, launch, in_loop)
        elif not isinstance(op, tir.ThreadContextOp):
            _pool_allocations_in(
                op, launch, in_loop or isinstance(op, (*LOOPS, scf.ExecuteRegionOp))
            )


def _as_buffer(op: tir.StackAllocaOp) -> Operation:
    """Rewrites a raw stack allocation as a buffer of words, and returns the new allocation."""
    with before(op):
        words = zeros(i64, [op.byte_size // 8])
        replace(op, [lent_address(words)])
    assert isinstance(words.owner, Operation)
    return words.owner


def _pool(op: Operation, launch: FlatLaunch, in_loop: bool) -> None:
    """Replaces one allocation with the running thread's part of a new pool."""
    buffer, shape, thread = op.results[0], shape_allocated_by(op), launch.thread()
    element, thread_last = element_type(buffer.type), has_only_scalar_accesses(buffer)
    for user in list(users(buffer)):
        if isinstance(user, memref.DeallocOp):
            Rewriter.erase_op(user)
    with before(op):
        if any(is_inside(size, launch.root) for size in op.operands):
            replace(op, [_allocate_per_thread(op)])
            return
        pool = launch.share(
            element, [*shape, launch.threads] if thread_last else [launch.threads, *shape]
        )
        pool.name_hint = buffer.name_hint
        if in_loop:  # Each iteration's buffer must start as zeros.
            zero = const(0, element)
            each_index(
                shape,
                lambda at: store(zero, pool, *([*at, thread] if thread_last else [thread, *at])),
            )
        if not thread_last:
            replace(op, [row_for(op, pool, thread)])
            return
    for access in [use.operation for use in buffer.uses]:
        access.operands = [*(pool if x is buffer else x for x in access.operands), thread.value]
    Rewriter.erase_op(op)


def _allocate_per_thread(op: Operation) -> Expr:
    """Emits a copy of an allocation that each thread runs in turn, and returns its buffer."""
    type = op.results[0].type

    def allocate() -> list[Expr]:
        origin = [const(0, index)] * len(shape_of(type))
        return [build_op(tir.AddressOfOp, handle, *exprs(place(op.clone())), *origin)]

    return build_op(tir.DeclBufferOp, type, *one_by_one([handle], allocate), *exprs(op.operands))
