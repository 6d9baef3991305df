"""Dependence analysis: whether the iterations of a loop can run in any order.

    for i: for j: y[i·n + j] += x[i, j]     i and j can, if j stays within 0..n
    for i: for j: y[j] += x[i, j]           j can, and i cannot

They can if no two of them touch one element, with either writing it. Two accesses differ if their
indices along any one axis do. An index that is out of bounds raises in any order of iterations, so
all indices are assumed to be in bounds. In a triangular nest, `instances` has the last word.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from xdsl.ir import Block, Operation

from .accesses import Access
from .aliasing import Overlap, may_overlap_itself, overlap
from .indices import Indices
from .instances import Instances, is_in_a_triangle
from .nests import Axis, accesses_in, axes_of, is_inside, kind_of
from .polynomial import Polynomial

_MAX_PAIRS = 2500
"""The most pairs of accesses that are compared. A loop with more is assumed to be dependent."""


_SMALL = 1 << 15
"""The largest coefficient with which indices cannot meet by wrapping, in a loop that ever ends."""


Conflict = tuple[Access, Access] | None
"""Two accesses that may meet in different iterations, or None if there are too many to compare."""


def is_independent(axis: Axis, scope: Operation | None = None) -> bool:
    """Returns whether the iterations along `axis` may run in any order.

    If `scope` is a loop around it, they are also compared across the iterations of that loop.
    """
    return not any(True for _ in conflicts_along(axis, scope))


def conflicts_along(axis: Axis, scope: Operation | None = None) -> Iterator[Conflict]:
    """Yields what keeps an axis from being independent. The first of each pair is a store."""
    if (accesses := accesses_in(axis.loop)) is None:
        yield None
    elif scope is not None or kind_of(axis.loop) not in ("parallel", "vectorized"):
        found = _conflicts(accesses, accesses, Comparison(axis, scope or axis.loop))
        yield from _not_ruled_out_by_bounds(found, axis, scope or axis.loop)


def _not_ruled_out_by_bounds(
    conflicts: Iterable[Conflict], axis: Axis, scope: Operation
) -> Iterator[Conflict]:
    """Drops the conflicts in a triangular nest for which no two iterations exist."""
    instances = cache(lambda: Instances(scope))

    def is_ruled_out(a: Access, b: Access) -> bool:
        if overlap(a.buffer, b.buffer) is not Overlap.ALIGNED or a.indices == b.indices:
            return False
        if not (is_in_a_triangle(a.op) or is_in_a_triangle(b.op)):
            return False
        lead = instances().second(axis.variable) - instances().first(axis.variable)
        return not any(instances().may_meet(a, b, x - 1) for x in (lead, -lead))

    return (pair for pair in conflicts if pair is None or not is_ruled_out(*pair))


def is_written(
    reads: Iterable[Access], by: Sequence[Access], nest: Operation | None = None
) -> bool:
    """Returns whether any store in `by` may touch the buffer of any of the `reads`.

    If they all lie in a triangular `nest`, it must also be able to touch the same element.
    """
    stores, instances = [x for x in by if x.writes], cache(Instances)
    written = {x.buffer for x in stores}
    for read in reads:
        if any(overlap(read.buffer, buffer) is not Overlap.NONE for buffer in written):
            if nest is None or not is_in_a_triangle(read.op):
                return True
            if any(instances(nest).may_meet(read, x) for x in stores):
                return True
    return False


def never_meet(first: Sequence[Access], second: Sequence[Access], across: "Comparison") -> bool:
    """Returns whether no access of `first` conflicts with one of `second` in another iteration."""
    return not any(True for _ in _conflicts(first, second, across))


def _conflicts(
    first: Sequence[Access], second: Sequence[Access], across: "Comparison"
) -> Iterator[Conflict]:
    pairs = [(a, b) for a in first if a.writes for b in second]
    if first is not second:
        pairs += [(a, b) for a in first if not a.writes for b in second if b.writes]
    if len(pairs) > _MAX_PAIRS:
        yield None
        return
    for a, b in pairs:
        how = overlap(a.buffer, b.buffer)
        if how is Overlap.UNKNOWN or (how is Overlap.ALIGNED and not across.apart(a, b)):
            yield a, b


class Comparison:
    """Compares accesses in different iterations of `axis`.

    Any value that is defined inside one of the `scopes` may differ between the two iterations.
    """

    def __init__(self, axis: Axis, *scopes: Operation):
        self._axis, self._scopes, self.indices = axis, scopes, Indices()

    def apart(self, a: Access, b: Access) -> bool:
        """Returns whether the two accesses never touch the same position of their buffers."""
        for access in (a, b):
            moves = any(is_inside(access.buffer, scope) for scope in self._scopes)
            if moves or may_overlap_itself(access.buffer) or access.mask is not None:
                return False
        return any(self._apart_along(a, b, axis) for axis in range(len(a.indices)))

    def _varies(self, form: Polynomial) -> bool:
        return any(self.indices.varies_in(form, scope) for scope in self._scopes)

    def _apart_along(self, a: Access, b: Access, axis: int) -> bool:
        """Returns whether the indices along one axis are enough to keep two accesses apart."""
        forms = [self.indices[x.indices[axis]] for x in (a, b)]
        if any(abs(c) > _SMALL for form in forms for term, c in form.terms.items() if term):
            return False
        (slope, rest_a), (other, rest_b) = (
            self.indices.split(form, self._axis.variable) for form in forms
        )
        if slope != other or self._varies(slope):
            return False
        if (x := self._reach(rest_a)) is None or (y := self._reach(rest_b)) is None:
            return False
        # These bound a's index less b's, when both are in the same iteration.
        low, high = x[0] - y[1] - (b.span(axis) - 1), x[1] - y[0] + (a.span(axis) - 1)
        if slope.constant == 0:
            return _is_positive(low) or _is_positive(-high)
        stride = slope if slope.constant is None else Polynomial.of(abs(slope.constant))
        if slope.constant is None and not self._is_a_length(stride, rest_a):
            return False
        return _is_positive(stride - high) and _is_positive(stride + low)

    def _inner_axes(self, form: Polynomial) -> list[Axis]:
        """Returns the ranges of the varying induction variables that appear in `form`."""
        counters = [x for x in self.indices.values_in(form) if isinstance(x.owner, Block)]
        axes = (axis for x in counters for axis in axes_of(x.owner.parent_op()))
        return [
            x for x in axes if x.variable in counters and self._varies(self.indices[x.variable])
        ]

    def _reach(self, form: Polynomial) -> tuple[Polynomial, Polynomial] | None:
        """Returns the least and the greatest value of `form`, in terms of what does not vary."""
        low = high = form
        for inner in self._inner_axes(form):
            if (slope := self.indices.split(form, inner.variable)[0].constant) is None:
                return None
            ends = self.indices[inner.begin], self.indices[inner.end] - 1
            least, most = ends if slope > 0 else reversed(ends)
            counter = self.indices[inner.variable]
            low, high = low + (least - counter) * slope, high + (most - counter) * slope
        return None if self._varies(low) or self._varies(high) else (low, high)

    def _is_a_length(self, stride: Polynomial, rest: Polynomial) -> bool:
        """Returns whether `stride` is an inner loop's trip count, and so positive inside it."""
        lengths = (self.indices[x.end] - self.indices[x.begin] for x in self._inner_axes(rest))
        return stride in lengths


def _is_positive(form: Polynomial) -> bool:
    return 0 < (form.constant or 0) < 2**62
