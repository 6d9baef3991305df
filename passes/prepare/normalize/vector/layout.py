"""A vector of any shape is held as its *rows*, or as a tensor if it is too large for registers.

    vector<4x8xf32>     =>   four of vector<8xf32>
    vector<4x8x1xf32>   =>   the same, since a row lies along the last axis that is longer than 1
    vector<f32>         =>   f32
    vector<64x64xf32>   =>   tensor<64x64xf32>

A loop that carries a tile so carries each of its rows, and LLVM keeps those in registers.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeVar

from xdsl.dialects.builtin import TensorType, VectorType
from xdsl.ir import Attribute, Operation

from .....dialects import tir
from .....dialects.builder import Index, load, store
from .....dialects.expr import Expr, build_op
from .....dialects.limits import MAX_LANES
from .....dialects.types import element_type, is_scalar, is_tensor, is_vector, with_lanes
from .....support.memo import cached_by_identity
from ....utils.building import scratch
from ....utils.vectors import load_lanes, store_lanes
from ..conversion import converts_type, is_converted, parts, whole
from ..table import Lowering, any_type, is_core, lowers

MAX_ROWS = 64
"""The most rows that are held apart. Each op on them is emitted once for each."""

L = TypeVar("L", bound=Lowering)


class Layout(NamedTuple):
    """How a vector is cut into rows. A scalar counts as a vector of no axes."""

    shape: tuple[int, ...]
    element: Attribute
    axis: int | None
    """The axis along which the rows lie, or None if the only row is a scalar."""

    @property
    def lanes(self) -> int | None:
        return None if self.axis is None else self.shape[self.axis]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def rows(self) -> int:
        return self.size // (self.lanes or 1)

    @property
    def row_type(self) -> Attribute:
        return with_lanes(self.element, self.lanes)

    @property
    def is_large(self) -> bool:
        """Whether it is held as a tensor. If not, a shuffle can join any of its rows."""
        joined = 1 << (self.rows - 1).bit_length()
        return self.rows > MAX_ROWS or joined * (self.lanes or 1) > MAX_LANES

    def positions(self) -> Iterator[tuple[int, ...]]:
        """Yields the position of each element, in row-major order."""
        return product(*map(range, self.shape))

    def row_starts(self) -> Iterator[tuple[int, ...]]:
        """Yields the position of the first element of each row."""
        return product(*(range(1 if a == self.axis else n) for a, n in enumerate(self.shape)))


@cached_by_identity
def layout(type: Attribute) -> Layout:
    """Returns the layout of a vector or a scalar."""
    shape = type.get_shape() if isinstance(type, VectorType) else ()
    long_axes = [axis for axis, n in enumerate(shape) if n > 1 or is_vector(type)]
    return Layout(shape, element_type(type), max(long_axes, default=None))


@converts_type(VectorType)
def _parts(type: VectorType[Attribute]) -> list[Attribute] | None:
    held = layout(type)
    if (
        type.get_num_scalable_dims()
        or not is_scalar(held.element)
        or min(held.shape, default=1) < 1
    ):
        return None
    return [TensorType(held.element, held.shape)] if held.is_large else [held.row_type] * held.rows


def is_converted_vector(type: Attribute) -> bool:
    """Returns whether `type` is a vector that can run, but not as it is."""
    return isinstance(type, VectorType) and is_converted(type)


def can_lower(op: Operation) -> bool:
    """Returns whether all the types of an op can run. `check-runnable` reports any other."""
    types = (*op.operand_types, *op.result_types)
    return all(is_core(type) or is_converted(type) or is_tensor(type) for type in types)


def lowers_vector(*names: str) -> Callable[[L], L]:
    """Registers a lowering for ops of `vector`, on vectors of every shape."""

    def register(lowering: L) -> L:
        def guarded(op: Operation) -> Any:
            return lowering(op) if can_lower(op) else NotImplemented

        lowers(*(f"vector.{name}" for name in names), on=any_type)(guarded)
        return lowering

    return register


def load_row(buffer: Expr, position: Sequence[Index], lanes: int | None) -> Expr:
    """Emits a load of lanes along the last axis, or of a scalar if `lanes` is None."""
    return load(buffer, *position) if lanes is None else load_lanes(buffer.value, position, lanes)


def store_row(row: Expr, buffer: Expr, position: Sequence[Index]) -> None:
    """Emits a store of a scalar, or of lanes along the last axis."""
    if row.lanes is None:
        store(row, buffer, *position)
    else:
        store_lanes(row, buffer.value, position)


class Staging:
    """A buffer with room for one vector, through which loops read or write its elements."""

    def __init__(self, type: Attribute):
        self._type, self._held = type, layout(type)
        held = self._held
        # The axes after that of the rows are left out, so that rows lie along the last one.
        self._rank = len(held.shape) if held.is_large else 0 if held.axis is None else held.axis + 1
        self._buffer = Expr(scratch(held.element, held.shape[: self._rank], not held.is_large))

    def read(self, *at: Index) -> Expr:
        return load(self._buffer, *at[: self._rank])

    def write(self, x: Expr, *at: Index) -> None:
        store(x, self._buffer, *at[: self._rank])

    def fill(self, vector: Expr) -> None:
        """Emits stores of a vector that is held in rows."""
        for row, at in zip(parts(vector), self._held.row_starts(), strict=True):
            store_row(row, self._buffer, at[: self._rank])

    def contents(self) -> Expr:
        """Emits the vector that the buffer holds."""
        held, buffer = self._held, self._buffer
        if held.is_large:
            tensor = build_op(tir.ToTensorOp, TensorType(held.element, held.shape), buffer)
            return whole(self._type, [tensor])
        rows = [load_row(buffer, at[: self._rank], held.lanes) for at in held.row_starts()]
        return whole(self._type, rows)
