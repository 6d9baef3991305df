"""The command line. Failing programs go to standard output, and progress to standard error."""

import argparse
import os
import sys
import time

from .campaign import report, search
from .generator import generate, generate_launch
from .generator.nests import generate_nest
from .generator.tensors import generate_tensors
from .kernels import command


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m fuzz", description="Checks that every engine agrees on random programs."
    )
    add = parser.add_argument
    add("--programs", type=int, default=1000, help="how many to check (default: 1000)")
    add("--seed", type=int, default=0, help="that of the first; the rest count up (default: 0)")
    add("--jobs", type=int, default=os.cpu_count(), help="processes (default: one per core)")
    add("--failures", type=int, default=10, help="stop after this many (default: 10)")
    add("--launches", action="store_true", help="make kernel launches")
    add("--nests", action="store_true", help="make nests of loops, for the loop passes")
    add("--tensors", action="store_true", help="make programs on tensors, for the array passes")
    add(
        "--kernels",
        action="store_true",
        help="compare Python kernels with CPython; failures of one kind then count as one",
    )
    options = parser.parse_args()
    if min(options.programs, options.jobs, options.failures) < 1:
        parser.error("--programs, --jobs and --failures must be at least 1")

    os.environ["TIR_CACHE_DIR"] = ""
    seeds = range(options.seed, options.seed + options.programs)
    if options.kernels:
        return command.run(seeds, options.jobs, options.failures)
    start, checked, failed = time.monotonic(), 0, 0

    def show_progress() -> None:
        rate = checked / (time.monotonic() - start)
        print(f"{checked} programs, {failed} failed, {rate:.1f} a second", file=sys.stderr)

    kinds = {"nests": generate_nest, "launches": generate_launch, "tensors": generate_tensors}
    make = next((kinds[kind] for kind in kinds if getattr(options, kind)), generate)
    for program, failure in search(seeds, options.jobs, make):
        checked += 1
        if failure:
            failed += 1
            print(f"seed {program.seed}: {failure.kind} with {failure.engine}", file=sys.stderr)
            print(report(program, failure), end="\n// -----\n\n", flush=True)
            if failed == options.failures:
                break
        if checked % 1000 == 0 and checked < options.programs:
            show_progress()
    show_progress()
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
