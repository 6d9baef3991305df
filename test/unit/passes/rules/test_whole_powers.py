"""A constant whole power is multiplied out, and keeps the bound and the special values of `pow`."""

from fractions import Fraction

import numpy as np
import pytest
from written import kernel_of


@pytest.mark.parametrize(("dtype", "n"), [("f4", 3), ("f4", 12), ("f8", 3), ("f8", 4), ("f8", 11)])
def test_a_whole_power_is_within_the_bound(dtype, n):
    kernel, limits = (
        kernel_of("x, y", f"for i in range(len(x)):\n y[i] = x[i] ** {n}"),
        np.finfo(dtype),
    )
    ends = float(limits.smallest_subnormal) ** (1 / n), 0.999 * float(limits.max) ** (1 / n)
    x = np.concatenate([-np.geomspace(*ends, 500), np.geomspace(ends[0], 99 * ends[0], 500)])
    x = x.astype(dtype)
    kernel(x, y := np.zeros_like(x))
    errors = [
        abs(Fraction(float(got)) - Fraction(float(base)) ** n)
        / Fraction(float(np.spacing(abs(got))))
        for base, got in zip(x, y, strict=True)
    ]
    assert max(errors) <= 1.5
    special = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, -limits.max, -limits.tiny, -2], dtype)
    kernel(special, y := np.ones_like(special))
    with np.errstate(all="ignore"):
        assert list(map(repr, y)) == list(map(repr, np.power(special, n)))
