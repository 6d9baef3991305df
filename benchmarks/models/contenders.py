"""The ways to run a network. Each returns a call of it, with its inputs bound."""

import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import onnxruntime
import torch
from torch_mlir import fx

from ..timing import Call
from . import networks

KEPT = Path(__file__).parents[2] / "build" / "models"
"""Holds what is slow to make: each network's exported files, and what `torch.compile` builds."""

os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(KEPT / "inductor")


class Network:
    def __init__(self, name: str):
        self.model, self.inputs = networks.load(name)
        self.arrays = [x.numpy() for x in self.inputs]
        self._folder = KEPT / name.replace("/", "--")

    def as_mlir(self) -> Path:
        def write(path: Path) -> None:
            module = fx.export_and_import(self.model, *self.inputs, output_type="linalg-on-tensors")
            path.write_text(str(module))

        return self._kept("model.mlir", write)

    def as_onnx(self) -> Path:
        export = partial(torch.onnx.export, external_data=False, verbose=False)
        return self._kept("model.onnx", partial(export, self.model, self.inputs))

    def _kept(self, name: str, write: Callable[[Path], object]) -> Path:
        """Returns the path of a file, which is written unless an earlier run has finished it."""
        if not (path := self._folder / name).exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._folder) as unfinished:
                write(Path(unfinished, name))
                Path(unfinished, name).rename(path)
        return path


def eager(network: Network) -> Call:
    return partial(torch.inference_mode()(network.model), *network.inputs)


def compiled(network: Network) -> Call:
    """Freezing lets it treat the weights as constants, as ours and ONNX Runtime do."""
    model = torch.compile(network.model)
    call = partial(torch.no_grad()(model), *network.inputs)
    with torch._inductor.config.patch(freezing=True):
        call()
    return call


def onnx_runtime(network: Network) -> Call:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(network.as_onnx(), options, ["CPUExecutionProvider"])
    feed = {x.name: array for x, array in zip(session.get_inputs(), network.arrays, strict=True)}
    return lambda: session.run(None, feed)[0]


EAGER = "PyTorch"

PEERS = {EAGER: eager, "torch.compile": compiled, "ONNX Runtime": onnx_runtime}
