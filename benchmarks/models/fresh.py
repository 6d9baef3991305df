"""Builds a model in a fresh process, which has loaded neither PyTorch nor the compiler."""

import json
import os
import re
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..latency import run_child


class Build(NamedTuple):
    seconds: float
    """Importing the compiler, building and calling once."""
    peak_bytes: int
    """The most memory that was resident."""


def measure(source: Path, inputs: list[np.ndarray], scratch: Path) -> tuple[Build, np.ndarray]:
    """Returns the build's cost and the model's result. The disk cache is in `scratch`."""
    np.savez(scratch / "inputs.npz", *inputs)
    printed = run_child([sys.executable, "-m", __spec__.name, source, scratch])
    return Build(*json.loads(printed)), np.load(scratch / "result.npy")


def use_cache_in(scratch: Path) -> None:
    os.environ["TIR_CACHE_DIR"] = str(scratch / "cache")


def _peak_bytes() -> int:
    # `getrusage` would also count the parent's peak, which survives `exec`.
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kibibytes)


def _measure_here(source: Path, scratch: Path) -> Build:
    use_cache_in(scratch)
    inputs = list(np.load(scratch / "inputs.npz").values())
    start = time.perf_counter()
    from xdsl_tir.runtime import build

    result = build(source)["main"](*inputs)
    seconds = time.perf_counter() - start
    np.save(scratch / "result.npy", result)
    return Build(seconds, _peak_bytes())


if __name__ == "__main__":
    print(json.dumps(_measure_here(*map(Path, sys.argv[1:]))))
