"""Products with a vector and triangular nests, as textbooks write them."""

import math


def matrix_times_vector(a, x, y):
    for i in range(a.shape[0]):
        s = 0.0
        for j in range(a.shape[1]):
            s += a[i, j] * x[j]
        y[i] = s


def vector_times_matrix(x, a, y):
    for j in range(a.shape[1]):
        s = 0.0
        for i in range(a.shape[0]):
            s += x[i] * a[i, j]
        y[j] = s


def syrk(a, c):
    for i in range(len(a)):
        for j in range(i + 1):
            s = 0.0
            for k in range(a.shape[1]):
                s += a[i, k] * a[j, k]
            c[i, j] = s


def cholesky(a, lower):
    for i in range(len(a)):
        for j in range(i + 1):
            s = 0.0
            for k in range(j):
                s += lower[i, k] * lower[j, k]
            if i == j:
                lower[i, j] = math.sqrt(a[i, i] - s)
            else:
                lower[i, j] = (a[i, j] - s) / lower[j, j]


def lu_by_rows(a, lu):
    n = len(a)
    for i in range(n):
        for j in range(i):
            s = a[i, j]
            for k in range(j):
                s -= lu[i, k] * lu[k, j]
            lu[i, j] = s / lu[j, j]
        for j in range(i, n):
            s = a[i, j]
            for k in range(i):
                s -= lu[i, k] * lu[k, j]
            lu[i, j] = s


def lu_by_elimination(a, lu):
    n = len(a)
    for i in range(n):
        for j in range(n):
            lu[i, j] = a[i, j]
    for k in range(n):
        for i in range(k + 1, n):
            lu[i, k] /= lu[k, k]
            for j in range(k + 1, n):
                lu[i, j] -= lu[i, k] * lu[k, j]
