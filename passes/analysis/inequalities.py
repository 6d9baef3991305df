"""Decides that a system of linear inequalities has no solution in ints, by Fourier-Motzkin.

    k < j,  j ≤ i,  k = i     =>     k < i,  k = i     =>     0 < 0

Each product of atoms counts as an unknown of its own. A system is taken to have a solution unless
it is shown to have none.
"""

from collections import Counter
from collections.abc import Iterable

from .polynomial import Monomial, Polynomial

_MAX_INEQUALITIES = 200
"""The largest system that is worked on. Each elimination can square the size."""


def may_hold(inequalities: Iterable[Polynomial]) -> bool:
    """Returns whether the polynomials may all be at least 0 at once."""
    system = dict.fromkeys(x.tightened() for x in inequalities)
    while len(system) <= _MAX_INEQUALITIES:
        if any((x.constant or 0) < 0 for x in system):
            return False
        if (unknown := _cheapest_to_eliminate(system)) is None:
            break
        slopes = {x: x.terms.get(unknown, 0) for x in system}
        lower, upper = [x for x in system if slopes[x] > 0], [x for x in system if slopes[x] < 0]
        system = {x: None for x in system if not slopes[x] and x.constant is None}
        system |= {(x * -slopes[y] + y * slopes[x]).tightened(): None for x in lower for y in upper}
    return True


def _cheapest_to_eliminate(system: Iterable[Polynomial]) -> Monomial | None:
    """Returns the unknown with the fewest pairs of a lower and an upper bound, if there is any."""
    bounds = Counter((term, c > 0) for x in system for term, c in x.terms.items() if term)
    unknowns = (term for term, _ in bounds)
    return min(unknowns, key=lambda term: bounds[term, True] * bounds[term, False], default=None)
