"""Checks an access against the records of its cell, and then records it.

Two accesses race if different threads make them with no barrier for both in between, unless both
read, both are atomic, or the second stores the very bits that the first stored.

A cell keeps the last write and two reads: the oldest that is still unordered, and a later one by
another thread. Whoever writes next differs from one of those two. Atomics are kept as reads are.
"""

from typing import NamedTuple

from xdsl.dialects.builtin import i1
from xdsl.ir import SSAValue

from ....dialects.expr import Expr, const, emit_assert, maximum, select
from ....dialects.tir.launch import WARP_SIZE
from ....dialects.types import index
from ...utils.buffers import zeros
from ...utils.building import for_each, load, owner_of, reduce, store, when
from ...utils.launches import has_lane
from ...utils.marks import mark_cold
from .clock import Clock, thread_of
from .routines import Routines
from .shadow import Kind
from .sites import READS, UPDATES, WRITES, Sites

_ROWS = {WRITES: (0,), READS: (1, 2), UPDATES: (3, 4)}
"""Of the buffer of records, which has a column for each cell."""

_CONFLICTS = {READS: (WRITES, UPDATES), WRITES: (WRITES, READS, UPDATES), UPDATES: (WRITES, READS)}


class State(NamedTuple):
    times: Expr
    records: Expr


class Touch(NamedTuple):
    """An access to one element."""

    site: Expr
    thread: Expr
    element: Expr
    """Its place in its buffer, for the report."""
    cell: Expr
    kind: Expr

    def shifted(self, lanes: Expr) -> "Touch":
        """What another lane touches, if the lanes lie side by side."""
        moved = {name: getattr(self, name) + lanes for name in ("thread", "element", "cell")}
        return self._replace(**moved)


class Races:
    def __init__(self, routines: Routines, sites: Sites):
        self._routines, self.sites = routines, sites
        has_atomics = any(sites.wordings([UPDATES], earlier=True))
        self._rows = {verb: rows for verb, rows in _ROWS.items() if has_atomics or verb != UPDATES}

    def new_state(self, times: SSAValue, cells: Expr) -> State:
        """The records have a margin on either side, for the lanes of a warp that are off."""
        rows = sum(map(len, self._rows.values()))
        return State(Expr(times), Expr(zeros(index, [rows, cells + 2 * WARP_SIZE])))

    def check_thread(self, verb: str, state: State, touch: Touch, changes: Expr) -> None:
        """`changes` says whether a write stores other bits than were there."""

        def check(times: Expr, records: Expr, changes: Expr, *fields: Expr) -> list[Expr]:
            touch = Touch(*fields)
            clock = Clock(times.value, self.sites, touch.thread)
            wrong, culprit = self._check(
                verb, clock, records.value, touch, const(True, i1), changes
            )
            with when(wrong):
                own = clock.record(touch.site, touch.thread)
                self._routines.call("report", self._report, [times, own, culprit, touch.element])
            return []

        self._routines.call(f"thread_{verb.split()[-1]}", check, [*state, changes, *touch])

    def check_warp(
        self, verb: str, state: State, first: Touch, on: Expr, changes: Expr, shared: bool
    ) -> None:
        """For lanes that lie side by side from lane 0's `first`. The masks have a bit for each."""

        def check(times: Expr, records: Expr, on: Expr, changes: Expr, *fields: Expr) -> list[Expr]:
            first = Touch(*fields)
            if shared:  # LLVM can then leave out what concerns other blocks.
                first = first._replace(kind=maximum(first.kind, Kind.SHARED.value))
            clock = Clock(times.value, self.sites, first.thread)

            def is_wrong(lane: Expr) -> list[Expr]:
                flags = has_lane(on, lane), has_lane(changes, lane)
                wrong, _ = self._check(verb, clock, records.value, first.shifted(lane), *flags)
                return [wrong.cast(index)]

            # With no call in it, this loop can be vectorised. The next one finds the lane again.
            end = select(on < 1 << 8, const(8, index), select(on < 1 << 16, 16, const(32, index)))
            faults = reduce("sum", [(0, end)], index, is_wrong)
            with when(faults > 0), for_each(0, WARP_SIZE) as lane, when(has_lane(on, lane)):
                mark_cold(owner_of(lane))
                touch, changing = first.shifted(lane), has_lane(changes, lane)
                self.check_thread(verb, State(times, records), touch, changing)
            return []

        self._routines.call(
            f"warp_{verb}{'_shared' * shared}", check, [*state, on, changes, *first]
        )

    def _check(
        self, verb: str, clock: Clock, records: SSAValue, touch: Touch, on: Expr, changes: Expr
    ) -> tuple[Expr, Expr]:
        """Records an access unless it is wrong. Gives whether it is, and a record it races with."""
        column, shared = touch.cell + WARP_SIZE, touch.kind >= Kind.SHARED.value
        known = {row: load(records, [row, column]) for rows in self._rows.values() for row in rows}
        unordered = {row: clock.is_unordered(x, touch.thread, shared) for row, x in known.items()}
        wrong, culprit = const(False, i1), const(0, index)
        for other in _CONFLICTS[verb]:
            for row in self._rows.get(other, ()):
                races = unordered[row] & changes if verb == other == WRITES else unordered[row]
                wrong, culprit = wrong | races, select(races, known[row], culprit)
        if verb != WRITES:
            stores = [known[self._rows[x][0]] for x in (WRITES, UPDATES) if x in self._rows]
            undefined = ~clock.is_of_this_block(maximum(stores[0], stores[-1]))
            wrong |= undefined & (touch.kind == Kind.SHARED_AND_SEEN.value)
        own, rows = clock.record(touch.site, touch.thread), self._rows[verb]
        displaced = const(False, i1) if verb == WRITES else unordered[rows[0]]
        for row, goes_here in zip(rows, [~displaced, displaced], strict=False):
            store(select(on & ~wrong & goes_here, own, known[row]), records, [row, column])
        return on & wrong, culprit

    def _report(self, times: Expr, own: Expr, culprit: Expr, element: Expr) -> list[Expr]:
        """With no culprit, the element is undefined."""
        clock, sites = Clock(times.value, self.sites, thread_of(own)), self.sites
        here, there = (sites.describe(clock.site_of(record)) for record in (own, culprit))
        ours = here.line, here.column, thread_of(own), clock.block_of(own), element
        theirs = thread_of(culprit), clock.block_of(culprit), there.line, there.column
        for number, (verb, place, buffer) in sites.wordings(list(_ROWS), earlier=False):
            access = f"thread {{}} of block {{}} {verb} element {{}} of {buffer}"
            with when(here.own_wording == number):
                if verb != WRITES:
                    text = f"{place}: uninitialised memory: {access}, which nothing has written"
                    emit_assert(culprit != 0, "RuntimeError", text, *ours)
                for other, earlier in sites.wordings(_CONFLICTS[verb], earlier=True):
                    text = (
                        f"{place}: data race: {access}, with no barrier since "
                        f"thread {{}} of block {{}} {earlier.verb} it at {earlier.place}"
                    )
                    emit_assert(
                        there.earlier_wording != other, "RuntimeError", text, *ours, *theirs
                    )
        return []
