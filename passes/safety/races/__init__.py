"""Static race detection: refuses a kernel's launch if its indices show a data race.

    for "threadIdx.x" t: out[0] += x[t]       error: ... use T.atomic_add

A launch with `tir.requested = "race-free"` is simulated for its first few blocks, with its
arguments unknown. It is refused only if two threads surely touch one element with no barrier in
between, and one of them stores what the other neither reads back nor stores too. Whatever depends
on data is left to the sanitizer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.dialects.func import CallOp

from ....dialects.diagnostics import CompileError, Diagnostic, position_of
from ...analysis.signatures import callee_of, functions
from ...utils.base_pass import Pass
from ...utils.launches import launches_in
from ...utils.marks import REQUESTED

if TYPE_CHECKING:
    from .history import Race


@dataclass(frozen=True)
class RefuseRaces(Pass):
    """Reports each launch that should be free of races, and in which the indices show one."""

    name = "refuse-races"

    def run(self, module: ModuleOp) -> None:
        if mistakes := list(_find_races(module)):
            raise CompileError(*dict.fromkeys(mistakes))


def _find_races(module: ModuleOp) -> Iterator[Diagnostic]:
    """Yields a diagnostic for the first race of each launch that should have none."""
    for launch in launches_in(module):
        if launch.root.attributes.get(REQUESTED) != StringAttr("race-free") or not launch.threads:
            continue
        from .simulation import Simulation  # It imports NumPy, which is slow.

        defined = functions(module)
        calls = {defined[callee_of(op)]: op for op in module.walk() if isinstance(op, CallOp)}
        simulation = Simulation(launch, defined, calls)
        simulation.run()
        if (race := simulation.history.find_race()) is not None:
            yield _describe_race(race)


def _describe_race(race: "Race") -> Diagnostic:
    store, other = race.store, race.other
    name = store.operands[1].name_hint or "an array"
    who = "threads of different blocks" if race.is_across_blocks else "several threads"
    if other is store or race.is_an_update:
        advice = "use T.atomic_add or another atomic, or give each thread an element of its own"
        verb = "store different values to" if other is store else "update"
        return Diagnostic(
            position_of(store), f"data race: {who} {verb} one element of {name}; {advice}"
        )
    verb = "stores to" if isinstance(other, memref.StoreOp) else "reads"
    scope = "global" if race.is_across_blocks else "shared"
    owner = "a thread of another block" if race.is_across_blocks else "another thread"
    line = f" on line {where.line}" if (where := position_of(store)) else ""
    return Diagnostic(
        position_of(other),
        f"data race: this {verb} an element of {name} that {owner} stores to{line}; "
        f'put T.tvm_storage_sync("{scope}") between the two, or use T.atomic_add or another atomic',
    )
