"""A float `+=` gives the bits of adding in order, however its loop is vectorised."""

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build

SHAPES = [(0, 40), (3, 0), (1, 1), (5, 131), (16, 128), (37, 259)]


@T.kernel
def in_a_variable(x, out):
    for i in range(x.shape[0]):
        total = out[i]
        for j in range(x.shape[1]):
            total += x[i, j]
        out[i] = total


@T.kernel
def in_memory(x, out):
    for i in range(x.shape[0]):
        for j in range(x.shape[1]):
            out[i] += x[i, j]


@T.kernel
def on_threads(x, out):
    for i in T.parallel(x.shape[0]):
        total = out[i]
        for j in range(x.shape[1]):
            total += x[i, j]
        out[i] = total


@T.kernel
def guarded_and_subtracted(x, out):
    for i in range(x.shape[0]):
        total = out[i]
        for j in range(x.shape[1]):
            if x[i, j] > 0:
                total -= x[i, j]
        out[i] = total


@T.kernel
def two_terms_a_trip(x, out):
    for i in range(x.shape[0]):
        total = out[i]
        for j in range(x.shape[1]):
            total += x[i, j]
            total += 1
        out[i] = total


@T.kernel
def two_sums(x, out):
    for i in range(x.shape[0]):
        total, other = out[i], out[i]
        for j in range(x.shape[1]):
            total += x[i, j]
            other += abs(x[i, j])
        out[i] = other - total


def in_order(start, terms):
    return np.cumsum(np.column_stack([start, terms]), axis=1)[:, -1]


REFERENCES = {
    in_a_variable: in_order,
    in_memory: in_order,
    on_threads: in_order,
    guarded_and_subtracted: lambda s, x: in_order(s, np.where(x > 0, -x, -0.0)),
    two_terms_a_trip: lambda s, x: in_order(
        s, np.stack([x, np.ones_like(x)], 2).reshape(len(x), 2 * x.shape[1])
    ),
    two_sums: lambda s, x: in_order(s, abs(x)) - in_order(s, x),
}


def spread(rng, shape, dtype):
    """Numbers of many magnitudes, whose sum depends on the order."""
    return (rng.standard_normal(shape) * 10 ** rng.uniform(-4, 4, shape)).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("kernel", REFERENCES, ids=lambda kernel: kernel.__name__)
def test_rows_keep_their_order(kernel, dtype):
    rng = np.random.default_rng(0)
    for shape in SHAPES:
        x, out = spread(rng, shape, dtype), spread(rng, shape[0], dtype)
        x[:1], out[:1] = -0.0, -0.0
        expected = REFERENCES[kernel](out, x)
        kernel(x, out)
        assert out.tobytes() == expected.tobytes(), shape


@pytest.mark.parametrize("length", [0, 1, 128, 300])
@pytest.mark.usefixtures("shared_cache")
def test_dear_terms_are_still_added_in_order(length):
    @T.kernel
    def total_of_exp(x, terms):
        total = 0.0
        for j in range(len(x)):
            terms[j] = T.exp(x[j])
            total += terms[j]
        return total

    x = np.random.default_rng(0).uniform(-9, 9, length).astype(np.float32)
    terms = np.zeros_like(x)
    total = build(total_of_exp.ir(x, terms))["total_of_exp"](x, terms)
    np.testing.assert_allclose(terms, np.exp(x), rtol=1e-6)
    assert total == in_order(np.float32([0]), terms[None])[0]


def test_an_empty_loop_touches_no_element():
    in_memory(np.zeros((3, 0), np.float32), np.zeros(0, np.float32))
    with pytest.raises(IndexError, match="index 0 is out of bounds"):
        in_memory(np.zeros((3, 1), np.float32), np.zeros(0, np.float32))
