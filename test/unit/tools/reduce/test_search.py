"""Delta debugging finds a few causes among many items in few tests, and repeats none."""

import pytest

from xdsl_tir.tools.reduce.search import Choices, alternatives, minimize


def erase(items):
    return Choices(len(items), lambda chunk: items[: chunk.start] + items[chunk.stop :])


def search(items, reductions, accepts):
    """Returns the result, and how many tests it took."""
    tested = [items]

    def test(candidate):
        tested.append(candidate)
        return accepts(candidate)

    result = minimize(items, reductions, test, key=lambda x: x)
    assert len(set(tested)) == len(tested)
    return result, len(tested) - 1


@pytest.mark.parametrize("causes", [(), (0,), (1999,), (3, 700, 1400), tuple(range(50, 2000, 200))])
def test_the_tests_grow_with_the_logarithm_of_the_size(causes):
    result, tests = search(tuple(range(2000)), [erase], set(causes).issubset)
    assert result == causes
    assert tests <= 1 + 2 * len(causes) * 11


def test_a_reduction_that_gets_nowhere_gives_way():
    def spoil(items):
        return Choices(len(items), lambda chunk: ("spoilt", *items[chunk]))

    result, tests = search(
        tuple(range(2000)), [spoil, erase], lambda x: 7 in x and x[0] != "spoilt"
    )
    assert result == (7,)
    assert tests < 50


def test_single_edits_are_tried_in_the_end():
    needed = set(range(100)) - {41}
    assert search(tuple(range(100)), [erase], needed.issubset)[0] == tuple(sorted(needed))


def test_an_edit_is_tried_again_once_another_has_made_way():
    def halve(n):
        return alternatives([n // 2 if n % 2 == 0 else None])

    def decrement(n):
        return alternatives([n - 1 if n % 2 else None])

    assert search(1000, [halve, decrement], lambda n: n >= 3)[0] == 3
