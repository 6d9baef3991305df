"""All 52 of TVM's builtins run, on both engines, on a machine with no GPU."""

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.dialects.tir import Tir
from xdsl_tir.runtime import register_func

BUILTINS = """
reinterpret likely bitwise_and bitwise_or bitwise_xor bitwise_not shift_left shift_right
large_uint_imm if_then_else q_multiply_shift isnan popcount fma vectorlow vectorhigh vectorcombine
address_of isnullptr prefetch tvm_access_ptr tvm_static_handle tvm_context_id tvm_thread_context
tvm_tuple call_extern call_pure_extern call_llvm_intrin call_llvm_pure_intrin
call_spirv_pure_glsl450 tvm_call_packed tvm_call_trace_packed tvm_stack_make_shape
tvm_stack_make_array tvm_stack_alloca tvm_struct_get tvm_struct_set tvm_call_packed_lowered
tvm_call_trace_packed_lowered tvm_throw_last_error tvm_storage_sync tvm_global_barrier_kinit
tvm_warp_shuffle tvm_warp_shuffle_up tvm_warp_shuffle_down tvm_warp_activemask tvm_thread_allreduce
tvm_fill_fragment tvm_load_matrix_sync tvm_store_matrix_sync tvm_mma_sync tvm_bmma_sync
"""

TYPE_INDEX, PADDING, PAYLOAD, INT = 13, 14, 15, np.int32(1)
A, B = (T.fragment(x, 16, 16, 16, "int8", "row_major") for x in ("matrix_a", "matrix_b"))
C, COUNTS = (
    T.fragment("accumulator", 16, 16, 16, "int32"),
    T.fragment("accumulator", 8, 8, 128, "int32"),
)
ROWS = T.fragment("matrix_a", 8, 8, 128, "int1", "row_major")
COLUMNS = T.fragment("matrix_b", 8, 8, 128, "int1", "col_major")


def values(x, out):
    six, three, real = x[5], x[2], np.float32(x[3])
    out[0] = T.reinterpret("int32", real)
    out[1] = T.if_then_else(T.likely(six > three), x[0], x[99])
    out[2], out[3], out[4], out[5] = six & three, six | three, six ^ three, ~six
    out[6], out[7] = six << three, -six >> x[0]
    out[8] = T.large_uint_imm(np.uint32(six), np.uint32(three))
    out[9] = T.q_multiply_shift(six, np.int32(2**30), np.int32(31), x[1])
    out[10], out[11], out[12] = T.isnan(real), T.popcount(six), T.fma(real, real, real)
    lanes = T.vload(x, 0, 4)
    T.vstore(out, 13, T.vectorcombine(T.vectorhigh(lanes), T.vectorlow(lanes)))


def handles_and_calls(x, out):
    third, real = T.address_of(x[2]), np.float32(x[3])
    T.prefetch(third, 0, 3, 1)
    T.tvm_tuple(third, real)
    out[0] = T.decl_buffer(third, 1, "int32")[0]
    out[1] = T.decl_buffer(T.tvm_access_ptr(x, 4, 1, 1), 1, "int32")[0]
    out[2], out[3] = T.isnullptr(T.tvm_static_handle()), T.tvm_context_id()
    out[4] = T.decl_buffer(T.tvm_thread_context(lambda: T.address_of(x[5])), 1, "int32")[0]
    out[5] = T.call_extern("int32", "abs", -x[6])
    out[6] = T.call_pure_extern("float32", "fdimf", real, 1.0)
    out[7] = T.call_llvm_opaque_intrin("float32", "llvm.sqrt", real)
    out[8] = T.call_llvm_pure_intrin("int32", "llvm.ctpop", x[6])
    out[9] = T.call_spirv_pure_glsl450(-real, instruction=4)


def packed_calls(x, out):
    out[0], out[1] = T.call_packed("builtins.sum", x), T.trace([x[0], x[1]], "builtins.sum")
    shape = T.tvm_stack_make_shape(x[2])
    out[2] = T.call_packed(
        "builtins.sum", T.tvm_stack_make_array(T.address_of(x), shape, 0, 1, 0, "int32")
    )
    stack = T.tvm_stack_alloca("tvm_ffi_any", 2)
    T.tvm_struct_set(stack, 0, INT, TYPE_INDEX)
    T.tvm_struct_set(stack, 0, np.int32(0), PADDING)
    T.tvm_struct_set(stack, 0, np.int64(x[6]), PAYLOAD)
    out[3] = T.tvm_struct_get(stack, 0, PAYLOAD, dtype="int64")
    out[4] = T.tvm_call_packed_lowered(stack, "builtins.sum", 0, 1, dtype="int64")
    out[5] = T.tvm_call_trace_packed_lowered(stack, x[0], "builtins.sum", 0, 1)


