"""The shape of a kernel launch: block loops around thread loops, with little between them.

    tir.for "blockIdx.x" %block = %zero to %n {
      %tile = memref.alloc() : memref<64xf32, "shared">
      tir.for "threadIdx.x" %thread = %zero to %c64 { ... }
    }

A loop with such a thread tag is *bound* to that axis, and its iterations are blocks or threads.
"""

import math
from collections.abc import Iterator

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation
from xdsl.traits import OpTrait

from ..diagnostics import verify_that
from ..traits import own_effects
from ..types import is_shared
from .constant import constant_int

BLOCK_AXES = ("blockIdx.x", "blockIdx.y", "blockIdx.z")
THREAD_AXES = ("threadIdx.x", "threadIdx.y", "threadIdx.z")
THREAD_TAGS = BLOCK_AXES + THREAD_AXES
MAX_THREADS = 1024
"""The most threads that a block may have."""
WARP_SIZE = 32
"""The number of lanes in a tir warp, on every target."""


class BindableLoop:
    """The base of `tir.for`, whose `thread` property may bind it to an axis of a launch."""


def thread_tag(op: Operation) -> str | None:
    """Returns the axis that a loop is bound to, such as `"threadIdx.x"`, or else None."""
    if (tag := op.properties.get("thread")) is None or not isinstance(op, BindableLoop):
        return None
    return tag.data if isinstance(tag, StringAttr) else None


def launch_around(op: Operation) -> Iterator[Operation]:
    """Yields the bound loops that enclose `op`, innermost first."""
    parent = op.parent_op()
    while parent is not None:
        if thread_tag(parent) is not None:
            yield parent
        parent = parent.parent_op()


class InsideLaunch(OpTrait):
    """The op is valid only inside a kernel launch."""

    def verify(self, op: Operation) -> None:
        message = 'it is valid only inside a launch, such as a `tir.for "threadIdx.x"`'
        verify_that(op.parent is None or any(launch_around(op)), message)


def verify_bound_loop(loop: Operation) -> None:
    """Checks a bound loop's range, and its place among the other loops of its launch."""
    tag, outer = thread_tag(loop), list(launch_around(loop))
    outer_threads = [op for op in outer if thread_tag(op) in THREAD_AXES]
    verify_that(constant_int(loop.operands[0]) == 0, "a loop bound to {} must start at 0", tag)
    verify_that(tag not in map(thread_tag, outer), "{} is already bound by an enclosing loop", tag)
    if tag in BLOCK_AXES:
        verify_that(not outer_threads, "{} must be bound outside the threadIdx loops", tag)
    else:
        extent = constant_int(loop.operands[1])
        verify_that(extent is not None, "the extent of {} must be a constant", tag)
        extents = [constant_int(op.operands[-1]) or 1 for op in (loop, *outer_threads)]
        threads = math.prod(extents)
        message = "a block may have at most {} threads, got {}"
        verify_that(threads <= MAX_THREADS, message, MAX_THREADS, threads)
    if outer:
        _verify_between(outer[0], loop)


def _verify_between(outer: Operation, inner: Operation) -> None:
    """Checks the ops that stand beside the bound loop `inner` in the body of `outer`."""
    from xdsl.dialects.memref import AllocOp  # It is slow to import, and few programs launch.

    message = "the loop of {} must stand directly inside the loop of {}"
    verify_that(inner.parent_op() is outer, message, thread_tag(inner), thread_tag(outer))
    assert inner.parent is not None
    in_block_loop = thread_tag(outer) in BLOCK_AXES
    for op in inner.parent.ops:
        allocates_shared = isinstance(op, AllocOp) and all(map(is_shared, op.result_types))
        if op is inner or (allocates_shared and in_block_loop):
            continue
        verify_that(
            all(own_effects(nested) == set() for nested in op.walk()),
            "only pure ops, and in a block loop shared allocations, may stand between the loops "
            "of a launch, got {}",
            op.name,
        )
