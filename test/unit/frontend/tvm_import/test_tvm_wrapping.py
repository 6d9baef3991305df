"""Ints that TVM computes from loop variables wrap in their types, and indices stay linear."""

import numpy as np
import pytest
import tvm

from xdsl_tir import frontend as T
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.runtime import build, interpret

K = 1103515245
I = np.arange(8, dtype=np.int32)  # noqa: E741
H = I * np.int32(K)
TABLE = np.arange(1000.0) ** 2


def prim_func(body, extent="8"):
    lines = "".join(f"\n        {line}" for line in body.split("; "))
    return tvm.script.from_source(f"""
@T.prim_func(s_tir=True)
def f(table: T.Buffer((1000,), "float64"), out: T.Buffer((8,), "float64"), n: T.int32):
    for i in range({extent}):{lines}
""")


def as_float(value):
    return f'out[i] = T.Cast("float64", {value})'


CASES = {
    "a cast to float": (as_float(f'(i * {K}).astype("float32")'), H.astype(np.float32)),
    "a cast to int64": (as_float(f'T.Cast("int64", i * {K}) * T.int64(3)'), H.astype(int) * 3),
    "a cast to bool": (as_float(f'T.Cast("bool", i * {2**30})'), I % 4 != 0),
    "a comparison": (as_float(f"i * {K} < 0"), H < 0),
    "a sum": (as_float(f"i + {2**31 - 3} < 0"), I >= 3),
    "a guard": (f"if i * {K} < 0: out[i] = 1.0", H < 0),
    "a quotient": (as_float(f"i * {K} // 7"), H // 7),
    "a remainder": (as_float(f"i * {K} % 1000"), H % 1000),
    "a shift": (as_float(f"(i * {K}) >> 3"), H >> 3),
    "a max": (as_float(f"T.max(i * {K}, 5)"), np.maximum(H, 5)),
    "a compared min": (as_float(f"T.min(i * {K}, 5) == 5"), H >= 5),
    "a select": (as_float(f"T.Select(i > 0, i * {K}, 0) // 7"), H // 7),
    "a binding": (f"h: T.let[T.int32] = i * {K}; {as_float('h // 7')}", H // 7),
    "an argument": (as_float(f'T.call_extern("int64", "labs", T.Cast("int64", i * {K}))'), abs(H)),
    "a remainder in an index": (f"out[i] = table[i * {K} % 1000]", TABLE[H % 1000]),
    "a size": (as_float(f"(i + n) * {K} // 7"), (I + np.int32(8)) * np.int32(K) // 7),
    "a narrow type": (
        as_float('T.Cast("int8", i) * T.int8(99) // T.int8(7)'),
        I.astype("i1") * 99 // 7,
    ),
    "an unsigned type": (
        as_float('(T.Cast("uint32", i) - T.uint32(3)) // T.uint32(7)'),
        (I.astype("u4") - 3) // 7,
    ),
}


@pytest.mark.parametrize("extent", ["8", "n"])
@pytest.mark.parametrize("name", CASES)
def test_a_value_wraps(name, extent):
    body, want = CASES[name]
    module = T.from_tvm(prim_func(body, extent))
    for engine in (interpret, build) if extent == "n" else (interpret,):
        engine(module)["main"](TABLE, out := np.zeros(8), 8)
        np.testing.assert_array_equal(out, want)


@pytest.mark.parametrize("n", [8, 2**11, 2**11 + 1, 2**12])
def test_a_guard_that_wraps_only_for_large_sizes(engine, n):
    function = prim_func(f"if i * {2**20} >= 0: out[0] = out[0] + 1.0", "n")
    engine(T.from_tvm(function))["main"](TABLE, out := np.zeros(8), n)
    assert out[0] == min(n, 2**11)


def test_an_index_that_cannot_overflow_is_not_wrapped():
    body = "if i * 3 + 1 < 20: out[i] = table[T.min(i * 4 + 1, 25) + (i + 5) // 2]"
    assert "to i32" not in to_text(T.from_tvm(prim_func(body)))


def test_with_a_symbolic_size_one_version_of_the_loop_is_not_wrapped():
    text = to_text(T.from_tvm(prim_func("out[i] = table[T.min(i * 4 + 1, 25)]", "n")))
    for_small_sizes, for_large_sizes = text.split("} else {")
    assert "to i32" not in for_small_sizes and "to i32" in for_large_sizes
