"""Every shape, type and layout of matrix fragment, against NumPy."""

import itertools

import numpy as np
import pytest
from ml_dtypes import bfloat16

from xdsl_tir import frontend as T

LAYOUTS = ("row_major", "col_major")
SHAPES = ((16, 16, 16), (32, 8, 16), (8, 32, 16))
TYPES = (
    ("float16", "float16"),
    ("float16", "float32"),
    ("bfloat16", "float32"),
    ("int8", "int32"),
    ("uint8", "int32"),
)
CASES = [
    *itertools.product(SHAPES, TYPES, itertools.product(LAYOUTS, LAYOUTS)),
    ((8, 8, 32), ("int4", "int32"), LAYOUTS),
    ((8, 8, 32), ("uint4", "int32"), LAYOUTS),
    ((8, 8, 128), ("int1", "int32"), LAYOUTS),
]
RANGES = {"int8": (-128, 128), "uint8": (0, 256), "int4": (-8, 8), "uint4": (0, 16), "int1": (0, 2)}
"""Floats hold small whole numbers, so that their sums are exact in any order."""

SUB_BYTE = {"int4": 4, "uint4": 4, "int1": 1}


def in_memory(tile: np.ndarray, dtype: str, layout: str, stride: int) -> np.ndarray:
    """Its lines lie `stride` elements apart, with ones between them."""
    lines = tile if layout == "row_major" else tile.T
    padded = np.pad(lines, [(0, 0), (0, stride - lines.shape[1])], constant_values=1)
    if bits := SUB_BYTE.get(dtype):
        return np.packbits(padded[..., None] >> np.arange(bits) & 1, bitorder="little")
    return padded.astype(bfloat16 if dtype == "bfloat16" else dtype).ravel()


@pytest.mark.parametrize(
    ("shape", "types", "layouts"), CASES, ids=lambda items: "-".join(map(str, items))
)
@pytest.mark.sweep
def test_a_product(
    launcher, shape: tuple[int, ...], types: tuple[str, ...], layouts: tuple[str, ...]
):
    """C loads in the layout of A, and D is stored in that of B."""
    (m, n, k), (element, total), (first, second) = shape, types, layouts
    a_type = T.fragment("matrix_a", m, n, k, element, first)
    b_type = T.fragment("matrix_b", m, n, k, element, second)
    c_type = T.fragment("accumulator", m, n, k, total)
    multiply = T.tvm_bmma_sync if element == "int1" else T.tvm_mma_sync

    @T.kernel
    def f(a, b, c, d, stride):
        for _ in T.thread_binding(32, "threadIdx.x"):
            left, right = T.alloc_fragment(1, dtype=a_type), T.alloc_fragment(2, dtype=b_type)
            before, after = T.alloc_fragment(1, dtype=c_type), T.alloc_fragment(3, dtype=c_type)
            T.tvm_load_matrix_sync(left, 0, T.address_of(a), stride, first)
            T.tvm_load_matrix_sync(right, 1, T.address_of(b), 2 * stride, second)
            T.tvm_load_matrix_sync(before, 0, T.address_of(c), 48, first)
            multiply(after, 2, left, 0, right, 1, before, 0)
            T.tvm_store_matrix_sync(after, 2, T.address_of(d), 64, second)

    random, values = np.random.default_rng(0), RANGES.get(element, (-9, 10))
    a, b = random.integers(*values, (m, k)), random.integers(*values, (k, n))
    c = random.integers(-500, 500, (m, n))
    if total == "int32":
        c[0] = 2**31 - 1  # These sums wrap.
    product = (a[:, :, None] ^ b).sum(axis=1) if element == "int1" else a @ b
    d = in_memory(np.zeros((m, n)), total, second, 64)
    inputs = in_memory(a, element, first, 256), in_memory(b, element, second, 512)
    f(*inputs, in_memory(c, total, first, 48), d, 256)
    np.testing.assert_array_equal(d, in_memory(product + c, total, second, 64))


