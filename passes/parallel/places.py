"""Where in its root an access lands.

    v = m[a:b, k];  v[j]      has the distance (a + j) · n + k, and so the coordinates (a + j, k)

A view is one offset and its strides, so coordinates are found by dividing by the strides of the
root. They are used only if each is shown to lie inside its axis.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...dialects.types import is_strided
from ..ranges import Polynomial, all_of
from .algebra import ZERO, Algebra, divide, substitute
from .footprint import Touch, Value
from .iterations import Iteration, Knowledge, Layout


class Place(NamedTuple):
    coordinates: Sequence[Polynomial] | None
    distance: Polynomial
    """From the root's first element, in elements."""
    known: Knowledge
    bounds: Sequence[Polynomial] = ()
    """Further facts: that an access to the root itself is in bounds."""


def place_of(touch: Touch, iteration: Iteration) -> Place:
    """An access out of bounds raises in any order, so each is taken to be inside its view."""
    view, root = iteration.layout(touch.view), iteration.layout(Value(touch.root))
    algebra, indices = iteration.algebra, touch.indices
    sizes = [_unclamped(size, view.sizes, algebra) for size in view.sizes]

    def simplified(x: Polynomial) -> Polynomial:
        return _unclamped(_unclamped(x, view.sizes, algebra), sizes, algebra)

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


def _unclamped(x: Polynomial, sizes: Sequence[Polynomial], algebra: Algebra) -> Polynomial:
    """Replaces each min and max that is settled by the sizes of a view being at least 1.

    A slice's length max(last − first, 0) is then last − first, and its first index min(a, n) is a.
    """
    for atom in sorted(x.atoms, key=lambda atom: atom.rank, reverse=True):
        value = Polynomial.of(atom)
        for case, other in zip(atom.cases, reversed(atom.cases), strict=True):
            gaps = (value - case, case - value)
            if any(algebra.proves(gap - size) for gap in gaps for size in sizes):
                x = substitute(x, atom, other)
    return x


def _inside(position: Sequence[Polynomial], sizes: Sequence[Polynomial]) -> list[Polynomial]:
    return [x for i, size in zip(position, sizes, strict=True) for x in (i, size - 1 - i)]


def _coordinates(distance: Polynomial, root: Layout) -> list[Polynomial] | None:
    def coarseness(axis: int) -> tuple[int, int]:
        stride = root.strides[axis]
        return stride.degree, max(map(abs, stride.terms.values()), default=0)

    coordinates = [ZERO] * len(root.strides)
    for axis in sorted(range(len(coordinates)), key=coarseness, reverse=True):
        coordinates[axis], distance = divide(distance, root.strides[axis])
    return coordinates if distance == ZERO else None
