"""Makes code from a formula for each element of a vector, so that each op is stated once.

    plan = plan_for(op)
    source = plan.reader(op.source)
    return plan.tabulate(lambda i, j: source(j, i))

An `Unrolled` plan evaluates the formula once for each row. Coordinates are then known: an int, or
along the row an array of them, so that a read becomes a shuffle. A `Looped` plan evaluates it once,
inside loops, and coordinates are their counters. It serves where unrolling would take too long to
compile, and leaves the vectorising to the loop passes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from xdsl.dialects.builtin import (
    BytesAttr,
    DenseIntOrFPElementsAttr,
    TensorType,
    VectorType,
    i1,
)
from xdsl.ir import Attribute, Operation, SSAValue

from .....dialects import literals, tir
from .....dialects.builder import Index, as_expr, branch, loop
from .....dialects.expr import Expr, const, emit, select
from .....dialects.tensor_builder import compute, element_at
from .....dialects.types import index, scalar_of
from ....utils.building import owner_of
from ....utils.marks import mark_finished
from ....utils.tensors import read
from ....utils.vectors import concatenate, lane, numbers, permute
from ..conversion import parts, whole
from ..elementwise import constant_tensor
from .layout import Staging, layout

MAX_UNROLLED = 512
"""The most steps, each on one row, that one op is unrolled to."""

_MAX_INDEXED_LANES = 64
"""The most lanes that a loop picks straight from a vector. LLVM may spill it for each pick."""

Coordinate = Any
"""An int, an array of ints or an `Expr`. Python's arithmetic and comparisons work on each."""

Formula = Callable[..., Expr]
"""A function from a coordinate for each axis to the element there."""

Step = Callable[[Sequence[Coordinate], Sequence[Expr]], Sequence[Expr]]
"""A function from a position, and the values that are carried to it, to the next such values."""


def constant(type: Attribute, data: bytes) -> Expr:
    """Emits the vector whose elements, in row-major order, have these bytes."""
    held = layout(type)
    element: Any = held.element
    if held.is_large:
        value = DenseIntOrFPElementsAttr(TensorType(element, held.shape), BytesAttr(data))
        return whole(type, [constant_tensor(value)])
    lanes = held.lanes or 1

    @cache
    def row(chunk: bytes) -> Expr:
        attribute = DenseIntOrFPElementsAttr(VectorType(element, [lanes]), BytesAttr(chunk))
        values: Any = literals.value_of(attribute)
        return Expr(emit(tir.ConstantOp.of(values if held.lanes else values[0], held.row_type))[0])

    size = lanes * scalar_of(element).size
    return whole(type, [row(data[i : i + size]) for i in range(0, len(data), size)])


def linear(position: Sequence[Coordinate], shape: Sequence[int]) -> Coordinate:
    """Returns how many elements precede a position, in row-major order."""
    offset = position[0] if position else 0
    for i, n in zip(position[1:], shape[1:], strict=True):
        offset = offset * n + i
    return offset


def position_at(offset: Coordinate, shape: Sequence[int]) -> list[Coordinate]:
    """Returns the position that so many elements precede. It is the inverse of `linear`."""
    position: list[Coordinate] = []
    for n in reversed(shape[1:]):
        position.insert(0, 0 if n == 1 else offset % n)
        offset = offset if n == 1 else offset // n
    return [offset, *position][: len(shape)]


def in_order(
    extents: Sequence[Index], initial: Sequence[Expr], step: Step, is_cold: bool = False
) -> Sequence[Expr]:
    """Emits loops that take a step at each position, in row-major order.

    Loops that are cold are left unoptimised, which saves time in compiling.
    """

    def nest(at: list[Coordinate], carried: Sequence[Expr]) -> Sequence[Expr]:
        def body(i: Expr, *values: Expr) -> Sequence[Expr]:
            if is_cold:
                mark_finished(owner_of(i))
            return nest([*at, i], values)

        if len(at) == len(extents):
            return step(at, carried)
        if isinstance(n := extents[len(at)], int) and n == 1:
            return nest([*at, 0], carried)
        return loop(0, n, 1, carried, body)

    return nest([], initial)


def element_reader(x: Expr | SSAValue, is_guarded: bool = False) -> Formula:
    """Returns a function that emits one element of a vector, at a position that must exist.

    If the position is guarded, so that it exists only by a test, the read must stay behind that.
    """
    held, (first, *_) = layout(x.type), parts(x)
    if held.is_large:
        return lambda *at: (element_at if is_guarded else read)(first, at)
    if (axis := held.axis) is None:
        return lambda *at: first
    if held.rows == 1 and held.size <= _MAX_INDEXED_LANES:
        return lambda *at: lane(first, at[axis])
    staging = Staging(x.type)
    staging.fill(x if isinstance(x, Expr) else Expr(x))
    return staging.read


