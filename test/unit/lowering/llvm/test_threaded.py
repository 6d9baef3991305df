"""Loops that use the pool unasked. Each test runs in a process of its own, to choose its size."""

import ctypes
import os
import shutil
from pathlib import Path

import pytest

from xdsl_tir.runtime.calling.library import function_address

PRELUDE = """
import hashlib, os, signal, sys, threading, time
import numpy as np
from threaded_kernels import *
FOREVER = 2**62
"""


@pytest.fixture
def run(warm_python, shared_cache):
    def run(script, *arguments, threads=3):
        environment = os.environ | {"TIR_NUM_THREADS": str(threads)}
        folder = Path(__file__).parents[2]
        return warm_python(PRELUDE + script, *arguments, cwd=folder, env=environment)

    return run


@pytest.mark.slow
def test_each_kind_of_nest_gets_threads_and_the_bits_of_one_thread(run):
    script = """
for kernel, *arguments in calls():
    kernel(*arguments)
    digest = hashlib.sha256(arguments[-1]).hexdigest()
    print(kernel.__name__, digest, threads_started_by(lambda: kernel(*arguments)))
"""
    alone = run(script, threads=1).splitlines()
    assert len(alone) == 9
    for threads in (2, 5):
        expected = [f"{line.removesuffix(' 0')} {threads - 1}" for line in alone]
        assert run(script, threads=threads).splitlines() == expected


def test_small_calls_do_not_even_load_the_pool(run):
    script = """
from xdsl_tir.runtime.calling.loading import pool_library
elementwise(numbers(1000), numbers(1000))
row_sums(numbers(30, 100), numbers(30))
product(numbers(20, 20), numbers(20, 20), numbers(20, 20))
run_uneven(*range(20))
print(pool_library.cache_info().currsize)
run_uneven(*range(2000))
print(pool_library.cache_info().currsize)
"""
    assert run(script).split() == ["0", "1"]


def test_the_error_is_that_of_the_first_iteration_to_fail(run):
    """It fails long after the later ones, and one of those would never end."""
    script = """
for first in (1, 12, 25):
    trips = [20_000] * first + [-2_000_000, FOREVER] + [-1] * (30 - first)
    try:
        run_uneven(*trips)
    except IndexError as error:
        print("index 2000000 is out of bounds" in str(error))
positions = np.zeros(100_000, int)
positions[[30_000, 34_000, 67_000]] = 7, 8, 9
for _ in range(200):
    try:
        gather(numbers(5), positions, np.zeros(100_000, np.float32))
    except IndexError as error:
        assert "index 7 is" in str(error), error
    else:
        assert False
print(run_uneven(*[1] * 50_000).min())
"""
    assert run(script).split() == ["True"] * 3 + ["1.0"]


def test_ctrl_c_stops_the_caller_and_the_workers(run):
    script = """
signal.signal(signal.SIGALRM, signal.default_int_handler)
run_uneven(*[1] * 50_000)
for trips in ([FOREVER] * 6, [200_000] * 5 + [FOREVER]):
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        run_uneven(200_000, *trips)
    except KeyboardInterrupt:
        print(run_uneven(*[1] * 50_000).min())
"""
    assert run(script).split() == ["1.0", "1.0"]


def test_an_exception_while_the_pool_loads_reaches_the_caller(run):
    script = """
from unittest.mock import patch
from xdsl_tir.runtime.calling import loading
with patch.object(loading, "pool_library", side_effect=KeyboardInterrupt):
    try:
        run_uneven(*range(2000))
    except KeyboardInterrupt:
        print("interrupted")
print(threads_started_by(lambda: run_uneven(*range(2000))))
"""
    assert run(script) == "interrupted\n2\n"


