"""A CUDA stream, as the queue of a call."""

from typing import Any

from ..calling import dlpack
from ..calling.dlpack import DeviceArray
from ..device.interface import Queue
from . import driver

LEGACY = 1
"""The handle of the default stream, to both the driver and DLPack."""

_GRANULE = 16
"""Sizes are rounded up to this, since an atomic on a byte is done on the word around it."""


class Stream(Queue):
    """Addresses are the GPU's own pointers. Memory comes from the GPU's pool, if it has one."""

    def __init__(self, gpu: driver.Gpu, handle: int, must_wait: bool = True):
        self.gpu, self.handle, self.must_wait = gpu, handle, must_wait

    def allocate(self, size: int, zeroed: bool = False) -> int:
        size = max(size + -size % _GRANULE, _GRANULE)
        if self.gpu.has_memory_pools:
            address = int(driver.call("cuMemAllocAsync", size, self.handle))
        else:
            address = int(driver.call("cuMemAlloc", size))
        if zeroed:
            self.clear(address, size)
        return address

    def free(self, address: int) -> None:
        if self.gpu.has_memory_pools:
            driver.call("cuMemFreeAsync", address, self.handle)
        else:
            self.wait()  # Work in the queue may still use the memory.
            driver.call("cuMemFree", address)

    def clear(self, address: int, size: int) -> None:
        """Fills `size` bytes with zeros."""
        driver.call("cuMemsetD8Async", address, 0, size, self.handle)

    def read(self, host: int, device: int, size: int) -> None:
        if size:
            driver.call("cuMemcpyDtoHAsync", host, device, size, self.handle)
        self.wait()

    def write(self, host: int, device: int, size: int) -> None:
        if size:
            driver.call("cuMemcpyHtoDAsync", device, host, size, self.handle)
        self.wait()  # Pinned memory is read only when the copy's turn comes.

    def wait(self) -> None:
        driver.call("cuStreamSynchronize", self.handle)

    def borrow(self, tensor: Any) -> tuple[DeviceArray, str]:
        # The tensor's library makes this stream wait for its own work on the tensor.
        return dlpack.describe(tensor, DeviceArray, stream=self.handle)
