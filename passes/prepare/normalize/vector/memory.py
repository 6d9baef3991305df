"""Lowers loads, stores and transfers, on memrefs and on tensors.

    vector.transfer_read %m[%i, %j], %pad   =>   if the tile lies inside m:  a load for each row
                                                 else:  a loop over its lanes

Each lane that is on gets its own bounds check, and one that is off touches no memory. A transfer
reads or writes in the order of memory, and transposes or broadcasts in registers.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import TensorType, VectorType
from xdsl.ir import Attribute, Operation, SSAValue

from .....dialects import tir
from .....dialects.builder import Index, as_expr, branch, exprs, extent
from .....dialects.expr import Expr, build_op, const, select
from .....dialects.tensor_builder import extent_of, with_element_at
from .....dialects.types import element_type, index, layout_of, number, shape_of, with_lanes
from .....dialects.upstream.vector_memory import mask_axes
from .....dialects.upstream.vector_shapes import axes_named_by
from ....utils.vectors import any_lane, lane, with_lane
from ...raise_to_tir import as_signed
from ..conversion import part_types, parts, whole
from ..table import is_core
from .layout import Staging, layout, load_row, lowers_vector, store_row
from .masking import lowers_maskable, verify_mask
from .shapes import rearranged
from .tabulation import Walk, element_reader, in_one_loop, in_order

_MAX_SINGLE_ACCESSES = 64
"""The most lanes that straight code moves one by one, where they are not side by side in memory."""


def _is_tensor(base: Expr) -> bool:
    return isinstance(base.type, TensorType)


def _extent(base: Expr, axis: int) -> Expr:
    return as_expr(extent_of(base, axis)) if _is_tensor(base) else extent(base, axis)


def _get(base: Expr, position: Sequence[Index], lanes: int | None = None) -> Expr:
    if not _is_tensor(base):
        return load_row(base, position, lanes)
    type = with_lanes(element_type(base.type), lanes)
    return build_op(tir.TensorLoadOp, type, base, *map(as_expr, position))


def _put(x: Expr, base: Expr, position: Sequence[Index]) -> Expr:
    """Emits a store, and returns the new tensor or the same memref."""
    if _is_tensor(base):
        return with_element_at(base, position, x)
    store_row(x, base, position)
    return base


def _all(conditions: Sequence[Expr]) -> Expr:
    return reduce(operator.and_, conditions)


@dataclass
class _Access:
    """Where the lanes of a vector lie in a memref or a tensor of scalars, and which are on."""

    base: Expr
    start: Sequence[Index]
    type: Attribute
    """The type of the vector."""
    axes: Sequence[int]
    """For each axis of the vector, the axis of `base` that it runs along."""
    masks: Sequence[SSAValue] = ()
    """A lane is on if it is on in each of these. They stand for the vector's leading axes."""
    clipped: Sequence[int] = ()
    """The axes of the vector along which a lane past the end of `base` is off."""
    is_packed: bool = False
    """Whether the lanes that are on lie side by side, with no gaps for the others."""
    offsets: SSAValue | None = None
    """If given, each lane lies that many elements after `start`, in row-major order."""

    def read(self, fallback: Expr) -> Expr:
        """Emits the vector. A lane that is off comes from the trailing axes of `fallback`."""
        return self._either(self._read_rows, partial(self._read_lanes, fallback))[0]

    def write(self, vector: Expr) -> list[Expr]:
        """Emits the stores, and returns the new tensor if there is one."""
        return self._either(partial(self._write_rows, vector), partial(self._write_lanes, vector))

    def _either(
        self, by_rows: Callable[[], list[Expr]], by_lanes: Callable[[Walk], list[Expr]]
    ) -> list[Expr]:
        """Goes row by row if that is possible and every lane is on, and otherwise lane by lane."""
        held = layout(self.type)
        if held.is_large or self.offsets is not None:
            return by_lanes(in_order)
        if held.size > _MAX_SINGLE_ACCESSES and not self._is_contiguous():
            return by_lanes(in_order)
        all_on: list[Expr] = []
        for axis in self.clipped:  # The test of the start lets the rows do without bounds checks.
            start = as_expr(self.start[self.axes[axis]])
            all_on += [start >= 0, self._room(axis) >= held.shape[axis]]
        for mask in self.masks:
            on = _all(parts(mask))
            all_on.append(on if on.lanes is None else ~any_lane(~on))
        return branch(_all(all_on), by_rows, lambda: by_lanes(in_one_loop)) if all_on else by_rows()

    def _is_contiguous(self) -> bool:
        """Returns whether the lanes of a row lie side by side."""
        if (axis := layout(self.type).axis) is None:
            return True
        is_last = self.axes[axis] == len(self.start) - 1
        return is_last and (_is_tensor(self.base) or layout_of(self.base.type).strides[-1] == 1)

    def _room(self, axis: int) -> Expr:
        """Emits how many elements there are from the start on, along an axis of the vector."""
        return _extent(self.base, self.axes[axis]) - self.start[self.axes[axis]]

    def _position(self, at: Sequence[Index]) -> list[Index]:
        position = list(self.start)
        for axis, i in zip(self.axes, at, strict=True):
            if isinstance(i, Expr) or i != 0:
                position[axis] += i
        return position

    def _lanes_from(self, at: Sequence[int]) -> list[list[Index]]:
        """Returns the position in `base` of each lane of the row that starts at `at`."""
        held = layout(self.type)
        lanes = range(held.lanes or 1)
        return [
            self._position([i if a == held.axis else j for a, j in enumerate(at)]) for i in lanes
        ]

    def _read_rows(self) -> list[Expr]:
        held = layout(self.type)

        def row(at: Sequence[int]) -> Expr:
            if self._is_contiguous():
                return _get(self.base, self._position(at), held.lanes)
            v = const(False, held.row_type)
            for i, position in enumerate(self._lanes_from(at)):
                v = with_lane(v, i, _get(self.base, position))
            return v

        return [whole(self.type, [row(at) for at in held.row_starts()])]

    def _write_rows(self, vector: Expr) -> list[Expr]:
        base = self.base
        for row, at in zip(parts(vector), layout(self.type).row_starts(), strict=True):
            if self._is_contiguous():
                base = _put(row, base, self._position(at))
                continue
            for i, position in enumerate(self._lanes_from(at)):
                base = _put(lane(row, i), base, position)
        return [base] * _is_tensor(base)

    def _read_lanes(self, fallback: Expr, walk: Walk) -> list[Expr]:
        result, element = Staging(self.type), element_reader(fallback)

        def move(at: Sequence[Index], position: Sequence[Index], _: Sequence[Expr]) -> list[Expr]:
            result.write(_get(self.base, position), *at)
            return []

        def skip(at: Sequence[Index]) -> None:
            result.write(element(*at[len(at) - len(layout(fallback.type).shape) :]), *at)

        self._each_lane(walk, [], move, skip)
        return [result.contents()]

    def _write_lanes(self, vector: Expr, walk: Walk) -> list[Expr]:
        element = element_reader(vector)

        def move(at: Sequence[Index], position: Sequence[Index], old: Sequence[Expr]) -> list[Expr]:
            return [_put(element(*at), old[0] if old else self.base, position)][: len(old)]

        return self._each_lane(walk, [self.base] * _is_tensor(self.base), move, lambda at: None)

    def _each_lane(
        self,
        walk: Walk,
        tensors: list[Expr],
        move: Callable[..., list[Expr]],
        skip: Callable[[Sequence[Index]], None],
    ) -> list[Expr]:
        """Emits loops that move or skip each lane. They carry the tensor that is written, if any.

        A packed access also carries how many lanes of the row have been on.
        """
        masks = [(element_reader(mask), len(layout(mask.type).shape)) for mask in self.masks]
        rooms = {axis: self._room(axis) for axis in self.clipped}
        offset = None if self.offsets is None else element_reader(self.offsets)

        def step(at: Sequence[Index], carried: Sequence[Expr]) -> Sequence[Expr]:
            def when_on() -> list[Expr]:
                if offset is not None:
                    return move(at, self._after(as_signed(offset(*at)).cast(index)), carried)
                if self.is_packed:
                    return [*move(at, self._position([*at[:-1], *carried]), []), carried[0] + 1]
                return move(at, self._position(at), carried)

            if self.is_packed:
                carried = [select(as_expr(at[-1]) == 0, 0, carried[0])]
            on = [mask(*at[:rank]) for mask, rank in masks]
            on += [room > at[axis] for axis, room in rooms.items()]
            return branch(_all(on), when_on, lambda: skip(at) or carried) if on else when_on()

        initial = [const(0, index)] if self.is_packed else tensors
        return list(walk(layout(self.type).shape, initial, step))[: len(tensors)]

    def _after(self, offset: Expr) -> list[Index]:
        """Emits the position that lies `offset` elements after the start, in row-major order."""
        position = list(self.start)
        for axis in reversed(range(1, len(position))):
            i, n = offset + position[axis], _extent(self.base, axis)
            offset, position[axis] = i // n, i % n
        position[0] += offset
        return position


