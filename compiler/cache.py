"""The disk cache: a folder with a file for each value, named after a hash of its key.

A file appears by a rename, and nothing is locked. Since the values are code, a folder or a file
that someone else could have written is never read. Whatever goes wrong, the value is simply made
again. `entries.py` has the format of the files.
"""

import hashlib
import os
import re
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from ..support.blobs import Blob
from .entries import encode_entry, read_entry
from .fingerprint import FINGERPRINT

T = TypeVar("T")

MAX_BYTES = 256 << 20
MAX_FILES = 2000
"""The most files that are kept. Every write lists the folder, so they must stay few."""

LARGE_FILE = 8 << 20
MAX_BYTES_IN_LARGE_FILES = 4 << 30
"""Large files, which hold weights, have a limit of their own, so that they push out no others."""

_OUR_FILE = re.compile(r"[0-9a-f]{64}\.tir(\.[0-9a-f]+)?")
"""The name of an entry, or of one being written. The folder may hold other files too."""


def cached(
    key: Callable[[], object],
    make: Callable[[], T],
    keep: Callable[[], bool] = lambda: True,
    given: Collection[Blob] = (),
) -> T:
    """Returns the value stored under `key()`, or else `make()`, which is stored if `keep()`.

    The `repr` of a key must show all that the value depends on, beyond the `FINGERPRINT`. The
    blobs that are `given` are in the key, and so are not stored.
    """
    with _private_folder() as folder:
        if folder is None or FINGERPRINT is None:
            return make()
        name = hashlib.sha256(repr((FINGERPRINT, key())).encode()).hexdigest() + ".tir"
        with suppress(Exception):  # Unpickling may raise anything.
            return _read(folder, name, given)
        value = make()
        if keep():
            with suppress(Exception):
                _write(folder, name, *encode_entry(name, value, given))
            with suppress(OSError):
                _evict(folder)
        return value


def location() -> Path | None:
    """Returns the cache's folder, or None if the cache is turned off."""
    if (chosen := os.environ.get("TIR_CACHE_DIR")) is not None:
        return Path(os.path.expanduser(chosen)) if chosen else None
    bases = os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache")
    return next((Path(base, "xdsl-tir") for base in bases if os.path.isabs(base)), None)


def _is_private(status: os.stat_result) -> bool:
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


@contextmanager
def _private_folder() -> Iterator[int | None]:
    """Yields the folder if it is safe. A descriptor ensures that the one checked is used."""
    with ExitStack() as stack:
        folder = None
        with suppress(OSError):
            if path := location():
                path.mkdir(0o700, parents=True, exist_ok=True)
                opened = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, opened)
                folder = opened if _is_private(os.fstat(opened)) else None
        yield folder


def _opener(folder: int) -> Callable[[str, int], int]:
    """Returns an opener for the folder's files, which follows no link and waits for no pipe."""
    safely = os.O_NOFOLLOW | os.O_NONBLOCK
    return lambda name, flags: os.open(name, flags | safely, 0o600, dir_fd=folder)


def _read(folder: int, name: str, given: Collection[Blob]) -> Any:
    with open(name, "rb", opener=_opener(folder)) as file:
        status = os.fstat(file.fileno())
        if not _is_private(status):
            raise PermissionError(f"{name} may have been written by someone else")
        value = read_entry(name, file, status.st_size, given)
        with suppress(OSError):  # A read-only cache still serves.
            os.utime(file.fileno())
        return value


def _write(folder: int, name: str, size: int, pieces: Iterator[bytes]) -> None:
    disk = os.fstatvfs(folder)
    if size > min(MAX_BYTES_IN_LARGE_FILES, disk.f_bavail * disk.f_frsize // 2):
        return
    draft = f"{name}.{os.urandom(8).hex()}"
    try:
        with open(draft, "xb", opener=_opener(folder)) as file:
            file.writelines(pieces)
        os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft, dir_fd=folder)


def _evict(folder: int) -> None:
    """Keeps the most recently used files that fit the limits."""
    files: dict[str, os.stat_result] = {}
    for name in filter(_OUR_FILE.fullmatch, os.listdir(folder)):
        with suppress(FileNotFoundError):  # Another process may be evicting too.
            files[name] = os.lstat(name, dir_fd=folder)
    room = {False: MAX_BYTES, True: MAX_BYTES_IN_LARGE_FILES}
    for count, name in enumerate(sorted(files, key=lambda name: -files[name].st_mtime_ns), 1):
        is_large = files[name].st_size > LARGE_FILE
        room[is_large] -= files[name].st_size
        if count > MAX_FILES or room[is_large] < 0:
            with suppress(OSError):
                os.unlink(name, dir_fd=folder)
