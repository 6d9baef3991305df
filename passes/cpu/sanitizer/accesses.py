"""Instruments each access with the checks of `races`, using as few calls for a warp as possible.

| If the lanes of a warp | They are checked |
|---|---|
| Access adjacent elements | All at once |
| Read the same element | For two lanes only, since any writer differs from one of them |
| Do anything else | One by one |
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from xdsl.dialects.builtin import i1
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import branch, exprs, for_each, load, loop, store, when
from ....dialects.expr import Expr, build_op, const, minimum
from ....dialects.tir.launch import WARP_SIZE
from ....dialects.types import index, is_shared, lanes_of, scalar_of, ui32
from ...analysis.accesses import Access, atomic_kind_of
from ...analysis.vectorizability import is_contiguous
from ...analysis.views import root_of
from ...analysis.warp_uniformity import WarpStrides
from ...utils.buffers import distance
from ...utils.building import before
from ...utils.launches import bits_of, lowest_lane, one_by_one
from ...utils.tiles import Transfer
from ...utils.vectors import lane
from ..warps.flattening import FlatLaunch
from .races import ElementAccess, RaceChecker, RaceState
from .shadow import Cells, MemoryKind, ShadowMemory
from .sites import READS, UPDATES, WRITES, pointer_of, verb_of


def _active_mask() -> Expr:
    return build_op(tir.WarpActiveMaskOp, ui32)


def _store_changes(buffer: SSAValue, position: Sequence[Expr], x: Expr) -> Expr:
    """Returns whether storing `x` would change the bits of the element at `position`."""
    return bits_of(load(buffer, *position)) != bits_of(x)


@dataclass(frozen=True)
class AccessInstrumenter:
    """Inserts race checks for the memory accesses of one launch."""

    launch: FlatLaunch
    strides: WarpStrides
    shadow: ShadowMemory
    races: RaceChecker
    state: RaceState

    def _element_access(self, op: Operation, cells: Cells, element: Expr) -> ElementAccess:
        site = const(self.races.sites[op], index)
        return ElementAccess(site, self.launch.thread(), element, cells.first + element, cells.kind)

    def instrument_access(self, access: Access) -> None:
        """Inserts the check before a load or a store."""
        if (cells := self.shadow.cells_of(access.buffer)) is None:
            return
        simple = self.strides[access.buffer] == 0 and not lanes_of(access.value.type)
        contiguous = simple and is_contiguous(access, self.strides)
        uniform_read = simple and not access.writes and self.strides.are_uniform(access.indices)
        with before(access.op), when(cells.exist):
            if not (contiguous or uniform_read):
                one_by_one([], lambda: self._check_thread(access, cells))
                return
            position, changes = exprs(access.indices), None
            touch = self._element_access(access.op, cells, distance(access.buffer, position))
            if uniform_read:
                self._check_two_lanes(touch)
                return
            if access.writes:
                changes = _store_changes(access.buffer, position, Expr(access.value))
            self._check_warp(access.op, touch, changes)

    def instrument_atomic(self, atomic: Access) -> None:
        """Inserts the check before an atomic op."""
        op, buffer, position = atomic.op, atomic.buffer, exprs(atomic.indices)
        if (cells := self.shadow.cells_of(buffer)) is None:
            return
        with before(op), when(cells.exist):
            touch = self._element_access(op, cells, distance(buffer, position))
            if atomic_kind_of(op) == "assign":  # It may overwrite uninitialised memory.
                touch = touch._replace(kind=minimum(touch.kind, MemoryKind.SHARED.value))
            self.races.check_thread(UPDATES, self.state, touch, const(True, i1))

    def instrument_transfer(self, transfer: Transfer) -> None:
        """Emits the checks for a tile's load or store, with each line divided among the lanes."""
        origin, op = transfer.origin(), transfer.op
        if origin is None:
            return
        buffer, offset = origin
        if (cells := self.shadow.cells_of(buffer)) is None:
            return
        bits = 8 * scalar_of(buffer.type).size
        with when(cells.exist), for_each(0, transfer.lines) as line:
            first = offset + line * Expr(op.stride) * transfer.bits // bits

            def check(i: Expr) -> list[Expr]:
                self._check_warp(op, self._element_access(op, cells, first + i), None)
                return []

            own_lane = self.launch.thread() % WARP_SIZE
            length = transfer.length * transfer.bits // bits
            loop(own_lane, length, WARP_SIZE, [], check)

    def _check_warp(self, op: Operation, touch: ElementAccess, changes: Expr | None) -> None:
        """Emits one check, in the lowest active lane, for a warp's contiguous access."""
        active = changing = _active_mask()
        if changes is not None:
            (changing,) = branch(
                changes, lambda: [_active_mask()], lambda: [active ^ _active_mask()]
            )
        own_lane, verb = touch.thread % WARP_SIZE, verb_of(op) or ""
        shared = is_shared(root_of(pointer_of(op)).type)
        with when(own_lane == lowest_lane(active)):
            self.races.check_warp(
                verb, self.state, touch.shifted(-own_lane), active, changing, shared
            )

    def _check_two_lanes(self, touch: ElementAccess) -> None:
        """Emits checks for the two lowest active lanes of a warp that reads one element."""
        active, own_lane = _active_mask(), touch.thread % WARP_SIZE
        unused = const(False, i1)
        with when(own_lane == lowest_lane(active)):
            self.races.check_thread(READS, self.state, touch, unused)
            others = active & (active - 1)
            with when(others != 0):
                second = touch._replace(thread=touch.thread - own_lane + lowest_lane(others))
                self.races.check_thread(READS, self.state, second, unused)

    def _check_thread(self, access: Access, cells: Cells) -> list[Expr]:
        """Emits a check for each element that the running thread accesses."""
        with _each_element(access) as (position, stored):
            touch = self._element_access(access.op, cells, distance(access.buffer, position))
            if stored is None:
                self.races.check_thread(READS, self.state, touch, const(False, i1))
            else:
                changes = _store_changes(access.buffer, position, stored)
                self.races.check_thread(WRITES, self.state, touch, changes)
                store(stored, access.buffer, *position)  # The next lane compares with this.
        return []


@contextmanager
def _each_element(access: Access) -> Iterator[tuple[list[Expr], Expr | None]]:
    """Emits a loop over an access's elements, and yields the indices and stored value of each."""
    position, stored = exprs(access.indices), Expr(access.value) if access.writes else None
    with ExitStack() as nest:
        if (count := lanes_of(access.value.type)) is not None:
            k = nest.enter_context(for_each(0, count))
            if access.mask is not None:
                nest.enter_context(when(lane(Expr(access.mask), k)))
            position = [lane(i, k) if i.lanes else i for i in position]
            if not access.is_scattered:
                position[-1] += k
            stored = None if stored is None else lane(stored, k)
        yield position, stored
