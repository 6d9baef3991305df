"""Writes an ordinary-looking kernel and its calls, from a seed. It does not use the compiler."""

import ast
import textwrap
from collections.abc import Callable
from random import Random

from ..case import MAIN, Case
from ..oracle import Oracle
from .families import FAMILIES
from .inputs import calls_of
from .types import Mistyped
from .writer import Writer

_FACTORY = """\
def make({name}):
    def rebind(value):
        nonlocal {name}
        {name} = value

{kernel}
    return main, rebind

main, rebind = make({value})"""


def family_of(seed: int) -> Callable[[Writer], None]:
    return Writer(Random(seed)).weighted(FAMILIES)


def generate(seed: int) -> Case:
    """A kernel that raises even on tame numbers shows little, so one seed in 20 may give one."""
    rng, family = Random(f"kernel {seed}"), family_of(seed)
    while True:
        try:
            case = _write(seed, family, Writer(rng))
        except Mistyped:
            continue
        oracle = Oracle(case)
        if seed % 20 == 0 or not (oracle.modelled(0).errors and oracle.modelled(1).errors):
            return case


def _write(seed: int, family: Callable[[Writer], None], w: Writer) -> Case:
    family(w)
    parameters = ", ".join(x.text for x in w.parameters)
    kernel = f"@T.kernel\ndef {MAIN}({parameters}):\n" + textwrap.indent(
        "\n".join(w.lines), " " * 4
    )
    if w.cell:
        name, value = w.cell
        kernel = _FACTORY.format(name=name, value=value, kernel=textwrap.indent(kernel, " " * 4))
    source = ast.unparse(ast.parse("\n".join([*w.definitions, kernel])))  # For fewer brackets.
    return Case(seed, source + "\n", calls_of(w))
