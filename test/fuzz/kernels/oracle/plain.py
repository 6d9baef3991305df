"""What `T` stands for when CPython runs a kernel."""

import builtins

import numpy as np

parallel = vectorized = unrolled = range


def kernel(function):
    return function


def sum(terms):
    """NumPy's sum of NumPy's numbers, and Python's of Python's."""
    if isinstance(terms, np.ndarray):
        return np.sum(terms)
    terms = list(terms)
    return np.sum(terms) if terms and isinstance(terms[0], np.generic) else builtins.sum(terms)
