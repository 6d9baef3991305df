"""Plain loops that should get threads unasked, with arguments that are large enough for that."""

import math
import os

import numpy as np

from xdsl_tir import frontend as T


@T.kernel
def elementwise(x, y):
    for i in range(len(x)):
        y[i] = T.exp(x[i]) + y[i]


@T.kernel
def stencil_in_time(a, b):
    n, m = a.shape
    for _ in range(3):
        for i in range(1, n - 1):
            for j in range(1, m - 1):
                b[i, j] = (a[i - 1, j] + a[i + 1, j] + a[i, j - 1] + a[i, j + 1]) / 4
        for i in range(n):
            for j in range(m):
                a[i, j] = b[i, j]


@T.kernel
def row_sums(x, y):
    for i in range(len(x)):
        y[i] = T.sum(x[i, j] for j in range(x.shape[1]))


@T.kernel
def ordered_row_sums(x, y):
    for i in range(len(x)):
        s = np.float32(0)
        for j in range(x.shape[1]):
            s += x[i, j]
        y[i] = s


@T.kernel
def product(a, b, c):
    for i in range(len(a)):
        for j in range(b.shape[1]):
            c[i, j] = T.sum(a[i, k] * b[k, j] for k in range(len(b)))


@T.kernel
def private_scratch(x, y):
    for i in range(len(x)):
        running, row = np.zeros(x.shape[1], np.float32), y[i]
        for j in range(1, len(row)):
            running[j] = running[j - 1] + x[i, j]
        for j in range(len(row)):
            row[j] = running[len(row) - 1 - j]


@T.kernel
def planes(x, y):
    for p in range(3):
        for i in range(x.shape[1]):
            for j in range(x.shape[2]):
                y[p, i, j] += x[p, i, j] * (p + 1)


@T.kernel
def uneven(trips, table, out):
    """Iteration i takes `trips[i]` steps, and then fails if that is negative."""
    for i in range(len(trips)):
        x = 0.0
        for _ in range(abs(trips[i])):
            x = math.erfc(x)  # It has no vector form, so no lane waits for a later one.
        out[i] = x + table[max(-trips[i], 0)]


@T.kernel
def gather(x, positions, y):
    for i in range(len(y)):
        y[i] = x[positions[i]]


def numbers(*shape):
    return np.random.default_rng(sum(shape)).standard_normal(shape, np.float32)


def calls():
    """Each kernel with its arguments. The last argument is written."""
    return [
        (elementwise, numbers(300_003), numbers(300_003)),
        (stencil_in_time, numbers(603, 517), numbers(603, 517)),
        (row_sums, numbers(901, 5003), numbers(901)),
        (ordered_row_sums, numbers(901, 5003), numbers(901)),
        (product, numbers(151, 603), numbers(603, 403), numbers(151, 403)),
        (private_scratch, numbers(901, 503), numbers(901, 503)),
        (planes, numbers(3, 601, 503), numbers(3, 601, 503)),
        (uneven, np.arange(500), np.zeros(1), np.zeros(500)),
        (gather, numbers(100), np.arange(100_003) % 100, numbers(100_003)),
    ]


def run_uneven(*trips):
    uneven(np.array(trips), np.zeros(1), out := np.zeros(len(trips)))
    return out


def threads_started_by(call):
    """Returns how many threads a call starts in the child of a fork, whose pool is new."""
    if (child := os.fork()) == 0:
        before = len(os.listdir("/proc/self/task"))
        call()
        os._exit(len(os.listdir("/proc/self/task")) - before)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
