"""Ops on one-dimensional vectors, as tir ops and reads and writes of one lane.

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
from ....dialects.expr import Expr, apply, build_op, const, emit, maximum, minimum, require
from ....dialects.tir.base import require as require_valid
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
from ...utils.building import Index, branch, emit_extent, exprs, load, loop, store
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
        require((i >= 0) & (i < _lanes(v)), "IndexError", message, i)
    else:
        require_valid(0 <= position[0] < _lanes(v), "{} has no lane {}", v.type, i)
    return with_lane(v, i, inserted[0]) if inserted else lane(v, i)


@lowers("vector.broadcast")
def _broadcast(op: Operation) -> Expr:
    x, lanes = Expr(op.operands[0]), _lanes(op.results[0])
    return x if _lanes(x) > 1 else (lane(x, 0) if x.lanes else x).broadcast(lanes)


@lowers("vector.shuffle")
def _shuffle(op: vector.ShuffleOp) -> Expr:
    """MLIR's lane −1 is poison, and so zero."""
    lanes = [*_each_lane(Expr(op.v1)), *_each_lane(Expr(op.v2))]
    lanes.append(const(False, lanes[0].type))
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
    (first,), (stride,) = map(number, op.offsets), map(number, op.strides)
    inside = stride == 1 and 0 <= first <= _lanes(whole) - count
    require_valid(inside, "the slice must lie inside {}, with a stride of 1", whole.type)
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


_FORMULAS: dict[str, Callable[..., Any]] = {
    "bitcast": lambda op, x: build_op(tir.ReinterpretOp, op.result.type, x),
    "constant_mask": lambda op: _step(_lanes(op.result)) < op.mask_dim_sizes.get_values()[0],
    "create_mask": lambda op, n: _step(lanes := _lanes(op.results[0])) < n.broadcast(lanes),
    "fma": lambda op, a, b, c: apply(tir.FmaOp, a, b, c),
    "from_elements": lambda op, *lanes: _from_lanes(lanes),
    "shape_cast": lambda op, x: x,
    "step": lambda op: _step(_lanes(op.result)),
    "to_elements": lambda op, x: _each_lane(x),
}


@lowers(*(f"vector.{name}" for name in _FORMULAS))
def _by_formula(op: Operation) -> Any:
    return _FORMULAS[op.name.removeprefix("vector.")](op, *exprs(op.operands))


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
    """In the order of the lanes, after the accumulator."""
    kind, type = str(op.kind.data), op.results[0].type
    v, *start = map(as_unsigned if kind.endswith("ui") else as_signed, exprs(op.operands))
    if not start and kind == "add":
        start = [const(0, element_type(v.type))]
    combine, initial = _COMBINERS[kind], start or [lane(v, 0)]
    (total,) = loop(0 if start else 1, _lanes(v), 1, initial, lambda i, x: [combine(x, lane(v, i))])
    return truncated(total, type)


Position = Callable[[Expr], Sequence[Index]]
"""Where in its buffer a lane lies, given a number that `_transfer` counts."""


def _transfer(
    op: Operation, buffer: SSAValue, v: Expr, mask: Expr, position: Position, packed: bool = False
) -> list[Expr]:
    """Loads into `v` or stores from it, where `mask` holds. If `packed`, only those lanes count."""
    fits = element_type(buffer.type) == element_type(v.type) and mask.lanes == v.lanes
    require_valid(fits, "{} and {} do not fit {}", buffer.type, mask.type, v.type)

    def step(i: Expr, v: Expr, count: Expr) -> list[Expr]:
        def move() -> list[Expr]:
            at = position(count if packed else i)
            if op.results:
                return [with_lane(v, i, load(buffer, at)), count + 1]
            store(lane(v, i), buffer, at)
            return [v, count + 1]

        return branch(lane(mask, i), [v.type, index], move, lambda: [v, count])

    return loop(0, _lanes(v), 1, [v, const(0, index)], step)[: len(op.results)]


def _along(axis: int | None, start: Sequence[SSAValue]) -> Position:
    return lambda i: [x + i if a == axis else x for a, x in enumerate(exprs(start))]


@lowers("vector.maskedload", "vector.maskedstore", "vector.expandload", "vector.compressstore")
def _masked(op: Operation) -> list[Expr]:
    buffer, *start, mask, v = op.operands
    require_valid(start, "{} has no axis for the lanes to lie along", buffer.type)
    position, packed = _along(len(start) - 1, start), "masked" not in op.name
    return _transfer(op, buffer, Expr(v), Expr(mask), position, packed)


@lowers("vector.gather", "vector.scatter")
def _indexed(op: Operation) -> list[Expr]:
    buffer, *start, offsets, mask, v = op.operands
    require_valid(start, "{} has no axis for the lanes to lie along", buffer.type)
    fits = _lanes(offsets) == _lanes(v) and not scalar_of(offsets.type).is_float
    require_valid(fits, "{} cannot index {}", offsets.type, v.type)
    along, distances = _along(len(start) - 1, start), as_signed(Expr(offsets)).cast(index)
    return _transfer(op, buffer, Expr(v), Expr(mask), lambda i: along(lane(distances, i)))


@lowers("vector.transfer_read", "vector.transfer_write")
def _padded(op: Any) -> list[Expr]:
    """Lanes past the end of their axis read the padding and write nothing, unless `in_bounds`."""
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
        mask &= _step(lanes) < (emit_extent(buffer, axis) - Expr(start[axis])).broadcast(lanes)
    v = Expr(op.padding).broadcast(lanes) if op.results else Expr(op.vector)
    return _transfer(op, buffer, v, mask, _along(axis, start))


@lowers("vector.print")
def _print(op: Operation) -> None:
    properties: dict[str, Any] = op.properties
    if (literal := properties.get("stringLiteral")) is not None:
        require_valid(not op.operands, "it prints a value or a string, not both")
        print_values([literal.data.partition("\0")[0]])
        return
    pieces: list[str | Expr] = []
    for x in exprs(op.operands):
        require_valid(is_value(x.type), "it cannot print a {}", x.type)
        listed = [piece for item in _each_lane(x) for piece in (", ", item)] if x.lanes else []
        pieces += ["( ", *listed[1:], " )"] if listed else [x]
    ending = properties["punctuation"].data if "punctuation" in properties else "newline"
    print_values([*pieces, _PUNCTUATION[ending]])


_PUNCTUATION = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}
