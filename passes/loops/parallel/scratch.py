"""Finds the buffers that can be privatised, since each iteration writes them before it reads.

    for i:
      t[0] = ...                      writes 0..1
      for j in 1..n: t[j] = t[j − 1]  reads inside 0..j, and writes 1..n
      y[i] = t[n − 1]                 reads inside 0..n

A store that always runs, in loops that each move it along one axis, fills a box. Every load must
lie in a box that is filled by then. If the buffer can be seen after the loop, every iteration must
also fill the same boxes, which then hold what the last iteration wrote.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xdsl.dialects import memref
from xdsl.ir import Operation, SSAValue

from ...analysis.accesses import access_of
from ...analysis.kinds import is_allocation
from ...analysis.nests import axes_of
from ...analysis.polynomial import Polynomial
from ...analysis.ranges import Condition, all_of
from ...analysis.ranges.prover import any_of
from ...analysis.views import VIEWS, users
from .algebra import Algebra, is_early, slope_of
from .footprint import Footprint, Kind, Scope, Touch, Value
from .iterations import Iteration
from .places import place_of

_MAX_TOUCHES = 64

Box = tuple[tuple[Polynomial, Polynomial], ...]
"""A block of elements: for each axis, the first index and the one past the last."""


class Scratch(NamedTuple):
    """A buffer that can be privatised if `condition` holds before the loop."""

    root: SSAValue
    condition: Condition
    kept: list[Box]
    """The boxes that the last iteration must leave in the root. Their bounds are early."""


def find_scratch(footprint: Footprint, root: SSAValue) -> Scratch | None:
    """Returns how a root can be privatised, or None if an iteration may read another's store."""
    touches = footprint.touches[root]
    if len(touches) > _MAX_TOUCHES or any(x.kind is Kind.ATOMIC for x in touches):
        return None
    coverage = _Coverage(footprint, touches)
    conditions = [coverage.covers(coverage.filled_before(x), x) for x in touches if not x.writes]
    kept: list[Box] = []
    if _is_seen_later(root, footprint.loop):
        for box in coverage.filled_by_iteration():
            if all(is_early(first) and is_early(end) for first, end in box):
                kept.append(box)
        conditions += (coverage.covers(kept, x) for x in touches if x.writes)
    condition = all_of([*conditions, *coverage.algebra.assumptions])
    return None if condition is False else Scratch(root, condition, kept)


def _is_seen_later(root: SSAValue, loop: Operation) -> bool:
    """Returns whether anything but the loop may read the buffer."""
    if not is_allocation(root.owner):
        return True
    for op in users(root):
        is_in_loop = op is not loop and loop.is_ancestor(op)
        if not (is_in_loop or isinstance(op, VIEWS) or _cannot_read(op)):
            return True
    return False


def _cannot_read(op: Operation) -> bool:
    if (access := access_of(op)) is not None:
        return access.writes
    return isinstance(op, memref.DimOp | memref.ExtractStridedMetaDataOp)


class _Coverage:
    """Works out which boxes of one buffer an iteration has filled at each point."""

    def __init__(self, footprint: Footprint, touches: Sequence[Touch]):
        self.algebra, self._touches = Algebra(may_assume=True), touches
        self._iteration = Iteration(footprint, self.algebra)
        # Each counter is made before the unknowns inside its loop, which `_swept` relies on.
        for scope in (scope for touch in touches for scope in touch.scopes):
            for axis in axes_of(scope.block.parent_op()):
                self._iteration[Value(axis.variable, scope.frame)]
        self._places = {touch: place_of(touch, self._iteration) for touch in touches}
        self._stores = [x for x in touches if x.writes and x.indices is not None]

    def covers(self, boxes: Sequence[Box], touch: Touch) -> Condition:
        """Returns a condition under which an access lies in one of the boxes."""
        coordinates, _, known, bounds = self._places[touch]
        if coordinates is None:
            return False
        return any_of(
            all_of(
                self.algebra.condition(goal, [*known.facts, *bounds])
                for i, (first, end) in zip(coordinates, box, strict=True)
                for goal in (i - first, end - 1 - i)
            )
            for box in boxes
        )

    def filled_by_iteration(self) -> list[Box]:
        """Returns the boxes that a whole iteration fills."""
        return _joined([box for x in self._stores for box in self._swept(x, x.scopes)])

    def filled_before(self, load: Touch) -> list[Box]:
        """Returns the boxes that an iteration has filled by the time of a load."""
        boxes: list[Box] = []
        for store in self._stores:
            shared = _count_shared_scopes(store, load)
            if self._touches.index(store) < self._touches.index(load):
                boxes += self._swept(store, store.scopes[shared:])
            for depth in range(shared):  # The earlier iterations of each loop around both.
                boxes += self._swept(store, store.scopes[depth:], is_under_way=True)
        return _joined(boxes)

    def _swept(
        self, store: Touch, scopes: Sequence[Scope], is_under_way: bool = False
    ) -> Iterator[Box]:
        """Yields the box, if any, that a store fills in the loops of `scopes`.

        If the outermost `is_under_way`, only its earlier iterations count.
        """
        if (coordinates := self._places[store].coordinates) is None:
            return
        box = [(i, i + 1) for i in coordinates]
        for scope in reversed(scopes):
            if len(axes := axes_of(scope.block.parent_op())) != 1:
                return
            counter = self._iteration[Value(axes[0].variable, scope.frame)]
            begin, end = self._iteration.bounds(axes[0], scope)
            end = counter if is_under_way and scope is scopes[0] else end
            if (atom := counter.last) is None:
                return
            # Unknowns that were made after the counter may depend on it.
            others = {x for bounds in box for bound in bounds for x in bound.atoms} - {atom}
            if any(x.rank > atom.rank for x in others):
                return
            moving = [n for n, (low, high) in enumerate(box) if atom in low.atoms | high.atoms]
            if len(moving) != 1:
                return
            low, high = box[moving[0]]
            slope = slope_of(low, atom)
            if high != low + 1 or slope is None or abs(slope) != 1:
                return
            first, last = (low + (x - counter) * slope for x in (begin, end - 1))
            box[moving[0]] = (first, last + 1) if slope == 1 else (last, first + 1)
        yield tuple(box)


def _count_shared_scopes(a: Touch, b: Touch) -> int:
    """Returns how many blocks are around both of two accesses."""
    for depth, (one, other) in enumerate(zip(a.scopes, b.scopes, strict=False)):
        if one != other:
            return depth
    return min(len(a.scopes), len(b.scopes))


def _joined(boxes: Sequence[Box]) -> list[Box]:
    """Returns the boxes, and the larger ones that they make where one begins as another ends."""
    found = list(dict.fromkeys(boxes))
    for a in found:  # The list grows, so that each union is extended in its turn.
        for b in boxes:
            differing = [axis for axis in range(len(a)) if a[axis] != b[axis]]
            if len(differing) != 1:
                continue
            (axis,) = differing
            (a_first, a_end), (b_first, b_end) = a[axis], b[axis]
            if a_end == b_first:
                union = (*a[:axis], (a_first, b_end), *a[axis + 1 :])
                if union not in found and len(found) < 4 * _MAX_TOUCHES:
                    found.append(union)
    return found
