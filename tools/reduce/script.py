"""Runs the user's test script on a text, and leaves no file or process of that run behind."""

import errno
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from ...dialects.diagnostics import CompileError, Diagnostic

_POLL_SECONDS = 0.02
_SHOWN_BYTES = 4000


class Interrupted(BaseException):
    """A signal, such as that of Ctrl-C, has asked the program to stop."""

    def __init__(self, number: int):
        self.number = number


class Run(NamedTuple):
    """The outcome of one run of the script."""

    status: int | None
    """The exit status, minus the number of a fatal signal, or None if its time ran out."""
    seconds: float
    output: str
    """The end of what it printed, if that was asked for."""


class Script:
    """A command that is given the path of a file as its last argument."""

    def __init__(self, name: str, arguments: Sequence[str], file_name: str, timeout: float | None):
        self.name, self.timeout = name, timeout
        self.runs = self.timeouts = 0
        self._command, self._file_name = [_find(name), *arguments], file_name
        self._is_running, self._signal = False, None

    def run(self, text: str, keep_output: bool = False) -> Run:
        """Runs the script on a new file, which it may change, in a temporary folder."""
        with self._signals_deferred():
            try:
                with tempfile.TemporaryDirectory(prefix="tir-reduce-") as folder:
                    (path := Path(folder, self._file_name)).write_text(text, encoding="utf-8")
                    run = self._run_on(path, keep_output)
            except OSError as error:
                raise CompileError(f"cannot use a temporary file: {error.strerror}") from None
        self.runs += 1
        self.timeouts += run.status is None
        return run

    def _run_on(self, path: Path, keep_output: bool) -> Run:
        with tempfile.TemporaryFile() if keep_output else open(os.devnull, "r+b") as output:
            start = time.monotonic()
            with self._process(path, output) as process:
                status = self._wait(process, start)
            output.seek(max(0, output.seek(0, os.SEEK_END) - _SHOWN_BYTES))
            return Run(status, time.monotonic() - start, output.read().decode(errors="replace"))

    def interrupt(self, number: int, frame: object) -> None:
        """Handles a signal by raising `Interrupted`, once any run has been cleared away."""
        is_first, self._signal = self._signal is None, self._signal or number
        if is_first and not self._is_running:
            raise Interrupted(number)

    @contextmanager
    def _signals_deferred(self) -> Iterator[None]:
        self._is_running = True
        try:
            yield
        finally:
            self._is_running = False
        if self._signal is not None:
            raise Interrupted(self._signal)

    @contextmanager
    def _process(self, path: Path, output: IO[bytes]) -> Iterator[subprocess.Popen[bytes]]:
        """Starts the script in a session of its own, and at the end kills all that is in it."""
        try:
            process = subprocess.Popen(
                [*self._command, path],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            raise CompileError(Diagnostic(self.name, self._why_not_started(error))) from None
        with process:
            try:
                yield process
            finally:
                _kill_session(process.pid)

    def _wait(self, process: subprocess.Popen[bytes], start: float) -> int | None:
        deadline = start + (self.timeout or float("inf"))
        while self._signal is None and time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(_POLL_SECONDS)
        return None

    def _why_not_started(self, error: OSError) -> str:
        if error.errno == errno.ENOEXEC:
            return "it does not say how to run it; start it with a line such as `#!/bin/sh`"
        if error.errno == errno.ENOENT and os.path.exists(self._command[0]):
            with open(self._command[0], errors="replace", newline="\n") as script:
                line = script.readline(200).removesuffix("\n")
            return f"the interpreter in its first line, {line!r}, does not exist"
        return f"cannot run it: {error.strerror}"


def _find(name: str) -> str:
    """Returns the path of a script. A bare name is looked up in this folder, and then in PATH."""
    if (path := name if os.path.isfile(name) else shutil.which(name)) is None:
        why = "it is a folder, not a script" if os.path.isdir(name) else "there is no such script"
        raise CompileError(
            Diagnostic(name, f"{why}; give --test a file, and --test-arg its arguments")
        )
    if not os.access(path, os.X_OK):
        raise CompileError(Diagnostic(name, "it is not executable; `chmod +x` makes it so"))
    return os.path.abspath(path)


def _kill_session(session: int) -> None:
    """Kills a session's first process group, and on Linux the others, such as `timeout` makes."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(session, signal.SIGKILL)
    killed: set[int] = set()
    while members := set(_members_of(session)) - killed:  # One may have forked meanwhile.
        for member in members:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(member, signal.SIGKILL)
        killed |= members


def _members_of(session: int) -> Iterator[int]:
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(ProcessLookupError, PermissionError):
            if os.getsid(int(entry.name)) == session:
                yield int(entry.name)
