"""The two kinds of value that the model has beyond Python's own."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .record import Record


@dataclass(frozen=True)
class Failed:
    """The value of an operation that raised. The error is certain only once the value is used."""

    error: Exception

    def __iter__(self):
        raise self.error


@dataclass(frozen=True)
class Joined:
    """An int that is a Python int on one path and a NumPy int on another, or comes from one."""

    value: int
    type: type
    """The type that it has in CPython, on this path. The value need not fit it."""
    is_certain: bool
    """Whether runs have taken both paths. Otherwise the compiler may know that one is dead."""

    @property
    def fits(self) -> bool:
        return self.type is int or fits(self.value, self.type)

    def number(self) -> Any:
        return self.type(self.value) if self.fits else self.value


def fits(value: int, dtype: Any) -> bool:
    limits = np.iinfo(dtype)
    return limits.min <= value <= limits.max


def is_float(x: Any) -> bool:
    return isinstance(x, float | np.floating)


def first_failed(values: Any) -> Failed | None:
    for x in values:
        if isinstance(x, Failed):
            return x
    return None


def unwrap(x: Any, record: Record) -> Any:
    """Uses a value, and gives the Python object that it stands for."""
    match x:
        case Joined():
            return x.number()
        case Failed():
            record.must_raise(x.error)
            return None
        case tuple():
            return tuple(unwrap(item, record) for item in x)
        case _:
            return x
