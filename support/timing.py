"""Nested timers, and their report in the format of mlir-opt's `--mlir-timing`."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_RULE = f"==={'-' * 73}==="


class _Timer:
    """The time that a job has taken, and that of its parts. Parts of one name add up."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.parts: dict[str, _Timer] = defaultdict(_Timer)

    def rows(self, indent: str = "") -> Iterator[tuple[float, str]]:
        for name, part in self.parts.items():
            yield part.seconds, indent + name
            yield from part.rows(indent + "  ")


_current = ContextVar[_Timer | None]("timer", default=None)


@contextmanager
def _running(timer: _Timer) -> Iterator[None]:
    token, start = _current.set(timer), time.perf_counter()
    try:
        yield
    finally:
        timer.seconds += time.perf_counter() - start
        _current.reset(token)


@contextmanager
def timed(name: str) -> Iterator[None]:
    """Gives the `with` block a row in the report, if one is being made."""
    if (whole := _current.get()) is None:
        yield
        return
    with _running(whole.parts[name]):
        yield


@contextmanager
def reporting_times() -> Iterator[None]:
    """Times the `with` block, and prints the report to standard error, even after a failure."""
    whole = _Timer()
    try:
        with _running(whole):
            yield
    finally:
        print(_report(whole), file=sys.stderr)


def _report(whole: _Timer) -> str:
    total = whole.seconds
    rest = total - sum(part.seconds for part in whole.parts.values())
    rows = [*whole.rows(), (rest, "Rest"), (total, "Total")]
    return "\n".join(
        [
            _RULE,
            f"{' ' * 25}... Execution time report ...",
            _RULE,
            f"  Total Execution Time: {total:.4f} seconds",
            "",
            "  ----Wall Time----  ----Name----",
            *(f"  {x:8.4f} ({100 * x / total:5.1f}%)  {name}" for x, name in rows),
        ]
    )
