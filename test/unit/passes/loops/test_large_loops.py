"""Loops that span several blocks or strips, which the interpreter is too slow to reach."""

import numpy as np
import pytest
from fuzz.engines import TARGETS

from benchmarks.cases import kernel_path
from xdsl_tir import frontend as T
from xdsl_tir.dialects.parsing import make_context
from xdsl_tir.passes.cpu.contractions import TileContractions
from xdsl_tir.passes.cpu.vectorize import VectorizeLoops
from xdsl_tir.passes.loops.fills import SkipClearing
from xdsl_tir.passes.loops.narrowing import NarrowSums
from xdsl_tir.passes.safety.disjoint import SpecializeDisjoint
from xdsl_tir.passes.utils.marks import UNINITIALIZED
from xdsl_tir.runtime import build, interpret

# Each of the rows, the columns and k fills several blocks in turn, and then all do.
SHAPES = [(1201, 37, 19), (13, 1601, 21), (11, 35, 4501), (541, 523, 1031)]


def whole_numbers(dtype, *shape, low=-3, high=3):
    return np.random.default_rng(shape).integers(low, high, shape, endpoint=True).astype(dtype)


def times(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


@T.kernel
def dense(a, b, bias, c):
    for i in range(c.shape[0]):
        for j in range(c.shape[1]):
            c[i, j] = max(T.sum(a[i, k] * b[k, j] for k in range(a.shape[1])) + bias[j], 0)


@T.kernel
def subtract_transposed(a, b, c):
    for k in range(a.shape[0]):
        for j in T.parallel(c.shape[1]):
            for i in range(c.shape[0]):
                c[i, j] -= a[k, i] * b[j, k]


@T.kernel
def carried(a, b, c):
    for i in T.parallel(c.shape[0]):
        for j in range(c.shape[1]):
            total = c[i, j]
            for k in range(a.shape[1]):
                total += a[i, k] * b[k, j]
            c[i, j] = total


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32])
def test_products(dtype):
    for m, n, k in SHAPES:
        a, b, bias = whole_numbers(dtype, m, k), whole_numbers(dtype, k, n), whole_numbers(dtype, n)
        c = np.ones((m, n), dtype)
        dense(a, b, bias, c)
        assert np.array_equal(c, start := np.maximum(times(a, b) + bias, 0))
        subtract_transposed(a.T.copy(), b.T.copy(), c)
        assert np.array_equal(c, start - times(a, b))
        carried(a, b, c)
        assert np.array_equal(c, start)


@pytest.mark.parametrize("target", TARGETS)
def test_terms_are_added_in_order(target):
    rng = np.random.default_rng(0)
    a, b = rng.random((13, 1301), np.float32), rng.random((1301, 37), np.float32)
    got, wanted = np.zeros((2, 13, 37), np.float32)
    build(carried.ir(a, b, got), target, fuse_fma=False)["carried"](a, b, got)
    for column, row in zip(a.T, b, strict=True):
        wanted += np.outer(column, row)
    assert np.array_equal(got, wanted)


@T.kernel
def quantised(a, b, c):
    for i in range(c.shape[0]):
        for j in range(c.shape[1]):
            total = T.sum(np.int32(a[i, k]) * np.int32(b[k, j]) for k in range(a.shape[1]))
            c[i, j] = np.int32(total)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [(128, 32, "i8"), (256, 16, "ui8"), (512, 32, "ui8"), (512, 32, "i16")], ids=str
)
def test_bytes_tiled_for_other_cpus(options):
    module = quantised.ir(*np.zeros((2, 1, 1), np.int8), np.zeros((1, 1), np.int32)).clone()
    for step in (SpecializeDisjoint(), NarrowSums(), TileContractions(*options)):
        step.apply(make_context(), module)
    assert any(op.name == "tir.dot_add" for op in module.walk())
    function = build(module)["quantised"]
    for m, n, k in SHAPES[:3]:
        a, b = (whole_numbers(np.int8, *shape, low=-128, high=127) for shape in ((m, k), (k, n)))
        function(a, b, c := np.ones((m, n), np.int32))
        assert np.array_equal(c, times(a, b))


