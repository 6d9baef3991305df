"""Kernels keep Python's rules for wrappers, methods and defaults, and each other's options."""

import functools
import gc
import subprocess
import weakref
from typing import NamedTuple

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.runtime import CompileError


@T.kernel
def increment(x):
    return x + 1


@T.kernel
def apply(f, x):
    return f(x)


def test_a_wrapper_is_not_taken_for_the_kernel_that_it_wraps():
    @functools.wraps(increment)
    def doubled(x):
        return 2 * increment(x)

    @T.kernel
    def f(x):
        return doubled(x)

    with pytest.raises(CompileError, match="cannot use the function doubled"):
        f(1)
    with pytest.raises(TypeError, match=r"argument 1 \(f\)"):
        apply(doubled, 1)
    doubled = T.kernel(doubled)
    assert (doubled(1), f(1)) == (4, 4)


def generator(x):
    return x
    yield


async def coroutine(x):
    return x


@functools.wraps(generator)
def wrapper(*arguments):
    return generator(*arguments)


class Plain:
    def method(self):
        return 1


@pytest.mark.parametrize(
    ("thing", "why"),
    [
        (generator, "`yield`"),
        (coroutine, "`async def`"),
        (wrapper, "it is a wrapper"),
        (functools.partial(generator, 1), "apply partial to that"),
        (Plain().method, "it is a bound method"),
        (increment, "it is one already"),
        (lambda x: x, "written with def"),
        (functools.cache(Plain.method), "written with def"),
        (Plain, "written with def"),
    ],
)
def test_what_cannot_be_a_kernel(thing, why):
    with pytest.raises(TypeError, match=f"cannot make a kernel of .*{why}"):
        T.kernel(thing)


def model_class():
    class Model:
        bias = 0

        def __init__(self, scale):
            self.scale, self.weights, self.__secret = scale, np.arange(3) * scale, 7

        @T.kernel
        def scaled(self, x, *, times=1):
            return (x * self.scale + self.bias) * times

        @T.kernel
        def __call__(self, i):
            return self.scaled(self.weights[i]) + self.__secret

        @staticmethod
        @T.kernel
        def static(x):
            return x + 1

        @classmethod
        @T.kernel
        def biased(cls, x):
            return cls.static(x) + cls.bias

        @T.kernel
        @staticmethod
        def static_inside(x):
            return x + 2

        @property
        @T.kernel
        def twice(self):
            return 2 * self.scale

    return Model


def test_a_method_binds_self():
    Model = model_class()
    model = Model(3)
    assert (model.scaled(5), Model.scaled(model, 5), model.scaled(x=5, times=2)) == (15, 15, 30)
    assert (model(2), model.twice, apply(model.scaled, 5)) == (25, 6, 15)
    model.scale, Model.bias = 4, 1
    assert (model.scaled(5), model(2), model.twice, apply(model.scaled, 5)) == (21, 32, 8, 21)
    assert len(Model.scaled.ir(model, 5).ops.first.args) == 2
    with pytest.raises(TypeError, match="scaled: missing a required argument: 'x'"):
        model.scaled()


def test_static_and_class_methods_and_subclasses():
    Model = model_class()

    class Child(Model):
        bias = 10

        @T.kernel
        def scaled(self, x):
            return -x

    assert (Model.static(1), Model(0).static(1), Model(0).static_inside(1)) == (2, 2, 3)
    assert (Model.biased(1), Child.biased(1), Child(0).biased(1)) == (2, 12, 12)
    assert (Model(1)(2), Child(1)(2)) == (9, 5)


def test_many_instances_share_code_and_are_not_kept(builds):
    Model, references = model_class(), []
    for scale in range(30):
        model = Model(scale)
        assert (model(2), apply(model.scaled, 2)) == (2 * scale * scale + 7, 2 * scale)
        references.append(weakref.ref(model))
    del model
    gc.collect()
    assert len(builds) <= 6
    assert not any(reference() for reference in references)


def test_a_method_of_a_named_tuple_and_one_that_is_added_later():
    class Point(NamedTuple):
        x: int
        y: int

        @T.kernel
        def dot(self, a, b):
            return self.x * a + self.y * b

        @T.kernel
        def total(self):
            return self.dot(1, 1)

    @T.kernel
    def constant(self):
        return 5

    class Late:
        method = constant

    assert [Point(n, 2).total() for n in range(4)] == [2, 3, 4, 5]
    assert (constant(None), Late().method()) == (5, 5)


def test_defaults_are_those_that_the_function_has_now():
    @T.kernel
    def helper(x, /, a=1, *, b=10):
        return x + a + b

    @T.kernel
    def f(x):
        return helper(x), helper(x, 0), helper(x, b=0)

    function = helper.__wrapped__
    for n in range(1, 6):
        function.__defaults__, function.__kwdefaults__["b"] = (n,), 10 * n
        assert (helper(100), *f(100)) == (100 + 11 * n, 100 + 11 * n, 100 + 10 * n, 100 + n)
    function.__defaults__ = None
    for kernel in (helper, f):
        with pytest.raises(TypeError, match="helper: missing a required argument: 'a'"):
            kernel(100)


def test_a_parameter_may_be_called_self():
    @T.kernel
    def f(self):
        return self + 1

    assert (f(self=1), f(self=2)) == (2, 3)


def test_a_callee_keeps_its_bounds_checks():
    @T.kernel(check_bounds=True)
    def checked(x, i):
        return x[i]

    @T.kernel(check_bounds=False)
    def f(x, i):
        return checked(x, i)

    with pytest.raises(IndexError):
        f(np.ones(4)[:2], 3)


def test_a_callee_keeps_its_sanitizer():
    @T.kernel(sanitize=True)
    def racy(out, where):
        for _ in T.thread_binding(1, "blockIdx.x"):
            for t in T.thread_binding(2, "threadIdx.x"):
                out[where[t]] = t

    @T.kernel
    def f(out, where):
        racy(out, where)

    with pytest.raises(RuntimeError, match="race"):
        f(np.zeros(1), np.zeros(2, np.int64))


def test_a_callee_keeps_its_libraries(tmp_path):
    library = tmp_path / "libseven.so"
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(command, input="int callees_seven(void) { return 7; }", text=True, check=True)

    @T.kernel(libraries=[library])
    def seven():
        return T.call_extern("int32", "callees_seven")

    @T.kernel
    def f():
        return seven() + 1

    assert f() == 8


def test_a_callee_keeps_its_target_or_the_conflict_is_refused(builds):
    @T.kernel(target="llvm -mcpu=native")
    def callee():
        return 1

    def caller():
        return callee()

    assert T.kernel(caller)() == 1
    assert builds[0].options["target"] == "llvm -mcpu=native"
    with pytest.raises(CompileError, match='callee has the target "llvm -mcpu=native", but'):
        T.kernel(caller, target="llvm")()
