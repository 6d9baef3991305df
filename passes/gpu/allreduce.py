"""Rewrites `tvm_thread_allreduce` as shuffles, shared memory and barriers that a GPU can run.

    allreduce(v) over 64 threads   =>   for d in 1, 2, 4, 8, 16: v = v + shuffle_down(v, d)
                                        if lane == 0: partial[t] = v
                                        sync;  v = partial[0] + partial[32];  sync

The threads that reduce together form *runs* of neighbours. The part of a run that lies in one warp
is a *piece*, and shuffles fold it into its first thread. If that is the whole group, one more
shuffle hands the result out. Otherwise every thread folds the pieces from shared memory, and all
threads of the block must take part. Values are combined in the order of their threads, and no
thread uses a lane outside its piece.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import Index, exprs, loop, when
from ...dialects.expr import Expr, const, maximum, minimum, select
from ...dialects.tir.launch import THREAD_AXES, WARP_SIZE
from ...dialects.types import ui32
from ..utils.base_pass import Pass
from ..utils.building import before, owner_of, place, replace
from ..utils.launches import ALL_LANES, Launch, launches_in, shuffle, synchronize
from ..utils.marks import OF_ALLREDUCE, mark
from ..utils.slots import Slots


@dataclass(frozen=True)
class LowerAllreduce(Pass):
    """Rewrites each allreduce as shuffles, and as shared memory where it spans warps."""

    name = "lower-allreduce"

    def run(self, module: ModuleOp) -> None:
        for launch in list(launches_in(module)):
            for op in list(launch.root.walk()):
                if isinstance(op, tir.ThreadAllreduceOp):
                    with before(op):
                        replace(op, _Allreduce(op, launch).emit())


def _choose(cond: Expr, these: Sequence[Expr], those: Sequence[Expr]) -> list[Expr]:
    return [select(cond.broadcast(a.lanes), a, b) for a, b in zip(these, those, strict=True)]


class _Allreduce:
    """Emits one allreduce. Its groups have `_runs` runs of `_length` threads, `_step` apart."""

    def __init__(self, op: tir.ThreadAllreduceOp, launch: Launch):
        self._op, self._launch, self._thread = op, launch, launch.thread()
        reduced = {axis.data for axis in op.axes}
        axes = [axis for axis in THREAD_AXES if launch.extent(axis) > 1]

        def leading(axes: list[str], inside: bool) -> list[str]:
            return list(itertools.takewhile(lambda axis: (axis in reduced) == inside, axes))

        run = leading(axes, inside=True)
        gap = leading(axes[len(run) :], inside=False)
        later = reduced.intersection(axes).difference(run)
        self._length, self._step, self._runs = (
            math.prod(map(launch.extent, some)) for some in (run, run + gap, later)
        )

    def emit(self) -> list[Expr]:
        count, inputs = len(self._op.results), exprs(self._op.inputs)
        values = _choose(Expr(self._op.cond), inputs[:count], inputs[count:])
        in_one_warp = WARP_SIZE % self._length == 0 or self._launch.warps == 1
        if shuffles_alone := self._runs == 1 and in_one_warp:
            mark(synchronize("warp"), OF_ALLREDUCE)  # It exposes a lane that is missing.
        lane, rank = self._thread % WARP_SIZE, self._thread % self._length
        first, end = maximum(lane - rank, 0), minimum(lane - rank + self._length, WARP_SIZE)
        mask = self._lanes_between(first, end)
        for distance in (d for d in (1, 2, 4, 8, 16) if d < self._length):
            above = [self._shuffle(tir.WarpShuffleDownOp, x, distance, mask) for x in values]
            combined = self._combine(values, above)
            # The first thread of such a piece never depends on a thread that runs over its end.
            whole = self._length % WARP_SIZE == 0
            values = combined if whole else _choose(lane + distance < end, combined, values)
        if not shuffles_alone:
            return self._through_shared_memory(values, lane == first)
        source = 0 if self._length == WARP_SIZE else first
        return [self._shuffle(tir.WarpShuffleOp, x, source, mask) for x in values]

    def _lanes_between(self, first: Expr, end: Expr) -> Expr:
        """Returns the mask of the lanes from `first` up to `end`."""
        if self._length % WARP_SIZE == 0:
            return const(ALL_LANES, ui32)
        one = const(1, ui32)
        return (one << end.cast(ui32)) - (one << first.cast(ui32))

    def _shuffle(self, kind: type[Operation], x: Expr, n: Expr | int, mask: Expr) -> Expr:
        result = shuffle(kind, x, n, mask)
        mark(owner_of(result), OF_ALLREDUCE)
        return result

    def _combine(self, left: Sequence[Expr], right: Sequence[Expr]) -> list[Expr]:
        """Emits a copy of the op's combiner."""
        *ops, end = self._op.combiner.ops
        operands = (x.value for x in (*left, *right))
        values: dict[SSAValue, SSAValue] = dict(
            zip(self._op.combiner.block.args, operands, strict=True)
        )
        for op in ops:
            place(op.clone(values))
        return [Expr(values.get(x, x)) for x in end.operands]

    def _through_shared_memory(self, values: Sequence[Expr], leads: Expr) -> list[Expr]:
        """Has the thread that `leads` each piece publish its result, and folds all the pieces."""

        def share(element: Attribute, shape: list[Index]) -> SSAValue:
            buffer = self._launch.share(element, shape)
            mark(owner_of(Expr(buffer)), OF_ALLREDUCE)
            return buffer

        def piece(thread: Expr) -> Expr:
            """Returns a number that grows wherever a run or a warp starts."""
            return thread if self._length == 1 else thread // self._length + thread // WARP_SIZE

        threads, length, step = self._launch.threads, self._length, self._step
        count = threads if length == 1 else threads // length + self._launch.warps
        partials = [Slots(x.type, count, share) for x in values]

        def read(thread: Expr) -> list[Expr]:
            return [slots[piece(thread)] for slots in partials]

        def fold_run(start: Expr) -> list[Expr]:
            if WARP_SIZE % length == 0:
                return read(start)
            second = (start // WARP_SIZE + 1) * WARP_SIZE
            rest = second, start + length, WARP_SIZE
            return loop(*rest, read(start), lambda t, *xs: self._combine(xs, read(t)))

        with when(leads):
            for slots, x in zip(partials, values, strict=True):
                slots[piece(self._thread)] = x
        mark(synchronize("shared"), OF_ALLREDUCE)
        start = self._thread // length * length
        if self._runs > 1:
            start -= self._thread // step % self._runs * step
        results = fold_run(start)
        if self._runs > 1:
            others = step, self._runs * step, step
            results = loop(*others, results, lambda d, *xs: self._combine(xs, fold_run(start + d)))
        mark(synchronize("shared"), OF_ALLREDUCE)  # A loop may bring a thread back to the stores.
        return results
