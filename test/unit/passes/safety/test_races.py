"""A race that the indices of a launch show is a compile error, on every target."""

import inspect

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.dialects.diagnostics import CompileError
from xdsl_tir.runtime import build, interpret

ENGINES = {"llvm": build, "interpret": interpret, "cuda": lambda ir: build(ir, "cuda")}


def sum_into_one(x, out):
    for _ in T.thread_binding(10, "blockIdx.x"):
        for t in T.thread_binding(64, "threadIdx.x"):
            out[0] += x[t]  # races


def sum_for_each_block(x, out):
    for b in T.thread_binding(len(x) // 64, "blockIdx.x"):
        for t in T.thread_binding(64, "threadIdx.x"):
            out[b] += x[64 * b + t]  # races


def sum_across_blocks(x, out):
    for b in T.thread_binding((len(x) + 63) // 64, "blockIdx.x"):
        for t in T.thread_binding(64, "threadIdx.x"):
            if 64 * b + t >= len(x):
                continue
            out[t] += x[64 * b + t]  # races


def first_thread_of_each_block(x, out):
    for b in T.thread_binding(2, "blockIdx.y"):
        for t in T.thread_binding(64, "threadIdx.x"):
            if t == 0:
                out[0] = max(out[0], x[b])  # races


def halved_index(x, out):
    for t in T.thread_binding(64, "threadIdx.x"):
        out[t // 2] = t  # races


def forgotten_axis(x, out):
    for u in T.thread_binding(2, "threadIdx.y"):
        for t in T.thread_binding(32, "threadIdx.x"):
            out[1:][t] = x[32 * u + t]  # races


def grid_stride(x, out):
    for b in T.thread_binding(4, "blockIdx.x"):
        for t in T.thread_binding(32, "threadIdx.x"):
            for i in range(32 * b + t, len(x), 128):
                out[b] += x[i]  # races


@T.kernel
def add_to_first(out, v):
    out[0] += v  # races


def in_a_helper(x, out):
    for t in T.thread_binding(64, "threadIdx.x"):
        add_to_first(out, x[t])


def no_barrier(x, out):
    for _ in T.thread_binding(1, "blockIdx.x"):
        s = T.zeros(65, "float32", "shared")
        for t in T.thread_binding(64, "threadIdx.x"):
            s[t] = x[t]
            out[t] = s[t + 1]  # races


def barrier_of_the_warp_only(x, out):
    for _ in T.thread_binding(1, "blockIdx.x"):
        s = T.zeros(64, "float32", "shared")
        for t in T.thread_binding(64, "threadIdx.x"):
            s[t] = x[t]
            T.tvm_storage_sync("warp")
            out[t] = s[63 - t]  # races


def tree_with_no_barrier_in_its_loop(x, out):
    for _ in T.thread_binding(1, "blockIdx.x"):
        s = T.zeros(64, "float32", "shared")
        for t in T.thread_binding(64, "threadIdx.x"):
            s[t] = x[t]
            T.tvm_storage_sync("shared")
            half = 32
            while half > 0:
                if t < half:
                    s[t] += s[t + half]  # races
                half //= 2


def barrier_that_other_blocks_do_not_share(x, out):
    for b in T.thread_binding(2, "blockIdx.x"):
        for t in T.thread_binding(32, "threadIdx.x"):
            out[32 * b + t] = t
            T.tvm_storage_sync("shared")
            x[32 * b + t] = out[63 - 32 * b - t]  # races


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (sum_into_one, "several threads update one element of out; use T.atomic_add"),
        (sum_for_each_block, "use T.atomic_add"),
        (sum_across_blocks, "threads of different blocks update one element of out"),
        (first_thread_of_each_block, "threads of different blocks update"),
        (halved_index, "several threads store different values to one element of out"),
        (forgotten_axis, "store different values"),
        (grid_stride, "use T.atomic_add"),
        (in_a_helper, "use T.atomic_add"),
        (no_barrier, 'put T.tvm_storage_sync("shared") between'),
        (barrier_of_the_warp_only, 'T.tvm_storage_sync("shared")'),
        (tree_with_no_barrier_in_its_loop, "this reads an element of s that another thread"),
        (barrier_that_other_blocks_do_not_share, 'T.tvm_storage_sync("global")'),
    ],
    ids=lambda x: getattr(x, "__name__", ""),
)
def test_a_race_is_refused_at_its_line(function, advice, engine):
    ir = T.kernel(function).ir(np.zeros(640, np.float32), np.zeros(640, np.float32))
    with pytest.raises(CompileError) as caught:
        ENGINES[engine](ir)
    (diagnostic,) = caught.value.diagnostics
    assert advice in diagnostic.message
    lines = inspect.getsource(inspect.getmodule(function)).splitlines()
    assert lines[diagnostic.where.line - 1].endswith("# races")


def one_thread(x, out):
    for _ in T.thread_binding(1, "blockIdx.x"):
        for t in T.thread_binding(1, "threadIdx.x"):
            out[0] += x[t] + 1


def guarded(x, out):
    for b in T.thread_binding(2, "blockIdx.x"):
        for t in T.thread_binding(64, "threadIdx.x"):
            if t == 63 and b > 0:
                out[0] += 1


def guarded_by_data(x, out):
    for t in T.thread_binding(64, "threadIdx.x"):
        if x[t] == 1:
            out[0] += x[t]


def indexed_by_data(x, out):
    for t in T.thread_binding(64, "threadIdx.x"):
        out[int(x[t])] += t == 1


def the_same_value(x, out):
    for _ in T.thread_binding(3, "blockIdx.x"):
        for t in T.thread_binding(64, "threadIdx.x"):
            out[0] = x[1] * (t // 64 + 1)
            out[1 + t] = out[0] - 1


def the_result_of_an_allreduce(x, out):
    for t in T.thread_binding(64, "threadIdx.x"):
        out[0] = T.tvm_thread_allreduce(lambda a, b: T.max(a, b), x[t], 0) / 63


def taking_turns(x, out):
    for t in T.thread_binding(64, "threadIdx.x"):
        for turn in range(64):
            if t == turn:
                out[0] += 1 / 64
            T.tvm_storage_sync("shared")


def short_rows(x, out):
    for b in T.thread_binding(2, "blockIdx.x"):
        for t in T.thread_binding(32, "threadIdx.x"):
            if t < len(x) // 32:
                out[2 * b + t] += x[2 * b + t] == 0


def few_channels(x, out):
    for t in T.thread_binding(8, "threadIdx.x"):
        for c in range(len(x) // 32):
            out[2 * t + c] += x[2 * t + c] == 0


def a_buffer_for_each_thread(x, out):
    for t in T.thread_binding(64, "threadIdx.x"):
        own = T.zeros(1, "float32")
        own[0] += x[t] == 1
        T.atomic_add(out, 0, own[0])


@pytest.mark.parametrize(
    "function",
    [
        one_thread,
        guarded,
        guarded_by_data,
        the_same_value,
        the_result_of_an_allreduce,
        taking_turns,
        short_rows,
        few_channels,
        a_buffer_for_each_thread,
        indexed_by_data,
    ],
    ids=lambda f: f.__name__,
)
def test_a_launch_without_a_race_runs(function):
    x, out = np.arange(64, dtype=np.float32), np.zeros(65, np.float32)
    interpret(T.kernel(function).ir(x, out))[function.__name__](x, out)
    assert out.sum() == 1


def test_a_helper_is_judged_by_the_extent_that_it_is_given():
    @T.kernel
    def add(x, out, blocks):
        for b in T.thread_binding(blocks, "blockIdx.x"):
            out[0] += x[b]

    @T.kernel
    def one(x, out):
        add(x, out, 1)

    @T.kernel
    def two(x, out):
        add(x, out, 2)

    one(x := np.ones(2), out := np.zeros(1))
    assert out[0] == 1
    with pytest.raises(CompileError, match="atomic_add"):
        two(x, out)
