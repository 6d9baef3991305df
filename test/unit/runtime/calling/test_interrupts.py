"""A long call runs Python's signal handlers, and can be stopped. A call that cannot would hang."""

import os
from pathlib import Path

import pytest
from interrupted_calls import LONG_CALLS

PRELUDE = """
import os, signal, threading, time
import numpy as np
from interrupted_calls import *
"""


@pytest.fixture
def run(warm_python, shared_cache):
    options = {"cwd": Path(__file__).parents[2], "env": os.environ | {"TIR_NUM_THREADS": "2"}}
    return lambda script: warm_python(PRELUDE + script, **options)


def test_ctrl_c_stops_each_kind_of_call_and_frees_what_it_held(run):
    script = """
for name, call in LONG_CALLS.items():
    _, kept = interrupt(call)
    call(False)
    print(name, "leaks" if kept > 1 << 20 else "stops")
"""
    assert run(script).splitlines() == [f"{name} stops" for name in LONG_CALLS]


def test_handlers_run_during_a_call_and_the_call_raises_what_they_raise(run):
    script = """
class Enough(Exception):
    pass

def handler(number, frame):
    seen.append(counted(0))  # A handler may call compiled code too.
    if len(seen) == 3:
        raise Enough("three")
    signal.setitimer(signal.ITIMER_REAL, 0.01)

seen = []
counted(0)
signal.signal(signal.SIGALRM, handler)
signal.setitimer(signal.ITIMER_REAL, 0.01)
try:
    counted(FOREVER)
except Enough as error:
    print(error, seen)
"""
    assert run(script) == "three [0.5, 0.5, 0.5]\n"


def test_a_loop_of_many_strips_runs_each_trip_once(run):
    script = """
n = 30_000_001
products = (np.arange(0, n, 3) & 0xFFFF).astype(np.uint32) * np.uint32(2654435761)
print(stepped_and_vectorised(n) == np.bitwise_xor.reduce(products))
"""
    assert run(script) == "True\n"


@pytest.mark.parametrize("trips", ["FOREVER, -1", "-1, FOREVER"])
def test_the_failure_of_one_worker_stops_the_others(run, trips):
    script = f"""
try:
    parallel({trips})
except IndexError:
    print(parallel(1, 1))
"""
    assert run(script) == "[1.0, 1.0]\n"


def test_a_fork_during_another_threads_parallel_loop_leaves_a_working_pool(run):
    script = """
parallel(1, 1)
threading.Thread(target=parallel, args=(FOREVER, FOREVER), daemon=True).start()
time.sleep(0.2)
if (child := os.fork()) == 0:
    print(parallel(1, 1), len(os.listdir("/proc/self/task")), flush=True)
    interrupt(LONG_CALLS["waiting for a worker"])
    os._exit(0)
os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""
    assert run(script) == "[1.0, 1.0] 2\n"
