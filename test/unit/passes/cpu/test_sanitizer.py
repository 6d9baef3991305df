"""A planted bug for each kind of report, and correct kernels that come close to one."""

import pickle
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from fuzz.check import reference
from fuzz.generator import generate_launch
from fuzz.outcome import call, difference
from fuzz.program import MAIN

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build

checked = T.kernel(sanitize=True)

ALL, LOW_HALF = 0xFFFFFFFF, 0xFFFF
A = T.fragment("matrix_a", 16, 16, 16, "float16", "row_major")
C = T.fragment("accumulator", 16, 16, 16, "float32")
EXAMPLES = sorted((Path(__file__).parents[4] / "examples/gpu").glob("*.py"))
LINES = Path(__file__).read_text(encoding="utf-8").splitlines()


def report(kernel, *arguments) -> str:
    """The message, with the source line in place of each position."""
    with pytest.raises(RuntimeError) as caught:
        kernel(*arguments)
    position = r"\S*test_sanitizer\.py:(\d+):\d+"
    return re.sub(position, lambda m: f"`{LINES[int(m[1]) - 1].strip()}`", str(caught.value))


@checked
def rotate(out, distance, scope):
    for b in T.thread_binding(2, "blockIdx.x"):
        s = T.zeros(64, "int64", "shared")
        for t in T.thread_binding(64, "threadIdx.x"):
            s[t] = t + 1
            if scope == 1:
                T.tvm_storage_sync("warp")
            if scope == 2:
                T.tvm_storage_sync("shared")
            out[b, t] = s[t ^ distance]


def test_a_race_between_lanes_of_a_warp():
    assert report(rotate, np.zeros((2, 64), np.int64), 1, 0) == (
        "`out[b, t] = s[t ^ distance]`: data race: thread 0 of block 0 reads element 1 of %s, "
        "with no barrier since thread 1 of block 0 writes it at `s[t] = t + 1`"
    )


@pytest.mark.parametrize(("distance", "scope"), [(0, 0), (31, 1), (63, 2)])
def test_a_barrier_orders_the_threads_of_its_scope(distance: int, scope: int):
    rotate(out := np.zeros((2, 64), np.int64), distance, scope)
    assert out.tolist() == [[(t ^ distance) + 1 for t in range(64)]] * 2


def test_a_warp_barrier_does_not_order_two_warps():
    @checked
    def f(out):
        s = T.zeros(64, "int64", "shared")
        for t in T.thread_binding(64, "threadIdx.x"):
            s[t] = t + 1
            T.tvm_storage_sync("warp")
            out[t] = s[t % 32]

    assert "thread 32 of block 0 reads element 0 of %s" in report(f, np.zeros(64, np.int64))


def test_a_write_races_with_a_read_that_its_own_thread_has_repeated():
    @checked
    def f(x, out):
        for t in T.thread_binding(32, "threadIdx.x"):
            out[t] = x[0]
            if t == 0:
                x[0] += 1

    message = report(f, np.zeros(1), np.zeros(32))
    assert message.startswith("`x[0] += 1`: data race: thread 0 of block 0 writes element 0")
    assert message.endswith("thread 1 of block 0 reads it at `out[t] = x[0]`")


def test_scratch_that_a_loop_uses_again_needs_a_second_barrier():
    @checked
    def f(out):
        s = T.zeros(64, "int64", "shared")
        for t in T.thread_binding(64, "threadIdx.x"):
            for trip in range(2):
                s[t] = t + trip + 1
                T.tvm_storage_sync("shared")
                out[t] += s[63 - t]

    assert "thread 0 of block 0 writes element 0 of %s, with no barrier since thread 63" in report(
        f, np.zeros(64, np.int64)
    )


