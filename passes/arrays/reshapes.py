"""Finds how a reshape maps axes to axes, if it only splits them or only merges them.

    [n, 32] to [n, 4, 1, 8]   splits into   [0], [1, 3]

Axes of extent 1 may come and go. The extents must be seen to agree, so such a reshape cannot raise.
"""

from xdsl.ir import SSAValue

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ...dialects.types import shape_of
from ..analysis.indices import Indices
from ..analysis.polynomial import Polynomial

_ONE = Polynomial.of(1)

Groups = list[list[int]]
"""The axes of one tensor that make up each axis of another."""


def split_axes(op: tir.TensorReshapeOp) -> Groups | None:
    """Returns the axes of the result into which each axis of the source is split, if all are."""
    return _groups(op.tensor, op.result)


def merged_axes(op: tir.TensorReshapeOp) -> Groups | None:
    """Returns the axes of the source that each axis of the result merges, if all do."""
    return _groups(op.result, op.tensor)


def _groups(coarse: SSAValue, fine: SSAValue) -> Groups | None:
    indices, groups = Indices(), Groups()
    wholes, extents = _extents(coarse, indices), _extents(fine, indices)
    if wholes is None or extents is None:
        return None
    parts = [(axis, n) for axis, n in enumerate(extents) if n != _ONE]
    for whole in wholes:
        product = _ONE
        groups.append([])
        while product != whole:
            if not parts:
                return None
            axis, extent = parts.pop(0)
            groups[-1].append(axis)
            product *= extent
    return None if parts else groups


def _extents(tensor: SSAValue, indices: Indices) -> list[Polynomial] | None:
    """Returns the extents of a tensor, or None if the function has no value for one of them."""
    if isinstance(op := tensor.owner, tir.ComputeOp | tir.TensorEmptyOp | tir.TensorReshapeOp):
        return [indices[n] for n in op.extents]
    dims = (op for use in tensor.uses if isinstance(op := use.operation, tir.TensorDimOp))
    values = {constant_int(op.axis): op.result for op in dims}
    shape = list(enumerate(shape_of(tensor.type)))
    if any(n is None and axis not in values for axis, n in shape):
        return None
    return [indices[values[axis]] if n is None else Polynomial.of(n) for axis, n in shape]
