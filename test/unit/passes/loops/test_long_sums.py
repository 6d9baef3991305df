"""The error of a float `tir.reduce sum` does not grow with its length, however it is compiled.

Equal terms are the worst case for a running total, since their roundings all err one way.
"""

import math

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build, interpret

TENTH = float(np.float32(0.1))
TOLERANCE = {np.float32: 5e-6, np.float64: 1e-14}


def tenths(*shape, dtype=np.float32):
    return np.full(shape, 0.1, dtype)


def assert_sums(got, count, dtype=np.float32):
    """Each of `got` is `count` tenths."""
    want = count * float(dtype(0.1))
    np.testing.assert_allclose(np.asarray(got, np.float64), want, rtol=TOLERANCE[dtype])


@T.kernel
def total(x):
    return T.sum(x)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "shape", [(4_000_037,), (1_000_003, 3), (3, 1_000_003), (150, 151, 152)], ids=str
)
def test_whole_arrays(shape, dtype):
    assert_sums(total(tenths(*shape, dtype=dtype)), math.prod(shape), dtype)


@pytest.mark.slow
def test_the_longest_sums():
    assert total(np.ones((10**7, 3), np.float32)) == pytest.approx(3e7, rel=1e-6)
    assert_sums(total(tenths(10**8)), 10**8)


def test_a_strided_view():
    assert_sums(total(tenths(2_000_000, 2)[:, 0]), 2_000_000)


@T.kernel
def filtered(x):
    return T.sum(v for v in x if v > 0)


@T.kernel
def checked(x, positions):
    return T.sum(x[i] for i in positions)


@T.kernel
def through_a_call(x):
    return T.sum(T.call_extern("float32", "fabsf", v) for v in x)


@T.kernel
def into(x, out):
    out[0] = T.sum(x)


@T.kernel
def unproved(x, n):
    return T.sum(x[i] if i * i < n * n else x[0] for i in range(n + 1))


def test_terms_with_guards_checks_and_calls():
    x = tenths(1_000_000)
    assert_sums(filtered(x), len(x))
    assert_sums(checked(x, np.arange(len(x))), len(x))
    assert_sums(through_a_call(x), len(x))
    assert_sums(unproved(x, len(x)), len(x) + 1)


def test_arguments_that_overlap():
    x = tenths(1_000_000)
    into(x, x[1:])
    assert_sums(x[1], len(x))


def _box(ranges, type="f32"):
    """A function that sums `x[k]` over the given ranges, of which k is the last."""
    counters = [f"%i{number}" for number in range(len(ranges) - 1)] + ["%k"]
    pairs = zip(counters, ranges, strict=True)
    axes = ", ".join(f"{i} = %c0 to {end}" for i, end in pairs)
    return f"""
    func.func @f(%x: memref<?x{type}>, %a: index, %b: index) -> {type} {{
      %c0 = tir.constant 0 : index
      %c3 = tir.constant 3 : index
      %c1000 = tir.constant 1000 : index
      %n = memref.dim %x, %c0 : memref<?x{type}>
      %s = tir.reduce sum ({axes}) -> {type} {{
        %v = memref.load %x[%k] : memref<?x{type}>
        tir.yield %v : {type}
      }}
      func.return %s : {type}
    }}"""


@pytest.mark.parametrize("check_bounds", [True, False])
def test_several_axes_in_one_op(check_bounds):
    f = build(_box(["%a", "%b", "%n"]), check_bounds=check_bounds)["f"]
    for a, b, n in [(10**6, 1, 3), (1, 10**5, 31), (1, 3, 10**6), (150, 151, 152), (10**6, 1, 1)]:
        assert_sums(f(tenths(n), a, b), a * b * n)


def test_axes_of_constant_length():
    assert_sums(build(_box(["%a", "%c3"]))["f"](tenths(3), 10**6, 0), 3 * 10**6)
    assert_sums(build(_box(["%c1000", "%c3", "%c1000"]))["f"](tenths(1000), 0, 0), 3 * 10**6)


