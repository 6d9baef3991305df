"""Grids, blocks, buffers, barriers and reductions between threads."""

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.runtime import CompileError, interpret, register_func


@pytest.mark.parametrize("grid", [(2, 3, 2), (1, 1, 1), (2, 0, 3)])
@pytest.mark.usefixtures("shared_cache")
def test_each_thread_of_a_grid_runs_once(launcher, grid: tuple[int, ...]):
    @T.kernel
    def f(out):
        for by in T.thread_binding(out.shape[1], "blockIdx.y"):
            for bx in T.thread_binding(out.shape[2], "blockIdx.x"):
                for bz in T.thread_binding(out.shape[0], "blockIdx.z"):
                    for y in T.thread_binding(3, "threadIdx.y"):
                        for z in T.thread_binding(2, "threadIdx.z"):
                            for x in T.thread_binding(7, "threadIdx.x"):
                                block = 100 * bz + 10 * by + bx
                                out[bz, by, bx, z, y, x] += 1000 * block + 100 * z + 10 * y + x

    f(out := np.ones((*grid, 2, 3, 7), np.int64))
    digits = np.tensordot(10 ** np.arange(5, -1, -1), np.indices(out.shape), axes=1)
    np.testing.assert_array_equal(out, 1 + digits)


def test_a_launch_may_have_no_thread_loop_and_stand_in_a_loop(launcher):
    @T.kernel
    def f(out):
        for trip in range(3):
            for b in T.thread_binding(len(out) - trip, "blockIdx.x"):
                out[b] = 10 * out[b] + b + T.tvm_warp_activemask()

    f(out := np.zeros(4, np.int64))
    assert out.tolist() == [111, 222, 33, 4]


def test_each_block_has_shared_buffers_of_its_own_that_start_as_zeros(launcher):
    @T.kernel
    def f(out):
        for by in T.thread_binding(2, "blockIdx.y"):
            shared = T.zeros(70, "int64", "shared")
            for bx in T.thread_binding(3, "blockIdx.x"):
                for t in T.thread_binding(70, "threadIdx.x"):
                    shared[t] += 1000 * by + 100 * bx + t
                    T.tvm_storage_sync("shared")
                    out[by, bx, t] = shared[69 - t]

    f(out := np.zeros((2, 3, 70), np.int64))
    by, bx, t = np.indices(out.shape)
    np.testing.assert_array_equal(out, 1000 * by + 100 * bx + 69 - t)


@pytest.mark.on_cpu
def test_each_thread_keeps_its_own_buffers_across_a_barrier(launcher):
    @T.kernel
    def f(out):
        for b in T.thread_binding(2, "blockIdx.x"):
            for t in T.thread_binding(40, "threadIdx.x"):
                fixed, sized = T.zeros(4, "int64"), T.zeros(t % 3 + 1, "int64")
                fixed[t % 4] += t + 1
                sized[t % 3] += 100 * t
                T.tvm_storage_sync("shared")
                out[b, t] = T.sum(fixed) + T.sum(sized)

    f(out := np.zeros((2, 40), np.int64))
    assert out.tolist() == [[101 * t + 1 for t in range(40)]] * 2


