"""Host code, arguments, streams and errors of modules that run on a GPU."""

import functools
import gc
import pickle
import sys
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from simulator.driver import MEMORY_POOLS

from benchmarks import cuda as benchmark
from benchmarks import cuda_kernels
from xdsl_tir import frontend as T
from xdsl_tir.dialects.abi import ffi
from xdsl_tir.runtime import build, register_func
from xdsl_tir.runtime.calling import dlpack
from xdsl_tir.runtime.calling.abi import address_of, bits_at
from xdsl_tir.runtime.cuda import driver as cuda
from xdsl_tir.runtime.cuda.stream import LEGACY, Stream


class Tensor:
    """A copy of an array on the GPU, or a view of that, from a library that we do not know."""

    def __init__(self, array: np.ndarray, view=lambda x: x):
        self._stream, self._host = Stream(cuda.device(0), LEGACY), array.copy()
        with self._stream.gpu.current():
            self._address = int(cuda.call("cuMemAlloc", array.nbytes))
            self._stream.write(address_of(self._host), self._address, array.nbytes)
        whole = bits_at(self._address, array.shape, array.itemsize, None)
        self._whole = whole.view(array.dtype).view(dlpack.DeviceArray)
        self._view, self.streams = view(self._whole), []

    def view(self, view):
        other = type(self).__new__(type(self))
        vars(other).update(vars(self), _view=view(self._whole))
        return other

    dtype = property(lambda self: self._view.dtype)
    ndim = property(lambda self: self._view.ndim)

    def __dlpack_device__(self):
        return ffi.CUDA, 0

    def __dlpack__(self, *, stream=None, **options):
        self.streams.append(stream)
        return self._view.__dlpack__(**options)

    def numpy(self, stream: int = LEGACY) -> np.ndarray:
        with self._stream.gpu.current():
            own = Stream(self._stream.gpu, stream)
            own.read(address_of(self._host), self._address, self._host.nbytes)
        return self._host.copy()


