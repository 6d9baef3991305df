"""Times each math function beside NumPy, glibc's libmvec and Numba, and measures their errors.

    python -m benchmarks.functions [FUNCTION ...]

Each contender maps the function over the same usual operands, which fit in the second-level cache.
Its error is the worst on those operands. libmvec is called from a C loop that gcc vectorises.
"""

import argparse
import importlib.util
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from xdsl_tir import frontend as T

from . import c_compiler, host, report
from .accuracy.functions import BOUNDS, DTYPES, USUAL, arity, kernel
from .accuracy.reference import address, from_c, loops_in_c, ulp_errors
from .timing import Call, race

ELEMENTS = 1 << 14
SECONDS = 0.4
PEERS = ("NumPy", "libmvec", "Numba")

NUMBA_NAMES = {"pow": "power"} | {
    name: f"arc{name[1:]}" for name in ("asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh")
}
"""The functions that Numba knows only by NumPy's older names."""

SIN_PLUS_COS = "sin + cos"

# In one loop, gcc would merge the two into a call of sincosf, which it does not vectorise.
SIN_PLUS_COS_IN_C = """
#include <math.h>
void map(int count, float *restrict out, float *x) {
  for (int i = 0; i < count; i++) out[i] = sinf(x[i]);
  for (int i = 0; i < count; i++) out[i] += cosf(x[i]);
}
"""

PAST_ANY_BOUND = 16
"""An error in ULP which shows that a contender computes something else."""


def sin_plus_cos(out, x):
    for i in range(len(x)):
        out[i] = np.sin(x[i]) + np.cos(x[i])


def in_numba(loop: Callable[..., None], *arrays: np.ndarray) -> dict[str, Call]:
    if importlib.util.find_spec("numba") is None:
        return {}
    import numba

    return {"Numba": partial(numba.njit(fastmath=True, error_model="numpy")(loop), *arrays)}


def loop_over(name: str) -> Callable[..., None]:
    """A Python loop that applies a function to each element."""
    function = math.erf if name == "erf" else getattr(np, NUMBA_NAMES.get(name, name), np.exp)

    def unary(out, x):
        for i in range(len(out)):
            out[i] = function(x[i])

    def binary(out, x, y):
        for i in range(len(out)):
            out[i] = function(x[i], y[i])

    def sigmoid(out, x):
        one = out.dtype.type(1)
        for i in range(len(out)):
            out[i] = one / (one + np.exp(-x[i]))

    return sigmoid if name == "sigmoid" else unary if arity(name) == 1 else binary


def in_numpy(name: str, out: np.ndarray, *operands: np.ndarray) -> dict[str, Call]:
    if name == "erf":  # NumPy has none.
        return {}
    if name == "sigmoid":
        steps = (np.negative, np.exp, partial(np.add, 1), np.reciprocal)
        sources = (*operands, out, out, out)
        return {"NumPy": lambda: [step(x, out) for step, x in zip(steps, sources, strict=True)]}
    return {"NumPy": partial(getattr(np, name), *operands, out)}


def usual_arrays(name: str, element: str) -> np.ndarray:
    """A row for the results, and one for each operand."""
    shape = 1 + arity(name), ELEMENTS
    return np.random.default_rng(0).uniform(*USUAL[name], shape).astype(DTYPES[element])


def compare(
    label: str, element: str, calls: dict[str, Call], error: Callable[[], float], bound: float
) -> tuple[float, float]:
    """Prints a row. Returns the ratios for the fastest peer, and the fastest within `bound`."""
    errors = {}
    for contender, call in calls.items():
        call()
        errors[contender] = error()
        limit = bound if contender == "Ours" else PAST_ANY_BOUND
        assert errors[contender] <= limit, f"{contender}'s {label} is {errors[contender]} ULP out"
    times = {key: time * 1000 / ELEMENTS for key, time in race(calls, SECONDS).items()}
    peers = [peer for peer in ("NumPy", "libmvec") if peer in calls]
    fastest = min(times[peer] for peer in peers)
    accurate = min((times[peer] for peer in peers if errors[peer] <= bound), default=fastest)
    cells = (f"{times[x]:.2f} ({errors[x]:.1f})" if x in calls else None for x in ("Ours", *PEERS))
    ratios = fastest / times["Ours"], accurate / times["Ours"]
    report.row(f"`{label}`", element, *cells, *ratios)
    return ratios


def compare_function(name: str, element: str, libmvec: object) -> tuple[float, float]:
    out, *operands = arrays = usual_arrays(name, element)
    calls = {
        "Ours": partial(kernel(name, element), *arrays),
        "libmvec": partial(getattr(libmvec, f"map_{name}"), ELEMENTS, *map(address, arrays)),
        **in_numpy(name, *arrays),
        **in_numba(loop_over(name), *arrays),
    }
    exact = from_c(name, np.array(operands))
    return compare(name, element, calls, lambda: ulp_errors(out, exact).max(), BOUNDS[name])


def compare_sin_plus_cos() -> None:
    """The sum may cancel, so its errors are in ULP of 1."""
    out, x = usual_arrays("sin", "f32")
    cosines, in_c = np.empty_like(x), c_compiler.load(SIN_PLUS_COS_IN_C, "-ffast-math", "-lm")
    calls = {
        "Ours": partial(T.kernel(sin_plus_cos), out, x),
        "libmvec": partial(in_c.map, ELEMENTS, address(out), address(x)),
        "NumPy": lambda: np.add(np.sin(x, out), np.cos(x, cosines), out),
        **in_numba(sin_plus_cos, out, x),
    }
    exact = from_c("sin", x[None]) + from_c("cos", x[None])
    compare(SIN_PLUS_COS, "f32", calls, lambda: abs(out - exact).max() * 2**23, BOUNDS["sin"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the math functions beside their peers.")
    parser.add_argument("names", nargs="*", metavar="FUNCTION", help=f"any of {', '.join(BOUNDS)}")
    names = parser.parse_args().names or list(BOUNDS)
    if unknown := [name for name in names if name not in BOUNDS]:
        parser.error(f"no function {unknown[0]}; choose from {', '.join(BOUNDS)}")
    host.pin_to_one_thread()  # For our pool. NumPy has no threads in these functions.
    print(host.describe(), end="\n\n")
    print("Nanoseconds for each element, and in brackets the worst error in ULP. The ratios are of")
    print("the faster of NumPy and libmvec, and of the faster that keeps our bound, to ours.\n")
    report.header("Function", "Type", "Ours", *PEERS, "Peer / ours", "Within our bound")

    libraries = {
        "f32": loops_in_c("float", "f", "-ffast-math"),
        "f64": loops_in_c("double", "", "-ffast-math"),
    }
    ratios = {
        f"{name} {element}": compare_function(name, element, library)
        for name in names
        for element, library in libraries.items()
    }
    if "sin" in names:
        compare_sin_plus_cos()
    for column in range(2):
        report.geometric_mean([both[column] for both in ratios.values()])
        report.worst({label: both[column] for label, both in ratios.items()}, min)


if __name__ == "__main__":
    main()
