"""Tiled products at the edges of their tiles, blocks and triangles, packed and in place."""

import linecache

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build

slow = pytest.mark.slow


def whole_numbers(dtype, *shape):
    return np.random.default_rng(shape).integers(-3, 3, shape, endpoint=True).astype(dtype)


def is_tiled(kernel, *arguments):
    return any(x.action == "tiled" and x.applied for x in kernel.explain(*arguments).remarks)


@T.kernel
def product(a, b, c):
    for i in range(c.shape[0]):
        for j in range(c.shape[1]):
            c[i, j] = T.sum(a[i, k] * b[k, j] for k in range(a.shape[1]))


def test_every_ragged_strip_and_panel():
    for m in (*range(4, 15), 200):  # With many rows, the right factor is packed.
        for n in range(4, 70):
            a, b = whole_numbers(np.float32, m, 67), whole_numbers(np.float32, 67, n)
            product(a, b, c := np.ones((m, n), np.float32))
            assert np.array_equal(c, a @ b)


@slow
def test_factors_in_place_may_be_views():
    a, b = whole_numbers(np.float64, 30, 90), whole_numbers(np.float64, 140, 50)
    a, b = a[::-3, 5:75], b[::-2, 3:40]
    product(a, b, c := np.ones((10, 37)))
    assert np.array_equal(c, a @ b)


@T.kernel
def convolve_corner(x, w, out, height, width):
    for f, i, j in np.ndindex(out.shape):
        out[f, i, j] = T.sum(
            w[f, c, a, b] * x[c, i + a, j + b]
            for c in range(w.shape[1])
            for a in range(height)
            for b in range(width)
        )


def test_convolutions_with_a_part_of_their_weights():
    """Rows of 32 are read in place, and rows of 7 are packed. 70 channels are two blocks of k."""
    for channels, side in [(3, 32), (70, 32), (3, 37), (70, 7)]:
        x = whole_numbers(np.float32, channels, 21, side + 3)
        w = whole_numbers(np.float32, 8, channels, 3, 5)
        convolve_corner(x, w, out := np.ones((8, 20, side), np.float32), 2, 4)
        windows = sliding_window_view(x, (2, 4), axis=(1, 2))
        assert np.array_equal(out, np.einsum("fcab,cijab->fij", w[..., :2, :4], windows))


def kernel_of(*lines):
    """A kernel in which each line that ends in a colon holds all the later ones."""
    depth, text = 1, "def f(a, b, c, n):\n"
    for line in lines:
        depth -= line.startswith("<")
        text += "    " * depth + line.lstrip("<") + "\n"
        depth += line.endswith(":")
    file, names = f"<{lines}>", {"T": T}
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec"), names)
    return T.kernel(names["f"])


def loops(*ranges):
    return [f"for {x[0]} in range({x[2:]}):" for x in ranges]


UPDATE = "c[i, j] += a[i, k] * b[k, j]"

TRIANGLES = [
    # Each has its lines, and which terms they add.
    (
        [*loops("i n", "j i + 1"), "c[i, j] *= 1", *loops("k n"), UPDATE],
        lambda i, j, k, n: j <= i,
    ),
    (
        [*loops("i n", "j n"), "c[i, j] += T.sum(a[i, k] * b[k, j] for k in range(j))"],
        lambda i, j, k, n: k < j,
    ),
    ([*loops("i n", "k i + 1, n", "j n"), UPDATE], lambda i, j, k, n: k > i),
    *(
        pytest.param(*case, marks=slow)
        for case in [
            ([*loops("k n", "j n", "i n - j"), UPDATE], lambda i, j, k, n: i + j < n),
            ([*loops("k n", "j k, n", "i n"), UPDATE], lambda i, j, k, n: j >= k),
            (
                [*loops("i 0, n - 20", "k i + 3, i + 20", "j n"), UPDATE],
                lambda i, j, k, n: (i < n - 20) & (i + 3 <= k) & (k < i + 20),
            ),
            (
                [
                    *loops("i n", "j n"),
                    "s = c[i, j]",
                    *loops("k i"),
                    "s += 1 * a[i, k] * b[k, j]",
                    "<c[i, j] = s",
                ],
                lambda i, j, k, n: k < i,
            ),
        ]
    ),
]


@pytest.mark.parametrize(("lines", "has_term"), TRIANGLES)
def test_a_triangle_has_its_own_terms_and_no_others(lines, has_term):
    f = kernel_of(*lines)
    assert is_tiled(f, *np.zeros((3, 2, 2)), 2)
    for n in (0, 1, 13, 50, 531):
        a, b, c = whole_numbers(np.float64, 3, n, n)
        if n > 1:  # These would spoil any sum that took them by mistake, even times zero.
            a[n // 2, n // 3] = b[n // 4, n // 2] = np.nan
        wanted, (i, j) = c.copy(), np.ogrid[:n, :n]
        for k in range(n):
            np.add(wanted, np.outer(a[:, k], b[k]), out=wanted, where=has_term(i, j, k, n))
        f(a, b, c, n)
        np.testing.assert_array_equal(c, wanted)


@slow
def test_the_terms_of_a_band_keep_their_order():
    f = kernel_of(*loops("i n", "j n", "k j, j + 600"), UPDATE)
    rng, n = np.random.default_rng(0), 37
    a, b = rng.random((n, n + 600), np.float32), rng.random((n + 600, n), np.float32)
    got, wanted = np.zeros((2, n, n), np.float32)
    assert is_tiled(f, a, b, got, n)
    build(f.ir(a, b, got, n), fuse_fma=False)["f"](a, b, got, n)
    for k in range(n + 600):
        own = slice(max(k - 599, 0), k + 1)
        wanted[:, own] += np.outer(a[:, k], b[k, own])
    assert np.array_equal(got, wanted)
