"""The code for arguments that overlap is compiled when a call first needs it."""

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
