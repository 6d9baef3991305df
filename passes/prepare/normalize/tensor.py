"""Lowers the tensor dialect to tir's ops on tensors, with run-time checks of what is dynamic.

    tensor.pad %t low[1] high[1] { 0 }   =>   compute(i): 1 <= i <= len(t) ? t[i - 1] : 0

What takes elements from anywhere becomes a `tir.compute`, what keeps them in order a
`tir.tensor_reshape`, and what replaces some a `tir.tensor_store` or a `tir.tensor_paste`.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from xdsl.ir import Block, Operation

from ....dialects.builder import Index, as_expr, exprs
from ....dialects.diagnostics import type_list, verify_that
from ....dialects.expr import Expr, const, select
from ....dialects.tensor_builder import (
    compute,
    element_at,
    empty,
    extent_of,
    extents_of,
    paste,
    reshape,
    with_element_at,
)
from ....dialects.tir.base import verify_index_count, verify_same_elements
from ....dialects.tir.constant import constant_int
from ....dialects.tir.control import yielded
from ....dialects.traits import changes_state
from ....dialects.types import AnyInt, element_type, index, scalar_of, shape_of
from ...utils.building import inline
from ...utils.reducing import carry_through
from ...utils.tensors import checked, read
from . import elementwise as elementwise  # Its lowerings load with those of this module.
from .checks import (
    all_of,
    check,
    check_size,
    equal,
    mixed_list,
    product_of,
    reassociation_groups,
)
from .shapes import (
    blank,
    cast_to,
    check_extents,
    fit_extents,
    guarded,
    lowers_ranked,
    require,
    reshaped,
    written_extents,
)
from .slices import scaled


@lowers_ranked("tensor.empty")
def _empty(op: Operation) -> Expr:
    type = op.results[0].type
    return empty(element_type(type), written_extents(type, op.operands))


@lowers_ranked("ub.poison")
def _poison(op: Operation) -> Expr:
    type = op.results[0].type
    return empty(element_type(type), fit_extents([n or 0 for n in shape_of(type)], type))


@lowers_ranked("tensor.splat")
def _splat(op: Operation) -> Expr:
    extents = written_extents(op.results[0].type, op.operands[1:])
    return compute(extents, lambda *_: Expr(op.operands[0]))


@lowers_ranked("tensor.from_elements")
def _from_elements(op: Operation) -> Expr:
    type = op.results[0].type
    shape: Any = written_extents(type, ())
    verify_that(math.prod(shape) == len(op.operands), "{} needs {} values", type, math.prod(shape))
    tensor = blank(element_type(type), shape)
    for position, x in zip(itertools.product(*map(range, shape)), op.operands, strict=True):
        tensor = checked(with_element_at(tensor, position, Expr(x)))
    return tensor


@lowers_ranked("tensor.rank")
def _rank(op: Operation) -> Expr:
    return const(len(shape_of(op.operands[0].type)), index)


@lowers_ranked("tensor.dim")
def _dim(op: Operation) -> Expr:
    tensor, axis = exprs(op.operands)
    rank = len(shape_of(tensor.type))
    if (known := constant_int(axis.value)) is not None and 0 <= known < rank:
        return as_expr(extent_of(tensor, known))
    check((axis >= 0) & (axis < rank), "IndexError", f"{tensor.type} has no axis {{}}", axis)
    found = const(0, index)
    for candidate, extent in enumerate(extents_of(tensor)):
        found = select(axis == candidate, extent, found)
    return found


@lowers_ranked("tensor.extract")
def _extract(op: Operation) -> Expr:
    tensor, *position = exprs(op.operands)
    verify_index_count(tensor.type, len(position))
    return element_at(tensor, position)


@lowers_ranked("tensor.insert")
def _insert(op: Operation) -> Expr:
    x, tensor, *position = exprs(op.operands)
    verify_index_count(tensor.type, len(position))
    return with_element_at(tensor, position, x)


@lowers_ranked("tensor.cast")
def _cast(op: Operation) -> Expr:
    return cast_to(Expr(op.operands[0]), op.results[0].type)


@lowers_ranked("tensor.bitcast")
def _bitcast(op: Operation) -> Expr:
    source, type = Expr(op.operands[0]), op.results[0].type
    is_as_wide = scalar_of(source.type).bits == scalar_of(type).bits
    verify_that(is_as_wide, "the elements of {} and {} differ in width", source.type, type)
    extents = fit_extents(extents_of(source), type)
    return compute(extents, lambda *at: read(source, at).reinterpret(element_type(type)))


@lowers_ranked("tensor.collapse_shape")
def _collapse(op: Any) -> Expr:
    source, sizes = Expr(op.src), list[Index]()
    extents = extents_of(source)
    groups = reassociation_groups(op, len(extents))
    for group in groups:
        # Only the other axes of an empty tensor can be so long that their product overflows.
        size, is_short = product_of([extents[axis] for axis in group])
        require(is_short, f"axes {group} are too long to be collapsed")
        sizes.append(size)
    if not groups:
        check_extents(source, [1] * len(extents), "its source")
    return reshaped(source, sizes, op.result.type)


@lowers_ranked("tensor.expand_shape")
def _expand(op: Any) -> Expr:
    source, sizes = Expr(op.src), mixed_list(op.static_output_shape, op.operands[1:])
    extents, groups = extents_of(source), reassociation_groups(op, len(sizes))
    verify_that(len(groups) == len(extents), "it needs a group for each axis of its source")
    for size in sizes:
        check_size(size)
    for axis, (group, extent) in enumerate(
        zip(groups or [range(len(sizes))], extents or [1], strict=True)
    ):
        total, is_short = product_of([sizes[part] for part in group])
        message = f"the new extents do not multiply to {{}}, the extent of axis {axis}"
        require(all_of(is_short, equal(total, extent)), message, extent)
    return reshaped(source, sizes, op.result.type)


@lowers_ranked("tensor.reshape")
def _reshape(op: Operation) -> Expr:
    (source, shape), type = exprs(op.operands), op.results[0].type
    rank = len(shape_of(type))
    fits = shape_of(shape.type) == (rank,) and AnyInt.test(element_type(shape.type))
    verify_that(fits, "its shape must be a list of {} ints, got {}", rank, shape.type)
    verify_same_elements(source.type, type)
    sizes = [read(shape, [axis]).cast(index) for axis in range(rank)]
    return reshape(source, fit_extents(sizes, type))


def _index_function(op: Operation) -> Block:
    """Returns the body of a `generate` or a `pad`, which gives the element at a position."""
    body, type = op.regions[0].block, op.results[0].type
    takes, element = (index,) * len(shape_of(type)), element_type(type)
    verify_that(tuple(body.arg_types) == takes, "its body must take {}", type_list(takes))
    verify_that([x.type for x in yielded(body)] == [element], "its body must yield {}", element)
    return body


def _is_pure(body: Block) -> bool:
    return not any(changes_state(inner) for op in list(body.ops)[:-1] for inner in op.walk())


def _tabulate(body: Block, extents: Sequence[Index]) -> Expr:
    """Emits the tensor of an index function. One with side effects runs in row-major order."""
    if _is_pure(body):
        return compute(extents, lambda *position: inline(body, position)[0])

    def step(position: Sequence[Expr], tensor: Expr) -> list[Expr]:
        return [checked(with_element_at(tensor, position, inline(body, position)[0]))]

    tensor = blank(yielded(body)[0].type, extents)
    return carry_through([(0, n) for n in extents], [tensor], step)[0]


@lowers_ranked("tensor.generate")
def _generate(op: Operation) -> Expr:
    return _tabulate(_index_function(op), written_extents(op.results[0].type, op.operands))


@lowers_ranked("tensor.pad")
def _pad(op: Any) -> Expr:
    source, body = Expr(op.source), _index_function(op)
    lows, highs = mixed_list(op.static_low, op.low), mixed_list(op.static_high, op.high)
    sizes = extents_of(source)
    verify_that(len(lows) == len(highs) == len(sizes), "it needs a low and a high for each axis")
    ends = [low + size for low, size in zip(lows, sizes, strict=True)]
    extents = fit_extents([a + b for a, b in zip(ends, highs, strict=True)], op.result.type)
    if not _is_pure(body):
        return paste(source, _tabulate(body, extents), lows, [1] * len(lows))

    def is_padded(n: Index) -> bool:
        return isinstance(n, Expr) or n > 0

    def element(*position: Expr) -> Expr:
        axes = list(zip(position, lows, ends, highs, strict=True))
        inside = all_of(
            *(i >= low for i, low, _, _ in axes if is_padded(low)),
            *(i < end for i, _, end, high in axes if is_padded(high)),
        )
        return guarded(
            inside,
            lambda: read(source, [scaled(-low, i, 1) for i, low, _, _ in axes]),
            lambda: inline(body, position)[0],
        )

    return compute(extents, element)
