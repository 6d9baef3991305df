"""Gives each launch the form that a GPU needs, and refuses what a GPU cannot run.

%s = alloc "shared"                  for "blockIdx.x" _ in 0..1:
for "threadIdx.x" t in 0..64:   =>     %s = alloc "shared"
  ...                                  for "threadIdx.x" t in 0..64: ...
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.diagnostics import CompileError, diagnose
from ...dialects.tir.launch import BLOCK_AXES, thread_tag
from ...support.recursion import raised_recursion_limit
from ..utils.building import before
from ..utils.grids import move, share, shared_allocations, with_even_sizes
from ..utils.launches import Launch, bound_loop, launches_in
from .refusals import refusals


@dataclass(frozen=True)
class PrepareLaunches(ModulePass):
    """Gives each launch a grid that the host knows, with its shared buffers inside."""

    name = "prepare-launches"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with raised_recursion_limit():
            for launch in list(launches_in(op)):
                _prepare(with_even_sizes(launch))
            if mistakes := [diagnose(*refusal) for refusal in refusals(op)]:
                raise CompileError(*dict.fromkeys(mistakes))


def _prepare(launch: Launch) -> None:
    if not launch.threads:
        return Rewriter.erase_op(launch.root)
    for hint in [op for op in launch.body.walk() if isinstance(op, tir.PrefetchOp)]:
        Rewriter.erase_op(hint)
    outside = [op for op in shared_allocations(launch) if not launch.root.is_ancestor(op)]
    if thread_tag(launch.root) not in BLOCK_AXES:
        with before(launch.root), bound_loop("blockIdx.x", 1):
            move(launch.root)
    with launch.in_each_block():
        for op in outside:
            share(op)