@pytest.mark.parametrize("target", ["llvm", "interpreted"])
def test_each_term_is_added_once(target):
    source = _box(["%a", "%b", "%n"], "f64")
    f = (interpret(source) if target == "interpreted" else build(source))["f"]
    for a, b, n in [(2, 3, 5), (1, 1, 128), (1, 1, 129), (3, 43, 3), (130, 1, 1), (2, 2, 2100)]:
        x = np.arange(1.0, n + 1) ** 2
        assert f(x, a, b) == a * b * x.sum()
    for a, b, n in [(0, 2**62, 5), (-4, 2**62, 200), (3, 0, 200), (3, 3, 0)]:
        assert f(np.ones(n), a, b) == 0


@pytest.mark.parametrize("type", ["f16", "bf16"])
def test_narrow_floats(type):
    dtype = np.float16 if type == "f16" else pytest.importorskip("ml_dtypes").bfloat16
    x = np.full(1, 2.0**-14, dtype)
    assert build(_box(["%a", "%n"], type))["f"](x, 2**26, 0) == 2**12


@pytest.mark.parametrize("position", [0, 5000, 99_999])
def test_infinities_and_nans(position):
    x = tenths(100_000)
    for special in (math.inf, -math.inf, math.nan):
        x[position] = special
        np.testing.assert_equal([total(x), checked(x, np.arange(len(x)))], [special] * 2)
    assert total(np.full(100_000, 1e34, np.float32)) == math.inf


def test_the_interpreter():
    assert_sums(interpret(_box(["%a", "%n"]))["f"](tenths(3), 7_000, 0), 21_000)


@T.kernel
def column_sums(x, out):
    for j in range(x.shape[1]):
        out[j] = T.sum(x[i, j] for i in range(x.shape[0]))


@T.kernel
def plane_sums(x, out):
    for k in range(x.shape[2]):
        out[k] = T.sum(x[i, j, k] for i in range(x.shape[0]) for j in range(x.shape[1]))


@T.kernel
def scaled_sums(x, scales, out):
    for j in range(len(out)):
        out[j] = T.sum(v * scales[j] for v in x)


@T.kernel
def prefix_sums(x, ends, out):
    for j in range(len(out)):
        out[j] = T.sum(x[i] * T.exp(0 * x[j]) for i in range(ends[j]))


@pytest.mark.parametrize("rows", [0, 1, 128, 129, 256, 100_003])
def test_column_sums(rows):
    scales = 2.0 ** np.arange(19, dtype=np.float32)
    column_sums(tenths(rows, 19) * scales, out := np.empty(19, np.float32))
    assert_sums(out / scales, rows)
    plane_sums(tenths(rows, 3, 19) * scales, out)
    assert_sums(out / scales, 3 * rows)
    scaled_sums(tenths(rows), scales, out)
    assert_sums(out / scales, rows)


def test_sums_of_different_lengths_side_by_side():
    ends = np.arange(19) ** 4
    prefix_sums(tenths(ends.max()), ends, out := np.empty(19, np.float32))
    assert_sums(out, ends)


@T.kernel
def matmul(a, b, out):
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            out[i, j] = T.sum(a[i, k] * b[k, j] for k in range(a.shape[1]))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("depth", [255, 257, 8192, 8193, 16384, 1_000_003])
def test_a_product_with_a_long_summed_axis(depth, dtype):
    rows, columns = 2.0 ** np.arange(7, dtype=dtype), 2.0 ** np.arange(5, dtype=dtype)
    a, b = tenths(7, depth, dtype=dtype) * rows[:, None], np.ones((depth, 1), dtype) * columns
    matmul(a, b, out := np.empty((7, 5), dtype))
    assert_sums(out / np.outer(rows, columns), depth, dtype)


def test_inside_a_launch(launcher):
    @T.kernel
    def by_threads(x, out):
        for _ in T.thread_binding(1, "blockIdx.x"):
            for t in T.thread_binding(2, "threadIdx.x"):
                common = T.sum(x)
                out[t] = common + T.sum(x[i] for i in range(t, len(x)))

    by_threads(tenths(4000), out := np.empty(2, np.float32))
    assert_sums(out, np.array([8000, 7999]))
