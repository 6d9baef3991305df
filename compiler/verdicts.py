"""Collects what the passes report, and makes of it one account of each loop that the user wrote.

The pipeline copies loops, so it may report on one many times, and differently each time:

| Reports on | Count |
|---|---|
| Code for overlapping arguments, and a function whose every call has been inlined | Never |
| A cold copy, such as the one that keeps its bounds checks | Only for want of any other |
| A border, a remainder, or a loop that a pass has added | Only for want of a better |
| The loops of a nest that an earlier pass has settled, as by tiling it | Never |
| A loop's instances for different calls | Each, in one remark if they disagree |

Each innermost loop gets one *verdict*: that it is vectorized, why it is not, or what settled it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from ..dialects.diagnostics import Position, position_in
from ..passes.analysis.accesses import access_of, atomic_of
from ..passes.analysis.graphs import reachable
from ..passes.analysis.signatures import callers_of, functions, is_public
from ..passes.analysis.structure import LOOPS, ancestors
from ..passes.cleanup.inlining import InlineCalls
from ..passes.cpu.vectorize import VectorizeLoops
from ..passes.manager.running import Pipeline, instrumented
from ..passes.prepare.stage import preparation
from ..passes.utils.marks import DISJOINT, FALLBACK, OVERLAPPING, TRIPS, is_finished
from ..passes.utils.naming import spell_from_ir
from ..passes.utils.remarks import THREADED, VECTORIZED, Outcome, Report, reporting_to
from ..support.recursion import raised_recursion_limit
from .explanation import Remark
from .written_loops import Site, WrittenLoops, function_around, own_ops

_PREPARING = {step.name for step in preparation()}
"""The passes that bring the user's loops to the forms that a survey knows."""

_NEVER_COLD = (Outcome.SETTLED, Outcome.REFUSED)
"""The outcomes that matter even in a loop that the passes take to be cold."""

_IN_SOME_CALLS = "in every call"

_UNSTRUCTURED = "it is made of branches between blocks, and is not a tir.for (left to LLVM)"

_Copy = tuple[str, int]
"""A loop as one call runs it: the function that it is in, and its instance there."""


@dataclass(frozen=True, eq=False)
class _Record:
    """A report, with all that is needed of its loop, which may be gone by the end."""

    remark: Remark
    outcome: Outcome
    function: str
    site: Site
    loops: set[Site]
    """The loop itself, and those inside it if the action was applied."""
    accesses: set[Site]
    """The accesses of those loops."""
    is_cold: bool
    is_short: bool
    is_innermost: bool

    @property
    def copy(self) -> _Copy:
        return self.function, self.site.instance

    def covers(self, other: "_Record") -> bool:
        """Returns whether another report is on one of this one's loops, in the same copy."""
        return self.function == other.function and other.site in self.loops


