"""Runs barriers, shuffles and reductions between threads."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import attrgetter
from typing import Any

from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.tir.launch import THREAD_AXES, WARP_SIZE, launch_around
from ...dialects.tir.threads import ShuffleOp
from .machine import Action, Machine, error_at, runs
from .threads import Collective, Party, Thread

_SCOPES = {"warp": "warp", "shared": "block", "global": "grid"}
"""For the scope of a barrier, the attribute of a `Thread` that lists who must come to it."""


@runs(tir.StorageSyncOp)
def _barrier(op: tir.StorageSyncOp, machine: Machine) -> Action:
    scope = _SCOPES[op.scope.data]
    return Collective(op, attrgetter(scope), lambda party: [()] * len(party), scope).action()


@runs(tir.GlobalBarrierKinitOp)
def _prepare_grid_barrier(op: tir.GlobalBarrierKinitOp, machine: Machine) -> Action:
    return lambda frame: None


_SOURCES: dict[type[Operation], Callable[[int, int, int], int]] = {
    tir.WarpShuffleOp: lambda p, n, width: n % width,
    tir.WarpShuffleUpOp: lambda p, n, width: p - n if p >= n else p,
    tir.WarpShuffleDownOp: lambda p, n, width: p + n if p + n < width else p,
}
"""For each shuffle, the position that is read by the lane at position p of a group of `width`."""


@runs(*_SOURCES)
def _shuffle(op: ShuffleOp, machine: Machine) -> Action:
    source = _SOURCES[type(op)]

    def lanes_in_mask(thread: Thread) -> Party:
        mask = thread.operands[0]
        if not mask >> thread.lane & 1:
            raise error_at(op, RuntimeError, f"{thread} is not in its own mask, {mask:#010x}")
        return [other for other in thread.warp if mask >> other.lane & 1]

    def exchange(party: Party) -> Iterator[Sequence[Any]]:
        values, first = {thread.lane: thread.operands[1] for thread in party}, party[0]
        for thread in party:
            mask, own, n, width, warp_size = thread.operands
            if mask != first.operands[0]:
                masks = f"{first} passes {first.operands[0]:#010x}, but {thread} {mask:#010x}"
                raise error_at(op, RuntimeError, f"the masks of a shuffle differ: {masks}")
            if width not in (1, 2, 4, 8, 16, 32) or warp_size != WARP_SIZE:
                message = f"a shuffle cannot have the width {width} in a warp of {warp_size}"
                raise error_at(op, ValueError, message)
            p = thread.lane % width
            yield [values.get(thread.lane - p + source(p, n % WARP_SIZE, width), own)]

    return Collective(op, lanes_in_mask, exchange, "mask").action()


@runs(tir.WarpActiveMaskOp)
def _active_mask(op: tir.WarpActiveMaskOp, machine: Machine) -> Action:
    """Takes the active lanes to be those in the same iteration of each loop around the op."""
    innermost = next(launch_around(op))
    # The ops inside the launch that hold this one, each with its position in the text.
    path = [(place, x) for place, x in enumerate(innermost.walk()) if x.is_ancestor(op)][1:]

    def progress(thread: Thread) -> list[int]:
        return [n for place, x in path for n in (place, thread.frame.entries.get(id(x), 0))]

    def lanes_in_step(thread: Thread) -> Party:
        here = progress(thread)
        return [x for x in thread.warp if x.waits_at is thread.waits_at and progress(x) == here]

    def masks(party: Party) -> list[Sequence[Any]]:
        return [[sum(1 << thread.lane for thread in party)]] * len(party)

    return Collective(op, lanes_in_step, masks, "warp", progress).action()


@runs(tir.ThreadAllreduceOp)
def _allreduce(op: tir.ThreadAllreduceOp, machine: Machine) -> Action:
    combiner, count = machine.prepare(op.combiner.block), len(op.results)
    reduced = {axis.data for axis in op.axes}
    kept = [i for i, axis in enumerate(THREAD_AXES) if axis not in reduced]

    def row_of(thread: Thread) -> tuple[int, ...]:
        return tuple(thread.index[i] for i in kept)

    def contribution(thread: Thread) -> Sequence[Any]:
        """Returns the thread's values or, if its condition is false, the identities."""
        cond, *inputs = thread.operands
        return inputs[:count] if cond else inputs[count:]

    def total(row: Party) -> Sequence[Any]:
        terms = map(contribution, row)
        return reduce(lambda a, b: combiner.evaluate(row[0].frame, [*a, *b]), terms)

    def totals(block: Party) -> list[Sequence[Any]]:
        rows: dict[tuple[int, ...], list[Thread]] = defaultdict(list)
        for thread in block:
            rows[row_of(thread)].append(thread)
        by_row = {key: total(row) for key, row in rows.items()}
        return [by_row[row_of(thread)] for thread in block]

    return Collective(op, attrgetter("block"), totals, "block").action()
