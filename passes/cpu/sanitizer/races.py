"""Happens-before race detection: checks an access against its cell's records, and then records it.

Two accesses race if different threads make them with no barrier for both in between, unless both
read, both are atomic, or the second stores the same bits that the first stored.

A cell of shadow memory keeps the last write and two reads: the oldest that no barrier has ordered
yet, and a later one by another thread. Two are enough, because the next writer must differ from one
of those readers. Atomic updates are kept in the same way as reads.
"""

from typing import NamedTuple

from xdsl.dialects.builtin import i1
from xdsl.ir import SSAValue

from ....dialects.builder import for_each, load, reduce, store, when
from ....dialects.expr import Expr, const, emit_assert, maximum, select
from ....dialects.tir.launch import WARP_SIZE
from ....dialects.types import index
from ...utils.buffers import zeros
from ...utils.building import owner_of
from ...utils.launches import has_lane
from ...utils.marks import mark_cold
from .clock import Clock, thread_of
from .routines import Routines
from .shadow import MemoryKind
from .sites import READS, UPDATES, WRITES, Sites

_ROWS = {WRITES: (0,), READS: (1, 2), UPDATES: (3, 4)}
"""The rows that each kind of access uses in the buffer of records, whose columns are the cells."""

_CONFLICTS = {READS: (WRITES, UPDATES), WRITES: (WRITES, READS, UPDATES), UPDATES: (WRITES, READS)}
"""The kinds of earlier access with which each kind can race."""


class RaceState(NamedTuple):
    """The buffers that a launch's checks use: its clocks, and the records of its cells."""

    times: Expr
    records: Expr


class ElementAccess(NamedTuple):
    """One thread's access to one element."""

    site: Expr
    thread: Expr
    element: Expr
    """The element's offset in its buffer, for the report."""
    cell: Expr
    kind: Expr

    def shifted(self, lanes: Expr) -> "ElementAccess":
        """Returns the access of the thread `lanes` further on, given a contiguous access."""
        return self._replace(
            thread=self.thread + lanes, element=self.element + lanes, cell=self.cell + lanes
        )


