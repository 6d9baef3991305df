"""C functions from a library, from ctypes and from cffi."""

import ctypes
import pickle
import shutil
import subprocess

import cffi
import numpy as np
import pytest

from xdsl_tir.runtime import CompileError, build, register_extern

SOURCE = """
#include <stdint.h>
double weigh(const float* x, int64_t n, int8_t a, uint16_t b, _Bool flip) {
  double total = a + b;
  while (n--) total += x[n];
  return flip ? -total : total;
}
"""

WEIGH = """
func.func @f(%x: memref<?xf32>, %n: index, %a: i8, %b: ui16, %flip: i1) -> f64 {
  %r = tir.call_extern "weigh"(%x, %n, %a, %b, %flip) : (memref<?xf32>, index, i8, ui16, i1) -> f64
  func.return %r : f64
}"""

ARGUMENTS, WEIGHT = (np.float32([0.5, 2]), 2, -3, 65535, True), -65534.5


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("needs cc")
    path = tmp_path_factory.mktemp("externs") / "libweigh.so"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-o", path, "-"], input=SOURCE.encode(), check=True
    )
    return path


def test_a_library_that_the_user_names(engine, library):
    module = engine(WEIGH, libraries=[library])
    assert module["f"](*ARGUMENTS) == WEIGHT
    assert pickle.loads(pickle.dumps(module))["f"](*ARGUMENTS) == WEIGHT
    with pytest.raises(CompileError, match="there is no C function 'weigh'"):
        engine(WEIGH)
    with pytest.raises(CompileError, match=r"cannot load the library nowhere\.so"):
        engine(WEIGH, libraries=["nowhere.so"])


def test_an_export_is_linked_to_its_libraries(python, library, tmp_path):
    build(WEIGH, libraries=[library]).export(tmp_path / "k.so")
    script = """
import sys, numpy as np, tvm_ffi
print(tvm_ffi.load_module(sys.argv[1]).f(np.float32([0.5, 2]), 2, -3, 65535, True))
"""
    assert float(python(script, tmp_path / "k.so")) == WEIGHT


def test_tir_run_takes_a_library(tool, library):
    done = tool(
        "tir-run", "-", "[0.5, 2]", "2", "-3", "65535", "True", "--library", library, input=WEIGH
    )
    assert done.stdout.splitlines()[0] == "-65534.5f64"


CALL = """
func.func @f(%x: i32) -> i32 {
  %r = tir.call_pure_extern "mine"(%x) : (i32) -> i32
  func.return %r : i32
}"""


def test_ctypes_and_cffi_functions(engine, tmp_path):
    register_extern("mine", ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(lambda x: x + 1), True)
    first = engine(CALL)
    second_function = cffi.FFI().callback("int(int)", lambda x: x * 2)
    with pytest.raises(ValueError, match="pass override=True"):
        register_extern("mine", second_function)
    register_extern("mine", second_function, override=True)
    assert (first["f"](5), engine(CALL)["f"](5)) == (6, 10)
    with pytest.raises(CompileError, match="mine, which only this process has"):
        build(CALL).export(tmp_path / "k.so")
    with pytest.raises(TypeError, match="got a function; see register_func"):
        register_extern("other", lambda x: x)


@pytest.mark.parametrize("name", ["environ", "errno"])
def test_a_variable_is_not_a_function(engine, name):
    with pytest.raises(CompileError, match=f"there is no C function '{name}'"):
        engine(CALL.replace("mine", name))


def test_c_math_on_the_widest_vector(engine):
    text = """func.func @f(%x: T, %y: T) -> T {
  %r = tir.fmod %x, %y : T
  func.return %r : T
}""".replace("T", "vector<1024xf64>")
    x, y = np.arange(1024.0) * 7, np.arange(1024.0)[::-1] + 1
    assert engine(text)["f"](x, y).tolist() == np.fmod(x, y).tolist()
