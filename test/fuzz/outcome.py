"""Calls a function with its buffers between canaries, and compares what two calls came to."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from xdsl.ir import Attribute

from xdsl_tir.dialects.literals import numpy_dtype
from xdsl_tir.dialects.scalars import Number, Scalar
from xdsl_tir.dialects.types import is_tensor, scalar_of
from xdsl_tir.runtime.calling.arguments import from_array

from .program import Inputs, Pool, Program, View

_CANARY = 0xA5
_MARGIN = 64
"""Elements of canary on each side of a pool."""


class Outcome(NamedTuple):
    error: Exception | None
    results: Sequence[Any]
    arguments: Sequence[Any]
    """As the call left them."""
    trampled: bool
    """Whether it wrote outside its buffers."""


def _arena(pool: Pool) -> np.ndarray:
    size = pool.scalar.size
    arena = np.full((len(pool.bits) + 2 * _MARGIN) * size, _CANARY, np.uint8).view(f"u{size}")
    arena[_MARGIN:-_MARGIN] = pool.bits
    return arena


def _within(arena: np.ndarray, view: View) -> np.ndarray:
    return arena[_MARGIN + view.offset :][: math.prod(view.shape)].reshape(view.shape)


def call(function: Callable[..., Any], inputs: Inputs) -> Outcome:
    arenas = [_arena(pool) for pool in inputs.pools]
    untouched = [arena.copy() for arena in arenas]
    arguments = [
        _within(arenas[x.pool], x).view(numpy_dtype(inputs.pools[x.pool].scalar))
        if isinstance(x, View)
        else x
        for x in inputs.arguments
    ]
    error, results = None, ()
    try:
        returned = function(*arguments)
        results = () if returned is None else returned if type(returned) is tuple else (returned,)
    except Exception as raised:
        error = raised
    for view in (x for x in inputs.arguments if isinstance(x, View)):
        _within(untouched[view.pool], view)[...] = _within(arenas[view.pool], view)
    return Outcome(error, results, arguments, not all(map(np.array_equal, arenas, untouched)))


def _ordinal(x: Number, scalar: Scalar) -> int:
    """The place of a value among all those of its type. −0.0 comes just before 0.0."""
    if not scalar.is_float:
        return int(x)
    magnitude = scalar.to_bits(abs(x))
    return ~magnitude if math.copysign(1, x) < 0 else magnitude


def _first_difference(got: Any, wanted: Any, scalar: Scalar, ulps: int = 0) -> str | None:
    if isinstance(wanted, np.ndarray):
        if got.tobytes() == wanted.tobytes():
            return None
        if scalar.is_bool:  # Its byte must be 0 or 1.
            got, wanted = (x.view(np.uint8).ravel().tolist() for x in (got, wanted))
        else:
            got, wanted = from_array(got, scalar), from_array(wanted, scalar)
    else:
        got, wanted = [got], [wanted]
    for place, (a, b) in enumerate(zip(got, wanted, strict=True)):
        if a != a and b != b:
            continue
        if a != a or b != b or abs(_ordinal(a, scalar) - _ordinal(b, scalar)) > ulps:
            return f"is {a} and not {b}" + f" at element {place}" * (len(got) > 1)
    return None


def _zero_slack(program: Program, type: Attribute) -> int:
    """One place lets −0.0 pass for 0.0. No other two small whole numbers are that close."""
    return int(program.has_tensors and scalar_of(type).is_float)


def _not_a_new_array(array: np.ndarray, shape: tuple[int, ...], got: Outcome, n: int) -> str | None:
    if array.shape != shape:
        return f"has the shape {array.shape} and not {shape}"
    others = (x for x in (*got.arguments, *got.results[:n]) if isinstance(x, np.ndarray))
    return "is not a new array" if any(np.may_share_memory(array, x) for x in others) else None


def difference(program: Program, got: Outcome, wanted: Outcome) -> str | None:
    """How `got` departs from `wanted`, beyond what engines may. Any NaN is as good as another."""
    if got.trampled:
        return "it wrote outside its buffers"
    kinds = {type(got.error), type(wanted.error)}
    # A call may have both mistakes, and a bounds check may be made before the loops.
    if len(kinds) > 1 and kinds != {IndexError, OverflowError}:
        have, want = (repr(x.error) if x.error else "nothing" for x in (got, wanted))
        return f"it raised {have} instead of {want}"
    if wanted.error:  # Which stores came before the error is unspecified.
        return None
    types = program.main.function_type
    for n, (a, b, kind) in enumerate(zip(got.results, wanted.results, types.outputs, strict=True)):
        if is_tensor(kind) and (why := _not_a_new_array(a, b.shape, got, n)):
            return f"result {n} {why}"
        if why := _first_difference(a, b, scalar_of(kind), _zero_slack(program, kind)):
            return f"result {n} {why}"
    buffers = zip(got.arguments, wanted.arguments, types.inputs, strict=True)
    for n, (a, b, kind) in enumerate(buffers):
        ulps = program.ulps.get(n, _zero_slack(program, kind))
        if why := a is not b and _first_difference(a, b, scalar_of(kind), ulps):
            return f"argument {n} {why}"
    return None
