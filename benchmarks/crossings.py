"""The cost of leaving a kernel: calling back into Python, and handing a loop to the pool.

python -m benchmarks.crossings
"""

import os
from functools import partial

import numpy as np

from xdsl_tir.runtime import build, register_func

from . import host, report
from .timing import race

CALLS = 1000

CALLING = """
func.func @f(%n: index, %m: memref<?xf32>) {{
  %c0 = tir.constant 0 : index
  %scratch = memref.alloc() : memref<16xf32>
  tir.for %i = %c0 to %n {{
    tir.tvm_call_packed "benchmarks.ignore"({}) : ({}) -> ()
  }}
  func.return
}}"""

ARGUMENTS = {
    "an int": ("%i", "index"),
    "an int and one of the caller's arrays": ("%i, %m", "index, memref<?xf32>"),
    "an int and a scratch buffer": ("%i, %scratch", "index, memref<16xf32>"),
}

PARALLEL = """
func.func @f(%m: memref<?xi32>) {
  %c0 = tir.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xi32>
  tir.for parallel %i = %c0 to %n {
    %worker = tir.tvm_context_id : i32
    memref.store %worker, %m[%i] : memref<?xi32>
  }
  func.return
}"""


def main() -> None:
    threads = int(os.environ.setdefault("TIR_NUM_THREADS", "2"))
    print(host.describe(), end="\n\n")
    register_func("benchmarks.ignore", lambda *arguments: None)
    array = np.zeros(16, np.float32)
    calls = {
        label: partial(build(CALLING.format(*operands))["f"], CALLS, array)
        for label, operands in ARGUMENTS.items()
    }
    report.header("Case", "Time (µs)")
    for label, microseconds in race(calls, seconds=2).items():
        report.row(f"A call-back with {label}", microseconds / CALLS)
    empty = partial(build(PARALLEL)["f"], workers := np.empty(threads, np.int32))
    empty()
    assert workers.tolist() == list(range(threads))
    report.row(*race({"A parallel loop of no work": empty}, seconds=1).popitem())


if __name__ == "__main__":
    main()