def add(x, y, out):
    for b in T.thread_binding((len(out) + 31) // 32, "blockIdx.x"):
        for t in T.thread_binding(32, "threadIdx.x"):
            if b * 32 + t < len(out):
                out[b * 32 + t] = x[b * 32 + t] + y[b * 32 + t]


def names(driver) -> list[str]:
    return [name for name, _ in driver.calls]


@pytest.fixture
def simulated(gpu, driver):
    if driver is None:
        pytest.skip("it looks inside the simulated driver")
    return driver


def test_a_gpu_without_memory_pools(simulated, monkeypatch):
    monkeypatch.setitem(simulated.attributes, MEMORY_POOLS, 0)
    monkeypatch.setattr(cuda, "device", functools.cache(cuda.Gpu))
    x, out = np.arange(40, dtype=np.float32), np.zeros(40, np.float32)
    T.kernel(add)(x, x, out)
    assert out.tolist() == (2 * x).tolist()
    assert names(simulated).count("cuMemFree") >= 2 and "cuMemAllocAsync" not in names(simulated)


def test_ptx_that_the_driver_refuses_raises_with_its_log(simulated, monkeypatch):
    monkeypatch.setattr(simulated, "ptx_error", b"ptxas fatal : Unsupported .version 8.7\n")
    x = np.zeros(40, np.float32)
    with pytest.raises(
        RuntimeError, match=r"INVALID_PTX.*\nptxas fatal : Unsupported .version 8.7$"
    ):
        T.kernel(add)(x, x, x.copy())


def test_numpy_arrays_of_any_layout_are_copied_in_and_out(gpu):
    x, out = np.arange(80, dtype=np.float32), np.full((40, 3), -1, np.float32)
    x.flags.writeable = False
    T.kernel(add)(x[::2], x[:39:-1].astype(">f4"), out[:, 1])
    assert out.tolist() == [[-1, 79 + i, -1] for i in range(40)]


def test_numpy_arrays_overlap_on_the_gpu_as_they_do_here(gpu):
    @T.kernel
    def f(words, octets):
        for _ in T.thread_binding(1, "threadIdx.x"):
            words[0] = 0x01020304
            words[1] = octets[3]

    memory = np.zeros(3, np.int32)
    f(memory[1:], memory.view(np.uint8)[1:])
    assert memory.tolist() == [0, 0x01020304, 4]


def test_empty_arrays_launch_nothing(gpu):
    T.kernel(add)(*[empty := np.zeros(0)] * 3)
    with pytest.raises(IndexError, match="whose extent is 0"):
        T.kernel(add)(empty, empty, np.zeros(1))


def test_tensors_on_the_gpu_mix_with_numpy_arrays(gpu):
    x, out = np.arange(50), Tensor(np.zeros(50, np.int64))
    T.kernel(add)(Tensor(x), 100 * x, out)
    np.testing.assert_array_equal(out.numpy(), 101 * x)


def test_views_on_the_gpu_that_are_not_contiguous(gpu):
    whole, kernel = Tensor(np.arange(12).reshape(4, 3)), T.kernel(add)
    kernel(*(whole.view(lambda x, j=j: x[:, j]) for j in (0, 2, 2)))
    assert whole.numpy().tolist() == [[0, 1, 2], [3, 4, 8], [6, 7, 14], [9, 10, 20]]
    row, column = whole.view(lambda x: x[1]), whole.view(lambda x: x[:3, 1])
    with pytest.raises(ValueError, match="a copy would hide the overlap"):
        kernel(row, row, column)


def test_vectors_and_bools_reach_a_kernel(gpu):
    f = gpu("""
        func.func @f(%x: memref<3xf16>, %c: vector<3xi1>, %a: vector<3xf16>, %b: vector<3xf16>) {
          %c0 = tir.constant 0 : index
          %c1 = tir.constant 1 : index
          tir.for "threadIdx.x" %t = %c0 to %c1 {
            %chosen = tir.select %c, %a, %b : vector<3xf16>
            vector.store %chosen, %x[%t] : memref<3xf16>, vector<3xf16>
          }
          func.return
        }""")["f"]
    f(x := np.zeros(3, np.float16), [True, False, True], [1, 2, 3], [-4, -5, -6])
    assert x.tolist() == [1, -5, 3]


def test_a_wrong_tensor_is_named(gpu):
    x = Tensor(np.zeros(4, np.float32))
    ir = T.kernel(add).ir(x, x, x)
    with pytest.raises(TypeError, match=r"argument 2 \(y\): expected an array of float32"):
        gpu(ir)["add"](x, Tensor(np.zeros(4)), x)
    with pytest.raises(TypeError, match="takes 3 arguments, got 1"):
        gpu(ir)["add"](x)
    with pytest.raises(TypeError, match=r'argument 1 \(x\): it is on a GPU, .* target "cuda"'):
        build(ir)["add"](x, x, x)


def test_a_known_librarys_tensors_stay_on_its_stream_and_are_not_awaited(simulated, monkeypatch):
    with cuda.device(0).current():
        stream = int(cuda.call("cuStreamCreate", 0))
    current = types.SimpleNamespace(
        current_stream=lambda gpu: types.SimpleNamespace(cuda_stream=stream)
    )
    pytest.importorskip("tvm_ffi")  # As it loads, it would look into the stand-in.
    monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(cuda=current))
    kind, kernel = type("Tensor", (Tensor,), {"__module__": "torch"}), T.kernel(add)
    x, out = kind(np.arange(40)), kind(np.zeros(40, np.int64))
    kernel(x, x, out)
    simulated.calls.clear()
    kernel(out, x, out)
    assert names(simulated) == ["cuCtxPushCurrent", "cuLaunchKernel", "cuCtxPopCurrent"]
    assert x.streams[-1] == stream and not out.numpy().any()
    np.testing.assert_array_equal(out.numpy(stream), 3 * np.arange(40))


def test_a_tensor_is_exported_while_its_gpu_is_current(simulated, gpu):
    class OnTheSecond(Tensor):
        def __dlpack_device__(self):
            return ffi.CUDA, 1

        def __dlpack__(self, **options):
            assert cuda.current_ordinal() == 1
            return super().__dlpack__(**options)

    x = OnTheSecond(host := np.arange(3))
    gpu(T.kernel(add).ir(host, host, host))["add"](x, x, x)
    assert x.numpy().tolist() == [0, 2, 4]


