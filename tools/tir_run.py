"""`tir-run`: compiles or interprets a file, and calls one of its functions."""

import argparse
import io
import math
import re
import sys
import timeit
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from ..dialects.abi.signature import Signature, is_array
from ..dialects.diagnostics import CompileError, Diagnostic, PassError
from ..dialects.literals import Literal
from ..dialects.source import Source
from ..dialects.traits import count_with_noun
from ..dialects.types import is_scalar, is_value
from ..runtime.module import Module
from ..support.recursion import raised_recursion_limit
from .console import LOAD_HELP, load_plugins, read_source, report, run_tool, write_output
from .engines import Engines
from .expectations import check_expectations, find_expectations
from .pass_flags import add_pipeline_flags
from .tracing_flags import add_tracing_flags
from .values import read_value, show_value

_MAX_SHOWN = 1000
"""The most elements of a buffer that are printed."""

_SAVE_HINT = "; pass --save FOLDER to keep them"

_NEGATIVE = re.compile(r"-(\d|\.\d|inf|nan)")


def _parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tir-run",
        usage="%(prog)s [file] [arguments ...] [options]",
        description="Calls a function of an MLIR file, and prints its results and what it wrote.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", nargs="?", help="the source; - or nothing for standard input")
    add("arguments", nargs="*", help="literals such as 2.5f, lists such as '[1, 2]', or .npy files")
    add("--entry", metavar="NAME", help="the function to call (default: the only one, or main)")
    engine = parser.add_mutually_exclusive_group().add_argument
    engine("--interpret", action="store_true", help="run the interpreter, not compiled code")
    engine("--sanitize", action="store_true", help="raise on races and misused warp ops")
    add("--time", action="store_true", help="then call it repeatedly, and print the best time")
    add("--save", metavar="FOLDER", help="save each result and written buffer there as .npy")
    add("--expect", action="store_true", help="check the file's EXPECT comments on every engine")
    add("--split-input-file", action="store_true", help="with --expect, split at `// -----`")
    add("--target", default="llvm", help='such as "llvm -mcpu=x86-64-v3" (default: this CPU)')
    add("--no-fuse-fma", dest="fuse_fma", action="store_false", help="round each product")
    add("--no-check-bounds", dest="check_bounds", action="store_false", help="trust each index")
    add("-g", dest="debug", action="store_true", help="give compiled code line tables")
    add("--library", action="append", default=[], help="a shared library with C functions to call")
    add("--load", action="append", default=[], metavar="FILE.py", help=LOAD_HELP)
    add("--version", action="version", version=f"tir-run {version('xdsl-tir')}")
    add_pipeline_flags(
        parser, "These run first, in order. They may be ours, xDSL's or a plug-in's."
    )
    add_tracing_flags(parser)
    # A space in front keeps argparse from taking -2.5f for a flag. Literals ignore it.
    return parser.parse_intermixed_args([f" {x}" if _NEGATIVE.match(x) else x for x in arguments])


def _check_file_expectations(source: Source, engines: Engines, is_split: bool) -> bool:
    """Checks the `EXPECT` comments of each part of the file, and returns whether all passed."""
    chunks = source.chunks() if is_split else [source]
    if not (tested := [chunk for chunk in chunks if any(find_expectations(chunk))]):
        raise CompileError(Diagnostic(source.name, "it has no `// EXPECT:` comment to check"))
    passed = True
    for chunk in tested:
        try:
            with chunk.quoted_in_errors():
                check_expectations(chunk, engines.each(chunk))
        except CompileError as error:
            report(error)
            passed = False
    return passed


def _choose_function(module: Module, name: str | None, source: Source) -> Signature:
    """Returns the function called `name`, or by default the only one, or else `main`."""
    names = list(module) or list(module.uncallable)
    if name:
        chosen = name.removeprefix("@")
    elif len(names) == 1:
        chosen = names[0]
    else:
        chosen = "main"
    if chosen in module.uncallable:
        raise CompileError(Diagnostic(source.name, module.uncallable[chosen]))
    if chosen not in names:
        problem = f"there is no public function @{chosen}" if name or not names else "pass --entry"
        known = f"; it has {', '.join(f'@{n}' for n in names)}" if names else ""
        raise CompileError(Diagnostic(source.name, problem + known))
    return module.signatures[chosen]


