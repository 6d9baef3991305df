"""Copies the arrays that a function cannot use in place.

A copy must not change the answer. So it is refused where it would hide that elements share memory,
and only the elements that the call has changed are written back, since other threads may be
writing the rest.
"""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from xdsl.ir import Attribute

from ...dialects.abi.signature import Parameter
from ...dialects.types import is_strided, layout_of
from .abi import Array
from .layouts import fits, may_overlap_itself, overlap, view_key


@contextmanager
def copied(function: str, views: dict[Parameter, Array]) -> Iterator[dict[Parameter, Array]]:
    """Yields a copy of each view that lacks its parameter's layout, and writes changes back.

    `function` is the name that errors show.
    """
    copies = _copies(function, views)
    before = {p: _bits(copy).copy() for p, copy in copies.items() if p.written}
    try:
        yield copies
    finally:
        for parameter, old in before.items():
            new = _bits(copies[parameter])
            np.copyto(_bits(views[parameter]), new, where=new != old)


def _bits(array: Array) -> Array:
    return array.view(f"{array.dtype.byteorder}u{array.itemsize}")


def _copies(function: str, views: dict[Parameter, Array]) -> dict[Parameter, Array]:
    """Makes the copies, or raises if one would hide an overlap. Identical views share a copy."""
    shared: dict[tuple[object, ...], Array] = {}
    for parameter, view in views.items():
        if not fits(view, parameter.type) and view_key(view) not in shared:
            shared[view_key(view)] = _copy_for(function, parameter, view)
    if not shared:
        return {}
    copies: dict[Parameter, Array] = {}
    for parameter, view in views.items():
        if (copy := shared.get(view_key(view))) is None:
            continue
        if parameter.written and may_overlap_itself(view):
            raise ValueError(
                f"{function}: {parameter} is written and its elements share memory, "
                "but the function can use only a copy of it, which would hide that"
            )
        own = copy if fits(copy, parameter.type) else _copy_for(function, parameter, view)
        copies[parameter] = own
    for (p, a), (q, b) in itertools.combinations(views.items(), 2):
        if (p.written or q.written) and copies.get(p) is not copies.get(q) and overlap(a, b):
            raise ValueError(describe_hidden_overlap(function, p, q))
    return {p: copy.view(views[p].dtype.newbyteorder("=")) for p, copy in copies.items()}


def describe_hidden_overlap(function: str, p: Parameter, q: Parameter) -> str:
    """Returns the message that refuses to copy one of two arguments that overlap."""
    return (
        f"{function}: {p} overlaps {q}; one of them is written, and one is not contiguous "
        "and aligned, so a copy would hide the overlap"
    )


def _copy_for(function: str, parameter: Parameter, view: Array) -> Array:
    try:
        return _copy_to_fit(view, parameter.type)
    except ValueError as error:
        raise ValueError(f"{function}: {parameter}: {error}") from None


def _copy_to_fit(array: Array, type: Attribute) -> Array:
    """Returns an aligned copy in native byte order that has every static stride of `type`."""
    native = array.dtype.newbyteorder("=")
    if not (is_strided(type) and array.size):
        return array.astype(native, order="C")
    static = layout_of(type).strides
    strides, span, first = [0] * array.ndim, 1, 0
    # From the shortest stride up, each axis must step over all before it. Dynamic ones come last.
    axes = sorted(range(array.ndim), key=lambda a: (static[a] is None, abs(static[a] or 0), -a))
    for axis in axes:
        stride, last = static[axis], array.shape[axis] - 1
        if stride is None:
            stride = span
        strides[axis] = stride
        if last and abs(stride) < span:
            raise ValueError(f"the strides {array.strides} do not fit {type}, and no copy would")
        span += last * abs(stride)
        first += last * max(0, -stride)
    size, memory = array.itemsize, np.zeros(span, native)
    copy = np.ndarray(array.shape, native, memory, first * size, [n * size for n in strides])
    copy[...] = array
    return copy