def test_an_unknown_librarys_tensors_are_awaited(simulated):
    x = Tensor(np.arange(40))
    T.kernel(add)(x, x, x)
    assert x.streams[-1] == LEGACY
    assert names(simulated)[-2:] == ["cuStreamSynchronize", "cuCtxPopCurrent"]


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_real_tensors_on_a_stream_of_their_own(gpu, driver, library):
    if driver is not None:
        pytest.skip("it needs a real GPU")
    module = pytest.importorskip(library)
    stream = module.cuda.Stream() if library == "torch" else module.cuda.Stream(non_blocking=True)
    with module.cuda.stream(stream) if library == "torch" else stream:
        x = module.arange(1 << 24, **{"device": "cuda"} if library == "torch" else {})
        T.kernel(add)(x, x * 2, out := module.empty_like(x))
        assert (out == 3 * x).all()


def test_an_index_out_of_bounds_raises_what_the_cpu_raises(gpu):
    def gather(x, where, out):
        for t in T.thread_binding(64, "threadIdx.x"):
            value = x[where[t]]
            T.tvm_storage_sync("shared")
            out[t] = value + T.tvm_warp_shuffle(0xFFFFFFFF, value, 0, 32, 32)

    x, where, out = np.arange(10.0), np.arange(64) % 10, np.zeros(64)
    ir, where[37] = T.kernel(gather).ir(x, where, out), -5
    messages = []
    for function in (build(ir)["gather"], gpu(ir)["gather"]):
        with pytest.raises(IndexError, match="index -5 is out of bounds") as raised:
            function(x, where, out)
        messages.append(str(raised.value))
    assert messages[0] == messages[1]
    where[37] = 7
    function(x, where, out)
    np.testing.assert_array_equal(out, where + np.repeat([0, 2], 32))


def test_an_assertion_shows_its_values(gpu):
    @T.kernel
    def f(x, n):
        for t in T.thread_binding(3, "threadIdx.x"):
            assert x[t] < 2, f"100% wrong: {x[t]} and {n} in %d of {t}"

    with pytest.raises(AssertionError, match=f"100% wrong: 2.5 and {2**64 - 1} in %d of 1$"):
        f(np.float32([1, 2.5, 0]), np.uint64(2**64 - 1))


def test_a_failure_does_not_leave_the_grid_barrier_waiting(gpu):
    @T.kernel
    def f(x, where):
        for b in T.thread_binding(len(where), "blockIdx.x"):
            for _ in T.thread_binding(2, "threadIdx.x"):
                T.tvm_global_barrier_kinit()
                x[where[b]] = 1
                while x[0] == 0:
                    T.tvm_storage_sync("global")

    with pytest.raises(IndexError, match="index 9 "):
        f(np.zeros(4), np.array([1, 9, 2]))
    with pytest.raises(ValueError, match=r"py:\d+:\d+: a grid barrier needs all 100000 blocks"):
        f(np.zeros(4), np.zeros(100_000, int))


def test_the_limits_of_a_grid(gpu):
    @T.kernel
    def f(out, rows, size):
        for row in T.thread_binding(rows, "blockIdx.y"):
            first, second = T.zeros(size, "int8", "shared"), T.zeros(3, "int8", "shared")
            for t in T.thread_binding(256, "threadIdx.x"):
                if t == 0:
                    first[size - 1], second[0] = 5, 7
                    out[row] = first[0] + first[size - 1] + second[0] + second[2]

    f(out := np.zeros(1), 1, 60_001)
    assert out[0] == 12
    with pytest.raises(ValueError, match=r"blockIdx\.y may be at most 65535, got 65536"):
        f(out, 65536, 1)
    with pytest.raises(ValueError, match="negative extent -1"):
        f(out, 1, -1)
    with pytest.raises(MemoryError, match=r"a block may have \d+ bytes of shared memory"):
        f(out, 1, 2**62)


def test_a_misaligned_tile_raises_and_does_not_fault(gpu):
    type = T.fragment("accumulator", 16, 16, 16, "float32")

    @T.kernel
    def f(out, start, stride):
        for _ in T.thread_binding(32, "threadIdx.x"):
            tile = T.alloc_fragment(1, dtype=type)
            T.tvm_fill_fragment(tile, 0, 1)
            T.tvm_store_matrix_sync(tile, 0, T.address_of(out[start]), stride, "row_major")

    with pytest.raises(ValueError, match="multiple of 32 bytes, but is 4 past one"):
        f(out := np.zeros(400, np.float32), 1, 16)
    with pytest.raises(ValueError, match=r"multiple of 16 bytes .* got 17"):
        f(out, 0, 17)
    f(out, 8, 20)
    assert out.sum() == 256 and out[8 + 15 * 20 + 15] == 1