@pytest.mark.parametrize(("element", "total"), TYPES)
def test_each_warp_fills_and_accumulates_tiles_of_its_own(launcher, element: str, total: str):
    a_type = T.fragment("matrix_a", 16, 16, 16, element, "row_major")
    b_type = T.fragment("matrix_b", 16, 16, 16, element, "col_major")
    c_type = T.fragment("accumulator", 16, 16, 16, total)

    @T.kernel
    def f(out):
        for warp in T.thread_binding(3, "threadIdx.y"):
            for _ in T.thread_binding(32, "threadIdx.x"):
                a, b = T.alloc_fragment(1, dtype=a_type), T.alloc_fragment(1, dtype=b_type)
                c = T.alloc_fragment(2, dtype=c_type)
                T.tvm_fill_fragment(a, 0, T.cast(warp + 1, element))
                T.tvm_fill_fragment(b, 0, T.cast(2, element))
                for i in range(len(out)):
                    T.tvm_fill_fragment(c, i, T.cast(7 * i, total))
                T.tvm_storage_sync("shared")
                for i in range(len(out)):
                    for _trip in range(warp + 1):
                        T.tvm_mma_sync(c, i, a, 0, b, 0, c, i)
                    T.tvm_store_matrix_sync(c, i, T.address_of(out[i, warp, 0, 0]), 16, "row_major")

    f(out := np.zeros((2, 3, 16, 16), total))
    i, warp, _, _ = np.indices(out.shape)
    np.testing.assert_array_equal(out, 7 * i + 32 * (warp + 1) ** 2)
    with pytest.raises(IndexError, match="tile 2 is outside a fragment of 2"):
        f(np.zeros((3, 3, 16, 16), total))


def test_f16_products_are_summed_in_f32(launcher):
    """In f16, 255 · 257 overflows, and so does 16 times that."""
    a_type = T.fragment("matrix_a", 16, 16, 16, "float16", "row_major")
    b_type = T.fragment("matrix_b", 16, 16, 16, "float16", "row_major")
    narrow, wide = (T.fragment("accumulator", 16, 16, 16, x) for x in ("float16", "float32"))

    @T.kernel
    def f(out, x):
        for _ in T.thread_binding(32, "threadIdx.x"):
            a, b = T.alloc_fragment(1, dtype=a_type), T.alloc_fragment(1, dtype=b_type)
            c, d = T.alloc_fragment(1, dtype=narrow), T.alloc_fragment(1, dtype=wide)
            T.tvm_fill_fragment(a, 0, x)
            T.tvm_fill_fragment(b, 0, x + 2)
            T.tvm_fill_fragment(c, 0, 0.5)
            T.tvm_mma_sync(d, 0, a, 0, b, 0, c, 0)
            T.tvm_store_matrix_sync(d, 0, T.address_of(out), 16, "row_major")

    f(out := np.zeros((16, 16), np.float32), np.float16(255))
    assert (out == 16 * 255 * 257 + 0.5).all()


@pytest.mark.parametrize("stores", [False, True])
@pytest.mark.on_cpu
def test_a_tile_is_held_to_the_buffer_behind_a_view(launcher, stores: bool):
    type = T.fragment("accumulator", 32, 8, 16, "float32")

    @T.kernel
    def f(x, start, stride):
        for _ in T.thread_binding(32, "threadIdx.x"):
            tile, view = T.alloc_fragment(1, dtype=type), x[8:16]
            if stores:
                T.tvm_store_matrix_sync(tile, 0, T.address_of(view[start]), stride, "col_major")
            else:
                T.tvm_load_matrix_sync(tile, 0, T.address_of(view[start]), stride, "col_major")

    x = np.zeros(1024, np.float32)[256:520]
    f(x, 0, 32)
    f(x, -8, 33)
    for start, stride in [(1, 32), (-9, 32), (0, 33), (0, -32), (0, 2**62)]:
        message = f"offset {start + 8} with the stride {stride} is out of bounds .* of 264"
        with pytest.raises(IndexError, match=message):
            f(x, start, stride)