@pytest.mark.parametrize(
    ("target", "instruction"),
    [
        ("llvm -mtriple=x86_64-linux-gnu -mcpu=znver4", "vpdpbusd"),
        ("llvm -mtriple=x86_64-linux-gnu -mcpu=alderlake", "vpdpbusd"),
        ("llvm -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3", "pmaddwd"),
        ("llvm -mtriple=aarch64-linux-gnu -mcpu=neoverse-n1", "sdot"),
    ],
)
def test_bytes_use_dot_products(target, instruction):
    assert instruction in build(kernel_path("matmul_i8", dynamic=True), target).source("asm")


@T.kernel
def convolve(x, w, out):
    for f, i, j in np.ndindex(out.shape):
        out[f, i, j] = T.sum(
            w[f, c, a, b] * x[c, i + a, j + b]
            for c in range(w.shape[1])
            for a in range(w.shape[2])
            for b in range(w.shape[3])
        )


def test_blocks_that_end_inside_a_row_of_a_convolution():
    x, w = whole_numbers(np.float32, 47, 31, 43), whole_numbers(np.float32, 7, 47, 3, 5)
    convolve(x, w, out := np.ones((7, 29, 39), np.float32))
    windows = np.lib.stride_tricks.sliding_window_view(x, (3, 5), axis=(1, 2))
    assert np.array_equal(out, np.einsum("fcab,cijab->fij", w, windows))


@T.kernel
def running_sums(x, rows, columns):
    for i in range(x.shape[0]):
        for j in range(x.shape[1]):
            rows[i] += x[i, j]
    for j in range(x.shape[1]):
        for i in range(x.shape[0]):
            columns[j] += x[i, j]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_float_sums_keep_their_order_across_strips(dtype):
    x = np.random.default_rng(0).standard_normal((53, 2311)).astype(dtype)
    running_sums(x, rows := np.zeros(53, dtype), columns := np.zeros(2311, dtype))
    assert np.array_equal(rows, x.cumsum(axis=1)[:, -1])
    assert np.array_equal(columns, x.cumsum(axis=0)[-1])


@pytest.mark.parametrize("size", [1, 15, 16, 131, 300])
@pytest.mark.usefixtures("shared_cache")
def test_a_load_of_every_other_element_stays_inside_its_buffer(size):
    """The interpreter checks each lane that the widened loop loads."""

    @T.kernel
    def f(x, out):
        for i in range(len(out)):
            if i != 7:
                out[i] = x[2 * i] - x[2 * i + 2]

    x, out = np.arange(2 * size + 1, dtype=np.float32) ** 2, np.zeros(size, np.float32)
    wanted, module = np.where(np.arange(size) == 7, 0, x[:-1:2] - x[2::2]), f.ir(x, out)
    for step in (SpecializeDisjoint(), VectorizeLoops()):
        step.apply(make_context(), module)
    assert any(op.name == "tir.permute" for op in module.walk())
    widened = list(module.ops)[-1]
    widened.sym_visibility = None
    for function in (f, interpret(module)[widened.sym_name.data]):
        function(x, out := np.zeros_like(out))
        np.testing.assert_array_equal(out, wanted)


def test_only_a_buffer_that_is_filled_before_it_is_read_goes_uncleared():
    @T.kernel
    def f(x, out):
        whole, part, early = T.zeros(6, "float64"), T.zeros(6, "float64"), T.zeros(6, "float64")
        first = early[3]
        for i in range(6):
            whole[i] = T.exp(T.sin(x[i]))
        for i in range(5):
            part[i] = T.exp(T.cos(x[i]))
        for i in range(6):
            early[i] = T.exp(T.tanh(x[i]))
        for i in range(6):
            for j in range(len(out)):
                out[j] += whole[i] + part[i] + early[i] + first

    module = f.ir(x := np.zeros(6), out := np.zeros(1))
    SkipClearing().apply(make_context(), module)
    assert [op.results[0].name_hint for op in module.walk() if UNINITIALIZED in op.attributes] == [
        "whole"
    ]
    f(x, out)
    np.testing.assert_allclose(out, 12 + 5 * np.e)
