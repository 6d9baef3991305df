"""Race detection and taint tracking: checks launches for mistakes that a GPU does not report.

    s[t] = x   =>   check_write(shadow memory of s[t], source position, thread);  s[t] = x

| Module | Raises `RuntimeError` for |
|---|---|
| `races` | A data race, or a read of shared memory that nothing has written |
| `taint` | The use of a value that a shuffle read from outside its mask |
| `matrices` | A matrix op that hardware would reject |

Blocks run one after the other, so a report is the same on every run. The accesses must already be
known to be in bounds.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp

from ....dialects.tir.matrix import TileTransferOp
from ...analysis.accesses import access_of, atomic_of
from ...analysis.signatures import functions
from ...utils.base_pass import Pass
from ...utils.building import after, before
from ...utils.launches import scope_of, synchronize
from ...utils.marks import IN_ORDER, OF_ALLREDUCE, mark
from ...utils.tiles import MATRIX_OPS, Transfer
from ..warps.flattening import FlatLaunch, flat_launches
from .accesses import AccessInstrumenter
from .clock import Timekeeper
from .matrices import check_matrix_op
from .races import RaceChecker
from .routines import Routines
from .shadow import ShadowMemory
from .sites import Sites
from .taint import track_shuffle_taint


@dataclass(frozen=True)
class SanitizeLaunches(Pass):
    """Makes each launch raise on a race, an uninitialised read, or a misused warp op."""

    name = "sanitize-launches"

    def run(self, module: ModuleOp) -> None:
        launches: list[FlatLaunch] = []
        for function in functions(module).values():
            launches += flat_launches(function)
        routines = Routines(module)
        sites = Sites([inner for launch in launches for inner in launch.body.walk()], routines)
        races = RaceChecker(routines, sites)
        for launch in launches:
            _sanitize(launch, sites, races)


def _sanitize(launch: FlatLaunch, sites: Sites, races: RaceChecker) -> None:
    """Adds every kind of check to one launch."""
    ops, strides = list(launch.body.walk()), launch.strides()
    mark(launch.root, IN_ORDER)
    with before(launch.root):
        shadow, keeper = ShadowMemory(launch, ops), Timekeeper(launch, sites)
        state = races.new_state(keeper.times, shadow.size)
    instrumenter = AccessInstrumenter(launch, strides, shadow, races, state)
    track_shuffle_taint(launch, ops, strides, sites)
    for op in ops:
        if (access := access_of(op)) is not None:
            instrumenter.instrument_access(access)
        elif (atomic := atomic_of(op)) is not None:
            instrumenter.instrument_atomic(atomic)
        elif isinstance(op, MATRIX_OPS):
            with before(op):
                check_matrix_op(op, launch, strides)
        elif (scope := scope_of(op)) is not None and OF_ALLREDUCE not in op.attributes:
            with after(op):
                keeper.pass_barrier(scope)
        if isinstance(op, TileTransferOp):
            # A transfer orders the accesses of its warp, as a barrier on either side would.
            with after(op):
                synchronize("warp")
                keeper.pass_barrier("warp")
                instrumenter.instrument_transfer(Transfer(op))
                synchronize("warp")
                keeper.pass_barrier("warp")
    with launch.at_start():
        keeper.start_block()
