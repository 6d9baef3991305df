"""Brings a launch to the form of a grid: it has threads, and all its blocks are alike.

    for "blockIdx.y" i in 0..n:            for parallel i in 0..n:
      for "blockIdx.x" j in 0..i:    =>      for "blockIdx.x" j in 0..i:
        ...                                    for "threadIdx.x" _ in 0..1: ...

An axis on which the extents of the others depend becomes an ordinary loop around the launch.
"""

from xdsl.dialects import memref
from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects.builder import exprs
from ...dialects.diagnostics import CompileError
from ...dialects.expr import Expr
from ...dialects.tir.launch import BLOCK_AXES, THREAD_AXES, thread_tag
from ...dialects.types import is_shared
from ..analysis.kinds import is_allocation
from ..analysis.nests import is_inside, statements_of
from ..analysis.views import users
from .building import before, owner_of, place, replace
from .copying import backward_slice, free_values
from .launches import Launch, bound_loop, scope_of


def with_even_sizes(launch: Launch) -> Launch:
    """Rewrites a launch so that the extents of its grid and shared buffers are known before it."""
    launch = _with_threads(launch)
    while True:
        with before(launch.root):
            for op in backward_slice(_sizes(launch), launch.root):
                if not any(is_inside(x, launch.root) for x in free_values(op)):
                    move(op)
        if not any(is_inside(size, launch.root) for size in _sizes(launch)):
            return launch
        launch = _release_outermost(launch)


def _sizes(launch: Launch) -> list[SSAValue]:
    """Returns the dynamic sizes of a launch's shared buffers, and the extents of its block axes."""
    sizes = [x for op in filter(allocates_shared, ops_between_loops(launch)) for x in op.operands]
    return sizes + [loop.end for loop in launch.loops if thread_tag(loop) in BLOCK_AXES]


def _with_threads(launch: Launch) -> Launch:
    """Gives a launch that has only block axes one thread in each block."""
    if thread_tag(launch.loops[-1]) in THREAD_AXES:
        return launch
    ops = statements_of(launch.loops[-1])
    with launch.at_start(), bound_loop("threadIdx.x", 1):
        for op in ops:
            move(op)
    return Launch.at(launch.root)


def move(op: Operation) -> None:
    """Moves an op to the insertion point."""
    op.detach()
    place(op)


def reallocate_as_shared(op: Operation) -> None:
    """Replaces an allocation by a `memref.alloc` at the insertion point.

    No other kind of allocation may stand between the loops of a launch.
    """
    new = memref.AllocOp.build(operands=[op.operands, []], result_types=op.result_types)
    new.properties.update(op.properties)
    new.location = op.location
    new.attributes.update(op.attributes)
    new.memref.name_hint = op.results[0].name_hint
    replace(op, exprs(place(new)))


def ops_between_loops(launch: Launch) -> list[Operation]:
    """Returns the ops that stand between the loops of a launch."""
    ops = (op for loop in launch.loops[:-1] for op in statements_of(loop))
    return [op for op in ops if op not in launch.loops]


def allocates_shared(op: object) -> bool:
    """Returns whether an op, or the owner of a value, allocates shared memory."""
    return is_allocation(op) and is_shared(op.memref.type)


def _release_outermost(launch: Launch) -> Launch:
    """Makes each index of the outermost axis a launch of its own."""
    for op in launch.body.walk():
        if scope_of(op) == "global":
            message = "a grid barrier needs extents and shared sizes that no block index changes"
            raise CompileError.at(op, message)
    del launch.root.properties["thread"]
    launch.root.properties["kind"] = StringAttr("parallel")
    return Launch(launch.loops[1:])


def shared_allocations(launch: Launch) -> list[Operation]:
    """Returns a launch's shared allocations, and erases each `memref.dealloc` of them.

    They stand between its loops, or before it if nothing else uses them.
    """

    def is_ours(buffer: SSAValue) -> bool:
        others = (op for op in users(buffer) if not isinstance(op, memref.DeallocOp))
        return all(map(launch.root.is_ancestor, others))

    outside = [x for x in free_values(launch.root) if allocates_shared(x.owner) and is_ours(x)]
    found = [
        *(owner_of(Expr(x)) for x in outside),
        *filter(allocates_shared, ops_between_loops(launch)),
    ]
    for op in found:
        for user in list(users(op.results[0])):
            if isinstance(user, memref.DeallocOp):
                Rewriter.erase_op(user)
    return found
