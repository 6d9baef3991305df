"""The code for arguments that overlap, or that fail a check, is compiled when first needed."""

import gc
import shutil
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.compiler import driver
from xdsl_tir.runtime import build
from xdsl_tir.runtime.calling.entry import Entry

COPY = """
func.func @copy(%x: memref<?xi32>, %y: memref<?xi32>) {
  %c0 = tir.constant 0 : index
  %n = memref.dim %y, %c0 : memref<?xi32>
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xi32>
    memref.store %v, %y[%i] : memref<?xi32>
  }
  func.return
}
"""

COUNT = """
memref.global "private" @calls : memref<i32> = dense<0>
func.func @count(%x: memref<i32>, %y: memref<2xi32>) -> i32 {
  %c1 = tir.constant 1 : index
  %calls = memref.get_global @calls : memref<i32>
  %old = memref.load %calls[] : memref<i32>
  %step = memref.load %x[] : memref<i32>
  %new = tir.add %old, %step : i32
  memref.store %new, %calls[] : memref<i32>
  memref.store %new, %y[%c1] : memref<2xi32>
  func.return %new : i32
}
"""


@pytest.fixture
def compiles(monkeypatch):
    """Returns a list that gains an item each time that the compiler runs."""
    runs, compile_program = [], driver.compile_program
    monkeypatch.setattr(driver, "compile_program", lambda *x: runs.append(x) or compile_program(*x))
    return runs


def smeared(copy, step=1):
    """Copies an array to itself, one element on. In order, that repeats its first element."""
    x = np.arange(7, 207, dtype=np.int32)[::step]
    copy(x[:-1], x[1:])
    return set(x.tolist())


def test_only_the_first_call_that_overlaps_compiles(compiles, monkeypatch):
    copy = build(COPY)["copy"]
    x, y = np.arange(100, dtype=np.int32), np.zeros(100, np.int32)
    copy(x, y)
    copy(x, x)
    assert len(compiles) == 1
    assert smeared(copy) == {7}
    assert len(compiles) == 2

    monkeypatch.delattr(Entry, "run")  # Native code makes the later calls by itself.
    assert smeared(copy) == {7}
    copy(x[::-1].copy(), y)
    assert (y.tolist(), len(compiles)) == (x[::-1].tolist(), 2)


def test_a_variant_for_strides_is_completed_too():
    assert smeared(build(COPY)["copy"], step=2) == {7}


def test_a_kernel_is_completed(monkeypatch):
    @T.kernel
    def copy(x, y):
        for i in range(len(y)):
            y[i] = x[i]

    assert smeared(copy) == {7}
    monkeypatch.delattr(Entry, "run")
    assert smeared(copy) == {7}


def test_an_error_of_the_deferred_code_stands_alone():
    x = np.arange(9, dtype=np.int32)
    with pytest.raises(IndexError, match="index 3 is out of bounds") as raised:
        build(COPY)["copy"](x[:3], x[1:])
    assert raised.value.__context__ is None
    assert x.tolist() == [0, 0, 0, 0, 4, 5, 6, 7, 8]


def test_a_module_with_state_defers_nothing(compiles):
    count, y = build(COUNT)["count"], np.array([5, 0], np.int32)
    assert [count(np.array(1, np.int32), y), count(y[:1].reshape(()), y)] == [1, 6]
    assert len(compiles) == 1


def test_threads_may_overlap_at_once():
    copy = build(COPY)["copy"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(smeared, [copy] * 4)) == [{7}] * 4


def test_a_completed_module_is_freed():
    module = build(COPY)
    smeared(module["copy"])
    reference = weakref.ref(module)
    del module
    gc.collect()
    assert reference() is None


@pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")
def test_an_export_is_complete(tmp_path):
    import tvm_ffi

    build(COPY).export(tmp_path / "copy.so")
    assert smeared(tvm_ffi.load_module(str(tmp_path / "copy.so")).copy) == {7}


@T.kernel
def count_then_copy(calls, x, y, n):
    calls[0] += 1
    for i in range(n):
        if x[i] >= 0:
            y[i] = x[i]


def test_only_the_first_call_that_needs_the_checks_compiles(compiles):
    copy, calls = T.kernel(count_then_copy.__wrapped__), np.zeros(1, np.int64)
    x, y = np.int32([5, 6, 7, -1, -1]), np.zeros(3, np.int32)
    copy(calls, x, y, 2)
    assert (y.tolist(), calls[0], len(compiles)) == ([5, 6, 0], 1, 1)
    for count in (2, 3):  # It fails the test before the loop, and yet stays in bounds.
        copy(calls, x, y, 5)
        assert (y.tolist(), calls[0], len(compiles)) == ([5, 6, 7], count, 2)


def test_an_index_error_comes_after_the_stores_before_it():
    calls, x, y = np.zeros(1, np.int64), np.int32([5, 6, 7]), np.zeros(2, np.int32)
    with pytest.raises(IndexError, match="index 2 is out of bounds") as raised:
        T.kernel(count_then_copy.__wrapped__)(calls, x, y, 3)
    assert (y.tolist(), calls[0], raised.value.__context__) == ([5, 6], 1, None)


def test_a_function_that_writes_nothing_is_completed(compiles):
    @T.kernel
    def total(x, n):
        return T.sum(x[i] for i in range(n))

    assert (total(np.arange(5), 4), len(compiles)) == (6, 1)
    with pytest.raises(IndexError, match="index 5 is out of bounds"):
        total(np.arange(5), 6)
    assert len(compiles) == 2


def test_completing_keeps_the_bits_of_a_float_sum():
    @T.kernel
    def total(x, n):
        return T.sum(x[i] for i in range(n))

    x = np.random.default_rng(0).uniform(-1, 1, 9000).astype(np.float32)
    lengths = [*range(70), 4096, 9000]
    first = [total(x, n) for n in lengths]
    with pytest.raises(IndexError):
        total(x, 9001)
    assert [total(x, n) for n in lengths] == first


@pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")
def test_an_export_has_the_checks(tmp_path):
    import tvm_ffi

    build(COPY).export(tmp_path / "checked.so")
    with pytest.raises(IndexError, match="index 2 is out of bounds"):
        tvm_ffi.load_module(str(tmp_path / "checked.so")).copy(*(np.int32([0] * n) for n in (2, 3)))
