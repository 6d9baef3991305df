"""Slices of arrays, which share their memory, and assignments to them.

Slices follow Python: a negative bound counts from the end, and a bound past an end stops there.
"""

import operator
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

from xdsl.dialects import memref

from ...dialects import builder
from ...dialects.expr import Expr, emit, emit_assert, maximum, minimum, select
from ...dialects.limits import MAX_EXTENT
from ...dialects.types import element_type, scalar_of
from ...passes.utils import building
from .arrays import Array, Span, allocate
from .conversions import as_element
from .joins import Row
from .promotion import convert, is_constant_number, to_index


def has_slice(given: Any) -> bool:
    """Returns whether a subscript holds a slice or `...`."""
    items = given if isinstance(given, tuple) else (given,)
    return any(isinstance(x, slice) or x is Ellipsis for x in items)


def _resolve(part: slice, extent: Expr) -> Span:
    """Emits the span that a slice takes of an axis, as `slice.indices` would compute it."""
    if not (part.step is None or is_constant_number(part.step)):
        raise TypeError("the step of a slice must be a constant")
    if (step := 1 if part.step is None else operator.index(part.step)) == 0:
        raise ValueError("the step of a slice must not be zero")
    low, high = (to_index(0), extent) if step > 0 else (to_index(-1), extent - 1)

    def bound(given: Any, default: Expr) -> Expr:
        if given is None:
            return default
        i = to_index(max(-MAX_EXTENT - 1, min(MAX_EXTENT, given)) if type(given) is int else given)
        return minimum(maximum(select(i < 0, i + extent, i), low), high)

    first = bound(part.start, low if step > 0 else high)
    last = bound(part.stop, high if step > 0 else low)
    distance = maximum(last - first if step > 0 else first - last, 0)
    count = distance if abs(step) == 1 else (distance + (abs(step) - 1)) // abs(step)
    return Span(first if step > 0 else maximum(first, 0), count, step)


def sliced(array: Array, given: Any) -> Array:
    """Emits the view that a subscript of slices, indices and `...` takes of an array."""
    items = list(given) if isinstance(given, tuple) else [given]
    if sum(x is Ellipsis for x in items) > 1:
        raise TypeError("an index can have only one `...`")
    at = next((i for i, x in enumerate(items) if x is Ellipsis), len(items))
    before, after = items[:at], items[at + 1 :]
    if (missing := array.ndim - len(before) - len(after)) < 0:
        raise TypeError(f"this array has {array.ndim} axes, but {array.ndim - missing} are indexed")
    parts = zip([*before, *repeat(slice(None), missing), *after], array.shape, strict=True)
    return array.view(
        [_resolve(x, to_index(n)) if isinstance(x, slice) else to_index(x) for x, n in parts]
    )


def for_each_index(shape: Sequence[Any], body: Callable[[Sequence[Expr]], None]) -> None:
    """Emits a nest of loops over a shape whose extents are ints of any type."""
    building.each_index([int(n) if is_constant_number(n) else to_index(n) for n in shape], body)


def copy_of(array: Array) -> Array:
    """Emits a compact copy of an array."""
    copy = allocate(array.shape, element_type(array.buffer.type))
    emit(memref.CopyOp(array.whole(), copy.buffer))
    return copy


def assign(array: Array, value: Any) -> None:
    """Stores a number in each element, or the items of a tuple or an array of the same shape."""
    if isinstance(value, tuple) and array.ndim:
        if len(value) and array.ndim > 1 and not isinstance(value[0], tuple | Array):
            raise TypeError(f"a sequence of numbers cannot fill an array of {array.ndim} axes")
        _require_extent(array.shape[0], len(value))
        for i, item in enumerate(value):
            # NumPy casts the elements of an array, where it would check a lone number.
            if isinstance(value, Row) and not isinstance(item, Row):
                item = convert(item, element_type(array.buffer.type))
            store(array, i, item)
    elif isinstance(value, Array):
        if value.ndim != array.ndim:
            raise TypeError(f"an array of {value.ndim} axes cannot fill one of {array.ndim}")
        for pair in zip(array.shape, value.shape, strict=True):
            _require_extent(*pair)
        _copy_elements(copy_of(value), array)  # The two may overlap.
    else:
        fill(array, value)


def _copy_elements(source: Array, target: Array) -> None:
    """Casts each element of `source` into a target of the same shape."""

    def copy(position: Sequence[Expr]) -> None:
        element = builder.load(source.buffer, *source.indices(position))
        _store_element(target, position, convert(element, element_type(target.buffer.type)))

    for_each_index(target.shape, copy)


def fill(array: Array, value: Any) -> None:
    """Stores a number in each element."""
    element = as_element(value, scalar_of(array.buffer.type))
    for_each_index(array.shape, lambda i: _store_element(array, i, element))


def _require_extent(wanted: Any, given: Any) -> None:
    extents = to_index(given), to_index(wanted)
    emit_assert(
        extents[0] == extents[1], "ValueError", "{} items cannot fill an axis of {}", *extents
    )


def load(array: Array, given: Any) -> Expr | Array:
    """Evaluates `array[given]`."""
    return sliced(array, given) if has_slice(given) else array.load(given)


def store(array: Array, given: Any, value: Any) -> None:
    """Executes `array[given] = value`."""
    if has_slice(given) or (len(given) if isinstance(given, tuple) else 1) < array.ndim:
        assign(sliced(array, given), value)
    else:
        _store_element(array, given, value)


def _store_element(array: Array, given: Any, value: Any) -> None:
    indices = array.indices(given)
    builder.store(as_element(value, scalar_of(array.buffer.type)), array.buffer, *indices)