class Plan(ABC):
    """A way to make a vector, or a scalar, of one type."""

    def __init__(self, type: Attribute):
        self.type, self.held = type, layout(type)

    @property
    def lanes(self) -> int | None:
        """The lanes of each value in a formula, or None if those are scalars."""
        return None

    @abstractmethod
    def tabulate(self, formula: Formula) -> Expr:
        """Emits the vector whose elements the formula gives."""

    @abstractmethod
    def reader(self, x: Expr | SSAValue, is_guarded: bool = False) -> Formula:
        """Returns the formula for the elements of a vector or a scalar, to use in another."""

    @abstractmethod
    def number(self, i: Coordinate, type: Attribute = index) -> Expr:
        """Emits a coordinate as a value of an int type."""

    @abstractmethod
    def table(self, entries: Sequence[int]) -> Callable[[Coordinate], Coordinate]:
        """Returns a function that looks a coordinate up among `entries`."""

    @abstractmethod
    def fold(self, extents: Sequence[int], initial: Sequence[Expr], step: Step) -> Sequence[Expr]:
        """Takes a step at each position, in row-major order, and returns the last values."""

    def choose(self, cond: Any, then: Callable[[], Expr], otherwise: Callable[[], Expr]) -> Expr:
        """Emits one of two elements, by a condition on coordinates.

        Where an arm is not chosen, a reader that `is_guarded` may be out of bounds in it.
        """
        if isinstance(cond, Expr):
            return branch(cond, then, otherwise)
        if np.all(cond) or not np.any(cond):
            return then() if np.all(cond) else otherwise()
        return select(numbers(cond.tolist(), i1), then(), otherwise())


class Unrolled(Plan):
    """Emits each row by itself. Every value in a formula has the lanes of a row of the result."""

    def __init__(self, type: Attribute):
        super().__init__(type)
        self._numbers: dict[tuple[tuple[int, ...], Attribute], Expr] = {}

    @property
    def lanes(self) -> int | None:
        return self.held.lanes

    def tabulate(self, formula: Formula) -> Expr:
        axis, along = self.held.axis, np.arange(self.held.lanes or 1)
        starts = self.held.row_starts()
        rows = [formula(*(along if a == axis else i for a, i in enumerate(at))) for at in starts]
        return whole(self.type, rows)

    def reader(self, x: Expr | SSAValue, is_guarded: bool = False) -> Formula:
        held, rows, lanes = layout(x.type), parts(x), self.held.lanes
        length = held.lanes or 1

        @cache
        def joined(chosen: tuple[int, ...]) -> Expr:
            padding = (1 << (len(chosen) - 1).bit_length()) - len(chosen)
            return concatenate([rows[r] for r in chosen + chosen[-1:] * padding])

        @cache
        def gather(offsets: tuple[int, ...]) -> Expr:
            if len(set(offsets)) == 1:
                r, i = divmod(offsets[0], length)
                return (rows[r] if held.lanes is None else lane(rows[r], i)).broadcast(lanes)
            chosen = tuple(sorted({offset // length for offset in offsets}))
            order = [
                chosen.index(offset // length) * length + offset % length for offset in offsets
            ]
            source = joined(chosen)
            is_identity = order == list(range(source.lanes or 1))
            return source if is_identity else permute(source, numbers(order))

        def element(*at: Coordinate) -> Expr:
            inside = [np.clip(i, 0, n - 1) for i, n in zip(at, held.shape, strict=True)]
            return gather(self._each_lane(linear(inside, held.shape)))

        return element

    def _each_lane(self, i: Coordinate) -> tuple[int, ...]:
        return tuple(np.broadcast_to(i, self.held.lanes or 1).tolist())

    def number(self, i: Coordinate, type: Attribute = index) -> Expr:
        if (key := (values := self._each_lane(i), type)) not in self._numbers:
            self._numbers[key] = numbers(values, type) if self.lanes else const(values[0], type)
        return self._numbers[key]

    def table(self, entries: Sequence[int]) -> Callable[[Coordinate], Coordinate]:
        return np.array(entries).__getitem__

    def fold(self, extents: Sequence[int], initial: Sequence[Expr], step: Step) -> Sequence[Expr]:
        for at in product(*map(range, extents)):
            initial = step(at, initial)
        return initial


class Looped(Plan):
    """Emits loops over the elements. Every value in a formula is a scalar."""

    def tabulate(self, formula: Formula) -> Expr:
        held = self.held
        if held.is_large:
            return whole(self.type, [compute(held.shape, formula)])
        if held.size == 1:
            return whole(self.type, [formula(*[0] * len(held.shape)).broadcast(held.lanes)])
        staging = Staging(self.type)
        in_order(held.shape, [], lambda at, _: staging.write(formula(*at), *at) or [])
        return staging.contents()

    def reader(self, x: Expr | SSAValue, is_guarded: bool = False) -> Formula:
        return element_reader(x, is_guarded)

    def number(self, i: Coordinate, type: Attribute = index) -> Expr:
        return as_expr(i).cast(type)

    def table(self, entries: Sequence[int]) -> Callable[[Coordinate], Coordinate]:
        data = np.array(entries, "<i8").tobytes()
        return element_reader(constant(VectorType(index, [len(entries)]), data))

    def fold(self, extents: Sequence[int], initial: Sequence[Expr], step: Step) -> Sequence[Expr]:
        return in_order(extents, initial, step)


def plan_for(op: Operation, steps: int = 1) -> Plan:
    """Returns the plan for an op's first result, each element of which takes so many steps."""
    return plan_from(op.results[0].type, op.operand_types, steps)


def plan_from(type: Attribute, sources: Sequence[Attribute], steps: int = 1) -> Plan:
    """Returns the plan for a value of `type` that is made from values of other types."""
    is_large = any(layout(each).is_large for each in (type, *sources))
    return Looped(type) if is_large or layout(type).rows * steps > MAX_UNROLLED else Unrolled(type)
