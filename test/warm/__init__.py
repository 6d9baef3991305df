"""Commands that start at once, because each is a fork of a process that has imported the compiler.

Importing takes about a second, which is longer than most of the tests' commands then run.

    tir-opt x.mlir  ->  client.py  -- arguments, folder, environment, streams -->  server.py
                                   <-------------- exit status ------------------   (forks)

A test of what a new process imports, or of how it starts, must run the installed command. Set
`TIR_TEST_COLD=1` to have every test do so.
"""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

COMMANDS = ("python", "tir-opt", "tir-reduce", "tir-run", "filecheck")

INSTALLED = Path(sys.executable).parent
"""The folder that holds the installed commands."""

_HERE = Path(__file__).parent


@contextmanager
def warm_commands(environment: Mapping[str, str]) -> Iterator[Path]:
    """Starts a server, and yields a folder that holds a stand-in for each of the `COMMANDS`."""
    if os.environ.get("TIR_TEST_COLD"):
        yield INSTALLED
        return
    with TemporaryDirectory(prefix="tir-") as folder:
        address = os.path.join(folder, "socket")
        for name in COMMANDS:
            client = [sys.executable, "-IS", str(_HERE / "client.py"), address, name]
            stand_in = Path(folder, name)
            stand_in.write_text(f'#!/bin/sh\nexec {shlex.join(client)} "$@"\n')
            stand_in.chmod(0o700)
        command = [sys.executable, _HERE / "server.py", address]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, env=environment, **pipes) as server:
            try:
                if server.stdout.readline() != b"ready\n":
                    raise RuntimeError("the server of warm commands failed to start")
                yield Path(folder)
            finally:
                server.terminate()
