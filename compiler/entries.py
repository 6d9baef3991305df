"""The format of a file in the disk cache: a value, and the blobs that it refers to.

    checksum | length of the pickle | pickle | blob | blob | ...

The checksum covers the file's name and the pickle. The pickle gives each blob's size and hash, so
every byte is checked before the value is returned. A blob that the reader will have anyway, because
it is part of the key, is left out.
"""

import hashlib
import io
import pickle
import struct
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any

from ..support.blobs import Blob, Spool

_HEADER = struct.Struct("<32sQ")


def _checksum(name: str, pickled: bytes) -> bytes:
    return hashlib.sha256(name.encode() + pickled).digest()


def encode_entry(name: str, value: object, given: Iterable[Blob]) -> tuple[int, Iterator[bytes]]:
    """Returns the size of a value's file, and its bytes in pieces."""
    pickler = _Pickler(stream := io.BytesIO(), given)
    pickler.dump(value)
    pickled = stream.getvalue()
    start = _HEADER.pack(_checksum(name, pickled), len(pickled)) + pickled
    size = len(start) + sum(map(len, pickler.blobs))
    return size, chain([start], *(blob.pieces() for blob in pickler.blobs))


def read_entry(name: str, file: IO[bytes], size: int, given: Iterable[Blob]) -> Any:
    """Returns the value in a file of `size` bytes, or raises an exception if it is damaged."""
    checksum, length = _HEADER.unpack(file.read(_HEADER.size))
    if length > size or checksum != _checksum(name, pickled := file.read(length)):
        raise ValueError(f"{name} is damaged")
    value = _Unpickler(pickled, file, given).load()
    if file.read(1):
        raise ValueError(f"{name} is too long")
    return value


class _Pickler(pickle.Pickler):
    """Lists the blobs that are to follow the pickle."""

    def __init__(self, stream: IO[bytes], given: Iterable[Blob]):
        super().__init__(stream)
        self.blobs, self._known = list[Blob](), set(given)

    def persistent_id(self, obj: object) -> tuple[bytes, int] | None:
        if not isinstance(obj, Blob):
            return None
        if obj not in self._known:
            self._known.add(obj)
            self.blobs.append(obj)
        return obj.digest, len(obj)


class _Unpickler(pickle.Unpickler):
    """Copies each blob out of the file, which anything may happen to later."""

    def __init__(self, pickled: bytes, rest: IO[bytes], given: Iterable[Blob]):
        super().__init__(io.BytesIO(pickled))
        self._rest, self._spool, self._known = rest, Spool(), {x.digest: x for x in given}

    def persistent_load(self, pid: tuple[bytes, int]) -> Blob:
        digest, size = pid
        if digest not in self._known:
            self._known[digest] = self._spool.add(self._rest.read(size))
        if self._known[digest].digest != digest:
            raise ValueError("a blob is damaged")
        return self._known[digest]
