"""The flags that show the pipeline at work. They are spelled as mlir-opt's are."""

import argparse
from collections.abc import Collection
from dataclasses import replace

from ..compiler.tracing import Tracing, pass_names

_SWITCHES = {
    "print_ir_before_all": "print the IR before each pass",
    "print_ir_after_all": "print the IR after each pass",
    "print_ir_after_change": "print the IR after a pass only if the pass has changed it",
    "print_ir_after_failure": "print the IR after a pass that fails",
    "timing": "report the time of each pass, and of LLVM",
}


def add_tracing_flags(parser: argparse.ArgumentParser) -> None:
    """Adds a flag for each field of `Tracing`."""
    add = parser.add_argument_group(
        "tracing", "These see each step inside tir-pipeline too, and write to standard error."
    ).add_argument
    for moment in ("before", "after"):
        add(
            f"--mlir-print-ir-{moment}",
            dest=f"print_ir_{moment}",
            action="extend",
            type=pass_names,
            default=[],
            metavar="PASS,...",
            help=f"print the IR {moment} these passes",
        )
    for name, summary in _SWITCHES.items():
        add(f"--mlir-{name.replace('_', '-')}", dest=name, action="store_true", help=summary)
    add(
        "--dump-pass-pipeline",
        action="store_true",
        help="print every pass that will run, as a line for --pass-pipeline",
    )
    add(
        "--mlir-pass-pipeline-crash-reproducer",
        dest="crash_reproducer",
        metavar="FILE",
        help="if a pass fails, write the input and the pipeline to FILE, for --run-reproducer",
    )
    # Scripts for mlir-opt pass these with the flags above. Here they hold in any case.
    for flag in ("--mlir-disable-threading", "--mlir-print-ir-module-scope"):
        add(flag, action="store_true", help=argparse.SUPPRESS)


def tracing_of(arguments: argparse.Namespace) -> Tracing:
    """Returns what the parsed flags ask for."""
    return Tracing(**{name: getattr(arguments, name) for name in Tracing.names()})


def limited_to(tracing: Tracing, passes: Collection[str]) -> Tracing:
    """Returns what the flags ask of a pipeline that has only some of the passes that they name."""
    after = [name for name in tracing.print_ir_after if name in passes]
    # With no name left, asking for changes would ask for those of every pass.
    selects_none = tracing.print_ir_after and not (after or tracing.print_ir_after_all)
    return replace(
        tracing,
        print_ir_before=[name for name in tracing.print_ir_before if name in passes],
        print_ir_after=after,
        print_ir_after_change=tracing.print_ir_after_change and not selects_none,
    )
