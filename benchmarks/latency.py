"""Compile latency. Each measurement runs this module in a fresh process with only NumPy loaded."""

import compileall
import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from . import peers
from .cases import CASES, kernel_path
from .contest import OURS
from .timing import seconds_per_call

RECOMPILES = 5

OURS_IN_PYTHON = f"{OURS}, Python kernel"

_SMALL_FILE = """
func.func @f(%x: f32, %y: f32) -> f32 {{
  %e = {} %x : f32
  %r = {} %e, %y : f32
  func.return %r : f32
}}"""

TOOLS = {
    "tir-opt --lower-intrin": _SMALL_FILE.format("tir.exp", "tir.add"),
    "xdsl-opt -p canonicalize": _SMALL_FILE.format("math.exp", "arith.addf"),
}
"""Each command, and its input."""


class Latency(NamedTuple):
    """Milliseconds."""

    load: float
    """Importing the compiler."""
    cold: float
    """Importing, compiling and calling once."""
    warm: float
    """Compiling and calling again in the same process."""


def write_bytecode() -> None:
    """pip has done this for every peer, but leaves it undone in an editable install."""
    for layer in (
        "support",
        "dialects",
        "passes",
        "lowering",
        "compiler",
        "runtime",
        "frontend",
        "tools",
    ):
        (folder,) = importlib.import_module(f"xdsl_tir.{layer}").__path__
        compileall.compile_dir(folder, quiet=2)
    compileall.compile_dir(Path(__file__).parent, quiet=2)


def measure(kernel: str, contender: str, cache: str = "") -> Latency:
    """`cache` is a folder for our disk cache, which is otherwise off."""
    printed = run_child([sys.executable, "-m", __spec__.name, kernel, contender, cache])
    return Latency(*json.loads(printed.splitlines()[-1]))


def measure_tool(command: str) -> float:
    """Milliseconds from starting one of the `TOOLS` to its exit."""
    name, *flags = command.split()
    program = Path(sys.executable).with_name(name)
    return _milliseconds(partial(run_child, [program, *flags], TOOLS[command]))


def run_child(command: list[str | Path], given: str = "") -> str:
    """Returns what a command prints, or raises with the last line of its errors."""
    root = Path(__file__).parents[1]
    child = subprocess.run(command, input=given, cwd=root, capture_output=True, text=True)
    if child.returncode:
        last_line = child.stderr.strip().rpartition("\n")[2]
        raise ChildProcessError(last_line or f"exit status {child.returncode}")
    return child.stdout


def _milliseconds(step: Callable[[], object]) -> float:
    return seconds_per_call(step) * 1e3


def _builder(kernel: str, contender: str) -> peers.Builder:
    """Imports what the contender needs, and no more. Each call of the builder compiles anew."""
    if contender == OURS:
        from xdsl_tir.runtime import build

        return lambda *arrays: partial(build(kernel_path(kernel))[kernel], *arrays)
    if contender == OURS_IN_PYTHON:
        from xdsl_tir import frontend as T

        from . import python_kernels

        function = getattr(python_kernels, kernel).__wrapped__
        return lambda *arrays: partial(T.kernel(function), *arrays)
    builders = peers.builders(contender, kernel)
    return builders.get(contender) or next(iter(builders.values()))


def _measure_here(kernel: str, contender: str, cache: str) -> Latency:
    def compile_and_call() -> None:
        _builder(kernel, contender)(*arrays)()

    os.environ["TIR_CACHE_DIR"] = cache
    arrays = CASES[kernel].arrays()
    load = _milliseconds(partial(_builder, kernel, contender))
    first = _milliseconds(compile_and_call)
    again = min(_milliseconds(compile_and_call) for _ in range(RECOMPILES))
    CASES[kernel].check(compile_and_call, arrays)
    return Latency(load, load + first, again)


if __name__ == "__main__":
    print(json.dumps(_measure_here(*sys.argv[1:])))
