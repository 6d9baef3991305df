"""The handling of input, output and a user's mistakes that `tir-opt` and `tir-run` share."""

import os
import runpy
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from ..dialects.diagnostics import CompileError, Diagnostic, PassError, Position
from ..dialects.source import Source
from ..support.files import replacing

LOAD_HELP = "a Python file to run first, which may register rules and functions"


def read_source(path: str | None) -> Source:
    """Reads the file at `path`, or standard input if `path` is None or `-`."""
    return Source.read(sys.stdin.buffer, "<stdin>") if path in (None, "-") else Source.open(path)


def load_plugins(paths: Sequence[str]) -> None:
    """Runs each Python file, and reports an exception in one as a mistake at its line."""
    for path in paths:
        try:
            runpy.run_path(path)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == path and frame.lineno]
            where = Position(path, lines[-1], 1) if lines else path
            raise CompileError(Diagnostic(where, f"{type(error).__name__}: {error}")) from None


def write_output(path: str | None, data: bytes) -> None:
    """Writes to standard output or to a file. A failure leaves the old file whole."""
    if path is None or path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # Such as /dev/null or a pipe.
            Path(path).write_bytes(data)
            return
        with replacing(path) as new:
            new.write_bytes(data)
    except OSError as error:
        raise CompileError(Diagnostic(path, f"cannot write it: {error.strerror}")) from None


def report(error: object) -> None:
    """Prints an error to standard error."""
    print(error, file=sys.stderr)


def _report_fault(error: PassError) -> None:
    """Prints the fault of a pass, with the traceback from the pass's own first frame on."""
    report(f"error: {error}")
    if (cause := error.__cause__) is None:
        report("note: the fault is the pass's; --mlir-print-ir-after-failure shows what it left")
    else:
        frames = cause.__traceback__ and cause.__traceback__.tb_next
        traceback.print_exception(type(cause), cause, frames)


def run_tool(tool: Callable[[], bool]) -> NoReturn:
    """Exits with 0 if `tool` returns true, and with 1 if it returns false or meets a mistake."""
    # Compiled code never looks at Python's signals, and a closed pipe is no error of ours.
    for name in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(name, signal.SIG_DFL)
    try:
        succeeded = tool()
    except CompileError as error:
        report(error)
        succeeded = False
    except PassError as error:
        _report_fault(error)
        succeeded = False
    sys.exit(0 if succeeded else 1)
