"""Calls the checks of `races` before each access, as few times for a warp as will do.

| The lanes of a warp | Are checked |
|---|---|
| Lie side by side | All at once |
| Read one element | Two of them: whoever else touches it differs from one |
| Do anything else | One by one |
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from xdsl.dialects.builtin import i1
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.expr import Expr, build_op, const, minimum
from ....dialects.tir.launch import WARP_SIZE
from ....dialects.types import index, is_shared, lanes_of, scalar_of, ui32
from ...analysis.accesses import Access, atomic_kind_of
from ...analysis.vectorizability import is_contiguous
from ...analysis.views import root_of
from ...analysis.warp_uniformity import WarpStrides
from ...utils.buffers import distance
from ...utils.building import before, branch, exprs, for_each, load, loop, store, when
from ...utils.launches import bits_of, lowest_lane, one_by_one
from ...utils.tiles import Transfer
from ...utils.vectors import lane
from ..warps.flattening import FlatLaunch
from .races import Races, State, Touch
from .shadow import Cells, Kind, Shadow
from .sites import READS, UPDATES, WRITES, pointer_of, verb_of


def _active() -> Expr:
    return build_op(tir.WarpActiveMaskOp, ui32)


def _changes(buffer: SSAValue, position: Sequence[Expr], x: Expr) -> Expr:
    return bits_of(load(buffer, position)) != bits_of(x)


@dataclass(frozen=True)
class Watcher:
    launch: FlatLaunch
    strides: WarpStrides
    shadow: Shadow
    races: Races
    state: State

    def _touch(self, op: Operation, cells: Cells, element: Expr) -> Touch:
        site = const(self.races.sites[op], index)
        return Touch(site, self.launch.thread(), element, cells.first + element, cells.kind)

    def watch_access(self, access: Access) -> None:
        if (cells := self.shadow.cells_of(access.buffer)) is None:
            return
        simple = self.strides[access.buffer] == 0 and not lanes_of(access.value.type)
        side_by_side = simple and is_contiguous(access, self.strides)
        together = simple and not access.writes and self.strides.are_uniform(access.indices)
        with before(access.op), when(cells.exist):
            if not (side_by_side or together):
                one_by_one([], lambda: self._watch_thread(access, cells))
                return
            position, changes = exprs(access.indices), None
            touch = self._touch(access.op, cells, distance(access.buffer, position))
            if together:
                return self._watch_two_lanes(touch)
            if access.writes:
                changes = _changes(access.buffer, position, Expr(access.value))
            self._watch_warp(access.op, touch, changes)

    def watch_atomic(self, atomic: Access) -> None:
        op, buffer, position = atomic.op, atomic.buffer, exprs(atomic.indices)
        if (cells := self.shadow.cells_of(buffer)) is None:
            return
        with before(op), when(cells.exist):
            touch = self._touch(op, cells, distance(buffer, position))
            if atomic_kind_of(op) == "assign":  # It needs no earlier value.
                touch = touch._replace(kind=minimum(touch.kind, Kind.SHARED.value))
            self.races.check_thread(UPDATES, self.state, touch, const(True, i1))

    def watch_transfer(self, transfer: Transfer) -> None:
        """The lanes of the warp share out the elements of each line."""
        origin, op = transfer.origin(), transfer.op
        if origin is None or (cells := self.shadow.cells_of(origin[0])) is None:
            return
        bits = 8 * scalar_of(origin[0].type).size
        with when(cells.exist), for_each(0, transfer.lines) as line:
            first = origin[1] + line * Expr(op.stride) * transfer.bits // bits

            def watch(i: Expr) -> list[Expr]:
                self._watch_warp(op, self._touch(op, cells, first + i), None)
                return []

            own, length = self.launch.thread() % WARP_SIZE, transfer.length * transfer.bits // bits
            loop(own, length, WARP_SIZE, [], watch)

    def _watch_warp(self, op: Operation, touch: Touch, changes: Expr | None) -> None:
        on = changing = _active()
        if changes is not None:
            (changing,) = branch(changes, [ui32], lambda: [_active()], lambda: [on ^ _active()])
        own, verb = touch.thread % WARP_SIZE, verb_of(op) or ""
        shared = is_shared(root_of(pointer_of(op)).type)
        with when(own == lowest_lane(on)):
            self.races.check_warp(verb, self.state, touch.shifted(-own), on, changing, shared)

    def _watch_two_lanes(self, touch: Touch) -> None:
        on, own, unused = _active(), touch.thread % WARP_SIZE, const(False, i1)
        with when(own == lowest_lane(on)):
            self.races.check_thread(READS, self.state, touch, unused)
            with when((others := on & (on - 1)) != 0):
                second = touch._replace(thread=touch.thread - own + lowest_lane(others))
                self.races.check_thread(READS, self.state, second, unused)

    def _watch_thread(self, access: Access, cells: Cells) -> list[Expr]:
        with _each_element(access) as (position, stored):
            touch = self._touch(access.op, cells, distance(access.buffer, position))
            if stored is None:
                self.races.check_thread(READS, self.state, touch, const(False, i1))
            else:
                changes = _changes(access.buffer, position, stored)
                self.races.check_thread(WRITES, self.state, touch, changes)
                store(stored, access.buffer, position)  # The next lane compares with this.
        return []


@contextmanager
def _each_element(access: Access) -> Iterator[tuple[list[Expr], Expr | None]]:
    """Emits for each position that an access touches, and gives what it stores there."""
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
