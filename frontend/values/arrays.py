"""Arrays as a kernel sees them: memrefs, with NumPy's attributes and views."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

from xdsl.dialects import memref, vector
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, StridedLayoutAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, SSAValue

from ...dialects.builder import extent, load, values_of
from ...dialects.expr import Expr, build_op, emit
from ...dialects.literals import numpy_dtype
from ...dialects.types import (
    element_type,
    is_scalar,
    is_strided,
    layout_of,
    scalar_of,
    shape_of,
    with_lanes,
)
from ...passes.utils.buffers import check_index
from ...passes.utils.marks import CHECKED
from .operators import OPERATORS
from .promotion import Weak, convert, is_constant_number, to_index


class Span(NamedTuple):
    """The elements that a slice takes along one axis: `length` of them, `step` apart."""

    first: Expr
    length: Expr
    step: int


@dataclass(frozen=True, eq=False)
class Array:
    """A buffer, or the part of one that its first indices select, as in `m[i]`.

    Those indices wait in `prefix`, so that `m[i][j]` is one load, with no view in between.
    """

    buffer: SSAValue
    prefix: tuple[Expr, ...] = ()

    @property
    def ndim(self) -> int:
        return len(shape_of(self.buffer.type)) - len(self.prefix)

    @property
    def shape(self) -> tuple[Any, ...]:
        """The extents. Each is an int if it is static, and otherwise a run-time Python int."""
        axes = list(enumerate(shape_of(self.buffer.type)))[len(self.prefix) :]
        return tuple(Weak(extent(self.buffer, i).value) if n is None else n for i, n in axes)

    @property
    def size(self) -> Any:
        shape = self.shape
        if all(map(is_constant_number, shape)):
            return math.prod(shape)
        return reduce(OPERATORS[operator.mul].emit, shape)

    @property
    def dtype(self) -> Any:
        return numpy_dtype(scalar_of(self.buffer.type))

    @property
    def type(self) -> Attribute:
        """The type of the memref that `whole` returns."""
        if not self.prefix:
            return self.buffer.type
        strides = layout_of(self.buffer.type).strides[len(self.prefix) :]
        return strided_type(self.buffer.type, strides)

    def whole(self) -> SSAValue:
        """Returns a memref of just this array's elements, emitting a view if there is a prefix."""
        if not self.prefix:
            return self.buffer
        return self.view([Span(to_index(0), to_index(n), 1) for n in self.shape]).buffer

    def view(self, axes: Sequence[Expr | Span]) -> "Array":
        """Emits a view. Each axis is given a span inside it, or an index that drops the axis."""
        parts = [*self.prefix, *axes]
        if not parts:
            return self
        for axis, part in enumerate(parts):
            if not isinstance(part, Span):
                check_index(self.buffer, axis, part)
        pairs = zip(parts, layout_of(self.buffer.type).strides, strict=True)
        strides = [
            None if stride is None else stride * x.step
            for x, stride in pairs
            if isinstance(x, Span)
        ]
        subview = memref.SubviewOp.get(
            self.buffer,
            [(x.first if isinstance(x, Span) else x).value for x in parts],
            [x.length.value if isinstance(x, Span) else 1 for x in parts],
            [x.step if isinstance(x, Span) else 1 for x in parts],
            strided_type(self.buffer.type, strides),
        )
        subview.attributes[CHECKED] = UnitAttr()
        return Array(emit(subview)[0])

    def indices(self, given: Any, complete: bool = True) -> list[Expr]:
        """Returns the buffer's indices for the subscript `given`.

        Unless they must be `complete`, the subscript may leave out the last axes.
        """
        given = given if isinstance(given, tuple | list) else (given,)
        if len(given) > self.ndim or (complete and len(given) < self.ndim):
            raise TypeError(f"this array has {self.ndim} axes, but {len(given)} are indexed")
        return [*self.prefix, *map(to_index, given)]

    def load(self, given: Any) -> "Expr | Array":
        """Loads an element, or returns a subarray if the subscript leaves out some axes."""
        indices = self.indices(given, complete=False)
        if len(indices) < len(shape_of(self.buffer.type)):
            return Array(self.buffer, tuple(indices))
        return load(self.buffer, *indices)

    def load_lanes(self, given: Any, lanes: int) -> Expr:
        """Loads a vector of consecutive elements along the last axis."""
        type = with_lanes(element_type(self.buffer.type), lanes)
        return build_op(vector.LoadOp, type, Expr(self.buffer), *self.indices(given))

    def store_lanes(self, given: Any, value: Expr) -> None:
        """Stores a vector in consecutive elements along the last axis."""
        stored = convert(value, with_lanes(element_type(self.buffer.type), value.lanes or 1))
        indices = values_of(self.indices(given))
        emit(vector.StoreOp.create(operands=[stored.value, self.buffer, *indices]))


def buffer_type(shape: Sequence[Any], element: Attribute, scope: str = "") -> MemRefType:
    """Returns the type of a compact buffer. Extents that are not constants become dynamic."""
    if not is_scalar(element):
        raise TypeError(f"an array holds bools, ints or floats, not {element}")
    if any(is_constant_number(n) and operator.index(n) < 0 for n in shape):
        raise ValueError(f"an array cannot have the shape {tuple(shape)}")
    extents = [int(n) if is_constant_number(n) else DYNAMIC_INDEX for n in shape]
    if scope:
        return MemRefType(element, extents, memory_space=StringAttr(scope))
    return MemRefType(element, extents)


def strided_type(like: Attribute, strides: Sequence[int | None]) -> MemRefType:
    """Returns the type of any view with these strides into a buffer of the type `like`."""
    assert isinstance(like, MemRefType)
    layout = StridedLayoutAttr(strides, None)
    return MemRefType(element_type(like), [DYNAMIC_INDEX] * len(strides), layout, like.memory_space)


def common_buffer_type(a: Attribute, b: Attribute) -> Attribute | None:
    """Returns the type that two memrefs can both be cast to, or None if there is none."""
    if not (isinstance(a, MemRefType) and isinstance(b, MemRefType)):
        return None
    if len({(x.element_type, x.get_num_dims(), x.memory_space) for x in (a, b)}) > 1:
        return None
    if is_strided(a) or is_strided(b):
        pairs = zip(layout_of(a).strides, layout_of(b).strides, strict=True)
        return strided_type(a, [m if m == n else None for m, n in pairs])
    return MemRefType(
        a.element_type, [DYNAMIC_INDEX] * a.get_num_dims(), memory_space=a.memory_space
    )


def allocate(shape: Sequence[Any], element: Attribute, scope: str = "") -> Array:
    """Emits a zeroed array, which is freed when nothing can use it any more."""
    type = buffer_type(shape, element, scope)
    sizes = [to_index(n) for n in shape if not is_constant_number(n)]
    op = memref.AllocOp if scope or sizes else memref.AllocaOp
    return Array(emit(op.build(operands=[[n.value for n in sizes], []], result_types=[type]))[0])