class RemarkCollector:
    """Listens to the passes that run inside `collecting`. It changes nothing in the IR."""

    def __init__(self, spellings: Mapping[Position, str] | None = None, overlapping: bool = False):
        """`spellings` has the source text of accesses, where a front end knows it.

        With `overlapping`, the remarks are on the code for arguments that overlap, and no other.
        """
        self._spellings, self._overlapping = spellings or {}, overlapping
        self._written: WrittenLoops | None = None
        self._records: list[_Record] = []
        self._settling: list[_Record] = []
        self._guards: list[tuple[_Record, str]] = []
        """The loops that run only behind a test, each with the words that say when."""
        self._reassociating: set[Position | None] = set()
        """The ops that the program has with the fast-math flag `reassoc`."""
        self._pass_name = ""
        self._called: set[str] = set()
        """The private functions that the program calls, before any is inlined."""
        self._idle: set[str] = set()
        """The functions that ordinary calls no longer run."""
        self._has_seen_every_loop = False

    @contextmanager
    def collecting(self) -> Iterator[None]:
        with instrumented(self._around_pass), reporting_to(self):
            yield

    @contextmanager
    def _around_pass(self, step: ModulePass, module: ModuleOp) -> Iterator[None]:
        if not isinstance(step, Pipeline):
            with raised_recursion_limit():
                self._survey(module)
            self._pass_name, self._idle = step.name, self._idle_functions(module)
        yield
        self._has_seen_every_loop |= isinstance(step, VectorizeLoops)

    def _survey(self, module: ModuleOp) -> None:
        """Takes note of the user's loops, if the last pass has prepared or inlined them."""
        if self._written is None:
            flagged = (x for x in module.walk() if "reassoc" in _fast_math_flags(x))
            self._reassociating = {position_in(op.location) for op in flagged} - {None}
        if self._written is None or self._pass_name in _PREPARING:
            self._written = WrittenLoops(module)
            self._called |= _private_callees(module)
        elif self._pass_name == InlineCalls.name:
            self._written.number_instances(module)

    def _idle_functions(self, module: ModuleOp) -> set[str]:
        defined, callees = functions(module), defaultdict[str, list[str]](list)
        for callee, callers in callers_of(module).items():
            for caller in callers:
                callees[caller].append(callee)
        unused = DISJOINT if self._overlapping else OVERLAPPING
        roots = [
            name
            for name, function in defined.items()
            if name not in self._called and unused not in function.attributes
        ]
        return defined.keys() - reachable(roots, callees)

    def spelling_of(self, op: Operation) -> str | None:
        position, access = position_in(op.location), access_of(op) or atomic_of(op)
        if not (position and access and self._written and position in self._written.spellings):
            return None
        first, *others = self._written.spellings[position]
        return self._spellings.get(position) or (spell_from_ir(access) if others else first)

    def is_written_guard(self, op: Operation) -> bool:
        return self._written is not None and position_in(op.location) in self._written.guards

    def had_reassoc_flag(self, op: Operation) -> bool:
        return position_in(op.location) in self._reassociating

    def hear(self, report: Report) -> None:
        loop, action, outcome, detail = report
        function = function_around(loop)
        written = self._written
        if written is None or (site := written.site_of(loop)) is None or function in self._idle:
            return
        is_applied = outcome not in (Outcome.MISSED, Outcome.REFUSED)
        headline = action if is_applied else _negated(action)
        severity = "warning" if outcome is Outcome.REFUSED else "remark"
        message = f"{headline}: {detail}" if detail else headline
        loops = [op for op in loop.walk() if isinstance(op, LOOPS)]
        record = _Record(
            Remark(site.position, severity, message, action, is_applied, self._pass_name),
            outcome,
            function,
            site,
            loops={site, *filter(None, map(written.site_of, loops if is_applied else ()))},
            accesses=written.accesses(loop.walk() if is_applied else own_ops(loop)),
            is_cold=any(
                is_finished(x) or FALLBACK in x.attributes for x in (loop, *ancestors(loop))
            ),
            is_short=TRIPS in loop.attributes,
            is_innermost=len(loops) == 1,
        )
        if outcome is Outcome.GUARDED:
            self._guards.append((record, detail))
            return
        if is_applied and _is_a_verdict(record):
            record = self._qualified(record)
        earlier = (x for x in self._settling if x.remark.pass_name != self._pass_name)
        if action == THREADED or not any(x.covers(record) for x in earlier):
            self._records.append(record)
            if outcome is Outcome.SETTLED:
                self._settling.append(record)

    def _qualified(self, success: _Record) -> _Record:
        """Adds to a verdict when it holds, if the loop has a plain copy for the other times."""
        guards = dict.fromkeys(when for loop, when in self._guards if loop.covers(success))
        message = "; ".join([success.remark.message, *guards])
        return replace(success, remark=success.remark._replace(message=message))

    def remarks(self) -> list[Remark]:
        """Returns the remarks in source order, and those on one loop in the passes' order."""
        if (written := self._written) is None:
            return []
        verdicts = [x for x in self._records if _is_a_verdict(x)]
        others = [x for x in self._records if x.outcome is Outcome.SETTLED or not _is_a_verdict(x)]
        found = _merge_actions([x for x in others if _is_the_users(x, written)])
        fused = {x.position for x in found if x.applied and x.action == "fused"}
        by_position: dict[Position, list[_Record]] = defaultdict(list)
        for record in (x for x in verdicts if x.outcome is not Outcome.REFUSED):
            for position in {site.position for site in record.loops | record.accesses}:
                by_position[position].append(record)
        for position, accesses in written.innermost.items():
            candidates = {x for at in (position, *accesses) for x in by_position[at]}
            if candidates:
                ordered = [x for x in verdicts if x in candidates]
                found += _verdict(position, written, ordered)
            elif self._has_seen_every_loop and position not in fused:
                message = "removed: it never runs, or nothing uses what it computes"
                found.append(Remark(position, "remark", message, "removed", True, ""))
        if self._has_seen_every_loop:
            message = f"{_negated(VECTORIZED)}: {_UNSTRUCTURED}"
            found += (
                Remark(x, "remark", message, VECTORIZED, False, "") for x in written.unstructured
            )
        settled = {x.site.position for x in self._settling}
        for position, inside in written.wanting_lanes.items():
            if settled.isdisjoint(inside):
                found = _with_warning(found, position, verdicts)
        return sorted(dict.fromkeys(found), key=lambda remark: remark.position)


def _fast_math_flags(op: Operation) -> Collection[str]:
    return getattr(op.properties.get("fastmath"), "data", ())


