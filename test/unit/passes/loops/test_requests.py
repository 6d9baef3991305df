"""`T.parallel` and `T.vectorized` change the speed of a loop, and not its result.

The oracle is the interpreter, which runs a requested loop in order.
"""

import inspect
import os

import numpy as np
import pytest
from granting import granted, run_backwards
from requested_loops import IN_ORDER, PARALLEL

from xdsl_tir import frontend as T
from xdsl_tir.dialects import tir
from xdsl_tir.runtime import build, interpret


def arguments_for(function, n):
    """Floats are small whole numbers, so that their sums are exact in any order."""
    rng = np.random.default_rng(n)

    def floats(*shape):
        return rng.integers(-20, 20, shape).astype(float)

    makers = {
        "x": lambda: floats(n),
        "y": lambda: floats(n),
        "m": lambda: floats(n // 3, 6),
        "out": lambda: floats(n // 3, 6),
        "square": lambda: floats(9, 9),
        "cube": lambda: floats(3, 4, 5),
        "strided": lambda: np.asfortranarray(floats(n // 3, 6)),
        "small": lambda: floats(8),
        "odd": lambda: np.where(rng.random(n) < 0.1, np.nan, floats(n)),
        "keys": lambda: rng.integers(0, 8, n),
        "counts": lambda: rng.integers(0, 8, 8),
        "perm": lambda: rng.permutation(n),
        "starts": lambda: np.sort(rng.integers(0, n, 9)),
        "two": lambda: 2,
        "three": lambda: 3,
    }
    return [makers[name]() for name in inspect.signature(function).parameters]


def outcome(module, function, n):
    """The bits of the result and of the arguments."""
    arguments = arguments_for(function, n)
    result = module[function.__name__](*arguments)
    results = result if isinstance(result, tuple) else [result]
    return [repr(np.asarray(x).tolist()) for x in (*results, *arguments)]


def ir_of(function):
    return T.kernel(function).ir(*arguments_for(function, 30))


@pytest.mark.parametrize("function", PARALLEL + IN_ORDER, ids=lambda f: f.__name__)
def test_a_loop_runs_in_parallel_just_where_the_order_does_not_matter(function):
    ir = ir_of(function)
    module = granted(ir)
    trips = run_backwards(module)
    assert outcome(interpret(module), function, 60) == outcome(interpret(ir), function, 60)
    assert (max(trips, default=0) > 1) == (function in PARALLEL)


@pytest.mark.sweep
@pytest.mark.parametrize("function", PARALLEL + IN_ORDER, ids=lambda f: f.__name__)
def test_compiled_code_gives_what_the_loop_gives_in_order(function):
    ir = ir_of(function)
    serial = ir.clone()
    for op in serial.walk():
        op.attributes.pop("tir.requested", None)
    compiled, reference = build(ir), build(serial)
    for n in (27, 1000, 5003):
        assert outcome(compiled, function, n) == outcome(reference, function, n)


def kinds_of_loops(kernel, *arguments, **options):
    module = granted(kernel.ir(*arguments), **options)
    return {op.kind.data for op in module.walk() if isinstance(op, tir.ForOp) and op.kind}


LARGE = """
import numpy as np
from xdsl_tir import frontend as T

@T.kernel
def total(x, out):
    for i in T.parallel(len(x)):
        out[0] += x[i]

@T.kernel
def count(x, counts):
    for i in T.parallel(len(x)):
        counts[x[i]] += 1

@T.kernel
def sums(x):
    s = 0.0
    for i in T.parallel(len(x)):
        s += x[i]
    return s

ones, keys = np.ones(4_000_000, np.int64), np.arange(4_000_000) % 5
total(ones, out := np.zeros(1, np.int64))
count(keys, counts := np.zeros(5, np.int64))
noise = np.random.default_rng(0).standard_normal(1_000_000).astype(np.float32)
total(noise, rough := np.zeros(1, np.float32))
print(out, counts)
print(float(sums(noise)).hex(), float(rough[0]).hex())
"""


def test_no_update_is_lost_and_no_sum_depends_on_the_number_of_threads(
    warm_python, shared_cache, tmp_path
):
    (script := tmp_path / "large.py").write_text(LARGE)
    run = f"import runpy; runpy.run_path({str(script)!r})"
    outputs = {warm_python(run, env=os.environ | {"TIR_NUM_THREADS": n}) for n in ("1", "5")}
    (output,) = outputs
    assert output.startswith("[4000000] [800000 800000 800000 800000 800000]\n")


def one_sum(m, out):
    s = m[0, 0] * 0
    for i in T.parallel(len(m)):
        for j in range(m.shape[1]):
            s += m[i, j]
    out[0] = out[1] = s


def two_sums(m, out):
    s = t = m[0, 0] * 0
    for i in T.parallel(len(m)):
        for j in range(m.shape[1]):
            s += m[i, j]
            t -= m[i, j]
    out[0], out[1] = s, -t


def sums_into_elements(m, out):
    for i in T.parallel(len(m)):
        for j in range(m.shape[1]):
            out[0] += m[i, j]
            out[1] += m[i, j]


def sums_by_key(m, out):
    for i in T.parallel(len(m)):
        for j in range(m.shape[1]):
            out[(i + j) % 2] += 2 * m[i, j]


@pytest.mark.parametrize("function", [one_sum, two_sums, sums_into_elements, sums_by_key])
@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 2e-6), (np.float64, 2e-14)])
def test_a_long_float_sum_is_accurate(function, dtype, error):
    kernel, tenths = T.kernel(function), np.full(4_000_000, 0.1, dtype)
    for rows in (4_000_000, 2000, 4):
        kernel(tenths.reshape(rows, -1), out := np.zeros(2, dtype))
        np.testing.assert_allclose(out, 4_000_000 * float(tenths[0]), rtol=error)


def test_a_sum_of_python_ints_overflows_only_if_its_total_does():
    @T.kernel
    def total(x):
        s = 0
        for i in T.parallel(len(x)):
            s += x[i]
        return s

    big, x = 2**63 - 1, np.zeros(1024, np.int64)
    x[0], x[8], x[9], x[500] = -big, big, big, -5
    assert total(x) == big - 5
    assert kinds_of_loops(total, x) == {"parallel"}
    for position in (10, 900):
        with pytest.raises(OverflowError):
            total(x + 6 * (np.arange(1024) == position))
    assert total(np.full(1000, 255, np.uint8)) == 255_000
    assert total(x[:0]) == 0


def test_vectorized_loops_keep_their_dependences_and_the_order_of_their_sums():
    @T.kernel
    def scan(x):
        for i in T.vectorized(1, len(x)):
            x[i] += x[i - 1]

    @T.kernel
    def total(x):
        s = np.float32(0)
        for i in T.vectorized(len(x)):
            s += x[i]
        return s

    @T.kernel
    def double(x, y):
        for i in T.vectorized(len(x)):
            y[i] = 2 * x[i]

    scan(x := np.ones(1000, np.int64))
    assert x[-1] == 1000
    noise = np.random.default_rng(0).standard_normal(1000).astype(np.float32)
    assert total(noise) == np.cumsum(noise)[-1]
    assert kinds_of_loops(double, x, x) == {"vectorized"}
    z = np.ones(50, np.int64)
    double(z[:-1], z[1:])
    assert z.tolist() == [2**i for i in range(50)]


def test_arguments_that_overlap_run_in_order():
    def blur(x, y):
        for i in T.parallel(1, len(x) - 1):
            y[i] = (x[i - 1] + x[i + 1]) / 2

    def add_one(w):
        for i in T.parallel(len(w)):
            for j in range(w.shape[1]):
                w[i, j] += 1

    z = np.random.default_rng(0).random(100_000)
    expected = z.tolist()
    for i in range(1, len(z) - 1):
        expected[i] = (expected[i - 1] + expected[i + 1]) / 2
    T.kernel(blur)(z, z)
    assert z.tolist() == expected

    @T.kernel
    def through_a_helper(w):
        helper(w[1:])

    helper, z = T.kernel(add_one), np.zeros(10)
    windows = np.lib.stride_tricks.sliding_window_view(z, 3, writeable=True)
    trips = run_backwards(module := granted(through_a_helper.ir(windows)))
    interpret(module)["through_a_helper"](windows)
    assert (z.tolist(), trips) == ([0, 1, 2, 3, 3, 3, 3, 3, 2, 1], [])
    interpret(module)["through_a_helper"](np.zeros((8, 6))[:, :3])
    assert trips == [7]


def test_calls_out_of_a_kernel_happen_in_order(capfd):
    @T.kernel
    def f(n):
        for i in T.parallel(n):
            print(i)

    f(200)
    assert capfd.readouterr().out.split() == list(map(str, range(200)))


def test_an_inner_loop_is_granted_where_the_outer_one_is_not():
    @T.kernel
    def f(m):
        for i in T.parallel(1, len(m)):
            for j in T.vectorized(m.shape[1]):
                m[i, j] += m[i - 1, j]

    m = np.ones((50, 40))
    assert kinds_of_loops(f, m) == {"vectorized"}
    f(m)
    assert (m[-1] == 50).all()


def test_errors_come_out_of_chunks():
    @T.kernel
    def f(x, counts, k):
        for i in T.parallel(len(x)):
            counts[k, x[i]] += 1

    x, counts = np.arange(1000) % 5, np.zeros((2, 5), np.int64)
    with pytest.raises(IndexError, match="index 5 is out of bounds for axis 1 of %counts"):
        f(x + 1, counts, 0)
    with pytest.raises(IndexError, match="index 2 is out of bounds for axis 0 of %counts"):
        f(x, counts, 2)
    f(x[:0], counts, 2)


def test_the_sanitizer_checks_stores_through_indices_from_data():
    @T.kernel
    def put(out, k, row):
        out[k, :] = row

    @T.kernel(sanitize=True)
    def scatter(x, perm, out):
        for i in T.parallel(len(x)):
            put(out, perm[i], x[i])

    x, perm = np.arange(200.0).reshape(100, 2), np.arange(100)[::-1].copy()
    scatter(x, perm, out := np.zeros((100, 2)))
    assert (out == x[::-1]).all()
    perm[70] = perm[3]
    line = inspect.getsourcelines(put.__wrapped__)[1] + 2
    with pytest.raises(RuntimeError, match=rf"test_requests.py:{line}:.* iterations 3 and 70 "):
        scatter(x, perm, out)
    x[70] = x[3]
    scatter(x, perm, out)
    with pytest.raises(IndexError):
        scatter(x, perm + 1, out)


def test_the_host_loops_of_a_gpu_program_keep_their_results(gpu):
    @T.kernel
    def f(x, y, counts):
        for t in T.thread_binding(len(x), "blockIdx.x"):
            x[t] = t % 3
        for i in T.parallel(len(x)):
            counts[x[i]] += 1
        for i in T.parallel(1, len(y)):
            y[i] = x[i - 1] + 1

    x, y, counts = np.zeros(60, np.int64), np.zeros(60, np.int64), np.zeros(3, np.int64)
    f(x, y, counts)
    assert counts.tolist() == [20] * 3
    assert y[1:].tolist() == [i % 3 + 1 for i in range(59)]
    f(x, x, counts)
    assert x.tolist() == list(range(60))


def test_a_lone_strided_argument_gets_a_copy_that_knows_its_elements_to_be_distinct():
    @T.kernel
    def add_one(w):
        for i in T.parallel(len(w)):
            for j in range(w.shape[1]):
                w[i, j] += 1

    z = np.zeros(100_002)
    windows = np.lib.stride_tricks.sliding_window_view(z, 3, writeable=True)
    assert kinds_of_loops(add_one, windows) == {"parallel"}
    assert "tir.address_of" not in str(granted(add_one.ir(windows)))
    add_one(windows)
    assert z.tolist() == [1, 2, *[3] * 99_998, 2, 1]