@pytest.mark.on_cpu
def test_threads_part_in_loops_and_calls(launcher):
    @T.kernel
    def steps_to_one(n):
        if n == 1:
            return 0
        return 1 + steps_to_one(3 * n + 1 if n % 2 else n // 2)

    @T.kernel
    def f(out):
        for t in T.thread_binding(45, "threadIdx.x"):
            n, steps = t + 1, 0
            while n != 1:
                n, steps = 3 * n + 1 if n % 2 else n // 2, steps + 1
            T.tvm_storage_sync("shared")
            out[0, t], out[1, t] = steps, steps_to_one(t + 1)

    def collatz(n: int) -> int:
        return 0 if n == 1 else 1 + collatz(3 * n + 1 if n % 2 else n // 2)

    f(out := np.zeros((2, 45), np.int64))
    assert out.tolist() == [[collatz(t + 1) for t in range(45)]] * 2


@pytest.mark.parametrize(("scope", "group"), [("warp", 32), ("shared", 96), ("global", 288)])
def test_a_barrier_in_a_loop_orders_the_threads_of_its_scope(launcher, scope: str, group: int):
    """On each trip, each group of threads rotates its values by 5."""

    @T.kernel
    def f(x, trips):
        for b in T.thread_binding(len(x) // 96, "blockIdx.x"):
            for t in T.thread_binding(96, "threadIdx.x"):
                T.tvm_global_barrier_kinit()
                own = 96 * b + t
                for _ in range(trips):
                    taken = x[own - own % group + (own + 5) % group]
                    T.tvm_storage_sync(scope)
                    x[own] = taken
                    T.tvm_storage_sync(scope)

    f(x := np.arange(288), 3)
    np.testing.assert_array_equal(x, np.roll(np.arange(288).reshape(-1, group), -15, 1).ravel())


def test_a_barrier_concerns_only_its_own_warp_or_block(launcher):
    @T.kernel
    def f(out):
        for b in T.thread_binding(3, "blockIdx.x"):
            for t in T.thread_binding(64, "threadIdx.x"):
                for _ in range(t // 32 + 1):
                    T.tvm_storage_sync("warp")
                    out[b, t] += 1
                if b == 1:
                    T.tvm_storage_sync("shared")
                    out[b, t] += 10

    f(out := np.zeros((3, 64), np.int64))
    assert out.tolist() == [[t // 32 + 1 + 10 * (b == 1) for t in range(64)] for b in range(3)]


@pytest.mark.parametrize(("scope", "count"), [("warp", 48), ("shared", 32), ("global", 64)])
@pytest.mark.on_cpu
def test_a_barrier_that_some_threads_miss_is_an_error(launcher, scope: str, count: int):
    @T.kernel
    def f(count):
        for b in T.thread_binding(2, "blockIdx.x"):
            for t in T.thread_binding(64, "threadIdx.x"):
                T.tvm_global_barrier_kinit()
                if 64 * b + t < count:
                    T.tvm_storage_sync(scope)

    f(128)
    with pytest.raises(RuntimeError, match=r"test_launches\.py:\d+:21: "):
        f(count)


@pytest.mark.on_cpu
def test_two_barriers_are_not_one(launcher):
    @T.kernel
    def f(out):
        for t in T.thread_binding(64, "threadIdx.x"):
            if t < 32:
                T.tvm_storage_sync("shared")
                out[t] = 1
            else:
                T.tvm_storage_sync("shared")

    with pytest.raises(RuntimeError, match=r"test_launches\.py:\d+:17: "):
        f(np.zeros(64))


@pytest.mark.parametrize(
    ("extents", "axes"),
    [
        *(((1, 1, n), "x") for n in (1, 2, 11, 32, 33, 48, 100, 1024)),
        *(((2, 3, 7), axes) for axes in ("x", "y", "z", "xy", "xz", "yz", "zyx")),
        *(((2, 5, 16), axes) for axes in ("x", "y", "xy")),
        ((1, 3, 40), "x"),
        ((1, 40, 3), "y"),
    ],
)
@pytest.mark.sweep
def test_allreduce_over_any_axes(launcher, extents: tuple[int, int, int], axes: str):
    """It sums the odd values, and finds the greatest of all."""
    (nz, ny, nx), tags = extents, tuple(f"threadIdx.{axis}" for axis in axes)

    @T.kernel
    def f(values, sums, peaks):
        for b in T.thread_binding(2, "blockIdx.x"):
            for z in T.thread_binding(nz, "threadIdx.z"):
                for y in T.thread_binding(ny, "threadIdx.y"):
                    for x in T.thread_binding(nx, "threadIdx.x"):
                        own = values[b, z, y, x]
                        odd = own % 2 == 1
                        sums[b, z, y, x] = T.tvm_thread_allreduce(
                            lambda p, q: p + q, own, 0, tags, odd
                        )
                        peak = T.tvm_thread_allreduce(lambda p, q: T.max(p, q), own, -9999, tags)
                        peaks[b, z, y, x] = peak

    values = -1 - np.random.default_rng(0).permutation(2 * nz * ny * nx).reshape(2, *extents)
    f(values, *(out := np.zeros((2, *values.shape), np.int64)))
    along = tuple("bzyx".index(axis) for axis in axes)
    assert (out[0] == (values * (values % 2)).sum(along, keepdims=True)).all()
    assert (out[1] == values.max(along, keepdims=True)).all()


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "uint64"])
def test_allreduce_of_a_tuple_finds_the_first_greatest(launcher, dtype: str):
    @T.kernel
    def argmax(x, peaks, places):
        for t in T.thread_binding(75, "threadIdx.x"):
            peaks[t], places[t] = T.tvm_thread_allreduce(
                lambda a, i, b, j: (a, i) if a > b or (a == b and i < j) else (b, j),
                (x[t], np.int32(t)),
                (0, 75),
            )

    x = np.random.default_rng(0).permutation(75).astype(dtype)
    x[[41, 70]] = 99
    argmax(x, peaks := np.zeros_like(x), places := np.zeros(75, np.int32))
    assert (set(peaks), set(places)) == ({99}, {41})


def test_allreduce_of_vectors(launcher):
    @T.kernel
    def f(x, out):
        for t in T.thread_binding(37, "threadIdx.x"):
            total = T.tvm_thread_allreduce(lambda p, q: p + q, T.vload(x, (t, 0), 4), 0)
            T.vstore(out, (t, 0), total)

    f(x := np.arange(148, dtype=np.int16).reshape(37, 4), out := np.zeros_like(x))
    assert (out == x.sum(axis=0)).all()


def test_only_a_thread_that_makes_an_access_is_held_to_its_bounds(launcher):
    @T.kernel
    def f(x, out, count):
        for b in T.thread_binding(2, "blockIdx.x"):
            for t in T.thread_binding(32, "threadIdx.x"):
                i = 32 * b + t
                if i < count:
                    out[i] = 600 // x[i]

    arena = np.zeros(64, np.int64)
    f(x := np.arange(1, 51), arena[:50], 50)
    assert arena.tolist() == [*(600 // x), *[0] * 14]
    with pytest.raises(IndexError, match=r"py:\d+:21: index 50 is out of bounds .* extent is 50"):
        f(np.arange(1, 65), arena[:50], 51)
    assert not arena[50:].any()


def test_a_shared_buffer_is_checked_and_an_error_frees_the_threads_that_wait(launcher):
    @T.kernel
    def f(out, shift):
        for b in T.thread_binding(len(out), "blockIdx.x"):
            shared = T.zeros(64, "int64", "shared")
            for t in T.thread_binding(64, "threadIdx.x"):
                T.tvm_global_barrier_kinit()
                shared[t + shift * b] = t
                T.tvm_storage_sync("global")
                out[b, t] = shared[63 - t]

    with pytest.raises(IndexError, match=r"index 64 is out of bounds .* extent is 64"):
        f(out := np.zeros((2, 64), np.int64), 1)
    f(out, 0)
    assert out.tolist() == [list(range(63, -1, -1))] * 2


@pytest.mark.on_cpu
def test_tracing_and_packed_calls_run_once_for_each_active_thread(launcher):
    traced: list[tuple[int, int]] = []
    register_func("launches.note", lambda b, t: traced.append((b, t)), override=True)
    register_func("launches.total", lambda array: int(array.sum()), override=True)

    @T.kernel
    def f(out):
        for b in T.thread_binding(2, "blockIdx.x"):
            for t in T.thread_binding(35, "threadIdx.x"):
                own = T.zeros(2, "int64")
                own[0], own[1] = 1000 * b, t
                T.tvm_storage_sync("shared")
                if t % 3 == 0:
                    out[b, t] = T.trace([b, t], "launches.note") + T.call_packed(
                        "launches.total", own
                    )

    f(out := np.zeros((2, 35), np.int64))
    assert sorted(traced) == [(b, t) for b in range(2) for t in range(0, 35, 3)]
    assert out.tolist() == [[(1000 * b + 2 * t) * (t % 3 == 0) for t in range(35)] for b in (0, 1)]


@pytest.mark.on_cpu
def test_an_exception_of_a_packed_call_leaves_the_launch(launcher):
    error = KeyError("thread 33")

    def refuse(t: int) -> None:
        if t == 33:
            raise error

    register_func("launches.refuse", refuse, override=True)

    @T.kernel
    def f():
        for t in T.thread_binding(64, "threadIdx.x"):
            T.call_packed("launches.refuse", t)
            T.tvm_storage_sync("shared")

    with pytest.raises(KeyError) as raised:
        f()
    assert raised.value is error


TILE = T.fragment("accumulator", 16, 16, 16, "int32")


@T.kernel
def misuse(which, width):
    for t in T.thread_binding(40, "threadIdx.x"):
        tile = T.alloc_fragment(1, dtype=TILE)
        if which == 0 and t != 35:
            T.tvm_storage_sync("shared")
        elif which == 1 and t != 35:
            T.tvm_thread_allreduce(lambda p, q: p + q, t, 0)
        elif which == 2 and t != 35:
            T.tvm_warp_shuffle(0xFFFFFFFF, t, 0, 32, 32)
        elif which == 3:
            T.tvm_warp_shuffle(0xFFFFFFFE, t, 1, 32, 32)
        elif which == 4 and t < 2:
            T.tvm_warp_shuffle(3 - t, t, 1, 32, 32)
        elif which == 5:
            T.tvm_fill_fragment(tile, 0, np.int32(7))
        elif which == 6 and t < 32:
            T.tvm_fill_fragment(tile, 0, np.int32(t // 9))
        elif which == 7:
            T.tvm_warp_shuffle(0xFFFFFFFF, t, 0, width, 32)


MISUSES = [
    r"block reaches this tir.tvm_storage_sync: thread \(0, 0, 0\) .* but thread \(35, 0, 0\)",
    r"of the block reaches this tir.tvm_thread_allreduce: .* but thread \(35, 0, 0\)",
    r"of the mask reaches this tir.tvm_warp_shuffle: thread \(32, 0, 0\) .* thread \(35, 0, 0\)",
    r"thread \(0, 0, 0\) of block \(0, 0, 0\) is not in its own mask, 0xfffffffe",
    r"the masks of a shuffle differ: .* 0x00000003, but thread \(1, 0, 0\) .* 0x00000002",
    r"needs a whole warp, but that of thread \(32, 0, 0\) .* has 8 lanes",
    r"thread \(0, 0, 0\) .* and thread \(9, 0, 0\) .* pass different operands",
    r"a shuffle cannot have the width 3",
]


@pytest.mark.parametrize("which", range(len(MISUSES)))
def test_the_interpreter_names_the_line_and_the_threads_of_a_misuse(which: int):
    with pytest.raises((RuntimeError, ValueError), match=r"py:\d+:13: .*" + MISUSES[which]):
        interpret(misuse.ir(0, 0))["misuse"](which, 3)


def test_a_lambda_may_shadow_and_read_the_variables_of_a_thread(launcher):
    @T.kernel
    def f(x, out):
        for b in T.thread_binding(2, "blockIdx.x"):
            for t in T.thread_binding(32, "threadIdx.x"):
                own = x[b, t]
                of_lane = lambda lane: T.tvm_warp_shuffle(0xFFFFFFFF, own, lane, 32, 32)  # noqa: B023, E731
                out[b, t] = T.tvm_thread_allreduce(lambda a, b: a + b, own, 0) - of_lane(31 - t)

    f(x := np.arange(64).reshape(2, 32) ** 2, out := np.zeros_like(x))
    np.testing.assert_array_equal(out, x.sum(axis=1, keepdims=True) - x[:, ::-1])


def test_a_lambda_cannot_carry_a_variable_out_of_a_launch():
    @T.kernel
    def f(x):
        last = 0.0
        peek = lambda: last  # noqa: E731
        for t in T.thread_binding(32, "threadIdx.x"):
            last = x[t]
        return peek()

    with pytest.raises(CompileError, match="last is read before it is assigned"):
        f(np.zeros(32))
