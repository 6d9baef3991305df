"""Temporary buffers share one range of memory, which lasts from call to call."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.passes.analysis.lifetimes import lent_buffers
from xdsl_tir.runtime import build

# Each of 100 tensors is made from the two before it, is read backwards, and has a size of its own.
CHAIN = """
func.func @f(%x: tensor<?xi32>, %stop: index) -> i32 {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c100 = tir.constant 100 : index
  %r:2 = scf.for %k = %c0 to %c100 step %c1 iter_args(%a = %x, %b = %x)
      -> (tensor<?xi32>, tensor<?xi32>) {
    %n = tir.tensor_dim %b, %c0 : (tensor<?xi32>, index) -> index
    %m = tir.sub %n, %c1 : index
    %goes_on = tir.ne %k, %stop : index
    tir.assert %goes_on {kind = "ValueError", message = "stopped"} : i1
    %c = tir.compute (%i in %m) -> tensor<?xi32> {
      %j = tir.sub %m, %i : index
      %u = tir.tensor_load %a, %i : (tensor<?xi32>, index) -> i32
      %v = tir.tensor_load %b, %j : (tensor<?xi32>, index) -> i32
      %w = tir.add %u, %v : i32
      tir.yield %w : i32
    }
    scf.yield %b, %c : tensor<?xi32>, tensor<?xi32>
  }
  %first = tir.tensor_load %r#1, %c0 : (tensor<?xi32>, index) -> i32
  func.return %first : i32
}
func.func @zeros(%n: index, %i: index) -> i32 {
  %c0 = tir.constant 0 : index
  %one = tir.constant 1 : i32
  %m = memref.alloc(%n) : memref<?xi32>
  memref.store %one, %m[%i] : memref<?xi32>
  %total = tir.reduce sum (%k = %c0 to %n) -> i32 {
    %v = memref.load %m[%k] : memref<?xi32>
    tir.yield %v : i32
  }
  func.return %total : i32
}
// It keeps a buffer at each level, which may be more blocks than the arena has.
func.func @deep(%n: index) -> index {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %m = memref.alloc() : memref<5000xindex>
  memref.store %n, %m[%n] : memref<5000xindex>
  %more = tir.gt %n, %c0 : index
  %rest = scf.if %more -> index {
    %k = tir.sub %n, %c1 : index
    %inner = func.call @deep(%k) : (index) -> index
    scf.yield %inner : index
  } else {
    scf.yield %c0 : index
  }
  %own = tir.reduce sum (%k = %c0 to %n) -> index {
    %i = tir.add %k, %c1 : index
    %v = memref.load %m[%i] : memref<5000xindex>
    tir.yield %v : index
  }
  %total = tir.add %rest, %own : index
  func.return %total : index
}
"""


@pytest.fixture(scope="module")
def module():
    return build(CHAIN)


def chain(x):
    a = b = x
    for _ in range(100):
        a, b = b, a[: len(b) - 1] + b[:0:-1]
    return b[0]


def test_a_chain_touches_its_live_bytes_and_then_takes_no_page_faults(warm_python):
    script = """
import os, resource, sys
os.environ["TIR_NUM_THREADS"] = "1"
import numpy as np
from xdsl_tir.runtime import build

def resident():
    return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()

def faults():
    return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt

f, x = build(sys.argv[1])["f"], np.ones(1 << 20, np.int32)
f(x[:200], -1)
try:
    f(x[:2000], 50)  # A call that fails must leave the arena to the next.
except ValueError:
    pass
before = resident()
f(x, -1)
grown, before = resident() - before, faults()
f(x, -1)
print(grown / x.nbytes, faults() - before)
"""
    tensors, faults = map(float, warm_python(script, CHAIN).split())
    assert 2.5 < tensors < 4 and faults < 10


def test_a_prefetch_does_not_keep_a_buffer_alive():
    module = parse(
        """
func.func @f(%i: index) {
  %prefetched = memref.alloc() : memref<8xi8>
  %a = tir.address_of %prefetched, %i : (memref<8xi8>, index) -> !tir.handle
  tir.prefetch %a {rw = 0 : i32, locality = 3 : i32, cache = 1 : i32} : !tir.handle
  %given = memref.alloc() : memref<8xi8>
  %b = tir.address_of %given, %i : (memref<8xi8>, index) -> !tir.handle
  tir.call_extern "puts"(%b) : (!tir.handle) -> ()
  func.return
}""",
        make_context(),
    )
    assert [buffer.name_hint for buffer in lent_buffers(module)] == ["given"]


def test_memory_that_is_used_again_is_cleared(module):
    assert [module["zeros"](5000, i) for i in (7, 4999, 0)] == [1, 1, 1]


def test_more_blocks_than_the_arena_has(module):
    assert module["deep"](300) == 300 * 301 // 2


def test_calls_on_several_threads_keep_their_buffers_apart(module):
    rng = np.random.default_rng(0)
    inputs = [rng.integers(100, size=20_000 + 999 * n, dtype=np.int32) for n in range(4)] * 10
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda x: module["f"](x, -1), inputs))
    assert results == list(map(chain, inputs))
