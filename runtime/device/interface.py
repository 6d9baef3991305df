"""The running half of a back end: a device, its queue of work, and the kernels loaded on it.

Memory on a device is named by *addresses*, which are ints. The host adds byte offsets to them and
compares them, but never loads through one. So they may be real pointers, or numbers that the queue
makes up and maps to its own buffers. An allocation's address must be a nonzero multiple of 16.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

from ...lowering.device_program import DeviceProgram
from ..calling import dlpack
from ..calling.dlpack import DeviceArray


class Queue(ABC):
    """The work of one call. The device does it in order, but may lag behind the host."""

    must_wait: bool = True
    """Whether the call waits for the queue. It need not if the user's own library will."""

    @abstractmethod
    def allocate(self, size: int, zeroed: bool = False) -> int:
        """Returns the address of `size` new bytes, or raises `MemoryError`."""

    @abstractmethod
    def free(self, address: int) -> None:
        """Frees an allocation, once the work that is queued no longer needs it."""

    @abstractmethod
    def read(self, host: int, device: int, size: int) -> None:
        """Copies `size` bytes from the device to the host, and waits until they are there."""

    @abstractmethod
    def write(self, host: int, device: int, size: int) -> None:
        """Copies `size` bytes to the device. The host's may change as soon as this returns."""

    @abstractmethod
    def wait(self) -> None:
        """Waits until all the work that is queued is done."""

    def borrow(self, tensor: Any) -> tuple[DeviceArray, str]:
        """Returns the address, layout and dtype of a user's tensor, for this queue to use."""
        return dlpack.describe(tensor, DeviceArray)


class Kernels(ABC):
    """The kernels of one module, loaded on one device."""

    @abstractmethod
    def launch(
        self, queue: Any, name: str, grid: Sequence[int], shared_bytes: int, words: Sequence[int]
    ) -> None:
        """Starts a kernel on a queue of the same device, and raises the error of a failed check.

        The kernel's `KernelInfo` gives the extents of a block, and the type of each of the `words`.
        """


class Device(ABC):
    """One device of a back end."""

    ordinal: int
    """Its number among the devices of its kind, as in DLPack."""

    @classmethod
    @abstractmethod
    def open(cls, ordinal: int | None) -> Self:
        """Returns a numbered device, or the default. A missing driver is a `RuntimeError`."""

    def current(self) -> AbstractContextManager[None]:
        """Makes this the thread's device for a while. `load` and all queued work happen inside."""
        return nullcontext()

    @abstractmethod
    def load(self, program: DeviceProgram) -> Kernels:
        """Loads what the compiling half has emitted. This happens once for each module."""

    @abstractmethod
    def queue(self, tensors: Sequence[object]) -> Queue:
        """Returns the queue for a call, given those of its arguments that are on this device."""
