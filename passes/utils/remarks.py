"""Optimisation remarks: how a pass says what it has done to a loop, or why it has not.

    remarks.applied(loop, "fused", "with the next loop")            fused: with the next loop
    remarks.missed(loop, "tiled", lambda: f"{spell(x)} is written")   not tiled: a[i, k] is written

A pass reports where it decides, and before it changes the loop. It reports on whatever loop it has
in hand, even a copy. `compiler/verdicts.py` traces each report to the loop that the user wrote, by
its location, and keeps one of those that repeat. While nobody listens, a report costs one call, so
a text that takes work is given as a function.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from typing import NamedTuple, Protocol

from xdsl.ir import Operation

VECTORIZED = "vectorized"
"""The action on which every loop nest gets a verdict, unless it is `SETTLED` by another."""

THREADED = "threaded"
"""The action of giving a loop threads. It is reported even for a nest that is settled."""

Text = str | Callable[[], str]


class Outcome(Enum):
    """What has come of an action on a loop."""

    MISSED = auto()
    REFUSED = auto()
    """It was missed, although the program asks for it. That is a warning."""
    APPLIED = auto()
    SETTLED = auto()
    """It was applied, and decides how the loops inside run too. Nothing more is said of them."""
    GUARDED = auto()
    """The loop has been put behind a test, beside a copy that no later pass works on."""


class Report(NamedTuple):
    """What a pass has to say about one loop of the IR."""

    loop: Operation
    action: str
    outcome: Outcome
    detail: str


class Listener(Protocol):
    """Collects reports. It must read each loop at once, since the pass goes on to change it."""

    def hear(self, report: Report) -> None: ...

    def spelling_of(self, op: Operation) -> str | None:
        """Returns how the program spells an access, or None for one that a pass has added."""

    def is_written_guard(self, op: Operation) -> bool:
        """Returns whether a comparison, a `min` or a `max` is the program's, and not a pass's."""
        ...

    def had_reassoc_flag(self, op: Operation) -> bool:
        """Returns whether the program has an op with the fast-math flag `reassoc` in its place."""
        ...


listener = ContextVar[Listener | None]("listener", default=None)


@contextmanager
def reporting_to(collector: Listener) -> Iterator[None]:
    """Sends reports to `collector` for the length of a `with` block."""
    token = listener.set(collector)
    try:
        yield
    finally:
        listener.reset(token)


def are_wanted() -> bool:
    """Returns whether anybody listens. Only work that serves reports alone may depend on this."""
    return listener.get() is not None


def applied(loop: Operation, action: str, detail: Text = "", settles: bool = False) -> None:
    """Reports an action, such as `"fused"`. One that `settles` a nest is the verdict on it."""
    _report(loop, action, Outcome.SETTLED if settles else Outcome.APPLIED, detail)


def missed(loop: Operation, action: str, reason: Text, requested: bool = False) -> None:
    """Reports why an action was not taken. It is a warning if the program has `requested` it.

    The action must end with its verb, before which the remark has `not`.
    """
    _report(loop, action, Outcome.REFUSED if requested else Outcome.MISSED, reason)


def guarded(loop: Operation, when: Text) -> None:
    """Reports `when` a loop runs in place of a cold copy. That qualifies each success inside it."""
    _report(loop, "guarded", Outcome.GUARDED, when)


def _report(loop: Operation, action: str, outcome: Outcome, text: Text) -> None:
    if (collector := listener.get()) is not None:
        collector.hear(Report(loop, action, outcome, text if isinstance(text, str) else text()))
