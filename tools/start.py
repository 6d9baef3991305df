"""The installed commands. They keep Python's garbage collector away from what they import.

That is never garbage, and searching it would take over a tenth of a short run.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def _never_collected() -> Iterator[None]:
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def tir_opt() -> None:
    with _never_collected():
        from .tir_opt import main
    main()


def tir_run() -> None:
    with _never_collected():
        from .tir_run import main
    main()