def _along_last_axes(base: SSAValue, indices: Sequence[SSAValue], type: Attribute) -> _Access:
    """Returns the access of a vector whose axes run along the last ones of `base`."""
    (scalars,) = parts(base)
    rank = len(shape_of(scalars.type))
    start = [*exprs(indices), *[0] * (rank - len(indices))]
    return _Access(scalars, start, type, range(rank - len(layout(type).shape), rank))


def _is_core_access(op: Operation) -> bool:
    return all(map(is_core, (*op.operand_types, *op.result_types)))


@lowers_vector("load")
def _load(op: Any) -> Expr:
    if _is_core_access(op):
        return NotImplemented
    zero = const(False, element_type(op.result.type))
    return _along_last_axes(op.base, op.indices, op.result.type).read(zero)


@lowers_vector("store")
def _store(op: Any) -> list[Expr]:
    if _is_core_access(op):
        return NotImplemented
    return _along_last_axes(op.base, op.indices, op.vector.type).write(Expr(op.vector))


@lowers_vector("maskedload", "maskedstore")
def _masked(op: Operation, is_packed: bool = False) -> list[Expr]:
    base, *indices, mask, value = op.operands
    access = _along_last_axes(base, indices, value.type)
    access.masks, access.is_packed = [mask], is_packed
    return [access.read(Expr(value))] if op.results else access.write(Expr(value))


