"""Shadow memory: gives a *cell* to each element that a launch may write, to record its accesses.

    memory    x x x x . . . . y y y y y y        x and y are written, and z overlaps y
                                  z z z z z z
    cells     0 1 2 3         4 5 6 7 8 9 A B

Cells are assigned by *key*, which combines an element's address with its size. So views and
arguments that overlap share cells, but elements of different sizes never do. The cells are laid out
at run time just before the launch, when the addresses are known.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from xdsl.dialects import memref, scf
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import for_each, load, reduce, store
from ....dialects.expr import Expr, const, maximum, minimum, select
from ....dialects.types import handle, index, is_buffer, scalar_of
from ...analysis.kinds import is_allocation
from ...analysis.nests import is_inside
from ...analysis.views import DERIVED, root_of
from ...utils.buffers import address_as_number, lent_address, reach, zeros
from ...utils.building import before, owner_of, place
from ...utils.copying import free_values
from ...utils.launches import where_defined
from ...utils.marks import OF_ALLREDUCE, mark_cold
from ..warps.barriers import has_barrier, hoist_shared_buffers
from ..warps.flattening import FlatLaunch
from .sites import UPDATES, WRITES, pointer_of, verb_of

_NON_WRITING_OPS = (
    *DERIVED,
    memref.DeallocOp,
    memref.DimOp,
    memref.ExtractStridedMetaDataOp,
    scf.ConditionOp,
    scf.YieldOp,
    tir.PrefetchOp,
    tir.SelectOp,
    tir.YieldOp,
)
"""The ops that take a buffer or a handle without writing through it."""

_SIZE_SHIFT = 57
"""The bit at which a key holds the size of its element, which is above any address."""


class MemoryKind(IntEnum):
    """What is checked for a buffer. Where buffers overlap, the greatest kind applies."""

    READ_ONLY = 0
    GLOBAL = auto()
    SHARED = auto()
    SHARED_AND_TRACKED = auto()
    """Shared memory whose every write is instrumented, so that uninitialised reads can be found."""


class _Column(IntEnum):
    """A column of the run-time table of buffers. A buffer's keys run from `LOW` up to `HIGH`."""

    LOW = 0
    HIGH = auto()
    KIND = auto()
    WATCHED_HIGH = auto()
    """The end of the keys that have cells: `HIGH`, or `LOW` if nothing written overlaps them."""
    OWN_LOW = auto()
    """The first of the buffer's keys that no earlier buffer covers."""


@dataclass(frozen=True)
class Cells:
    """The cells of shadow memory for one memref."""

    exist: Expr
    """Whether every element of the memref has a cell."""
    first: Expr
    """The cell of the element whose indices are all 0."""
    kind: Expr


def _key_range(buffer: SSAValue) -> tuple[Expr, Expr, Expr]:
    """Returns the keys of a buffer's first element, its lowest, and the one past its highest."""
    size, (low, high) = scalar_of(buffer.type).size, reach(buffer)
    first = address_as_number(lent_address(buffer)) // size + (size << _SIZE_SHIFT)
    return first, first + low, first + high


