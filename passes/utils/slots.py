"""Stores scalars, vectors and handles in buffers, through one interface."""

from collections.abc import Callable

from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute, SSAValue

from ...dialects import tir
from ...dialects.builder import Index, load, store
from ...dialects.expr import Expr, build_op
from ...dialects.types import element_type, handle, lanes_of
from .vectors import load_lanes, store_lanes

Allocate = Callable[[Attribute, list[Index]], SSAValue]
"""Emits a buffer, given its element type and its shape."""


class Slots:
    """A buffer of `count` values of any one type. Indexing it emits a load or a store."""

    def __init__(self, type: Attribute, count: Index, allocate: Allocate):
        self._type, self._lanes = type, lanes_of(type)
        element = i64 if type == handle else element_type(type)
        self._buffer = allocate(element, [self._start(count)])

    def _start(self, i: Index) -> Index:
        return i if self._lanes is None else i * self._lanes

    def __getitem__(self, i: Index) -> Expr:
        if self._lanes is not None:
            return load_lanes(self._buffer, [self._start(i)], self._lanes)
        x = load(self._buffer, i)
        return build_op(tir.ReinterpretOp, handle, x) if self._type == handle else x

    def __setitem__(self, i: Index, x: Expr) -> None:
        if self._lanes is not None:
            store_lanes(x, self._buffer, [self._start(i)])
        else:
            store(build_op(tir.ReinterpretOp, i64, x) if x.type == handle else x, self._buffer, i)
