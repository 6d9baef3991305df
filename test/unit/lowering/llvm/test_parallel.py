"""The thread pool. Each test runs in a process of its own, to choose the pool's size."""

import os

import pytest

PRELUDE = '''
import gc, os, threading, time, weakref
import numpy as np
from xdsl_tir.runtime import build, register_func

module = build("""
func.func @count(%out: memref<?xi32>, %begin: index, %end: index, %step: vector<3xi32>) {
  %c0 = tir.constant 0 : index
  %one = tir.constant 1 : i32
  tir.for parallel %i = %begin to %end {
    %k = tir.sub %i, %begin : index
    %lanes = memref.alloc() : memref<3xi32>
    vector.store %step, %lanes[%c0] : memref<3xi32>, vector<3xi32>
    %by = memref.load %lanes[%c0] : memref<3xi32>
    %v = memref.load %out[%k] : memref<?xi32>
    %r = tir.add %v, %by : i32
    memref.store %r, %out[%k] : memref<?xi32>
  }
  func.return
}
func.func private @id() -> i32 {
  %id = tir.tvm_context_id : i32
  func.return %id : i32
}
func.func @ids(%out: memref<?x?xi32>) -> i32 {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %rows = memref.dim %out, %c0 : memref<?x?xi32>
  %columns = memref.dim %out, %c1 : memref<?x?xi32>
  tir.for parallel %i = %c0 to %rows {
    tir.for parallel %j = %c0 to %columns {
      %id = func.call @id() : () -> i32
      memref.store %id, %out[%i, %j] : memref<?x?xi32>
    }
  }
  %after = tir.tvm_context_id : i32
  func.return %after : i32
}
func.func @visit(%n: index) {
  %c0 = tir.constant 0 : index
  tir.for parallel %i = %c0 to %n {
    %context = tir.tvm_thread_context {
      %h = tir.tvm_call_packed "context"() : () -> !tir.handle
      tir.yield %h : !tir.handle
    }
    tir.tvm_call_packed "visit"(%i, %context) : (index, !tir.handle) -> ()
  }
  func.return
}
""")
register_func("context", threading.get_ident)

def count(n, begin=0):
    out = np.zeros(n, np.int32)
    module["count"](out, begin, begin + n, [5, 6, 7])
    assert out.tolist() == [5] * n

def workers():
    out = np.full((64, 3), -1, np.int32)
    assert module["ids"](out) == 0
    assert (out == out[:, :1]).all()
    return sorted(set(out.ravel().tolist()))
'''


@pytest.fixture
def run(warm_python, shared_cache):
    def run(script, threads=4):
        return warm_python(PRELUDE + script, env=os.environ | {"TIR_NUM_THREADS": str(threads)})

    return run


@pytest.mark.parametrize("threads", [1, 3, ""])
def test_each_iteration_runs_once_and_each_worker_has_an_id(run, threads):
    script = """
for n in (0, 1, 2, 3, 23, 24, 25, 1000):
    count(n), count(n, -7), count(n, 2**63 - 1 - n)
print(workers())
"""
    size = threads or min(64, len(os.sched_getaffinity(0)))
    assert run(script, threads) == f"{list(range(size))}\n"


def test_workers_call_back_at_the_same_time_each_with_its_context(run):
    script = """
barrier, contexts, met = threading.Barrier(4, timeout=60), [], set()

@register_func("context", override=True)
def context():
    contexts.append(threading.get_ident())
    return threading.get_ident()

@register_func("visit")
def visit(i, context):
    assert context == threading.get_ident()
    if context not in met:
        met.add(context)
        barrier.wait()
        count(10)  # The pool is taken, so this runs here.

module["visit"](100)
print(len(contexts), len(set(contexts)))
"""
    assert run(script) == "4 4\n"


def test_an_error_comes_back_from_any_worker_and_the_others_are_dropped(run):
    script = """
class Failure(Exception):
    pass

alive = weakref.WeakSet()

@register_func("visit")
def visit(i, context):
    if i in failing:
        alive.add(error := Failure(i))
        raise error

for failing in ([0], [1], [3], range(4)):
    try:
        module["visit"](4)
    except Failure as error:
        print(error.args[0] in failing, end=" ")
gc.collect()
print(len(alive))
try:
    module["count"](np.zeros(99, np.int32), 0, 100, [1, 1, 1])
except IndexError as error:
    print(error)
count(100)
"""
    first, second = run(script).splitlines()
    assert first == "True True True True 0"
    assert "index 99 is out of bounds" in second


def test_many_python_threads_at_once(run):
    script = """
from concurrent.futures import ThreadPoolExecutor
print(len(list(ThreadPoolExecutor(6).map(count, range(600)))))
"""
    assert run(script) == "600\n"


def test_the_pool_starts_again_after_a_fork_even_while_it_is_busy(run):
    script = """
inside, release = threading.Event(), threading.Event()
register_func("visit", lambda i, context: inside.set() or release.wait() and None)
busy = threading.Thread(target=module["visit"], args=(4,))
busy.start(), inside.wait()
if (child := os.fork()) == 0:
    count(100)
    os._exit(len(workers()))
release.set(), busy.join()
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), len(workers()))
"""
    assert run(script) == "4 4\n"


def test_idle_workers_go_to_sleep(run):
    script = """
before = set(os.listdir("/proc/self/task"))
count(100)
ours = set(os.listdir("/proc/self/task")) - before
def states():
    return [open(f"/proc/self/task/{t}/stat").read().rpartition(")")[2].split()[0] for t in ours]
for _ in range(600):
    if states() != ["S"] * 3:
        time.sleep(0.1)
print(states(), len(workers()))
"""
    assert run(script) == "['S', 'S', 'S'] 4\n"


@pytest.mark.parametrize("threads", ["0", "two", "4x"])
def test_a_wrong_size_is_an_error(run, threads):
    script = "try:\n    count(5)\nexcept ValueError as error:\n    print(error)"
    expected = f"TIR_NUM_THREADS must be a number from 1 to 1024, got '{threads}'\n"
    assert run(script, threads) == expected


def test_a_child_can_build_though_its_parent_was_building(run):
    script = """
import signal
from xdsl_tir.lowering.llvm import native

def hold():
    with native.LOCK:
        held.set(), time.sleep(0.3)

held = threading.Event()
threading.Thread(target=hold).start(), held.wait()
if (child := os.fork()) == 0:
    signal.alarm(60)
    os._exit(build("func.func @f(%x: i8) -> i8 { func.return %x : i8 }")["f"](7))
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""
    assert run(script) == "7\n"
