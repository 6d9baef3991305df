"""Loop coalescing: gives a launch one block loop around one thread loop.

    for "threadIdx.y" y in 0..8:          for "blockIdx.x" b in 0..1:
      for "threadIdx.x" x in 0..32:  =>     for "threadIdx.x" t in 0..256:
        ...                                   x = t % 32;  y = t // 32;  ...

Afterwards only the allocations of shared buffers stand between the two loops. Arithmetic that is
the same for the whole launch is hoisted in front of it, and the rest sinks into the thread loop.
Blocks and threads are both numbered with x varying fastest.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.rewriter import Rewriter
from xdsl.traits import AlwaysSpeculatable

from ....dialects import tir
from ....dialects.builder import Index, as_expr
from ....dialects.expr import Expr, const, emit_assert, maximum
from ....dialects.limits import MAX_EXTENT
from ....dialects.tir.constant import constant_int
from ....dialects.tir.launch import BLOCK_AXES, THREAD_AXES
from ....dialects.types import index
from ...analysis.alignment import Alignments
from ...analysis.nests import is_inside, statements_of
from ...analysis.signatures import functions
from ...analysis.structure import is_arithmetic
from ...analysis.warp_uniformity import WarpStrides
from ...utils.base_pass import Pass
from ...utils.building import before, inline, owner_of, replace
from ...utils.copying import free_values
from ...utils.grids import (
    allocates_shared,
    move,
    ops_between_loops,
    reallocate_as_shared,
    shared_allocations,
    with_even_sizes,
)
from ...utils.launches import Launch, bound_loop, launches_in
from ...utils.marks import FLAT, mark


@dataclass(frozen=True)
class FlatLaunch(Launch):
    """A launch with one thread loop, and one block loop unless that has become an ordinary loop."""

    alignments: Alignments

    @property
    def block(self) -> Expr:
        """Returns the number of the running block, or 0 if there is no block loop."""
        return Expr(self.root.variable) if len(self.loops) > 1 else const(0, index)

    @property
    def blocks(self) -> Expr:
        """Returns the number of blocks, or 1 if there is no block loop."""
        return Expr(self.root.end) if len(self.loops) > 1 else const(1, index)

    @property
    def shared(self) -> list[Operation]:
        """Returns the ops that allocate each block's shared buffers."""
        return list(filter(allocates_shared, ops_between_loops(self)))

    def strides(self) -> WarpStrides:
        """Analyses how each value of the body varies across the lanes of a warp."""
        return WarpStrides(self.body, self.alignments)


def flat_launches(function: Operation) -> list[FlatLaunch]:
    """Returns the launches of a function, after flattening those that are not yet flat."""
    for launch in list(launches_in(function)):
        if FLAT not in launch.root.attributes:
            _flatten(launch)
    alignments = Alignments(function)
    return [FlatLaunch(launch.loops, alignments) for launch in launches_in(function)]


@dataclass(frozen=True)
class LaunchPass(Pass):
    """The base of passes that flatten each launch and then transform it."""

    def run(self, module: ModuleOp) -> None:
        for function in functions(module).values():
            launches = flat_launches(function)
            for launch in launches:
                self.transform(launch)
            if launches:
                self.finish(function)

    @abstractmethod
    def transform(self, launch: FlatLaunch) -> None:
        """Transforms one flattened launch in place."""

    def finish(self, function: Operation) -> None:
        """Runs once on each function that has launches, after all of them are transformed."""


@dataclass(frozen=True)
class FlattenLaunches(LaunchPass):
    """Coalesces the loops of each launch into one block loop and one thread loop."""

    name = "flatten-launches"

    def transform(self, launch: FlatLaunch) -> None:
        """Does nothing more, since `run` has flattened the launch."""


def _flatten(launch: Launch) -> None:
    for op in list(launch.root.walk(region_first=True)):
        if isinstance(op, scf.ExecuteRegionOp) and len(op.region.blocks) == 1:
            with before(op):
                replace(op, inline(op.region.block))
    launch = with_even_sizes(launch)
    _hoist_invariants(launch)
    root = launch.root
    shared = shared_allocations(launch)
    block_loops = [launch.loop_of(axis) for axis in BLOCK_AXES]
    with before(root):
        grid = [1 if loop is None else _grid_extent(loop) for loop in block_loops]
        blocks = _count_blocks(grid) if launch.threads else 0
        threads = const(max(1, launch.threads), index)
        with bound_loop("blockIdx.x", blocks) as block:
            mark(owner_of(block), FLAT)
            for op in shared:
                reallocate_as_shared(op)
            with bound_loop("threadIdx.x", threads) as thread:
                _delinearise(block, block_loops, grid)
                extents = [max(1, launch.extent(axis)) for axis in THREAD_AXES]
                _delinearise(thread, list(map(launch.loop_of, THREAD_AXES)), extents)
                for op in [*ops_between_loops(launch), *statements_of(launch.loops[-1])]:
                    move(op)
    Rewriter.erase_op(root)


def _hoist_invariants(launch: Launch) -> None:
    """Moves in front of a launch the ops that are the same for all its threads and safe to move."""
    outer = set(ops_between_loops(launch))
    with before(launch.root):
        for op in list(launch.root.body.walk()):
            if not launch.root.is_ancestor(op):  # It has moved with the op around it.
                continue
            is_query = isinstance(op, tir.ConstantOp | memref.DimOp)
            speculatable = (is_query or op.has_trait(AlwaysSpeculatable)) and is_arithmetic(op)
            pure = op in outer and not isinstance(op, memref.AllocOp)
            if not (pure or speculatable):
                continue
            if not any(is_inside(x, launch.root) for x in free_values(op)):
                move(op)


def _grid_extent(loop: tir.ForOp) -> Index:
    """Returns the extent of a block loop, where a negative one counts as 0."""
    known = constant_int(loop.end)
    return maximum(Expr(loop.end), 0) if known is None else max(0, known)


def _count_blocks(grid: Sequence[Index]) -> Index:
    """Returns the product of a grid's extents, and emits a check that it is not too large."""
    factors = [n for n in grid if isinstance(n, Expr) or n != 1]
    if not factors:
        return 1
    product = factors[0]
    for factor in factors[1:]:
        product, extent = as_expr(product), as_expr(factor)
        fits = product <= MAX_EXTENT // maximum(extent, 1)
        message = f"a grid may have {MAX_EXTENT} blocks at most"
        emit_assert(fits | (extent == 0), "ValueError", message)
        product *= extent
    return product


def _delinearise(number: Expr, loops: Sequence[tir.ForOp | None], extents: Sequence[Index]) -> None:
    """Replaces the variables of `loops` with the mixed-radix digits of `number`, lowest first."""
    axes = [(loop, n) for loop, n in zip(loops, extents, strict=True) if loop is not None]
    for loop, extent in axes:
        digit = number
        if loop is not axes[-1][0]:
            digit, number = number % extent, number // extent
        digit.value.name_hint = loop.variable.name_hint
        loop.variable.replace_all_uses_with(digit.value)
