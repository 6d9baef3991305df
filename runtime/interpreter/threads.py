"""Schedules the threads of a launch, each of which is a generator.

A thread runs alone until it comes to a `Collective`, and waits there for the rest of its *party*:
the threads that take part in the op. When all have come, the op runs once for them all. When every
thread waits and no party is complete, the kernel would deadlock on a GPU, and that is an error.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from xdsl.ir import Operation

from ...dialects.tir.launch import WARP_SIZE
from .machine import Action, Call, Frame, Running, error_at

Point = tuple[int, int, int]


@dataclass(eq=False)
class Thread:
    """One thread of a launch: its position, its own values, and the op that it waits at."""

    block_index: Point
    index: Point
    number: int
    """The thread's position in its block, with x varying fastest."""
    frame: Frame
    running: Running
    block: Sequence["Thread"] = ()
    grid: Sequence["Thread"] = ()
    waits_at: "Collective | None" = None
    operands: Sequence[Any] = ()
    """The operands of the op that it waits at."""

    @property
    def lane(self) -> int:
        return self.number % WARP_SIZE

    @property
    def warp(self) -> Sequence["Thread"]:
        first = self.number - self.lane
        return self.block[first : first + WARP_SIZE]

    def __str__(self) -> str:
        return f"thread {self.index} of block {self.block_index}"


Party = Sequence[Thread]


@dataclass(frozen=True, eq=False)
class Collective:
    """An op that several threads run together."""

    op: Operation
    party: Callable[[Thread], Party]
    """Returns the threads that must come, given one that has."""
    run: Callable[[Party], Iterable[Sequence[Any]]]
    """Returns the op's results for each thread of a party."""
    scope: str
    """The word for the party in an error message."""
    progress: Callable[[Thread], list[int]] | None = None
    """Returns how far a thread has come. Only an op whose party is whoever comes has this.

    Such an op runs when nothing else can, for the threads that are furthest behind.
    """

    def action(self) -> Action:
        """Returns the action that suspends a thread at this op."""

        def wait(frame: Frame, *operands: Any) -> Generator[Any, Sequence[Any], Sequence[Any]]:
            return (yield _Arrival(self, operands))

        return wait


@dataclass
class _Arrival:
    """The request that a thread yields when it comes to a collective op."""

    at: Collective
    operands: Sequence[Any]


def run_together(threads: Party) -> Running:
    """Runs threads to their ends. It handles their arrivals, and passes their calls on."""
    for thread in threads:
        yield from _resume(thread, None)
    while waiting := [thread for thread in threads if thread.waits_at]:
        for party in _complete_parties(waiting) or _parties_furthest_behind(waiting):
            collective = party[0].waits_at
            assert collective is not None
            for thread, results in zip(party, list(collective.run(party)), strict=True):
                yield from _resume(thread, results)
    return ()


def _resume(thread: Thread, reply: Any) -> Generator[Call, Sequence[Any], None]:
    """Sends a reply to a thread, and runs it until it waits again or ends."""
    try:
        request: Any = thread.running.send(reply)
        while not isinstance(request, _Arrival):
            request = thread.running.send((yield request))
        thread.waits_at, thread.operands = request.at, request.operands
    except StopIteration:
        thread.waits_at = None


def _complete_parties(waiting: Party) -> list[Party]:
    """Returns each party whose threads all wait at its op."""
    parties, seen = list[Party](), set[Thread]()
    for thread in waiting:
        if thread not in seen and (collective := thread.waits_at) and not collective.progress:
            party = collective.party(thread)
            present = [other for other in party if other.waits_at is collective]
            seen.update(present)
            if len(present) == len(party):
                parties.append(party)
    return parties


def _parties_furthest_behind(waiting: Party) -> list[Party]:
    """Returns the parties that have made the least progress, or raises if there is a deadlock.

    All other threads are waiting further on, so none of them can still join these.
    """
    behind = [(x.waits_at.progress(x), x) for x in waiting if x.waits_at and x.waits_at.progress]
    if not behind:
        raise _deadlock_error(waiting)
    least = min(progress for progress, _ in behind)
    parties = (x.waits_at.party(x) for at, x in behind if x.waits_at and at == least)
    return list({party[0]: party for party in parties}.values())


def _deadlock_error(waiting: Party) -> Exception:
    """Returns an error at the op with the smallest party, for which the others may be waiting."""
    parties = ((x.waits_at.party(x), x, x.waits_at) for x in waiting if x.waits_at)
    party, thread, collective = min(parties, key=lambda item: len(item[0]))
    absent = next(other for other in party if other.waits_at is not collective)
    message = (
        f"not every thread of the {collective.scope} reaches this {collective.op.name}: "
        f"{thread} does, but {absent} does not"
    )
    return error_at(collective.op, RuntimeError, message)
