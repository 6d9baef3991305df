"""Matrix products of many shapes, written as plain loops, against NumPy's BLAS on one thread.

python -m benchmarks.products
"""

# ruff: noqa: E402  (BLAS reads its settings when it loads.)
from . import host

host.pin_to_one_thread()

from functools import partial

import numpy as np

from xdsl_tir import frontend as T

from . import report
from .timing import race

SECONDS = 0.5
SQUARES = [(n, n, n) for n in (8, 16, 32, 64, 128, 301, 512, 1024)]
SKINNY = [(4, 1024, 1024), (1024, 1024, 4), (1024, 4, 1024), (1000, 100, 20), (16, 8192, 16)]


@T.kernel
def product(a, b, c):
    for i in range(c.shape[0]):
        for j in range(c.shape[1]):
            c[i, j] = T.sum(a[i, k] * b[k, j] for k in range(a.shape[1]))


def compare(dtype: str, m: int, depth: int, n: int) -> float:
    """NumPy's time over ours."""
    random = np.random.default_rng(0)
    a, b, c = (random.uniform(-1, 1, x).astype(dtype) for x in ((m, depth), (depth, n), (m, n)))
    product(a, b, c)
    np.testing.assert_allclose(c, a @ b, atol=depth * np.finfo(dtype).eps * 4)
    times = race({"ours": partial(product, a, b, c), "numpy": partial(np.matmul, a, b, c)}, SECONDS)
    ratio = times["numpy"] / times["ours"]
    report.row(f"{dtype}, {m} × {depth} × {n}", times["ours"], times["numpy"], ratio)
    return ratio


def main() -> None:
    print(host.describe(), end="\n\n")
    report.header("Rows × terms × columns", "Ours (µs)", "NumPy (µs)", "NumPy / ours")
    ratios = {
        f"{dtype}, {shape}": compare(dtype, *shape)
        for dtype in ("float32", "float64")
        for shape in SQUARES + SKINNY
    }
    report.geometric_mean(list(ratios.values()))
    report.worst(ratios, min)


if __name__ == "__main__":
    main()
