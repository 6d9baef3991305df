"""Emulates tensor cores: keeps each warp's tiles in shared buffers, and lowers matrix ops to loops.

    mma_sync d, a, b, c   =>   sync warp
                               if lane == 0: for i, k: d[i, :] = c[i, :] + a[i, k] · b[k, :]
                               sync warp

Tiles are row-major, and hold f32 or i32 whatever type they are loaded from. A tile of i1 packs 32
elements along k into each i32. The first lane of a warp does all the work. The code is uniform
across the warp, so widening leaves it as it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import DYNAMIC_INDEX, IntegerType, MemRefType, UnitAttr, f32, i1, i8, i32
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import Rewriter

from ....dialects import tir
from ....dialects.builder import Index, for_each, load, loop, when
from ....dialects.expr import Expr, apply, build_op, const
from ....dialects.tir.launch import WARP_SIZE
from ....dialects.tir.matrix import FragmentType, TileTransferOp, i4
from ....dialects.types import index, number, shape_of, ui8, with_lanes
from ...analysis.views import ADDRESSES
from ...utils.building import before, owner_of, replace
from ...utils.launches import synchronize
from ...utils.marks import LENT, mark_finished
from ...utils.tiles import (
    MATRIX_OPS,
    Transfer,
    element_bits,
    fragment_type_of,
    require_in_bounds,
    tile_shape,
    tiles_of,
)
from ...utils.vectors import load_lanes, numbers, permute, store_lanes
from .flattening import FlatLaunch, LaunchPass

_ACCUMULATOR_ELEMENTS = 64
"""The number of elements of D that a product keeps in registers. They fill eight AVX2 registers."""

_WORD_BITS = 32


@dataclass(frozen=True)
class LowerFragments(LaunchPass):
    """Rewrites matrix ops as loops over tiles in shared memory."""

    name = "lower-fragments"

    check_bounds: bool = True

    def transform(self, launch: FlatLaunch) -> None:
        ops = list(launch.body.walk())
        pools: dict[SSAValue, SSAValue] = {
            op.result: _allocate(op, launch) for op in ops if isinstance(op, tir.AllocFragmentOp)
        }
        for op in (op for op in ops if isinstance(op, MATRIX_OPS)):
            with before(op):
                synchronize("warp")
                with when(launch.thread() % WARP_SIZE == 0):
                    if self.check_bounds:
                        require_in_bounds(op)
                    self._lower(op, self._tiles(op, pools, launch.thread() // WARP_SIZE))
                synchronize("warp")
            replace(op)
        for fragment in pools:
            Rewriter.erase_op(owner_of(Expr(fragment)))

    def _tiles(self, op: Operation, pools: dict[SSAValue, SSAValue], warp: Expr) -> list["_Tile"]:
        """Returns the tiles that a matrix op names, in the order of its operands."""
        return [_Tile(fragment_type_of(x), pools[x], (warp, Expr(i))) for x, i in tiles_of(op)]

    def _lower(self, op: Operation, tiles: Sequence["_Tile"]) -> None:
        if isinstance(op, tir.FillFragmentOp):
            _fill(tiles[0], Expr(op.value))
        elif isinstance(op, tir.LoadMatrixSyncOp):
            _load(tiles[0], Transfer(op))
        elif isinstance(op, TileTransferOp):
            _store(tiles[0], Transfer(op))
        else:
            _multiply(*tiles)


def _storage_type(type: FragmentType) -> Attribute:
    """Returns the type in which a fragment's elements are held in its pool."""
    return i32 if isinstance(type.element, IntegerType) else f32


