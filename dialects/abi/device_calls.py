"""The packed functions through which host code uses a device, whichever device that is."""

from enum import StrEnum


class DeviceCall(StrEnum):
    """The name of each function. `lower-device-ops` calls them, and the runtime provides them."""

    LAUNCH = "xdsl_tir.device.launch"
    """Takes a kernel's name, the three extents of the grid, the shared bytes, and the words."""
    ALLOCATE = "xdsl_tir.device.allocate"
    """Takes a source position, an element's size and the extents. Returns the address of zeros."""
    FREE = "xdsl_tir.device.free"
    """Takes an address that `ALLOCATE` has returned."""
    READ = "xdsl_tir.device.read"
    """Takes an address on the host, one on the device, and how many bytes to copy to the host."""
    WRITE = "xdsl_tir.device.write"
    """Takes the arguments of `READ`, and copies to the device."""
