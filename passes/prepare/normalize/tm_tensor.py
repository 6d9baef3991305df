"""Lowers torch-mlir's scans, scatters and sorts to loops that carry tensors."""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute, Block

from ....dialects.builder import Index, as_expr, branch, exprs, loop, repeat_while
from ....dialects.diagnostics import type_list, verify_that
from ....dialects.expr import Expr, minimum, select
from ....dialects.tensor_builder import compute, element_at, extents_of, with_element_at
from ....dialects.tir.control import yielded
from ....dialects.types import element_type, index, number, shape_of
from ...utils.building import inline
from ...utils.reducing import carry_through
from ...utils.tensors import read
from .shapes import blank, check_extents, lowers_ranked


def _verified_body(op: Any, takes: Sequence[Attribute], yields: Attribute) -> Block:
    body = op.body.block
    verify_that(list(body.arg_types) == takes, "its body must take {}", type_list(takes))
    verify_that([x.type for x in yielded(body)] == [yields], "its body must yield {}", yields)
    return body


def _axis_of(op: Any, tensor: Expr) -> int:
    axis = number(op.dimension)
    verify_that(0 <= axis < len(shape_of(tensor.type)), "{} has no axis {}", tensor.type, axis)
    return axis


def _without(axis: int, items: Sequence[Index]) -> list[Index]:
    return [*items[:axis], *items[axis + 1 :]]


def _with(axis: int, i: Index, others: Sequence[Index]) -> list[Index]:
    return [*others[:axis], i, *others[axis:]]


@lowers_ranked("tm_tensor.scan")
def _scan(op: Any) -> Sequence[Expr]:
    """Returns the running totals along an axis, and the last that the body gave for each row."""
    verify_that(len(op.inputs) == 1 and len(op.outputs) == 2, "it takes 1 of ins and 2 of outs")
    source, *outputs = exprs(op.operands)
    axis, extents, element = _axis_of(op, source), extents_of(source), element_type(source.type)
    body = _verified_body(op, [element, element], element)
    check_extents(outputs[0], extents, "operand 1")
    check_extents(outputs[1], _without(axis, extents), "operand 2")

    def step(position: Sequence[Expr], totals: Expr, lasts: Expr) -> list[Expr]:
        row, k = _without(axis, position), position[axis]

        def first() -> list[Expr]:
            return [read(source, position) if op.inclusive else read(lasts, row), lasts]

        def later() -> list[Expr]:
            previous = _with(axis, k - 1, row)
            term = read(source, position if op.inclusive else previous)
            (total,) = inline(body, [read(totals, previous), term])
            return [total, with_element_at(lasts, row, total)]

        total, updated = branch(k == 0, first, later)
        return [with_element_at(totals, position, total), updated]

    return carry_through([(0, n) for n in extents], outputs, step)


@lowers_ranked("tm_tensor.scatter")
def _scatter(op: Any) -> Sequence[Expr]:
    """Combines each slice of the updates, in order, into the place that its indices give."""
    verify_that(len(op.inputs) == 2 and len(op.outputs) == 1, "it takes 2 of ins and 1 of outs")
    updates, indices, destination = exprs(op.operands)
    element, axes = element_type(destination.type), op.dimension_map.get_values()
    body = _verified_body(op, [element, element], element)
    extents, rank = extents_of(updates), len(shape_of(destination.type))
    fits = 1 <= len(extents) <= rank + 1 and all(0 <= axis < rank for axis in axes)
    verify_that(fits, "its updates and its dimension_map do not suit {}", destination.type)
    check_extents(indices, [extents[0], len(axes)], "the indices")

    def step(position: Sequence[Expr], tensor: Expr) -> list[Expr]:
        which, *inside = position
        target: list[Index] = [*[0] * (rank - len(inside)), *inside]
        for k, axis in enumerate(axes):
            target[axis] += read(indices, [which, k]).cast(index)
        (x,) = inline(body, [read(updates, position), element_at(tensor, target)])
        return [with_element_at(tensor, target, x)]

    return carry_through([(0, n) for n in extents], [destination], step)


class _MergeSort:
    """Sorts the indices along one axis of some tensors. The body says if two are in order."""

    def __init__(self, tensors: Sequence[Expr], axis: int, body: Block):
        self._tensors, self._axis, self._body = tensors, axis, body
        self._extents = extents_of(tensors[0])
        self._length = as_expr(self._extents[axis])

    def order(self) -> Expr:
        """Emits a tensor of the index from which each element of the sorted tensors comes."""
        unsorted = compute(self._extents, lambda *position: position[self._axis])
        return repeat_while(
            [unsorted, as_expr(1)],
            lambda _, width: width < self._length,
            lambda order, width: [self._merge_all(order, width), width * 2],
        )[0]

    def _merge_all(self, order: Expr, width: Expr) -> Expr:
        """Merges each pair of sorted runs, which are `width` long."""

        def merge_row(row: Sequence[Expr], merged: Expr) -> list[Expr]:
            def merge_pair(begin: Expr, merged: Expr) -> Expr:
                middle, end = (minimum(begin + n * width, self._length) for n in (1, 2))
                return self._merge(order, row, (begin, middle, end), merged)

            return loop(0, self._length, width * 2, [merged], merge_pair)

        rows = [(0, n) for n in _without(self._axis, self._extents)]
        return carry_through(rows, [blank(index, self._extents)], merge_row)[0]

    def _merge(self, order: Expr, row: Sequence[Expr], runs: Sequence[Expr], merged: Expr) -> Expr:
        begin, middle, end = runs

        def at(tensor: Expr, i: Expr) -> Expr:
            return read(tensor, _with(self._axis, i, row))

        def step(k: Expr, left: Expr, right: Expr, merged: Expr) -> list[Expr]:
            def are_in_order() -> Expr:
                pair = at(order, left), at(order, right)
                return inline(self._body, [at(x, i) for x in self._tensors for i in pair])[0]

            has_left = left < middle
            takes_left = branch(has_left & (right < end), are_in_order, lambda: has_left)
            taken = at(order, select(takes_left, left, right))
            merged = with_element_at(merged, _with(self._axis, k, row), taken)
            return [left + takes_left.cast(index), right + (~takes_left).cast(index), merged]

        return loop(begin, end, 1, [begin, middle, merged], step)[2]


@lowers_ranked("tm_tensor.sort")
def _sort(op: Any) -> list[Expr]:
    verify_that(op.outputs and not op.inputs, "it takes only outs")
    tensors = exprs(op.outputs)
    axis, extents = _axis_of(op, tensors[0]), extents_of(tensors[0])
    for position in range(1, len(tensors)):
        check_extents(tensors[position], extents, f"operand {position}")
    body = _verified_body(op, [element_type(x.type) for x in tensors for _ in range(2)], i1)
    order = _MergeSort(tensors, axis, body).order()

    def sorted_(x: Expr) -> Expr:
        def element(*position: Expr) -> Expr:
            return read(x, _with(axis, read(order, position), _without(axis, position)))

        return compute(extents_of(x), element)

    return list(map(sorted_, tensors))
