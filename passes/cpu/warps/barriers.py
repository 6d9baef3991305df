"""Loop fission at barriers: splits launches at the grid's barriers, and then at each block's.

    for "blockIdx.x" b:                   for parallel b:
      for "threadIdx.x" t:          =>      for "threadIdx.x" t: s[t] = x[b, t]
        s[t] = x[b, t]                      for "threadIdx.x" t: y[b, t] = s[255 - t]
        sync;  y[b, t] = s[255 - t]

All the threads of one launch finish before the next launch starts, so the barrier itself is no
longer needed. Warp barriers are left alone. `fission` does the splitting at both levels.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.dialects.builtin import StringAttr, i1
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ....dialects import tir
from ....dialects.builder import Index, exprs
from ....dialects.expr import Expr, const, emit, emit_assert
from ....dialects.tir.constant import constant_int
from ....dialects.types import element_type
from ...utils import remarks
from ...utils.buffers import row_for, shape_allocated_by, zeros
from ...utils.building import before, owner_of, replace
from ...utils.launches import bound_loop, scope_of
from ...utils.marks import FLAT, IN_ORDER, mark
from .fission import Group, split_at_barriers
from .flattening import FlatLaunch, LaunchPass

_ABSENCE_MESSAGE = "thread {} of block {} does not reach this barrier, at which thread {}"


def has_barrier(launch: FlatLaunch, scope: str) -> bool:
    """Returns whether a launch holds a barrier of `scope`: "warp", "shared" or "global"."""
    return any(scope_of(op) == scope for op in launch.body.walk())


@dataclass(frozen=True)
class SplitAtGridBarriers(LaunchPass):
    """Splits each launch into several, at its grid barriers."""

    name = "split-at-grid-barriers"

    def transform(self, launch: FlatLaunch) -> None:
        for op in list(launch.body.walk()):
            if isinstance(op, tir.GlobalBarrierKinitOp):
                Rewriter.erase_op(op)
        if has_barrier(launch, "global"):
            hoist_shared_buffers(launch, launch.shared, concurrent=True)
            split_at_barriers(launch, _Grid(launch))


@dataclass(frozen=True)
class SplitAtBlockBarriers(LaunchPass):
    """Makes the blocks a parallel loop, and splits its body into launches at block barriers."""

    name = "split-at-block-barriers"

    def transform(self, launch: FlatLaunch) -> None:
        block = unbind_block_loop(launch)
        if has_barrier(block, "shared"):
            split_at_barriers(block, _Block(block, launch.block))


def hoist_shared_buffers(
    launch: FlatLaunch, shared: Sequence[Operation], concurrent: bool
) -> list[SSAValue]:
    """Makes each shared buffer a row of a pool before the launch, and returns the pools.

    If the blocks are `concurrent`, each has its own row. Otherwise they take turns with a single
    row.
    """
    pools: list[SSAValue] = []
    for op in shared:
        with before(launch.root):
            shape = [launch.blocks if concurrent else 1, *shape_allocated_by(op)]
            pools.append(zeros(element_type(op.results[0].type), shape))
        with launch.at_start() if concurrent else before(launch.root):
            replace(op, [row_for(op, pools[-1], launch.block if concurrent else 0)])
    return pools


def unbind_block_loop(launch: FlatLaunch) -> FlatLaunch:
    """Makes the block loop an ordinary loop, and returns the launch of one block inside it."""
    if len(launch.loops) == 1:
        return launch
    for op in launch.shared:
        with before(op):
            type, sizes = op.results[0].type, list(op.operands)
            on_stack = memref.AllocaOp.build(operands=[sizes, []], result_types=[type])
            on_stack.properties.update(op.properties)
            replace(op, exprs(emit(on_stack)))
    blocks, threads = launch.loops
    del blocks.properties["thread"], blocks.attributes[FLAT]
    in_order = blocks.attributes.pop(IN_ORDER, None) is not None
    if not in_order and constant_int(blocks.end) != 1:
        blocks.properties["kind"] = StringAttr("parallel")
        remarks.applied(blocks, "threaded", "the threads of the CPU share out its blocks")
    else:
        why = "the sanitizer runs its blocks in order" if in_order else "it has only one block"
        remarks.missed(blocks, "threaded", why)
    mark(threads, FLAT)
    return FlatLaunch([threads], launch.alignments)


class _Block(Group):
    """The threads of one block."""

    scope = "shared"

    def __init__(self, launch: FlatLaunch, block: Expr):
        self._threads, self._block, self._location = launch.threads, block, launch.root.location

    def size(self) -> Index:
        return self._threads

    @contextmanager
    def launch(self) -> Iterator[Sequence[Expr]]:
        with bound_loop("threadIdx.x", self._threads) as thread:
            mark(owner_of(thread), FLAT)
            owner_of(thread).location = self._location  # It is still the launch that was written.
            yield [thread]

    def member(self, ids: Sequence[Expr]) -> Expr:
        return ids[0]

    def report_absence(self, absent: Expr, waiting: Expr) -> None:
        message = f"{_ABSENCE_MESSAGE} waits"
        emit_assert(const(False, i1), "RuntimeError", message, absent, self._block, waiting)


class _Grid(Group):
    """The threads of all the blocks of a launch."""

    scope = "global"

    def __init__(self, launch: FlatLaunch):
        self._launch = launch

    def size(self) -> Index:
        return self._launch.blocks * self._launch.threads

    @contextmanager
    def launch(self) -> Iterator[Sequence[Expr]]:
        with bound_loop("blockIdx.x", self._launch.blocks) as block:
            owner_of(block).attributes.update(self._launch.root.attributes)
            owner_of(block).location = self._launch.root.location
            with bound_loop("threadIdx.x", self._launch.threads) as thread:
                yield [block, thread]

    def member(self, ids: Sequence[Expr]) -> Expr:
        return ids[0] * self._launch.threads + ids[1]

    def report_absence(self, absent: Expr, waiting: Expr) -> None:
        threads = self._launch.threads
        ids = [x for member in (absent, waiting) for x in (member % threads, member // threads)]
        message = f"{_ABSENCE_MESSAGE} of block {{}} waits"
        emit_assert(const(False, i1), "RuntimeError", message, *ids)
