"""Spellings of a five-point average over the interior of a grid."""

import numpy as np

from xdsl_tir import frontend as T


def arrays(n=201):
    return np.random.default_rng(0).random((n, n)), np.zeros((n, n))


def reference(x, y):
    y[1:-1, 1:-1] = 0.2 * (x[1:-1, 1:-1] + x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:])


def nested_ranges(x, y):
    for i in range(1, x.shape[0] - 1):
        for j in range(1, x.shape[1] - 1):
            y[i, j] = 0.2 * (x[i, j] + x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1])


def columns_first(x, y):
    for j in range(1, x.shape[1] - 1):
        for i in range(1, x.shape[0] - 1):
            y[i, j] = 0.2 * (x[i, j] + x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1])


def ndindex(x, y):
    for p, q in np.ndindex(x.shape[0] - 2, x.shape[1] - 2):
        i, j = p + 1, q + 1
        y[i, j] = 0.2 * (x[i, j] + x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1])


def guarded(x, y):
    m, n = x.shape
    for i, j in np.ndindex(m, n):
        if 0 < i < m - 1 and 0 < j < n - 1:
            y[i, j] = 0.2 * (x[i, j] + x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1])


@T.kernel
def _average_row(above, row, below, out):
    for j in range(1, len(row) - 1):
        out[j] = 0.2 * (row[j] + above[j] + below[j] + row[j - 1] + row[j + 1])


def helper_on_rows(x, y):
    for i in range(1, len(x) - 1):
        _average_row(x[i - 1], x[i], x[i + 1], y[i])


def zipped_rows(x, y):
    for above, row, below, out in zip(x[:-2], x[1:-1], x[2:], y[1:-1], strict=True):
        for j in range(1, len(row) - 1):
            out[j] = 0.2 * (row[j] + above[j] + below[j] + row[j - 1] + row[j + 1])


def shifted_views(x, y):
    centre, out = x[1:-1, 1:-1], y[1:-1, 1:-1]
    north, south, west, east = x[:-2, 1:-1], x[2:, 1:-1], x[1:-1, :-2], x[1:-1, 2:]
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = 0.2 * (centre[i, j] + north[i, j] + south[i, j] + west[i, j] + east[i, j])


def window(x, y):
    for i in range(1, x.shape[0] - 1):
        for j in range(1, x.shape[1] - 1):
            w = x[i - 1 : i + 2, j - 1 : j + 2]
            y[i, j] = 0.2 * (w[1, 1] + w[0, 1] + w[2, 1] + w[1, 0] + w[1, 2])


def flat_counter(x, y):
    m, n = x.shape[0] - 2, x.shape[1] - 2
    for p in range(m * n):
        i, j = p // n + 1, p % n + 1
        y[i, j] = 0.2 * (x[i, j] + x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1])


def counting_while(x, y):
    i = 1
    while i <= x.shape[0] - 2:
        j = 1
        while j + 1 < x.shape[1]:
            y[i, j] = 0.2 * (x[i, j] + x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1])
            j += 1
        i += 1


KERNELS = (
    nested_ranges,
    columns_first,
    ndindex,
    guarded,
    helper_on_rows,
    zipped_rows,
    shifted_views,
    window,
    flat_counter,
    counting_while,
)
