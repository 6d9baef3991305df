"""Delinearisation: finds the coordinates in its root at which an access through a view lands.

    v = m[a:b, k];  v[j]      has the distance (a + j) · n + k, and so the coordinates (a + j, k)

A view is one offset and its strides, so coordinates are found by dividing by the strides of the
root. They are used only if each is shown to lie inside its axis.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ....dialects.types import is_strided
from ...analysis.polynomial import Atom, Polynomial
from ...analysis.ranges import all_of
from .algebra import ZERO, Algebra, divide, is_early, slope_of, substitute
from .footprint import Touch, Value
from .iterations import Iteration, Knowledge, Layout


class Place(NamedTuple):
    """The position of an access in its root, and what is known there."""

    coordinates: Sequence[Polynomial] | None
    """The index on each axis of the root, or None if those could not be found."""
    distance: Polynomial
    """The number of elements from the root's first element."""
    known: Knowledge
    bounds: Sequence[Polynomial] = ()
    """The further facts that an access to the root itself is in bounds."""


def place_of(touch: Touch, iteration: Iteration) -> Place:
    """Returns where an access lands in an iteration.

    An access out of bounds raises in any order, so each is taken to be inside its view.
    """
    view, root = iteration.layout(touch.view), iteration.layout(Value(touch.root))
    algebra, indices = iteration.algebra, touch.indices
    resolved = _resolve_clamps(view.sizes, algebra)

    def simplified(x: Polynomial) -> Polynomial:
        for atom, value in resolved:
            x = substitute(x, atom, value)
        return x

    view = Layout(simplified(view.offset), list(map(simplified, view.sizes)), view.strides)
    if indices is None:
        position = [algebra.between(ZERO, size - 1) for size in view.sizes]
    else:
        position = [simplified(iteration[Value(i, touch.frame)]) for i in indices]
    steps = (i * stride for i, stride in zip(position, view.strides, strict=True))
    distance = sum(steps, view.offset - root.offset)
    known = iteration.knowledge(touch.scopes, touch.guards)
    if touch.view == Value(touch.root):
        return Place(position, distance, known, _inside(position, view.sizes))
    known.facts.extend([*_inside(position, view.sizes), *(size - 1 for size in view.sizes)])
    if (coordinates := _coordinates(distance, root)) is not None:
        # In a compact root, the first coordinate is inside its axis if the others are.
        first = 0 if is_strided(touch.root.type) else 1
        goals = _inside(coordinates[first:], root.sizes[first:])
        valid = all_of(algebra.condition(goal, known.facts) for goal in goals)
        if valid is not False:
            algebra.assumptions.append(valid)
            return Place(coordinates, distance, known)
    return Place(None, distance, known)


def _resolve_clamps(sizes: Sequence[Polynomial], algebra: Algebra) -> list[tuple[Atom, Polynomial]]:
    """Returns the value of each min and max that follows from a view not being empty.

    A slice's length max(last − first, 0) is then last − first, and its first index min(a, n) is a.
    """
    resolved: list[tuple[Atom, Polynomial]] = []
    for size in sizes:
        length = size.last
        if length is None or size != Polynomial.of(length) or ZERO not in length.cases:
            continue
        difference = sum(length.cases, ZERO)
        resolved.append((length, difference))
        for first in (atom for atom in difference.atoms if slope_of(difference, atom) == -1):
            for limit, start in zip(first.cases, reversed(first.cases), strict=True):
                if is_early(limit) and algebra.proves(limit - Polynomial.of(first) - difference):
                    resolved.append((first, start))
    return resolved


def _inside(position: Sequence[Polynomial], sizes: Sequence[Polynomial]) -> list[Polynomial]:
    """Returns polynomials that are all at least 0 just if a position is in bounds."""
    return [x for i, size in zip(position, sizes, strict=True) for x in (i, size - 1 - i)]


def _coordinates(distance: Polynomial, root: Layout) -> list[Polynomial] | None:
    """Divides a distance by the root's strides, largest first. Returns None if some is left."""

    def coarseness(axis: int) -> tuple[int, int]:
        stride = root.strides[axis]
        return stride.degree, max(map(abs, stride.terms.values()), default=0)

    coordinates = [ZERO] * len(root.strides)
    for axis in sorted(range(len(coordinates)), key=coarseness, reverse=True):
        coordinates[axis], distance = divide(distance, root.strides[axis])
    return coordinates if distance == ZERO else None
