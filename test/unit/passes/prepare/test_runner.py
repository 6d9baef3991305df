"""What comparing standard output with `mlir-runner` cannot show of the runner's utilities."""

import shutil

import numpy as np
import pytest
import tvm_ffi

from xdsl_tir.dialects.diagnostics import CompileError
from xdsl_tir.runtime import build

SHOW = """
func.func private @_mlir_ciface_printMemrefI32(memref<*xi32>)
func.func @show(%m: memref<?x?xi32>) {
  %any = memref.cast %m : memref<?x?xi32> to memref<*xi32>
  call @_mlir_ciface_printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}"""


def shown(array, data):
    (rows, columns), address = array.shape, array.ctypes.data
    layout = f"rank = 2 offset = 0 sizes = [{rows}, {columns}] strides = [{columns}, 1]"
    return f"Unranked Memref base@ = {address:#x} {layout} data = \n{data}\n"


def test_the_address_is_that_of_the_array_which_is_only_read(engine, capfd):
    array = np.array([[1, 2], [3, 4]], "i4")
    array.flags.writeable = False
    engine(SHOW)["show"](array)
    assert capfd.readouterr().out == shown(array, "[[1,   2], \n [3,   4]]")


def test_an_empty_memref_shows_no_element(engine, capfd):
    engine(SHOW)["show"](np.zeros((3, 0), "i4"))
    assert capfd.readouterr().out.endswith("sizes = [3, 0] strides = [0, 1] data = \n[[]]\n")


@pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")
def test_an_export_needs_no_library(tmp_path, capfd):
    build(SHOW).export(tmp_path / "show.so")
    tvm_ffi.load_module(str(tmp_path / "show.so"))["show"](array := np.array([[5, 6]], "i4"))
    assert capfd.readouterr().out == shown(array, "[[5,   6]]")


def test_flops_and_mismatches_go_to_standard_error(engine, capfd):
    text = """
    func.func private @printFlops(f64)
    func.func private @printString(!tir.string)
    func.func private @verifyMemRefI64(memref<?xi64>, memref<?xi64>) -> i64
    func.func @f(%flops: f64, %text: !tir.string, %a: memref<?xi64>, %b: memref<?xi64>) -> i64 {
      call @printFlops(%flops) : (f64) -> ()
      call @printString(%text) : (!tir.string) -> ()
      %errors = call @verifyMemRefI64(%a, %b) : (memref<?xi64>, memref<?xi64>) -> i64
      return %errors : i64
    }"""
    assert engine(text)["f"](2.5e9, "100%d", np.arange(13), -np.arange(13)) == 12
    mismatches = "".join(f"{n} != {-n} offset = {n}\n" for n in range(1, 11))
    assert capfd.readouterr() == ("100%d", "2.500000 GFLOPS\n" + mismatches)


def test_a_declaration_of_another_type_is_a_c_function(engine):
    text = """
    func.func private @printF32(i32)
    func.func @f(%x: i32) {
      call @printF32(%x) : (i32) -> ()
      return
    }"""
    with pytest.raises(CompileError, match=r"C function.*printF32|printF32.*C function"):
        engine(text)