def throws(x, out):
    T.tvm_throw_last_error()


def warps(x, out):
    for t in T.thread_binding(8, "threadIdx.x"):
        T.tvm_global_barrier_kinit()
        mask = T.tvm_warp_activemask()
        third = T.tvm_warp_shuffle(mask, x[t], 2, 8, 32)
        below = T.tvm_warp_shuffle_up(mask, x[t], 1, 8, 32)
        above = T.tvm_warp_shuffle_down(mask, x[t], 2, 8, 32)
        total = T.tvm_thread_allreduce(lambda p, q: p + q, x[t], 0)
        T.tvm_storage_sync("global")
        if t == 5:
            out[0], out[1], out[2], out[3], out[4] = mask, third, below, above, total


def matrices(x, out):
    products, counts, bits = T.zeros(256, "int32"), T.zeros(64, "int32"), T.zeros(128, "uint8")
    bits[0] = x[6]
    for _ in T.thread_binding(32, "threadIdx.x"):
        a, b = T.alloc_fragment(1, dtype=A), T.alloc_fragment(1, dtype=B)
        c, d = T.alloc_fragment(1, dtype=C), T.alloc_fragment(1, dtype=COUNTS)
        rows, columns = T.alloc_fragment(1, dtype=ROWS), T.alloc_fragment(1, dtype=COLUMNS)
        T.tvm_fill_fragment(a, 0, np.int8(x[1]))
        T.tvm_fill_fragment(b, 0, np.int8(x[2]))
        T.tvm_fill_fragment(c, 0, x[3])
        T.tvm_mma_sync(c, 0, a, 0, b, 0, c, 0)
        T.tvm_store_matrix_sync(c, 0, T.address_of(products), 16, "row_major")
        T.tvm_load_matrix_sync(rows, 0, T.address_of(bits), 128, "row_major")
        T.tvm_fill_fragment(columns, 0, True)
        T.tvm_fill_fragment(d, 0, x[0])
        T.tvm_bmma_sync(d, 0, rows, 0, columns, 0, d, 0)
        T.tvm_store_matrix_sync(d, 0, T.address_of(counts), 8, "row_major")
    out[0], out[1], out[2] = products[255], counts[7], counts[8]


X = np.arange(1, 9, dtype=np.int32)
EXPECTED = {
    values: [0x40800000, 1, 2, 7, 5, -7, 48, -3, 3 * 2**32 + 6, 12, 0, 2, 20, 3, 4, 1, 2],
    handles_and_calls: [3, 5, 0, 0, 6, 7, 3, 2, 3, 4],
    packed_calls: [36, 3, 6, 7, 7, 7],
    warps: [0xFF, 3, 5, 8, 36],
    matrices: [16 * 2 * 3 + 4, 1 + 125, 1 + 128],
}
"""What each kernel writes, given X."""


def test_the_kernels_use_every_builtin_of_the_dialect():
    builtins = {op for op in Tir.operations if op.name.removeprefix("tir.") in BUILTINS.split()}
    modules = [T.kernel(f).ir(X, np.zeros(1, np.int64)) for f in (*EXPECTED, throws)]
    assert len(builtins) == 52
    assert not builtins - {type(op) for module in modules for op in module.walk()}


@pytest.mark.parametrize("function", EXPECTED, ids=lambda function: function.__name__)
def test_the_builtins_run(launcher, function):
    register_func("builtins.sum", lambda *xs: int(sum(map(np.sum, xs))), override=True)
    T.kernel(function)(X.copy(), out := np.full(len(EXPECTED[function]), -1))
    assert out.tolist() == EXPECTED[function]


def test_the_last_error_is_thrown(launcher):
    with pytest.raises(RuntimeError, match=r"test_builtins\.py:\d+:5: "):
        T.kernel(throws)(X, X)
