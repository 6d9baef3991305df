"""The state of a program on tensors while it is written: what is in scope, and its shapes."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    DenseIntOrFPElementsAttr,
    MemRefType,
    ModuleOp,
    TensorType,
    UnitAttr,
)
from xdsl.ir import Attribute, SSAValue

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.builder import Index, as_expr, load, reduce, store
from xdsl_tir.dialects.expr import Expr, build_op, const, maximum, minimum
from xdsl_tir.dialects.tensor_builder import compute, element_at, extent_of, extents_of
from xdsl_tir.dialects.types import scalar_of
from xdsl_tir.passes.utils.building import owner_of
from xdsl_tir.passes.utils.marks import CHECKED

SMALL, USABLE, LARGE = 3, 64, 1 << 22
"""Bounds on the size of a float: of an input, of an operand that needs no clamp, and of any."""

MAX_ELEMENTS, MAX_RANK, MAX_DEPTH = 400, 4, 2
LOG_LENGTH = 4
_LARGEST_N = 5


class Size(NamedTuple):
    """The extent plus + scale · n, where n is the program's first argument."""

    plus: int
    scale: int = 0

    def given(self, n: int) -> int:
        return self.plus + self.scale * n

    def more(self, count: int) -> "Size":
        return Size(self.plus + count, self.scale)


Shape = tuple[Size, ...]


class Tensor(NamedTuple):
    """A tensor or a memref, with a bound on the size of its elements."""

    x: Expr
    shape: Shape
    bound: int = LARGE


def volume(shape: Sequence[Size]) -> int:
    """The most elements that a shape may have."""
    return math.prod(size.given(_LARGEST_N) for size in shape)


def type_of(element: Attribute, shape: Shape) -> Attribute:
    return TensorType(element, [DYNAMIC_INDEX if size.scale else size.plus for size in shape])


def buffer_type(tensor: Any) -> Attribute:
    return MemRefType(tensor.element_type, tensor.shape)


