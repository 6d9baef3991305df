"""Unroll-and-jam: works on several rows at once, where neighbouring rows share elements.

    for i: for j: y[j] += x[i, j]   =>   for i in steps of 4:
                                           for j: for u in 0..4: y[j] += x[i + u, j]

The loop over u is marked `unrolled`, and the vectoriser writes it out, so that what the rows share
is loaded once. Either the rows are independent, or the columns are, whatever their rows.

A stencil's interior starts at an odd column. So if a column may harmlessly run twice, the columns
go in strips that are aligned with the first store, and the strips at the two ends shift inwards.
"""

from collections import defaultdict
from dataclasses import dataclass

from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.builder import for_each, values_of
from ...dialects.expr import Expr, const, maximum, minimum, select
from ...dialects.types import index, scalar_of, ui64
from ..analysis.accesses import Access
from ..analysis.dependence import is_independent, is_written
from ..analysis.indices import Indices
from ..analysis.nests import (
    Axis,
    accesses_in,
    axes_of,
    body_of,
    is_inside,
    is_transformable,
    kind_of,
    statements_of,
    transformable_loops,
)
from ..analysis.structure import blocks_of, is_arithmetic
from ..loops.costs import trips, weight
from ..loops.loop_pass import LoopPass
from ..loops.sinking import Sinking
from ..utils import remarks
from ..utils.buffers import address_as_number, lent_address
from ..utils.building import before, inline, owner_of, replace
from ..utils.copying import Copier
from ..utils.marks import TILED, TRIPS, mark
from ..utils.vectors import check_vector_bits

_MAX_COST = 100
"""The most that one element may cost. A dearer one waits on its arithmetic, not on its loads."""


@dataclass(frozen=True)
class UnrollAndJam(LoopPass):
    """Moves a few iterations of an outer loop into the loop inside it."""

    name = "unroll-and-jam"

    rows: int = 4
    """How many rows to work on at once."""
    vector_bits: int = 256
    """The width of the CPU's vectors."""

    def __post_init__(self) -> None:
        if self.rows not in (2, 4, 8):
            raise ValueError("rows must be 2, 4 or 8")
        check_vector_bits(self.vector_bits)

    def transform(self, function: Operation) -> bool:
        changed = False
        for loop in list(transformable_loops(function)):
            changed |= self._jam(loop)
        return changed

    def _jam(self, loop: Operation) -> bool:
        """Jams the rows of a loop into its one long inner loop, and returns whether it did."""
        if not isinstance(loop, tir.ForOp) or not _is_long_plain_loop(loop):
            return False
        inner = [op for op in statements_of(loop) if _is_long_plain_loop(op)]
        if len(inner) != 1 or _cost(inner[0]) > _MAX_COST:
            return False
        (rows,), (columns,) = axes_of(loop), axes_of(inner[0])
        if rows.likely_trips < 2 * self.rows or not _rows_share_elements(rows, columns):
            return False
        is_perfect_nest = all(op is columns.loop or is_arithmetic(op) for op in statements_of(loop))
        if not (is_independent(rows) or (is_perfect_nest and is_independent(columns, scope=loop))):
            return False
        if not (sinking := Sinking(loop, columns)).is_possible:
            return False
        remarks.applied(loop, "unrolled and jammed", f"{self.rows} rows share their loads")
        lanes = self._strip_lanes(columns)
        with before(loop):
            begin, end = Expr(loop.begin), Expr(loop.end)
            runs = begin < end
            if lanes is not None:  # Rows that are shorter than a strip are left to the old loop.
                first, last = Expr(columns.begin), Expr(columns.end)
                runs &= (first < last) & (last - first >= lanes)
            blocks = select(runs, end - begin, 0).cast(ui64) // self.rows
            with for_each(0, blocks.cast(index), kind_of(loop)) as block:
                first = begin + block * self.rows
                sinking.emit(first, self.rows, lambda: for_each(0, self.rows, "unrolled"))
            loop.operands = values_of([begin + blocks.cast(index) * self.rows, end])
        if lanes is not None:
            _align_strips(_column_loop(owner_of(block)), lanes)
        mark(loop, TRIPS, self.rows - 1)
        return True

    def _strip_lanes(self, columns: Axis) -> int | None:
        """Returns the width of an aligned strip of columns, or None if they should have none."""
        inside = accesses_in(columns.loop) or []
        stores, reads = [x for x in inside if x.writes], [x for x in inside if not x.writes]
        if not stores or is_written(reads, stores) or not is_independent(columns):
            return None
        # The address of the first store is computed ahead of the loop.
        has_checks = any(isinstance(op, tir.AssertOp) for op in columns.loop.walk())
        if has_checks or stores[0].op.parent_op() is not columns.loop:
            return None
        lanes = self.vector_bits // (8 * min(scalar_of(x.value.type).size for x in inside))
        return lanes if columns.likely_trips >= 4 * lanes else None


