"""Ensures that the child of a fork, made at any moment, can still build and call.

The child of a fork has only the thread that forked. Whatever another thread was in the middle of
stays that way, so its locks are never released and its imports never finish. A fork therefore waits
until no other thread holds one of our locks or imports a module that we may need.

The fork takes all the locks or none, and holds none while it sleeps, so their order cannot cause a
deadlock.
"""

import _imp
import functools
import importlib
import os
import sys
import threading
import time
from contextlib import suppress
from typing import Any

_PACKAGE = __name__.partition(".")[0]

_NEEDED_PACKAGES = sys.stdlib_module_names | {
    _PACKAGE,
    *("cffi", "cloudpickle", "cuda", "llvmlite", "ml_dtypes", "numpy", "tvm", "tvm_ffi", "xdsl"),
}

_IMPORT_TIMEOUT_SECONDS = 30.0
"""The longest that a fork waits for an import, which may itself be waiting for the fork."""

_PAUSE_SECONDS = 0.002

_locks: list[Any] = []


def hold_during_forks(lock: Any) -> None:
    """Makes each fork wait for a reentrant lock, so that the child finds it free."""
    _locks.append(lock)


def fork_safe_lock() -> Any:
    """Returns a reentrant lock that lasts as long as the process, and that a fork waits for."""
    lock = threading.RLock()
    hold_during_forks(lock)
    return lock


class _Fork(threading.local):
    """The state of the fork that a thread is making."""

    def __init__(self) -> None:
        self.held: list[Any] = []
        self.holds_imports = self.has_other_threads = False


_fork = _Fork()


def _before_fork() -> None:
    deadline = time.monotonic() + _IMPORT_TIMEOUT_SECONDS
    # `logging` takes its lock for a fork too, before or after this, and many an import needs it.
    logging_lock: Any = getattr(sys.modules.get("logging"), "_lock", None)
    held_logging_lock = bool(logging_lock) and logging_lock._is_owned()
    if held_logging_lock:
        logging_lock.release()
    logging_locks = [logging_lock] if logging_lock else []
    try:
        while not _take_all([*_locks, *logging_locks], deadline):
            _release_all()
            time.sleep(_PAUSE_SECONDS)
    finally:
        if held_logging_lock:
            logging_lock.acquire()
    _fork.has_other_threads = len(sys._current_frames()) > 1


def _take_all(locks: list[Any], deadline: float) -> bool:
    """Takes `locks` and the import lock, and returns whether the fork may now go ahead."""
    for lock in locks:
        if not lock.acquire(timeout=25 * _PAUSE_SECONDS):
            return False
        _fork.held.append(lock)
    _imp.acquire_lock()  # No import can start now.
    _fork.holds_imports = True
    if not set(_locks).issubset(locks):  # An import has added one meanwhile.
        return False
    is_importing = any(lock.owner is not None for lock in _module_locks_of_other_threads().values())
    return not is_importing or time.monotonic() > deadline


def _release_all() -> None:
    if _fork.holds_imports:
        _fork.holds_imports = False
        _imp.release_lock()
    while _fork.held:
        with suppress(RuntimeError):  # In the child, `logging` may have reset its own.
            _fork.held.pop().release()


def _module_locks() -> dict[str, Any]:
    """Returns Python's weak references to the locks of imports. Nothing public shows them."""
    return getattr(vars(importlib)["_bootstrap"], "_module_locks", {})


def _module_locks_of_other_threads() -> dict[str, Any]:
    """Returns the locks of the modules that we may need, except those that this thread holds."""
    return {
        name: lock
        for name, reference in _module_locks().copy().items()
        if name.partition(".")[0] in _NEEDED_PACKAGES
        if (lock := reference()) is not None and lock.owner != threading.get_ident()
    }


def _in_child() -> None:
    # A thread may have taken the lock of a module, and then been kept from starting its import.
    for name in _module_locks_of_other_threads():
        del _module_locks()[name]
    _release_all()
    if _fork.has_other_threads and sys.version_info < (3, 12):
        _renew_cached_properties()


def _renew_cached_properties() -> None:
    """Replaces the lock that, in Python 3.11, all instances share for each `cached_property`."""
    for name, module in sys.modules.copy().items():
        if module and name.startswith((f"{_PACKAGE}.", "numpy._core.getlimits")):
            classes = (x for x in vars(module).values() if isinstance(x, type))
            own = (x for x in classes if x.__module__ in (name, "numpy"))
            for member in (x for kind in own for x in vars(kind).values()):
                if type(member) is functools.cached_property:
                    vars(member)["lock"] = threading.RLock()


os.register_at_fork(before=_before_fork, after_in_parent=_release_all, after_in_child=_in_child)