@pytest.mark.parametrize("group", [2, 32])
def test_lanes_may_store_to_one_element_only_if_they_agree(group: int):
    @checked
    def f(out, step):
        for t in T.thread_binding(32, "threadIdx.x"):
            out[t // group] = 7 + step * t

    f(out := np.zeros(32 // group, np.int64), 0)
    assert (out == 7).all()
    assert "thread 1 of block 0 writes element 0 of %out" in report(f, out, 1)


@checked
def read_block_1(x, out, meet):
    for b in T.thread_binding(3, "blockIdx.x"):
        s = T.zeros(40, "int64", "shared")
        for t in T.thread_binding(40, "threadIdx.x"):
            T.tvm_global_barrier_kinit()
            s[t] = x[b, t] = 100 * b + t
            T.tvm_storage_sync("shared")
            if meet:
                T.tvm_storage_sync("global")
            out[b, t] = x[1, t] + s[39 - t]


def test_only_a_grid_barrier_orders_two_blocks():
    x, out = np.zeros((2, 3, 40), np.int64)
    read_block_1(x, out, True)
    assert out.tolist() == [[139 + 100 * b] * 40 for b in range(3)]
    message = report(read_block_1, x, out, False)
    assert "thread 0 of block 0 reads element 40 of %x" in message
    assert "since thread 0 of block 1 writes it" in message


def test_arguments_that_overlap_race():
    @checked
    def shift(x, y):
        for b in T.thread_binding(len(x), "blockIdx.x"):
            y[b] = x[b] + 1

    a = np.zeros(9)
    shift(a, a)
    shift(a[:4], a[4:8])
    assert "block 1 reads element 1 of %x, with no barrier since thread 0 of block 0" in report(
        shift, a[:-1], a[1:]
    )


def test_atomics_race_only_with_plain_accesses():
    @checked
    def f(counts, peek):
        for b in T.thread_binding(2, "blockIdx.x"):
            for t in T.thread_binding(48, "threadIdx.x"):
                T.atomic_add(counts, t % 3, 1)
                if peek and b == 1 and t == 47:
                    counts[3] = counts[2]

    f(counts := np.zeros(4, np.int32), False)
    assert counts.tolist() == [32, 32, 32, 0]
    assert "atomically updates it at `T.atomic_add(" in report(f, counts, True)


def test_shared_memory_starts_undefined_in_each_block():
    @checked
    def f(out):
        for b in T.thread_binding(2, "blockIdx.x"):
            s = T.zeros(64, "int64", "shared")
            for t in T.thread_binding(64, "threadIdx.x"):
                if t < 64 - 4 * b:
                    s[t] = t
                T.tvm_storage_sync("shared")
                out[b, t] = s[t]

    assert report(f, np.zeros((2, 64), np.int64)) == (
        "`out[b, t] = s[t]`: uninitialised memory: thread 60 of block 1 reads element 60 of %s, "
        "which nothing has written"
    )


def test_a_barrier_that_not_every_thread_reaches():
    @checked
    def f(out):
        for b in T.thread_binding(2, "blockIdx.x"):
            for t in T.thread_binding(64, "threadIdx.x"):
                if t < 64 - 16 * b:
                    T.tvm_storage_sync("shared")
                out[b, t] = t

    assert report(f, np.zeros((2, 64))) == (
        '`T.tvm_storage_sync("shared")`: '
        "thread 48 of block 1 does not reach this barrier, at which thread 0 waits"
    )


@checked
def half_sum(x, out, start, writers):
    for t in T.thread_binding(32, "threadIdx.x"):
        if t < 16:
            held = T.zeros(1, "float64")
            held[0], distance = x[t], start
            while distance > 0:
                held[0] += T.tvm_warp_shuffle_down(LOW_HALF, held[0], distance, 32, 32)
                distance //= 2
            if t < writers:
                out[t] = held[0]


def test_a_value_from_outside_the_mask_is_a_mistake_only_where_it_is_used():
    x, out = np.arange(32.0), np.zeros(32)
    half_sum(x, out, 8, 1)
    assert out[0] == 120
    assert report(half_sum, x, out, 8, 2) == (
        "`out[t] = held[0]`: thread 1 of block 0 uses a value that thread 8 shuffled at "
        "`held[0] += T.tvm_warp_shuffle_down(LOW_HALF, held[0], distance, 32, 32)` "
        "from thread 16, which was outside the mask or not running"
    )


def test_a_function_of_the_c_library_passes_such_a_value_on():
    @checked
    def norm(x, out, writers):
        for t in T.thread_binding(16, "threadIdx.x"):
            length = x[t]
            for distance in (8, 4, 2, 1):
                other = T.tvm_warp_shuffle_down(LOW_HALF, length, distance, 32, 32)
                length = np.hypot(length, other)
            if t < writers:
                out[t] = length

    norm(x := np.arange(16.0), out := np.zeros(16), 1)
    assert out[0] == pytest.approx(np.linalg.norm(x))
    assert report(norm, x, out, 2).startswith("`out[t] = length`: thread 1 of block 0 uses a value")


def test_a_lane_that_a_partial_warp_lacks_is_outside_every_mask():
    @checked
    def f(x, out, guarded):
        for t in T.thread_binding(20, "threadIdx.x"):
            best = x[t]
            for step in range(5):
                other = T.tvm_warp_shuffle_down(ALL, best, 1 << step, 32, 32)
                if (other > best) & ((t + (1 << step) < 20) | (not guarded)):
                    best = other
            out[t] = best

    f(x := np.random.default_rng(0).random(20), out := np.zeros(20), True)
    np.testing.assert_array_equal(out, np.maximum.accumulate(x[::-1])[::-1])
    assert "which was outside the mask or not running" in report(f, x, out, False)


def test_a_thread_must_be_in_its_own_mask():
    @checked
    def f(out):
        for t in T.thread_binding(32, "threadIdx.x"):
            out[t] = T.tvm_warp_shuffle(LOW_HALF, t, 0, 32, 32)

    assert "thread 16 of block 0 is not in the mask 65535" in report(f, np.zeros(32, np.int64))


@pytest.mark.parametrize(
    ("lanes", "offset", "slope", "stride", "mistake"),
    [
        (20, 0, 0, 16, "in a partial warp, without lane 20"),
        (32, 8, 0, 16, "on a pointer 16 bytes into its buffer; it must be aligned to 32"),
        (32, 0, 0, 20, "with the stride 20; it must be 16 or a multiple of 8"),
        (32, 0, 16, 16, "with other operands than thread 0 of its warp"),
    ],
)
def test_a_matrix_op_that_hardware_would_reject(lanes, offset, slope, stride, mistake):
    a = np.zeros(2048, np.float16)
    load_a_tile(a, 32, 16, 0, 24)
    message = report(load_a_tile, a, lanes, offset, slope, stride)
    assert message.startswith("`T.tvm_load_matrix_sync(") and message.endswith(mistake)


@checked
def load_a_tile(a, lanes, offset, slope, stride):
    for t in T.thread_binding(32, "threadIdx.x"):
        tile, start = T.alloc_fragment(1, dtype=A), offset + slope * t
        if t < lanes:
            T.tvm_load_matrix_sync(tile, 0, T.address_of(a[start]), stride, "row_major")


def test_two_warps_race_to_store_one_tile():
    @checked
    def f(c, apart):
        for t in T.thread_binding(64, "threadIdx.x"):
            tile = T.alloc_fragment(1, dtype=C)
            T.tvm_fill_fragment(tile, 0, 1)
            T.tvm_store_matrix_sync(tile, 0, T.address_of(c[0, t // 32 * apart]), 32, "row_major")

    f(c := np.zeros((16, 32), np.float32), 16)
    assert (c == 1).all()
    assert "thread 32 of block 0 writes element 8 of %c" in report(f, c, 8)


def test_inputs_may_be_read_only_and_a_pickle_keeps_the_option():
    @T.kernel
    def f(x, out):
        for t in T.thread_binding(32, "threadIdx.x"):
            out[t % len(out)] = x[t]

    x = np.arange(32.0)
    x.flags.writeable = False
    module = pickle.loads(pickle.dumps(build(f.ir(x, np.zeros(32)), sanitize=True)))
    module["f"](x, np.zeros(32))
    assert "data race" in report(module["f"], x, np.zeros(31))


@pytest.mark.parametrize("script", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.sweep
def test_the_examples_are_clean(script: Path, monkeypatch):
    sanitized = lambda ir, **_: build(ir, sanitize=True)  # noqa: E731
    monkeypatch.setattr("xdsl_tir.frontend.kernels.kernel.build", sanitized)
    runpy.run_path(str(script), run_name="__main__")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(205, 300, 16))
def test_the_fuzzers_launches_are_clean_and_keep_their_meaning(seed: int):
    program = generate_launch(seed)
    main = build(program.module, fuse_fma=program.fuse_fma, sanitize=True)[MAIN]
    for inputs, wanted in zip(program.calls, reference(program), strict=True):
        assert not difference(program, call(main, inputs), wanted)
