"""Spellings of the sum of each row's squares. All add a row's terms from left to right."""

import numpy as np

from xdsl_tir import frontend as T


def arrays(n=201):
    return np.random.default_rng(0).random((n, n)), np.zeros(n)


def reference(x, y):
    np.einsum("ij,ij->i", x, x, out=y)


def nested_ranges(x, y):
    for i in range(x.shape[0]):
        s = 0.0
        for j in range(x.shape[1]):
            s += x[i, j] * x[i, j]
        y[i] = s


def in_place(x, y):
    for i in range(x.shape[0]):
        y[i] = 0.0
        for j in range(x.shape[1]):
            y[i] += x[i, j] ** 2


def columns_first(x, y):
    y[:] = 0.0
    for j in range(x.shape[1]):
        for i in range(x.shape[0]):
            y[i] += x[i, j] * x[i, j]


def ndindex(x, y):
    y[:] = 0.0
    for i, j in np.ndindex(x.shape):
        y[i] += x[i, j] * x[i, j]


def rows_and_items(x, y):
    for i, row in enumerate(x):
        s = 0
        for v in row:
            s += v * v
        y[i] = s


@T.kernel
def _sum_of_squares(row):
    s = 0.0
    for v in row:
        s += v * v
    return s


def helper_on_rows(x, y):
    for i in range(len(x)):
        y[i] = _sum_of_squares(x[i, :])


def flat_counter(x, y):
    y[:] = 0.0
    for p in range(x.size):
        i, j = divmod(p, x.shape[1])
        y[i] += x[i, j] * x[i, j]


def counting_while(x, y):
    i = 0
    while i < len(x):
        s, j = 0.0, 0
        while j != x.shape[1]:
            s += x[i, j] * x[i, j]
            j += 1
        y[i] = s
        i += 1


KERNELS = (
    nested_ranges,
    in_place,
    columns_first,
    ndindex,
    rows_and_items,
    helper_on_rows,
    flat_counter,
    counting_while,
)
