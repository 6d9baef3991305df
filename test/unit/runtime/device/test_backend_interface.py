"""The back-end interface is enough: a device that only this folder knows builds and runs."""

import ctypes
import pickle
import re

import numpy as np
import pytest
import toy_backend
from toy_backend import ToyDevice, ToyQueue

from xdsl_tir import frontend as T
from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import Expr
from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.lowering import TirPipeline, backend
from xdsl_tir.passes.analysis.signatures import functions
from xdsl_tir.passes.prepare.normalize import Normalize
from xdsl_tir.passes.rules import registry, rule
from xdsl_tir.passes.safety.disjoint import SpecializeDisjoint
from xdsl_tir.runtime import CompileError, build
from xdsl_tir.runtime.calling.abi import DLTensor, capsule_pointer
from xdsl_tir.tools.tir_opt import TirOpt


@pytest.fixture(autouse=True)
def queue(monkeypatch):
    """Registers the back end and its one rule for the length of a test."""
    monkeypatch.setattr(registry, "_rules", dict(registry._built_in))
    monkeypatch.setattr(ToyDevice, "the_queue", ToyQueue())
    backend.register_backend(toy_backend.REGISTRATION)

    @rule("toy", tir.PopcountOp)
    def popcount(x: Expr) -> Expr:
        return x + 100  # It is wrong, so that a result shows which side has run.

    yield ToyDevice.the_queue
    del backend.BACKENDS["toy"]
    assert not ToyDevice.the_queue.buffers, "memory was left on the device"


