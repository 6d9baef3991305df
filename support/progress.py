"""Shows a line on the terminal that says what a long job is doing, and erases it at the end.

    xdsl-tir: compiling, 3 s: vectorize-loops (15 of 29)

Nothing is written in the first second, or unless standard error is a terminal that can erase.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TextIO, TypeVar

from .forks import fork_safe_lock

T = TypeVar("T")

_QUIET_SECONDS, _TICK_SECONDS = 1.0, 0.25
_ERASE = "\r\x1b[K"

_writing = fork_safe_lock()
"""Held while writing, so that a fork never catches the stream's own lock taken."""


class _Line(threading.Thread):
    """The progress line. It has its own thread, so that the seconds go on while LLVM works."""

    def __init__(self, job: str, terminal: TextIO):
        super().__init__(daemon=True)
        self.step, self.finished = "", threading.Event()
        self._job, self._terminal = job, terminal

    def run(self) -> None:
        start = time.monotonic()
        if self.finished.wait(_QUIET_SECONDS):
            return
        with suppress(OSError, ValueError):  # The terminal has been closed.
            while True:
                text = f"xdsl-tir: {self._job}, {time.monotonic() - start:.0f} s{self.step}"
                width = os.get_terminal_size(self._terminal.fileno()).columns or 80
                self._show(text[: width - 1])
                if self.finished.wait(_TICK_SECONDS):
                    break
            self._show("")

    def _show(self, text: str) -> None:
        with _writing:
            print(_ERASE + text, end="", file=self._terminal, flush=True)


_line = ContextVar[_Line | None]("line", default=None)


@contextmanager
def showing_progress(job: str) -> Iterator[None]:
    """Shows a progress line for `job` while the `with` block runs.

    There is just one line, so only the main thread's outermost job is shown.
    """
    terminal = sys.stderr
    is_free = _line.get() is None and threading.current_thread() is threading.main_thread()
    if not (is_free and terminal and terminal.isatty()) or os.environ.get("TERM") == "dumb":
        yield
        return
    line = _Line(job, terminal)
    line.start()
    token = _line.set(line)
    try:
        yield
    finally:
        _line.reset(token)
        if line.is_alive():  # The thread does not exist in the child of a fork.
            line.finished.set()
            line.join()


def announce(step: str) -> None:
    """Names the step that the current job has reached, if a progress line is showing."""
    if line := _line.get():
        line.step = ": " + "".join(filter(str.isprintable, step))


def announced(steps: Sequence[T], name_of: Callable[[T], str]) -> Iterator[T]:
    """Yields each step, after announcing its name and its number."""
    for number, step in enumerate(steps, 1):
        announce(f"{name_of(step)} ({number} of {len(steps)})")
        yield step
