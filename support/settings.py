"""Changes a setting of the whole process for as long as any thread needs the change."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import wraps

from .forks import fork_safe_lock

Context = Callable[[], AbstractContextManager[None]]

_lock = fork_safe_lock()


def shared_by_threads(change: Context) -> Context:
    """Returns a context that the first user really enters, and the last really leaves."""
    entered, users = ExitStack(), 0

    @contextmanager
    @wraps(change)
    def shared() -> Iterator[None]:
        nonlocal users
        with _lock:
            if not users:
                entered.enter_context(change())
            users += 1
        try:
            yield
        finally:
            with _lock:
                users -= 1
                if not users:
                    entered.close()

    return shared
