"""Proves that a polynomial is at least 0, or finds a condition on earlier atoms under which it is.

    n − 1 − (i + 2) ≥ 0,  given i ≤ m − 1     <=     n − m − 2 ≥ 0

This is Fourier-Motzkin elimination: the last atom is replaced by one of its bounds, until none is
left, or none that is computed too late. It may fail to prove what is true, never the reverse.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..polynomial import Atom, Interval, Polynomial

_NARROW = Interval(-(2**32), 2**32)

Rank = tuple[int, int]

BEFORE_ALL_ATOMS: Rank = (-1, 0)
"""A rank below that of every atom. A condition that may use no atom is True or False."""

_MAX_STEPS = 200
"""The most steps that one goal may take. It keeps the analysis linear in the program's size."""

_MAX_DEPTH = 24


@dataclass(frozen=True)
class Junction:
    """A conjunction of conditions if `needs_all`, and otherwise a disjunction."""

    needs_all: bool
    parts: tuple["Condition", ...]


Condition = bool | Polynomial | Junction
"""A claim about atoms. A polynomial stands for the claim that it is at least 0."""


def _join(needs_all: bool, conditions: Iterable[Condition]) -> Condition:
    parts: dict[Condition, None] = {}
    for condition in conditions:
        if isinstance(condition, bool):
            if condition != needs_all:
                return condition
        elif isinstance(condition, Junction) and condition.needs_all == needs_all:
            parts |= dict.fromkeys(condition.parts)
        else:
            parts[condition] = None
    if not parts:
        return needs_all
    joined = tuple(parts)
    return joined[0] if len(joined) == 1 else Junction(needs_all, joined)


def all_of(conditions: Iterable[Condition]) -> Condition:
    """Returns the simplified conjunction. It stops consuming `conditions` at a False one."""
    return _join(True, conditions)


def any_of(conditions: Iterable[Condition]) -> Condition:
    """Returns the simplified disjunction. It stops consuming `conditions` at a True one."""
    return _join(False, conditions)


def sufficient_parts(condition: Condition) -> list[Polynomial] | None:
    """Returns polynomials that imply `condition` if each is at least 0, or None if it is False."""
    if isinstance(condition, bool):
        return [] if condition else None
    if isinstance(condition, Polynomial):
        return [condition]
    parts = condition.parts if condition.needs_all else condition.parts[:1]
    return [x for part in parts for x in sufficient_parts(part) or ()]


class Prover:
    """Reduces goals to conditions on the atoms up to the rank `last`.

    `facts_on` gives what holds of an atom at the current place, besides the atom's own facts.
    """

    def __init__(
        self,
        facts_on: Callable[[Atom], Sequence[Polynomial]],
        last: Rank = BEFORE_ALL_ATOMS,
        for_any_data: bool = False,
    ):
        self._facts_on, self._last, self._for_any_data = facts_on, last, for_any_data
        self._known: dict[tuple[Polynomial, Rank], Condition] = {}
        self._steps = 0

    def condition(self, goal: Polynomial) -> Condition:
        """Returns a condition that implies `goal` ≥ 0."""
        self._steps = 0
        return self._condition(goal, self._last, 0)

    def _condition(self, goal: Polynomial, last: Rank, depth: int) -> Condition:
        if goal.interval.low >= 0 or goal.interval.high < 0:
            return goal.interval.low >= 0
        goal = goal.tightened()
        if (known := self._known.get((goal, last))) is None:
            assert goal.last is not None
            self._steps += 1
            if goal.last.rank <= last:
                known = self._condition(goal, BEFORE_ALL_ATOMS, depth + 1) or goal
            elif self._steps > _MAX_STEPS or depth > _MAX_DEPTH:
                return False
            else:
                known = any_of(self._eliminations(goal, goal.last, last, depth + 1))
            self._known[goal, last] = known
        return known

    def _eliminations(
        self, goal: Polynomial, x: Atom, last: Rank, depth: int
    ) -> Iterator[Condition]:
        """Yields conditions without x that each imply the goal."""

        def each_of(*goals: Polynomial, last: Rank = last) -> Condition:
            return all_of(self._condition(goal, last, depth) for goal in goals)

        if (parts := goal.split()) is None:
            return
        slope, rest = parts
        # A slope that is not constant is most likely a stride, so guess that it is positive.
        sign = 1 if max(slope.terms.items(), key=lambda term: len(term[0]))[1] > 0 else -1
        steepness = slope * sign
        for fact in (*x.facts, *self._facts_on(x)):
            fact_slope, fact_rest = fact.split() or (fact, fact)
            if (k := (fact_slope.constant or 0) * sign) > 0:
                # k · goal ≥ k · rest − steepness · fact_rest, and the goal is an integer.
                yield each_of(steepness, rest * k - steepness * fact_rest + (k - 1))
        if x.cases:
            goals = (slope * case + rest for case in x.cases)
            yield all_of(
                any_of(each_of(goal - fact) for fact in (0, *facts))
                for goal, facts in zip(goals, x.given, strict=True)
            )
        if x.at_most_one_of and sign < 0:
            yield each_of(steepness, *(slope * bound + rest for bound in x.at_most_one_of))
        if (exact := x.unwrapped) is not None:
            yield each_of(slope * exact + rest, exact - x.interval.low, -exact + x.interval.high)
        is_data = self._for_any_data and x.interval.within(_NARROW)
        yield each_of(
            *(slope * end + rest for end in x.interval), last=last if is_data else BEFORE_ALL_ATOMS
        )
