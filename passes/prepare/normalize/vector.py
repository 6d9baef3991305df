"""Lowers ops on one-dimensional vectors to tir ops, and to reads and writes of single lanes.

    vector.reduction <add>, %v   =>   total = 0; for i in lanes: total += v[i]

An access under a mask goes lane by lane, so each lane that is on gets its own bounds check. LLVM
unrolls these loops, and makes shuffles of the moves between lanes.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects import vector
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineDimExpr

from ....dialects import tir
from ....dialects.builder import Index, branch, exprs, extent, load, loop, store
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, apply, build_op, const, emit, emit_assert, maximum, minimum
from ....dialects.types import (
    element_type,
    index,
    is_value,
    lanes_of,
    layout_of,
    number,
    scalar_of,
    shape_of,
    with_lanes,
)
from ...utils.marks import CHECKED
from ...utils.vectors import lane, with_lane
from ..raise_to_tir import as_signed, as_unsigned, ignoring_nan, truncated
from .printing import print_values
from .table import lowers


def _lanes(x: Expr | SSAValue) -> int:
    return lanes_of(x.type) or 1


def _each_lane(v: Expr) -> list[Expr]:
    return [lane(v, i) for i in range(_lanes(v))]


def _from_lanes(lanes: Sequence[Expr]) -> Expr:
    v = lanes[0].broadcast(len(lanes))
    for i in range(1, len(lanes)):
        v = with_lane(v, i, lanes[i])
    return v


def _step(lanes: int) -> Expr:
    """Emits the vector of indices 0, 1, ..., lanes − 1."""
    return build_op(tir.RampOp, with_lanes(index, lanes), const(0, index), const(1, index))


@lowers("vector.extract", "vector.insert")
def _one_lane(op: Any) -> Expr:
    if CHECKED in op.attributes and op.dynamic_position:
        return NotImplemented
    *inserted, v = exprs(op.operands[: len(op.operands) - len(op.dynamic_position)])
    if not (position := op.static_position.get_values()):
        return inserted[0] if inserted else v
    i: Index = position[0]
    if op.dynamic_position:
        i, message = Expr(op.dynamic_position[0]), f"lane {{}} is out of bounds for {v.type}"
        emit_assert((i >= 0) & (i < _lanes(v)), "IndexError", message, i)
    else:
        verify_that(0 <= position[0] < _lanes(v), "{} has no lane {}", v.type, i)
    return with_lane(v, i, inserted[0]) if inserted else lane(v, i)


@lowers("vector.broadcast")
def _broadcast(op: Operation) -> Expr:
    x = Expr(op.operands[0])
    if _lanes(x) > 1:
        return x
    scalar = lane(x, 0) if x.lanes else x
    return scalar.broadcast(_lanes(op.results[0]))


@lowers("vector.shuffle")
def _shuffle(op: vector.ShuffleOp) -> Expr:

    lanes = [*_each_lane(Expr(op.v1)), *_each_lane(Expr(op.v2))]
    lanes.append(const(False, lanes[0].type))  # The index −1 means poison, and finds this zero.
    return _from_lanes([lanes[i] for i in op.mask.get_values()])


@lowers("vector.interleave")
def _interleave(op: Operation) -> Expr:
    pairs = zip(*map(_each_lane, exprs(op.operands)), strict=True)
    return _from_lanes([x for pair in pairs for x in pair])


@lowers("vector.deinterleave")
def _deinterleave(op: Operation) -> list[Expr]:
    lanes = _each_lane(Expr(op.operands[0]))
    return [_from_lanes(lanes[0::2]), _from_lanes(lanes[1::2])]


def _slice(op: Any, whole: SSAValue, count: int) -> slice:
    """Returns the `count` lanes of `whole` that a strided-slice op names, as a Python slice."""
    (first,), (stride,) = map(number, op.offsets), map(number, op.strides)
    inside = stride == 1 and 0 <= first <= _lanes(whole) - count
    verify_that(inside, "the slice must lie inside {}, with a stride of 1", whole.type)
    return slice(first, first + count)


@lowers("vector.extract_strided_slice")
def _extract_slice(op: Any) -> Expr:
    (size,) = map(number, op.sizes)
    return _from_lanes(_each_lane(Expr(op.source))[_slice(op, op.source, size)])


@lowers("vector.insert_strided_slice")
def _insert_slice(op: Any) -> Expr:
    lanes = _each_lane(Expr(op.dest))
    lanes[_slice(op, op.dest, _lanes(op.source))] = _each_lane(Expr(op.source))
    return _from_lanes(lanes)


@lowers("vector.bitcast")
def _bitcast(op: Operation) -> Expr:
    return build_op(tir.ReinterpretOp, op.results[0].type, *exprs(op.operands))


@lowers("vector.constant_mask")
def _constant_mask(op: Any) -> Expr:
    return _step(_lanes(op.result)) < op.mask_dim_sizes.get_values()[0]


@lowers("vector.create_mask")
def _create_mask(op: Operation) -> Expr:
    (count,), lanes = exprs(op.operands), _lanes(op.results[0])
    return _step(lanes) < count.broadcast(lanes)


@lowers("vector.fma")
def _fma(op: Operation) -> Expr:
    return apply(tir.FmaOp, *exprs(op.operands))


@lowers("vector.from_elements")
def _from_elements(op: Operation) -> Expr:
    return _from_lanes(exprs(op.operands))


@lowers("vector.to_elements")
def _to_elements(op: Operation) -> list[Expr]:
    return _each_lane(Expr(op.operands[0]))


@lowers("vector.shape_cast")
def _shape_cast(op: Operation) -> Expr:
    return Expr(op.operands[0])


@lowers("vector.step")
def _lane_numbers(op: Operation) -> Expr:
    return _step(_lanes(op.results[0]))


_COMBINERS: dict[str, Callable[[Expr, Expr], Expr]] = {
    "add": operator.add,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    **dict.fromkeys(("minsi", "minui", "minimumf"), minimum),
    **dict.fromkeys(("maxsi", "maxui", "maximumf"), maximum),
    "minnumf": ignoring_nan(minimum),
    "maxnumf": ignoring_nan(maximum),
}


@lowers("vector.reduction")
def _reduction(op: vector.ReductionOp) -> Expr:
    """Combines the lanes in order, starting from the accumulator if there is one."""
    kind, type = str(op.kind.data), op.results[0].type
    v, *start = map(as_unsigned if kind.endswith("ui") else as_signed, exprs(op.operands))
    if not start and kind == "add":
        start = [const(0, element_type(v.type))]
    combine, initial = _COMBINERS[kind], start or [lane(v, 0)]
    (total,) = loop(0 if start else 1, _lanes(v), 1, initial, lambda i, x: [combine(x, lane(v, i))])
    return truncated(total, type)


Position = Callable[[Expr], Sequence[Index]]
"""A function from a count of lanes to the position in the buffer that lies that far along."""


def _transfer(
    op: Operation, buffer: SSAValue, v: Expr, mask: Expr, position: Position, packed: bool = False
) -> list[Expr]:
    """Emits a loop that loads into `v`, or stores from it, each lane where `mask` holds.

    If `packed`, those lanes lie side by side in memory, with no gaps for the others.
    """
    fits = element_type(buffer.type) == element_type(v.type) and mask.lanes == v.lanes
    verify_that(fits, "{} and {} do not fit {}", buffer.type, mask.type, v.type)

    def step(i: Expr, v: Expr, count: Expr) -> list[Expr]:
        def move() -> list[Expr]:
            at = position(count if packed else i)
            if op.results:
                return [with_lane(v, i, load(buffer, *at)), count + 1]
            store(lane(v, i), buffer, *at)
            return [v, count + 1]

        return branch(lane(mask, i), move, lambda: [v, count])

    return loop(0, _lanes(v), 1, [v, const(0, index)], step)[: len(op.results)]


def _along(axis: int | None, start: Sequence[SSAValue]) -> Position:
    """Returns the positions that run from `start` along `axis`. With no axis, all are `start`."""
    return lambda i: [x + i if a == axis else x for a, x in enumerate(exprs(start))]


@lowers("vector.maskedload", "vector.maskedstore")
def _masked(op: Operation, packed: bool = False) -> list[Expr]:
    buffer, *start, mask, v = op.operands
    verify_that(start, "{} has no axis for the lanes to lie along", buffer.type)
    return _transfer(op, buffer, Expr(v), Expr(mask), _along(len(start) - 1, start), packed)


@lowers("vector.expandload", "vector.compressstore")
def _packed(op: Operation) -> list[Expr]:
    return _masked(op, packed=True)


@lowers("vector.gather", "vector.scatter")
def _indexed(op: Operation) -> list[Expr]:
    buffer, *start, offsets, mask, v = op.operands
    verify_that(start, "{} has no axis for the lanes to lie along", buffer.type)
    fits = _lanes(offsets) == _lanes(v) and not scalar_of(offsets.type).is_float
    verify_that(fits, "{} cannot index {}", offsets.type, v.type)
    along, distances = _along(len(start) - 1, start), as_signed(Expr(offsets)).cast(index)
    return _transfer(op, buffer, Expr(v), Expr(mask), lambda i: along(lane(distances, i)))


@lowers("vector.transfer_read", "vector.transfer_write")
def _padded(op: Any) -> list[Expr]:
    """Lowers a transfer, whose lanes past the end of their axis read padding or write nothing."""
    buffer, start, (direction,) = op.source, op.indices, op.permutation_map.data.results
    axis = direction.position if isinstance(direction, AffineDimExpr) else None
    lanes = _lanes(op.results[0] if op.results else op.vector)
    in_bounds = axis is None or all(map(number, op.in_bounds))
    is_last = axis == len(shape_of(buffer.type)) - 1 and layout_of(buffer.type).strides[-1] == 1
    if in_bounds and is_last and op.mask is None:
        kind, stored = (vector.LoadOp, []) if op.results else (vector.StoreOp, [op.vector])
        whole = kind.create(operands=[*stored, buffer, *start], result_types=op.result_types)
        return exprs(emit(whole))
    mask = _step(lanes) >= 0 if op.mask is None else Expr(op.mask)
    if axis is not None and not in_bounds:
        mask &= _step(lanes) < (extent(buffer, axis) - Expr(start[axis])).broadcast(lanes)
    v = Expr(op.padding).broadcast(lanes) if op.results else Expr(op.vector)
    return _transfer(op, buffer, v, mask, _along(axis, start))


@lowers("vector.print")
def _print(op: Operation) -> None:
    properties: dict[str, Any] = op.properties
    if (literal := properties.get("stringLiteral")) is not None:
        verify_that(not op.operands, "it prints a value or a string, not both")
        print_values([literal.data.partition("\0")[0]])
        return
    pieces: list[str | Expr] = []
    for x in exprs(op.operands):
        verify_that(is_value(x.type), "it cannot print a {}", x.type)
        if not x.lanes:
            pieces.append(x)
            continue
        first, *rest = _each_lane(x)
        pieces += ["( ", first]
        for item in rest:
            pieces += [", ", item]
        pieces.append(" )")
    ending = properties["punctuation"].data if "punctuation" in properties else "newline"
    print_values([*pieces, _PUNCTUATION[ending]])


_PUNCTUATION = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}
