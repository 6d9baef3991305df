"""The calls of a finished kernel. All have the same types, and most the same layouts."""

import math

import numpy as np

from ..case import Call
from . import numbers
from .writer import Array, Writer

_WILDNESS = (0, 0.02, 0.1, 0.2, 0.3, 0.5, 0.5, 0.8)
"""For each call, the chance that a number is near a limit."""

_DISTINCT = 23
"""Longer arrays repeat this many numbers."""

_LAYOUTS = {
    1: {"contiguous": 12, "strided": 2, "reversed": 1, "broadcast": 1},
    2: {"contiguous": 5, "fortran": 3, "strided": 2, "broadcast": 1, "window": 1},
}


def _strides(layout: str, shape: list[int]) -> list[int]:
    """In elements."""
    if len(shape) == 1:
        return [{"contiguous": 1, "strided": 3, "reversed": -1, "broadcast": 0}[layout]]
    rows, columns = shape
    by_layout = {"contiguous": [columns, 1], "fortran": [1, rows], "strided": [2 * columns + 1, 2]}
    return (by_layout | {"broadcast": [0, 1], "window": [1, 1]})[layout]


def _view(memory: str, array: Array, layout: str, shape: list[int], offset: int) -> tuple[str, int]:
    """The expression for an argument, and how many elements its memory needs."""
    strides = _strides(layout, shape)
    span = 1 + sum((n - 1) * abs(s) for n, s in zip(shape, strides, strict=True))
    span = span if math.prod(shape) else 0
    part = f"{memory}[{offset}:{offset + span}]"
    if len(shape) == 1 and layout != "broadcast":
        text = part if layout == "contiguous" else f"{part}[::{strides[0]}]"
    elif layout == "contiguous":
        text = f"{part}.reshape({shape[0]}, {shape[1]})"
    else:
        in_bytes = [stride * np.dtype(array.dtype).itemsize for stride in strides]
        access = "" if array.is_writeable else ", writeable=False"
        text = f"as_strided({memory}[{offset}:], {shape}, {in_bytes}{access})"
    return text, offset + span + 1


def _number(w: Writer, kind: type, wildness: float, others: list) -> bool | int | float:
    """Sometimes one that is at or beside one of `others`."""
    is_near = others and w.chance(min(wildness, 0.25))
    if is_near and (x := numbers.near(w.rng, w.pick(*others), kind)) is not None:
        return x
    return numbers.number(w.rng, kind, wildness)


def _memory(w: Writer, dtype: type, length: int, wildness: float) -> str:
    count = min(length, _DISTINCT)
    items = ", ".join(numbers.text_of(_number(w, dtype, wildness, w.limits)) for _ in range(count))
    array = f"np.array([{items}], {numbers.name_of(dtype)})"
    return array if count == length else f"np.resize({array}, {length})"


def _lengths(w: Writer, position: int, is_contiguous: bool) -> dict[str, int]:
    """An array of under two elements is contiguous, and so may need another compilation."""
    lengths = {"n": w.rng.randint(2, 9), "m": w.rng.randint(2, 5)}
    has_one_loop = sum(line.lstrip().startswith(("for ", "while ")) for line in w.lines) < 2
    if position == 2:
        lengths["n"] = w.pick(17, 33, 40, 70, 130 if w.has_threads else 19)
    elif position == 3 and (is_contiguous or w.chance(0.15)):
        lengths[w.pick("n", "n", "m")] = w.pick(0, 0, 1)
    elif position == 4 and has_one_loop and w.chance(0.3):
        lengths["n"] = 1500 if w.has_threads else 300
    return lengths


def _layouts(w: Writer) -> dict[Array, str]:
    return {x: w.weighted(_LAYOUTS[len(x.extents)]) for x in w.parameters if isinstance(x, Array)}


def calls_of(w: Writer) -> tuple[Call, ...]:
    layouts, count = _layouts(w), len(_WILDNESS)
    changing = w.rng.sample(range(1, count), w.pick(1, 1, 1, 3)) if w.changes else []
    odd_one = w.rng.randrange(1, count) if w.chance(0.05) else None
    calls = []
    # Calls with no arrays cost next to nothing.
    for position in range(count if layouts else 3 * count):
        changes = (w.pick(*w.changes)(),) if position in changing else ()
        inputs = _inputs(w, position, _layouts(w) if position == odd_one else layouts)
        calls.append(Call(changes, *inputs))
    return tuple(calls)


def _inputs(w: Writer, position: int, layouts: dict[Array, str]) -> tuple[tuple, tuple[str, ...]]:
    """The memory and the arguments of one call."""
    wildness, overlaps = _WILDNESS[position % len(_WILDNESS)], position and w.chance(0.35)
    is_contiguous = set(layouts.values()) <= {"contiguous"}
    lengths = _lengths(w, position, is_contiguous)
    needed: dict[tuple[str, type], int] = {}
    arguments, others = [], list(w.limits)
    for x in w.parameters:
        if not isinstance(x, Array):
            (kind,) = x.types
            others.append(_number(w, kind, _for_sums(w, kind, wildness), others))
            arguments.append(numbers.typed(others[-1], kind))
            continue
        shared = [name for name, dtype in needed if overlaps and dtype is x.dtype]
        name = shared[0] if shared else f"m{len(needed)}"
        shape = [lengths[label] for label in x.extents]
        if w.chance(0.02):
            shape[0] = max(shape[0] - 1, 0)
        text, length = _view(name, x, layouts[x], shape, w.pick(1, 1, 0, 2))
        needed[name, x.dtype] = max(length, needed.get((name, x.dtype), 0))
        arguments.append(text)
    memory = []
    for (name, dtype), length in needed.items():
        text = _memory(w, dtype, length, _for_sums(w, dtype, wildness))
        if is_contiguous and not overlaps and w.chance(0.05):  # It goes through a copy.
            kind = numbers.name_of(dtype)
            text = f"np.frombuffer(bytearray(1) + {text}.tobytes(), {kind}, offset=1)"
        memory.append((name, text))
    return tuple(memory), tuple(arguments)


def _for_sums(w: Writer, kind: type, wildness: float) -> float:
    """Tame floats add exactly, in any order."""
    return 0 if w.has_sums and np.dtype(kind).kind == "f" and w.chance(0.9) else wildness