def test_a_warp_that_loses_a_lane_runs_no_matrix_op(gpu):
    type = T.fragment("accumulator", 16, 16, 16, "float32")

    @T.kernel
    def f(x, where):
        staged = T.zeros(256, "float32", "shared")
        for t in T.thread_binding(32, "threadIdx.x"):
            staged[t] = x[where[t]]
            T.tvm_storage_sync("shared")
            tile = T.alloc_fragment(1, dtype=type)
            T.tvm_load_matrix_sync(tile, 0, T.address_of(staged[0]), 16, "row_major")
            T.tvm_store_matrix_sync(tile, 0, T.address_of(x[0]), 16, "row_major")

    with pytest.raises(IndexError, match="index -1 "):
        f(x := np.arange(256, dtype=np.float32), np.arange(32) - 1)
    f(x, np.arange(32) + 1)
    assert x.tolist() == [*range(1, 33), *[0] * 224]


def test_host_code_allocates_reads_writes_and_returns_buffers_of_the_gpu(gpu):
    @T.kernel
    def f(x, rounds):
        result, on_host = T.zeros(len(x), "int64"), T.zeros(2, "int64")
        x[0] = 100
        while result[1] < rounds * x[1]:
            step = T.zeros(len(x), "int64")
            for b in T.thread_binding(len(x), "blockIdx.x"):
                step[b] += x[b]
            for b in T.thread_binding(len(x), "blockIdx.x"):
                result[b] += step[b]
            on_host[0] += 1
        return result, on_host[0] + T.atomic_add(x, 2, 1)

    result, count = f(x := np.array([1, 2, 3]), 4)
    assert (result.tolist(), count, x.tolist()) == ([400, 8, 12], 7, [100, 2, 4])


def test_memory_is_freed_in_loops_after_errors_and_with_the_module(simulated, gpu):
    def f(x, size):
        for _ in range(5):
            scratch = T.zeros(size, "int8")
            for t in T.thread_binding(2, "threadIdx.x"):
                scratch[x[t]] = 1

    def live() -> int:
        gc.collect()
        return len(simulated.heap.live)

    before, function = live(), gpu(T.kernel(f).ir(np.zeros(2, int), 1))["f"]
    function(np.array([0, 1]), 2)
    events = [name for name in names(simulated) if name in ("cuMemAllocAsync", "cuMemFreeAsync")]
    assert events[1:-1] == ["cuMemAllocAsync", "cuMemFreeAsync"] * 5
    with pytest.raises(IndexError):
        function(np.array([0, 2]), 2)
    with pytest.raises(MemoryError, match=rf"py:\d+:\d+: cannot allocate {2**40} bytes on the GPU"):
        function(np.array([0, 1]), 2**40)
    del function
    assert live() == before


def test_a_buffer_that_a_loop_carries_is_freed_on_the_next_trip(simulated, gpu):
    def f(x, steps):
        u = T.zeros(len(x), "int64")
        for _ in range(steps):
            v = T.zeros(len(x), "int64")
            for t in T.thread_binding(2, "threadIdx.x"):
                v[t] = u[1 - t] + x[t]
            u = v
        return u

    function = gpu(T.kernel(f).ir(np.zeros(2, int), 1))["f"]
    assert function(np.array([1, 10]), 21).tolist() == [111, 120]
    changes = [{"cuMemAllocAsync": 1, "cuMemFreeAsync": -1}.get(x, 0) for x in names(simulated)]
    assert np.cumsum(changes).max() <= 4  # The argument, the first buffer, and two more.


def test_a_parallel_loop_around_launches_and_calls_from_many_threads(gpu):
    @T.kernel
    def f(out, k):
        for i in T.parallel(len(out)):
            for j in T.thread_binding(i + 1, "blockIdx.x"):
                out[i, j] = k

    outs = np.zeros((6, 4, 4))
    f(outs[0], 0)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(f, outs, range(6)))
    np.testing.assert_array_equal(outs, np.arange(6)[:, None, None] * np.tri(4))


def test_a_call_back_may_call_another_module(gpu):
    inner, x = T.kernel(add), np.arange(3)
    register_func("gpu.double", lambda: inner(x, x, x), override=True)

    @T.kernel
    def f(out):
        for _ in range(2):
            T.call_packed("gpu.double")
            for t in T.thread_binding(2, "threadIdx.x"):
                out[t] += t

    f(out := np.zeros(2))
    assert (out.tolist(), x.tolist()) == ([0, 2], [0, 4, 8])


