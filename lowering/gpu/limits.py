"""The limits of a GPU."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DeviceLimits:
    """What a device can do. The shared passes refuse, or check at run time, what exceeds it."""

    name: str
    """The model of the device, for messages."""
    max_blocks: tuple[int, int, int]
    """The greatest extent of a grid, along each axis."""
    max_threads: tuple[int, int, int]
    """The greatest extent of a block, along each axis."""
    shared_bytes: int
    """The most shared memory that a block may have."""
    local_bytes: int
    """The greatest size of one buffer of a thread."""
    argument_words: int
    """The most 64-bit words that a launch may pass."""
    lacks: tuple[str, ...] = ()
    """What kernels cannot use: scalar types such as `f64`, `warps`, `matrices`, `grid-barrier`."""
