"""Whole models against PyTorch, `torch.compile` and ONNX Runtime, and what it costs to build them.

python -m benchmarks.models [NAME ...] [--quick]
"""

# ruff: noqa: E402  (PyTorch reads its settings when it loads.)
from .. import host

host.pin_to_one_thread()

import argparse
import logging
import pickle
import sys
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import tvm_ffi

from xdsl_tir.runtime import build

from .. import latency, report
from ..contest import OURS, Absences
from ..timing import Call, race
from . import fresh, networks
from .contenders import EAGER, PEERS, Network, eager

PACKAGES = ("xdsl-tir", "llvmlite", "torch", "torch-mlir", "transformers", "onnxruntime")
SECONDS = 8.0
TOLERANCE = 1e-3


class Trial:
    """One network's measurements. Whatever fails or gives a wrong result goes in `absences`."""

    def __init__(self, name: str, absences: Absences, scratch: Path):
        self.name, self.absences, self.scratch = name, absences, scratch
        self.network = Network(name)
        self.source, self.arrays = self.network.as_mlir(), self.network.arrays
        self.expected = eager(self.network)().numpy()

    def error_of(self, result: object) -> float:
        """Returns the largest difference from PyTorch's result, and raises if it is too large."""
        # The bound shrinks with a small result, which zeros would otherwise match.
        bound = TOLERANCE * min(1, np.abs(self.expected).max())
        np.testing.assert_allclose(result, self.expected, rtol=0, atol=bound, strict=True)
        return float(np.abs(result - self.expected).max())

    def attempt(self, label: str, step: Callable[[], object]):
        """Returns what `step` does, or None if it fails."""
        try:
            return step()
        except Exception as error:
            self.absences.record(self.name, label, error)
            return None

    def build_afresh(self) -> fresh.Build:
        cost, result = fresh.measure(self.source, self.arrays, self.scratch)
        self.error_of(result)
        return cost

    def checked(self, contender: Callable[[Network], Call]) -> Call:
        call = contender(self.network)
        self.error_of(np.asarray(call()))
        return call

    def through_pickle(self, module) -> float:
        return self.error_of(pickle.loads(pickle.dumps(module))["main"](*self.arrays))

    def through_export(self, module) -> float:
        module.export(path := self.scratch / "model.so")
        return self.error_of(np.from_dlpack(tvm_ffi.load_module(path)["main"](*self.arrays)))


def measure(trial: Trial, is_quick: bool) -> list[str | float | None]:
    """Prints a network's row of the table of speeds, and returns its row of the table of builds."""
    cold, cached = trial.build_afresh(), trial.build_afresh()
    fresh.use_cache_in(trial.scratch)
    module = build(trial.source)
    calls = {OURS: partial(module["main"], *trial.arrays)}
    errors = [trial.error_of(calls[OURS]())]
    for label in [EAGER] if is_quick else PEERS:
        if call := trial.attempt(label, partial(trial.checked, PEERS[label])):
            calls[label] = call
    times = {label: time / 1e3 for label, time in race(calls, SECONDS).items()}
    speedup = report.ratio(times.get(EAGER), times[OURS])
    report.row(trial.name, times[OURS], *map(times.get, PEERS), speedup)

    for label, copy in (("pickle", trial.through_pickle), ("export", trial.through_export)):
        errors.append(None if is_quick else trial.attempt(label, partial(copy, module)))
    weights, peak = networks.size_of_weights(trial.network.model) / 1e6, cold.peak_bytes / 1e6
    shown = [None if error is None else f"{error:.1e}" for error in errors]
    return [trial.name, cold.seconds, cached.seconds, weights, peak, peak / weights, *shown]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.models")
    names = f"a model of images or text on Hugging Face, or one of {', '.join(networks.UNTRAINED)}"
    parser.add_argument("names", nargs="*", default=networks.DEFAULT, metavar="NAME", help=names)
    quick = "race only PyTorch's eager mode, and neither pickle nor export"
    parser.add_argument("--quick", action="store_true", help=quick)
    return parser.parse_args()


def main() -> None:
    options, absences, builds = parse_arguments(), Absences(), []
    # The exporters' warnings would land in the middle of a table.
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    latency.write_bytecode()
    print(host.describe(PACKAGES), end="\n\n")
    report.header("Model", "Ours (ms)", *(f"{peer} (ms)" for peer in PEERS), f"{EAGER} / ours")
    for name in options.names:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                builds.append(measure(Trial(name, absences, Path(scratch)), options.quick))
            except Exception as error:
                absences.record(name, OURS, error)
    print()
    memory = "Weights (MB)", "Peak (MB)", "Peak / weights"
    report.header("Model", "Build (s)", "Cached (s)", *memory, "Error", "Unpickled", "Exported")
    for row in builds:
        report.row(*row)
    print("", *absences.lines(), sep="\n")
    sys.exit(bool(absences.failed))


if __name__ == "__main__":
    main()