def test_a_module_pickles(gpu):
    x = np.arange(5.0)
    pickle.loads(pickle.dumps(gpu(T.kernel(add).ir(x, x, x))["add"]))(x, x, x)
    assert x.tolist() == [0, 2, 4, 6, 8]


def test_each_side_takes_its_own_rules(gpu, monkeypatch):
    from xdsl_tir.passes.rules import registry

    for target, value in (("llvm", 1), ("cuda", 2)):
        monkeypatch.setitem(registry._rules, target, dict(registry._rules[target]))
        T.register_intrin_rule(target, "side", lambda call, value=value: value)

    @T.kernel
    def side():
        return T.call_pure_intrin("int32", "side")

    @T.kernel
    def f(out):
        for _ in T.thread_binding(1, "threadIdx.x"):
            out[0] = side()
        return T.call_pure_intrin("int32", "side")

    assert (f(out := np.zeros(1)), out[0]) == (1, 2)


def test_float_atomics_keep_subnormals(gpu):
    @T.kernel
    def f(totals, x):
        for t in T.thread_binding(len(x), "blockIdx.x"):
            T.atomic_add(totals, t, x[t])

    totals = np.float32([1e-45, 2**-127, 2**-126, 2**-126 - 2**-149, -(2**-100) + 2**-124, 1])
    x = np.float32([1e-45, 0, -(2**-127), -(2**-100), 2**-100, 2])
    wanted = totals + x
    f(totals, x)
    np.testing.assert_array_equal(totals, wanted)


@pytest.mark.parametrize("offset", [0, 1])
def test_the_benchmarks_kernels_that_stream(gpu, offset):
    """With an offset, their buffers are not aligned for 128-bit accesses."""

    def run(kernel, *arguments):
        def moved(x):
            padded = np.concatenate([np.zeros(offset, x.dtype), x.ravel()])
            return Tensor(padded, lambda whole: whole[offset:].reshape(x.shape))

        given = [moved(x) if isinstance(x, np.ndarray) else x for x in arguments]
        T.kernel(kernel)(*given)
        return given[-1].numpy()[offset:].reshape(arguments[-1].shape)

    x = np.random.default_rng(0).random(cuda_kernels.SUMMED, np.float32)
    a, b, row = x[:2048], x[2048:4096], x[None, : cuda_kernels.ROW]
    np.testing.assert_array_equal(run(cuda_kernels.saxpy, np.float32(2), a, b, a), 2 * a + b)
    np.testing.assert_allclose(run(cuda_kernels.block_sums, x, x[:1]), x.sum(), rtol=1e-5)
    wanted = np.exp(row) / np.exp(row).sum()
    np.testing.assert_allclose(run(cuda_kernels.softmax, row, row), wanted, rtol=1e-5)


def test_the_benchmarks_product(gpu):
    a, b = (np.random.default_rng(0).integers(-9, 9, n) for n in [(128, 64), (64, 128)])
    c = np.zeros((128, 128), np.float32)
    T.kernel(cuda_kernels.matmul)(a.astype(np.float16), b.astype(np.float16), c)
    np.testing.assert_array_equal(c, a @ b)


def test_the_benchmark_says_that_it_needs_pytorch(gpu, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert benchmark.main() == 1
    assert "PyTorch is not installed" in capsys.readouterr().out


def test_every_call_of_the_driver_is_checked(simulated, gpu):
    x = np.arange(3)
    ir = T.kernel(add).ir(x, x, x)

    def fail() -> None:
        gpu(ir)["add"](x[:2], x, x)

    with pytest.raises(IndexError):
        fail()
    for name in sorted(
        {name for name in names(simulated) if name.startswith(("cuM", "cuL", "cuS"))}
    ):
        if name in ("cuModuleUnload", "cuMemFree"):
            continue  # No one is there to tell.
        simulated.refusing = {name: 1}
        try:
            with pytest.raises(RuntimeError, match=f"{name} failed with CUDA_ERROR_INVALID_VALUE"):
                fail()
        finally:
            simulated.refusing = {}
            simulated.forget_work()


def test_an_older_gpu_is_named(simulated, gpu):
    x = np.arange(3)
    with pytest.raises(RuntimeError, match="built for sm_120, but GPU 0 is sm_90"):
        gpu(T.kernel(add).ir(x, x, x), "cuda -arch=sm_120")["add"](x, x, x)
