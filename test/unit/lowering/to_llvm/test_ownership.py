"""A buffer is freed as soon as nothing can reach it, and never before."""

import ctypes
import gc
import os
from pathlib import Path

import numpy as np
import pytest
from ownership_programs import bytes_in_use, without_arena

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build, register_extern

MEBIBYTE = 1 << 20
ELEMENTS = MEBIBYTE // 8


@pytest.mark.parametrize("first, last", [(0, 4), pytest.param(4, 40, marks=pytest.mark.slow)])
def test_random_programs_hold_only_what_they_can_reach(python, first, last):
    script = (Path(__file__).parents[2] / "ownership_programs.py").read_text()
    poisoning = os.environ | {"MALLOC_PERTURB_": "165"}
    assert int(python(script, str(first), str(last), env=poisoning)) > last - first


@pytest.fixture(scope="module")
def peak():
    """Calls a function, and gives the most mebibytes that it held when it called `measure_heap`."""
    seen = []
    measure = ctypes.CFUNCTYPE(None)(lambda: seen.append(bytes_in_use()))
    register_extern("measure_heap", measure, override=True)

    def run(function, *arguments):
        function(*arguments)
        seen.clear()
        gc.collect()
        before = bytes_in_use()
        with without_arena():
            function(*arguments)
        return round((max(seen) - before) / MEBIBYTE)

    return run


@T.kernel
def step(u):
    v = u.copy()
    T.call_extern(None, "measure_heap")
    for i in range(1, len(u)):
        v[i] = u[i - 1] + 1
    return v


@T.kernel
def assigns_in_place(u, steps):
    for _ in range(steps):
        u[:] = step(u)


@T.kernel
def carries_a_copy(u, steps):
    for _ in range(steps):
        v = u.copy()
        T.call_extern(None, "measure_heap")
        v[0] += u[1]
        u = v
    return u


@T.kernel
def carries_a_view(u, steps):
    while steps > 0:
        u = step(u)[1:]
        steps -= 1
    return u


@T.kernel
def chooses(u, steps):
    for i in range(steps):
        v = step(u)
        if i % 3 == 0:
            continue
        u = v if i % 2 else u
    return u


@T.kernel
def ten_stages(u, steps):
    a = step(step(step(step(step(u)))))
    b = step(a)
    c = step(b)
    d = step(c)
    e = step(d)
    return step(e)


@pytest.mark.parametrize(
    "kernel, mebibytes",
    [
        (assigns_in_place, 1),
        (carries_a_copy, 2),
        (carries_a_view, 2),
        (chooses, 2),
        (ten_stages, 2),
    ],
    ids=lambda x: getattr(x, "__name__", x),
)
def test_memory_does_not_grow_with_the_number_of_steps(peak, kernel, mebibytes):
    assert peak(kernel, np.zeros(ELEMENTS), 1000) == mebibytes


RECURSION = """
func.func private @down(%u: memref<?xf64>, %n: index, %i: index) -> memref<?xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %done -> memref<?xf64> {
    %unused = memref.load %u[%i] : memref<?xf64>
    memref.store %unused, %u[%c0] : memref<?xf64>
    scf.yield %u : memref<?xf64>
  } else {
    %size = memref.dim %u, %c0 : memref<?xf64>
    %v = memref.alloc(%size) : memref<?xf64>
    tir.call_extern "measure_heap"() : () -> ()
    memref.copy %u, %v : memref<?xf64> to memref<?xf64>
    %m = arith.subi %n, %c1 : index
    %w = func.call @down(%v, %m, %i) : (memref<?xf64>, index, index) -> memref<?xf64>
    scf.yield %w : memref<?xf64>
  }
  func.return %r : memref<?xf64>
}
func.func @f(%u: memref<?xf64>, %n: index, %i: index) -> memref<?xf64> {
  %r = func.call @down(%u, %n, %i) : (memref<?xf64>, index, index) -> memref<?xf64>
  func.return %r : memref<?xf64>
}
"""


def test_a_callee_frees_the_argument_that_its_caller_has_done_with(peak):
    assert peak(build(RECURSION)["f"], np.zeros(ELEMENTS), 50, 0) == 2


def test_an_error_frees_a_buffer_that_was_being_passed_on(peak):
    f, u = build(RECURSION)["f"], np.zeros(ELEMENTS)
    f(u, 1, 0)
    before = bytes_in_use()
    with pytest.raises(IndexError):
        f(u, 5, -1)
    assert bytes_in_use() - before < MEBIBYTE / 2


ADDRESS_IN_MEMORY = """
func.func @f(%n: index, %v: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %first = memref.alloc(%n) : memref<?xi64>
  %addresses = memref.alloca() : memref<3xi64>
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%u = %first) -> (memref<?xi64>) {
    memref.store %v, %u[%c0] : memref<?xi64>
    %h = tir.address_of %u, %c0 : (memref<?xi64>, index) -> !tir.handle
    %number = tir.reinterpret %h : !tir.handle to i64
    memref.store %number, %addresses[%i] : memref<3xi64>
    %next = memref.alloc(%n) : memref<?xi64>
    memref.dealloc %u : memref<?xi64>
    scf.yield %next : memref<?xi64>
  }
  %number = memref.load %addresses[%c1] : memref<3xi64>
  %h = tir.reinterpret %number : i64 to !tir.handle
  %old = tir.decl_buffer %h : (!tir.handle) -> memref<i64>
  %r = memref.load %old[] : memref<i64>
  func.return %r : i64
}
"""


def test_a_buffer_whose_address_escapes_lasts_until_the_call_ends(engine):
    assert engine(ADDRESS_IN_MEMORY)["f"](ELEMENTS, 7) == 7
