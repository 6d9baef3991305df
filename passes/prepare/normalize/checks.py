"""The run-time checks that views of memrefs and slices of tensors share.

They work on extents that are either Python ints or values, and emit nothing for what is static.
"""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

from xdsl.dialects.builtin import DYNAMIC_INDEX, DenseArrayBase, i1
from xdsl.ir import Attribute, SSAValue

from ....dialects.builder import Index, as_expr
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, const, emit_assert, maximum
from ....dialects.limits import MAX_EXTENT
from ....dialects.types import shape_of

Condition = Expr | bool
"""A condition, which is a Python bool if it is known while compiling."""


def check(cond: Condition, kind: str, message: str, *values: Index) -> None:
    """Emits a run-time check of `cond`, unless it is known to hold."""
    if cond is not True:
        emit_assert(
            const(False, i1) if cond is False else cond, kind, message, *map(as_expr, values)
        )


def all_of(*conditions: Condition) -> Condition:
    """Returns the conjunction of the conditions."""
    unknown = [cond for cond in conditions if isinstance(cond, Expr)]
    if any(cond is False for cond in conditions):
        return False
    return reduce(operator.and_, unknown) if unknown else True


def any_of(*conditions: Condition) -> Condition:
    """Returns the disjunction of the conditions."""
    unknown = [cond for cond in conditions if isinstance(cond, Expr)]
    if any(cond is True for cond in conditions):
        return True
    return reduce(operator.or_, unknown) if unknown else False


def equal(a: Index, b: Index) -> Condition:
    """Compares two indices, and emits nothing if they are the very same value."""
    return (isinstance(a, Expr) and isinstance(b, Expr) and a.value is b.value) or a == b


def check_size(size: Index) -> None:
    """Emits a check that an array can have this extent."""
    plausible = all_of(size >= 0, size <= MAX_EXTENT)
    check(plausible, "ValueError", "a view cannot have the extent {}", size)


def cannot_overflow(size: Index, stride: Index) -> Condition:
    """Tests that (size − 1) · stride is at most `MAX_EXTENT` in size, given a valid `size`."""
    if isinstance(stride, int):
        return abs(stride) <= 1 or size <= 1 + MAX_EXTENT // abs(stride)
    most = MAX_EXTENT // (max(size - 1, 1) if isinstance(size, int) else maximum(size - 1, 1))
    return any_of(size <= 1, all_of(stride >= -most, stride <= most))


def check_slice(axis: int, first: Index, size: Index, step: Index, extent: Index) -> None:
    """Emits checks that `size` elements, from `first` on and `step` apart, lie inside an axis.

    An empty slice may start past the end, as the last tiles of an `scf.forall` do.
    """
    check_size(size)
    last = first + (size - 1) * step
    inside = all_of(cannot_overflow(size, step), first < extent, last >= 0, last < extent)
    check(
        all_of(first >= 0, any_of(inside, size == 0)),
        "IndexError",
        f"{{}} elements from index {{}} in steps of {{}} are out of bounds for axis {axis}, "
        "whose extent is {}",
        size,
        first,
        step,
        extent,
    )


def axes_kept_by(type: Attribute, sizes: Sequence[Index]) -> list[int]:
    """Returns the axes of a slice that its type keeps. It may drop those of the static size 1."""
    shape, kept = shape_of(type), list[int]()
    for axis, size in enumerate(sizes):
        if isinstance(size, Expr) or size != 1 or shape[len(kept) : len(kept) + 1] == (1,):
            kept.append(axis)
    return kept


def product_of(sizes: Sequence[Index]) -> tuple[Index, Condition]:
    """Returns the product of some valid extents, and whether it has not overflowed."""
    total, is_short = 1, list[Condition]()
    for position, size in enumerate(sizes):
        is_short.append(cannot_overflow(size, total))
        total = total * size if position else size
    return total, all_of(*is_short)


def mixed_list(static: DenseArrayBase[Any], dynamic: Sequence[SSAValue]) -> list[Index]:
    """Returns a list such as `[0, %i, 4]`, which an op holds as a property and some operands."""
    numbers, values = static.get_values(), iter(dynamic)
    wanted = numbers.count(DYNAMIC_INDEX)
    verify_that(wanted == len(dynamic), "a list needs {} values, got {}", wanted, len(dynamic))
    return [Expr(next(values)) if n == DYNAMIC_INDEX else int(n) for n in numbers]


def reassociation_groups(op: Any, rank: int) -> list[list[int]]:
    """Returns the axes of the expanded type that make up each axis of the collapsed one."""
    groups = [[axis.value.data for axis in group] for group in op.reassociation]
    listed = [axis for group in groups for axis in group]
    fits = all(groups) and listed == list(range(rank if groups else 0))
    verify_that(fits, "its groups must list each of {} axes in order", rank)
    return groups
