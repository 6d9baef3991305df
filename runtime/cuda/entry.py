"""Calls a function whose host code launches kernels.

A tensor that is on the GPU is used where it is, on the stream of its library, and the call may
return before the kernels end. Any other array is copied there and back.
"""

import itertools
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from ...dialects.abi.signature import Parameter
from ...dialects.literals import numpy_dtype
from ...dialects.types import is_buffer, scalar_of
from ...lowering.cuda.program import DeviceProgram
from ..calling import dlpack
from ..calling.arguments import bind, check_array, naming, require_count
from ..calling.copies import hidden_overlap
from ..calling.dlpack import DeviceArray
from ..calling.entry import Entry
from ..calling.layouts import fits, identity, overlap
from . import driver
from .arrays import on_the_gpu, on_the_host, stream_of
from .kernels import Kernels
from .services import serving
from .stream import LEGACY, Stream


class Loader:
    """Loads a module's kernels on each GPU that it is called on."""

    def __init__(self, program: DeviceProgram):
        self._program, self._lock = program, threading.Lock()
        self._loaded: dict[int, Kernels] = {}

    def __call__(self, device: driver.Device) -> Kernels:
        with self._lock:
            if device.ordinal not in self._loaded:
                self._loaded[device.ordinal] = Kernels(self._program, device)
            return self._loaded[device.ordinal]


class CudaEntry:
    def __init__(self, entry: Entry, load: Loader, arrays_on_gpu: bool):
        self._entry, self._load, self._signature = entry, load, entry.signature
        self._arrays = [
            p for p in entry.signature.parameters if is_buffer(p.type) and arrays_on_gpu
        ]

    def __call__(self, *given: Any) -> Any:
        require_count(self._signature, given)
        gpus = {p: n for p in self._arrays if (n := dlpack.gpu_of(given[p.position])) is not None}
        device = driver.device(self._only_gpu(gpus))
        streams = [stream_of(given[p.position], device.ordinal) for p in gpus]
        stream = Stream(device, next(filter(None, streams), LEGACY))
        with device.current(), ExitStack() as stack:
            # PyTorch exports only the current GPU's tensors, and CuPy orders only its stream.
            tensors = {p: self._borrow(p, given[p.position], stream) for p in gpus}
            if set(streams) != {stream.handle}:  # Someone would not wait for it.
                stack.callback(stream.wait)
            stack.callback(stream.free_all)
            stack.enter_context(serving(self._load(device), stream))
            return self._entry.run(self._values(given, tensors, stream, stack))

    def _only_gpu(self, gpus: dict[Parameter, int]) -> int:
        for (p, one), (q, other) in itertools.pairwise(gpus.items()):
            if one != other:
                where = f"{p} is on GPU {one}, but {q} is on GPU {other}"
                raise ValueError(f"{self._signature.name}: {where}")
        return next(iter(gpus.values())) if gpus else driver.current_ordinal()

    def _borrow(self, parameter: Parameter, tensor: Any, stream: Stream) -> DeviceArray:
        with naming(self._signature, parameter):
            array, dtype = dlpack.describe(tensor, DeviceArray, stream=stream.handle)
            check_array(array, dtype, parameter.type, parameter.written)
        return array

    def _values(
        self,
        given: Sequence[Any],
        tensors: dict[Parameter, DeviceArray],
        stream: Stream,
        stack: ExitStack,
    ) -> list[Any]:
        """The arguments, with each array on the GPU until `stack` closes."""
        arguments, kept = list(given), set[int]()
        misfits = self._misfits(tensors)
        copies = {
            key: stack.enter_context(
                on_the_host(tensors[ps[0]], any(p.written for p in ps), stream)
            )
            for key, ps in misfits.items()
        }
        for p, tensor in tensors.items():
            if (copy := copies.get(identity(tensor)) if copies else None) is None:
                arguments[p.position] = tensor
                kept.add(p.position)
            else:
                arguments[p.position] = copy.view(numpy_dtype(scalar_of(p.type)))
        values = stack.enter_context(bind(self._signature, arguments, kept))
        if on_host := [p for p in self._arrays if p.position not in kept]:
            arrays, written = [values[p.position] for p in on_host], [p.written for p in on_host]
            moved = stack.enter_context(on_the_gpu(arrays, written, stream))
            values = list(values)
            for p, array in zip(on_host, moved, strict=True):
                values[p.position] = array
        return values

    def _misfits(self, tensors: dict[Parameter, DeviceArray]) -> dict[object, list[Parameter]]:
        """The views that lack their memref's layout, each with the parameters that it is."""
        keys = {identity(x) for p, x in tensors.items() if not fits(x, p.type)}
        for (p, a), (q, b) in itertools.combinations(tensors.items() if keys else (), 2):
            apart = identity(a) != identity(b) and keys & {identity(a), identity(b)}
            if apart and (p.written or q.written) and overlap(a, b):
                raise ValueError(hidden_overlap(self._signature.name, p, q))
        return {key: [p for p, x in tensors.items() if identity(x) == key] for key in keys}
