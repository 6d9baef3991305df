"""Checks many kernels, and makes a report of each that fails. Kernels run only in children."""

import time
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from xdsl_tir import frontend as T

from ..campaign import CRASH, HANG
from ..isolation import Death, in_child, in_children
from .case import Call, Case, Module, compile_with_source
from .check import Checked, Failure, check
from .generator import generate
from .oracle.record import OutOfFuel
from .shrink import shrink

_BATCH = 25
_SECONDS_FOR_A_BATCH, _SECONDS_FOR_A_KERNEL, _SECONDS_WHILE_SHRINKING = 300, 60, 20

_OWN_FAULT = "a fault in the fuzzer"

_WARMING = """
@T.kernel
def main(x, y):
    for i in T.parallel(len(x)):
        x[i] = math.exp(y[i])
    return x.copy()
"""


class Result(NamedTuple):
    seed: int
    verdicts: Counter[str]
    failure: Failure | None
    seconds: float
    """Of CPU time, to make the kernel and check it."""


@cache
def _warm_up() -> None:
    """Loads once, before any fork, what each child would otherwise load for itself."""
    empty = Call((), (), ("np.zeros(0)", "np.zeros(0)"))
    Module(compile_with_source(_WARMING), T=T).run(empty)


def _checked_or_death(result: Checked | Death) -> Checked:
    if isinstance(result, Death):
        return Checked(Counter(), Failure(HANG if result.is_timeout else CRASH, str(result), -1))
    return result


def _check_seed(seed: int) -> Result:
    start = time.process_time()
    try:
        checked = check(generate(seed))
    except (Exception, OutOfFuel):  # A kernel's errors are outcomes, and never come here.
        checked = Checked(Counter(), Failure(_OWN_FAULT, traceback.format_exc(limit=-4), -1))
    return Result(seed, *checked, time.process_time() - start)


def _check_until_failure(seeds: Sequence[int]) -> list[Result]:
    results = []
    for seed in seeds:
        results.append(_check_seed(seed))
        if results[-1].failure:  # It may have corrupted this process.
            break
    return results


def _after_a_death(seeds: Sequence[int], death: Death) -> Iterator[Result]:
    """Checks each seed of a batch alone, to find the one to blame."""
    is_explained = False
    for seed, result in in_children(_check_seed, seeds, _SECONDS_FOR_A_KERNEL):
        if isinstance(result, Death):
            result = Result(seed, *_checked_or_death(result), 0)
        is_explained = is_explained or bool(result.failure)
        if seed == seeds[-1] and not is_explained:
            detail = f"{death} on seeds {seeds[0]} to {seeds[-1]}, but on none alone"
            result = result._replace(failure=Failure(CRASH, detail, -1))
        yield result


def search(seeds: Sequence[int], jobs: int = 1) -> Iterator[Result]:
    """The result for each seed, as its batch finishes."""
    _warm_up()
    waiting = [seeds[n : n + _BATCH] for n in range(0, len(seeds), _BATCH)]
    while waiting:
        batches, waiting = waiting, []  # What failures leave of these makes the next round.
        for batch, results in in_children(
            _check_until_failure, batches, _SECONDS_FOR_A_BATCH, jobs
        ):
            if isinstance(results, Death):
                yield from _after_a_death(batch, results)
                continue
            yield from results
            if rest := batch[len(results) :]:
                waiting.append(rest)


def _failure_of_candidate(case: Case) -> Failure | None:
    try:
        return check(case).failure
    except (Exception, OutOfFuel):  # Shrinking has made something that is no program.
        return None


def report(seed: int, failure: Failure) -> str:
    """A script for the smallest case that shrinking finds to fail in the same way."""

    def still_fails(candidate: Case) -> bool:
        nonlocal failure
        again = in_child(partial(_failure_of_candidate, candidate), _SECONDS_WHILE_SHRINKING)
        if isinstance(again, Death):
            again = _checked_or_death(again).failure
        if same := again is not None and again.kind == failure.kind:
            failure = again
        return same

    _warm_up()
    case = generate(seed)
    if failure.kind not in (HANG, _OWN_FAULT):
        calls = case.calls[: failure.position + 1 or None]
        if still_fails(shorter := replace(case, calls=calls)):
            case = shorter
        case = shrink(case, still_fails)
    summary = f"Seed {seed}, {failure.kind}: {failure.detail}"
    return "".join(f"# {line}\n" for line in summary.splitlines()) + case.script()