def _allocate(op: tir.AllocFragmentOp, launch: FlatLaunch) -> SSAValue:
    """Returns a new shared buffer, or pool, that holds a fragment's tiles for every warp."""
    type = fragment_type_of(op.result)
    rows, columns = tile_shape(type)
    if type.element == i1:
        rows, columns = (
            (rows, columns // _WORD_BITS) if rows < columns else (rows // _WORD_BITS, columns)
        )
    return launch.share(_storage_type(type), [launch.warps, number(op.count), rows, columns])


@dataclass(frozen=True)
class _Tile:
    """One matrix of a fragment, within the fragment's pool. A *line* is a row or a column."""

    type: FragmentType
    pool: SSAValue
    position: tuple[Expr, Expr]
    """The first two indices in the pool: the warp, and the tile within its fragment."""

    @property
    def rows(self) -> int:
        return shape_of(self.pool.type)[2] or 0

    @property
    def columns(self) -> int:
        return shape_of(self.pool.type)[3] or 0

    def element(self, row: Index, column: Index) -> Expr:
        return load(self.pool, *self.position, row, column)

    def _position_and_mask(self, i: Index, is_row: bool) -> tuple[list[Index], Expr | None]:
        """Returns the indices and the mask for line i. A column needs a gather or a scatter."""
        if is_row:
            return [*self.position, i, 0], None
        down = numbers(range(self.rows), index)
        return [*self.position, down, i], const(True, with_lanes(i1, self.rows))

    def read(self, i: Index, is_row: bool = True) -> Expr:
        """Loads row i, or column i, as a vector."""
        position, mask = self._position_and_mask(i, is_row)
        return load_lanes(self.pool, position, self.columns if is_row else self.rows, mask)

    def write(self, i: Index, line: Expr, is_row: bool = True) -> None:
        """Stores a vector as row i, or as column i."""
        store_lanes(
            line.cast(_storage_type(self.type)), self.pool, *self._position_and_mask(i, is_row)
        )


def _fill(tile: _Tile, value: Expr) -> None:
    row = (-value.cast(i32) if value.type == i1 else value).broadcast(tile.columns)
    with for_each(0, tile.rows) as i:
        tile.write(i, row)


def _buffer_at_handle(transfer: Transfer, element: Attribute) -> SSAValue:
    """Returns a buffer over a transfer's memory, from its handle to the end of its last line."""
    address = transfer.op.handle
    users = (use.operation for use in address.uses)
    is_lent = all(isinstance(op, TileTransferOp) or LENT in op.attributes for op in users)
    if is_lent and isinstance(address.owner, ADDRESSES):
        address.owner.attributes[LENT] = UnitAttr()
    elements = Expr(transfer.op.stride) * (transfer.lines - 1) + transfer.length
    size = elements if transfer.bits >= 8 else (elements * transfer.bits + 7) // 8
    return build_op(
        tir.DeclBufferOp, MemRefType(element, [DYNAMIC_INDEX]), Expr(address), size
    ).value


def _load(tile: _Tile, transfer: Transfer) -> None:
    packed = transfer.bits < 8
    memory = _buffer_at_handle(transfer, ui8 if packed else tile.type.element)
    with for_each(0, transfer.lines) as i:
        mark_finished(owner_of(i), unroll=4 if transfer.by_rows else 1)
        start = i * Expr(transfer.op.stride)
        if packed:
            line = _unpack(_load_packed_line(memory, start * transfer.bits), tile.type.element)
        else:
            line = load_lanes(memory, [start], transfer.length)
        tile.write(i, line, transfer.by_rows)


def _load_packed_line(memory: SSAValue, start: Expr) -> Expr:
    """Loads the 16 bytes of a packed line. `start` counts bits, and may be inside a byte."""
    low, high = (load_lanes(memory, [byte], 16) for byte in (start >> 3, (start + 7) >> 3))
    shift = (start & 7).cast(ui8).broadcast(16)
    return (low >> shift) | (high << (8 - shift))


def _unpack(line: Expr, element: Attribute) -> Expr:
    """Converts 16 packed bytes to four words of bits, or to 32 ints that had 4 bits each."""
    if element == i1:
        return build_op(tir.ReinterpretOp, with_lanes(i32, 4), line)
    twice = permute(line, numbers([i // 2 for i in range(32)]))
    on_top = twice << numbers([4, 0] * 16, ui8)
    return (on_top.reinterpret(i8) if element == i4 else on_top) >> 4


def _store(tile: _Tile, transfer: Transfer) -> None:
    memory = _buffer_at_handle(transfer, tile.type.element)
    with for_each(0, transfer.lines) as i:
        mark_finished(owner_of(i))
        line = tile.read(i, transfer.by_rows).cast(tile.type.element)
        store_lanes(line, memory, [i * Expr(transfer.op.stride)])


def _multiply(d: _Tile, a: _Tile, b: _Tile, c: _Tile) -> None:
    """Emits d = a · b + c, for as many rows at a time as fit in registers."""
    count = _ACCUMULATOR_ELEMENTS // d.columns

    def product(x: Expr, y: Expr) -> Expr:
        return apply(tir.PopcountOp, x ^ y) if element_bits(a.type) == 1 else x * y

    def multiply_rows(first: Expr) -> list[Expr]:
        def add(k: Expr, *totals: Expr) -> list[Expr]:
            mark_finished(owner_of(k), unroll=4)
            right, lefts = b.read(k), (a.element(i, k).broadcast(b.columns) for i in rows)
            return [x + product(left, right) for x, left in zip(totals, lefts, strict=True)]

        mark_finished(owner_of(first))
        rows = [first + i for i in range(count)]
        totals = loop(0, a.columns, 1, [c.read(i) for i in rows], add)
        for i, total in zip(rows, totals, strict=True):
            d.write(i, total.cast(d.type.element))
        return []

    loop(0, d.rows, count, [], multiply_rows)
