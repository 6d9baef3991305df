"""Indexes a sequence whose length is known while compiling, with an index that is not.

The items are stored in a small array on the stack, and one is loaded back. A sequence of sequences
is looked up column by column.
"""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from xdsl.ir import Block, SSAValue

from ...dialects import tir
from ...dialects.builder import load, store
from ...dialects.expr import Expr, emit, emit_assert
from ...dialects.limits import MAX_LANES
from ...dialects.tir.constant import constant_value
from ...dialects.types import with_lanes
from .arrays import allocate
from .building import into
from .joins import FrozenList, Row, flatten, form_of, join_named, rebuild
from .promotion import describe, is_constant_number, number_type_of, to_index

_KINDS: dict[type, type[tuple[Any, ...]]] = {
    tuple: tuple,
    list: FrozenList,
    FrozenList: FrozenList,
    np.ndarray: Row,
    Row: Row,
}
"""The class that stands for each kind of sequence once a run-time index has picked it."""

_WRONG_SIZE = f"a run-time index needs an array argument, or 1 to {MAX_LANES} items"


def is_large_table(x: object) -> bool:
    """Returns whether `x` is a NumPy array with too many elements to be compiled in as a table."""
    return isinstance(x, np.ndarray) and x.size > MAX_LANES


def pick(items: Any, i: Any) -> Any:
    """Evaluates `items[i]`. The items are numbers, or sequences of one kind and length."""
    if is_large_table(items):
        raise TypeError(_WRONG_SIZE)
    if type(items) is np.ndarray and isinstance(i, tuple) and len(i) == items.ndim:
        return pick(items.ravel(), _flat_index(items.shape, i))
    if type(items) not in _KINDS and not isinstance(items, range | tuple):
        raise TypeError(f"{describe(items)} cannot take a run-time index")
    if not 1 <= len(items) <= MAX_LANES:
        raise TypeError(_WRONG_SIZE)
    return _pick_item(list(items), i)


def _pick_item(items: list[Any], i: Any) -> Any:
    if not any(type(x) in _KINDS for x in items):
        return _pick_number(items, to_index(i))
    kinds = {(_KINDS.get(type(x)), len(x) if type(x) in _KINDS else 0) for x in items}
    if len(kinds) > 1:
        raise TypeError("a run-time index needs items of one kind and length")
    columns = zip(*items, strict=True)
    return _KINDS[type(items[0])]([pick(column, i) for column in columns])


def _pick_number(items: Sequence[Any], i: Expr) -> Any:
    for item in items:
        number_type_of(item)  # It raises for anything but a number.
    forms = dict.fromkeys(form_of(item, variable=True) for item in items)
    form = reduce(partial(join_named, "an item"), forms)
    if not all(map(is_constant_number, items)):
        parts = zip(*(flatten(item, form) for item in items), strict=True)
        return rebuild(form, (_look_up(part, i) for part in parts))
    with into(Block()):  # These constants are only read, and never placed.
        parts = zip(*[flatten(item, form) for item in items], strict=True)
    return rebuild(form, (_look_up_constant(part, i) for part in parts))


def _look_up(values: Sequence[SSAValue], i: Expr) -> SSAValue:
    table = allocate([len(values)], values[0].type)
    for position, value in enumerate(values):
        store(Expr(value), table.buffer, position)
    return load(table.buffer, i).value


def _look_up_constant(values: Sequence[SSAValue], i: Expr) -> SSAValue:
    """Looks up one of some constants, which a single vector store puts in the table."""
    table, type = allocate([len(values)], values[0].type), values[0].type
    numbers: Any = tuple(map(constant_value, values))
    table.store_lanes(0, Expr(emit(tir.ConstantOp.of(numbers, with_lanes(type, len(values))))[0]))
    return load(table.buffer, i).value


def _flat_index(shape: tuple[int, ...], indices: tuple[Any, ...]) -> Expr:
    """Emits the row-major position of an element, with a bounds check on each axis."""
    flat = to_index(0)
    for axis, (extent, i) in enumerate(zip(shape, map(to_index, indices), strict=True)):
        message = f"index {{}} is out of bounds for axis {axis}, whose extent is {extent}"
        emit_assert((i >= 0) & (i < extent), "IndexError", message, i)
        flat = flat * extent + i
    return flat
