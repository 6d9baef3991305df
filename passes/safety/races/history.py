"""The accesses of some threads of a launch, and the search for a race among them."""

from typing import Literal, NamedTuple

import numpy as np
from xdsl.ir import Operation

from .values import Mask, Numbers, Values, mix

SCOPES = ("warp", "shared", "global")
"""The scopes of barriers. Each includes the ones before it."""


class Threads(NamedTuple):
    """The number of each simulated thread, of its warp and of its block."""

    thread: Numbers
    warp: Numbers
    block: Numbers


class Race(NamedTuple):
    """A store, and another thread's access to the same element with no barrier in between."""

    store: Operation
    other: Operation
    """The access that another thread makes to the same element."""
    is_an_update: bool
    """Whether that access is a load, after which its thread stores to the element too."""
    is_across_blocks: bool


class _Accesses(NamedTuple):
    """A table of accesses, by columns. Each array has one element for each access."""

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
    """Records the accesses and barriers of the simulated threads."""

    def __init__(self, threads: Threads):
        self._threads, self._sites = threads, list[Operation]()
        self._accesses: list[_Accesses] = []
        self.barriers = [0] * len(SCOPES)
        """The number of barriers of each scope that the threads have passed."""

    def pass_barrier(self, scope: str) -> None:
        """Records a barrier, which also counts for each narrower scope."""
        for level in range(SCOPES.index(scope) + 1):
            self.barriers[level] += 1

    def record(self, op: Operation, active: Mask, address: Numbers, stored: Values | None) -> None:
        """Records an access by the `active` threads. It is a load if `stored` is None."""
        value, has_value = (0, False) if stored is None else (stored.numbers, stored.valid)
        columns = len(self._sites), self._threads.thread, address, value, has_value
        self._sites.append(op)
        everywhere = np.broadcast_arrays(*columns, stored is not None, *self.barriers)
        self._accesses.append(_Accesses(*(x[active].astype(np.int64) for x in everywhere)))

    def find_race(self) -> Race | None:
        """Returns a race if there is any, preferring one within a block."""
        if not self._accesses:
            return None
        seen = _Accesses(*map(np.concatenate, zip(*self._accesses, strict=True)))
        thread, warp, block = (x[seen.thread] for x in self._threads)
        for meeting, party in (
            (mix(seen.address, warp, seen.warp_barriers), thread),
            (mix(seen.address, block, seen.block_barriers), warp),
            (mix(seen.address, seen.grid_barriers), block),
        ):
            if (conflict := _find_conflict(seen, meeting, party)) is not None:
                store, other, is_an_update = conflict
                return Race(self._sites[store], self._sites[other], is_an_update, party is block)
        return None


def _find_conflict(
    seen: _Accesses, meeting: Numbers, party: Numbers
) -> tuple[int, int, bool] | None:
    """Returns the sites of a store and an access that race, and whether the access is an update.

    Two accesses have the same `meeting` if they touch one element between the same two barriers.
    They can race only if their `party` differs, which is their thread, their warp or their block.
    """
    stores = np.flatnonzero(seen.writes)
    if not len(stores):
        return None
    own = mix(meeting, seen.thread)
    first_own_store = _find_with_same_key(own, stores, "left")
    also_stores = own[first_own_store] == own
    # Threads that all store the same value may each read it back.
    reads_back = also_stores & (first_own_store < np.arange(len(own)))
    for store in (
        _find_with_same_key(meeting, stores, "left"),
        _find_with_same_key(meeting, stores, "right"),
    ):
        differs = (seen.has_value & seen.has_value[store] != 0) & (seen.value != seen.value[store])
        meets = (meeting[store] == meeting) & (party[store] != party)
        racing = np.flatnonzero(meets & np.where(seen.writes, differs, ~reads_back))
        if len(racing):
            access = racing[0]
            is_an_update = bool(also_stores[access] and not seen.writes[access])
            return int(seen.site[store[access]]), int(seen.site[access]), is_an_update
    return None


def _find_with_same_key(keys: Numbers, among: Numbers, side: Literal["left", "right"]) -> Numbers:
    """Returns for each access the first ("left") or the last access in `among` with its key.

    Where none has that key the answer is arbitrary, so the caller compares the keys.
    """
    among = among[np.argsort(keys[among], kind="stable")]
    position = np.searchsorted(keys[among], keys, side)
    if side == "right":
        position -= 1
    return among[np.clip(position, 0, len(among) - 1)]
