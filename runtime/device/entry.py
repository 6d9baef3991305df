"""Calls a function whose host code launches kernels.

A tensor that is on the device is used where it is, and the call may then return before the kernels
end. Any other array is copied to the device, and back if the function writes it.
"""

import itertools
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from ...dialects.abi.signature import Parameter
from ...dialects.literals import numpy_dtype
from ...dialects.types import is_buffer, is_tensor, scalar_of
from ...lowering.backend import Registration
from ...lowering.device_program import DeviceProgram
from ..calling import dlpack
from ..calling.arguments import bind, blaming_parameter, check_array, require_count
from ..calling.copies import describe_hidden_overlap
from ..calling.dlpack import DeviceArray
from ..calling.entry import Entry
from ..calling.layouts import fits, overlap, view_key
from .copies import copied_to_device, copied_to_host
from .interface import Device, Kernels, Queue
from .services import serving


class Loader:
    """Loads a module's kernels on each device that it is called on."""

    def __init__(self, backend: Registration, program: DeviceProgram):
        self.backend, self._program = backend, program
        self._loaded: dict[int, Kernels] = {}
        self._lock = threading.Lock()

    def kernels_on(self, device: Device) -> Kernels:
        """Returns the loaded kernels. The device must be current."""
        with self._lock:
            if device.ordinal not in self._loaded:
                self._loaded[device.ordinal] = device.load(self._program)
            return self._loaded[device.ordinal]


class DeviceEntry:
    """A function that needs a device. With `arrays_on_device`, its arrays must be there."""

    def __init__(self, entry: Entry, loader: Loader, arrays_on_device: bool):
        self._entry, self._loader, self._signature = entry, loader, entry.signature
        self._device_class: type[Device] = loader.backend.device_class()
        buffers = [p for p in entry.signature.parameters if is_buffer(p.type)]
        self._arrays = buffers if arrays_on_device else []
        immutable = [p for p in entry.signature.parameters if is_tensor(p.type)]
        self._immutable = immutable if arrays_on_device else []
        """The parameters of tensor types. Each argument is on the host, and is always copied."""

    def __call__(self, *given: Any) -> Any:
        require_count(self._signature, given)
        ordinals = self._tensors_on_devices(given)
        device = self._device_class.open(self._common_ordinal(ordinals))
        queue = device.queue([given[p.position] for p in ordinals])
        with device.current(), ExitStack() as stack:
            # This needs the device to be current: PyTorch exports no other device's tensors.
            tensors = {p: self._borrow(p, given[p.position], queue) for p in ordinals}
            if queue.must_wait:
                stack.callback(queue.wait)
            stack.enter_context(serving(self._loader.kernels_on(device), queue))
            return self._entry.run(self._values(given, tensors, queue, stack))

    def _tensors_on_devices(self, given: Sequence[Any]) -> dict[Parameter, int]:
        """Returns the ordinal of each argument that is on one of this back end's devices."""
        places = {p: dlpack.device_of(given[p.position]) for p in self._arrays}
        return {p: x.ordinal for p, x in places.items() if x and x.backend is self._loader.backend}

    def _common_ordinal(self, ordinals: dict[Parameter, int]) -> int | None:
        for (p, one), (q, other) in itertools.pairwise(ordinals.items()):
            if one != other:
                where = f"{p} is on GPU {one}, but {q} is on GPU {other}"
                raise ValueError(f"{self._signature.name}: {where}")
        return next(iter(ordinals.values()), None)

    def _borrow(self, parameter: Parameter, tensor: Any, queue: Queue) -> DeviceArray:
        with blaming_parameter(self._signature, parameter):
            array, dtype = queue.borrow(tensor)
            check_array(array, dtype, parameter.type, parameter.written)
        return array

    def _values(
        self,
        given: Sequence[Any],
        tensors: dict[Parameter, DeviceArray],
        queue: Queue,
        stack: ExitStack,
    ) -> list[Any]:
        """Returns the converted arguments, with each array on the device until `stack` closes.

        A tensor that lacks its memref's layout goes to the host, where it is treated as any array.
        """
        copies = {}
        for key, parameters in self._without_their_layout(tensors).items():
            written = any(p.written for p in parameters)
            copies[key] = stack.enter_context(
                copied_to_host(tensors[parameters[0]], written, queue)
            )
        arguments, in_place = list(given), set[int]()
        for p, tensor in tensors.items():
            if copies and view_key(tensor) in copies:
                arguments[p.position] = copies[view_key(tensor)].view(
                    numpy_dtype(scalar_of(p.type))
                )
            else:
                arguments[p.position] = tensor
                in_place.add(p.position)
        values = list(stack.enter_context(bind(self._signature, arguments, in_place)))
        for p in self._immutable:  # It must not share its place on the device with a memref.
            values[p.position] = values[p.position].copy()
        if on_host := [p for p in (*self._arrays, *self._immutable) if p.position not in in_place]:
            arrays, written = [values[p.position] for p in on_host], [p.written for p in on_host]
            moved = stack.enter_context(copied_to_device(arrays, written, queue))
            for p, array in zip(on_host, moved, strict=True):
                values[p.position] = array
        return values

    def _without_their_layout(
        self, tensors: dict[Parameter, DeviceArray]
    ) -> dict[object, list[Parameter]]:
        """Returns the identity of each view that must be copied, with its parameters.

        A copy would hide an overlap with another tensor, so that is an error if either is written.
        """
        keys = {view_key(x) for p, x in tensors.items() if not fits(x, p.type)}
        if not keys:
            return {}
        for (p, a), (q, b) in itertools.combinations(tensors.items(), 2):
            are_separated = view_key(a) != view_key(b) and keys & {view_key(a), view_key(b)}
            if are_separated and (p.written or q.written) and overlap(a, b):
                raise ValueError(describe_hidden_overlap(self._signature.name, p, q))
        return {key: [p for p, x in tensors.items() if view_key(x) == key] for key in keys}
