"""Nothing that a call or a build allocates stays behind."""

import pytest

from xdsl_tir.runtime import build

MEASURE = """
import ctypes, gc, sys
import numpy as np
from xdsl_tir.runtime import build

class Heap(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in "a b c d mapped e f used g h".split()]

def in_use():
    gc.collect()
    info = ctypes.CDLL(None).mallinfo2
    info.restype = Heap
    return info().used + info().mapped

def growth(step, times):
    for _ in range(10):
        step()
    before = in_use()
    for _ in range(times):
        step()
    return (in_use() - before) / times
"""

FAILS_LATE = """
func.func private @make(%n: index) -> memref<?xi8> {
  %m = memref.alloc(%n) : memref<?xi8>
  func.return %m : memref<?xi8>
}
func.func @f(%n: index, %i: index) -> i8 {
  %confined = memref.alloc(%n) : memref<?xi8>
  %returned = func.call @make(%n) : (index) -> memref<?xi8>
  %v = memref.load %confined[%i] : memref<?xi8>
  memref.store %v, %returned[%i] : memref<?xi8>
  memref.dealloc %confined : memref<?xi8>
  func.return %v : i8
}
"""


@pytest.mark.parametrize("index", [0, -1], ids=["returning", "raising"])
def test_a_call_frees_what_it_allocated(warm_python, index):
    script = """
f = build(sys.argv[1])["f"]
def step():
    try:
        assert f(10_000, int(sys.argv[2])) == 0
    except IndexError:
        assert sys.argv[2] == "-1"
print(growth(step, 2000))
"""
    assert float(warm_python(MEASURE + script, FAILS_LATE, str(index))) < 16


@pytest.mark.slow
def test_builds_leak_under_5_kb_each(warm_python):
    script = 'print(growth(lambda: build(sys.argv[1])["f"](1, 0), 60))'
    assert float(warm_python(MEASURE + script, FAILS_LATE)) < 5000


def test_a_large_alloca_does_not_take_the_stack():
    f = build("""
func.func @f(%i: index, %v: i64) -> i64 {
  %m = memref.alloca() : memref<100000000xi64>
  %last = tir.constant 99999999 : index
  memref.store %v, %m[%last] : memref<100000000xi64>
  %r = memref.load %m[%i] : memref<100000000xi64>
  func.return %r : i64
}""")["f"]
    assert (f(99999999, 7), f(0, 7)) == (7, 0)


@pytest.mark.slow
def test_100_000_call_backs_half_of_them_raising(warm_python):
    script = '''
from xdsl_tir.runtime import register_func

@register_func("sometimes")
def sometimes(fail, view):
    if fail:
        raise LookupError(bytes(1000))
    return [view]

f = build("""
func.func @f(%fail: i1, %m: memref<?xi8>) {
  tir.tvm_call_packed "sometimes"(%fail, %m) : (i1, memref<?xi8>) -> ()
  func.return
}""")["f"]
m = np.zeros(8, np.int8)

def resident():
    return int(open("/proc/self/statm").read().split()[1]) * 4096

before, raised = resident(), 0
for i in range(100_000):
    try:
        f(i % 2, m)
    except LookupError:
        raised += 1
print(raised, resident() - before)
'''
    raised, grown = map(int, warm_python(MEASURE + script).split())
    assert raised == 50_000
    assert grown < 10e6


SCRATCH = """
func.func @f(%n: index) -> memref<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant 100000 : index
  %one = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 {
    %m = memref.alloc(%size) : memref<?xi8>
    %h = tir.tvm_access_ptr %m, %c0, %size {rw_mask = 2 : i32} : (memref<?xi8>, index, index) -> !tir.handle
    %unused = tir.call_extern "memset"(%h, %one, %size) : (!tir.handle, i32, index) -> !tir.handle
    %view = memref.cast %m : memref<?xi8> to memref<100000xi8>
    tir.call_extern "measure"(%view) : (memref<100000xi8>) -> ()
    memref.dealloc %m : memref<?xi8>
  }
  %result = memref.alloc(%size) : memref<?xi8>
  func.return %result : memref<?xi8>
}
"""  # noqa: E501


def test_scratch_buffers_and_results_are_freed_promptly(warm_python):
    script = """
from xdsl_tir.runtime import register_extern
seen = []
register_extern("measure", ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: seen.append(in_use())))
f = build(sys.argv[1])["f"]
f(12)
print((seen[-1] - seen[1]) / 10, growth(lambda: f(0), 50))
"""
    assert max(map(float, warm_python(MEASURE + script, SCRATCH).split())) < 10_000


RECURSION_ON_A_SMALL_STACK = """
import sys, threading
from xdsl_tir.runtime import build

depth = build('''
func.func @depth(%n: index) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %frame = memref.alloca() : memref<256xindex>
  %done = arith.cmpi eq, %n, %zero : index
  %r = scf.if %done -> index {
    scf.yield %zero : index
  } else {
    %m = arith.subi %n, %one : index
    %below = func.call @depth(%m) : (index) -> index
    %count = arith.addi %below, %one : index
    memref.store %count, %frame[%zero] : memref<256xindex>
    %slot = arith.shrui %below, %count : index
    %kept = memref.load %frame[%slot] : memref<256xindex>
    scf.yield %kept : index
  }
  return %r : index
}''')["depth"]

def work():
    print(depth(6))
    try:
        depth(5000)
    except RecursionError as error:
        print(error)

threading.stack_size(int(sys.argv[1]) << 10)
threading.Thread(target=work).start()
"""


@pytest.mark.parametrize("kibibytes", [64, 256, 16384])
def test_recursion_stops_before_the_threads_stack_ends(warm_python, kibibytes):
    printed = warm_python(RECURSION_ON_A_SMALL_STACK, str(kibibytes))
    assert printed.startswith("6\n")
    assert "or more than this thread has" in printed