@lowers_vector("expandload", "compressstore")
def _packed(op: Operation) -> list[Expr]:
    return _masked(op, is_packed=True)


def _scattered(op: Any, mask: SSAValue | None) -> _Access:
    verify_mask(mask, layout(op.value.type).shape)
    masks = [op.mask] if mask is None else [op.mask, mask]
    return _Access(Expr(op.base), exprs(op.indices), op.value.type, (), masks, offsets=op.offsets)


@lowers_maskable("gather")
def _gather(op: Any, mask: SSAValue | None) -> Expr:
    return _scattered(op, mask).read(Expr(op.value))


@lowers_vector("scatter")
def _scatter(op: Any) -> list[Expr]:
    return _scattered(op, None).write(Expr(op.value))


def _transfer(op: Any, type: Attribute, mask: SSAValue | None) -> tuple[_Access, list[int]]:
    """Returns a transfer's access in the order of memory, and the vector's axis for each of its."""
    (base,), map, shape = parts(op.source), op.permutation_map.data, layout(type).shape
    along, order = axes_named_by(map), mask_axes(map)
    verify_mask(mask, tuple(shape[axis] for axis in order) or (1,))
    masks = [x for x in (op.mask, mask) if x is not None]
    if not order:  # The mask has an axis that the access lacks.
        masks = [element_reader(x)(0).value for x in masks]
    clipped = [i for i, axis in enumerate(order) if not number(op.in_bounds.data[axis])]
    # In a memref of vectors, the last axes of the vector run along those of an element.
    inner = range(len(op.indices), len(shape_of(base.type)))
    axes = [*(along[axis] or 0 for axis in order), *inner]
    order += range(len(along), len(shape))
    in_memory = VectorType(element_type(type), [shape[axis] for axis in order])
    start = [*exprs(op.indices), *[0] * len(inner)]
    return _Access(base, start, in_memory, axes, masks, clipped), order


@lowers_maskable("transfer_read")
def _transfer_read(op: Any, mask: SSAValue | None) -> Expr:
    access, order = _transfer(op, op.result.type, mask)
    vector = access.read(Expr(op.padding))
    is_in_order = order == list(range(len(layout(op.result.type).shape)))
    return vector if is_in_order else rearranged(vector, op.result.type, order)


@lowers_maskable("transfer_write")
def _transfer_write(op: Any, mask: SSAValue | None) -> list[Expr]:
    (access, order), vector = _transfer(op, op.vector.type, mask), Expr(op.vector)
    if order != sorted(order):
        vector = rearranged(vector, access.type, [order.index(axis) for axis in sorted(order)])
    return access.write(vector)


@lowers_vector("type_cast")
def _type_cast(op: Any) -> Expr:
    """Lowers a cast between memrefs that are held as the same memref of scalars."""
    (buffer,), (wanted,) = parts(op.source), part_types(op.result.type) or [op.result.type]
    if buffer.type != wanted:
        buffer = build_op(memref.CastOp, wanted, buffer)
    return whole(op.result.type, [buffer])
