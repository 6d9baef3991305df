"""`tir-reduce`: prints the smallest valid program that it can find which a test script accepts."""

import argparse
import math
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from ..dialects.diagnostics import CompileError, Diagnostic
from ..dialects.parsing import make_context
from ..dialects.source import Source
from ..dialects.traits import count_with_noun
from ..support.progress import announce, showing_progress
from ..support.recursion import raised_recursion_limit
from .console import LOAD_HELP, load_plugins, read_source, report, run_tool, write_output
from .reduce.drafts import REDUCTIONS, Draft, first_drafts
from .reduce.script import Interrupted, Run, Script
from .reduce.search import minimize

_TIMEOUT_FACTOR, _LEAST_TIMEOUT = 10, 5.0
"""By default a run may take this many times as long as the first, and at least these seconds."""

_STOPPING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a positive number of seconds, got {text!r}")


def _with_test_arguments_joined(arguments: Sequence[str]) -> Iterator[str]:
    """Writes `--test-arg -q` as `--test-arg=-q`, where argparse would take -q for a flag."""
    for argument in (rest := iter(arguments)):
        value = next(rest, None) if argument == "--test-arg" else None
        yield argument if value is None else f"{argument}={value}"


def _parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tir-reduce",
        description="Prints the smallest valid program it can find for which a script exits 0.",
        epilog="Ctrl-C stops the search, and prints the smallest program so far.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", nargs="?", help="the source; - or nothing for standard input")
    add("--test", required=True, metavar="SCRIPT", help="exits 0 if the file it gets shows the bug")
    add(
        "--test-arg", action="append", default=[], metavar="ARG", help="goes before the file's path"
    )
    add("-o", dest="output", metavar="FILE", help="write the result there")
    default = f"{_TIMEOUT_FACTOR} times the first run, and at least {_LEAST_TIMEOUT:g}"
    add("--timeout", type=_seconds, metavar="SECONDS", help=f"for each run (default: {default})")
    add("--load", action="append", default=[], metavar="FILE.py", help=LOAD_HELP)
    add("--allow-unregistered-dialect", action="store_true", help="accept unknown ops and types")
    add("--version", action="version", version=f"tir-reduce {version('xdsl-tir')}")
    return parser.parse_args(list(_with_test_arguments_joined(arguments)))


def _check_output(output: str | None, file: str | None) -> None:
    """Refuses now an output that would fail or do harm at the end of a long search."""
    if output is None or output == "-":
        return
    path = Path(os.path.realpath(output))
    if file not in (None, "-") and path.is_file() and path.samefile(file):
        raise CompileError(Diagnostic(output, "this is the input; write the result to a new file"))
    is_device = os.path.exists(output) and not os.path.isfile(output)
    if path.is_dir() or not (is_device or os.access(path.parent, os.W_OK)):
        raise CompileError(Diagnostic(output, "cannot write a file there"))


def _refusal(script: Script, run: Run, subject: str, advice: str) -> CompileError:
    """Returns the error for a run that had to succeed, with what the script printed."""
    if run.status is None:
        ending = f"takes over {script.timeout:g} s"
    elif run.status < 0:
        ending = f"dies of signal {-run.status}"
    else:
        ending = f"exits {run.status}"
    output = f"; it printed:\n{run.output.rstrip()}" if run.output.strip() else ""
    return CompileError(Diagnostic(script.name, f"it {ending} on {subject}; {advice}{output}"))


class _Reducer:
    """One search. It always has the best draft so far, in case it is interrupted."""

    def __init__(self, script: Script):
        self.script = script
        self.best: Draft | None = None
        self._refused: set[str] = set()
        """The texts that were tested before the search began."""

    def reduce(self, source: Source, drafts: Sequence[Draft]) -> None:
        self.best = self._first_accepted(source, drafts)
        minimize(self.best, REDUCTIONS, self._accepts, lambda draft: draft.key)

    def _first_accepted(self, source: Source, drafts: Sequence[Draft]) -> Draft:
        script = self.script
        if (first := script.run(str(source.abridged), keep_output=True)).status != 0:
            raise _refusal(
                script, first, source.name, "it must exit 0 for a file that shows the bug"
            )
        script.timeout = script.timeout or max(_TIMEOUT_FACTOR * first.seconds, _LEAST_TIMEOUT)
        runs = {str(source.abridged): first}
        for draft in filter(Draft.reads_back, drafts):
            if draft.text not in runs:
                runs[draft.text] = script.run(draft.text, keep_output=True)
            if runs[draft.text].status == 0:
                self._refused = {text for text, run in runs.items() if run.status != 0}
                return draft
        if len(runs) == 1:
            raise CompileError(Diagnostic(source.name, "it prints as text that does not read back"))
        subject = f"{source.name} as tir-opt prints it, but 0 on the original text"
        advice = "it must not depend on the layout, such as the line that a comment is on"
        raise _refusal(script, list(runs.values())[1], subject, advice)

    def _accepts(self, draft: Draft) -> bool:
        if not draft.reads_back() or draft.text in self._refused:
            return False
        if accepted := self.script.run(draft.text).status == 0:
            self.best = draft
        announce(self.summary())
        return accepted

    def summary(self) -> str:
        """Returns the size of the best draft, and how many runs it took to find."""
        assert self.best is not None
        text = f"{_size(self.best.text)} after {count_with_noun(self.script.runs, 'run')}"
        if self.script.timeouts:
            text += f", of which {self.script.timeouts} timed out at {self.script.timeout:.3g} s"
        return text


def _size(text: str) -> str:
    return count_with_noun(len(text.splitlines()), "line")


def _run(options: argparse.Namespace) -> bool:
    name = "input.mlir" if options.file in (None, "-") else Path(options.file).name
    script = Script(options.test, options.test_arg, name, options.timeout)
    source = read_source(options.file)
    _check_output(options.output, options.file)
    load_plugins(options.load)
    drafts = first_drafts(source, make_context(options.allow_unregistered_dialect))
    reducer, outcome = _Reducer(script), "interrupted; so far reduced"
    try:
        with _stopped_by_signals(script), showing_progress("reducing"):
            reducer.reduce(source, drafts)
        outcome = "reduced"
    finally:  # Whatever ends the search, its work is not lost.
        if reducer.best is not None:
            write_output(options.output, reducer.best.text.encode())
            sys.stdout.flush()
            if not reducer.best.module.ops:
                report(f"{script.name}: warning: it exits 0 even for an empty module")
            report(f"{outcome} {_size(str(source.abridged))} to {reducer.summary()}")
    return True


@contextmanager
def _stopped_by_signals(script: Script) -> Iterator[None]:
    """Lets a signal stop the search, but not the writing of its result."""
    # One that is ignored already, as under `nohup`, stays so.
    numbers = [x for x in _STOPPING_SIGNALS if signal.getsignal(x) != signal.SIG_IGN]
    try:
        for number in numbers:
            signal.signal(number, script.interrupt)
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)


def main() -> None:
    """Runs `tir-reduce` on the command line's arguments, and exits."""
    try:
        with raised_recursion_limit():
            run_tool(lambda: _run(_parse_arguments(sys.argv[1:])))
    except Interrupted as interruption:  # A shell leaves its loop only if the command dies so.
        signal.signal(interruption.number, signal.SIG_DFL)
        signal.raise_signal(interruption.number)
