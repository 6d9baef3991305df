"""One registration makes a library's function, method or attribute usable in a kernel."""

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.frontend.numpy import registry
from xdsl_tir.frontend.numpy.registry import implements, never
from xdsl_tir.runtime import CompileError


@pytest.fixture(autouse=True)
def private_registry(monkeypatch):
    monkeypatch.setattr(registry, "_FUNCTIONS", dict(registry._FUNCTIONS))
    monkeypatch.setattr(registry, "_MEMBERS", dict(registry._MEMBERS))


def original(x):
    return 100


def test_one_implementation_serves_as_a_function_a_method_and_an_attribute():
    @implements(original, method="second", attribute="also_second")
    def second(a):
        return a.load(1)

    @T.kernel
    def f(x):
        return original(x), x[1:].second(), x[2:].also_second

    assert f(np.int32([3, 5, 7, 9])) == (5, 7, 9)


@pytest.mark.parametrize(("options", "expected"), [({}, 100), ({"folds": never}, 4)])
def test_the_original_runs_on_constants_unless_folding_is_forbidden(options, expected):
    implements(original, **options)(lambda x: x + 1)

    @T.kernel
    def f(x):
        return original(3), original(x)

    assert f(np.int32(7)) == (expected, 8)


def test_an_implementation_on_numbers_sees_each_type_by_itself():
    implements(original, on_numbers=True)(lambda x: T.add(x, x))

    @T.kernel
    def f(c, narrow, wide):
        return original(narrow if c else wide)

    assert [f(c, np.uint8(200), np.int32(200)) for c in (True, False)] == [144, 400]


def test_arguments_that_the_implementation_lacks_are_refused():
    implements(original)(lambda x: x)

    @T.kernel
    def f(x):
        return original(x, axis=0)

    with pytest.raises(CompileError, match=r"cannot use original with these arguments: .*'axis'"):
        f(1)


def test_a_function_cannot_be_registered_twice():
    with pytest.raises(AssertionError, match="registered twice"):
        implements(np.sum)(original)
