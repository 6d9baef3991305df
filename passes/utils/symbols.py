"""Names for the functions and globals that a pass adds to a module."""

from collections.abc import Iterator
from itertools import count

from xdsl.dialects.builtin import ModuleOp, StringAttr


def unused_symbols(module: ModuleOp, stem: str) -> Iterator[str]:
    """Yields `stem`, `stem1`, `stem2` and so on, but for the names that the module has now."""
    taken = {op.properties.get("sym_name") for op in module.ops}
    names = (f"{stem}{number or ''}" for number in count())
    return (name for name in names if StringAttr(name) not in taken)


def unused_symbol(module: ModuleOp, stem: str) -> str:
    """Returns `stem`, with a number after it if the module has that name."""
    return next(unused_symbols(module, stem))
