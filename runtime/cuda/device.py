"""An NVIDIA GPU, as the running half of the back end."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Self

from ...lowering.cuda.program import PtxProgram
from ...lowering.device_program import DeviceProgram
from ..device.interface import Device
from . import driver
from .kernels import CudaKernels
from .stream import LEGACY, Stream

_CURRENT_STREAM: dict[str, Callable[[Any, int], int]] = {
    "torch": lambda torch, gpu: torch.cuda.current_stream(gpu).cuda_stream,
    "cupy": lambda cupy, gpu: cupy.cuda.get_current_stream(gpu).ptr,
}
"""How to ask a library for its stream. DLPack can make that stream come first, but cannot make it
wait for our work afterwards."""


class CudaDevice(Device):
    """Runs a call on the stream of its tensors' library, or else on the default stream."""

    def __init__(self, gpu: driver.Gpu):
        self._gpu, self.ordinal = gpu, gpu.ordinal

    @classmethod
    def open(cls, ordinal: int | None) -> Self:
        return cls(driver.device(driver.current_ordinal() if ordinal is None else ordinal))

    def current(self) -> AbstractContextManager[None]:
        return self._gpu.current()

    def load(self, program: DeviceProgram) -> CudaKernels:
        assert isinstance(program, PtxProgram)
        return CudaKernels(program, self._gpu)

    def queue(self, tensors: Sequence[object]) -> Stream:
        streams = [self._stream_of(tensor) for tensor in tensors]
        handle = next(filter(None, streams), LEGACY)
        # Unless every tensor's library works on this very stream, someone would not wait for it.
        return Stream(self._gpu, handle, must_wait=set(streams) != {handle})

    def _stream_of(self, tensor: object) -> int | None:
        """Returns the stream on which the tensor's library is working, if we know how to ask."""
        for kind in type(tensor).__mro__:
            if (library := kind.__module__.partition(".")[0]) in _CURRENT_STREAM:
                return _CURRENT_STREAM[library](sys.modules[library], self.ordinal) or LEGACY
        return None
