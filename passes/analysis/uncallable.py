"""Finds the functions that were written as public, but whose types no caller from outside has."""

from xdsl.dialects.builtin import ModuleOp, StringAttr

from ..utils.marks import UNCALLABLE
from .signatures import functions


def uncallable_functions(module: ModuleOp) -> dict[str, str]:
    """Maps the name of each such function to the refusal that an attempt to call it gets."""
    return {
        name: f"calling @{name} from outside its module is not supported, since it takes or gives "
        f"a {type.data}; call it from a function of scalars, vectors of one axis and ranked arrays"
        for name, function in functions(module).items()
        if isinstance(type := function.attributes.get(UNCALLABLE), StringAttr)
    }
