"""Offers each pass as a command-line flag. The passes run in the order of their flags."""

import argparse
import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from xdsl.passes import ModulePass
from xdsl.universe import XDSL_UNIVERSE
from xdsl.utils.arg_spec import ArgSpec, parse_pipeline
from xdsl.utils.exceptions import ArgSpecParseError

from ..dialects.diagnostics import CompileError
from ..dialects.plugins import load_pass
from ..passes.manager.spelling import split_pipeline
from .universe import PASSES, UNIVERSE

Available = Mapping[str, Callable[[], type[ModulePass]]]
"""Maps the name of each pass to a function that loads its class."""

_TARGET_WITH_OPTIONS = re.compile(r"""\btarget=(?:'([^']*)'|([\w-]+(?: +-[^\s{}]+)+))""")


class EveryPass(Available):
    """Our passes and xDSL's. Those of plug-ins are not listed, but are found by name."""

    def __init__(self) -> None:
        self._built_in = XDSL_UNIVERSE.all_passes | UNIVERSE.all_passes

    def __getitem__(self, name: str) -> Callable[[], type[ModulePass]]:
        if name not in self._built_in and (kind := load_pass(name)):
            return lambda: kind
        return self._built_in[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._built_in)

    def __len__(self) -> int:
        return len(self._built_in)


class _AddPass(argparse.Action):
    """Appends a flag's pass, in xDSL's spelling `name{options}`, to `namespace.pipeline`."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        spec = values if self.const is None else f"{self.const}{{{values.strip()}}}"
        namespace.pipeline = [*namespace.pipeline, spec]


class _AddPipeline(argparse.Action):
    """Appends the passes of a pipeline in mlir-opt's spelling to `namespace.pipeline`."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        namespace.pipeline = [*namespace.pipeline, *split_pipeline(values)]


def add_pipeline_flags(parser: argparse.ArgumentParser, description: str) -> Any:
    """Adds `-p` and `--pass-pipeline`, which fill the list `pipeline`, and returns their group."""
    parser.set_defaults(pipeline=[])
    group = parser.add_argument_group("passes", description)
    group.conflict_handler = "resolve"
    example = "passes in xDSL's spelling, such as 'lower-intrin{target=opencl},cse'"
    group.add_argument("-p", "--passes", action=_AddPass, default="", help=example)
    example = "passes in mlir-opt's spelling, such as 'builtin.module(tir-simplify,cse)'"
    group.add_argument("--pass-pipeline", action=_AddPipeline, metavar="PIPELINE", help=example)
    return group


def add_pass_flags(parser: argparse.ArgumentParser, available: Available, with_help: bool) -> None:
    """Adds a flag for each pass. Call it after xDSL has added its own arguments.

    It replaces xDSL's `-p` with one that keeps its place among the flags. Describing the
    passes means importing them all, so that is done only `with_help`.
    """
    group = add_pipeline_flags(
        parser,
        'Options follow an equals sign: --lower-intrin="target=opencl fuse-fma=false". '
        f"xDSL's own passes are flags too: {', '.join(n for n in available if n not in PASSES)}.",
    )
    summary = "first run the passes that the file names, as a crash reproducer does"
    group.add_argument("--run-reproducer", action="store_true", help=summary)
    for name in available:
        summary = _help_of(available[name]()) if with_help and name in PASSES else argparse.SUPPRESS
        group.add_argument(
            f"--{name}", action=_AddPass, const=name, nargs="?", metavar="=OPTIONS", help=summary
        )


def _help_of(kind: type[ModulePass]) -> str:
    """Returns the first paragraph of a pass's docstring, and the defaults of its options."""
    summary = inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0]
    fields = dataclasses.fields(kind)
    defaults = " ".join(
        f"{x.name.replace('_', '-')}={spell_option(x.default) or '...'}" for x in fields
    )
    return (f"{summary} ({defaults})" if defaults else summary).replace("%", "%%")


def spell_option(value: object) -> str:
    """Returns the value of a pass's option as a flag spells it."""
    if isinstance(value, tuple):
        return ",".join(map(spell_option, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def with_two_dashes(arguments: Sequence[str], parser: argparse.ArgumentParser) -> list[str]:
    """Adds a dash to each long flag that has just one, as mlir-opt allows in `-mlir-timing`."""
    short_of_one = {flag[1:] for flag in parser._option_string_actions if flag.startswith("--")}
    return [f"-{x}" if x.partition("=")[0] in short_of_one else x for x in arguments]


def with_explicit_options(arguments: Sequence[str], available: Available) -> list[str]:
    """Appends `=` to each bare pass flag, so that `--cse x.mlir` takes no file for its options."""
    flags = {f"--{name}" for name in available}
    return [f"{argument}=" if argument in flags else argument for argument in arguments]


def _check_option_names(spec: ArgSpec, kind: type[ModulePass]) -> None:
    known = [field.name.replace("_", "-") for field in dataclasses.fields(kind) if field.init]
    for name, values in spec.parameters.items():
        if name.replace("_", "-") not in known:
            hint = f'; write "target={name}"' if "target" in known and not values else ""
            raise ValueError(f"it takes {' and '.join(known) or 'none'}, got {name}{hint}")


def _make_pass(spec: ArgSpec, available: Available) -> ModulePass:
    if spec.name not in available:
        raise CompileError(f"there is no pass {spec.name!r}; tir-opt --help lists those that exist")
    kind = available[spec.name]()
    try:
        _check_option_names(spec, kind)
        return kind.from_spec(spec)
    except (ValueError, TypeError) as error:
        why = re.sub(
            r"Incompatible types: given \((.*?),?\), expected <class '(\w+)'>",
            r"expected a \2, got \1",
            str(error),
        )
        raise CompileError(f"the options of {spec.name} are wrong: {why}") from None


def make_passes(specs: Sequence[str], available: Available) -> list[ModulePass]:
    """Returns the passes that `specs` spell, or raises a `CompileError` that says what is wrong."""
    passes: list[ModulePass] = []
    for text in specs:
        # A target's own options stay with it, as in `target=llvm -mcpu=x86-64-v3`.
        quoted = _TARGET_WITH_OPTIONS.sub(lambda m: f'target="{m[1] or m[2] or ""}"', text)
        try:
            passes += [_make_pass(spec, available) for spec in parse_pipeline(quoted)]
        except ArgSpecParseError as error:
            why = str(error).strip().rpartition("\n")[2].strip()
            raise CompileError(f"cannot read the passes {text!r}: {why}") from None
    return passes
