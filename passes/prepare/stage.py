"""The passes of the first stage, which the compiler and the interpreter share."""

from xdsl.passes import ModulePass

from .normalize import Normalize
from .raise_to_tir import RaiseToTir
from .runnable import CheckRunnable


def preparation(*rules: ModulePass, keep_subviews: bool = False) -> list[ModulePass]:
    """Returns the stage's passes. `rules` are those that apply users' rules, if any should."""
    return [
        Normalize(keep_subviews),  # First, since it writes arith ops too.
        RaiseToTir(),  # After this, there is one vocabulary.
        *rules,  # Early, so that what they emit is optimised too.
        CheckRunnable(),  # Before anything is erased, so that every engine refuses the same.
    ]
