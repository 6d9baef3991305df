"""An index that wraps at two widths is right, though LLVM 22 would vectorise it wrongly."""

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.lowering.to_llvm import convert
from xdsl_tir.runtime import build


def masked(x, y, k):
    for i in range(32):
        j = (np.uint8(i) & 3) + k
        x[int(j)] = y[int(j - 16)] + np.int32(i)


def shifted(x, y, k):
    for i in range(32):
        j = ((np.uint8(i) << 6) >> 6) + k
        x[int(j)] = y[int(j - 16)] + np.int32(i)


def remainder(x, y, k):
    for i in range(32):
        j = np.uint8(i) % 4 + k
        x[int(j)] = y[int(j - 16)] + np.int32(i)


def in_32_bits(x, y, k):
    for i in range(32):
        j = (np.uint32(i) & 3) + np.uint32(k)
        x[int(j)] = y[int(j - 16)] + np.int32(i)


def counting_by_hand(x, y, k):
    i = np.uint8(0)
    while i < 32:
        j = (i & 3) + k
        x[int(j)] = y[int(j - 16)] + np.int32(i)
        i += 1


def written_by(function):
    """Returns a large array, of which `function` is given the first 104 elements."""
    memory = np.zeros(256, np.int32)
    function(memory[:104], np.arange(256, dtype=np.int32), np.uint8(100))
    return memory.tolist()


@pytest.mark.parametrize("check_bounds", [True, False])
@pytest.mark.parametrize("function", [masked, shifted, remainder, in_32_bits, counting_by_hand])
def test_only_the_masked_elements_are_written(function, check_bounds):
    assert written_by(T.kernel(function, check_bounds=check_bounds)) == written_by(function)


def test_llvm_still_has_the_fault(monkeypatch):
    monkeypatch.setattr(convert, "wrapping_index_ops", lambda module: set())
    ir = T.kernel(masked).ir(x := np.zeros(1, np.int32), x, np.uint8(0))
    code = build(ir, "llvm -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3").source("llvm")
    assert "vector.body" in code, "LLVM leaves this loop alone; can wrapping_indices.py go?"


def test_a_mask_of_data_or_of_an_invariant_is_no_obstacle():
    def look_up(x, table, k):
        for i in range(len(x)):
            x[i] = table[(x[i] & 7) + (k & 3)] + (np.int32(i) & 1)

    ir = T.kernel(look_up).ir(x := np.zeros(1, np.int32), x, np.int32(0))
    assert "annotation" not in build(ir, check_bounds=False).source("llvm")
