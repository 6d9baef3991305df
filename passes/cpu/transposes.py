"""Tiles nests that read down the columns of one array while they write along the rows of another.

    for i: for j: y[i, j] = a[i, j] + b[j, i]
        =>   for each tile of i and j:
               t = the tile of b, transposed in registers
               for i: for j: y[i, j] = a[i, j] + t[i, j]        to be widened

Every cache line is then used whole, and every access is a vector's. A plain copy needs no t. The
two loops may be any of a perfect nest, so this covers permutations of axes. All its loops must be
independent. A nest that turns out narrower than the registers runs as it was written.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import Index, for_each, load, loop
from ...dialects.expr import Expr, minimum
from ...dialects.types import is_scalar, scalar_of
from ..analysis.accesses import Access, access_of
from ..analysis.dependence import is_written
from ..analysis.nests import (
    Axis,
    accesses_in,
    body_of,
    has_loops,
    is_inside,
    kind_of,
    must_be_pure,
    statements_of,
    transformable_loops,
)
from ..analysis.structure import is_arithmetic
from ..analysis.uniformity import Strides
from ..analysis.vectorizability import is_contiguous, lane_step
from ..loops.loop_pass import LoopPass, on_each_loop
from ..loops.permutation import emit_body, is_permutable, perfect_nest
from ..loops.sinking import strips
from ..utils import remarks
from ..utils.building import before, owner_of, replace, scratch
from ..utils.copying import Copier, backward_slice
from ..utils.marks import TILED, mark, mark_cold, mark_finished
from ..utils.naming import listing, spell
from ..utils.vectors import GROUP_BYTES, check_vector_bits, load_lanes, store_lanes, transpose
from ..utils.versioning import add_version

_TILE_BYTES = 256
"""The bytes that a tile reads from each row of a transposed array. That is a few cache lines."""

_TILE_WIDTH = 128
"""The most elements that a tile writes to each row."""

_MAX_TRANSPOSED = 4
"""The most loads that may be transposed. Each has a tile on the stack."""

_MAX_LANES = 16
"""The most rows that are read side by side."""


class _Load(NamedTuple):
    """A load to transpose."""

    access: Access
    is_reversed: bool
    """Whether it walks backwards through memory, as in a rotation by a right angle."""


class _Transposition(NamedTuple):
    """A nest whose stores are contiguous along `columns`, and whose `loads` are along `rows`."""

    nest: Sequence[Axis]
    rows: Axis
    columns: Axis
    loads: Sequence[_Load]


@dataclass(frozen=True)
class TileTransposes(LoopPass):
    """Runs transposes and permutations of axes a tile at a time."""

    name = "tile-transposes"

    vector_bits: int = 256
    """The width of the CPU's vectors."""

    def __post_init__(self) -> None:
        check_vector_bits(self.vector_bits)

    def may_apply(self, function: Operation) -> bool:
        return any(len(perfect_nest(op)) > 1 for op in transformable_loops(function))

    def transform(self, function: Operation) -> bool:
        return on_each_loop(function, self._tile)

    def _tile(self, op: Operation) -> bool:
        if (found := _transposition(op)) is None:
            return False
        tiler = _Tiler(found, self.vector_bits)
        if found.rows.likely_trips < tiler.group or found.columns.likely_trips < tiler.lanes:
            return False
        if not is_permutable(found.nest):
            return False
        names = [spell(access.op) for access, _ in found.loads]
        remarks.applied(
            op, "tiled", f"registers transpose {listing(names)}", settles=tiler.store is not None
        )
        with before(op):
            is_large_enough = tiler.is_large_enough()
        mark_cold(add_version(op, is_large_enough))
        with before(op):
            tiler.emit()
        replace(op)
        return True


def _transposition(op: Operation) -> _Transposition | None:
    """Returns the transposition of which `op` is one of the two loops, and the outer one."""
    nest = perfect_nest(op)
    if len(nest) < 2 or has_loops(nest[-1].loop) or must_be_pure(op):
        return None
    accesses = accesses_in(op) or []
    if not all(is_scalar(x.value.type) and not is_inside(x.buffer, op) for x in accesses):
        return None
    if len({x.indices[-1] for x in accesses if x.indices}) < 2:
        return None
    strides = {axis: Strides(body_of(axis.loop), {axis.variable: 1}) for axis in nest}
    stores = [x for x in accesses if x.writes]
    along = (axis for axis in nest if all(is_contiguous(x, strides[axis]) for x in stores))
    if not stores or (columns := next(along, None)) is None:
        return None
    crosswise = [
        x
        for x in _unconditional_loads(nest)
        if not (is_contiguous(x, strides[columns]) or strides[columns].are_uniform(x.indices))
        and not is_written([x], stores)
    ]
    for rows in (axis for axis in nest if axis != columns):
        steps = ((x, lane_step(x, strides[rows]) or 0) for x in crosswise)
        loads = [_Load(x, step < 0) for x, step in steps if abs(step) == 1]
        if 0 < len(loads) <= _MAX_TRANSPOSED and nest[0] in (rows, columns):
            return _Transposition(nest, rows, columns, loads)
    return None


def _unconditional_loads(nest: Sequence[Axis]) -> list[Access]:
    """Returns the loads of numbers that every iteration makes, at indices that it only computes."""
    loads: list[Access] = []
    for op in statements_of(nest[-1].loop):
        if any(isinstance(inner, tir.AssertOp) for inner in op.walk()):
            break  # It may be what keeps the later ones in bounds.
        access = access_of(op)
        if access is None or access.writes or scalar_of(access.value.type).is_bool:
            continue
        if all(map(is_arithmetic, backward_slice(access.indices, nest[0].loop))):
            loads.append(access)
    return loads


