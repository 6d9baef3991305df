"""Programs that TVM's own scheduling has transformed. Each comes with inputs and its answer."""

from collections.abc import Callable

import numpy as np
import tvm
from tvm import s_tir, topi
from tvm.s_tir import dlight
from tvm.script import tirx as S
from tvm_operators import floats, prim_func

_GPU = tvm.target.Target(
    {
        "kind": "cuda",
        "arch": "sm_80",
        "max_threads_per_block": 1024,
        "max_shared_memory_per_block": 49152,
    }
)

Case = tuple[object, list[np.ndarray], np.ndarray]


def _scheduled(make: Callable, inputs: list[np.ndarray], name: str):
    schedule = s_tir.Schedule(prim_func(make, inputs)[0])
    return schedule, schedule.get_sblock(name)


def _by_rule(rule, make: Callable, inputs: list[np.ndarray], wanted: np.ndarray) -> Case:
    with _GPU:
        module = dlight.ApplyDefaultSchedule(rule)(
            tvm.IRModule({"main": prim_func(make, inputs)[0]})
        )
    return module["main"], inputs, wanted


def tiled_for_the_cpu() -> Case:
    a, b = inputs = [floats(30, 24), floats(24, 32)]
    s, block = _scheduled(topi.matmul, inputs, "T_matmul")
    i, j, k = s.get_loops(block)
    (rows, i), (columns, j), (k, step) = (
        s.split(i, [None, 4]),
        s.split(j, [None, 8]),
        s.split(k, [None, 2]),
    )
    s.reorder(rows, columns, k, step, i, j)
    s.reverse_compute_at(s.cache_write(block, 0, "global"), columns)
    s.parallel(rows)
    s.unroll(step)
    s.vectorize(j)
    s.decompose_reduction(block, k)
    return s.mod["main"], inputs, a @ b


def split_reduction() -> Case:
    (x,) = inputs = [floats(6, 50)]
    s, block = _scheduled(lambda x: topi.sum(x, 1), inputs, "x0_red")
    _, inner = s.split(s.get_loops(block)[1], [None, 8])
    s.rfactor(inner, 1)
    return s.mod["main"], inputs, x.sum(1)


def threads() -> Case:
    a, b = inputs = [floats(7, 50), floats(50)]
    s, block = _scheduled(topi.add, inputs, "T_add")
    outer, inner = s.split(s.fuse(*s.get_loops(block)), [None, 64])
    s.bind(outer, "blockIdx.x")
    s.bind(inner, "threadIdx.x")
    return s.mod["main"], inputs, a + b


def shared_tiles() -> Case:
    a, b = inputs = [floats(16, 24), floats(24, 32)]
    s, block = _scheduled(topi.matmul, inputs, "T_matmul")
    i, j, k = s.get_loops(block)
    (by, ty), (bx, tx), (k, step) = (s.split(x, [None, 8]) for x in (i, j, k))
    s.reorder(by, bx, ty, tx, k, step)
    for loop, tag in zip(
        (by, bx, ty, tx), ("blockIdx.y", "blockIdx.x", "threadIdx.y", "threadIdx.x"), strict=True
    ):
        s.bind(loop, tag)
    s.reverse_compute_at(s.cache_write(block, 0, "local"), tx)
    for position in range(2):
        s.compute_at(copy := s.cache_read(block, position, "shared"), k)
        *_, y, x = s.get_loops(copy)
        s.bind(y, "threadIdx.y")
        s.bind(x, "threadIdx.x")
    return s.mod["main"], inputs, a @ b


def allreduce() -> Case:
    (x,) = inputs = [floats(5, 200)]
    s, block = _scheduled(lambda x: topi.argmax(x, 1), inputs, "x0_red_temp")
    row, column = s.get_loops(block)
    s.reverse_compute_at(s.get_sblock("x0_red"), row)
    s.bind(row, "blockIdx.x")
    s.bind(s.split(column, [None, 48])[1], "threadIdx.x")
    return s.mod["main"], inputs, x.argmax(1).astype(np.int32)


def softmax_by_rule() -> Case:
    (x,) = inputs = [floats(3, 300)]
    wanted = np.exp(x) / np.exp(x).sum(1, keepdims=True)
    return _by_rule(dlight.gpu.GeneralReduction(), topi.nn.softmax, inputs, wanted)


def product_by_rule() -> Case:
    a, b = inputs = [floats(40, 24), floats(24, 70)]
    return _by_rule(dlight.gpu.Matmul(), topi.matmul, inputs, a @ b)


def vector_product_by_rule() -> Case:
    a, b = inputs = [floats(1, 256), floats(32, 256)]
    return _by_rule(dlight.gpu.GEMV(), topi.nn.dense, inputs, a @ b.T)


def tensor_cores() -> Case:
    """What `tensorize` would give. With tvm-ffi 0.1.16, TVM crashes in that primitive."""

    @S.prim_func(s_tir=True)
    def product(
        a: S.Buffer((32, 48), "float16"),
        b: S.Buffer((64, 48), "float16"),
        c: S.Buffer((32, 64), "float32"),
    ):
        for i in S.thread_binding(2, thread="blockIdx.x"):
            for j in S.thread_binding(2, thread="threadIdx.y"):
                for _ in S.thread_binding(32, thread="threadIdx.x"):
                    x = S.alloc_buffer((16, 16), "float16", scope="wmma.matrix_a")
                    y = S.alloc_buffer((16, 16), "float16", scope="wmma.matrix_b")
                    z = S.alloc_buffer((16, 32), "float32", scope="wmma.accumulator")
                    for n in range(2):
                        S.tvm_fill_fragment(z.data, 16, 16, 16, n, S.float32(0))
                        for k in range(3):
                            left = S.address_of(a[16 * i, 16 * k])
                            S.tvm_load_matrix_sync(x.data, 16, 16, 16, 0, left, 48, "row_major")
                            right = b.access_ptr("r", offset=(32 * j + 16 * n) * 48 + 16 * k)
                            S.tvm_load_matrix_sync(y.data, 16, 16, 16, 0, right, 48, "col_major")
                            S.tvm_mma_sync(z.data, n, x.data, 0, y.data, 0, z.data, n)
                        out = S.address_of(c[16 * i, 32 * j + 16 * n])
                        S.tvm_store_matrix_sync(z.data, 16, 16, 16, n, out, 64, "row_major")

    a, b = inputs = [floats(n, 48, dtype="float16") for n in (32, 64)]
    return product, inputs, a.astype(np.float32) @ b.astype(np.float32).T


FOR_THE_CPU = [tiled_for_the_cpu, split_reduction]
FOR_A_GPU = [
    threads,
    shared_tiles,
    allreduce,
    softmax_by_rule,
    product_by_rule,
    vector_product_by_rule,
    tensor_cores,
]
