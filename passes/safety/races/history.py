"""The accesses of some threads of a launch, and the search for a race among them."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from xdsl.ir import Operation

from .values import Mask, Numbers, Values, mix

SCOPES = ("warp", "shared", "global")
"""Those of barriers, each of which includes the ones before it."""


class Threads(NamedTuple):
    """For each simulated thread, numbers that are the same within its warp and its block."""

    thread: Numbers
    warp: Numbers
    block: Numbers


class Race(NamedTuple):
    store: Operation
    other: Operation
    """The access that another thread makes to the same element."""
    is_an_update: bool
    """Whether that access is a load, after which its thread stores to the element too."""
    is_across_blocks: bool


class _Accesses(NamedTuple):
    """Those of one op at one time, or all of them. Each array has an element for each access."""

    site: Numbers
    thread: Numbers
    address: Numbers
    value: Numbers
    has_value: Numbers
    writes: Numbers
    warp_barriers: Numbers
    block_barriers: Numbers
    grid_barriers: Numbers


class History:
    def __init__(self, threads: Threads):
        self._threads, self._sites = threads, list[Operation]()
        self._accesses: list[_Accesses] = []
        self.barriers = [0] * len(SCOPES)
        """How many of each scope have been passed."""

    def pass_barrier(self, scope: str) -> None:
        for level in range(SCOPES.index(scope) + 1):
            self.barriers[level] += 1

    def record(self, op: Operation, active: Mask, address: Numbers, stored: Values | None) -> None:
        value, has_value = (0, False) if stored is None else (stored.numbers, stored.valid)
        columns = len(self._sites), self._threads.thread, address, value, has_value
        self._sites.append(op)
        everywhere = np.broadcast_arrays(*columns, stored is not None, *self.barriers)
        self._accesses.append(_Accesses(*(x[active].astype(np.int64) for x in everywhere)))

    def races(self) -> Iterator[Race]:
        """Some of the races, if there are any. Those within a block come first."""
        if not self._accesses:
            return
        seen = _Accesses(*map(np.concatenate, zip(*self._accesses, strict=True)))
        thread, warp, block = (x[seen.thread] for x in self._threads)
        for meeting, party in (
            (mix(seen.address, warp, seen.warp_barriers), thread),
            (mix(seen.address, block, seen.block_barriers), warp),
            (mix(seen.address, seen.grid_barriers), block),
        ):
            for store, other, is_an_update in _clashes(seen, meeting, party):
                yield Race(self._sites[store], self._sites[other], is_an_update, party is block)


def _clashes(seen: _Accesses, meeting: Numbers, party: Numbers) -> Iterator[tuple[int, int, bool]]:
    """The sites of accesses by two parties at one `meeting`: an element, between two barriers."""
    stores = np.flatnonzero(seen.writes)
    if not len(stores):
        return
    own = mix(meeting, seen.thread)
    first_own_store = _find(own, stores, "left")
    also_stores = own[first_own_store] == own
    # Threads that all store the same value may each read it back.
    reads_back = also_stores & (first_own_store < np.arange(len(own)))
    for store in (_find(meeting, stores, "left"), _find(meeting, stores, "right")):
        differs = (seen.has_value & seen.has_value[store] != 0) & (seen.value != seen.value[store])
        meets = (meeting[store] == meeting) & (party[store] != party)
        for access in np.flatnonzero(meets & np.where(seen.writes, differs, ~reads_back))[:1]:
            is_an_update = bool(also_stores[access] and not seen.writes[access])
            yield int(seen.site[store[access]]), int(seen.site[access]), is_an_update


def _find(keys: Numbers, among: Numbers, side: Literal["left", "right"]) -> Numbers:
    """For each access, the first or the last of some others with its key, if any has that."""
    among = among[np.argsort(keys[among], kind="stable")]
    position = np.searchsorted(keys[among], keys, side) - int(side == "right")
    return among[np.clip(position, 0, len(among) - 1)]
