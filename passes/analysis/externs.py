"""What is known about the C functions that a program can call."""

from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Operation

from ...dialects.math_functions import C_SUFFIXES, MATH_FUNCTIONS
from ...dialects.tir.calls import ExternCallOp

C_MATH_SIGNATURES: dict[str, tuple[Attribute, int]] = {
    function.name + suffix: (type, function.arity)
    for function in MATH_FUNCTIONS.values()
    for type, suffix in C_SUFFIXES.items()
}
"""The type and the arity of each C symbol, such as `expf`, that takes and returns only floats."""


VARIADIC_C_FUNCTIONS = {"printf": 1, "dprintf": 2, "fprintf": 2, "sprintf": 2, "snprintf": 3}
"""The number of arguments that come before the `...` of each variadic C function."""


def extern_name(op: Operation) -> str | None:
    """Returns the name of the C function that `op` calls or declares, if it does either."""
    if isinstance(op, FuncOp) and not op.body.blocks:
        return op.sym_name.data
    return op.callee.data if isinstance(op, ExternCallOp) else None
