"""Loads and stores, with the differences that a kernel is allowed."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import floats
from .arithmetic import Arithmetic
from .record import Allowed, Excuse, Record
from .values import Failed, Joined, first_failed, fits, unwrap


class Indexed:
    """Stands for the container in `container[index]`."""

    def __init__(self, site: int, container: Any, arithmetic: Arithmetic, record: Record):
        self._site, self._container = site, container
        self._arithmetic, self._record = arithmetic, record

    def _index(self, given: Any) -> Any:
        """The index as Python takes it, or the failure among its parts."""
        parts = []
        for x in given if isinstance(given, tuple) else [given]:
            if x is Ellipsis:
                parts.append(x)
                continue
            bounds = (x.start, x.stop, x.step) if isinstance(x, slice) else (x,)
            if failed := first_failed((self._container, *bounds)):
                return failed
            bounds = [self._arithmetic.read(n) for n in unwrap(bounds, self._record)]
            if isinstance(x, slice):
                parts.append(slice(*bounds))
                continue
            if bounds[0] < 0:
                self._record.excuse(IndexError, Excuse.NEGATIVE_INDEX)
            elif bounds[0] >= 2**63:  # NumPy raises either, by the index's type.
                self._record.excuse(IndexError, Excuse.WIDE_INT)
            parts += bounds
        return tuple(parts) if isinstance(given, tuple) else parts[0]

    def __getitem__(self, given: Any) -> Any:
        if isinstance(index := self._index(given), Failed):
            return index
        try:
            item = self._container[index]
        except (IndexError, OverflowError, TypeError) as error:
            return self._arithmetic.failed(error)
        if isinstance(item, np.floating):
            self._arithmetic.sums.loaded(self._container, index, item)
        return self._arithmetic.read(item)

    def __setitem__(self, given: Any, value: Any) -> None:
        index = self._index(given)
        items = value if isinstance(value, tuple) else [value]
        if failed := first_failed((index, *map(self._arithmetic.read, items))):
            self._record.must_raise(failed.error)
            if not isinstance(index, Failed):
                self[given]  # A kernel may check the index first.
            return
        try:
            self._store(index, value)
        except (IndexError, OverflowError, ValueError, TypeError) as error:
            self._record.must_raise(self._arithmetic.failed(error).error)
            if isinstance(error, IndexError):  # A kernel may check the value first.
                Indexed(self._site, np.zeros(1, self._container.dtype), *self._shared)[0] = items[0]

    @property
    def _shared(self) -> tuple[Arithmetic, Record]:
        return self._arithmetic, self._record

    def _store(self, index: Any, value: Any) -> None:
        array, target = self._container, self._container[index]
        if isinstance(value, np.ndarray | tuple) and np.shape(value) != target.shape:
            self._record.excuse(ValueError, Excuse.BROADCAST)
        if isinstance(value, np.ndarray):
            value = self._without_overlap(target, value)
        if array.dtype.kind not in "iu":
            array[index] = unwrap(value, self._record)
            if isinstance(target, np.floating):
                self._arithmetic.sums.stored(array, index, value)
            return
        for x in value if isinstance(value, tuple) else [value]:
            if not isinstance(x, Joined) or fits(x.value, array.dtype):
                continue
            if self._record.differs(Allowed.EXACT_INT, self._site, x.is_certain or not x.fits):
                raise OverflowError(f"{x.value} does not fit {array.dtype}")
        value = unwrap(value, self._record)
        defined = self._saturated(value, array.dtype)
        array[index] = value  # NumPy raises for some of the floats that are out of range.
        if defined is not None:
            self._record.differences.add(Allowed.SATURATED)
            array[index] = defined

    def _without_overlap(self, target: np.ndarray, value: np.ndarray) -> np.ndarray:
        """NumPy means to read all of `value` first, but does not for vectors of unlike strides."""
        if np.shares_memory(target, value) and target.ndim == 1 and target.strides != value.strides:
            self._record.differences.add(Allowed.OVERLAP)
        if _overlaps_itself(target):
            self._record.unspecified = Allowed.OVERLAP
        return value.copy()

    def _saturated(self, value: Any, dtype: np.dtype) -> Any:
        """The value with its NumPy floats saturated, or None if none is out of range."""

        def is_undefined(x: Any) -> bool:
            return isinstance(x, np.floating) and floats.is_outside(x, dtype)

        def defined(x: Any) -> Any:
            return floats.saturated(x, dtype) if is_undefined(x) else x

        if isinstance(value, np.ndarray):
            if value.dtype.kind != "f" or not any(map(is_undefined, value.flat)):
                return None
            ints = [floats.saturated(x, dtype) for x in value.flat]
            return np.array(ints, dtype).reshape(value.shape)
        if isinstance(value, tuple):
            return tuple(map(defined, value)) if any(map(is_undefined, value)) else None
        return defined(value) if is_undefined(value) else None


def _overlaps_itself(array: np.ndarray) -> bool:
    return len({np.dot(index, array.strides) for index in np.ndindex(array.shape)}) < array.size


class Updated:
    """Stands for the container in `container[index] += value`. It is assigned a function that
    gives the value, since Python loads the element first."""

    def __init__(self, container: Indexed, combine: Callable[[Any, Any], Any]):
        self._container, self._combine = container, combine

    def __setitem__(self, index: Any, value: Callable[[], Any]) -> None:
        self._container[index] = self._combine(self._container[index], value())