def scale(x, factor, out):
    for b in T.thread_binding((len(x) + 7) // 8, "blockIdx.x"):
        for t in T.thread_binding(8, "threadIdx.x"):
            if 8 * b + t < len(x):
                out[8 * b + t] = factor * x[8 * b + t]


def ir_of_scale():
    return T.kernel(scale).ir(np.zeros(1, "f4"), np.float32(1), np.zeros(1, "f4"))


def check_scale(function):
    x, out = np.arange(20, dtype="f4"), np.zeros(20, "f4")
    function(x, np.float32(-1.5), out)
    assert out.tolist() == (-1.5 * x).tolist()


def test_a_python_kernel_runs_there_and_only_what_it_writes_comes_back(queue):
    check_scale(T.kernel(scale, target="toy"))
    copies, launch = ["allocate", "write"] * 2, "launch scale_kernel (3, 1, 1) × (8, 1, 1)"
    assert queue.log == [*copies, launch, "read", "free", "free"]


def test_the_host_allocates_there_and_reaches_elements_by_copies(queue):
    @T.kernel(target="toy")
    def shifted_square(n, k):
        squares = np.zeros(n, np.int32)
        squares[k] = 1000
        for t in T.thread_binding(4, "threadIdx.x"):
            squares[t] += t * t
        return squares[k], squares

    element, squares = shifted_square(5, 3)
    assert (element, squares.tolist()) == (1009, [0, 1, 4, 1009, 0])
    assert [step.split()[0] for step in queue.log[:3]] == ["allocate", "write", "launch"]


def test_shared_memory_and_barriers():
    @T.kernel(target="toy")
    def reverse(x):
        for _ in T.thread_binding(1, "blockIdx.x"):
            copy = T.zeros(8, "int32", "shared")
            for t in T.thread_binding(8, "threadIdx.x"):
                copy[t] = x[t]
                T.tvm_storage_sync("shared")
                x[t] = copy[7 - t]

    x = np.arange(8, dtype="i4")
    assert 'memref<32xi32, "shared">' in build(reverse.ir(x), "toy").source("toy")
    reverse(x)
    assert x.tolist() == [7, 6, 5, 4, 3, 2, 1, 0]


def test_each_side_takes_its_own_rules():
    @T.kernel(target="toy")
    def count(x, n):
        for t in T.thread_binding(1, "threadIdx.x"):
            x[t] = T.popcount(x[t])
        return T.popcount(n)

    assert count(x := np.array([7], "i4"), np.int32(7)) == 3
    assert x.tolist() == [107]


def test_a_failed_check_raises_at_its_line_and_frees_the_copies():
    with pytest.raises(IndexError, match=r"test_backend_interface\.py:\d+:\d+: index 4 is out"):
        T.kernel(scale, target="toy")(np.ones(8, "f4"), np.float32(2), np.ones(4, "f4"))


class ToyTensor:
    """A DLPack tensor in the toy's memory."""

    def __init__(self, queue, array):
        self.address, self._array = queue.allocate(array.nbytes), array
        self.dtype, self.ndim = array.dtype, array.ndim
        queue.write(array.ctypes.data, self.address, array.nbytes)

    def __dlpack_device__(self):
        return toy_backend.DLPACK_TYPE, 0

    def __dlpack__(self, **options):
        capsule = self._array.__dlpack__()
        tensor = capsule_pointer(capsule, b"dltensor")
        ctypes.c_void_p.from_address(tensor + DLTensor.data.offset).value = self.address
        return capsule


def test_its_own_tensors_are_used_in_place(queue):
    x = ToyTensor(queue, np.arange(4, dtype="f4"))
    queue.log.clear()
    T.kernel(scale, target="toy")(x, np.float32(3), x)
    assert queue.log == ["launch scale_kernel (1, 1, 1) × (8, 1, 1)"]
    assert queue.memory_at(x.address).view("f4").tolist() == [0, 3, 6, 9]
    with pytest.raises(TypeError, match='only a launch built for the target "toy" can use'):
        T.kernel(scale)(x, np.float32(3), x)
    queue.free(x.address)


def launch_of(body, threads=4):
    return f"""
func.func @f(%x: memref<4xf32>, %y: memref<4xf64>) {{
  %c0 = tir.constant 0 : index
  %one = tir.constant 1 : index
  %n = tir.constant {threads} : index
  tir.for "blockIdx.x" %b = %c0 to %one {{
    tir.for "threadIdx.x" %t = %c0 to %n {{
      {body}
    }}
  }}
  func.return
}}"""


FILL = "%v = tir.cast %t : index to f32  memref.store %v, %x[%t] : memref<4xf32>"
GRID_BARRIER = 'tir.tvm_global_barrier_kinit  tir.tvm_storage_sync {scope = "global"}'
LOCAL = """%l = memref.alloca() : memref<17xf32>  %v = memref.load %l[%t] : memref<17xf32>
memref.store %v, %l[%c0] : memref<17xf32>  memref.store %v, %x[%t] : memref<4xf32>"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (launch_of(FILL, threads=65), "the extent of threadIdx.x may be at most 64, got 65"),
        (launch_of(FILL.replace("f32", "f64").replace("%x", "%y")), "it needs f64"),
        (launch_of('tir.tvm_storage_sync {scope = "warp"}'), "storage_sync: it needs warps"),
        (launch_of(GRID_BARRIER), "it needs grid-barrier"),
        (launch_of(LOCAL), "a constant size of at most 64 bytes"),
    ],
    ids=["threads", "f64", "warps", "grid barrier", "local memory"],
)
def test_the_shared_passes_keep_to_its_limits(text, message):
    with pytest.raises(CompileError, match=re.escape(message)):
        build(text, "toy")


def test_a_grid_past_its_limit_is_refused_at_run_time():
    with pytest.raises(ValueError, match=r"blockIdx\.x may be at most 16, got 17"):
        T.kernel(scale, target="toy")(x := np.ones(17 * 8, "f4"), np.float32(2), x)


def test_its_forms_are_known_to_modules_and_to_tir_opt(tmp_path, capfd):
    assert "func.func @scale_kernel" in build(ir_of_scale(), "toy").source("toy")
    with pytest.raises(ValueError, match='only a module built for the target "cuda" has ptx'):
        build(ir_of_scale(), "toy").source("ptx")
    (file := tmp_path / "fill.mlir").write_text(launch_of(FILL))
    assert TirOpt([str(file), "--tir-pipeline=target=toy", "-t", "toy"]).succeeds()
    assert "func.func @f_kernel" in capfd.readouterr().out


def test_it_is_named_in_errors(tmp_path):
    with pytest.raises(CompileError, match='only the targets "llvm", "cuda" and "toy" can be'):
        build("", "other")
    with pytest.raises(CompileError, match="the target toy takes no options"):
        build("", "toy -fast=1")
    with pytest.raises(CompileError, match="code for the target toy cannot be exported"):
        build("", "toy").export(tmp_path / "toy.o")
    with pytest.raises(ValueError, match="there is a back end named 'toy' already"):
        backend.register_backend(toy_backend.REGISTRATION)


def test_its_modules_pickle_and_come_from_the_disk_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TIR_CACHE_DIR", str(tmp_path / "cache"))
    registry._rules["toy"] = {}  # With a user's rule for an op, even a hit runs the passes.
    check_scale(pickle.loads(pickle.dumps(build(ir_of_scale(), "toy")))["scale"])
    monkeypatch.delattr("xdsl_tir.compiler.driver.compile_program")
    check_scale(build(ir_of_scale(), "toy")["scale"])


def test_every_target_has_the_same_first_two_stages():
    def names(target):
        stages = TirPipeline(target).stages()
        return [step.name for step in (*stages["prepare"], *stages["loops"])]

    assert [name for name in names("toy") if name != "prepare-launches"] == names("llvm")


def test_host_loops_get_the_cpus_schedule_and_kernels_do_not():
    def sum_of_exponentials(x, n):
        for t in T.thread_binding(4, "threadIdx.x"):
            x[t] = T.sum(T.cast(i + t, "float32") for i in range(n))
        table = np.zeros(n, np.float32)
        for i in range(n):
            table[i] = T.exp(np.float32(-i))
        return T.sum(table[i * i % n] for i in range(n)), table

    x = np.zeros(4, "f4")
    module = build(T.kernel(sum_of_exponentials).ir(x, 0), "toy")
    assert re.search(r"store <\d+ x float>", module.source("llvm"))
    assert "vector<" not in module.source("toy")
    total, table = T.kernel(sum_of_exponentials, target="toy")(x, 101)
    assert x.tolist() == [5050, 5151, 5252, 5353]
    np.testing.assert_allclose(table[:80], np.exp(-np.arange(80.0)), rtol=1e-6)
    assert total == pytest.approx(table[np.arange(101) ** 2 % 101].sum(), rel=1e-6)


SHARING_A_HELPER = """
func.func @copy(%x: memref<4xf32>, %y: memref<4xf32>) {
  func.call @helper(%x, %y) : (memref<4xf32>, memref<4xf32>) -> ()
  func.return
}
func.func private @helper(%x: memref<4xf32>, %y: memref<4xf32>) {
  memref.copy %x, %y : memref<4xf32> to memref<4xf32>
  func.return
}
func.func @launching(%x: memref<4xf32>, %y: memref<4xf32>) {
  %c0 = tir.constant 0 : index
  %c4 = tir.constant 4 : index
  func.call @copy(%x, %y) : (memref<4xf32>, memref<4xf32>) -> ()
  tir.for "threadIdx.x" %t = %c0 to %c4 {
    %v = tir.cast %t : index to f32
    memref.store %v, %x[%t] : memref<4xf32>
  }
  func.return
}
func.func @apart(%x: memref<4xf32>, %y: memref<4xf32>) {
  memref.copy %x, %y : memref<4xf32> to memref<4xf32>
  func.return
}
"""


def test_only_functions_whose_arrays_stay_on_the_host_get_a_disjoint_copy():
    module = parse(SHARING_A_HELPER)
    for step in (Normalize(), SpecializeDisjoint(on_gpu=True)):
        step.apply(make_context(), module)
    assert [name for name in functions(module) if "disjoint" in name] == ["apart.disjoint"]
    built = build(SHARING_A_HELPER, "toy")
    for name in ("copy", "launching", "apart"):
        built[name](np.arange(4, 8, dtype="f4"), y := np.zeros(4, "f4"))
        assert y.tolist() == [4, 5, 6, 7]
