"""Moves a vector to or from a memref or a tensor, under masks and up to the end of an axis.

    if every lane is on:  a load for each row
    else:                 loops that copy the lanes that are on to a buffer, and then its rows

Each lane that is on gets its own bounds check, and one that is off touches no memory.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from xdsl.dialects.builtin import TensorType
from xdsl.ir import Attribute, SSAValue

from .....dialects import tir
from .....dialects.builder import Index, as_expr, branch, extent
from .....dialects.expr import Expr, build_op, const, maximum, minimum, select
from .....dialects.tensor_builder import extent_of, with_element_at
from .....dialects.types import element_type, index, layout_of, shape_of, with_lanes
from ....utils.vectors import any_lane, lane, with_lane
from ...raise_to_tir import as_signed
from ..conversion import parts, whole
from .layout import Staging, layout, load_row, store_row
from .recipes import recipe_of
from .shapes import rearranged
from .tabulation import element_reader, in_order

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
class Access:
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
        self, by_rows: Callable[[], list[Expr]], by_lanes: Callable[[bool], list[Expr]]
    ) -> list[Expr]:
        """Goes row by row if that is possible and every lane is on, and otherwise lane by lane."""
        held = layout(self.type)
        if held.is_large or self.offsets is not None:
            return by_lanes(False)
        if held.size > _MAX_SINGLE_ACCESSES and not self._is_contiguous():
            return by_lanes(False)
        limits, masks = self._conditions()
        # The tests of the start let the rows do without bounds checks.
        all_on = [as_expr(self.start[self.axes[axis]]) >= 0 for axis in self.clipped]
        all_on += [limit >= held.shape[axis] for axis, limit in limits]
        for mask in masks:
            on = _all(parts(mask))
            all_on.append(on if on.lanes is None else ~any_lane(~on))
        return branch(_all(all_on), by_rows, lambda: by_lanes(True)) if all_on else by_rows()

    def _conditions(self) -> tuple[list[tuple[int, Expr]], list[SSAValue]]:
        """Returns pairs of an axis and a limit from which lanes are off, and the other masks."""
        limits, masks = list[tuple[int, Expr]](), list[SSAValue]()
        for axis in self.clipped:
            along = self.axes[axis]
            # A start far below 0 would make the difference wrap, and so turn every lane off.
            start = maximum(as_expr(self.start[along]), -layout(self.type).shape[axis])
            limits.append((axis, _extent(self.base, along) - start))
        for mask in self.masks:
            if (recipe := recipe_of(mask)) is not None and recipe.is_box and shape_of(mask.type):
                limits += enumerate(limit.cast(index) for limit in recipe.operands)
            else:
                masks.append(mask)
        return limits, masks

    def _is_contiguous(self) -> bool:
        """Returns whether the lanes of a row lie side by side."""
        if (axis := layout(self.type).axis) is None:
            return True
        is_last = self.axes[axis] == len(self.start) - 1
        return is_last and (_is_tensor(self.base) or layout_of(self.base.type).strides[-1] == 1)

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

    def _read_lanes(self, fallback: Expr, is_cold: bool) -> list[Expr]:
        result, held = Staging(self.type), layout(self.type)

        def move(at: Sequence[Index], position: Sequence[Index], _: Sequence[Expr]) -> list[Expr]:
            result.write(_get(self.base, position), *at)
            return []

        if self.masks or self.clipped:
            trailing = range(len(held.shape) - len(layout(fallback.type).shape), len(held.shape))
            if held.is_large:
                source = element_reader(fallback)
                first = trailing.start
                in_order(held.shape, [], lambda at, _: result.write(source(*at[first:]), *at) or [])
            else:
                result.fill(rearranged(fallback, self.type, trailing))
        self._each_lane([], move, is_cold)
        return [result.contents()]

    def _write_lanes(self, vector: Expr, is_cold: bool) -> list[Expr]:
        element = element_reader(vector)

        def move(at: Sequence[Index], position: Sequence[Index], old: Sequence[Expr]) -> list[Expr]:
            return [_put(element(*at), old[0] if old else self.base, position)][: len(old)]

        return self._each_lane([self.base] * _is_tensor(self.base), move, is_cold)

    def _each_lane(
        self, tensors: list[Expr], move: Callable[..., list[Expr]], is_cold: bool
    ) -> list[Expr]:
        """Emits loops that move each lane that is on, and carry the tensor that is written, if any.

        Those of a packed access carry how many lanes of the row have been on.
        """
        (limits, masks), extents = self._conditions(), list[Index](layout(self.type).shape)
        for axis, limit in limits:
            extents[axis] = minimum(limit, extents[axis])
        readers = [(element_reader(mask), len(layout(mask.type).shape)) for mask in masks]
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
            on = [mask(*at[:rank]) for mask, rank in readers]
            return branch(_all(on), when_on, lambda: carried) if on else when_on()

        initial = [const(0, index)] if self.is_packed else tensors
        return list(in_order(extents, initial, step, is_cold))[: len(tensors)]

    def _after(self, offset: Expr) -> list[Index]:
        """Emits the position that lies `offset` elements after the start, in row-major order."""
        position = list(self.start)
        for axis in reversed(range(1, len(position))):
            i, n = offset + position[axis], _extent(self.base, axis)
            offset, position[axis] = i // n, i % n
        position[0] += offset
        return position
