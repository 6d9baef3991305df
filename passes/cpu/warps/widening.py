"""Whole-function vectorisation: runs a block's threads as a loop over warps of 32 lanes.

    for "threadIdx.x" t in 0..64:         for t in 0..64 step 32:
      y[t] = shuffle_down(x[t], 1)   =>     y[t : t + 32] = permute(x[t : t + 32], [1, .., 31, 31])

The lanes of a warp run in lockstep. Divergent control flow runs under a mask, which is also the
value of `activemask`. So a warp barrier only has to check that every lane is active. A partial warp
starts with its missing lanes masked off.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from xdsl.dialects import scf
from xdsl.dialects.builtin import i8, i64
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import branch, loop, repeat_while, when
from ....dialects.expr import Expr, build_op, const, emit_assert, minimum, select
from ....dialects.tir.constant import constant_int
from ....dialects.tir.launch import WARP_SIZE, InsideLaunch
from ....dialects.tir.logic import ComparisonOp
from ....dialects.tir.threads import ShuffleOp
from ....dialects.types import index, lanes_of, layout_of, scalar_of, ui64
from ...analysis.accesses import Access
from ...analysis.nests import loops_around
from ...analysis.warp_uniformity import WarpStrides
from ...cleanup.hoisting import simplify_function
from ...utils import remarks
from ...utils.building import before, owner_of, replace
from ...utils.launches import as_bits, lowest_lane, scope_of
from ...utils.marks import mark_finished
from ...utils.shuffles import WRONG_WIDTH, is_valid_width, source_lane
from ...utils.vectors import (
    any_lane,
    lane,
    load_lanes,
    numbers,
    permute,
    ramp,
    require_in_each_lane,
    store_lanes,
)
from .barriers import unbind_block_loop
from .flattening import FlatLaunch, LaunchPass
from .threads import ThreadWidener


@dataclass(frozen=True)
class WidenWarps(LaunchPass):
    """Vectorises each launch into a loop over warps, on vectors of 32 lanes."""

    name = "widen-warps"

    def transform(self, launch: FlatLaunch) -> None:
        block = unbind_block_loop(launch)
        # Barriers may have left this as one phase, inside a loop over blocks that is the launch.
        around = [x for x in loops_around(block.root) if x.location == block.root.location]
        how = f"each warp runs as a vector of {WARP_SIZE} lanes"
        remarks.applied([block.root, *around][-1], remarks.VECTORIZED, how, settles=True)
        strides = block.strides()

        def warp(first: Expr) -> list[Expr]:
            mark_finished(owner_of(first))
            mask = None
            if block.threads % WARP_SIZE:
                count = minimum(block.threads - first, WARP_SIZE).cast(i8)
                mask = numbers(range(WARP_SIZE), i8) < count.broadcast(WARP_SIZE)
            _WarpWidener(strides, first, mask).run(block.body, [first])
            return []

        with before(block.root):
            loop(0, block.warps * WARP_SIZE, WARP_SIZE, [], warp)
        replace(block.root)

    def finish(self, function: Operation) -> None:
        simplify_function(function)


class _WarpWidener(ThreadWidener):
    """Widens the code of one warp, including its shuffles and barriers."""

    def __init__(self, strides: WarpStrides, first: Expr, mask: Expr | None):
        super().__init__(strides, WARP_SIZE, mask)
        self._is_consecutive = strides.is_run
        self._first = first
        """The number of the thread in lane 0."""
        self._existing_lanes = mask
        """The mask of the lanes that have a thread, or None if every warp is full."""

    def widen(self, op: Operation) -> Sequence[Expr]:
        if isinstance(op, tir.WarpActiveMaskOp):
            return [as_bits(self.active())]
        if isinstance(op, ShuffleOp) and self.has_wide_form(op.result):
            return [self._shuffle(op)]
        if scope_of(op) == "warp":
            self._require_whole_warp()
            return []
        if isinstance(op, scf.IfOp) and self._is_for_one_lane(op):
            self._run_for_one_lane(op)
            return []
        if isinstance(op, ComparisonOp) and self._is_consecutive(op.a) and self.strides[op.b] == 0:
            return (
                super().widen(op)
                if self.strides[op.result] == 0
                else [self._compare_consecutive(op)]
            )
        return super().widen(op)

    def _is_for_one_lane(self, op: scf.IfOp) -> bool:
        """Returns whether a branch can run as scalar code, because at most one lane takes it.

        An example is `if t % 32 == 0`.
        """
        test = op.cond.owner
        if not isinstance(test, tir.EqOp) or {self.strides[x] for x in test.operands} != {0, 1}:
            return False
        with_others = (x for x in op.walk() if not isinstance(x, tir.WarpActiveMaskOp))
        one_armed = not op.results and len(list(op.false_region.walk())) <= 1
        return one_armed and not any(x.has_trait(InsideLaunch) for x in with_others)

    def _run_for_one_lane(self, op: scf.IfOp) -> None:
        """Emits a branch as scalar code for the one lane, if any, that takes it."""
        taken = as_bits(self.among_active(self.vector(op.cond)))
        with when(taken != 0):
            copy = self.run_in_lane(op, lowest_lane(taken))
        for inner in list(copy.walk()):
            if isinstance(inner, tir.WarpActiveMaskOp):
                replace(inner, [taken])

    def _require_whole_warp(self) -> None:
        """Emits a warp barrier, which is a check that no lane of the warp is masked off."""
        if self.mask is self._existing_lanes:
            return
        here = as_bits(self.active())
        absent = ~here if self._existing_lanes is None else ~here & as_bits(self._existing_lanes)
        threads = (self._first + lowest_lane(bits) for bits in (absent, here))
        message = "thread {} does not reach this barrier of its warp, at which thread {} waits"
        emit_assert(absent == 0, "RuntimeError", message, *threads)

    def _shuffle(self, op: ShuffleOp) -> Expr:
        """Emits a shuffle as a permutation of lanes, or as a scalar if its result is uniform."""
        if constant_int(op.width) is None or constant_int(op.warp_size) is None:
            width, size = self.vectors([op.width, op.warp_size])

            def check(i: Expr) -> None:
                given = lane(width, i), lane(size, i)
                emit_assert(is_valid_width(*given), "ValueError", WRONG_WIDTH, *given)

            require_in_each_lane(self.among_active(~is_valid_width(width, size)), check)
        if self.strides[op.value] == 0:
            return self[op.value]
        if self.strides[op.result] == 0:
            return self.in_lane(op.value, (self[op.n] & WARP_SIZE - 1).cast(index))
        lanes = numbers(range(WARP_SIZE))
        sources = source_lane(op, lanes, self.vector(op.n), self.vector(op.width))
        if (count := lanes_of(op.value.type)) is not None:
            sources = self.repeat_lanes(sources, count) * count + self.lane_positions(count)
        return permute(self.vector(op.value), sources)

    def _compare_consecutive(self, op: ComparisonOp) -> Expr:
        """Compares consecutive ints with a uniform bound, in a single vector of bytes.

        t < n   =>   [0, 1, .., 31] < clamp(n − t, −1, 32)
        """
        first, bound = self[op.a], self[op.b]
        ahead = minimum((bound.cast(i64) - first.cast(i64)).cast(ui64), WARP_SIZE).cast(i8)
        bounds = select(bound < first, -1, ahead).broadcast(WARP_SIZE)
        return build_op(
            type(op), self.vector_type(op.result.type), numbers(range(WARP_SIZE), i8), bounds
        )

    def _assert(self, op: tir.AssertOp) -> list[Expr]:
        """Widens an assertion. A bounds check of a strided index tests the two end lanes first."""
        test = op.cond.owner
        if not isinstance(test, tir.LtOp) or self.strides[test.b] != 0:
            return super()._assert(op)
        span = (self.strides[test.a] or 0) * (WARP_SIZE - 1)
        if not 0 < span <= scalar_of(test.a.type).highest:
            return super()._assert(op)
        first = self[test.a]
        last = first + span
        with when((last < first) | (last >= self[test.b])):
            return super()._assert(op)

    def _access(self, access: Access) -> list[Expr]:
        """Widens a load or a store.

        If all lanes store to one element, only the lowest active one does. An access whose index is
        cast from a narrower int is versioned, on whether that int wraps within the warp.
        """
        if access.writes and self.strides.are_uniform(access.op.operands[1:]):
            self.run_in_lane(access.op, lowest_lane(as_bits(self.active())))
            return []
        general_access = partial(super()._access, access)
        if (narrow := self._narrow_index(access)) is None:
            return general_access()
        first, buffer = self[narrow], self[access.buffer].value

        def contiguous_access() -> list[Expr]:
            position = [*(self[i] for i in access.indices[:-1]), first.cast(index)]
            if not access.writes:
                return [load_lanes(buffer, position, WARP_SIZE, self.mask)]
            store_lanes(self.vector(access.value), buffer, position, self.mask)
            return []

        return branch(first < first + (WARP_SIZE - 1), contiguous_access, general_access)

    def _narrow_index(self, access: Access) -> SSAValue | None:
        """Returns the int that the last index is cast from, or None if it is of no use.

        It is of use if the lanes access adjacent elements whenever that int does not wrap.
        """
        if not access.indices or lanes_of(access.value.type):
            return None
        *others, last = access.indices
        if not isinstance(cast := last.owner, tir.CastOp) or self.strides[last] is not None:
            return None
        unit = self.strides[cast.x] == 1 and layout_of(access.buffer.type).strides[-1] == 1
        return cast.x if unit and self.strides.are_uniform([access.buffer, *others]) else None

    def _for(self, op: tir.ForOp | scf.ForOp) -> list[Expr]:
        """Widens a counted loop. A strided induction variable stays scalar even if it diverges."""
        counter, *carried = op.body.block.args
        if not self.strides.diverges(op) or (stride := self.strides[counter]) is None:
            return super()._for(op)
        step = self[op.step] if isinstance(op, scf.ForOp) else const(1, index)
        emit_assert(step > 0, "ValueError", "the step of a loop must be positive, got {}", step)
        begin, end = self.vectors(op.operands[:2])

        def iteration(running: Expr, i: Expr, *values: Expr) -> list[Expr]:
            with self.masked(running):
                following = self.shaped_as(self.run(op.body.block, [i, *values]), carried)
            # The distance to the end cannot overflow as an unsigned number, and i + step could.
            remaining = (end.cast(i64) - ramp(i, stride, WARP_SIZE).cast(i64)).cast(ui64)
            more = running & (remaining > step.cast(ui64).broadcast(WARP_SIZE))
            pairs = zip(following, values, strict=True)
            return [more, i + step, *(self.blend(running, new, old) for new, old in pairs)]

        initial = self.shaped_as(op.operands[3:], carried)
        start = [self.among_active(begin < end), self[op.operands[0]], *initial]
        return repeat_while(start, lambda running, *_: any_lane(running), iteration)[2:]
