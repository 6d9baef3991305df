"""Lowers the ops of the tensor dialect that take slices out of a tensor, or put them in.

tensor.extract_slice %t[%k] [4] [2]   =>   assert 0 <= k < len(t) - 6;  compute(i): t[k + 2 · i]
"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from xdsl.ir import Attribute

from ....dialects.builder import Index, exprs
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr
from ....dialects.tensor_builder import (
    compute,
    element_at,
    extent_of,
    extents_of,
    paste,
    reshape,
    with_element_at,
)
from ....dialects.types import AnyInt, element_type, index, number, shape_of
from ...utils.reducing import carry_through
from ...utils.tensors import checked, read
from .checks import (
    axes_kept_by,
    check_slice,
    mixed_list,
)
from .shapes import blank, check_extents, fit_extents, lowers_ranked


class Box(NamedTuple):
    """The elements that a slice takes: an offset, a size and a step for each axis."""

    offsets: list[Index]
    sizes: list[Index]
    steps: list[Index]


def _checked_box(op: Any, whole: Expr) -> Box:
    """Returns the box that `op` names, after checks that it lies inside `whole`."""
    box = Box(
        mixed_list(op.static_offsets, op.offsets),
        mixed_list(op.static_sizes, op.sizes),
        mixed_list(op.static_strides, op.strides),
    )
    extents = extents_of(whole)
    message = "it needs an offset, a size and a stride for each of {} axes"
    verify_that(all(len(items) == len(extents) for items in box), message, len(extents))
    for axis, numbers in enumerate(zip(*box, extents, strict=True)):
        check_slice(axis, *numbers)
    return box


def _kept_axes(box: Box, part: Attribute, whole: Attribute) -> list[int]:
    """Returns the axes of a box that the type of its part keeps, or refuses that type."""
    kept = axes_kept_by(part, box.sizes)
    fits = len(kept) == len(shape_of(part)) and element_type(part) == element_type(whole)
    verify_that(fits, "this slice of {} cannot be a {}", whole, part)
    return kept


def scaled(offset: Index, i: Expr, step: Index) -> Expr:
    """Emits offset + i · step, without the ops that would change nothing."""
    distance = i if isinstance(step, int) and step == 1 else i * step
    return distance if isinstance(offset, int) and offset == 0 else distance + offset


@lowers_ranked("tensor.extract_slice")
def _extract_slice(op: Any) -> Expr:
    source = Expr(op.source)
    box = _checked_box(op, source)
    kept = _kept_axes(box, op.result.type, source.type)

    def element(*inside: Expr) -> Expr:
        position = list(box.offsets)
        for axis, i in zip(kept, inside, strict=True):
            position[axis] = scaled(box.offsets[axis], i, box.steps[axis])
        return read(source, position)

    return compute(fit_extents([box.sizes[axis] for axis in kept], op.result.type), element)


def insert_slice(op: Any, destination: Expr) -> Expr:
    """Emits `destination` with the source of an `insert_slice`, or a parallel one, put into it."""
    part, box = Expr(op.source), _checked_box(op, destination)
    kept = _kept_axes(box, part.type, destination.type)
    check_extents(part, [box.sizes[axis] for axis in kept], "the slice")
    if len(kept) < len(box.sizes):
        part = checked(reshape(part, box.sizes))
    return checked(paste(part, destination, box.offsets, box.steps))


@lowers_ranked("tensor.insert_slice")
def _insert_slice(op: Any) -> Expr:
    return insert_slice(op, Expr(op.dest))


@lowers_ranked("tensor.concat")
def _concat(op: Any) -> Expr:
    parts, axis, type = exprs(op.operands), number(op.dim), op.result.type
    verify_that(axis >= 0, "{} has no axis {}", type, axis)
    extents, lengths = extents_of(parts[0]), [extent_of(part, axis) for part in parts]
    *starts, total = itertools.accumulate(lengths, initial=0)

    def along(x: Index, others: Sequence[Index]) -> list[Index]:
        return [*others[:axis], x, *others[axis + 1 :]]

    for position in range(1, len(parts)):
        check_extents(parts[position], along(lengths[position], extents), f"operand {position}")
    whole = blank(element_type(type), fit_extents(along(total, extents), type))
    for part, start in zip(parts, starts, strict=True):
        whole = checked(paste(part, whole, along(start, [0] * len(extents)), [1] * len(extents)))
    return whole


def _indexed_axes(listed: Any, whole: Expr, indices: Expr) -> list[int]:
    """Returns the axes along which a gather or a scatter takes its positions from `indices`."""
    axes, rank = list(listed.get_values()), len(shape_of(whole.type))
    verify_that(
        axes and axes == [axis for axis in range(rank) if axis in axes],
        "its dims must be axes of {}, in order",
        whole.type,
    )
    fits = shape_of(indices.type)[-1:] == (len(axes),) and AnyInt.test(element_type(indices.type))
    verify_that(fits, "its indices must be ints, with {} along their last axis", len(axes))
    return axes


class _Gathering:
    """The slices of `whole` that `indices` name, and the tensor of type `parts` that lists them."""

    def __init__(self, whole: Expr, indices: Expr, listed: Any, parts: Attribute):
        self._indices, self._indexed = indices, _indexed_axes(listed, whole, indices)
        batch, extents = extents_of(indices)[:-1], extents_of(whole)
        self._batch_rank, self._rank = len(batch), len(extents)
        keeps_all = len(shape_of(parts)) == len(batch) + len(extents)
        self._kept = [a for a in range(len(extents)) if keeps_all or a not in self._indexed]
        self.extents = [*batch, *(1 if a in self._indexed else extents[a] for a in self._kept)]

    def position_in_whole(self, position: Sequence[Expr]) -> list[Expr]:
        batch, inside = position[: self._batch_rank], position[self._batch_rank :]
        found = dict(zip(self._kept, inside, strict=True))
        for k, axis in enumerate(self._indexed):
            found[axis] = read(self._indices, [*batch, k]).cast(index)
        return [found[axis] for axis in range(self._rank)]


@lowers_ranked("tensor.gather")
def _gather(op: Any) -> Expr:
    (source, indices), type = exprs(op.operands), op.result.type
    slices = _Gathering(source, indices, op.gather_dims, type)
    extents = fit_extents(slices.extents, type)
    return compute(extents, lambda *at: element_at(source, slices.position_in_whole(at)))


@lowers_ranked("tensor.scatter")
def _scatter(op: Any) -> Expr:
    source, destination, indices = exprs(op.operands)
    slices = _Gathering(destination, indices, op.scatter_dims, source.type)
    check_extents(source, slices.extents, "its source")

    def step(position: Sequence[Expr], tensor: Expr) -> list[Expr]:
        return [with_element_at(tensor, slices.position_in_whole(position), read(source, position))]

    return carry_through([(0, n) for n in slices.extents], [destination], step)[0]
