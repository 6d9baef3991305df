"""Questions about `tir.compute`s and the loads in them."""

from collections.abc import Iterator

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ...dialects.tir.control import yielded
from ...dialects.upstream.shortcuts import walk
from ..utils.marks import CHECKED
from .kinds import is_load
from .nests import LIKELY_TRIPS, axes_of
from .structure import BRANCHES, is_arithmetic

_CANNOT_FAIL = (*BRANCHES, tir.YieldOp, scf.YieldOp)


def element_of(compute: tir.ComputeOp) -> SSAValue:
    """Returns the value that the body of a compute yields."""
    return yielded(compute.body.block)[0]


def loads_in(op: Operation) -> list[tir.TensorLoadOp]:
    """Returns the loads from tensors inside `op`."""
    return [inner for inner in walk(op) if isinstance(inner, tir.TensorLoadOp)]


def loads_from(tensor: SSAValue) -> list[tir.TensorLoadOp]:
    """Returns the ops that load elements of a tensor."""
    users = (use.operation for use in tensor.uses)
    return [op for op in users if isinstance(op, tir.TensorLoadOp)]


def is_checked_load(op: Operation) -> bool:
    """Returns whether `op` loads an element of a tensor that is known to be there."""
    return isinstance(op, tir.TensorLoadOp) and CHECKED in op.attributes


def is_only_loaded(tensor: SSAValue) -> bool:
    """Returns whether a tensor is read only one element at a time, and always in bounds."""
    return all(is_checked_load(use.operation) for use in tensor.uses)


def is_constant(tensor: SSAValue) -> bool:
    """Returns whether a tensor's elements are known while compiling."""
    return isinstance(tensor.owner, tir.TensorConstantOp)


def may_fail(compute: tir.ComputeOp) -> bool:
    """Returns whether computing an element may raise, or may never end."""

    def is_safe(op: Operation) -> bool:
        if isinstance(op, tir.TensorLoadOp) or is_load(op):
            return CHECKED in op.attributes
        return is_arithmetic(op) or isinstance(op, _CANNOT_FAIL) or bool(axes_of(op))

    return not all(map(is_safe, compute.body.walk()))


def likely(extent: SSAValue) -> int:
    """Returns an estimate of an extent, which is at least 1."""
    known = constant_int(extent)
    return LIKELY_TRIPS if known is None else max(known, 1)


def counters_of(op: Operation) -> Iterator[tuple[SSAValue, int]]:
    """Yields each counter of a compute or a counted loop, with an estimate of its trip count."""
    if isinstance(op, tir.ComputeOp):
        yield from ((variable, likely(extent)) for variable, extent in op.axes())
    else:
        yield from ((axis.variable, axis.likely_trips) for axis in axes_of(op))