def _read_arguments(signature: Signature, texts: Sequence[str]) -> list[Any]:
    if len(texts) != len(signature.parameters):
        types = ", ".join(str(parameter.type) for parameter in signature.parameters)
        takes = count_with_noun(len(signature.parameters), "argument")
        is_split_by_shell = any(text.count("[") != text.count("]") for text in texts)
        hint = "; put quotes around each list, as in '[1, 2]'" if is_split_by_shell else ""
        raise CompileError(f"@{signature.name}({types}) takes {takes}, got {len(texts)}{hint}")
    values: list[Any] = []
    for parameter, text in zip(signature.parameters, texts, strict=True):
        is_padded = text.startswith(" ") and _NEGATIVE.match(text, 1)  # By `_parse_arguments`.
        try:
            values.append(read_value(text[1:] if is_padded else text, parameter.type))
        except (ValueError, TypeError) as error:
            raise CompileError(f"{signature.name}: {parameter}: {error}") from None
    return values


def _save(folder: str, name: str, array: Any) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CompileError(Diagnostic(folder, f"cannot make it: {error.strerror}")) from None
    np.save(stream := io.BytesIO(), array)
    write_output(str(Path(folder, f"{name}.npy")), stream.getvalue())


def _is_too_large_to_show(array: Any) -> bool:
    return math.prod(n or 1 for n in array.shape) > _MAX_SHOWN


def _show_results(signature: Signature, returned: Any, folder: str | None) -> None:
    """Prints each result, and also saves it if there is a `folder`."""
    results = returned if isinstance(returned, tuple) else [returned]
    for position, (value, type) in enumerate(zip(results, signature.results, strict=False)):
        if is_array(type) and _is_too_large_to_show(value):
            hint = "" if folder else _SAVE_HINT
            print(f"result{position} has {value.size} elements{hint}")
        else:
            print(show_value(value, type))
        if folder and (is_value(type) or is_array(type)):
            array = Literal(value, type).to_array() if is_scalar(type) else value
            _save(folder, f"result{position}", array)


def _show_written(signature: Signature, arguments: list[Any], folder: str | None) -> None:
    """Prints each buffer that the function may write, or saves it if there is a `folder`."""
    taken = {f"result{position}" for position in range(len(signature.results))}
    for parameter in (p for p in signature.parameters if p.written):
        array, name = arguments[parameter.position], parameter.name
        if not name or name in taken:
            name = f"arg{parameter.position}"
        taken.add(name)
        if folder:
            _save(folder, name, array)
        elif _is_too_large_to_show(array):
            print(f"{name} has {array.size} elements{_SAVE_HINT}")
        else:
            print(f"{name} = {show_value(array, parameter.type)}")


def _time(call: Callable[[], object]) -> str:
    timer = timeit.Timer(call)
    calls, seconds = timer.autorange()
    best = min(seconds, *timer.repeat(2, calls)) / calls
    runs = f"3 runs of {count_with_noun(calls, 'call')}"
    return f"time: {best * 1e6:.3f} us per call, the best of {runs}"


def _run(options: argparse.Namespace) -> bool:
    source = read_source(options.file)
    load_plugins(options.load)
    engines = Engines(options)
    if options.expect:
        return _check_file_expectations(source, engines, options.split_input_file)
    with source.quoted_in_errors():
        module = engines.chosen(source)
    signature = _choose_function(module, options.entry, source)
    arguments = _read_arguments(signature, options.arguments)
    try:
        function = module[signature.name]
        _show_results(signature, function(*arguments), options.save)
        _show_written(signature, arguments, options.save)
        if options.time:
            print(_time(lambda: function(*arguments)))
    except (CompileError, PassError):  # A call may compile, for a new layout or for overlap.
        raise
    except Exception as error:
        with source.quoted_in_errors():
            raise CompileError(Diagnostic.of_runtime_error(error)) from None
    return True


def main() -> None:
    """Runs `tir-run` on the command line's arguments, and exits."""
    with raised_recursion_limit():
        run_tool(lambda: _run(_parse_arguments(sys.argv[1:])))
