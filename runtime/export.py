"""Links compiled code into a shared library, for tvm-ffi to load."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..dialects.diagnostics import CompileError
from ..support.files import replacing


def write_library(path: Path, image: bytes, libraries: Sequence[str]) -> None:
    """Links an object file and the `libraries` that it calls, with `$CC` or else `cc`."""
    with replacing(path) as new:
        source = new.with_name("module.o")
        source.write_bytes(image)
        linker = shlex.split(os.environ.get("CC") or "cc")
        needed = [name if os.path.isabs(name) else f"-l:{name}" for name in libraries]
        folders = {os.path.dirname(name) for name in needed if os.path.isabs(name)}
        searched = [word for folder in folders for word in ("-Xlinker", f"-rpath={folder}")]
        # The pool's threads outlive any `dlclose`, so the code must stay mapped.
        options = ["-shared", "-pthread", "-Wl,-z,nodelete", "-lm", *searched]
        try:
            command = [*linker, "-o", new, source, *needed, *options]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        except OSError as error:
            why = f"cannot run {linker[0]}: {error.strerror}; set CC, or export a .o file"
            raise CompileError(f"cannot link {path}: {why}") from None
        if done.returncode:
            advice = "For another architecture, set CC to a cross-compiler, or export a .o file."
            raise CompileError(f"cannot link {path}:\n{done.stderr.strip()}\n{advice}")
