"""The cache that goes by an argument's address."""

import weakref

from xdsl_tir.support.memo import cached_by_identity


class Box:
    def __init__(self, content):
        self.content = content


def test_a_result_is_computed_once():
    calls, box = [], Box(3)
    opened = cached_by_identity(lambda x: calls.append(x) or x.content)
    assert [opened(box), opened(box), len(calls)] == [3, 3, 1]


def test_an_address_that_is_used_again_gets_its_own_result():
    opened = cached_by_identity(lambda x: x.content)
    first = weakref.ref(box := Box(-1))
    opened(box)
    del box
    assert [opened(Box(n)) for n in range(5000)] == list(range(5000))
    assert first() is None  # The cache does not grow for ever.
