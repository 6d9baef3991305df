"""Long calls of every kind, and a way to interrupt them."""

import signal
import time
from functools import cache

import numpy as np
from ownership_programs import bytes_in_use

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build

FOREVER = 10**15


@T.kernel
def endless_while(x):
    held = np.ones(1 << 20)
    while x[0] >= 0:
        held[x[0] & 1023] += 1
        x[0] = (x[0] + 1) & 0xFFFF
    return held


@T.kernel
def idle(long):
    while long:
        pass


@T.kernel
def counted(n):
    x = 0.5
    for _ in range(n):
        x = 3.9 * x * (1 - x)
    return x


@T.kernel
def stepped_and_vectorised(n):
    h = np.uint32(0)
    for i in range(0, n, 3):
        h ^= np.uint32(i & 0xFFFF) * np.uint32(2654435761)
    return h


@T.kernel
def short_loops_nested(n):
    x = 0.5
    for _a in range(n):
        for _b in range(1000):
            for _c in range(1000):
                for _d in range(1000):
                    for _e in range(n):
                        x = 3.9 * x * (1 - x)
    return x


@T.kernel
def allocating(n):
    u = np.zeros(1 << 20)
    for i in range(n):
        v = np.zeros(1 << 20)
        v[i & 1023] = u[0] + 1
        u = v
    return u


@T.kernel
def matmul(a, b, out):
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            for k in range(a.shape[1]):
                out[i, j] += a[i, k] * b[k, j]


@T.kernel
def launch(out, n):
    for b in T.thread_binding(len(out) // 32, "blockIdx.x"):
        for t in T.thread_binding(32, "threadIdx.x"):
            x = out[32 * b + t]
            for _ in range(n):
                x = 3.9 * x * (1 - x)
            out[32 * b + t] = x


MLIR = """
func.func @cf_loop(%x: memref<?xi64>) {
  cf.br ^again
^again:
  cf.br ^again
}
func.func @reduction(%n: index) -> f64 {
  %c0 = arith.constant 0 : index
  %r = tir.reduce max (%i = %c0 to %n, %j = %c0 to %n) -> f64 {
    %k = arith.xori %i, %j : index
    %x = tir.cast %k : index to f64
    %y = math.sin %x : f64
    tir.yield %y : f64
  }
  func.return %r : f64
}
func.func @fib(%n: i64) -> i64 {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %small = arith.cmpi slt, %n, %c2 : i64
  %r = scf.if %small -> i64 {
    scf.yield %n : i64
  } else {
    %a = arith.subi %n, %c1 : i64
    %b = arith.subi %n, %c2 : i64
    %x = func.call @fib(%a) : (i64) -> i64
    %y = func.call @fib(%b) : (i64) -> i64
    %sum = arith.addi %x, %y : i64
    scf.yield %sum : i64
  }
  func.return %r : i64
}
// Iteration i takes trips[i] steps, or fails if that is negative.
func.func @parallel(%trips: memref<?xindex>, %out: memref<?xf64>, %rounds: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %trips, %c0 : memref<?xindex>
  tir.for %round = %c0 to %rounds {
    tir.for parallel %i = %c0 to %n {
      %count = memref.load %trips[%i] : memref<?xindex>
      %scratch = memref.alloc() : memref<1048576xf64>
      %first = arith.minsi %count, %c0 : index
      %start = memref.load %out[%first] : memref<?xf64>
      %last = scf.for %k = %c0 to %count step %c1 iter_args(%x = %start) -> (f64) {
        %y = math.cos %x : f64
        scf.yield %y : f64
      }
      memref.store %last, %scratch[%i] : memref<1048576xf64>
      %slot = arith.addi %i, %c1 : index
      %kept = memref.load %scratch[%first] : memref<1048576xf64>
      %result = arith.maximumf %last, %kept : f64
      memref.store %result, %out[%slot] : memref<?xf64>
    }
  }
  func.return
}
"""


@cache
def module():
    return build(MLIR)


def parallel(*trips, rounds=1):
    out = np.zeros(len(trips) + 1)
    module()["parallel"](np.array(trips), out, rounds)
    return out[1:].tolist()


def _matmul(n):
    a, out = np.ones((n, n)), np.zeros((n, n))
    try:
        matmul(a, a, out)
    except KeyboardInterrupt:
        assert out.min() < n, "the exception has waited for the end of the call"
        raise


LONG_CALLS = {
    "while": lambda long: endless_while(np.array([0 if long else -1])),
    "while with no effect": idle,
    "counted": lambda long: counted(FOREVER if long else 1),
    "vectorised": lambda long: stepped_and_vectorised(FOREVER if long else 1),
    "nest": lambda long: short_loops_nested(3 if long else 0),
    "allocating": lambda long: allocating(FOREVER if long else 1),
    "matmul": lambda long: _matmul(5000 if long else 8),
    "launch": lambda long: launch(np.full(128, 0.5), FOREVER if long else 1),
    "cf": lambda long: module()["cf_loop"](np.zeros(1, np.int64)) if long else module(),
    "reduction": lambda long: module()["reduction"](FOREVER if long else 1),
    "recursion": lambda long: module()["fib"](90 if long else 1),
    "parallel": lambda long: parallel(*[FOREVER if long else 1] * 4),
    "waiting for a worker": lambda long: parallel(0, FOREVER if long else 1),
    "many short parallel loops": lambda long: parallel(0, 9, rounds=FOREVER if long else 1),
}


def interrupt(call):
    """Returns the seconds from Ctrl-C to the exception, and the bytes kept."""
    call(False)
    before = bytes_in_use()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    start = time.monotonic()
    try:
        call(True)
    except KeyboardInterrupt:
        late = time.monotonic() - start - 0.3
    else:
        raise AssertionError("the call has ended by itself")
    return late, bytes_in_use() - before
