"""Modules outside the process that built them: exported, pickled, and called by TVM."""

import multiprocessing
import os
import pickle
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from xdsl_tir.runtime import CompileError, build, register_func

EXAMPLE = Path(__file__).parents[3] / "examples" / "export"

needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")

KERNELS = """
func.func @next(%x: ui64) -> ui64 {
  %one = tir.constant 1 : ui64
  %r = tir.add %x, %one : ui64
  func.return %r : ui64
}
func.func @trace(%s: !tir.string, %x: ui64, %y: f16) -> f16 {
  %r = tir.tvm_call_trace_packed "tvm.default_trace_action"(%s, %x, %y)
    : (!tir.string, ui64, f16) -> f16
  func.return %r : f16
}
func.func @get(%m: memref<?x?xf32>, %i: index) -> f32 {
  %v = memref.load %m[%i, %i] : memref<?x?xf32>
  %r = tir.sin %v : f32
  func.return %r : f32
}
"""


@needs_cc
def test_a_library_needs_only_tvm_ffi(python, tmp_path):
    library = tmp_path / "-k é,'.so"
    build((EXAMPLE / "scale.mlir").read_text() + KERNELS).export(library)
    script = """
import ctypes, sys
sys.modules.update(xdsl=None, llvmlite=None, xdsl_tir=None)
import numpy as np, tvm_ffi

module, x = tvm_ffi.load_module(sys.argv[1]), np.arange(6, dtype=np.float32)
tvm_ffi.register_global_func("report", lambda n: print("report", n))
module.scale(2, x, out := np.empty_like(x))
print(out.tolist(), module.next(2**63), module.next(4), module.get(x[:3, None], 0), flush=True)
module.trace("s", 2**63 + 5, 1.5), module.trace("a rather long string", 1, 0)
ctypes.CDLL(None).fflush(None)
for name, *arguments in (
    ("scale", 2, x, out[:5]),
    ("scale", 2, x),
    ("scale", 2, x.astype(int), out),
    ("scale", 2, x[::2], out),
    ("get", x.reshape(2, 3).T, 0),
    ("get", x.reshape(2, 3)[:, :2], 0),
    ("next", -1),
):
    try:
        module[name](*arguments)
    except Exception as error:
        print(type(error).__name__, str(error).rpartition(": ")[2][:32])
"""
    assert python(script, library).splitlines() == [
        "report 6",
        f"[0.0, 2.0, 4.0, 6.0, 8.0, 10.0] {2**63 + 1} 5 0.0",
        f"['s', {2**63 + 5}, 1.5]",
        "['a rather long string', 1, 0]",
        "IndexError index 5 is out of bounds for axi",
        "TypeError scale takes 3 arguments",
        "TypeError argument 2 (x) must be a contigu",
        "ValueError argument 2 (x) must be a contigu",
        "ValueError argument 1 (m) must be a contigu",
        "ValueError argument 1 (m) must be a contigu",
        "ValueError argument 1 (x) must be a value o",
    ]


@needs_cc
def test_the_c_example(tmp_path):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    output = subprocess.check_output(
        [EXAMPLE / "run.sh"], cwd=tmp_path, env=os.environ | {"PATH": path}, text=True
    )
    first, second, third = output.splitlines()
    assert (first, second) == ("scaled 4 elements", "2.5 5 7.5 10")
    assert third.startswith("IndexError: ") and "scale.mlir:8:5: index 3" in third


@needs_cc
def test_tvm_and_a_kernel_call_each_other(python, tmp_path):
    script = """
import pathlib, sys
import numpy as np
from xdsl_tir.runtime import build, interpret, register_func

register_func("report", lambda n: None)
build(pathlib.Path(sys.argv[1])).export(sys.argv[2])
import tvm

x, out = (tvm.runtime.tensor(np.float32([3, 1, 2])) for _ in range(2))
tvm.runtime.load_module(sys.argv[2])["scale"](2.0, x, out)
print(out.numpy().tolist())

SORT = '''
func.func @sort(%x: memref<?xf32>, %out: memref<?xf32>, %axis: i32, %up: i1) {
  tir.tvm_call_packed "tvm.contrib.sort.sort"(%x, %out, %axis, %up)
    : (memref<?xf32>, memref<?xf32>, i32, i1) -> ()
  func.return
}'''
for engine, up in ((build, True), (interpret, False)):
    engine(SORT)["sort"](x, out, 0, up)
    print(out.numpy().tolist())
"""
    printed = python(script, EXAMPLE / "scale.mlir", tmp_path / "k.so")
    assert printed.splitlines() == ["[6.0, 2.0, 4.0]", "[1.0, 2.0, 3.0]", "[3.0, 2.0, 1.0]"]


def test_an_object_for_aarch64(tmp_path):
    module = build(
        (EXAMPLE / "scale.mlir").read_text() + KERNELS, "llvm -mtriple=aarch64-linux-gnu"
    )
    module.export(tmp_path / "k.o")
    image = (tmp_path / "k.o").read_bytes()
    assert (image[:4], image[18]) == (b"\x7fELF", 183)  # EM_AARCH64
    assert b"__tvm_ffi_scale" in image and b"pthread_create" in image
    assert ".4s" in module.source("asm")


def test_a_failed_export_leaves_the_old_file(tmp_path, monkeypatch):
    module, path = build(KERNELS), tmp_path / "k.so"
    path.write_text("precious")
    for compiler, message in (("false", "cannot link"), ("no-such-cc", "cannot run no-such-cc")):
        monkeypatch.setenv("CC", compiler)
        with pytest.raises(CompileError, match=message):
            module.export(path)
    assert (os.listdir(tmp_path), path.read_text()) == (["k.so"], "precious")
    with pytest.raises(ValueError, match=r"must end in \.so or \.o"):
        module.export(tmp_path / "k.dll")
    with pytest.raises(FileNotFoundError, match="there is no folder"):
        module.export(tmp_path / "nowhere" / "k.o")


def test_a_module_and_its_functions_pickle(engine):
    module = engine(KERNELS)
    copy, get = pickle.loads(pickle.dumps((module, module["get"])))
    assert type(copy) is type(module) and copy["next"](4) == 5
    with pytest.raises(IndexError, match=r"<string>:13:8: index 1 .* of %m"):
        get(np.zeros((1, 1), np.float32), 1)


def test_a_pickle_keeps_its_options_and_holds_no_machine_code():
    text = Path(__file__).with_name("data").joinpath("format_1.pickle").read_bytes()
    assert pickle.loads(text)["plain"](1 + 2**-23, 1 - 2**-23, -1) == 0  # It was built unfused.
    assert b"tir.mul" in text


def test_multiprocessing():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(build(KERNELS)["next"], [1, 2**63]) == [2, 2**63 + 1]


def pretend_to_be_baseline():
    from xdsl_tir.lowering.llvm import cpu

    baseline = cpu.find_cpu("llvm -mcpu=x86-64")
    cpu.host_cpu = lambda: baseline
    cpu.find_cpu.cache_clear()
    register_func("report", lambda n: None)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")
def test_dask_workers_compile_for_their_own_cpu():
    import cloudpickle
    from distributed import Client, LocalCluster

    def work(module, x):
        module["scale"](2, x, out := np.empty_like(x))
        return out.tolist(), "ymm" in module.source("asm")

    module, x = build(EXAMPLE / "scale.mlir"), np.float32([1, 2])
    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    options = {"n_workers": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        client.run(pretend_to_be_baseline)
        assert client.submit(work, module, x).result() == ([2, 4], False)
        assert client.submit(build(KERNELS)["next"], 6).result() == 7
