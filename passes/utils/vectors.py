"""Builders for the vector code that passes write: lanes, masks, and accesses of many elements.

xDSL's `vector` dialect is slow to import, so each builder that needs it imports it when called.
"""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import DYNAMIC_INDEX, DenseArrayBase, UnitAttr, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import Index, as_expr, for_each, reduce, values_of, when
from ...dialects.expr import Expr, build_op, const, emit
from ...dialects.tir.constant import constant_int
from ...dialects.types import (
    element_type,
    lanes_of,
    ui8,
    ui16,
    ui32,
    ui64,
    with_element,
    with_lanes,
)
from ..analysis.kinds import is_lane_extract
from .building import Combiner
from .marks import CHECKED

GROUP_BYTES = 16
"""The size of the groups of lanes within which CPUs shuffle fastest."""

_BIT_SETS: dict[int | None, Attribute] = {8: ui8, 16: ui16, 32: ui32, 64: ui64}


def check_vector_bits(bits: int) -> None:
    """Raises `ValueError` unless a pass's option `vector-bits` is a width that CPUs have."""
    if bits not in (128, 256, 512):
        raise ValueError("vector-bits must be 128, 256 or 512")


def _at_lane(op: type[Operation], type: Attribute, *operands: Index) -> Expr:
    new = op.create(
        operands=values_of(operands),
        result_types=[type],
        properties={"static_position": DenseArrayBase.from_list(i64, [DYNAMIC_INDEX])},
        attributes={CHECKED: UnitAttr()},
    )
    return Expr(emit(new)[0])


def lane(v: Expr, i: Index) -> Expr:
    """Emits lane i of v. The lane must exist, as it is not checked."""
    from xdsl.dialects import vector

    return _at_lane(vector.ExtractOp, element_type(v.type), v, i)


def with_lane(v: Expr, i: Index, x: Expr) -> Expr:
    """Emits a copy of v that has x in lane i. The lane must exist, as it is not checked."""
    from xdsl.dialects import vector

    return _at_lane(vector.InsertOp, v.type, x, v, i)


def numbers(values: Sequence[int], element: Attribute = i32) -> Expr:
    """Emits a constant vector."""
    return Expr(emit(tir.ConstantOp.of(tuple(values), with_lanes(element, len(values))))[0])


def ramp(base: Expr, stride: int, lanes: int) -> Expr:
    """Emits the vector base, base + stride, base + 2·stride and so on."""
    step = const(base.scalar.wrap(stride), base.type)
    return build_op(tir.RampOp, with_lanes(base.type, lanes), base, step)


def permute(v: Expr, positions: Expr) -> Expr:
    """Emits the lanes of v that `positions` names, in that order."""
    return build_op(tir.PermuteOp, with_element(positions.type, element_type(v.type)), v, positions)


def concatenate(vectors: Sequence[Expr]) -> Expr:
    """Emits the lanes of all the vectors, which have one type and are a power of two in number."""
    if len(vectors) == 1:
        return vectors[0]
    low, high = concatenate(vectors[: len(vectors) // 2]), concatenate(vectors[len(vectors) // 2 :])
    type = with_lanes(element_type(low.type), 2 * (low.lanes or 1))
    return build_op(tir.VectorCombineOp, type, low, high)


def fold_halves(v: Expr, lanes: int, combine: Combiner) -> Expr:
    """Combines the two halves of v, until it has no more than `lanes`."""
    while (v.lanes or 1) > lanes:
        half = with_lanes(element_type(v.type), (v.lanes or 1) // 2)
        v = combine(build_op(tir.VectorLowOp, half, v), build_op(tir.VectorHighOp, half, v))
    return v


def reduce_lanes(kind: str, v: Expr) -> Expr:
    """Emits the sum, the max or the min of the lanes of v."""
    return reduce(kind, (0, v.lanes or 1), lambda i: lane(v, i))


def reduced_vector(op: tir.ReduceOp) -> SSAValue | None:
    """Returns the vector whose lanes `op` reduces, or None if it does anything else.

    The number of lanes must be a power of two.
    """
    first, *rest = op.body.block.ops
    if not is_lane_extract(first) or [x.operands[:] for x in rest] != [first.results]:
        return None
    vector, *position = first.operands
    lanes = lanes_of(vector.type) or 1
    whole = position == list(op.body.block.args) and [*map(constant_int, op.bounds)] == [0, lanes]
    return vector if whole and lanes.bit_count() == 1 else None


def any_lane(mask: Expr) -> Expr:
    """Emits whether any lane of a mask is on."""
    if mask.lanes in _BIT_SETS:
        return build_op(tir.ReinterpretOp, _BIT_SETS[mask.lanes], mask) != 0
    return reduce_lanes("max", mask.cast(ui8)) != 0


def require_in_each_lane(failed: Expr, check: Callable[[Expr], None]) -> None:
    """Emits the scalar `check` for the lanes that have `failed`, to raise with their values."""
    with when(any_lane(failed)), for_each(0, failed.lanes or 1) as i, when(lane(failed, i)):
        check(i)


def load_lanes(
    buffer: SSAValue, position: Sequence[Index], lanes: int, mask: Expr | None = None
) -> Expr:
    """Emits a vector load, or a masked load or a gather if there is a mask."""
    from xdsl.dialects import vector

    type, indices = with_lanes(element_type(buffer.type), lanes), list(map(as_expr, position))
    if mask is None:
        return build_op(vector.LoadOp, type, Expr(buffer), *indices)
    return build_op(tir.MaskedLoadOp, type, Expr(buffer), mask, *indices)


def store_lanes(
    v: Expr, buffer: SSAValue, position: Sequence[Index], mask: Expr | None = None
) -> None:
    """Emits a vector store, or a masked store or a scatter if there is a mask."""
    from xdsl.dialects import vector

    op, masks = (vector.StoreOp, []) if mask is None else (tir.MaskedStoreOp, [mask])
    emit(op.create(operands=values_of([v, Expr(buffer), *masks, *position])))


def load_columns(buffer: SSAValue, first: Expr, rows: int, count: int) -> list[Expr]:
    """Emits a vector of `rows` lanes for each of `count` columns from column `first` on.

    Both numbers are powers of two, and `rows` is the larger.
    """
    return transpose([load_lanes(buffer, [i, first], count) for i in range(rows)])


def transpose(rows: Sequence[Expr]) -> list[Expr]:
    """Emits the columns of a matrix. Both its extents are powers of two, and it is not wide."""
    count = rows[0].lanes or 1
    return _transpose_squares([concatenate(rows[i::count]) for i in range(count)])


def _transpose_squares(vectors: list[Expr]) -> list[Expr]:
    """Transposes every square in n vectors, where each group of n lanes is a row of a square."""
    n, lanes = len(vectors), vectors[0].lanes or 1
    zips = [
        numbers([i // n * n + half + i % n // 2 + i % 2 * lanes for i in range(lanes)])
        for half in (0, n // 2)
    ]
    for _ in range(n.bit_length() - 1):
        pairs = [concatenate(vectors[i :: n // 2]) for i in range(n // 2)]
        vectors = [permute(pair, order) for pair in pairs for order in zips]
    return vectors
