"""Puts a module's large globals in memory, one after another, where its code can read them."""

import ctypes
import mmap
from collections.abc import Sequence
from contextlib import suppress

from ...lowering.llvm.data import Data

_HUGE_PAGE = 2 << 20


class DataSegment:
    """The memory of some globals, which lasts as long as this object does."""

    def __init__(self, data: Sequence[Data]):
        self.addresses: dict[str, int] = {}
        if not data:
            return
        size = sum(len(x.contents) + x.alignment for x in data)
        boundary = _HUGE_PAGE if size > _HUGE_PAGE else 1
        self._memory = memory = _allocate(size + boundary, in_huge_pages=size > _HUGE_PAGE)
        base = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        memory.seek(-base % boundary)
        for x in data:
            memory.seek(-memory.tell() % x.alignment, 1)
            self.addresses[x.name] = base + memory.tell()
            for piece in x.contents.pieces():
                memory.write(piece)


def _allocate(size: int, in_huge_pages: bool) -> mmap.mmap:
    try:
        memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    except OSError:
        raise MemoryError(f"cannot allocate {size} bytes for the module's globals") from None
    if in_huge_pages:
        with suppress(OSError):  # The kernel may have none.
            memory.madvise(mmap.MADV_HUGEPAGE)
    return memory