class ShadowMemory:
    """The layout of a launch's cells.

    Construct it just before the launch. It hoists the launch's shared buffers to that point.
    """

    def __init__(self, launch: FlatLaunch, ops: Sequence[Operation]):
        self._launch = launch
        self._known: dict[SSAValue, Cells] = {}
        kinds = self._classify_buffers(ops)
        self._rows, self._table = len(kinds), zeros(index, [len(kinds), len(_Column)])
        for row, (buffer, kind) in enumerate(kinds.items()):
            for column, entry in enumerate([*_key_range(buffer)[1:], const(int(kind), index)]):
                store(entry, self._table, row, column)
        self._lay_out()
        self.size = self._cells_below(const(2**62, index))
        """The total number of cells."""

    def _classify_buffers(self, ops: Sequence[Operation]) -> dict[SSAValue, MemoryKind]:
        """Hoists the buffers that it can out of the launch, and returns each buffer's kind."""
        launch = self._launch
        for op in ops:
            unguarded = isinstance(op, tir.DeclBufferOp) and op.parent is launch.body
            if unguarded or isinstance(op, memref.GetGlobalOp):
                self._hoist_if_invariant(op)
        own = [op for op in launch.shared if OF_ALLREDUCE not in op.attributes]
        escaping = self._buffers_behind(list(_escaping_pointers(ops)))
        shared = [
            MemoryKind.SHARED
            if escaping is None or op.results[0] in escaping
            else MemoryKind.SHARED_AND_TRACKED
            for op in own
        ]
        writers = (op for op in ops if verb_of(op) in (WRITES, UPDATES))
        written = self._buffers_behind(list(map(pointer_of, writers)))
        used = (root_of(x) for x in free_values(launch.root))
        kinds = {
            buffer: MemoryKind.GLOBAL
            if written is None or buffer in written
            else MemoryKind.READ_ONLY
            for buffer in used
            if is_buffer(buffer.type)
        }
        pools = hoist_shared_buffers(launch, own, concurrent=has_barrier(launch, "global"))
        return kinds | dict(zip(pools, shared, strict=True))

    def _hoist_if_invariant(self, op: Operation) -> None:
        if not any(is_inside(x, self._launch.root) for x in op.operands):
            op.detach()
            place(op)

    def _buffers_behind(self, pointers: Sequence[SSAValue]) -> set[SSAValue] | None:
        """Returns the buffers that the pointers may point into, or None if that could be any."""
        sources = set(map(root_of, pointers))

        def is_known(source: SSAValue) -> bool:
            allocated = is_allocation(source.owner)
            return allocated or (
                is_buffer(source.type) and not is_inside(source, self._launch.root)
            )

        return sources if all(map(is_known, sources)) else None

    def _entry(self, row: Expr, column: _Column) -> Expr:
        return load(self._table, row, int(column))

    def _reduce_rows(self, kind: str, term: Callable[[Expr], Expr]) -> Expr:
        """Emits a reduction of `term` over the rows of the table."""
        total = reduce(kind, (0, self._rows), term)
        mark_cold(owner_of(total))
        return total

    def _kind_within(self, low: Expr, high: Expr) -> Expr:
        """Returns the greatest kind of any buffer that has a key from `low` up to `high`."""

        def kind(row: Expr) -> Expr:
            meets = (self._entry(row, _Column.LOW) < high) & (low < self._entry(row, _Column.HIGH))
            return select(meets, self._entry(row, _Column.KIND), 0)

        return self._reduce_rows("max", kind)

    def _lay_out(self) -> None:
        """Emits the loops that fill the table's `WATCHED_HIGH` and `OWN_LOW` columns."""
        with for_each(0, self._rows) as row:
            mark_cold(owner_of(row))
            low, high = self._entry(row, _Column.LOW), self._entry(row, _Column.HIGH)
            watched = self._kind_within(low, high) > int(MemoryKind.READ_ONLY)
            store(select(watched, high, low), self._table, row, int(_Column.WATCHED_HIGH))
        with for_each(0, self._rows) as row:
            mark_cold(owner_of(row))
            low = self._entry(row, _Column.LOW)

            def covered_to(other: Expr) -> Expr:
                start = self._entry(other, _Column.LOW)
                earlier = (start < low) | ((start == low) & (other < row))
                return select(earlier, self._entry(other, _Column.WATCHED_HIGH), low)

            store(self._reduce_rows("max", covered_to), self._table, row, int(_Column.OWN_LOW))

    def _cells_below(self, key: Expr) -> Expr:
        """Returns the number of cells whose key is less than `key`."""

        def own_cells(row: Expr) -> Expr:
            end = minimum(key, self._entry(row, _Column.WATCHED_HIGH))
            return maximum(end - self._entry(row, _Column.OWN_LOW), 0)

        return self._reduce_rows("sum", own_cells)

    def cells_of(self, buffer: SSAValue) -> Cells | None:
        """Returns a buffer's cells, or None if it is private to a thread or to an allreduce."""
        root, source = self._launch.root, root_of(buffer)
        if is_allocation(source.owner) and is_inside(source, root):
            return None
        if buffer not in self._known:
            with where_defined(buffer) if is_inside(buffer, root) else before(root):
                self._known[buffer] = self._look_up(buffer)
        return self._known[buffer]

    def _look_up(self, buffer: SSAValue) -> Cells:
        first, low, high = _key_range(buffer)
        lowest, kind = self._cells_below(low), self._kind_within(low, high)
        exist = self._cells_below(high) - lowest == high - low
        return Cells(exist, lowest + (first - low), kind)


def _escaping_pointers(ops: Sequence[Operation]) -> Iterator[SSAValue]:
    """Yields the pointers through which memory may be written with no check to record it."""
    for op in ops:
        if isinstance(op, tir.StoreMatrixSyncOp) and not isinstance(op.handle.owner, DERIVED):
            yield op.handle
        elif verb_of(op) is None and not op.regions and not isinstance(op, _NON_WRITING_OPS):
            yield from (x for x in op.operands if is_buffer(x.type) or x.type == handle)
