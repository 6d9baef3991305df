"""Times each spelling of a computation against the others, on one thread, and against NumPy.

Every result is checked first. A group has Python kernels, and may have functions in MLIR.
"""

# ruff: noqa: E402  (BLAS reads its settings when it loads.)
from .. import host

host.pin_to_one_thread()

import argparse
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from xdsl_tir import frontend as T
from xdsl_tir.runtime import build

from .. import report
from ..timing import race

GROUPS = ("product", "stencil", "row_sums", "elementwise")


def spellings_of(group):
    found = {function.__name__: T.kernel(function) for function in group.KERNELS}
    if (path := Path(group.__file__).with_suffix(".mlir")).exists():
        module = build(path)
        found |= {name: module[name] for name in module}
    return found


def measure(group, seconds):
    """Microseconds for NumPy, and for each spelling."""
    arrays, expected = group.arrays(), group.arrays()
    group.reference(*expected)
    calls = {name: partial(function, *arrays) for name, function in spellings_of(group).items()}
    for name, call in calls.items():
        arrays[-1].fill(0)
        call()
        np.testing.assert_allclose(arrays[-1], expected[-1], rtol=1e-12, err_msg=name)
    times = race({"NumPy": partial(group.reference, *arrays)} | calls, seconds)
    return times.pop("NumPy"), times


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.spellings", description=__doc__)
    parser.add_argument("--seconds", type=float, default=4.0, help="time to spend on each group")
    parser.add_argument("--all", action="store_true", help="list every spelling")
    args = parser.parse_args()
    print(host.describe(), end="\n\n")
    titles = ["Loop", "Spellings", "NumPy (µs)", "Fastest (µs)", "Slowest (µs)", "Which", "Ratio"]
    report.header(*titles, *(["Each (µs)"] if args.all else []))
    for name in GROUPS:
        numpy, times = measure(import_module(f".{name}", __package__), args.seconds)
        fastest, slowest = min(times.values()), max(times, key=times.get)
        each = [", ".join(f"{key} {time:.1f}" for key, time in times.items())] if args.all else []
        cells = str(len(times)), numpy, fastest, times[slowest], slowest, times[slowest] / fastest
        report.row(name, *cells, *each)


if __name__ == "__main__":
    main()