def test_python_threads_and_parallel_loops_share_the_pool(run):
    script = """
from concurrent.futures import ThreadPoolExecutor
from xdsl_tir.runtime import build, register_func

def check(n):
    gather(x := numbers(50), positions := (np.arange(10**5) + n) % 50, y := numbers(10**5))
    assert (y == x[positions]).all()

list(ThreadPoolExecutor(4).map(check, range(100)))
register_func("check", check)
build('''func.func @f(%begin: index, %end: index) {
  tir.for parallel %i = %begin to %end {
    tir.tvm_call_packed "check"(%i) : (index) -> ()
  }
  func.return
}''')["f"](0, 9)
print("done")
"""
    assert run(script) == "done\n"


def test_workers_round_as_the_caller_does(run):
    script = """
import ctypes, platform
x, upward = numbers(1_000_000), 0x800 if platform.machine() == "x86_64" else 0x400000
elementwise(x, nearest := np.ones_like(x))
ctypes.CDLL("libm.so.6").fesetround(upward)
pieces = np.ones_like(x)
for a, b in zip(np.split(x, 1000), np.split(pieces, 1000)):
    elementwise(a, b)
for _ in range(20):
    elementwise(x, whole := np.ones_like(x))
    assert (whole == pieces).all()
print((whole != nearest).any())
"""
    assert run(script) == "True\n"


@pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")
def test_an_export_has_a_pool_of_its_own(run, tmp_path):
    script = """
import tvm_ffi
from xdsl_tir.runtime import build
x, y = numbers(300_000), np.zeros(300_000, np.float32)
build(elementwise.ir(x, y)).export(sys.argv[1])
exported = tvm_ffi.load_module(sys.argv[1])["elementwise"]
exported(x, y)
elementwise(x, expected := np.zeros_like(x))
print((y == expected).all(), threads_started_by(lambda: exported(x, y)))
"""
    assert run(script, tmp_path / "k.so") == "True 2\n"


def test_the_size_follows_the_environment_and_the_affinity(run):
    script = """
def size(**variables):
    def call():
        del os.environ["TIR_NUM_THREADS"]
        os.environ.pop("OMP_NUM_THREADS", None)
        os.environ.update(variables)
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        run_uneven(*range(2000))
    return 1 + threads_started_by(call)

run_uneven(1)
print(size(), size(OMP_NUM_THREADS="4"), size(OMP_NUM_THREADS="3,2"), size(OMP_NUM_THREADS="x"))
print(size(OMP_NUM_THREADS="4", TIR_NUM_THREADS="2"))
"""
    assert run(script).split() == ["1", "4", "3", "1", "2"]


@pytest.mark.parametrize(
    ("groups", "files", "cpus"),
    [
        ("0::/a/b\n", {"a/b/cpu.max": "250000 100000\n", "a/cpu.max": "max 100000\n"}, 3),
        ("0::/a/b\n", {"a/b/cpu.max": "800000 100000\n", "a/cpu.max": "100000 50000\n"}, 2),
        ("0::/\n", {"cpu.max": "1000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 1024),
        (
            "4:cpuset:/b\n3:cpuacct,cpu:/a\n0::/\n",
            {
                "cpu/a/cpu.cfs_quota_us": "400000\n",
                "cpu/a/cpu.cfs_period_us": "100000\n",
                "cpu/b/cpu.cfs_quota_us": "100000\n",
                "cpu/b/cpu.cfs_period_us": "100000\n",
                "cpu/cpu.cfs_quota_us": "-1\n",
                "cpu/cpu.cfs_period_us": "100000\n",
            },
            4,
        ),
        (  # A container sees its own group at the top.
            "3:cpu:/docker/1234\n",
            {"cpu/cpu.cfs_quota_us": "150000\n", "cpu/cpu.cfs_period_us": "100000\n"},
            2,
        ),
        ("nonsense\n0::/\n", {"cpu.max": "5 0\n"}, 1024),
        (None, {}, 1024),
    ],
)
def test_the_quota_of_a_control_group(tmp_path, groups, files, cpus):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    quota = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p)(function_address("cpu_quota"))
    assert quota(bytes(tmp_path)) == cpus
