"""Times plain loops, with dynamic shapes and bounds checks, against NumPy and Numba (fastmath).

python -m benchmarks.loops [WORD ...]      only the cases whose names hold one of the words
"""

# ruff: noqa: E402  (BLAS reads its settings when it loads.)
from .. import host

host.pin_to_one_thread()

import copy
import sys
from functools import partial

import numba
import numpy as np

from xdsl_tir import frontend as T

from .. import report
from ..timing import race
from .cases import CASES, Case

SECONDS = 1


def measure(name: str, case: Case) -> dict[str, float]:
    """Checks that the contenders agree, and returns the microseconds that each takes."""
    contenders = {
        "ours": T.kernel(case.loop),
        "numpy": case.numpy,
        "numba": numba.njit(case.loop, fastmath=True),
    }
    arguments = case.arguments()
    expected = copy.deepcopy(arguments)
    result = case.numpy(*expected)
    for label in ("ours", "numba"):
        actual = copy.deepcopy(arguments)
        pairs = [(contenders[label](*actual), result), *zip(actual, expected, strict=True)]
        for got, wanted in pairs:
            if got is not None:
                np.testing.assert_allclose(got, wanted, case.tolerance, err_msg=f"{name}, {label}")
    return race({label: partial(f, *arguments) for label, f in contenders.items()}, SECONDS)


def main(words: list[str]) -> None:
    print(host.describe(), end="\n\n")
    report.header("Loop", "Ours (µs)", "NumPy (µs)", "Numba (µs)", "Faster peer / ours")
    ratios: dict[str, float | None] = {}
    for name, case in CASES.items():
        if not words or any(word in name for word in words):
            times = measure(name, case)
            ratios[name] = min(times["numpy"], times["numba"]) / times["ours"]
            report.row(name, *times.values(), ratios[name])
    report.geometric_mean(list(ratios.values()))
    report.worst(ratios, min)


if __name__ == "__main__":
    main(sys.argv[1:])
