"""Compares the results of an op with its meaning."""

import numpy as np

from xdsl_tir.dialects.scalars import Scalar


def are_same(got: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """−0.0 differs from 0.0, and every NaN is the same."""
    if got.dtype.kind != "f":
        return got == wanted
    return (got.view("u8") == wanted.view("u8")) | (np.isnan(got) & np.isnan(wanted))


def are_within(got: np.ndarray, true: np.ndarray, bound: float, scalar: Scalar) -> np.ndarray:
    """An infinity counts as the power of two after the largest finite value."""
    beyond = np.longdouble(2) ** (scalar.max_exponent + 1)
    near, far = np.clip(got, -beyond, beyond), np.clip(true, -beyond, beyond)
    exponent = np.clip(np.frexp(far)[1] - 1, 1 - scalar.max_exponent, scalar.max_exponent)
    close = abs(near - far) <= bound * 2.0 ** (exponent - (scalar.precision - 1))
    is_special = (true == 0) | ~np.isfinite(true)
    return np.where(is_special, are_same(got, true), close)
