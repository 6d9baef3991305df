"""Emits the innermost loop of a contraction, which keeps a tile of sums in registers.

    for k:  b = right[k, :];  for each of 6 rows r:  sums[r] += left[r, k] · b

It is the code whose speed matters most. It sees each factor as a `Factor`, either packed or in
place, and it has no edges: rows and columns that a tile lacks are computed and thrown away.
Products of narrow ints take two or four k at once, through `tir.dot_add`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from xdsl.dialects import scf
from xdsl.dialects.builtin import StringAttr, i8, i16, i32
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import exprs, load, loop, values_of
from ....dialects.expr import Expr, build_op, const, emit, select
from ....dialects.tir.constant import constant_int
from ....dialects.tir.control import yielded
from ....dialects.types import index, is_scalar, scalar_of, ui8, with_lanes
from ...analysis.polynomial import Interval
from ...analysis.ranges.atoms import RANGES
from ...analysis.structure import BRANCHES, blocks_of
from ...utils.buffers import prefetch
from ...utils.building import owner_of
from ...utils.copying import Copier, backward_slice
from ...utils.marks import ENTIRELY, mark_finished
from ...utils.reducing import COMBINERS, accumulator_type
from ...utils.vectors import load_lanes, numbers, permute, store_lanes
from .matching import MIN_EXTENT, Contraction
from .spans import Span, known_points

DOTS: dict[str, list[tuple[Attribute, Attribute]]] = {
    "i16": [(i16, i16)],
    "i8": [(i8, i8), (i16, i16)],
    "ui8": [(ui8, i8), (i16, i16)],
}
"""The types of the two factors that each kind of CPU multiplies, best first."""

_ROWS, _FEWER_ROWS = 6, 4
"""The two heights of the tile of sums, if the number of rows is not known. Either keeps the
multipliers busy, and together they add up to any even number of rows.
"""

_MORE_ROWS = 8
"""The most rows in a tile that is at most half as wide as it could be."""

MAX_LANES = 64
"""The most columns in a tile."""

_MAX_CHUNK = 4
"""The most steps that share one iteration, and its prefetches."""


class Factor(NamedTuple):
    """Where a tile finds a factor: step k of line n is at `memory[starts[n] + offset(k)]`.

    The lines of the left factor are the tile's rows. The right factor has one line, of vectors.
    """

    memory: SSAValue
    starts: Sequence[Expr]
    offset: Callable[[Expr], Expr]
    ahead: Callable[[Expr], Sequence[Expr]] = lambda _: ()
    """Emits the positions that the chunk of steps from k on prefetches, for a later tile."""


@dataclass(frozen=True)
class Microkernel:
    """Emits the innermost loop, with the program's own ops widened to `lanes` columns.

    `left` and `right` are the element types of the packed factors, and `total` is that of the sums.
    """

    contraction: Contraction
    rows: int
    fewer_rows: int
    """The height of the last few tiles, so that the rows come out even."""
    lanes: int
    left: Attribute
    right: Attribute
    total: Attribute
    group: int = 1
    """How many values of k one step takes."""
    bias: int = 0
    """The number that is added to the left factor to make it unsigned."""
    chunk: int = 1
    """How many steps one iteration takes, if the right factor is prepacked. It divides k."""

    def halved(self) -> Self:
        """Returns the same microkernel on the first half of the lanes, for a narrow last panel."""
        return replace(self, lanes=self.lanes // 2)

    @property
    def has_whole_panels(self) -> bool:
        """Whether every panel is known to be full, and to lie in one run of columns."""
        found = self.contraction
        return found.triangle is None and (found.columns[-1].trips or 1) % self.lanes == 0

    def is_narrow(self, columns: Span) -> Expr:
        """Emits whether only the first half of a panel's lanes are multiplied."""
        # The terms at a triangle's edge take whole vectors.
        if self.has_whole_panels or self.contraction.has_ragged_sums:
            return const(False, "bool")
        return columns.length <= self.lanes // 2

    def width_for(self, columns: Span) -> Expr:
        """Emits how many lanes of a panel are multiplied: all, or the first half."""
        return select(self.is_narrow(columns), self.lanes // 2, const(self.lanes, index))

    def prepare(self, packed: SSAValue, start: Expr, steps: Expr) -> Expr | None:
        """Readies a packed panel, and returns what any bias adds to its sums."""

    def multiply(
        self, left: Factor, right: Factor, steps: Span, sums: Sequence[Expr], unroll: int
    ) -> list[Expr]:
        """Emits the loop over k for the first rows of a tile, and returns their updated `sums`."""
        rows, (column,) = left.starts[: len(sums)], right.starts

        def step(k: Expr, totals: Sequence[Expr]) -> list[Expr]:
            offset, b = left.offset(k), self._right_at(right.memory, column + right.offset(k))
            pairs = zip(totals, rows, strict=True)
            return [self._add(x, self._left_at(left.memory, row + offset), b) for x, row in pairs]

        def single_step(k: Expr, *totals: Expr) -> list[Expr]:
            # Given several steps of ints, LLVM regroups their sums and runs out of registers.
            mark_finished(owner_of(k), unroll if scalar_of(self.total).is_float else 1)
            return step(k, totals)

        def chunk(k: Expr, *totals: Expr) -> list[Expr]:
            def step_of_chunk(n: Expr, *totals: Expr) -> list[Expr]:
                mark_finished(owner_of(n), ENTIRELY)
                return step(k + n, totals)

            mark_finished(owner_of(k))
            # Between unrolled steps, a prefetch would make LLVM run out of registers too.
            for position in right.ahead(k):
                prefetch(right.memory, [position])
            return loop(0, self.chunk, 1, totals, step_of_chunk)

        body = chunk if self.contraction.is_prepacked else single_step
        return loop(*steps, self.chunk, sums, body)

    def add_term(self, left: Factor, right: Factor, row: Expr, k: Expr, sums: Expr) -> Expr:
        """Emits one step for one row of a tile, and returns its updated `sums`."""
        start, *others = left.starts
        for number, other in enumerate(others, start=1):
            start = select(row == number, other, start)
        a = self._left_at(left.memory, start + left.offset(k))
        return self._add(sums, a, self._right_at(right.memory, right.starts[0] + right.offset(k)))

    def _left_at(self, memory: SSAValue, position: Expr) -> Expr:
        return load(memory, position).broadcast(self.lanes)

    def _right_at(self, memory: SSAValue, position: Expr) -> Expr:
        return load_lanes(memory, [position], self.group * self.lanes)

    def _add(self, total: Expr, a: Expr, b: Expr) -> Expr:
        """Emits a row's sums after one more term, whose factors are a and b."""
        found, sum = self.contraction, self.contraction.sum
        wide, scalars = {found.left: a, found.right: b}, Copier(found.nest, {})

        def widen(op: Operation) -> Expr:
            operands = [
                wide[x] if x in wide else scalars[x].broadcast(self.lanes) for x in op.operands
            ]
            copy = op.create(
                operands=values_of(operands),
                result_types=[with_lanes(op.results[0].type, self.lanes)],
                properties=dict(op.properties),
                attributes=dict(op.attributes),
            )
            return exprs(emit(copy))[0]

        for op in backward_slice([sum.term], found.nest, wide):
            if any(x in wide for x in op.operands):
                wide[op.results[0]] = widen(op)
        if isinstance(sum.op, tir.ReduceOp):
            return COMBINERS[sum.op.kind.data](total, wide[sum.term].cast(self.total))
        assert sum.update is not None and sum.running is not None
        wide[sum.running] = total
        return widen(sum.update)


class _DotProducts(Microkernel):
    """A microkernel for narrow ints, which multiplies and adds a group of k in one op."""

    def prepare(self, packed: SSAValue, start: Expr, steps: Expr) -> Expr | None:
        """Interleaves a panel so that each column's group is adjacent, and sums the bias's part."""
        lanes, group = self.lanes, self.group
        order = numbers([k * lanes + j for j in range(lanes) for k in range(group)])

        def step(k: Expr, excess: Expr) -> list[Expr]:
            mark_finished(owner_of(k))
            position = start + k * (group * lanes)
            b = permute(self._right_at(packed, position), order)
            store_lanes(b, packed, [position])
            bias = const(self.bias, with_lanes(self.left, group * lanes))
            return [self._add(excess, bias, b) if self.bias else excess]

        (excess,) = loop(0, steps, 1, [const(0, with_lanes(i32, lanes))], step)
        return excess if self.bias else None

    def _left_at(self, memory: SSAValue, position: Expr) -> Expr:
        word = build_op(tir.ReinterpretOp, i32, load_lanes(memory, [position], self.group))
        type = with_lanes(self.left, self.group * self.lanes)
        return build_op(tir.ReinterpretOp, type, word.broadcast(self.lanes))

    def _add(self, total: Expr, a: Expr, b: Expr) -> Expr:
        return build_op(tir.DotAddOp, total.type, total, a, b)


def choose_microkernel(
    found: Contraction, vector_bits: int, registers: int, dot: str
) -> Microkernel:
    """Returns a microkernel of dot products if the factors fit one, or else the general one."""
    sum, row_bits, heights = found.sum, vector_bits * registers // 8, _heights(found)
    total = accumulator_type(sum.term.type) if sum.update is None else sum.term.type
    adds = sum.op.properties.get("kind") == StringAttr("sum") or isinstance(sum.update, tir.AddOp)
    product = sum.term.owner
    is_product = isinstance(product, tir.MulOp) and {*product.operands} == {found.left, found.right}
    # A group of k would straddle the edge of a triangle.
    if total == i32 and adds and is_product and not found.has_ragged_sums:
        a, b = _interval(found.left), _interval(found.right)
        for left, right in DOTS[dot]:
            bias = 128 if left == ui8 and a.low < 0 else 0
            biased = Interval(a.low + bias, a.high + bias)
            if biased.within(RANGES[left]) and b.within(RANGES[right]):
                group = 4 // scalar_of(right).size
                return _DotProducts(
                    found, *heights, row_bits // 32, left, right, total, group, bias
                )
    types = found.left.type, found.right.type, total
    lanes = row_bits // max(32, *(scalar_of(type).bits for type in types))
    kernel = Microkernel(found, *heights, lanes, *types)
    return _for_prepacked(kernel) if found.is_prepacked else kernel


def _for_prepacked(kernel: Microkernel) -> Microkernel:
    """Fits a microkernel to a constant right factor, whose extents are known."""
    found, lanes = kernel.contraction, kernel.lanes
    columns, depth = (known_points(axes) or 1 for axes in (found.columns, found.depth))
    # The sums of one or two rows would wait for each other, unless the rows are longer.
    while 2 * lanes <= min(kernel.lanes * _FEWER_ROWS // kernel.rows, MAX_LANES, columns):
        lanes *= 2
    # Few columns, as in a grouped convolution, leave registers for more rows.
    while lanes // 2 >= max(columns, MIN_EXTENT):
        lanes //= 2
    rows, fewer_rows = _heights(found, _MORE_ROWS if lanes < kernel.lanes else _ROWS)
    chunks = range(1, _MAX_CHUNK + 1) if scalar_of(kernel.total).is_float else [1]
    chunk = max(n for n in chunks if depth % n == 0)
    return replace(kernel, rows=rows, fewer_rows=fewer_rows, lanes=lanes, chunk=chunk)


def _heights(found: Contraction, most: int = _ROWS) -> tuple[int, int]:
    """Returns the two heights of tiles. A known number of rows is shared out with none to spare."""
    if found.triangle is not None or not (rows := known_points(found.rows)):
        return _ROWS, _FEWER_ROWS
    strips = -(-rows // most)
    return -(-rows // strips), rows // strips


def _interval(value: SSAValue, depth: int = 8) -> Interval:
    """Returns bounds on an int, judging by how it is computed."""
    if (number := constant_int(value)) is not None:
        return Interval(number, number)
    whole, op = RANGES[value.type], value.owner
    if not isinstance(op, Operation) or not depth:
        return whole
    if isinstance(op, BRANCHES):
        sources = [yielded(block)[op.results.index(value)] for block in blocks_of(op)]
    else:
        sources = op.operands[1:] if isinstance(op, tir.SelectOp) else op.operands
    if not sources or not all(is_scalar(x.type) and x.type in RANGES for x in sources):
        return whole
    a, b = (_interval(x, depth - 1) for x in (sources[0], sources[-1]))
    match op:
        case tir.AddOp():
            exact = Interval(a.low + b.low, a.high + b.high)
        case tir.SubOp():
            exact = Interval(a.low - b.high, a.high - b.low)
        case tir.CastOp() | tir.SelectOp() | tir.IfThenElseOp() | scf.IfOp():
            exact = Interval(min(a.low, b.low), max(a.high, b.high))
        case _:
            exact = whole
    return exact if exact.within(whole) else whole
