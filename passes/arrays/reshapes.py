"""Finds how a reshape maps axes to axes, if it only splits them or only merges them.

    [n, 32] to [n, 4, 1, 8]   splits into   [0], [1, 3]

Axes of extent 1 may come and go. The extents must be seen to agree, so such a reshape cannot raise.
"""

from xdsl.ir import SSAValue

from ...dialects import tir
from ..analysis.polynomial import Polynomial
from .extents import Extents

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
    extents, groups = Extents(), Groups()
    parts = [(axis, n) for axis, n in enumerate(extents.of(fine)) if n != _ONE]
    for whole in extents.of(coarse):
        product = _ONE
        groups.append([])
        while product != whole:
            if not parts:
                return None
            axis, extent = parts.pop(0)
            groups[-1].append(axis)
            product *= extent
    return None if parts else groups
