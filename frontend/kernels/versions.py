"""Keeps the code that a kernel has for each state of what it reads from outside.

A call takes the first *version* whose guards hold, and then that version's specialization for the
types of the arguments. If there is none, the kernel is compiled for the call at hand.
"""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from ...runtime.calling.guards import GuardedCall, GuardedFunction, Unspecialized
from ..values.joins import TupleForm
from .arguments import forms_of
from .binding import Binder, parameter_names
from .compilation import Build, Compilation, Outcome
from .dispatch import Compiled, Specializations
from .hiding import History
from .source import KernelBase

MAX_VERSIONS = 32
"""The most versions that a kernel keeps. The oldest is dropped to make room."""


class _Version:
    """A set of guards, and the specializations that are valid while they hold."""

    def __init__(self, title: str, outcome: Outcome, base: "_Version | None"):
        """Makes a version, which also serves the calls of `base` and shares its code."""
        self.passed = list(outcome.passed)
        self.guards = list(dict.fromkeys([*(base.guards if base else ()), *outcome.guards]))
        self.history = History.of_all([outcome.history, *([base.history] if base else ())])
        self._compiled: dict[TupleForm, Compiled] = base._compiled if base else {}
        self._compiled[forms_of(title, outcome.names, list(outcome.passed.values()))] = (
            outcome.compiled
        )
        self.specializations: Specializations = (
            base.specializations
            if base
            else Specializations(title, outcome.names, partial(_look_up, self._compiled))
        )


def _look_up(compiled: dict[TupleForm, Compiled], forms: TupleForm) -> Compiled:
    """Returns the code for some forms, or raises so that `Versions` will compile it."""
    if forms not in compiled:
        raise Unspecialized
    return compiled[forms]


@dataclass
class _Store:
    """The versions of a kernel, or those that all copies of one share."""

    versions: Sequence[_Version] = ()
    """The versions, newest first. The sequence is replaced, and never changed."""
    locks: dict[int, Any] = field(default_factory=dict)
    """A lock for each process, since a fork may leave its parent's lock held for good."""


@lru_cache(maxsize=256)
def _store_of_copies(origin: bytes) -> _Store:
    return _Store()


class Versions:
    """Supplies code to `guarded`, the native function that takes the kernel's calls."""

    def __init__(self, kernel: KernelBase, build: Build):
        self._kernel, self._build = kernel, build
        function = kernel.source.function
        self._title, self._count = function.__name__, len(parameter_names(function.__code__))
        self.guarded = GuardedCall(Binder(function).for_native_code())
        self._store = _Store() if kernel.origin is None else _store_of_copies(kernel.origin)
        self._install()

    def history(self) -> History:
        """Returns what the compilations so far have shown, which the next one goes by."""
        return History.of_all(version.history for version in self._store.versions)

    def _install(self) -> None:
        """Makes calls try the versions that the store has now."""
        versions = self._store.versions
        guarded = [
            GuardedFunction(x.specializations.call, self._count, x.guards, x.passed, self._kernel)
            for x in versions
        ]
        self.guarded.set_versions(guarded, partial(self._miss, versions))

    def _miss(self, tried: Sequence[_Version], lacking: int, arguments: tuple[Any, ...]) -> Any:
        """Makes a call that none of the versions that were `tried` could make.

        `lacking` is the position of one whose guards hold but which has no code for these types, or
        is negative if there is none.
        """
        with self._store.locks.setdefault(os.getpid(), threading.RLock()):
            if self._store.versions is tried:
                call = self._compile(arguments, tried[lacking] if lacking >= 0 else None)
            else:  # Another thread or another copy may just have compiled what is needed.
                call = self._same_call(arguments)
            self._install()
        return call()

    def _same_call(self, arguments: tuple[Any, ...]) -> Callable[[], Any]:
        """Returns a function that repeats a call, given the values of its parameters."""
        code = self._kernel.source.function.__code__
        count, names = code.co_argcount, parameter_names(code)
        keywords = dict(zip(names[count:], arguments[count:], strict=True))
        return partial(self.guarded.call, *arguments[:count], **keywords)

    def _compile(self, arguments: tuple[Any, ...], valid: _Version | None) -> Callable[[], Any]:
        """Adds a version, or extends one whose guards hold.

        It returns the call, ready to be made.
        """
        outcome = Compilation(self._kernel, arguments).run(self.history(), self._build)
        base = valid if valid and valid.passed == list(outcome.passed) else None
        version = _Version(self._title, outcome, base)
        others = [x for x in self._store.versions if x is not base]
        self._store.versions = [version, *others][:MAX_VERSIONS]
        # The values that were compiled for are used, even if they have changed again since.
        return partial(version.specializations.call, *outcome.passed.values())