def _private_callees(module: ModuleOp) -> set[str]:
    """Returns the functions that only calls from other functions of the module can run."""
    callers = callers_of(module)
    return {
        name
        for name, function in functions(module).items()
        if callers[name] - {name} and not is_public(function)
    }


def _negated(action: str) -> str:
    """Puts `not` before an action's last word, as in `bounds checks not removed`."""
    *subject, verb = action.split()
    return " ".join([*subject, "not", verb])


def _is_a_verdict(record: _Record) -> bool:
    return record.remark.action == VECTORIZED or record.outcome is Outcome.SETTLED


def _is_the_users(record: _Record, written: WrittenLoops) -> bool:
    """Returns whether a loop is the program's. One that a pass adds has accesses of its own."""
    is_added = record.accesses and not any(x.position in written.spellings for x in record.accesses)
    return record.site.position in written.positions and not is_added


def _merge_actions(records: Sequence[_Record]) -> list[Remark]:
    """Returns one remark for each action on each loop.

    Of the reports on one copy, the first success counts, or else the last failure.
    """
    records = [x for x in records if not x.is_cold or x.outcome in _NEVER_COLD]
    successes = [x for x in records if x.remark.applied]
    groups: dict[tuple[Position, str], dict[_Copy, _Record]] = defaultdict(dict)
    for record in records:
        remark = record.remark
        if remark.applied:
            groups[remark.position, remark.action].setdefault(record.copy, record)
        elif not any(_overrules(x, record) for x in successes):
            groups[remark.position, remark.action][record.copy] = record
    return [
        _of_all_copies([x.remark for x in group.values()], len(group)) for group in groups.values()
    ]


def _overrules(success: _Record, failure: _Record) -> bool:
    """Returns whether an action has been applied after all to a loop on which it once failed."""
    if success.remark.action != failure.remark.action or not success.covers(failure):
        return False
    return success.site == failure.site or success.outcome is Outcome.SETTLED


def _verdict(position: Position, written: WrittenLoops, records: list[_Record]) -> list[Remark]:
    """Returns the verdict on an innermost loop, or nothing if another remark has settled it."""
    accesses = written.innermost[position]

    def own(sites: set[Site], positions: set[Position]) -> list[Site]:
        return [site for site in sites if site.position in positions]

    def merit(record: _Record) -> tuple[int, ...]:
        """Ranks a report by how surely its loop is the one that does this loop's work."""
        shared, is_itself = own(record.accesses, accesses), bool(own(record.loops, {position}))
        return (
            record.outcome is Outcome.SETTLED,
            _is_the_users(record, written),
            record.remark.applied or record.is_innermost,
            bool(shared),
            not record.is_cold,
            is_itself,
            record.remark.applied,
            not record.is_short,
            len(shared),
        )

    copies: dict[_Copy, list[_Record]] = defaultdict(list)
    for record in records:
        sites = own(record.loops, {position}) + own(record.accesses, accesses)
        for instance in sorted({site.instance for site in sites}):
            copies[record.function, instance].append(record)
    remarks: list[Remark] = []
    for best in (max(reversed(group), key=merit) for group in copies.values()):
        if best.outcome is not Outcome.SETTLED:
            # A loop that is vectorized along an outer one has its remark there.
            is_enclosed = bool(own(best.loops, {position}))
            remarks.append(best.remark if is_enclosed else best.remark._replace(position=position))
    where = "in one of its loops" if position in written.compound else _IN_SOME_CALLS
    return [_of_all_copies(remarks, len(copies), where)] if remarks else []


def _with_warning(found: list[Remark], position: Position, verdicts: list[_Record]) -> list[Remark]:
    """Returns the remarks with a warning on a loop that asks for lanes, if it gets none.

    That is its own verdict if it has one. An outer loop has the first reason that was given.
    """
    if own := [x for x in found if x.position == position and x.action == VECTORIZED]:
        return [x._replace(severity="warning") if x in own and not x.applied else x for x in found]
    # A loop that a pass has added may have this position, so only the successes shown count.
    successes = [x for x in verdicts if x.remark.applied and x.remark in found]
    successes = [x for x in successes if x.site.position < position]
    for record in verdicts:
        is_its_own = record.site.position == position and not record.is_cold
        if (
            is_its_own
            and not record.remark.applied
            and not any(x.covers(record) for x in successes)
        ):
            return [*found, record.remark._replace(severity="warning")]
    return found


def _of_all_copies(remarks: Sequence[Remark], copies: int, where: str = _IN_SOME_CALLS) -> Remark:
    """Returns one remark for those on a loop's copies. It gives a failure, if any copy has one."""
    failures = [x for x in remarks if not x.applied]
    if not failures or len(failures) == copies:
        return remarks[0]
    remark = failures[0]
    reason = remark.message.partition(": ")[2]
    return remark._replace(message=f"{_negated(remark.action)} {where}: {reason}")
