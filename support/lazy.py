"""Lets a package export names without importing them until they are asked for.

Defining ops takes far longer than loading a module from the disk cache, which needs none.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_exports(package: str, names_by_module: dict[str, list[str]]) -> Callable[[str], Any]:
    """Returns the `__getattr__` of a package, given the names that each of its modules provides."""
    homes = {name: module for module, names in names_by_module.items() for name in names}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f".{homes[name]}", package), name)

    return find
