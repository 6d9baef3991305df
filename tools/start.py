"""The entry points of the installed commands.

They keep Python's garbage collector away from the modules that they import. Those are never
garbage, and searching them would take over a tenth of a short run.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def _exempt_from_collection() -> Iterator[None]:
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def tir_opt() -> None:
    with _exempt_from_collection():
        from .tir_opt import main
    main()


def tir_run() -> None:
    with _exempt_from_collection():
        from .tir_run import main
    main()


def tir_reduce() -> None:
    with _exempt_from_collection():
        from .tir_reduce import main
    main()
