"""Logical clocks, which decide whether an earlier access happens before the running thread's.

It does if a barrier for both threads lies between them. Each block has a time, which advances at
its barriers. A *record* of an access packs four fields into one `index`:

    block | time | site | thread          from the highest bits down; 0 stands for no access

The time of a barrier is kept in the same form, so that it can be compared with its block's records.
"""

from enum import IntEnum, auto

from xdsl.ir import SSAValue

from ....dialects.builder import Index, load, reduce, store, when
from ....dialects.expr import Expr, maximum, select
from ....dialects.limits import MAX_EXTENT
from ....dialects.tir.launch import MAX_THREADS, WARP_SIZE
from ....dialects.types import index
from ...utils.buffers import zeros
from ...utils.building import owner_of
from ...utils.launches import synchronize
from ...utils.marks import mark_cold
from ..warps.flattening import FlatLaunch
from .sites import Sites

_THREAD_BITS, _RECORD_BITS = (MAX_THREADS - 1).bit_length(), 62


class _TimeEntry(IntEnum):
    """The index of an entry in a block's buffer of times."""

    SPAN = 0
    """The power of two by which the records of one block and the next differ."""
    NOW = auto()
    GRID_BARRIER = auto()
    """The time of the last grid barrier, or of the launch's start, without the block's number."""
    BLOCK_BARRIER = auto()
    """The time of the last barrier of the block. The start of the launch counts as one."""
    WARP_BARRIERS = auto()
    """The first of the entries that hold the time of each warp's last barrier."""


def _tick(sites: Sites) -> int:
    """Returns the amount that adds one to the time field of a record."""
    return 1 << (_THREAD_BITS + len(sites).bit_length())


def thread_of(record: Expr) -> Expr:
    """Returns the thread that made the recorded access."""
    return record & (MAX_THREADS - 1)


class Timekeeper:
    """Emits the code that advances a launch's clocks. Construct it just before the launch."""

    def __init__(self, launch: FlatLaunch, sites: Sites):
        self._launch, self._tick = launch, _tick(sites)
        self.times = launch.share(index, [_TimeEntry.WARP_BARRIERS + MAX_THREADS // WARP_SIZE])
        self._latest = zeros(index, [])
        """The time that the busiest block had reached at the last grid barrier."""

        def is_needed(bit: Expr) -> list[Expr]:
            return [(launch.blocks >> bit != 0).cast(index)]

        block_bits = reduce("sum", (0, MAX_EXTENT.bit_length()), is_needed)
        mark_cold(owner_of(block_bits))
        self._span = 1 << (_RECORD_BITS - block_bits)

    def _now(self) -> Expr:
        return load(self.times, _TimeEntry.NOW.value)

    def _set_time(self, time: Expr, barrier: Index) -> None:
        """Sets the current time, and the entry `barrier` with it."""
        for entry in (_TimeEntry.NOW.value, barrier):
            store(time, self.times, entry)

    def start_block(self) -> None:
        """Emits the setup of a block's clock, at the start of a launch or after a grid barrier."""
        with when(self._launch.thread() == 0):
            time = load(self._latest) + self._tick
            store(self._span, self.times, _TimeEntry.SPAN.value)
            store(time, self.times, _TimeEntry.GRID_BARRIER.value)
            self._set_time(self._launch.block * self._span + time, _TimeEntry.BLOCK_BARRIER.value)
        synchronize("shared")

    def pass_barrier(self, scope: str) -> None:
        """Emits the code after a barrier: one thread advances the clock, and the others wait."""
        thread = self._launch.thread()
        with when((thread % WARP_SIZE if scope == "warp" else thread) == 0):
            if scope == "global":
                reached = maximum(load(self._latest), self._now() & (self._span - 1))
                store(reached, self._latest)
            elif scope == "shared":
                self._set_time(self._now() + self._tick, _TimeEntry.BLOCK_BARRIER.value)
            else:
                own = thread // WARP_SIZE + _TimeEntry.WARP_BARRIERS.value
                self._set_time(self._now() + self._tick, own)
        synchronize(scope)
        if scope == "global":
            self.start_block()


class Clock:
    """The times that a `Timekeeper` keeps, as the warp of one thread sees them now."""

    def __init__(self, times: SSAValue, sites: Sites, thread: Expr):
        self._tick = _tick(sites)
        self._span, self._now, self._grid_barrier, self._block_barrier = (
            load(times, entry) for entry in range(_TimeEntry.WARP_BARRIERS)
        )
        self._warp_barrier = load(times, thread // WARP_SIZE + _TimeEntry.WARP_BARRIERS.value)

    def record(self, site: Expr, thread: Expr) -> Expr:
        """Returns the record of an access that `thread` makes now at `site`."""
        return self._now + (site << _THREAD_BITS) + thread

    def is_unordered(self, record: Expr, thread: Expr, shared: Expr) -> Expr:
        """Returns whether another thread made the record, with no barrier for both since."""
        differing = thread_of(record) ^ thread
        no_warp_barrier = (differing >= WARP_SIZE) | (
            (differing > 0) & (record >= self._warp_barrier)
        )
        in_this_block = no_warp_barrier & (record >= self._block_barrier)
        # The shared memory of another block is another memory, and its records are all lower.
        in_another_block = (record & (self._span - 1)) >= self._grid_barrier
        same_block = (record ^ self._now) < self._span
        return select(shared | same_block, in_this_block, in_another_block)

    def is_of_this_block(self, record: Expr) -> Expr:
        """Returns whether the running block made a record of shared memory.

        No later block has touched that memory, so a lower bound is enough.
        """
        return record > (self._now & -self._span)

    def site_of(self, record: Expr) -> Expr:
        """Returns the number of the site that made the recorded access."""
        return (record & (self._tick - 1)) >> _THREAD_BITS

    def block_of(self, record: Expr) -> Expr:
        """Returns the block that made the recorded access."""
        return record // self._span