def _column_loop(block_loop: Operation) -> Operation:
    """Returns the loop over columns that `Sinking` has put between two loops over rows."""
    _, columns, _ = filter(axes_of, statements_of(block_loop))
    return columns


def _align_strips(loop: Operation, lanes: int) -> None:
    """Replaces a loop over columns by one over strips, of which the first and the last overlap."""
    (axis,), (rows,) = axes_of(loop), filter(axes_of, statements_of(loop))
    store = next(x for x in accesses_in(rows) or () if x.writes)
    with before(loop):
        begin, end = Expr(axis.begin), Expr(axis.end)
        copier = Copier(loop, {axis.variable: begin, axes_of(rows)[0].variable: const(0, index)})
        position = [copier[i] for i in store.indices]
        address = address_as_number(lent_address(copier[store.buffer].value, position))
        early = (address // scalar_of(store.value.type).size) & (lanes - 1)
        with for_each(0, (end - begin + early - 1) // lanes + 1) as strip:
            first = begin + minimum(maximum(strip * lanes - early, 0), end - begin - lanes)
            with for_each(0, lanes, "vectorized") as lane:
                inline(body_of(loop), [first + lane])
    replace(loop)


def _is_long_plain_loop(op: Operation) -> bool:
    """Returns whether an op is a long loop that no earlier pass made as a tile or a remainder."""
    marks = {TILED, TRIPS} & op.attributes.keys()
    return isinstance(op, tir.ForOp) and is_transformable(op) and not marks and trips(op) > 8


def _cost(op: Operation) -> int:
    """Returns the estimated cost of one iteration of a loop."""
    total = 0
    for block in blocks_of(op):
        for inner in block.ops:
            if not inner.regions:
                total += weight(inner)
            elif axes_of(inner):
                total += _cost(inner) * trips(inner)
            else:
                total += _cost(inner)
    return total


def _rows_share_elements(rows: Axis, columns: Axis) -> bool:
    """Returns whether the columns are contiguous, and neighbouring rows touch the same elements."""
    indices, accesses = Indices(), accesses_in(columns.loop) or ()
    steps = [indices.step(access, columns.variable) for access in accesses]
    if not set(steps) <= {0, 1} or kind_of(columns.loop) == "parallel":
        return False
    offsets: dict[object, set[object]] = defaultdict(set)

    def is_shared(access: Access) -> bool:
        """Returns whether all rows store here, or another row reads what this one does."""
        forms = [indices[i] for i in access.indices]
        moving = [form for form in forms if rows.variable in indices.values_in(form)]
        if not moving:
            return access.writes
        offsets[access.buffer].add(moving[0])
        in_window = any(is_inside(x, columns.loop) for x in indices.values_in(moving[0]))
        return len(offsets[access.buffer]) > 1 or (in_window and moving[0] is not forms[-1])

    return any(is_shared(access) for access, step in zip(accesses, steps, strict=True) if step)
