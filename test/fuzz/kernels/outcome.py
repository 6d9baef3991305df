"""What a call came to, and how two such outcomes differ."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np


class Outcome(NamedTuple):
    result: Any
    error: Exception | None
    memory: dict[str, np.ndarray]
    """All that lies behind the arguments, as the call left it."""
    arguments: Sequence[Any] = ()


class Difference(NamedTuple):
    kind: str
    """Failures are grouped by it, and shrinking keeps to it."""
    detail: str


def difference(
    got: Outcome, wanted: Outcome, other_end: Outcome | None = None
) -> Difference | None:
    """How one call that returned departs from another.

    Floats must have the same bits, but any NaN is as good as another. With `other_end`, a float may
    also lie between its values in the two wanted outcomes.
    """
    return next(_differences(got, wanted, other_end or wanted), None)


def _differences(got: Outcome, wanted: Outcome, other_end: Outcome) -> Iterator[Difference]:
    if _nesting(got.result) != _nesting(wanted.result):
        yield Difference("another form of result", f"got {got.result!r}, not {wanted.result!r}")
        return
    results = [_leaves(outcome.result) for outcome in (got, wanted, other_end)]
    for number, (a, b, c) in enumerate(zip(*results, strict=True)):
        if not isinstance(b, np.ndarray):
            if not _is_same_number(*map(_as_python, (a, b, c))):
                yield Difference("another number", f"result {number} is {a!r}, not {b!r}")
        elif (a.dtype, a.shape) != (b.dtype, b.shape):
            detail = f"result {number} is {a.dtype}{list(a.shape)}, not {b.dtype}{list(b.shape)}"
            yield Difference("another dtype or shape", detail)
        elif (here := _place(a, got)) != (there := _place(b, wanted)):
            yield Difference("other sharing", f"result {number} is {here}, not {there}")
        elif detail := _first_other_element(a, b, c):
            yield Difference("another array", f"result {number} {detail}")
    if _overlaps(results[0]) != _overlaps(results[1]):
        detail = (
            f"the results that overlap are {_overlaps(results[0])}, not {_overlaps(results[1])}"
        )
        yield Difference("other sharing", detail)
    for name, array in wanted.memory.items():
        if detail := _first_other_element(got.memory[name], array, other_end.memory[name]):
            yield Difference("other memory", f"{name} {detail}")


def narrowed(result: Any, like: Any) -> Any:
    """A result in which a number that equals a bool or an int of `like` is that bool or int.

    A kernel returns a number that has several types, such as `x if c else 0`, in one that
    holds them all.
    """
    if isinstance(result, tuple) and isinstance(like, tuple) and len(result) == len(like):
        return tuple(map(narrowed, result, like))
    wanted = _as_python(like)
    is_equal = isinstance(wanted, int) and isinstance(result, int | float) and result == wanted
    return wanted if is_equal else result


def _nesting(result: Any) -> Any:
    if isinstance(result, tuple):
        return [_nesting(item) for item in result]
    return "array" if isinstance(result, np.ndarray) else "None" if result is None else "number"


def _leaves(result: Any) -> list[Any]:
    if isinstance(result, tuple):
        return [leaf for item in result for leaf in _leaves(item)]
    return [] if result is None else [result]


def _as_python(number: Any) -> Any:
    return number.item() if isinstance(number, np.generic) else number


def _is_same_number(got: Any, wanted: Any, other_end: Any) -> bool:
    if type(got) is not type(wanted):
        return False
    if not isinstance(wanted, float):
        return got == wanted
    if math.isnan(wanted):
        return math.isnan(got)
    if wanted != other_end:
        return min(wanted, other_end) <= got <= max(wanted, other_end)
    return got == wanted and math.copysign(1, got) == math.copysign(1, wanted)


def _first_other_element(got: np.ndarray, wanted: np.ndarray, other_end: np.ndarray) -> str | None:
    if got.tobytes() == wanted.tobytes():
        return None
    if got.dtype == bool:  # Its byte must be 0 or 1.
        got, wanted = got.view(np.uint8), wanted.view(np.uint8)
    elements = zip(*(x.ravel().tolist() for x in (got, wanted, other_end)), strict=True)
    for position, (a, b, c) in enumerate(elements):
        if not _is_same_number(a, b, c):
            return f"has {a!r} at {position}, not {b!r}"
    return None


def _place(array: np.ndarray, outcome: Outcome) -> str:
    """Says which of the arguments' memory an array is a view of."""
    for name, memory in outcome.memory.items():
        if np.may_share_memory(array, memory):
            start = array.ctypes.data - memory.ctypes.data
            strides = [s if n > 1 else 0 for n, s in zip(array.shape, array.strides, strict=True)]
            access = "writeable" if array.flags.writeable else "read-only"
            arrays = (x for x in outcome.arguments if isinstance(x, np.ndarray))
            if len({x.flags.writeable for x in arrays if np.may_share_memory(x, array)}) > 1:
                access = "shared"  # It may take its flag from any argument that holds it.
            return f"a {access} view of {name} from byte {start} with strides {strides}"
    return "new"


def _overlaps(results: list[Any]) -> list[tuple[int, int]]:
    arrays = [(number, x) for number, x in enumerate(results) if isinstance(x, np.ndarray)]
    pairs = itertools.combinations(arrays, 2)
    return [(i, j) for (i, a), (j, b) in pairs if np.shares_memory(a, b)]
