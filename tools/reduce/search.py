"""Delta debugging: the search for a small case that a test accepts.

A *reduction* lists the edits of one kind that a case allows, such as erasing each of its ops. The
search tries all of those at once, then each half, each quarter and so on, and keeps every result
that the test accepts. So it finds k causes among n ops in about 2k log n tests.

A reduction that gets nowhere must not spend a test on each edit of a large case, which another
might cut down at once. It gives up early, and the search grows more patient with each round.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_FIRST_PATIENCE = 8


class Choices(NamedTuple, Generic[T]):
    """The edits of one kind that a case allows, numbered from 0."""

    total: int
    apply: Callable[[slice], T | None]
    """Returns a copy of the case with these edits, or None unless that is valid and smaller."""
    combine: bool = True
    """Whether several edits can be applied at once."""


Reduction = Callable[[T], Choices[T]]


def alternatives(cases: Sequence[T | None]) -> Choices[T]:
    """Returns a choice among cases that have been made already."""
    return Choices(len(cases), lambda chunk: cases[chunk.start], combine=False)


def minimize(
    case: T,
    reductions: Sequence[Reduction[T]],
    test: Callable[[T], bool],
    key: Callable[[T], Hashable],
) -> T:
    """Returns a case from which no single edit leads to another that `test` accepts.

    It takes for granted that `test` accepts `case`, and never tests two cases with the same `key`.
    """
    search = _Search(case, test, key)
    patience, before, is_complete = _FIRST_PATIENCE, None, False
    while search.best is not before or not is_complete:
        before, is_complete = search.best, True
        for reduction in reductions:
            is_complete &= search.bisect(reduction, patience)
        patience *= 2
    return search.best


class _Search(Generic[T]):
    """The best case so far, and the memory of those that were tested."""

    def __init__(self, case: T, test: Callable[[T], bool], key: Callable[[T], Hashable]):
        self.best = case
        self._test, self._key, self._tested = test, key, {key(case)}

    def bisect(self, reduction: Reduction[T], patience: int) -> bool:
        """Tries ever smaller chunks of edits, and returns whether it came down to single ones.

        It gives up after a size at which `patience` or more chunks have all failed.
        """
        choices = reduction(self.best)
        size = choices.total if choices.combine else 1
        while choices.total:
            before, start = self.best, 0
            while start < choices.total:
                if self._improves(choices.apply(slice(start, start + size))):
                    choices = reduction(self.best)  # The later edits move up to `start`.
                else:
                    start += size
            if size == 1:
                break
            if self.best is before and choices.total >= patience * size:
                return False
            size = (min(size, choices.total) + 1) // 2
        return True

    def _improves(self, candidate: T | None) -> bool:
        """Tests a candidate that is new, and keeps it if it is accepted."""
        if candidate is None or (key := self._key(candidate)) in self._tested:
            return False
        self._tested.add(key)
        if accepted := self._test(candidate):
            self.best = candidate
        return accepted
