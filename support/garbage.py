"""Makes Python's cycle collector run seldom while a program is compiled.

A build makes many objects that last until it ends. By default the collector would look at each
several times, and now and then at all else that the process holds, to find very little.
"""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager

from .memo import forget_results
from .settings import shared_by_threads

_FACTOR = 200
"""How many times as many new objects it takes to start a collection."""


@shared_by_threads
@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Raises the collector's threshold, and restores it afterwards."""
    usual = gc.get_threshold()[0]
    gc.set_threshold(min(usual * _FACTOR, 2**31 - 1))
    yield
    gc.set_threshold(usual)


def release_memory() -> None:
    """Frees erased ops, which refer to themselves, and hands the free memory back to the system."""
    forget_results()
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # Only glibc has it.
        trim(0)
