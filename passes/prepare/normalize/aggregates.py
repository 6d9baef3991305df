"""Lowers the ops of linalg that are not one nest of loops: `pack`, `unpack` and `softmax`.

Each is written for tensors. On memrefs it reads all its source before it writes its destination.
"""

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects.builtin import TensorType
from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.builder import Index, exprs, reduce
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, apply
from ....dialects.tensor_builder import compute, extents_of
from ....dialects.tir.base import verify_same_elements
from ....dialects.types import FloatLike, element_type, number
from ...utils.tensors import read
from .checks import all_of, mixed_list
from .shapes import (
    as_tensor,
    check_extents,
    copy_into,
    extents_of_array,
    guarded,
    lowers_ranked,
    require,
)
from .table import any_type


def _fill(op: Operation, element: Callable[..., Expr]) -> list[Expr]:
    """Emits the op's result, or else its stores, given a function from a position to an element."""
    source, destination = exprs(op.operands[:2])
    verify_same_elements(source.type, destination.type)
    is_on_tensors = isinstance(destination.type, TensorType)
    verify_that(len(op.results) == is_on_tensors, "it must have a result just if it is on tensors")
    tensor = compute(extents_of_array(destination), element)
    if is_on_tensors:
        return [tensor]
    copy_into(destination, tensor)
    return []


@lowers_ranked("linalg.softmax", on=any_type)
def _softmax(op: Any) -> list[Expr]:
    x, axis = as_tensor(Expr(op.source)), number(op.dimension)
    extents = extents_of(x)
    verify_that(0 <= axis < len(extents), "{} has no axis {}", op.source.type, axis)
    verify_that(FloatLike.test(element_type(x.type)), "it needs floats, got {}", op.source.type)
    check_extents(Expr(op.dest), extents, "operand 1")

    def row_of(position: Sequence[Index]) -> list[Index]:
        return [*position[:axis], *position[axis + 1 :]]

    def along_rows(kind: str, tensor: Expr) -> Expr:
        def total(*row: Expr) -> Expr:
            span = 0, extents[axis]
            return reduce(kind, span, lambda k: read(tensor, [*row[:axis], k, *row[axis:]]))

        return compute(row_of(extents), total)

    peaks = along_rows("max", x)  # Subtracting them keeps the powers from overflowing.
    powers = compute(extents, lambda *at: apply(tir.ExpOp, read(x, at) - read(peaks, row_of(at))))
    sums = along_rows("sum", powers)
    return _fill(op, lambda *at: read(powers, at) / read(sums, row_of(at)))


class _Tiling:
    """How the axes of a plain array map to those of its packed form. Making it emits the checks.

    The packed form has an outer axis for each plain one, and then an inner axis for each tile.
    """

    def __init__(self, op: Any, plain: Expr, packed: Expr):
        self.extents, packed_extents = extents_of_array(plain), extents_of_array(packed)
        axes, tiled = list(range(len(self.extents))), list(op.inner_dims_pos.get_values())
        sizes = mixed_list(op.static_inner_tiles, op.inner_tiles)
        is_valid = len(set(tiled).intersection(axes)) == len(tiled) == len(sizes)
        verify_that(is_valid, "each tile needs an axis of {} to itself", plain.type)
        self.tiles: dict[int, Index] = dict(zip(tiled, sizes, strict=True))
        self.order = list(op.outer_dims_perm.get_values()) if op.outer_dims_perm else axes
        verify_that(sorted(self.order) == axes, "outer_dims_perm must list each axis once")
        rank = len(axes) + len(tiled)
        verify_that(len(packed_extents) == rank, "{} must have the rank {}", packed.type, rank)
        for size in sizes:
            require(size > 0, "a tile cannot have the size {}", size)
        check_extents(packed, [*map(self._tile_count, self.order), *sizes], "the packed array")

    def _tile_count(self, axis: int) -> Index:
        extent = self.extents[axis]
        return (extent - 1) // self.tiles[axis] + 1 if axis in self.tiles else extent

    def to_plain(self, position: Sequence[Expr]) -> list[Expr]:
        found = dict(zip(self.order, position, strict=False))
        for (axis, size), i in zip(self.tiles.items(), position[len(found) :], strict=True):
            found[axis] = found[axis] * size + i
        return [found[axis] for axis in sorted(found)]

    def to_packed(self, position: Sequence[Expr]) -> list[Expr]:
        tiles = self.tiles
        outer = (position[a] // tiles[a] if a in tiles else position[a] for a in self.order)
        return [*outer, *(position[axis] % size for axis, size in tiles.items())]


@lowers_ranked("linalg.pack", on=any_type)
def _pack(op: Any) -> list[Expr]:
    source = as_tensor(Expr(op.source))
    if op.padding_value is not None:
        verify_same_elements(op.source.type, op.padding_value.type)
    tiling, uneven = _Tiling(op, source, Expr(op.dest)), list[int]()
    for axis, size in tiling.tiles.items():
        extent = tiling.extents[axis]
        is_even = extent % size == 0
        if op.padding_value is None:
            require(is_even, "with no padding_value, tiles of {} cannot cover {}", size, extent)
        elif is_even is not True:
            uneven.append(axis)

    def element(*packed: Expr) -> Expr:
        position = tiling.to_plain(packed)
        inside = all_of(*(position[axis] < tiling.extents[axis] for axis in uneven))
        return guarded(inside, lambda: read(source, position), lambda: Expr(op.padding_value))

    return _fill(op, element)


@lowers_ranked("linalg.unpack", on=any_type)
def _unpack(op: Any) -> list[Expr]:
    source = as_tensor(Expr(op.source))
    tiling = _Tiling(op, Expr(op.dest), source)
    return _fill(op, lambda *position: read(source, tiling.to_packed(position)))
