"""Dependence testing by inequalities, for nests whose bounds depend on each other's counters.

    for k: for i in k + 1..n: for j in k + 1..n: a[i, j] −= a[i, k] · a[k, j]

Within one k, the store never meets `a[k, j]`, since that would need i = k. An *instance* of an
access is one run of it. Two instances may meet if the bounds of their loops, the equality of their
indices and the caller's own constraints have a solution. Branches are taken to go either way.

This needs a walk of the range analysis over the nest, so `dependence` tries its quicker test first.
"""

from collections.abc import Iterator
from dataclasses import replace

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.types import is_scalar
from .accesses import Access
from .aliasing import Overlap, may_overlap_itself, overlap
from .indices import Indices
from .inequalities import may_hold
from .nests import axes_of, is_inside, loops_around
from .polynomial import Atom, Polynomial
from .ranges import Ranges


def is_in_a_triangle(op: Operation) -> bool:
    """Returns whether a loop around `op` has a bound that is linear in another one's counter."""
    indices, axes = Indices(), [axis for loop in loops_around(op) for axis in axes_of(loop)]
    forms = (indices[bound] for axis in axes for bound in (axis.begin, axis.end))
    inputs = {x for form in forms for x in indices.values_in(form)}
    return any(axis.variable in inputs for axis in axes)


class Instances:
    """Compares a *first* and a *second* instance of accesses, in one run of the loop `scope`."""

    def __init__(self, scope: Operation):
        self._scope, self._ranges, self._start = scope, Ranges(), 0
        self._twins: dict[Atom, Atom] = {}
        self._order: dict[Operation, int] = {}
        for op in self._ranges.walk_alone([scope, *loops_around(scope)][-1]):
            if own := [loop for loop in self._ranges.loops if loop.op is scope]:
                self._start, self._order[op] = own[0].start, len(self._order)
            elif self._order:
                break

    def first(self, value: SSAValue) -> Polynomial:
        """Returns an int as the first instance sees it."""
        return self._ranges[value]

    def second(self, value: SSAValue) -> Polynomial:
        """Returns an int as the second instance sees it."""
        return self._renamed(self._ranges[value])

    def is_fixed(self, x: Polynomial) -> bool:
        """Returns whether a polynomial has one value throughout the scope."""
        return self._renamed(x) == x

    def may_meet(self, a: Access, b: Access, *given: Polynomial) -> bool:
        """Returns whether a first instance of `a` and a second of `b` may touch one element.

        Only those count for which each of the `given` polynomials is at least 0.
        """
        if (how := overlap(a.buffer, b.buffer)) is not Overlap.ALIGNED:
            return how is Overlap.UNKNOWN
        for access in (a, b):
            moves = is_inside(access.buffer, self._scope) or may_overlap_itself(access.buffer)
            if moves or not is_scalar(access.value.type):
                return True
        gaps = [self.first(i) - self.second(j) for i, j in zip(a.indices, b.indices, strict=True)]
        facts = [*self._facts_at(a), *map(self._renamed, self._facts_at(b))]
        return may_hold([*given, *gaps, *(-gap for gap in gaps), *facts])

    def may_meet_in_order(self, a: Access, b: Access, *given: Polynomial) -> bool:
        """Is `may_meet`, for instances of which the first runs before the second."""
        return any(self.may_meet(a, b, *given, *order) for order in self._orders(a.op, b.op))

    def _orders(self, a: Operation, b: Operation) -> Iterator[list[Polynomial]]:
        """Yields the constraints for each way in which a run of `a` can precede one of `b`."""
        same: list[Polynomial] = []
        for loop in reversed(loops_around(a)):
            if not (self._scope.is_ancestor(loop) and loop.is_ancestor(b)):
                continue
            if isinstance(loop, tir.ReduceOp) or not axes_of(loop):
                yield same  # Its counters do not tell the order.
                return
            (axis,) = axes_of(loop)
            lead = self.second(axis.variable) - self.first(axis.variable)
            yield [*same, lead - 1]
            same = [*same, lead, -lead]
        if self._order[a] < self._order[b]:
            yield same

    def _facts_at(self, access: Access) -> list[Polynomial]:
        """Returns what holds of the indices of an access, and of the counters around it."""
        counters = (axis.variable for loop in loops_around(access.op) for axis in axes_of(loop))
        pending = [self._ranges[x] for x in (*access.indices, *counters)]
        seen: dict[Atom, None] = {}
        while pending:
            for atom in (x for term in pending.pop().terms for x in term if x not in seen):
                seen[atom] = None
                pending += atom.facts
        natural = (Polynomial.of(x) - x.interval.low for x in seen if x.interval.low >= 0)
        return [*(fact for atom in seen for fact in atom.facts), *natural]

    def _renamed(self, x: Polynomial) -> Polynomial:
        """Replaces each atom that may change within the scope by one for the second instance."""

        def twin(atom: Atom) -> Atom:
            is_fixed = atom.rank[0] < self._start
            return atom if is_fixed else self._twins.setdefault(atom, replace(atom))

        return Polynomial((tuple(map(twin, term)), c) for term, c in x.terms.items())
