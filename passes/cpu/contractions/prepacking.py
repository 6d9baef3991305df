"""Constant folding of the packing: lays out a constant right factor in panels while compiling.

    w[j, k]   =>   w.packed[(j // lanes · K + k) · lanes + j % lanes]

The factor must be a plain load with linear indices, from a buffer that `Constants` knows.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from xdsl.ir import SSAValue

from ....dialects.expr import Expr, const
from ....dialects.limits import MAX_CONSTANT_ELEMENTS
from ....dialects.tir.constant import constant_int
from ....dialects.types import index, is_strided, shape_of
from ...analysis.nests import Axis
from ..constants import Constants
from .in_place import match_linear_load
from .matching import Contraction
from .microkernel import MAX_LANES
from .spans import Point

_MAX_GROWTH = 2
"""How many times over a factor may read its buffer, as a sliding window does, and be packed."""


class _Walk(NamedTuple):
    """The elements that a factor reads in a buffer, as a view in NumPy's manner."""

    first: int
    batch: tuple[tuple[int, int], ...]
    """The extent and the stride of each axis of the batch along which the factor changes."""
    columns: tuple[tuple[int, int], ...]
    depth: tuple[tuple[int, int], ...]

    @property
    def axes(self) -> tuple[tuple[int, int], ...]:
        return self.batch + self.columns + self.depth

    @property
    def shape(self) -> list[int]:
        """The numbers of matrices, of columns and of k."""
        return [math.prod(n for n, _ in group) for group in (self.batch, self.columns, self.depth)]

    def lies_within(self, count: int) -> bool:
        """Returns whether it reads only the first `count` elements."""
        moves = [(n - 1) * stride for n, stride in self.axes]
        low, high = sum(min(x, 0) for x in moves), sum(max(x, 0) for x in moves)
        return self.first + low >= 0 and self.first + high < count


class _Panels(NamedTuple):
    """The layout of a packed factor. The last panel of each matrix is filled up with zeros."""

    walk: _Walk
    lanes: int

    @property
    def per_matrix(self) -> int:
        """The number of panels in one matrix."""
        return -(-self.walk.shape[1] // self.lanes)

    @property
    def shape(self) -> list[int]:
        matrices, _, depth = self.walk.shape
        return [matrices * self.per_matrix * depth * self.lanes]

    def arrange(self, data: bytes, size: int) -> bytes:
        import numpy as np

        walk, lanes = self
        extents, strides = zip(*walk.axes, strict=True)
        view = np.ndarray(extents, f"u{size}", data, walk.first * size, [x * size for x in strides])
        matrices, columns, depth = walk.shape
        padded = np.pad(view.reshape(walk.shape), [(0, 0), (0, -columns % lanes), (0, 0)])
        return padded.reshape(matrices, -1, lanes, depth).swapaxes(2, 3).tobytes()


class _Factor(NamedTuple):
    """A right factor that is a load from a buffer with a static layout."""

    buffer: SSAValue
    batch: list[Axis]
    """The axes of the batch along which it changes."""
    walk: _Walk


class Packed(NamedTuple):
    """A right factor in panels, each of which has a vector for every k."""

    buffer: SSAValue
    batch: list[Axis]
    """The axes of the batch for each of whose points there is another set of panels."""
    panels: int
    """The number of panels in one set."""

    def first_panel(self, batch: Point) -> Expr:
        """Emits the number of the first panel of a point of the batch."""
        number = const(0, index)
        for axis in self.batch:
            number = number * axis.likely_trips + (batch[axis.variable] - Expr(axis.begin))
        return number * self.panels


def _match_factor(found: Contraction) -> _Factor | None:
    """Describes the right factor, if it reads elements that are known while compiling."""
    load = None if found.triangle is not None else match_linear_load(found.right, found)
    if load is None or is_strided(load.buffer.type):
        return None
    shape = [n or 0 for n in shape_of(load.buffer.type)]
    batch = [x for x in found.batch if any(s.constant != 0 for s in load.slopes[x.variable])]
    groups = batch, found.columns, found.depth
    axes = [axis for group in groups for axis in group]
    forms = [*load.constants, *(x for axis in axes for x in load.slopes[axis.variable])]
    if any(x.constant is None for x in forms) or not all(axis.trips for axis in axes):
        return None

    def distance(position: Sequence[int | None]) -> int:
        return sum((x or 0) * math.prod(shape[n + 1 :]) for n, x in enumerate(position))

    strides = {x: distance([slope.constant for slope in load.slopes[x.variable]]) for x in axes}
    first = distance([x.constant for x in load.constants])
    first += sum((constant_int(axis.begin) or 0) * strides[axis] for axis in axes)
    walk = _Walk(first, *(tuple((x.likely_trips, strides[x]) for x in group) for group in groups))
    count = math.prod(shape)
    is_modest = math.prod(walk.shape) <= _MAX_GROWTH * count
    fits = _Panels(walk, MAX_LANES).shape[0] <= MAX_CONSTANT_ELEMENTS
    return (
        _Factor(load.buffer, batch, walk)
        if is_modest and fits and walk.lies_within(count)
        else None
    )


def can_prepack(found: Contraction, constants: Constants) -> bool:
    """Returns whether the right factor of a contraction is a constant that can be packed."""
    factor = _match_factor(found) if constants else None
    return factor is not None and factor.buffer in constants


@contextmanager
def prepacked(found: Contraction, lanes: int, constants: Constants) -> Iterator[Packed]:
    """Provides the packed copy of a factor, and then erases the original if it is unused."""
    factor = _match_factor(found)
    assert factor is not None
    layout = _Panels(factor.walk, lanes)
    with constants.rearranged(factor.buffer, layout) as copy:
        yield Packed(copy, factor.batch, layout.per_matrix)
