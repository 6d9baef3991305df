"""Finds the dialects and passes that other packages offer at the entry point `xdsl.universe`.

Reading the entry points imports every plug-in, so ask here only for a name that neither this
package nor xDSL has. A plug-in that is broken is reported when a name is found in no other.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from xdsl.ir import Dialect
from xdsl.passes import ModulePass

from .diagnostics import CompileError

if TYPE_CHECKING:
    from xdsl.universe import Universe

_TABLES = {
    "dialect": "all_dialects",
    "pass": "all_passes",
    "target": "all_targets",
    "front end": "all_frontends",
}


class _Installed(NamedTuple):
    universes: dict[str, "Universe"]
    """What each plug-in offers, by the name of its entry point."""
    faults: list[str]
    """A message for each plug-in that cannot be loaded."""


def _summary(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".strip().partition("\n")[0]


@cache
def _installed() -> _Installed:
    """Loads each plug-in. xDSL's `get_multiverse` stops at a broken one, and does not name it."""
    from importlib.metadata import entry_points

    from xdsl.universe import Universe

    installed = _Installed({}, [])
    for point in sorted(entry_points(group="xdsl.universe"), key=lambda point: point.name):
        try:
            if not isinstance(universe := point.load(), Universe):
                raise TypeError(f"it must be a Universe, not a {type(universe).__name__}")
            installed.universes[point.name] = universe
        except Exception as error:
            fault = f"cannot load the plug-in {point.name} ({point.value}): {_summary(error)}"
            installed.faults.append(fault)
    return installed


def _clash(plugins: list[str], what: str, name: str) -> CompileError:
    return CompileError(f"the plug-ins {' and '.join(plugins)} each define the {what} {name}")


def _load(
    what: str, offers: Callable[["Universe"], Any], name: str, is_right: Callable[[Any], bool]
) -> Any:
    """Returns the dialect or pass `name` from the tables that `offers` picks, or None."""
    universes, faults = _installed()
    owners = [plugin for plugin, universe in universes.items() if name in offers(universe)]
    if len(owners) > 1:
        raise _clash(owners, what, name)
    if not owners:
        if faults:
            raise CompileError(f"there is no {what} {name}, and {'; '.join(faults)}")
        return None
    try:
        if not is_right(loaded := offers(universes[owners[0]])[name]()):
            raise TypeError(f"its function must return that {what}, not {loaded!r:.60}")
    except Exception as error:
        culprit = f"the {what} {name} of the plug-in {owners[0]}"
        raise CompileError(f"cannot load {culprit}: {_summary(error)}") from error
    return loaded


def load_dialect(name: str) -> Dialect | None:
    """Returns a plug-in's dialect, or None if none has it. A broken one raises `CompileError`."""

    def is_right(x: object) -> bool:
        return isinstance(x, Dialect) and x.name == name

    dialect = _load("dialect", lambda universe: universe.all_dialects, name, is_right)
    if dialect is not None and (names := _loaded.get()) is not None:
        names.append(name)
    return dialect


def load_pass(name: str) -> type[ModulePass] | None:
    """Returns a plug-in's pass, or None if none has it. A broken one raises `CompileError`."""

    def is_right(x: object) -> bool:
        return isinstance(x, type) and issubclass(x, ModulePass)

    return _load("pass", lambda universe: universe.all_passes, name, is_right)


def passes_beside(dialect: str) -> list[str]:
    """Returns the names of the passes that come from the same plug-in as a dialect."""
    universes = _installed().universes.values()
    return [name for x in universes if dialect in x.all_dialects for name in x.all_passes]


def offered(table: str) -> dict[str, Callable[[], Any]]:
    """Returns what xDSL and the plug-ins have in a table of a `Universe`, such as `all_passes`."""
    universes = _installed().universes.values()
    return {name: load for x in universes for name, load in getattr(x, table).items()}


def check_plugins() -> None:
    """Raises `CompileError` if any plug-in is broken, for a tool that needs them all."""
    universes, faults = _installed()
    if faults:
        raise CompileError(*faults)
    for what, table in _TABLES.items():
        owners: dict[str, str] = {}
        for plugin, universe in universes.items():
            for name in getattr(universe, table):
                if owners.setdefault(name, plugin) != plugin:
                    raise _clash([owners[name], plugin], what, name)


_loaded = ContextVar[list[str] | None]("loaded_dialects", default=None)


@contextmanager
def noting_dialects() -> Iterator[list[str]]:
    """Yields a list that gains the name of each plug-in's dialect that the `with` block loads.

    A plug-in's parser decides what its text means, and may change while the text does not. So the
    text of a program that needs one is no key for the disk cache.
    """
    token = _loaded.set(names := [])
    try:
        yield names
    finally:
        _loaded.reset(token)
