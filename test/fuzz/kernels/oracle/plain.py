"""What `T` stands for when CPython runs a kernel."""

import builtins

import numpy as np

parallel = vectorized = unrolled = range


def kernel(function):
    return function


def sum(terms):
    """`np.sum` for an array, and Python's `sum` for a generator."""
    return np.sum(terms) if isinstance(terms, np.ndarray) else builtins.sum(terms)
