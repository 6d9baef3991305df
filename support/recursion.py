"""Raises Python's recursion limit while a deeply nested program is processed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .forks import fork_safe_lock

_EXTRA_FRAMES = 3000
"""The parser and the printer take up to 30 frames for each of a program's 100 levels."""

_lock = fork_safe_lock()
_users = 0


@contextmanager
def raised_recursion_limit() -> Iterator[None]:
    """Raises the limit on entry, and restores it when the last thread that needs it has left."""
    global _users
    with _lock:
        if not _users:
            sys.setrecursionlimit(sys.getrecursionlimit() + _EXTRA_FRAMES)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                sys.setrecursionlimit(sys.getrecursionlimit() - _EXTRA_FRAMES)
