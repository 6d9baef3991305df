"""Spellings of z = 2x + y² on matrices."""

import numpy as np

from xdsl_tir import frontend as T


def arrays(n=101):
    x, y = np.random.default_rng(0).random((2, n, n))
    return x, y, np.zeros((n, n))


def reference(x, y, z):
    np.add(2 * x, y * y, out=z)


def nested_ranges(x, y, z):
    for i in range(x.shape[0]):
        for j in range(x.shape[1]):
            z[i, j] = 2 * x[i, j] + y[i, j] * y[i, j]


def columns_first(x, y, z):
    for j in range(x.shape[1]):
        for i in range(x.shape[0]):
            z[i, j] = 2 * x[i, j] + y[i, j] * y[i, j]


def ndindex(x, y, z):
    for at in np.ndindex(x.shape):
        z[at] = 2 * x[at] + y[at] * y[at]


@T.kernel
def _combine(x, y, z):
    for j in range(len(z)):
        z[j] = 2 * x[j] + y[j] * y[j]


def helper_on_rows(x, y, z):
    for i in range(len(x)):
        _combine(x[i], y[i], z[i])


def helper_on_columns(x, y, z):
    for j in range(x.shape[1]):
        _combine(x[:, j], y[:, j], z[:, j])


def zipped(x, y, z):
    for xs, ys, zs in zip(x, y, z, strict=True):
        for j, (u, v) in enumerate(zip(xs, ys, strict=True)):
            zs[j] = 2 * u + v * v


def backwards(x, y, z):
    for i in reversed(range(x.shape[0])):
        for j in range(x.shape[1] - 1, -1, -1):
            z[i, j] = 2 * x[i, j] + y[i, j] * y[i, j]


def flat_counter(x, y, z):
    n = x.shape[1]
    for p in range(x.size):
        z[p // n, p % n] = 2 * x[p // n, p % n] + y[p // n, p % n] ** 2


def own_counter(x, y, z):
    i = 0
    for row in x:
        j = 0
        for v in row:
            z[i, j] = 2 * v + y[i, j] * y[i, j]
            j += 1
        i += 1


def counting_while(x, y, z):
    i = 0
    while i < x.shape[0]:
        j = 0
        while j < x.shape[1]:
            z[i, j] = 2 * x[i, j] + y[i, j] * y[i, j]
            j = j + 1
        i = i + 1


KERNELS = (
    nested_ranges,
    columns_first,
    ndindex,
    helper_on_rows,
    helper_on_columns,
    zipped,
    backwards,
    flat_counter,
    own_counter,
    counting_while,
)
