"""What it costs to call a Python kernel, beside the same function under Numba."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .contest import OURS, Absences
from .timing import Call

NUMBA = "numba"

_MILLION = 1_000_000


def add(x, y, out):
    for i in range(len(x)):
        out[i] = x[i] + y[i]


def axpy(a, x, y, n):
    for i in range(n):
        y[i] += a * x[i]


def doubled(x):
    out = np.empty(len(x))
    for i in range(len(x)):
        out[i] = 2 * x[i]
    return out


def element(x, i):
    return x[i]


class Case(NamedTuple):
    function: Callable[..., Any]
    arguments: Callable[[], tuple[Any, ...]]


def _floats(count: int) -> np.ndarray:
    return np.arange(1.0, count + 1)


CASES = {
    "Three arrays of 16": Case(add, lambda: (_floats(16), _floats(16), _floats(16))),
    "Two arrays of 16 and two numbers": Case(axpy, lambda: (0.5, _floats(16), _floats(16), 16)),
    "Returns a new array of 16": Case(doubled, lambda: (_floats(16),)),
    "Returns a new array of a million": Case(doubled, lambda: (_floats(_MILLION),)),
    "Reads one element of a column of a million": Case(
        element, lambda: (_floats(4 * _MILLION).reshape(-1, 4)[:, 1], 7)
    ),
}


def _decorator(label: str) -> Callable[..., Any]:
    if label == NUMBA:
        import numba

        return numba.njit
    from xdsl_tir import frontend as T

    return T.kernel


def _check(case: Case, compiled: Callable[..., Any]) -> None:
    """Calls twice, since the first call takes another path than those that are timed."""
    expected, found = case.arguments(), case.arguments()
    for _ in range(2):
        np.testing.assert_equal((compiled(*found), found), (case.function(*expected), expected))


def contenders(name: str, absences: Absences) -> dict[str, Call]:
    """The calls that give what Python does, on the same arguments."""
    case, calls = CASES[name], dict[str, Call]()
    arguments = case.arguments()
    for label in (OURS, NUMBA):
        try:
            _check(case, compiled := _decorator(label)(case.function))
        except Exception as error:
            absences.record(name, label, error)
        else:
            calls[label] = partial(compiled, *arguments)
    return calls
