"""Plain loops on one thread and on two. None of them asks for threads.

python -m benchmarks.cores

The pool's size is fixed when it starts, so each size has processes of its own, which take turns.
"""

# ruff: noqa: E402  (BLAS reads its settings when NumPy loads.)
from . import host

host.pin_to_one_thread()  # NumPy's threads would spin beside ours.

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from xdsl_tir import frontend as T

from . import report
from .timing import race

THREADS, ROUNDS, SECONDS = (1, 2), 3, 0.4


@T.kernel
def gelu(x: Any, out: Any) -> None:
    for i in range(len(x)):
        out[i] = x[i] / 2 * (1 + T.tanh(0.7978845608 * (x[i] + 0.044715 * x[i] * x[i] * x[i])))


@T.kernel
def softmax(x: Any, out: Any) -> None:
    rows, columns = x.shape
    for i in range(rows):
        top = T.max(x[i, j] for j in range(columns))
        for j in range(columns):
            out[i, j] = T.exp(x[i, j] - top)
        total = T.sum(out[i, j] for j in range(columns))
        for j in range(columns):
            out[i, j] /= total


@T.kernel
def product(a: Any, b: Any, out: Any) -> None:
    for i in range(len(a)):
        for j in range(b.shape[1]):
            out[i, j] = T.sum(a[i, k] * b[k, j] for k in range(len(b)))


@T.kernel
def collatz(out: Any) -> None:
    for i in range(len(out)):
        n, steps = i + 1, 0
        while n != 1:
            n, steps = n // 2 if n % 2 == 0 else 3 * n + 1, steps + 1
        out[i] = steps


@T.kernel
def heat(x: Any, spare: Any, out: Any) -> None:
    n, m = x.shape
    for i in range(n):
        for j in range(m):
            out[i, j] = x[i, j]
    for _ in range(20):
        for i in range(1, n - 1):
            for j in range(1, m - 1):
                spare[i, j] = (out[i - 1, j] + out[i + 1, j] + out[i, j - 1] + out[i, j + 1]) / 4
        for i in range(1, n - 1):
            for j in range(1, m - 1):
                out[i, j] = spare[i, j]


@T.kernel
def add(x: Any, y: Any, out: Any) -> None:
    for i in range(len(x)):
        out[i] = x[i] + y[i]


def _gelu(x: Any) -> Any:
    return x / 2 * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x**3)))


def _softmax(x: Any) -> Any:
    return np.exp(x) / np.exp(x).sum(1, keepdims=True)


def _collatz() -> Any:
    n, steps = np.arange(1, 20_001), np.zeros(20_000, np.float32)
    while (going := n != 1).any():
        n, steps = np.where(going, np.where(n % 2, 3 * n + 1, n // 2), 1), steps + going
    return steps


def _heat(x: Any, _: Any) -> Any:
    x = x.copy()
    for _ in range(20):
        x[1:-1, 1:-1] = (x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:]) / 4
    return x


class Case(NamedTuple):
    kernel: Callable[..., None]
    reference: Callable[..., Any]
    shapes: list[tuple[int, ...]]
    """The shapes of the inputs."""
    bound_by: str


CASES = {
    "gelu, 2²⁰": Case(gelu, _gelu, [(1 << 20,)], "arithmetic"),
    "softmax, 1024²": Case(softmax, _softmax, [(1024, 1024)], "arithmetic"),
    "product, 256³": Case(product, np.matmul, [(256, 256)] * 2, "arithmetic"),
    "product, 1000³": Case(product, np.matmul, [(1000, 1000)] * 2, "arithmetic"),
    "Collatz steps of 20,000 numbers": Case(collatz, _collatz, [], "arithmetic"),
    "20 steps of heat, 512²": Case(heat, _heat, [(512, 512)] * 2, "caches"),
    "add, 2²³": Case(add, np.add, [(1 << 23,)] * 2, "memory"),
    "gelu, 2¹⁷": Case(gelu, _gelu, [(1 << 17,)], "the hand-over"),
    "add, 16": Case(add, np.add, [(16,)] * 2, "the call"),
}


def measure(case: Case) -> tuple[float, str]:
    """Returns a case's microseconds and a hash of its result, which is checked first."""
    rng = np.random.default_rng(0)
    inputs = [rng.standard_normal(shape, np.float32) for shape in case.shapes]
    expected = case.reference(*inputs)
    call = partial(case.kernel, *inputs, out := np.zeros_like(expected))
    call()
    np.testing.assert_allclose(out, expected, rtol=1e-4, atol=1e-4 * abs(expected).max())
    return race({"": call}, SECONDS)[""], hashlib.sha256(out).hexdigest()


def in_a_process(threads: int, cache: str) -> dict[str, tuple[float, str]]:
    command = [sys.executable, "-m", __spec__.name, str(threads), cache]
    return json.loads(subprocess.check_output(command))


def main() -> None:
    if arguments := sys.argv[1:]:
        os.environ["TIR_NUM_THREADS"], os.environ["TIR_CACHE_DIR"] = arguments
        print(json.dumps({name: measure(case) for name, case in CASES.items()}))
        return
    print(host.describe().replace("one thread", "one thread and two"), end="\n\n")
    with tempfile.TemporaryDirectory() as cache:
        rounds = [[in_a_process(threads, cache) for threads in THREADS] for _ in range(ROUNDS)]
    report.header("Kernel", "Bound by", "One thread (µs)", "Two threads (µs)", "One / two")
    for name, case in CASES.items():
        hashes = {run[name][1] for runs in rounds for run in runs}
        assert len(hashes) == 1, f"the result of {name} depends on the number of threads"
        one, two = (min(run[name][0] for run in runs) for runs in zip(*rounds, strict=True))
        report.row(name, case.bound_by, one, two, one / two)


if __name__ == "__main__":
    main()
