"""What can be checked with no GPU and no driver: that PTX assembles, and into what."""

import ctypes.util
import re
import shutil
import subprocess

import numpy as np
import pytest
from simulator.tools import ARCHITECTURES, assemble
from xdsl.dialects.builtin import ModuleOp

from benchmarks import cuda_kernels
from examples.gpu import matmul_binary, matmul_f16, matmul_int8, reduction, scan, softmax, transpose
from xdsl_tir import frontend as T
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.tir.device import device_module
from xdsl_tir.lowering.cuda import architectures, libdevice
from xdsl_tir.runtime import CompileError, build


def like(dtype: str, rank: int = 1) -> np.ndarray:
    return np.zeros([1] * rank, dtype)


ROW, ROWS, HALVES = like("f4"), like("f4", 2), like("f2", 2)

KERNELS = {
    "shuffles": (reduction.sum_with_shuffles, [ROW] * 2, "SHFL.DOWN"),
    "tree": (reduction.sum_with_tree, [ROW] * 2, "BAR.SYNC"),
    "scan": (scan.scan, [like("i4", 2)] * 2, "SHFL.UP"),
    "transpose": (transpose.transpose, [ROWS] * 2, "STS"),
    "softmax": (softmax.softmax, [ROWS] * 2, "MUFU.EX2"),
    "f16": (matmul_f16.matmul, [HALVES, HALVES, ROWS], "HMMA"),
    "int8": (matmul_int8.matmul, [like("i1", 2), like("i1", 2), like("i4", 2)], "IMMA"),
    "binary": (matmul_binary.distances, [like("u1", 3), like("u1", 3), like("i4", 2)], "BMMA"),
    "wide saxpy": (T.kernel(cuda_kernels.saxpy), [np.float32(1), *[ROW] * 3], "STG.E.128"),
    "wide sums": (T.kernel(cuda_kernels.block_sums), [ROW] * 2, "LDG.E.128"),
    "wide softmax": (T.kernel(cuda_kernels.softmax), [ROWS] * 2, "LDG.E.128"),
    "tiled": (T.kernel(cuda_kernels.matmul), [HALVES, HALVES, ROWS], "LDSM"),
}


def ir_of(name: str) -> ModuleOp:
    kernel, arguments, _ = KERNELS[name]
    return kernel.ir(*arguments)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.sweep
def test_a_kernel_stays_in_registers_and_uses_its_instruction(name, architecture):
    ptx = build(ir_of(name), f"cuda -arch={architecture}").source("ptx")
    assembled = assemble(ptx, architecture)
    assert (assembled.spilled_bytes, assembled.stack_bytes) == (0, 0)
    assert KERNELS[name][2] in assembled.sass()


@pytest.mark.parametrize(
    "architecture", [name for name in architectures.ARCHITECTURES if name not in ARCHITECTURES]
)
def test_the_other_architectures(architecture):
    ptx = build(ir_of("f16"), f"cuda -arch={architecture}").source("ptx")
    assert assemble(ptx, architecture).cubin


@pytest.mark.skipif(not shutil.which("mlir-translate-22"), reason="mlir-22-tools is missing")
@pytest.mark.parametrize("name", ["softmax", "int8", "binary", "tiled"])
@pytest.mark.sweep
def test_mlir_reads_our_nvvm_dialect_and_picks_the_same_intrinsics(name):
    module = build(ir_of(name), "cuda")
    text = to_text(device_module(parse(module.source("mlir"))))
    command = ["mlir-translate-22", "--mlir-to-llvmir"]
    theirs = subprocess.run(command, input=text, capture_output=True, text=True)
    assert theirs.returncode == 0, theirs.stderr

    def intrinsics(text: str) -> set[str]:
        return {re.sub(r"\.p\d$", "", x) for x in re.findall(r"@(llvm\.nvvm\.[\w.]+)", text)}

    assert intrinsics(theirs.stdout) == intrinsics(module._artifact.device.code.text) != set()


