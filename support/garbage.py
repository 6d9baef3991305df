"""Makes Python's cycle collector run seldom while a program is compiled.

A build makes many objects that last until it ends. By default the collector would look at each
several times, and now and then at all else that the process holds, to find very little.
"""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager

from .forks import fork_safe_lock

_FACTOR = 200
"""How many times as many new objects it takes to start a collection."""

_lock = fork_safe_lock()
_users = 0
_usual_threshold = 0


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Raises the collector's threshold, and restores it when the last thread has left."""
    global _users, _usual_threshold
    with _lock:
        if not _users:
            _usual_threshold = gc.get_threshold()[0]
            gc.set_threshold(min(_usual_threshold * _FACTOR, 2**31 - 1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                gc.set_threshold(_usual_threshold)


def release_memory() -> None:
    """Frees erased ops, which refer to themselves, and hands the free memory back to the system."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # Only glibc has it.
        trim(0)
