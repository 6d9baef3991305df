"""The machine being measured, and the vector widths that the peers' schedules take from it."""

import os
import platform
from importlib import metadata
from pathlib import Path

PACKAGES = ("xdsl-tir", "llvmlite", "numpy", "numba", "apache-tvm", "halide")

THREAD_COUNTS = (
    "HL_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "TIR_NUM_THREADS",
    "TVM_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# These override OpenBLAS's own choice of kernels, which can only slow NumPy's matmul.
BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def pin_to_one_thread() -> None:
    """Call it before NumPy loads."""
    os.environ.update(dict.fromkeys(THREAD_COUNTS, "1"))
    for name in BLAS_OVERRIDES:
        os.environ.pop(name, None)


def _cpuinfo(field: str) -> str:
    # Asking LLVM would load it before `compile` has timed its import.
    path = Path("/proc/cpuinfo")
    for line in path.read_text().splitlines() if path.exists() else ():
        key, _, value = line.partition(":")
        if key.strip() == field:
            return value.strip()
    return ""


FEATURES = frozenset(_cpuinfo("flags").split())

LANES = 16 if "avx512f" in FEATURES else 8 if "avx2" in FEATURES else 4
"""32-bit lanes in a vector register."""

WIDE = 4 * LANES
"""Four registers at a time hide the latency of a long elementwise chain."""

TILE_COLUMNS = (4 if "avx512f" in FEATURES else 2) * LANES
"""Width of a matmul register tile. Four rows of it fill half of the 32 or 16 vector registers."""


def describe(packages: tuple[str, ...] = PACKAGES) -> str:
    cpu = _cpuinfo("model name") or platform.machine()
    if family := _cpuinfo("cpu family"):
        cpu += f" (family {family}, model {_cpuinfo('model')})"
    versions = ", ".join(f"{package} {_version(package)}" for package in packages)
    count = os.environ.get("TIR_NUM_THREADS") or "all"
    threads = "one thread" if count == "1" else f"{count} threads"
    return (
        f"{cpu}, {32 * LANES}-bit vectors, {threads}.\n"
        f"Python {platform.python_version()}, {' '.join(platform.libc_ver())}, {versions}."
    )


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"