def test_nothing_may_round_otherwise_than_it_is_written():
    """ptxas may fuse an `add` and a `mul` that name no rounding."""

    @T.kernel
    def f(x, h):
        for t in T.thread_binding(32, "threadIdx.x"):
            i = 4 * t
            x[i] = np.sqrt(x[i] * x[i + 1] + x[i + 2]) / x[i + 3]
            h[i] = h[i] * h[i + 1] + h[i + 2]

    ptx = build(f.ir(ROW, like("f2")), "cuda", fuse_fma=False).source("ptx")
    used = set(re.findall(r"\b(?:add|mul|fma|div|sqrt)\.[\w.]*f(?:16|32)", ptx))
    assert used == {f"{op}.rn.f32" for op in ("add", "mul", "div", "sqrt")} | {
        "add.rn.f16",
        "mul.rn.f16",
    }


def test_aligned_rows_move_to_shared_memory_16_bytes_at_a_time():
    aligned = build(ir_of("tiled"), "cuda").source("ptx").split(".entry")[1]
    moves = set(re.findall(r"\t((?:ld\.global|st\.shared)\S*)", aligned))
    assert moves == {"ld.global.v4.b32", "st.shared.v4.b32"}
    assert "cvta.shared" not in aligned  # The tiles there are seen to be aligned.
    assert "vote" not in aligned  # No lane can fail alone.


def test_the_host_does_not_wait_for_a_kernel_whose_checks_it_has_made():
    program = build(ir_of("wide saxpy"), "cuda")._artifact.device
    assert [name in program.using_record for name in program.kernels] == [False, False, True]


@pytest.mark.skipif(bool(ctypes.util.find_library("cuda")), reason="a driver is installed")
@pytest.mark.parametrize(
    ("hidden", "missing"), [("nothing", "libcuda.so.1"), ("cuda.bindings.driver", "cuda-bindings")]
)
def test_with_no_driver_a_call_says_what_is_missing(python, hidden, missing):
    script = """
import sys
from xdsl_tir.runtime import build
sys.modules[sys.argv[1]] = None
module = build('''
func.func @plain(%x: i32) -> i32 { func.return %x : i32 }
func.func @launch(%n: index) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %m = memref.alloc() : memref<1xindex>
  tir.for "blockIdx.x" %b = %c0 to %c1 { memref.store %n, %m[%b] : memref<1xindex> }
  func.return
}''', "cuda")
print(module["plain"](3))
try:
    module["launch"](1)
except RuntimeError as error:
    print(error)
"""
    assert re.fullmatch(f"3\ncannot run on a GPU: .*{missing}.*\n", python(script, hidden))


def test_only_math_needs_libdevice(monkeypatch):
    monkeypatch.setattr(libdevice, "PACKAGE", "absent")
    assert ".entry" in build(ir_of("tree"), "cuda").source("ptx")
    with pytest.raises(CompileError, match=r"softmax\.py:\d+:\d+: error: __nv_expf is in absent"):
        build(ir_of("softmax"), "cuda")


def test_what_is_for_the_cpu_alone(tmp_path):
    with pytest.raises(CompileError, match="the sanitizer runs kernels on the CPU"):
        build(ir_of("tree"), "cuda", sanitize=True)
    with pytest.raises(CompileError, match="cannot be exported"):
        build(ir_of("tree"), "cuda").export(tmp_path / "tree.so")
    with pytest.raises(ValueError, match='only a module built for the target "cuda" has ptx'):
        build("").source("ptx")


def test_ptx_comes_from_the_disk_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TIR_CACHE_DIR", str(tmp_path / "cache"))
    first = build(ir_of("tree"), "cuda").source("ptx")
    monkeypatch.delattr("xdsl_tir.compiler.driver.compile_program")
    assert build(ir_of("tree"), "cuda").source("ptx") == first
