"""Raises Python's recursion limit while a deeply nested program is processed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .settings import shared_by_threads

_EXTRA_FRAMES = 3000
"""The parser and the printer take up to 30 frames for each of a program's 100 levels."""


@shared_by_threads
@contextmanager
def raised_recursion_limit() -> Iterator[None]:
    """Raises the limit, and lowers it again afterwards."""
    sys.setrecursionlimit(sys.getrecursionlimit() + _EXTRA_FRAMES)
    yield
    sys.setrecursionlimit(sys.getrecursionlimit() - _EXTRA_FRAMES)
