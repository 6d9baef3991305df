"""Spellings of c = a @ b."""

import numpy as np

from xdsl_tir import frontend as T


def arrays(n=301):
    a, b = np.random.default_rng(0).random((2, n, n))
    return a, b, np.zeros((n, n))


def reference(a, b, c):
    np.matmul(a, b, out=c)


def nested_ranges(a, b, c):
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            s = 0.0
            for k in range(a.shape[1]):
                s += a[i, k] * b[k, j]
            c[i, j] = s


def in_place_ikj(a, b, c):
    c[:] = 0.0
    for i in range(a.shape[0]):
        for k in range(a.shape[1]):
            for j in range(b.shape[1]):
                c[i][j] += a[i][k] * b[k][j]


def ndindex(a, b, c):
    for i, j in np.ndindex(c.shape):
        s = 0.0
        for k in range(a.shape[1]):
            s += a[i, k] * b[k, j]
        c[i, j] = s


def ndindex_of_three(a, b, c):
    c[:] = 0.0
    for i, j, k in np.ndindex(len(a), b.shape[1], len(b)):
        c[i, j] += a[i, k] * b[k, j]


@T.kernel
def _dot(x, y):
    s = 0.0
    for k in range(len(x)):
        s += x[k] * y[k]
    return s


def helper_on_views(a, b, c):
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            c[i, j] = _dot(a[i], b[:, j])


def zipped(a, b, c):
    for i, row in enumerate(a):
        for j in range(b.shape[1]):
            s = 0.0
            for x, y in zip(row, b[:, j], strict=True):
                s += x * y
            c[i, j] = s


def flat_counter(a, b, c):
    m, n = c.shape
    for p in range(m * n):
        i, j = p // n, p % n
        s = 0.0
        for k in range(a.shape[1]):
            s += a[i, k] * b[k, j]
        c[i, j] = s


def counting_while(a, b, c):
    i = 0
    while i < a.shape[0]:
        j = 0
        while j < b.shape[1]:
            s, k = 0.0, 0
            while k < a.shape[1]:
                s += a[i, k] * b[k, j]
                k += 1
            c[i, j] = s
            j += 1
        i += 1


def generator(a, b, c):
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            c[i, j] = T.sum(a[i, k] * b[k, j] for k in range(a.shape[1]))


@T.kernel
def _axpy(alpha, x, y):
    for j in range(len(y)):
        y[j] += alpha * x[j]


def helper_that_stores(a, b, c):
    for i in range(a.shape[0]):
        c[i] = 0.0
        for k in range(a.shape[1]):
            _axpy(a[i, k], b[k], c[i])


KERNELS = (
    nested_ranges,
    in_place_ikj,
    ndindex,
    ndindex_of_three,
    helper_on_views,
    helper_that_stores,
    zipped,
    flat_counter,
    counting_while,
    generator,
)
