"""The packed functions through which host code uses the GPU. `runtime/cuda/` provides them."""

from enum import StrEnum

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute

from ...dialects import tir
from ...dialects.expr import Expr, build_op, emit
from ...dialects.types import string
from ..utils.building import Index, exprs, values_of


class Service(StrEnum):
    LAUNCH = "xdsl_tir.cuda.launch"
    """The kernel's name, the three extents of the grid, shared bytes, and a word a parameter."""
    ALLOCATE = "xdsl_tir.cuda.allocate"
    """Where in the source, the bytes of an element, and the extents. It gives zeros."""
    FREE = "xdsl_tir.cuda.free"
    READ = "xdsl_tir.cuda.read"
    """An address on the host, one on the GPU, and the bytes to copy."""
    WRITE = "xdsl_tir.cuda.write"
    """The same."""


def ask(service: Service, *arguments: Index | str, gives: Attribute | None = None) -> list[Expr]:
    operands = [
        build_op(tir.StringOp, string, value=StringAttr(x)) if isinstance(x, str) else x
        for x in arguments
    ]
    call = tir.CallPackedOp.create(
        operands=values_of(operands),
        result_types=[gives] if gives else [],
        properties={"callee": StringAttr(service.value)},
    )
    return exprs(emit(call))
