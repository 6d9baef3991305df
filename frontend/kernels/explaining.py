"""Asks the compiler for its remarks on a translated kernel, in the words of the kernel's source."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ...compiler.explaining import Overlap, explain
from ...compiler.explanation import Explanation
from ...dialects.diagnostics import Position
from ...runtime.compiled import first_options
from .options import merged_options
from .program import Program

_MAX_WORK = 10_000
"""The most steps that NumPy may take to decide whether two arrays share an element."""


def explain_call(program: Program, passed: Sequence[Any], written: Sequence[bool]) -> Explanation:
    """Explains a call with the arguments `passed`. Each has an item in `written`."""
    lines: dict[str, dict[int, str]] = {}
    spellings: dict[Position, str] = {}
    for source in (kernel.source for kernel in program.kernels):
        lines.setdefault(source.definition.file, {}).update(source.definition.lines)
        spellings |= source.spellings()
    options = first_options(merged_options(program.kernels))
    return explain(program.module, options, lines, spellings, list(_overlaps(passed, written)))


def _overlaps(passed: Sequence[Any], written: Sequence[bool]) -> Iterator[Overlap]:
    arrays = [(i, x) for i, x in enumerate(passed) if isinstance(x, np.ndarray)]
    for (i, a), (j, b) in combinations(arrays, 2):
        if (written[i] or written[j]) and _share_memory(a, b):
            views = [(x.ctypes.data, x.shape, x.strides) for x in (a, b)]
            yield Overlap(i, j, is_in_place=views[0] == views[1])


def _share_memory(a: np.ndarray, b: np.ndarray) -> bool:
    try:
        return np.shares_memory(a, b, max_work=_MAX_WORK)  # pyright: ignore[reportArgumentType]
    except np.exceptions.TooHardError:
        return True