@dataclass
class Writer:
    rng: Random
    module: ModuleOp
    element: Attribute
    kinds: dict[Callable[["Writer"], Any], float]
    curiosity: float
    """The chance that a new tensor is recorded in the log."""
    n: Expr
    tensors: list[Tensor] = field(default_factory=list)
    buffers: list[Tensor] = field(default_factory=list)
    counters: list[Expr] = field(default_factory=list)
    callees: list[Any] = field(default_factory=list)
    log: SSAValue | None = None
    """A buffer of checksums, which show a tensor's value without keeping it alive."""
    depth: int = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def statements(self, count: int) -> None:
        """Writes statements. Each may decline, and may return a tensor to bring into scope."""
        for kind in self.rng.choices(list(self.kinds), list(self.kinds.values()), k=count):
            if (made := kind(self)) is not None:
                self.add(made)

    def add(self, t: Tensor) -> None:
        """Brings a tensor into scope, and may record it."""
        self.tensors.append(t)
        if self.chance(self.curiosity):
            self.record(t)

    def record(self, t: Tensor) -> None:
        """Adds a weighted sum of a tensor's elements to the log, if this function has one."""
        if self.log is None:
            return

        def term(*at: Expr) -> Expr:
            weight = sum((i * (axis + 1) for axis, i in enumerate(at)), as_expr(0)) % 3 + 1
            return self.at(t, at) * weight.cast(self.element)

        slot, ranges = self.rng.randrange(LOG_LENGTH), [(0, n) for n in extents_of(t.x)]
        total = reduce("sum", ranges, term) if ranges else term()
        store(load(self.log, slot) + total, self.log, slot)

    @contextmanager
    def scope(self, tensors: Sequence[Tensor] = (), counter: Expr | None = None) -> Iterator[None]:
        outer = self.tensors, self.buffers, self.counters
        self.tensors, self.buffers = [*self.tensors, *tensors], [*self.buffers]
        self.counters = self.counters if counter is None else [*self.counters, counter]
        self.depth += 1
        yield
        self.depth -= 1
        self.tensors, self.buffers, self.counters = outer

    def pick(self, test: Callable[[Tensor], Any] = lambda t: True) -> Any:
        """A tensor that passes a test, or None. It is mostly a recent one, so that others die."""
        fitting = [t for t in self.tensors if test(t)]
        while len(fitting) > 1 and self.chance(0.3):
            fitting.pop()
        return fitting[-1] if fitting else None

    def like(self, t: Tensor) -> Tensor:
        """A tensor of the same shape, which may be the same one."""
        return self.pick(lambda other: other.shape == t.shape) or t

    def new_shape(self, large: bool = False) -> Shape:
        extents = (1, 2, 3, 4, 5, 6, 8, 12, 17) if large else (1, 2, 3, 4, 4, 6, 9)
        while True:
            rank = self.rng.choice((1, 2, 2, 3, 3, 4) if large else (0, 1, 1, 1, 2, 2, 2, 3))
            shape = tuple(
                Size(self.rng.choice((0, 1, 2)), 1)
                if self.chance(0.15)
                else Size(0 if self.chance(0.01) else self.rng.choice(extents))
                for _ in range(rank)
            )
            if volume(shape) <= (MAX_ELEMENTS if large else 60):
                return shape

    def numbers(self, count: int) -> list[Any]:
        kind = float if scalar_of(self.element).is_float else int
        return [kind(self.rng.randint(-SMALL, SMALL)) for _ in range(count)]

    def number(self) -> Expr:
        """A small value, which may differ between iterations."""
        if self.counters and self.chance(0.5):
            return (self.rng.choice(self.counters) % 4).cast(self.element)
        return const(self.rng.choice((-3, -2, -1, 1, 2, 3)), self.element)

    def constant(self, *extents: int) -> Tensor:
        shape = tuple(map(Size, extents))
        type = type_of(self.element, shape)
        value = DenseIntOrFPElementsAttr.from_list(type, self.numbers(math.prod(extents)))
        return Tensor(build_op(tir.TensorConstantOp, type, value=value), shape, SMALL)

    def extent(self, size: Size) -> Index:
        """An extent, which is often asked of some tensor that has it."""
        if not size.scale:
            return size.plus
        if self.chance(0.6) and (t := self.pick(lambda t: size in t.shape)):
            return extent_of(t.x, t.shape.index(size))
        scaled = self.n if size.scale == 1 else self.n * size.scale
        return scaled + size.plus if size.plus else scaled

    def index(self, count: int) -> Expr:
        """An index below `count`, which may be known only at run time."""
        if self.chance(0.15 if self.counters else 0.5):
            return as_expr(self.rng.randrange(count))
        return (self.rng.choice([self.n, *self.counters * 3]) + self.rng.randrange(3)) % count

    def position(self, t: Tensor) -> list[Expr]:
        return [self.index(size.plus) for size in t.shape]

    def condition(self) -> Expr:
        return (self.rng.choice([self.n, *self.counters]) + self.rng.randrange(2)) % 2 == 0

    def vouch(self, x: Expr) -> Expr:
        """Marks most ops as in bounds, as all are."""
        if self.chance(0.9):
            owner_of(x).attributes[CHECKED] = UnitAttr()
        return x

    def at(self, t: Tensor, position: Sequence[Index]) -> Expr:
        """An element, whose size is at most `usable(t)` if it is a float."""
        x = self.vouch(element_at(t.x, position))
        is_exact = t.bound <= USABLE or not x.scalar.is_float
        return x if is_exact else minimum(maximum(x, -USABLE), USABLE)

    def compute(self, shape: Sequence[Size], body: Callable[..., Expr], bound: int) -> Any:
        """A new tensor, or None if it would be too large."""
        if volume(shape) > MAX_ELEMENTS or len(shape) > MAX_RANK:
            return None
        assert bound <= LARGE
        return Tensor(compute([self.extent(size) for size in shape], body), tuple(shape), bound)


def usable(t: Tensor) -> int:
    return min(t.bound, USABLE)


def is_full(t: Tensor) -> bool:
    """Whether a tensor has an element whatever n is."""
    return all(size.plus for size in t.shape)


def replaced(items: Sequence[Any], axis: int, *new: Any) -> tuple[Any, ...]:
    return (*items[:axis], *new, *items[axis + 1 :])
