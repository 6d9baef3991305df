"""Finds the factors that can be read where they lie, and emits their addresses.

    x[c, i + a, j + b]   is   memory[origin + (c·HW + a·W + b) + (i·W + j)]

A factor qualifies if it is just a load, whose indices are linear in the counters. Its address is
then a part for k plus a part for the row or the column, as it is in a packed copy. So the same
microkernel serves both.
"""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    MemRefType,
    NoneAttr,
    StridedLayoutAttr,
    UnitAttr,
)
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.builder import as_expr, branch
from ....dialects.expr import Expr, const, emit
from ....dialects.tir.constant import constant_int
from ....dialects.types import element_type, index, is_strided, layout_of, shape_of
from ...analysis.accesses import access_of
from ...analysis.indices import Indices
from ...analysis.nests import Axis, is_inside
from ...analysis.polynomial import Polynomial, emit_polynomial
from ...utils.buffers import extents, layout, reach
from ...utils.building import scratch
from ...utils.marks import CHECKED
from .matching import Contraction
from .microkernel import Microkernel
from .spans import Point


class LinearLoad(NamedTuple):
    """A load whose index along each axis is a constant plus a slope times each counter."""

    buffer: SSAValue
    constants: list[Polynomial]
    slopes: dict[SSAValue, list[Polynomial]]

    def is_contiguous(self, axis: Axis) -> bool:
        """Returns whether consecutive points along an axis are consecutive elements."""
        pairs = zip(self.slopes[axis.variable], layout_of(self.buffer.type).strides, strict=True)
        return [(x.constant, stride) for x, stride in pairs if x.constant != 0] == [(1, 1)]

    def is_flat(self, axes: Sequence[Axis]) -> bool:
        """Returns whether some axes walk through all of the last axes of a compact buffer."""
        shape = shape_of(self.buffer.type)
        if is_strided(self.buffer.type) or len(axes) > len(shape):
            return False
        indices = Indices()
        for position, axis in enumerate(axes, start=len(shape) - len(axes)):
            slopes = [x.constant for x in self.slopes[axis.variable]]
            if slopes != [int(n == position) for n in range(len(shape))]:
                return False
            if axis is not axes[0] and not _spans(axis, self.buffer, position, indices):
                return False
        return True

    def is_even(self, axes: Sequence[Axis]) -> bool:
        """Returns whether the points of several axes are a constant distance apart."""
        strides, distances = layout_of(self.buffer.type).strides, list[int]()
        for axis in axes:
            pairs = zip(self.slopes[axis.variable], strides, strict=True)
            moves = [(x.constant, stride) for x, stride in pairs if x.constant != 0]
            if any(None in move for move in moves):
                return False
            distances.append(sum((slope or 0) * (stride or 0) for slope, stride in moves))
        spans = [axis.trips and axis.trips * x for axis, x in zip(axes, distances, strict=True)]
        return len(axes) > 1 and distances[:-1] == spans[1:]

    def emit(self, found: Contraction) -> "Source":
        """Emits the strides of the load."""
        strides = layout(self.buffer)[1]

        def distance(position: list[Polynomial]) -> Expr:
            pairs = zip(position, strides, strict=True)
            terms = [emit_polynomial(x) * stride for x, stride in pairs if x.constant != 0]
            return reduce(operator.add, terms) if terms else const(0, index)

        origin = distance(self.constants)
        if is_strided(self.buffer.type):
            origin -= reach(self.buffer)[0]
        moving = {k: v for k, v in self.slopes.items() if any(x.constant != 0 for x in v)}
        steps = {counter: distance(slopes) for counter, slopes in moving.items()}
        is_flat = len(found.depth) == 1 or self.is_flat(found.depth)
        return Source(self.buffer, origin, steps, is_flat, self.is_even(found.rows))


