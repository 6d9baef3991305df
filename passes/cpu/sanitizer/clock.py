"""Tells whether a barrier lies between an earlier access and the running thread.

Each block has a time, which goes up at its barriers. A *record* of an access is one index:

    block | time | site | thread          from the highest bits down; 0 stands for no access

The time of a barrier is kept in the same form, so that it compares with the records of its block.
"""

from enum import IntEnum, auto

from xdsl.ir import SSAValue

from ....dialects.expr import Expr, maximum, select
from ....dialects.limits import MAX_EXTENT
from ....dialects.tir.launch import MAX_THREADS, WARP_SIZE
from ....dialects.types import index
from ...utils.buffers import zeros
from ...utils.building import Index, load, owner_of, reduce, store, when
from ...utils.launches import synchronize
from ...utils.marks import mark_cold
from ..warps.flattening import FlatLaunch
from .sites import Sites

_THREAD_BITS, _RECORD_BITS = (MAX_THREADS - 1).bit_length(), 62


class _Entry(IntEnum):
    """A place in a block's buffer of times."""

    SPAN = 0
    """The power of two by which the records of one block and the next differ."""
    NOW = auto()
    GRID_BARRIER = auto()
    """The last one, without the block's number. The start counts as a barrier of each kind."""
    BLOCK_BARRIER = auto()
    WARP_BARRIERS = auto()
    """One for each warp."""


def _tick(sites: Sites) -> int:
    return 1 << _THREAD_BITS + len(sites).bit_length()


def thread_of(record: Expr) -> Expr:
    return record & MAX_THREADS - 1


class Timekeeper:
    """Moves the clocks of a launch. It must be made just before that."""

    def __init__(self, launch: FlatLaunch, sites: Sites):
        self._launch, self._tick = launch, _tick(sites)
        self.times = launch.share(index, [_Entry.WARP_BARRIERS + MAX_THREADS // WARP_SIZE])
        self._latest = zeros(index, [])
        """The time that the busiest block had reached at the last grid barrier."""

        def is_needed(bit: Expr) -> list[Expr]:
            return [(launch.blocks >> bit != 0).cast(index)]

        block_bits = reduce("sum", [(0, MAX_EXTENT.bit_length())], index, is_needed)
        mark_cold(owner_of(block_bits))
        self._span = 1 << _RECORD_BITS - block_bits

    def _now(self) -> Expr:
        return load(self.times, [_Entry.NOW.value])

    def _set(self, time: Expr, barrier: Index) -> None:
        for entry in (_Entry.NOW.value, barrier):
            store(time, self.times, [entry])

    def start_block(self) -> None:
        """Emits what follows the start of the launch, or a grid barrier."""
        with when(self._launch.thread() == 0):
            time = load(self._latest, []) + self._tick
            store(self._span, self.times, [_Entry.SPAN.value])
            store(time, self.times, [_Entry.GRID_BARRIER.value])
            self._set(self._launch.block * self._span + time, _Entry.BLOCK_BARRIER.value)
        synchronize("shared")

    def pass_barrier(self, scope: str) -> None:
        """Emits what follows a barrier: one thread moves the clock, while the others wait."""
        thread = self._launch.thread()
        with when((thread % WARP_SIZE if scope == "warp" else thread) == 0):
            if scope == "global":
                reached = maximum(load(self._latest, []), self._now() & self._span - 1)
                store(reached, self._latest, [])
            elif scope == "shared":
                self._set(self._now() + self._tick, _Entry.BLOCK_BARRIER.value)
            else:
                own = thread // WARP_SIZE + _Entry.WARP_BARRIERS.value
                self._set(self._now() + self._tick, own)
        synchronize(scope)
        if scope == "global":
            self.start_block()


class Clock:
    """The times that a `Timekeeper` keeps, as the warp of one thread sees them now."""

    def __init__(self, times: SSAValue, sites: Sites, thread: Expr):
        self._tick = _tick(sites)
        self._span, self._now, self._grid_barrier, self._block_barrier = (
            load(times, [entry]) for entry in range(_Entry.WARP_BARRIERS)
        )
        self._warp_barrier = load(times, [thread // WARP_SIZE + _Entry.WARP_BARRIERS.value])

    def record(self, site: Expr, thread: Expr) -> Expr:
        return self._now + (site << _THREAD_BITS) + thread

    def is_unordered(self, record: Expr, thread: Expr, shared: Expr) -> Expr:
        """Whether another thread made it, with no barrier for both of them since."""
        differing = thread_of(record) ^ thread
        apart = (differing >= WARP_SIZE) | ((differing > 0) & (record >= self._warp_barrier))
        here = apart & (record >= self._block_barrier)
        # The shared memory of another block is another memory, and its records are all lower.
        elsewhere = record & self._span - 1 >= self._grid_barrier
        return select(shared | (record ^ self._now < self._span), here, elsewhere)

    def is_of_this_block(self, record: Expr) -> Expr:
        """For a record of shared memory, which no later block has made."""
        return record > self._now & -self._span

    def site_of(self, record: Expr) -> Expr:
        return (record & self._tick - 1) >> _THREAD_BITS

    def block_of(self, record: Expr) -> Expr:
        return record // self._span