class RaceChecker:
    """Emits calls of the routines that check and record accesses."""

    def __init__(self, routines: Routines, sites: Sites):
        self._routines, self.sites = routines, sites
        has_atomics = any(sites.wordings([UPDATES], earlier=True))
        self._rows = {verb: rows for verb, rows in _ROWS.items() if has_atomics or verb != UPDATES}

    def new_state(self, times: SSAValue, cells: Expr) -> RaceState:
        """Allocates a launch's records, with a margin at each end for inactive lanes."""
        rows = sum(map(len, self._rows.values()))
        return RaceState(Expr(times), Expr(zeros(index, [rows, cells + 2 * WARP_SIZE])))

    def check_thread(
        self, verb: str, state: RaceState, touch: ElementAccess, changes: Expr
    ) -> None:
        """Emits the check of one access. For a write, `changes` is whether it stores new bits."""

        def check(times: Expr, records: Expr, changes: Expr, *fields: Expr) -> list[Expr]:
            touch = ElementAccess(*fields)
            clock = Clock(times.value, self.sites, touch.thread)
            wrong, conflict = self._check_and_record(
                verb, clock, records.value, touch, const(True, i1), changes
            )
            with when(wrong):
                own = clock.record(touch.site, touch.thread)
                self._routines.call("report", self._report, [times, own, conflict, touch.element])
            return []

        self._routines.call(f"thread_{verb.split()[-1]}", check, [*state, changes, *touch])

    def check_warp(
        self,
        verb: str,
        state: RaceState,
        first: ElementAccess,
        active: Expr,
        changes: Expr,
        shared: bool,
    ) -> None:
        """Emits the check of a warp that accesses adjacent elements.

        `first` is the access of lane 0. The masks `active` and `changes` have a bit for each lane.
        """

        def check(
            times: Expr, records: Expr, active: Expr, changes: Expr, *fields: Expr
        ) -> list[Expr]:
            first = ElementAccess(*fields)
            if shared:  # LLVM can then leave out what concerns other blocks.
                first = first._replace(kind=maximum(first.kind, MemoryKind.SHARED.value))
            clock = Clock(times.value, self.sites, first.thread)

            def is_wrong(lane: Expr) -> list[Expr]:
                flags = has_lane(active, lane), has_lane(changes, lane)
                wrong, _ = self._check_and_record(
                    verb, clock, records.value, first.shifted(lane), *flags
                )
                return [wrong.cast(index)]

            # The first loop only counts faults, so it has no call and can be vectorised. If there
            # are any, the second loop finds the lane and reports it.
            end = select(
                active < 1 << 8, const(8, index), select(active < 1 << 16, 16, const(32, index))
            )
            faults = reduce("sum", (0, end), is_wrong)
            with when(faults > 0), for_each(0, WARP_SIZE) as lane, when(has_lane(active, lane)):
                mark_cold(owner_of(lane))
                touch, changing = first.shifted(lane), has_lane(changes, lane)
                self.check_thread(verb, RaceState(times, records), touch, changing)
            return []

        name = f"warp_{verb}_shared" if shared else f"warp_{verb}"
        self._routines.call(name, check, [*state, active, changes, *first])

    def _check_and_record(
        self,
        verb: str,
        clock: Clock,
        records: SSAValue,
        touch: ElementAccess,
        active: Expr,
        changes: Expr,
    ) -> tuple[Expr, Expr]:
        """Records a valid access. Returns whether it is wrong, and a record that it races with."""
        column, shared = touch.cell + WARP_SIZE, touch.kind >= MemoryKind.SHARED.value
        known = {row: load(records, row, column) for rows in self._rows.values() for row in rows}
        unordered = {row: clock.is_unordered(x, touch.thread, shared) for row, x in known.items()}
        wrong, conflict = const(False, i1), const(0, index)
        for other in _CONFLICTS[verb]:
            for row in self._rows.get(other, ()):
                races = unordered[row] & changes if verb == other == WRITES else unordered[row]
                wrong, conflict = wrong | races, select(races, known[row], conflict)
        if verb != WRITES:
            stores = [known[self._rows[x][0]] for x in (WRITES, UPDATES) if x in self._rows]
            undefined = ~clock.is_of_this_block(maximum(stores[0], stores[-1]))
            wrong |= undefined & (touch.kind == MemoryKind.SHARED_AND_TRACKED.value)
        own, rows = clock.record(touch.site, touch.thread), self._rows[verb]
        # While the first row holds an unordered access, this one is recorded in the second.
        displaced = const(False, i1) if verb == WRITES else unordered[rows[0]]
        for row, goes_here in zip(rows, [~displaced, displaced], strict=False):
            store(select(active & ~wrong & goes_here, own, known[row]), records, row, column)
        return active & wrong, conflict

    def _report(self, times: Expr, own: Expr, conflict: Expr, element: Expr) -> list[Expr]:
        """Emits the error for a race with `conflict`, or for an uninitialised read if that is 0."""
        clock, sites = Clock(times.value, self.sites, thread_of(own)), self.sites
        here, there = (sites.describe(clock.site_of(record)) for record in (own, conflict))
        ours = here.line, here.column, thread_of(own), clock.block_of(own), element
        theirs = thread_of(conflict), clock.block_of(conflict), there.line, there.column
        for number, (verb, place, buffer) in sites.wordings(list(_ROWS), earlier=False):
            access = f"thread {{}} of block {{}} {verb} element {{}} of {buffer}"
            with when(here.own_wording == number):
                if verb != WRITES:
                    text = f"{place}: uninitialised memory: {access}, which nothing has written"
                    emit_assert(conflict != 0, "RuntimeError", text, *ours)
                for other, earlier in sites.wordings(_CONFLICTS[verb], earlier=True):
                    text = (
                        f"{place}: data race: {access}, with no barrier since "
                        f"thread {{}} of block {{}} {earlier.verb} it at {earlier.place}"
                    )
                    emit_assert(
                        there.earlier_wording != other, "RuntimeError", text, *ours, *theirs
                    )
        return []
