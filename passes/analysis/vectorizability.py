"""Decides which ops and accesses have a direct vector form, for the widener and cost models."""

from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.traits import Vectorizable
from ...dialects.types import is_scalar, layout_of
from .accesses import Access
from .externs import C_MATH_SIGNATURES
from .uniformity import Strides

_ELEMENTWISE_INTRINSICS = frozenset(
    f"llvm.{name}"
    for name in [
        "bitreverse",
        "bswap",
        "ceil",
        "copysign",
        "ctpop",
        "fabs",
        "floor",
        "fma",
        "fshl",
        "fshr",
        "maximum",
        "minimum",
        "roundeven",
        "sadd.sat",
        "smax",
        "smin",
        "sqrt",
        "ssub.sat",
        "trunc",
        "uadd.sat",
        "umax",
        "umin",
        "usub.sat",
    ]
)


def is_elementwise(op: Operation) -> bool:
    """Returns whether an op on scalars means the same on vectors, lane by lane."""
    if op.regions or not all(map(is_scalar, (*op.operand_types, *op.result_types))):
        return False
    if isinstance(op, tir.CallLLVMPureIntrinOp):
        return op.callee.data in _ELEMENTWISE_INTRINSICS
    if isinstance(op, tir.CallPureExternOp):
        return op.callee.data in C_MATH_SIGNATURES
    trait = op.get_trait(Vectorizable)
    return trait is not None and trait.applies_to(op)


def lane_step(access: Access, strides: Strides) -> int | None:
    """Returns how many elements apart an access's lanes lie, if along a compact last axis."""
    if not access.indices or layout_of(access.buffer.type).strides[-1] != 1:
        return None
    *outer, last = access.indices
    return strides[last] if strides.are_uniform(outer) else None


def is_contiguous(access: Access, strides: Strides) -> bool:
    """Returns whether the lanes of an access would lie side by side in memory."""
    return lane_step(access, strides) == 1