class _Span(NamedTuple):
    """The part of an axis that a tile covers."""

    first: Expr
    size: Expr
    origin: Expr
    """Where the transposed tile starts. That is earlier, if the part would not fill a register."""

    @property
    def length(self) -> Expr:
        """The length of the transposed tile."""
        return self.first + self.size - self.origin


class _Tiler:
    """Emits the tiled form of a transposition."""

    def __init__(self, found: _Transposition, vector_bits: int):
        self._nest, self._rows, self._columns, self._loads = found
        self._others: dict[SSAValue, Expr] = {}
        """The new counters of the nest's other loops."""
        self.store = self._copying_store()
        sizes = [scalar_of(access.value.type).size for access, _ in found.loads]
        self.group = GROUP_BYTES // min(sizes)
        """How many rows the registers transpose at a time."""
        self.lanes = max(self.group, min(vector_bits // 8 // min(sizes), _MAX_LANES))
        """How many columns they do."""
        self._height = _TILE_BYTES // max(sizes)
        self._width = min(_TILE_WIDTH, 2 * self._height)

    def is_large_enough(self) -> Expr:
        def spans(axis: Axis, least: int) -> Expr:
            begin, end = Expr(axis.begin), Expr(axis.end)
            return (begin < end) & (end - begin >= least)

        return spans(self._rows, self.group) & spans(self._columns, self.lanes)

    def emit(self) -> None:
        with ExitStack() as loops:
            rows = self._strip(loops, self._rows, self._height, self.group)
            for axis in self._nest:
                if axis not in (self._rows, self._columns):
                    inner = _tiled(Expr(axis.begin), Expr(axis.end), kind_of(axis.loop))
                    self._others[axis.variable] = loops.enter_context(inner)
            columns = self._strip(loops, self._columns, self._width, self.lanes)
            if self.store is not None:
                self._copy_tile(self.store, rows, columns)
            else:
                self._compute_tile(rows, columns)

    def _copying_store(self) -> Access | None:
        """Returns the store of a nest that does nothing but copy."""
        ops = [op for op in statements_of(self._nest[-1].loop) if not is_arithmetic(op)]
        store = access_of(ops[-1])
        return (
            store
            if len(ops) == 2 and store and store.value is self._loads[0].access.value
            else None
        )

    def _copy_tile(self, store: Access, rows: _Span, columns: _Span) -> None:
        def put(vector: Expr, i: Expr, j: Expr) -> None:
            position = self._position(store, rows.origin + i, columns.origin + j)
            store_lanes(vector, store.buffer, position)

        self._transpose(self._loads[0], rows, columns, put)

    def _compute_tile(self, rows: _Span, columns: _Span) -> None:
        tiles = {x.access.op: self._transposed_tile(x, rows, columns) for x in self._loads}
        with _tiled(0, rows.size) as i, _tiled(0, columns.size, "vectorized") as j:
            row, column = rows.first + i, columns.first + j
            given = self._counters(row, column)
            for op, tile in tiles.items():
                given[op.results[0]] = load(tile, row - rows.origin, column - columns.origin)
            emit_body(self._nest, given, list(tiles))

    def _counters(self, row: Expr, column: Expr) -> dict[SSAValue, Expr]:
        return self._others | {self._rows.variable: row, self._columns.variable: column}

    def _position(self, access: Access, row: Expr, column: Expr) -> list[Expr]:
        copier = Copier(self._nest[0].loop, self._counters(row, column))
        return [copier[i] for i in access.indices]

    def _strip(self, loops: ExitStack, axis: Axis, length: int, least: int) -> _Span:
        assert isinstance(axis.loop, tir.ForOp)
        first, count = loops.enter_context(strips(axis.loop, length))
        return _Span(first, count, minimum(first, Expr(axis.end) - least))

    def _transposed_tile(self, source: _Load, rows: _Span, columns: _Span) -> SSAValue:
        """Emits a buffer that holds what a load reads in one tile, by row and then column."""
        tile = scratch(source.access.value.type, [self._height, self._width], on_stack=True)
        self._transpose(source, rows, columns, lambda v, i, j: store_lanes(v, tile, [i, j]))
        return tile

    def _transpose(
        self, source: _Load, rows: _Span, columns: _Span, put: Callable[[Expr, Expr, Expr], None]
    ) -> None:
        """Emits the loads of a tile. `put` takes each vector, with its row and column in that."""
        access, is_reversed = source
        group = GROUP_BYTES // scalar_of(access.value.type).size
        order = range(group)[::-1] if is_reversed else range(group)

        def block(j: Expr, i: Expr) -> None:
            row, column = rows.origin + i + order[0], columns.origin + j
            starts = (self._position(access, row, column + n) for n in range(self.lanes))
            pieces = [load_lanes(access.buffer, start, group) for start in starts]
            for n, vector in zip(order, transpose(pieces), strict=True):
                put(vector, i + n, j)

        _steps(columns.length, self.lanes, lambda j: _steps(rows.length, group, partial(block, j)))


def _steps(length: Expr, size: int, body: Callable[[Expr], None]) -> None:
    """Emits a loop in steps of `size`. The last moves back over elements that are done."""

    def step(start: Expr) -> None:
        mark_finished(owner_of(start))
        body(minimum(start, length - size))

    loop(0, length, size, [], step)


@contextmanager
def _tiled(begin: Index, end: Index, kind: str | None = None) -> Iterator[Expr]:
    """Emits a loop that later passes leave in its place."""
    with for_each(begin, end, kind) as counter:
        mark(owner_of(counter), TILED)
        yield counter
