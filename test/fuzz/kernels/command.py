"""`python -m fuzz --kernels`. Scripts go to standard output, and counts to standard error."""

import sys
from collections import Counter, defaultdict

from .campaign import report, search


def run(seeds: range, jobs: int, most_kinds: int) -> int:
    """Reports the first failure of each kind, up to `most_kinds`, and gives the exit status."""
    verdicts, checked, seconds = Counter[str](), 0, 0.0
    failed: dict[str, list[int]] = defaultdict(list)

    def show_progress() -> None:
        failures, each = sum(map(len, failed.values())), 1000 * seconds / checked
        print(f"{checked} kernels, {failures} failed, {each:.0f} ms of CPU each", file=sys.stderr)

    for result in search(seeds, jobs):
        checked, seconds = checked + 1, seconds + result.seconds
        verdicts += result.verdicts
        if failure := result.failure:
            print(f"seed {result.seed}: {failure.kind}", file=sys.stderr)
            if failure.kind not in failed:
                print(report(result.seed, failure), end="\n# -----\n\n", flush=True)
            failed[failure.kind].append(result.seed)
            if len(failed) == most_kinds:
                break
        if checked % 1000 == 0 and checked < len(seeds):
            show_progress()
    show_progress()
    for verdict, count in sorted(verdicts.items()):
        print(f"{count:8} calls {verdict}", file=sys.stderr)
    for kind, where in failed.items():
        print(f"{len(where):8} kernels failed with {kind}; seeds {where[:10]}", file=sys.stderr)
    return 1 if failed else 0
