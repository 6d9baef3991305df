"""Kernels from scripts, notebooks and factories run in other processes."""

import copy
import pickle
import subprocess
from types import ModuleType, SimpleNamespace

import cloudpickle
import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.frontend.kernels import versions
from xdsl_tir.runtime import CompileError

picklers = pytest.mark.parametrize("dumps", [pickle.dumps, cloudpickle.dumps])


@pytest.fixture(autouse=True)
def forget_earlier_copies():
    versions._store_of_copies.cache_clear()


@T.kernel
def apply(f, x):
    return f(x)


class Importable:
    @T.kernel
    def method(self):
        return 1


def factory(settings):
    table, exp2 = np.arange(4) * 10, T.exp2

    @T.kernel
    def factorial(n, last=1):
        if n < 2:
            return last
        return n * factorial(n - 1)

    @T.kernel(check_bounds=True)
    def f(i, extra=0):
        """Its documentation."""
        return abs(table[i]) + factorial(i) * settings.scale + exp2(np.float64(0)) + extra

    return f


@picklers
def test_an_importable_kernel_goes_by_name(dumps):
    for kernel in (apply, Importable.method):
        assert pickle.loads(dumps(kernel)) is kernel
    assert pickle.loads(dumps(Importable().method))() == 1
    assert pickle.loads(f"c{__name__}\napply\n.".encode()) is apply


def test_a_copy_of_a_kernel_is_the_kernel():
    f = factory(None)
    assert copy.copy(f) is copy.deepcopy([f])[0] is f


@picklers
def test_a_kernel_arrives_with_its_values_and_options(dumps, builds):
    f = factory(settings := SimpleNamespace(scale=2))
    sent = dumps(f)
    settings.scale = 3
    arrived = pickle.loads(dumps(pickle.loads(sent)))
    assert (arrived(3), arrived(3, extra=5), f(3)) == (43, 48, 49)
    assert builds[0].options["check_bounds"]
    assert (arrived.__name__, arrived.__doc__) == ("f", "Its documentation.")


@picklers
@pytest.mark.parametrize("make", [SimpleNamespace, lambda: ModuleType("made_up")])
def test_copies_share_code_and_keep_their_own_values(dumps, make, builds):
    f, copies = factory(settings := make()), []
    for settings.scale in [1] * 5 + list(range(20)):
        copies.append((pickle.loads(dumps(f)), settings.scale))
    for arrived, scale in copies * 2:
        assert arrived(3) == 31 + 6 * scale
    assert len(builds) == 3


def test_copies_share_code_as_arguments_too(builds):
    sent = pickle.dumps(factory(SimpleNamespace(scale=1)))
    assert [apply(pickle.loads(sent), 3) for _ in range(5)] == [37] * 5
    assert len(builds) == 1


def test_copies_with_other_helpers_or_builtins_do_not_share_code():
    def calling(helper):
        @T.kernel
        def f(x):
            return abs(helper(x))

        return pickle.loads(pickle.dumps(f))

    @T.kernel
    def one(x):
        return x - 1

    @T.kernel
    def two(x):
        return x - 2

    assert [calling(helper)(0) for helper in (one, two, one)] == [1, 2, 1]
    (shadowed := calling(one)).__wrapped__.__globals__["abs"] = int
    assert shadowed(0) == -1


def test_a_copy_sees_what_the_task_that_came_with_it_changes():
    f = factory(settings := SimpleNamespace(scale=1))

    def task(scale):
        settings.scale = scale
        return f(3)

    assert pickle.loads(cloudpickle.dumps(task))(10) == 91


def test_every_function_of_the_front_end_can_be_sent():
    for name in T.__all__:
        assert pickle.loads(cloudpickle.dumps(getattr(T, name))) is getattr(T, name), name


def test_a_mistake_in_a_copy_quotes_its_line():
    @T.kernel
    def f(x):
        return x.nothing

    with pytest.raises(CompileError, match=r"test_workers.py(.|\n)*return x.nothing"):
        pickle.loads(pickle.dumps(f))(1)


SCRIPT = """
import math, multiprocessing, os, sys
import numpy as np
from xdsl_tir import frontend as T

SCALE, TABLE = 1, np.zeros(3)

@T.kernel
def helper(x):
    return math.sqrt(x) * SCALE

@T.kernel
def f(i):
    return helper(4.0) + TABLE[i]

class Model:
    def __init__(self, bias):
        self.bias = bias

    @T.kernel
    def run(self, i):
        return f(i) + self.bias

def with_pool(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        pool.apply(os.remove, [__file__])  # By then the worker has started.
        return pool.map(f, range(3), chunksize=1)

def with_joblib():
    from joblib import Parallel, delayed
    os.remove(__file__)
    return Parallel(2)(delayed(Model(i).run)(0) for i in range(3))

def with_dask():
    from distributed import Client
    with Client(n_workers=1, threads_per_worker=2, dashboard_address=None, host="127.0.0.1") as c:
        os.remove(__file__)
        return c.gather(c.map(f, range(3)))

if __name__ == "__main__":
    SCALE, TABLE[:] = 10, (1, 2, 3)
    print(globals()[sys.argv[1]](*sys.argv[2:]))
"""


@pytest.mark.parametrize(
    "way", ["with_pool fork", "with_pool spawn", "with_pool forkserver", "with_joblib", "with_dask"]
)
def test_a_kernel_of_a_script_runs_in_workers_without_its_file(way, tmp_path, warm, shared_cache):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    command = [warm / "python", script, *way.split()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, cwd=tmp_path)
    assert done.stdout == "[21.0, 22.0, 23.0]\n", done.stderr
