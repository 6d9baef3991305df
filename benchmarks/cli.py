"""Benchmarks xdsl-tir against NumPy, Numba, TVM, Halide and gcc, on one thread.

Every result is checked before it counts. The report is Markdown, and the exit status is 1 if a
contender failed or is not installed. Without a command, runs `speed`.
"""

import argparse
import math
import sys
import tempfile
from collections import defaultdict
from collections.abc import Collection
from functools import partial
from pathlib import Path

from . import chart, host, kernel_calls, latency, report
from .cases import CASES
from .contest import FLOOR, OURS, Absences, Contest
from .further.cases import FURTHER_CASES
from .peers import PEERS
from .timing import race

JIT_PEERS = ("numba", "tvm", "halide")


def speed(args: argparse.Namespace, absences: Absences) -> None:
    """Time the static-shape kernels against the best peer for each, and against a floor.

    The floor is a loop that only moves the kernel's bytes or, for a product, only does its
    multiply-adds, in registers at the CPU's peak rate.
    """
    ratios = _against_peers(args, absences)
    known = {kernel: ratio for kernel, ratio in ratios.items() if ratio is not None}
    if args.chart and known:
        args.chart.write_text(chart.svg(known))


def further(args: argparse.Namespace, absences: Absences) -> None:
    """Time the further kernels, written in Python with dynamic shapes, as `speed` does."""
    _against_peers(args, absences)


def _against_peers(args: argparse.Namespace, absences: Absences) -> dict[str, float | None]:
    """Prints the table, and returns the best peer's time over ours for each kernel."""
    titles = ["Kernel", "Floor (µs)", "Ours (µs)", "Best peer", "Peer (µs)", "Peer / ours"]
    report.header(*titles, *(["Other peers (µs)"] if args.all_peers else []))
    ratios = {}
    for kernel in args.kernels:
        contest = Contest(kernel, absences)
        contest.enter_ours()
        contest.enter_floor()
        for peer in PEERS:
            contest.enter_peer(peer)
        times = contest.run(args.seconds)
        floor, ours = times.pop(FLOOR, None), times.pop(OURS, None)
        best, *others = sorted(times, key=times.get) or [None]
        ratios[kernel] = report.ratio(times.get(best), ours)
        cells = [kernel, floor, ours, best, times.get(best), ratios[kernel]]
        if args.all_peers:
            cells.append(", ".join(f"{label} {times[label]:.1f}" for label in others))
        report.row(*cells)
    report.geometric_mean(list(ratios.values()))
    report.worst(ratios, min)
    return ratios


def shapes(args: argparse.Namespace, absences: Absences) -> None:
    """Time the dynamic-shape kernels against the static, per element of work.

    They run at the standard sizes, and at odd sizes: one less in each extent, which leaves the
    longest tail at every vector width.
    """
    report.header("Kernel", "Static (µs)", "Dynamic / static", "Odd sizes", "Odd / static")
    ratios = {}
    for kernel in args.kernels:
        sizes = CASES[kernel].sizes
        odd_sizes = tuple(size - 1 for size in sizes)
        standard, odd = Contest(kernel, absences), Contest(kernel, absences, odd_sizes)
        standard.enter_ours("static")
        standard.enter_ours("dynamic", dynamic=True)
        odd.enter_ours("odd", dynamic=True)
        times = race(standard.calls | odd.calls, args.seconds)
        if "odd" in times:
            times["odd"] *= math.prod(sizes) / math.prod(odd_sizes)
        static = times.get("static")
        row = {label: report.ratio(times.get(label), static) for label in ("dynamic", "odd")}
        report.row(kernel, static, row["dynamic"], " × ".join(map(str, odd_sizes)), row["odd"])
        ratios |= {f"{kernel}, {label}": ratio for label, ratio in row.items()}
    print()
    report.worst(ratios, max)


def calls(args: argparse.Namespace, absences: Absences) -> None:
    """Time a call of saxpy on three NumPy arrays of 16 elements, and calls of Python kernels."""
    contest = Contest("saxpy", absences, sizes=(16,))
    contest.enter_ours(dynamic=True)
    for peer in JIT_PEERS:
        contest.enter_peer(peer, variants=False)
    # These two builders convert the arrays ahead of the call. Keep that as a second row.
    for peer in ("tvm", "halide"):
        if call := contest.calls.pop(peer, None):
            contest.enter(peer, lambda *arrays, function=call.func: partial(function, *arrays))
            contest.calls[f"{peer}, arrays converted beforehand"] = call
    report.header("Contender", "Call (ns)")
    for label, microseconds in contest.run(args.seconds).items():
        report.row(label, microseconds * 1e3)
    print()
    report.header("Call of a Python kernel", "Ours (ns)", "Numba (ns)", "Ours / Numba")
    for name in kernel_calls.CASES:
        times = race(kernel_calls.contenders(name, absences), args.seconds)
        nanoseconds = {label: microseconds * 1e3 for label, microseconds in times.items()}
        ours, numba = nanoseconds.get(OURS), nanoseconds.get(kernel_calls.NUMBA)
        report.row(name, ours, numba, report.ratio(ours, numba))


