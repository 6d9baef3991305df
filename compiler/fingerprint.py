"""What compiled code depends on besides its program and its options: the compiler and the CPU.

In an editable install our files change while the version stays the same, so the size and times of
each stand for the version. They are taken at import: a file that is edited later is not the one
that this process runs.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import llvmlite
import xdsl

from ..lowering.llvm import native
from ..lowering.llvm.cpu import host_cpu

_FOLDERS = ("support", "dialects", "passes", "lowering", "compiler", "runtime")


def _compiler_files() -> Iterator[str]:
    yield from (__file__, xdsl.__file__, llvmlite.__file__)
    for root in (Path(__file__).parents[1] / name for name in _FOLDERS):
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = set(subfolders) - {"__pycache__"}
            yield from (os.path.join(folder, x) for x in names if x.endswith((".py", ".ll")))


def _stamp(path: str) -> object:
    # Some installers give every file the same time of modification. None can set the ctime.
    status = os.stat(path)
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _fingerprint() -> str | None:
    try:
        stamps = list(map(_stamp, sorted(_compiler_files())))
    except OSError:  # As when we are imported from a zip file.
        return None
    versions = sys.version, llvmlite.__version__, native.llvm.llvm_version_info
    return hashlib.sha256(repr((stamps, versions, host_cpu().for_llvm)).encode()).hexdigest()


FINGERPRINT = _fingerprint()
"""A hash of the compiler and the CPU. It is None if unknown, and then nothing is cached."""