class Source(NamedTuple):
    """A factor that lies in a buffer, with positions counted in its `flat_view`."""

    buffer: SSAValue
    origin: Expr
    """The position at which all counters would be 0."""
    strides: dict[SSAValue, Expr]
    """By how much the position grows with each counter that it depends on."""
    is_flat: bool
    """Whether all steps of k are the same distance apart."""
    has_even_rows: bool
    """Whether the rows are too, though they are several axes. Finding one needs no division."""

    def stride(self, axis: Axis) -> Expr:
        return self.offset({axis.variable: const(1, index)})

    def offset(self, point: Point) -> Expr:
        """Emits the part of the position that is due to some counters."""
        terms = [
            x * self.strides[counter] for counter, x in point.items() if counter in self.strides
        ]
        return reduce(operator.add, terms) if terms else const(0, index)


def _spans(axis: Axis, buffer: SSAValue, position: int, indices: Indices) -> bool:
    """Returns whether a loop has as many iterations as one axis of a buffer has elements."""
    count = indices[axis.end] - indices[axis.begin]
    if (static := shape_of(buffer.type)[position]) is not None:
        return count.constant == static
    return any(
        isinstance(op := x.owner, memref.DimOp)
        and (op.source, constant_int(op.index)) == (buffer, position)
        and count == indices[x]
        for x in indices.values_in(count)
    )


class Sources(NamedTuple):
    """The source of each factor, if the microkernel can read that factor where it lies."""

    left: Source | None
    right: Source | None


def find_sources(found: Contraction, kernel: Microkernel) -> Sources:
    """Finds the factors that are contiguous: the left along k, and the right along its columns."""
    if kernel.group > 1:
        return Sources(None, None)
    left, right = (match_linear_load(x, found) for x in (found.left, found.right))
    if left and not any(map(left.is_contiguous, found.depth)):
        left = None
    # A vector would reach over the edge of a triangle.
    is_ragged = found.ties(found.depth, found.columns)
    if right and (found.is_prepacked or is_ragged or not right.is_contiguous(found.columns[-1])):
        right = None
    return Sources(left and left.emit(found), right and right.emit(found))


def match_linear_load(factor: SSAValue, found: Contraction) -> LinearLoad | None:
    """Describes a factor that is a load with linear indices, from a buffer outside the nest."""
    access = access_of(factor.owner) if isinstance(factor.owner, Operation) else None
    if access is None or access.mask is not None or is_inside(access.buffer, found.nest):
        return None
    type = access.buffer.type
    if not (isinstance(type, MemRefType) and isinstance(type.memory_space, NoneAttr)):
        return None
    indices, slopes = Indices(), dict[SSAValue, list[Polynomial]]()
    rest = [indices[i] for i in access.indices]
    for axis in (*found.batch, *found.rows, *found.columns, *found.depth):
        parts = [indices.split(form, axis.variable) for form in rest]
        slopes[axis.variable], rest = [x for x, _ in parts], [x for _, x in parts]
    forms = (form for group in (rest, *slopes.values()) for form in group)
    if any(indices.varies_in(form, found.nest) for form in forms):
        return None
    return LinearLoad(access.buffer, rest, slopes)


def flat_view(buffer: SSAValue) -> Expr:
    """Emits a view with one axis, from the lowest element of a buffer to the highest."""
    if is_strided(buffer.type):
        low, high = reach(buffer)
        offset, size = layout(buffer)[0] + low, high - low
    else:
        offset, size = const(0, index), reduce(operator.mul, map(as_expr, extents(buffer)))
    type = MemRefType(element_type(buffer.type), [DYNAMIC_INDEX], StridedLayoutAttr([1], None))
    op = memref.ReinterpretCastOp.from_dynamic(buffer, [offset.value], [size.value], [1], type)
    op.attributes[CHECKED] = UnitAttr()
    return Expr(emit(op)[0])


def flexible_scratch(element: Attribute, size: Expr, on_stack: int) -> SSAValue:
    """Emits a flat view of `size` undefined elements, on the stack if there are at most `on_stack`.

    Alias analysis cannot see through the choice, so a loop that uses the view must be `vectorized`,
    which promises that it is independent.
    """
    small = scratch(element, [on_stack], on_stack=True)
    return branch(
        size <= on_stack, lambda: flat_view(small), lambda: flat_view(scratch(element, [size]))
    ).value
