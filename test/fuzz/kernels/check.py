"""Runs a case's calls in the real kernel, and judges each by what the oracle allows."""

import re
import traceback
from collections import Counter
from typing import NamedTuple

from xdsl_tir import frontend as T
from xdsl_tir.runtime import CompileError

from .case import Case, Module, compile_with_source
from .oracle import Oracle
from .oracle.record import Allowed, Excuse, Record
from .oracle.values import fits
from .outcome import Difference, Outcome, difference, narrowed

SAME_VALUE = "compared: CPython's value"
SAME_ERROR = "raised what CPython raises"
COMPARED = "compared"
"""How the verdict on a call begins if its values were compared."""

_COMPILER = re.compile(r"xdsl\.|llvmlite\.|xdsl_tir\.(passes|lowering)\.")
"""The modules through which nothing but a `CompileError` may reach a user."""

_FRONT_END = re.compile(r"xdsl_tir\.frontend\.(?!kernels\.(arguments|dispatch)$)")
"""These pass a kernel's own errors on, but may raise none."""


class Failure(NamedTuple):
    kind: str
    """Failures are grouped by it, and shrinking keeps to it."""
    detail: str
    position: int = 0
    """That of the call that failed."""


class Checked(NamedTuple):
    verdicts: Counter[str]
    """How the calls that passed did so."""
    failure: Failure | None


def check(case: Case) -> Checked:
    return check_module(case, Module(compile_with_source(case.source), T=T))


def check_module(case: Case, module: Module) -> Checked:
    """Checks that a module does what the case's source may do."""
    oracle, verdicts = Oracle(case), Counter[str]()
    oracle.survey()
    got = None
    for position, call in enumerate(case.calls):
        module.change(call)
        if call.changes or not (got and isinstance(got.error, CompileError)):
            got = module.run(call)  # A refusal would only be repeated.
        verdict = _internal_error(got.error) or _judge(got, oracle, position)
        if isinstance(verdict, Difference):
            return Checked(verdicts, Failure(*verdict, position))
        verdicts[verdict] += 1
    return Checked(verdicts, None)


def _internal_error(error: Exception | None) -> Difference | None:
    if error is None or isinstance(error, CompileError):
        return None
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = [frame.f_globals.get("__name__", "") for frame in frames]
    ours = [name for name in modules if name.startswith("xdsl_tir.")]
    if not any(map(_COMPILER.match, modules)) and not (ours and _FRONT_END.match(ours[-1])):
        return None
    where = f"{modules[-1]}.{frames[-1].f_code.co_name}"
    detail = "".join(traceback.format_exception(error, limit=-4))
    return Difference(f"an internal {type(error).__name__} in {where}", detail)


def _judge(got: Outcome, oracle: Oracle, position: int) -> str | Difference:
    """The verdict by the first run of the oracle that allows the outcome, or what is wrong."""
    objections, unspecified = [], None
    for record in oracle.alternatives(position):
        wanted = oracle.reference(position, record)
        if isinstance(got.error, CompileError):
            verdict = _judge_refusal(got.error, wanted, record, oracle)
        elif got.error:
            verdict = _judge_error(got.error, wanted, record)
            if isinstance(verdict, Difference) and wanted.error:
                # The first error may be in a test whose outcome is known without it.
                later = (guess.error for guess in oracle.guesses(position, record))
                if any(isinstance(error, type(got.error)) for error in later):
                    verdict = f"raised: {Allowed.UNUSED}"
        else:
            verdict = _judge_value(got, wanted, record, oracle, position)
        if isinstance(verdict, str):
            return verdict
        objections.append(verdict)
        unspecified = unspecified or record.unspecified
    return f"not compared: {unspecified}" if unspecified else objections[0]


def _judge_value(
    got: Outcome, wanted: Outcome, record: Record, oracle: Oracle, position: int
) -> str | Difference:
    if wanted.error:
        if all(
            not x.error and not _departure(got, oracle, x) for x in oracle.guesses(position, record)
        ):
            return f"{COMPARED}: {Allowed.UNUSED}"
        kind = f"a value where CPython raises {type(wanted.error).__name__}"
        return Difference(kind, f"got {got.result!r}, not {wanted.error!r}")
    allowed = set(record.differences) | ({Allowed.UNUSED} if record.errors else set())
    departure = _departure(got, oracle, wanted)
    if departure and record.has_rounded_math:
        departure = _departure(got, oracle, *oracle.bounds(position, record)) and departure
        allowed.add(Allowed.MATH_ROUNDING)
    return departure or (f"{COMPARED}: {min(allowed)}" if allowed else SAME_VALUE)


def _departure(got: Outcome, oracle: Oracle, *wanted: Outcome) -> Difference | None:
    if oracle.has_joins:
        got = got._replace(result=narrowed(got.result, like=wanted[0].result))
    return difference(got, *wanted)


def _judge_error(error: Exception, wanted: Outcome, record: Record) -> str | Difference:
    if any(isinstance(x, type(error)) for x in record.errors):
        return SAME_ERROR
    if why := record.excuses.get(type(error)):
        return f"raised: {why}"
    name, message = type(error).__name__, str(error).rpartition(": error: ")[2]
    if wanted.error:
        kind = f"{name} where CPython raises {type(wanted.error).__name__}"
        return Difference(kind, f"got {error!r}, not {wanted.error!r}")
    kind = f"{name} where CPython gives a value: {_without_details(message)}"
    return Difference(kind, f"got {error!r}, not {wanted.result!r}")


def _judge_refusal(
    error: CompileError, wanted: Outcome, record: Record, oracle: Oracle
) -> str | Difference:
    if wanted.error:
        return "refused: CPython raises"
    message = error.diagnostics[0].message
    wide = [x for x in map(int, re.findall(r"-?\d+", message)) if not -(2**63) <= x < 2**63]
    is_computed = record.excuses.get(OverflowError) == Excuse.WIDE_INT
    is_computed |= "past the 64 bits" in message  # From constants, on any path.
    if any(is_computed or str(abs(x)) in oracle.text for x in wide):
        return f"refused: {Excuse.WIDE_INT}"
    misfit = re.search(r"the int (-?\d+) is out of bounds for (u?int\d+)", message)
    if misfit and not fits(int(misfit[1]), misfit[2]):  # Only a constant is known this early.
        return f"refused: {Excuse.LITERAL}"
    kind = f"refused where CPython gives a value: {_without_details(message)}"
    return Difference(kind, str(error))


def _without_details(message: str) -> str:
    """A message without its place, its numbers and the generator's names, which end in numbers."""
    message = re.sub(r"^<kernel \d+>[:\d]* ?", "", message)
    return re.sub(r"-?\w*\d[\w.+-]*", "_", message)[:70]
