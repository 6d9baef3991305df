"""The tir dialect: TVM's builtin operators, and the values and loops that they work on.

The ops are defined in families, one to a module. This package exports what each family lists in
its `__all__`, so a new op needs no edit here.
"""

# ruff: noqa: F403

from types import ModuleType

from xdsl.ir import Dialect

from ..types import HandleType, StringType
from . import (
    arithmetic,
    bits,
    calls,
    constant,
    control,
    conversions,
    device,
    lanes,
    logic,
    math,
    matrix,
    memory,
    packed,
    tensors,
    threads,
)
from .arithmetic import *
from .base import TirOp
from .bits import *
from .calls import *
from .constant import *
from .control import *
from .conversions import *
from .device import *
from .folding import add_canonicalization
from .lanes import *
from .logic import *
from .math import *
from .matrix import *
from .memory import *
from .packed import *
from .tensors import *
from .threads import *

__all__ = ["HandleType", "StringType", "Tir"]
__all__ += arithmetic.__all__
__all__ += bits.__all__
__all__ += calls.__all__
__all__ += constant.__all__
__all__ += control.__all__
__all__ += conversions.__all__
__all__ += device.__all__
__all__ += lanes.__all__
__all__ += logic.__all__
__all__ += math.__all__
__all__ += matrix.__all__
__all__ += memory.__all__
__all__ += packed.__all__
__all__ += tensors.__all__
__all__ += threads.__all__


def _ops_defined_in(family: ModuleType) -> list[type[TirOp]]:
    """Returns a module's ops in the order of their definitions, without their base classes."""
    return [
        op
        for op in vars(family).values()
        if isinstance(op, type)
        and issubclass(op, TirOp)
        and op.__module__ == family.__name__
        and "name" in vars(op)
    ]


FAMILIES = {
    family: _ops_defined_in(family)
    for family in (
        constant,
        arithmetic,
        bits,
        logic,
        conversions,
        math,
        control,
        memory,
        tensors,
        lanes,
        calls,
        packed,
        threads,
        matrix,
        device,
    )
}
"""Maps each module of ops to the ops that it defines, in the order of the reference."""

_OPS = [op for ops in FAMILIES.values() for op in ops]
add_canonicalization(_OPS)

Tir = Dialect("tir", [*_OPS], [HandleType, StringType, matrix.FragmentType])
