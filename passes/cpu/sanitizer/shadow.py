"""Gives a *cell* to each element that a launch may write, for the records of its accesses.

    memory    x x x x . . . . y y y y y y        x is written, and z overlaps y, which is too
                                  z z z z z z
    cells     0 1 2 3         4 5 6 7 8 9 A B

Cells go by address, so views and arguments that overlap share them. They are laid out before the
launch, when the addresses are known. Elements of different sizes never share a cell.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from xdsl.dialects import memref, scf
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.expr import Expr, const, maximum, minimum, select
from ....dialects.types import handle, index, is_buffer, scalar_of
from ...analysis.kinds import is_allocation
from ...analysis.nests import is_inside
from ...analysis.views import DERIVED, root_of
from ...utils.buffers import address_as_number, lent_address, reach, zeros
from ...utils.building import before, for_each, load, owner_of, place, reduce, store
from ...utils.copying import free_values
from ...utils.launches import where_defined
from ...utils.marks import OF_ALLREDUCE, mark_cold
from ..warps.barriers import has_barrier, keep_shared_buffers
from ..warps.flattening import FlatLaunch
from .sites import UPDATES, WRITES, pointer_of, verb_of

_HARMLESS = (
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

_SIZE_SHIFT = 57
"""Above any address, where the size of an element tells keys apart."""


class Kind(IntEnum):
    READ_ONLY = 0
    GLOBAL = auto()
    SHARED = auto()
    SHARED_AND_SEEN = auto()
    """Every write to it is one that the sanitizer sees."""


class _Column(IntEnum):
    LOW = 0
    HIGH = auto()
    KIND = auto()
    WATCHED_HIGH = auto()
    """`HIGH`, or `LOW` if it overlaps nothing that is written."""
    OWN_LOW = auto()
    """Where the part starts that no earlier buffer covers."""


@dataclass(frozen=True)
class Cells:
    """What the shadow has for one memref."""

    exist: Expr
    first: Expr
    """That of the element whose indices are all 0."""
    kind: Expr


def _span(buffer: SSAValue) -> tuple[Expr, Expr, Expr]:
    """The keys of its first element, of its lowest, and of what follows its highest."""
    size, (low, high) = scalar_of(buffer.type).size, reach(buffer)
    first = address_as_number(lent_address(buffer)) // size + (size << _SIZE_SHIFT)
    return first, first + low, first + high


class Shadow:
    """It must be made just before the launch, to which it moves the shared buffers."""

    def __init__(self, launch: FlatLaunch, ops: Sequence[Operation]):
        self._launch = launch
        self._known: dict[SSAValue, Cells] = {}
        kinds = self._kinds(ops)
        self._rows, self._table = len(kinds), zeros(index, [len(kinds), len(_Column)])
        for row, (buffer, kind) in enumerate(kinds.items()):
            for column, entry in enumerate([*_span(buffer)[1:], const(int(kind), index)]):
                store(entry, self._table, [row, column])
        self._lay_out()
        self.size = self._cells_below(const(2**62, index))

    def _kinds(self, ops: Sequence[Operation]) -> dict[SSAValue, Kind]:
        launch = self._launch
        for op in ops:
            unguarded = isinstance(op, tir.DeclBufferOp) and op.parent is launch.body
            if unguarded or isinstance(op, memref.GetGlobalOp):
                self._move_out(op)
        own = [op for op in launch.shared if OF_ALLREDUCE not in op.attributes]
        unseen = self._buffers_behind(list(_unseen_pointers(ops)))
        shared = [
            Kind.SHARED if unseen is None or op.results[0] in unseen else Kind.SHARED_AND_SEEN
            for op in own
        ]
        writers = (op for op in ops if verb_of(op) in (WRITES, UPDATES))
        written = self._buffers_behind(list(map(pointer_of, writers)))
        used = (root_of(x) for x in free_values(launch.root))
        kinds = {
            buffer: Kind.GLOBAL if written is None or buffer in written else Kind.READ_ONLY
            for buffer in used
            if is_buffer(buffer.type)
        }
        pools = keep_shared_buffers(launch, own, at_once=has_barrier(launch, "global"))
        return kinds | dict(zip(pools, shared, strict=True))

    def _move_out(self, op: Operation) -> None:
        if not any(is_inside(x, self._launch.root) for x in op.operands):
            op.detach()
            place(op)

    def _buffers_behind(self, pointers: Sequence[SSAValue]) -> set[SSAValue] | None:
        """Those that the pointers may point into. None stands for any."""
        sources = set(map(root_of, pointers))

        def is_known(source: SSAValue) -> bool:
            allocated = is_allocation(source.owner)
            return allocated or (
                is_buffer(source.type) and not is_inside(source, self._launch.root)
            )

        return sources if all(map(is_known, sources)) else None

    def _entry(self, row: Expr, column: _Column) -> Expr:
        return load(self._table, [row, int(column)])

    def _over_rows(self, kind: str, term: Callable[[Expr], Expr]) -> Expr:
        total = reduce(kind, [(0, self._rows)], index, lambda row: [term(row)])
        mark_cold(owner_of(total))
        return total

    def _kind_within(self, low: Expr, high: Expr) -> Expr:
        """The greatest kind of any buffer that has a key from `low` up to `high`."""

        def kind(row: Expr) -> Expr:
            meets = (self._entry(row, _Column.LOW) < high) & (low < self._entry(row, _Column.HIGH))
            return select(meets, self._entry(row, _Column.KIND), 0)

        return self._over_rows("max", kind)

    def _lay_out(self) -> None:
        with for_each(0, self._rows) as row:
            mark_cold(owner_of(row))
            low, high = self._entry(row, _Column.LOW), self._entry(row, _Column.HIGH)
            watched = self._kind_within(low, high) > int(Kind.READ_ONLY)
            store(select(watched, high, low), self._table, [row, int(_Column.WATCHED_HIGH)])
        with for_each(0, self._rows) as row:
            mark_cold(owner_of(row))
            low = self._entry(row, _Column.LOW)

            def covered_to(other: Expr) -> Expr:
                start = self._entry(other, _Column.LOW)
                earlier = (start < low) | ((start == low) & (other < row))
                return select(earlier, self._entry(other, _Column.WATCHED_HIGH), low)

            store(self._over_rows("max", covered_to), self._table, [row, int(_Column.OWN_LOW)])

    def _cells_below(self, key: Expr) -> Expr:
        def own_cells(row: Expr) -> Expr:
            end = minimum(key, self._entry(row, _Column.WATCHED_HIGH))
            return maximum(end - self._entry(row, _Column.OWN_LOW), 0)

        return self._over_rows("sum", own_cells)

    def cells_of(self, buffer: SSAValue) -> Cells | None:
        """A buffer of a thread's own, or of an allreduce, has none."""
        root, source = self._launch.root, root_of(buffer)
        if is_allocation(source.owner) and is_inside(source, root):
            return None
        if buffer not in self._known:
            with where_defined(buffer) if is_inside(buffer, root) else before(root):
                self._known[buffer] = self._look_up(buffer)
        return self._known[buffer]

    def _look_up(self, buffer: SSAValue) -> Cells:
        first, low, high = _span(buffer)
        lowest, kind = self._cells_below(low), self._kind_within(low, high)
        exist = self._cells_below(high) - lowest == high - low
        return Cells(exist, lowest + (first - low), kind)


def _unseen_pointers(ops: Sequence[Operation]) -> Iterator[SSAValue]:
    """Those through which memory may be written behind the sanitizer's back."""
    for op in ops:
        if isinstance(op, tir.StoreMatrixSyncOp) and not isinstance(op.handle.owner, DERIVED):
            yield op.handle
        elif verb_of(op) is None and not op.regions and not isinstance(op, _HARMLESS):
            yield from (x for x in op.operands if is_buffer(x.type) or x.type == handle)