def compile_(args: argparse.Namespace, absences: Absences) -> None:
    """Time compiling and calling: cold in a fresh process, import included, then warm."""
    latency.write_bytecode()
    report.header("Kernel", "Contender", "Import (ms)", "Cold (ms)", "Warm (ms)", "Warm / Numba's")
    for kernel in args.kernels:
        with tempfile.TemporaryDirectory() as cache:
            measured = _latencies(kernel, cache, args.repeats, absences)
        numba = min((run.warm for run in measured.get("numba", ())), default=None)
        for label, runs in measured.items():
            load, cold, warm = map(min, zip(*runs, strict=True))
            report.row(kernel, label, load, cold, warm, report.ratio(warm, numba))
    print()
    report.header("Command, on a small file", "Start to exit (ms)")
    rounds = [list(map(latency.measure_tool, latency.TOOLS)) for _ in range(3 * args.repeats)]
    for command, *times in zip(latency.TOOLS, *rounds, strict=True):
        report.row(f"`{command}`", min(times))


def _latencies(
    kernel: str, cache: str, repeats: int, absences: Absences
) -> dict[str, list[latency.Latency]]:
    ours = (OURS, latency.OURS_IN_PYTHON)
    cached = {f"{x}, from the disk cache": partial(latency.measure, kernel, x, cache) for x in ours}
    measures = cached | {x: partial(latency.measure, kernel, x) for x in (*ours, *JIT_PEERS)}
    runs = defaultdict(list)
    for label in [*cached, *list(measures) * repeats]:
        try:
            if label in measures:
                runs[label].append(measures[label]())
        except ChildProcessError as error:
            absences.record(kernel, label, error)
            del measures[label]
    # The very first runs only filled the cache.
    return {label: runs[label][-repeats:] for label in measures}


def bounds(args: argparse.Namespace, absences: Absences) -> None:
    """Time the dynamic-shape kernels with bounds checks against without."""
    report.header("Kernel", "Checked (µs)", "Unchecked (µs)", "Checked / unchecked")
    ratios = []
    for kernel in args.kernels:
        contest = Contest(kernel, absences)
        contest.enter_ours("checked", dynamic=True, check_bounds=True)
        contest.enter_ours("unchecked", dynamic=True, check_bounds=False)
        times = contest.run(args.seconds)
        checked, unchecked = times.get("checked"), times.get("unchecked")
        ratios.append(report.ratio(checked, unchecked))
        report.row(kernel, checked, unchecked, ratios[-1])
    report.geometric_mean(ratios)


def python(args: argparse.Namespace, absences: Absences) -> None:
    """Time the kernels written in Python against their dynamic-shape .mlir forms."""
    from . import python_kernels

    report.header("Kernel", "Python (µs)", ".mlir (µs)", "Python / .mlir")
    ratios = []
    for kernel in args.kernels:
        contest = Contest(kernel, absences)
        contest.enter("python", partial(partial, getattr(python_kernels, kernel)))
        contest.enter_ours("mlir", dynamic=True)
        times = contest.run(args.seconds)
        ratios.append(report.ratio(times.get("python"), times.get("mlir")))
        report.row(kernel, times.get("python"), times.get("mlir"), ratios[-1])
    report.geometric_mean(ratios)


COMMANDS = {
    "speed": speed,
    "further": further,
    "shapes": shapes,
    "calls": calls,
    "compile": compile_,
    "bounds": bounds,
    "python": python,
}


def _kernel(known: Collection[str], name: str) -> str:
    if name not in known:
        raise argparse.ArgumentTypeError(f"no kernel {name!r}; choose from {', '.join(known)}")
    return name


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a positive integer, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    subparsers = parser.add_subparsers(dest="command", required=True)
    commands = {
        name: subparsers.add_parser(name, help=run.__doc__.splitlines()[0], description=run.__doc__)
        for name, run in COMMANDS.items()
    }
    for name, default in (
        ("speed", CASES),
        ("further", FURTHER_CASES),
        ("shapes", CASES),
        ("bounds", CASES),
        ("python", CASES),
        ("compile", ["saxpy", "softmax"]),
    ):
        commands[name].add_argument(
            "kernels",
            nargs="*",
            type=partial(_kernel, FURTHER_CASES if name == "further" else CASES),
            default=list(default),
            metavar="KERNEL",
            help=f"default: {' '.join(default)}",
        )
    for name in ("speed", "further", "shapes", "bounds", "calls", "python"):
        commands[name].add_argument(
            "--seconds", type=float, default=2.0, help="time to spend on each kernel (default: 2)"
        )
    for name in ("speed", "further"):
        commands[name].add_argument("--all-peers", action="store_true", help="show every peer")
    commands["speed"].add_argument(
        "--chart", type=Path, metavar="FILE.svg", help="draw the ratios in this file"
    )
    commands["compile"].add_argument(
        "--repeats", type=_count, default=3, help="processes to take the best of (default: 3)"
    )
    return parser


def main() -> int:
    argv = sys.argv[1:]
    if not argv or argv[0] not in (*COMMANDS, "-h", "--help"):
        argv.insert(0, "speed")
    args = _parser().parse_args(argv)
    print(host.describe(), end="\n\n")
    absences = Absences()
    COMMANDS[args.command](args, absences)
    if lines := absences.lines():
        print("", *lines, sep="\n")
    return 1 if absences.failed else 0
