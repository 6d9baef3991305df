"""A queue of work for a GPU, and the memory that one call allocates there."""

from . import driver

LEGACY = 1
"""The default stream, to both the driver and DLPack."""

_WORD = 16
"""Sizes are rounded up to it, since an atomic on a byte is done on the word around it."""


class Stream:
    def __init__(self, device: driver.Device, handle: int):
        self.device, self.handle = device, handle
        self._allocated: set[int] = set()

    def allocate(self, size: int, zeroed: bool = False) -> int:
        size = max(size + -size % _WORD, _WORD)
        if self.device.has_memory_pools:
            address = int(driver.call("cuMemAllocAsync", size, self.handle))
        else:
            address = int(driver.call("cuMemAlloc", size))
        self._allocated.add(address)
        if zeroed:
            self.clear(address, size)
        return address

    def free(self, address: int) -> None:
        self._allocated.remove(address)
        if self.device.has_memory_pools:
            driver.call("cuMemFreeAsync", address, self.handle)
        else:
            self.wait()  # Work in the queue may still use the memory.
            driver.call("cuMemFree", address)

    def free_all(self) -> None:
        for address in list(self._allocated):
            self.free(address)

    def clear(self, address: int, size: int) -> None:
        driver.call("cuMemsetD8Async", address, 0, size, self.handle)

    def read(self, here: int, there: int, size: int) -> None:
        if size:
            driver.call("cuMemcpyDtoHAsync", here, there, size, self.handle)
        self.wait()

    def write(self, here: int, there: int, size: int) -> None:
        if size:
            driver.call("cuMemcpyHtoDAsync", there, here, size, self.handle)
        self.wait()  # Pinned memory is read only when the copy's turn comes.

    def wait(self) -> None:
        driver.call("cuStreamSynchronize", self.handle)
