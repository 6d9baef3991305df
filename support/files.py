"""Writes files whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a temporary path to write to. On success that file atomically replaces `path`."""
    target = Path(os.path.realpath(path))
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        new = Path(folder, "new")
        yield new
        if target.is_file():
            shutil.copymode(target, new)
        new.replace(target)
