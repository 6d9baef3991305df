"""Large runs of bytes, such as a model's weights, which wait in a temporary file until needed.

A built module has its weights in the layout that its code reads. It also keeps them as they were
written, for pickles and later builds. As blobs, those further copies take no memory.
"""

import hashlib
import os
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

PIECE = 1 << 18
"""How much is read or written at once. It fits in a core's cache."""

_KEPT_IN_MEMORY = 1 << 20
"""How much a `Spool` takes before it opens a file."""


class _Extent(NamedTuple):
    spool: "Spool"
    offset: int


class Blob:
    """Bytes that never change. A process has one blob for equal bytes, so `==` compares them."""

    def __init__(self, digest: bytes, size: int, storage: bytes | _Extent):
        self.digest, self._size, self._storage = digest, size, storage

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<blob {self.digest.hex()}>"

    def __bytes__(self) -> bytes:
        return self._read(0, self._size)

    def pieces(self) -> Iterator[bytes]:
        """Yields the bytes, a piece at a time."""
        for start in range(0, self._size, PIECE):
            yield self._read(start, min(PIECE, self._size - start))

    def _read(self, start: int, size: int) -> bytes:
        if isinstance(self._storage, bytes):
            return self._storage[start : start + size]
        return self._storage.spool.read(self._storage.offset + start, size)


_blobs = weakref.WeakValueDictionary[bytes, Blob]()


class Spool:
    """Makes blobs that share one file. It has no name, and goes with the last of them."""

    def __init__(self) -> None:
        self._size = 0

    def add(self, data: bytes) -> Blob:
        """Returns the blob of `data`. It stays in memory if the file cannot be written."""
        digest = hashlib.sha256(data).digest()
        if (blob := _blobs.get(digest)) is not None:
            return blob
        storage, offset = data, self._size
        self._size += len(data)
        if self._size > _KEPT_IN_MEMORY:
            with suppress(OSError):
                self._write(offset, memoryview(data))
                storage = _Extent(self, offset)
        return _blobs.setdefault(digest, Blob(digest, len(data), storage))

    @cached_property
    def _descriptor(self) -> int:
        with tempfile.TemporaryFile() as file:
            descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, descriptor).atexit = False
        return descriptor

    # Threads and forks share the descriptor, so nothing here relies on its position.

    def _write(self, offset: int, data: memoryview) -> None:
        while data:
            written = os.pwrite(self._descriptor, data, offset)
            offset, data = offset + written, data[written:]

    def read(self, offset: int, size: int) -> bytes:
        data = os.pread(self._descriptor, size, offset)
        if not data and size:
            raise OSError("a temporary file of weights has been cut short")
        # One call reads at most 2 GiB.
        return data + self.read(offset + len(data), size - len(data)) if len(data) < size else data
