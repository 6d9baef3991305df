"""Brings each launch to the form that a GPU needs, and refuses what the GPU cannot run.

    %s = alloc "shared"                  for "blockIdx.x" _ in 0..1:
    for "threadIdx.x" t in 0..64:   =>     %s = alloc "shared"
      ...                                  for "threadIdx.x" t in 0..64: ...

Afterwards the host knows the extents of each grid, and a launch owns its shared buffers. Prefetches
are erased, and so is a launch that has no threads.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.diagnostics import CompileError, diagnose
from ...dialects.tir.launch import BLOCK_AXES, THREAD_TAGS, thread_tag
from ..utils.base_pass import Pass
from ..utils.building import before
from ..utils.grids import move, reallocate_as_shared, shared_allocations, with_even_sizes
from ..utils.launches import Launch, bound_loop, launches_in
from . import limits
from .refusals import KernelLimits, refusals


@dataclass(frozen=True)
class PrepareLaunches(Pass):
    """Gives each launch a grid that the host knows, with its shared buffers inside."""

    name = "prepare-launches"

    max_blocks: tuple[int, ...] = limits.MAX_BLOCKS
    """The greatest extents of a grid."""
    max_threads: tuple[int, ...] = limits.MAX_THREADS
    """The greatest extents of a block."""
    local_bytes: int = limits.LOCAL_BYTES
    """The greatest size of one buffer of a thread."""
    lacks: tuple[str, ...] = ()
    """What kernels cannot use: scalar types such as `f64`, `warps`, `matrices`, `grid-barrier`."""

    def __post_init__(self) -> None:
        limits.check_extents("max-blocks", self.max_blocks)
        limits.check_extents("max-threads", self.max_threads)
        limits.check_lacks(self.lacks)

    def run(self, module: ModuleOp) -> None:
        for launch in list(launches_in(module)):
            _prepare(with_even_sizes(launch))
        extents = dict[str, int](
            zip(THREAD_TAGS, (*self.max_blocks, *self.max_threads), strict=True)
        )
        found = refusals(module, KernelLimits(extents, self.local_bytes, self.lacks))
        if mistakes := [diagnose(*refusal) for refusal in found]:
            raise CompileError(*dict.fromkeys(mistakes))


def _prepare(launch: Launch) -> None:
    if not launch.threads:
        Rewriter.erase_op(launch.root)
        return
    for hint in [op for op in launch.body.walk() if isinstance(op, tir.PrefetchOp)]:
        Rewriter.erase_op(hint)
    outside = [op for op in shared_allocations(launch) if not launch.root.is_ancestor(op)]
    if thread_tag(launch.root) not in BLOCK_AXES:
        with before(launch.root), bound_loop("blockIdx.x", 1):
            move(launch.root)
    with launch.in_each_block():
        for op in outside:
            reallocate_as_shared(op)
