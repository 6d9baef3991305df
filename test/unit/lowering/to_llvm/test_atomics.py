"""`memref.atomic_rmw` of every kind and type, alone and between threads."""

import itertools

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.dialects.literals import numpy_dtype
from xdsl_tir.dialects.scalars import SCALARS, Scalar
from xdsl_tir.dialects.upstream.memref import ATOMIC_KINDS
from xdsl_tir.runtime import CompileError


def viewed_as(sign: str, choose: np.ufunc):
    return lambda a, b: choose(*(x.view(f"{sign}{x.itemsize}") for x in (a, b))).view(a.dtype)


ON_INTS = {
    "addi": np.add,
    "andi": np.bitwise_and,
    "assign": lambda old, x: x,
    "maxs": viewed_as("i", np.maximum),
    "maxu": viewed_as("u", np.maximum),
    "mins": viewed_as("i", np.minimum),
    "minu": viewed_as("u", np.minimum),
    "muli": np.multiply,
    "ori": np.bitwise_or,
    "xori": np.bitwise_xor,
}
ON_FLOATS = {
    "addf": np.add,
    "assign": lambda old, x: x,
    "maximumf": np.maximum,
    "maxnumf": np.fmax,
    "minimumf": np.minimum,
    "minnumf": np.fmin,
    "mulf": np.multiply,
}


def test_every_kind_is_tested():
    assert {*ON_INTS, *ON_FLOATS} == set(ATOMIC_KINDS)


@pytest.mark.parametrize("loop", ["", '"threadIdx.x"'], ids=["serial", "launch"])
@pytest.mark.parametrize("scalar", [x for x in SCALARS if not x.is_bool], ids=str)
@pytest.mark.sweep
def test_every_kind_updates_the_element_and_gives_its_old_value(
    launcher, scalar: Scalar, loop: str
):
    kinds, rows = ON_FLOATS if scalar.is_float else ON_INTS, f"memref<?x25x{scalar}>"
    updates = "\n".join(
        f"""%k{k} = tir.constant {k} : index
        %old{k} = memref.atomic_rmw {kind} %x, %m[%k{k}, %i] : ({scalar}, {rows}) -> {scalar}
        memref.store %old{k}, %olds[%k{k}, %i] : {rows}"""
        for k, kind in enumerate(kinds)
    )
    text = f"""
    func.func @main(%m: {rows}, %xs: memref<25x{scalar}>, %olds: {rows}) {{
      %c0 = tir.constant 0 : index
      %c25 = tir.constant 25 : index
      tir.for {loop} %i = %c0 to %c25 {{
        %x = memref.load %xs[%i] : memref<25x{scalar}>
        {updates}
      }}
      func.return
    }}"""
    top = 2 ** (scalar.bits - 1)
    numbers = [1.5, -2.25, 7, np.inf, np.nan] if scalar.is_float else [0, 5, -3, top - 1, -top]
    old, xs = np.array(list(itertools.product(numbers, numbers))).T.astype(numpy_dtype(scalar), "C")
    m = np.tile(old, (len(kinds), 1))
    launcher(text)["main"](m, xs, olds := np.zeros_like(m))
    exact = np.float64 if scalar.is_float else m.dtype
    for k, (kind, update) in enumerate(kinds.items()):
        with np.errstate(invalid="ignore"):
            wanted = update(old.astype(exact), xs.astype(exact))
        np.testing.assert_array_equal(m[k].astype(exact), wanted, kind)
        np.testing.assert_array_equal(olds[k].astype(exact), old.astype(exact), kind)


def test_a_histogram_in_shared_and_global_memory_loses_no_update(launcher):
    @T.kernel
    def histogram(x, counts):
        for b in T.thread_binding(len(x), "blockIdx.x"):
            of_block = T.zeros(7, "int32", "shared")
            for t in T.thread_binding(50, "threadIdx.x"):
                if t < 7:
                    of_block[t] = 0
                T.tvm_storage_sync("shared")
                T.atomic_add(of_block, x[b, t], 1)
                T.tvm_storage_sync("shared")
                if t < 7:
                    T.atomic_add(counts, t, of_block[t])

    histogram(
        x := np.random.default_rng(0).integers(0, 7, (40, 50)), counts := np.zeros(7, np.int32)
    )
    np.testing.assert_array_equal(counts, np.bincount(x.ravel()))


def test_each_thread_and_each_parallel_iteration_draws_another_ticket(launcher):
    @T.kernel
    def f(counter, tickets):
        for b in T.thread_binding(8, "blockIdx.x"):
            for t in T.thread_binding(45, "threadIdx.x"):
                tickets[45 * b + t] = T.atomic_add(counter, 0, 1)
        for i in T.parallel(360, len(tickets)):
            tickets[i] = T.atomic_add(counter, 0, 1)

    f(counter := np.zeros(1, np.int64), tickets := np.zeros(5000, np.int64))
    assert (counter[0], sorted(tickets)) == (5000, list(range(5000)))


@pytest.mark.parametrize("dtype", ["int32", "uint32", "float32"])
def test_the_front_end_picks_the_kind_by_dtype(launcher, dtype: str):
    @T.kernel
    def f(m, x):
        T.atomic_add(m, (0, 0), x)
        T.atomic_mul(m, (0, 1), x)
        T.atomic_max(m[1], 0, x)
        T.atomic_min(m[:, 1], 1, x)
        return T.atomic_exchange(m, (2, 0), x)

    m, x = np.full((3, 2), 6, dtype), np.array([-3]).astype(dtype)
    assert f(m, x[0]) == 6
    wanted = [6 + x, 6 * x, np.maximum(6, x), np.minimum(6, x), x, [6]]
    np.testing.assert_array_equal(m.reshape(6, 1), wanted)


def test_bitwise_atomics_take_only_ints(launcher):
    @T.kernel
    def f(m):
        T.atomic_and(m, 0, 0b0110)
        T.atomic_or(m, 1, 0b0110)
        T.atomic_xor(m, 2, 0b0110)

    f(m := np.full(3, 0b1100, np.uint8))
    assert m.tolist() == [0b0100, 0b1110, 0b1010]
    with pytest.raises(CompileError, match="atomic_and cannot update an array of float64"):
        f(np.zeros(3))
