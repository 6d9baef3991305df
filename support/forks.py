"""Makes a fork at any moment leave a child that can build and call.

The child of a fork has only the thread that forked. Whatever another thread was in the middle of
stays that way, so its locks are never released and its imports never finish. A fork therefore waits
until no other thread holds one of our locks or imports a module that we may need.

It takes all the locks or none, and sleeps with none, so the order of the locks does not matter.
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

_PATIENCE_SECONDS = 30.0
"""How long a fork waits for an import, which may itself be waiting for the thread that forks."""

_PAUSE_SECONDS = 0.002

_locks: list[Any] = []


def hold_during_forks(lock: Any) -> None:
    """Makes each fork wait for a reentrant lock, so that the child finds it free."""
    _locks.append(lock)


def fork_safe_lock() -> Any:
    """A reentrant lock that lasts as long as the process, and that a fork waits for."""
    hold_during_forks(lock := threading.RLock())
    return lock


class _Fork(threading.local):
    """The state of the fork that a thread is making."""

    def __init__(self) -> None:
        self.held: list[Any] = []
        self.holds_imports = self.has_company = False


_fork = _Fork()


def _before() -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    # `logging` takes its lock for a fork too, before or after this, and many an import needs it.
    logging_lock: Any = getattr(sys.modules.get("logging"), "_lock", None)
    lent = bool(logging_lock) and logging_lock._is_owned()
    if lent:
        logging_lock.release()
    try:
        while not _take_all([*_locks, *filter(None, [logging_lock])], deadline):
            _release_all()
            time.sleep(_PAUSE_SECONDS)
    finally:
        if lent:
            logging_lock.acquire()
    _fork.has_company = len(sys._current_frames()) > 1


def _take_all(locks: list[Any], deadline: float) -> bool:
    for lock in locks:
        if not lock.acquire(timeout=25 * _PAUSE_SECONDS):
            return False
        _fork.held.append(lock)
    _imp.acquire_lock()  # No import can start now.
    _fork.holds_imports = True
    if not set(_locks).issubset(locks):  # An import has added one meanwhile.
        return False
    is_importing = any(lock.owner is not None for lock in _others_module_locks().values())
    return not is_importing or time.monotonic() > deadline


def _release_all() -> None:
    if _fork.holds_imports:
        _fork.holds_imports = False
        _imp.release_lock()
    while _fork.held:
        with suppress(RuntimeError):  # In the child, `logging` may have reset its own.
            _fork.held.pop().release()


def _module_locks() -> dict[str, Any]:
    """Python's weak references to the locks of imports. Nothing public shows them."""
    return getattr(vars(importlib)["_bootstrap"], "_module_locks", {})


def _others_module_locks() -> dict[str, Any]:
    """The locks of the modules that we may need, except those that this thread is importing."""
    return {
        name: lock
        for name, reference in _module_locks().copy().items()
        if name.partition(".")[0] in _NEEDED_PACKAGES
        if (lock := reference()) is not None and lock.owner != threading.get_ident()
    }


def _in_child() -> None:
    # A thread may have taken the lock of a module, and then been kept from starting its import.
    for name in _others_module_locks():
        del _module_locks()[name]
    _release_all()
    if _fork.has_company and sys.version_info < (3, 12):
        _renew_cached_properties()


def _renew_cached_properties() -> None:
    """In Python 3.11, each `cached_property` has a lock that all its instances share."""
    for name, module in sys.modules.copy().items():
        if module and name.startswith((f"{_PACKAGE}.", "numpy._core.getlimits")):
            classes = (x for x in vars(module).values() if isinstance(x, type))
            own = (x for x in classes if x.__module__ in (name, "numpy"))
            for member in (x for kind in own for x in vars(kind).values()):
                if type(member) is functools.cached_property:
                    vars(member)["lock"] = threading.RLock()


os.register_at_fork(before=_before, after_in_parent=_release_all, after_in_child=_in_child)
