"""Measures the error of the compiled math functions.

    python -m benchmarks.accuracy.sweep [FUNCTION ...] [--type T] [--stride N] [--samples N]

An f32 function of one operand runs on every input, and any other on random operands. The C library,
in a wider type, finds the worst results. mpmath then judges those, and the hard cases.

Prints the worst error and its operands with fusion on and off, and exits with 1 if one is past its
bound. A wrong NaN, infinity or sign counts as an infinite error.
"""

import argparse
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from . import operands as sources
from . import screen
from .functions import BOUNDS, DTYPES, arity, evaluate, kernel
from .operands import CHUNK
from .reference import from_c, from_mpmath, ulp_errors

SAMPLES = 6_000_000

_RESOLUTION = 0.002
"""By how many ULP a chunk's estimate must beat the worst error so far, for it to be measured."""

_JUDGED = 200
"""How many of the chunks' worst operands mpmath judges."""

_ULP = attrgetter("ulp")


@dataclass(frozen=True)
class Worst:
    ulp: float
    result: np.floating
    operands: np.ndarray

    def __str__(self) -> str:
        return f"{self.ulp:6.3f}  at {', '.join(map(str, self.operands))}"


def worst_of(results: np.ndarray, operands: np.ndarray, exact: np.ndarray) -> Worst:
    errors = ulp_errors(results, exact)
    i = errors.argmax()
    return Worst(float(errors[i]), results[i], operands[:, i].copy())


Functions = dict[bool, Callable[..., None]]
Suspects = dict[bool, list[Worst]]
"""Results with large errors, by the value of `fuse_fma`."""


def search(name: str, functions: Functions, chunks: Iterable[np.ndarray]) -> Suspects:
    """Finds the worst result in each chunk of operands."""
    suspects: Suspects = {fuse: [] for fuse in functions}
    for operands in chunks:
        exact = from_c(name, operands)
        for fuse, function in functions.items():
            suspects[fuse].append(worst_of(evaluate(function, operands), operands, exact))
    return suspects


def search_f32s(name: str, functions: Functions, binades: Iterable[int] = range(512)) -> Suspects:
    """Runs every f32 of the binades, and measures each chunk that may hold a new worst result."""
    suspects: Suspects = {fuse: [] for fuse in functions}
    offsets, estimate = np.arange(CHUNK, dtype=np.uint32), screen.estimator()
    patterns, results = np.empty_like(offsets), np.empty(CHUNK, np.float32)
    x, results_at = patterns.view(np.float32), results.ctypes.data
    for first in (binade << 23 for binade in binades):
        nodes = screen.at_nodes(name, first, 1 << 23)
        nodes_at, nodes_step = nodes.ctypes.data, nodes[: CHUNK // screen.BLOCK].nbytes
        for k, start in enumerate(range(first, first + (1 << 23), CHUNK)):
            np.add(offsets, start, patterns)
            exact = None
            for fuse, function in functions.items():
                function(results, x)
                record = suspects[fuse][-1].ulp if suspects[fuse] else -1
                if estimate(results_at, nodes_at + k * nodes_step, CHUNK) > record + _RESOLUTION:
                    exact = from_c(name, x[None], vectorized=True) if exact is None else exact
                    if (worst := worst_of(results, x[None], exact)).ulp > record:
                        suspects[fuse].append(worst)
    return suspects


def measure(
    name: str, element: str, target: str = "llvm", stride: int = 1, samples: int = SAMPLES
) -> dict[bool, Worst]:
    """The worst error, by the value of `fuse_fma`."""
    dtype = DTYPES[element]
    functions = {fuse: kernel(name, element, target, fuse) for fuse in (True, False)}
    if element == "f64" or arity(name) == 2:
        size = min(samples, 200_000)
        chunks = (sources.random(name, dtype, size, seed) for seed in range(samples // size))
        suspects = search(name, functions, chunks)
    elif stride > 1:
        suspects = search(name, functions, sources.every_f32(stride))
    else:
        # From 1 on, where most functions soon set a record that clears the easy chunks.
        suspects = search_f32s(name, functions, [*range(127, 512), *range(127)])

    hard = sources.hard(name, dtype)
    exact = from_mpmath(name, hard)
    return {
        fuse: max(
            _judged(name, suspects[fuse]), worst_of(evaluate(function, hard), hard, exact), key=_ULP
        )
        for fuse, function in functions.items()
    }


def _judged(name: str, suspects: list[Worst]) -> Worst:
    """Measures the worst of some results again, against mpmath."""
    chosen = sorted(suspects, key=_ULP)[-_JUDGED:]
    operands = np.transpose([worst.operands for worst in chosen])
    results = np.array([worst.result for worst in chosen])
    return worst_of(results, operands, from_mpmath(name, operands))


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Measure the math functions' error in ULP.")
    parser.add_argument("names", nargs="*", metavar="FUNCTION", help=f"any of {', '.join(BOUNDS)}")
    parser.add_argument("--type", choices=DTYPES, help="measure only this type")
    parser.add_argument("--stride", type=int, default=1, help="try every N-th f32")
    parser.add_argument("--samples", type=int, default=SAMPLES, help="try N random operands")
    parser.add_argument("--target", default="llvm", help='such as "llvm -mcpu=x86-64"')
    args = parser.parse_args(argv)
    if unknown := [name for name in args.names if name not in BOUNDS]:
        parser.error(f"no function {unknown[0]}; choose from {', '.join(BOUNDS)}")
    if not 1 <= args.stride < 2**32:
        parser.error(f"--stride must be at least 1 and below 2^32, got {args.stride}")
    if args.samples < 6:
        parser.error(f"--samples must be at least 6, got {args.samples}")

    failed = False
    print("function  type  fusion  bound  worst")
    for name in args.names or BOUNDS:
        for element in [args.type] if args.type else DTYPES:
            found = measure(name, element, args.target, args.stride, args.samples)
            for fuse, worst in found.items():
                past = worst.ulp > BOUNDS[name]
                failed |= past
                row = (
                    f"{name:8}  {element:4}  {'on' if fuse else 'off':6}  {BOUNDS[name]:5} {worst}"
                )
                print(row + "  FAILED" * past, flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
