"""The overflow checks between the loops of a launch move elsewhere, and keep their meaning."""

import numpy as np
import pytest

from xdsl_tir import frontend as T


def test_a_moved_check_is_not_dropped_for_another_results_mask():
    @T.kernel
    def f(out, n):
        for b in T.thread_binding(4, "blockIdx.x"):
            base = b * n
            for t in T.thread_binding(2, "threadIdx.x"):
                out[b, t] = ((t * 31) & 255) + (base > 0)

    out = np.zeros((4, 2), np.int64)
    f(out, 5)
    assert out.tolist() == [[0, 31], [1, 32], [1, 32], [1, 32]]
    with pytest.raises(OverflowError, match="out of bounds for int64"):
        f(out, 2**62)


def test_a_result_that_is_masked_between_the_loops_may_be_of_any_size():
    @T.kernel
    def f(out, n):
        for b in T.thread_binding(4, "blockIdx.x"):
            low = (b * n) & 255
            for t in T.thread_binding(2, "threadIdx.x"):
                out[b, t] = low

    out = np.zeros((4, 2), np.int64)
    f(out, 2**62 + 3)
    assert out.tolist() == [[0, 0], [3, 3], [6, 6], [9, 9]]
