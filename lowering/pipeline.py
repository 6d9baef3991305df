"""The one list of passes, which `build` and `tir-opt --tir-pipeline` both run.

It has five stages. The first three are the same for every target, and the target's back end
supplies most of the other two.

| Stage | Does |
|---|---|
| prepare | Brings any valid program to tir and a few core ops, and applies users' rules |
| arrays | Fuses the ops on tensors, folds weights, and turns the rest into loops over buffers |
| loops | Simplifies, inlines, brings loops to one form, fuses them and checks bounds |
| schedule | Tiles and vectorises for a CPU, and outlines launches for a device |
| lower | Expands intrinsics, and converts to the llvm dialect and to the device's language |
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ..passes.abi.debug_info import RequestDebugInfo
from ..passes.abi.entry_points import MakeEntryPoints
from ..passes.abi.lower_tvm_builtin import LowerTVMBuiltin
from ..passes.arrays.bufferize import Bufferize
from ..passes.arrays.fusion import FuseTensors
from ..passes.arrays.layouts import ChooseLayouts
from ..passes.arrays.outlining import OutlineNests
from ..passes.arrays.scales import FoldScales
from ..passes.arrays.simplifying import SimplifyTensors
from ..passes.arrays.weights import FoldWeights
from ..passes.cleanup.dead_values import RemoveDeadValues
from ..passes.cleanup.hoisting import HoistInvariants
from ..passes.cleanup.inlining import InlineCalls
from ..passes.cleanup.simplify import Simplify
from ..passes.loops.divisions import ResolveDivisions
from ..passes.loops.fills import SkipClearing
from ..passes.loops.fusion import FuseLoops
from ..passes.loops.invariant_loads import HoistLoads
from ..passes.loops.normal_form.clamps import SimplifyClamps
from ..passes.loops.normal_form.counting import NormalizeLoops
from ..passes.loops.normal_form.flat_loops import SplitFlatLoops
from ..passes.loops.normal_form.running_sums import FindRunningSums
from ..passes.loops.normal_form.views import FoldViews
from ..passes.loops.parallel import GrantRequests
from ..passes.loops.producers import InlineProducers
from ..passes.manager.running import Pipeline, run_passes
from ..passes.prepare.stage import preparation
from ..passes.rules.lower_intrin import LowerIntrin
from ..passes.rules.users_rules import ApplyUsersRules
from ..passes.safety.bounds_checks import InsertBoundsChecks
from ..passes.safety.disjoint import SpecializeDisjoint
from ..passes.safety.proved_checks import RemoveProvedChecks
from ..passes.safety.races import RefuseRaces
from .backend import Backend, Options, find_backend
from .llvm.cpu import find_cpu
from .set_target import SetTarget
from .to_llvm.convert import ConvertTirToLLVM


@dataclass(frozen=True)
class TirPipeline(Pipeline):
    """Does all that `build` does, up to the llvm dialect."""

    name = "tir-pipeline"

    target: str = "llvm"
    fuse_fma: bool = True
    check_bounds: bool = True
    sanitize: bool = False
    debug: bool = False
    """Whether the code gets line tables and unwind tables."""
    defer_fallbacks: bool = False
    """Whether to leave out the code for overlap and failing checks, as `build` does at first."""

    def prepare(self, ctx: Context, op: ModuleOp) -> None:
        """Runs the first stage, whose result is what a built module keeps and pickles."""
        run_passes(self.stages()["prepare"], ctx, op)

    def finish(self, ctx: Context, op: ModuleOp) -> None:
        """Runs the other stages on a prepared module."""
        _, *stages = self.stages().values()
        run_passes([step for stage in stages for step in stage], ctx, op)

    def passes(self) -> list[ModulePass]:
        return [step for stage in self.stages().values() for step in stage]

    def stages(self) -> dict[str, list[ModulePass]]:
        """Returns the passes of each stage, in order. A wrong target raises `CompileError`."""
        backend = find_backend(self.target)
        # The sanitizer's own accesses are in bounds only if the program's are.
        options = Options(self.fuse_fma, self.check_bounds or self.sanitize, self.sanitize)
        backend.check(options)
        device = backend.name if backend.has_device else ""
        debug = [RequestDebugInfo()] if self.debug else []
        return {
            "prepare": preparation(ApplyUsersRules(backend.host, device), keep_subviews=True),
            "arrays": [*debug, *_arrays()],
            "loops": _loops(backend, options, self.defer_fallbacks),
            "schedule": [*backend.schedule(options)],
            "lower": [*backend.lower(options), *_lower_host(backend, options)],
        }


def _arrays() -> list[ModulePass]:
    return [
        SimplifyTensors(),
        FoldWeights(),  # Before fusion, which would mix that work with the rest.
        SimplifyTensors(),  # Again, since the tables that were folded bound more indices.
        FuseTensors(),
        FoldScales(),  # Once each sum has its epilogue.
        ChooseLayouts(),  # Once it is known which tensors are stored.
        Bufferize(),  # After this, there are no tensors.
        OutlineNests(),
    ]


def _loops(backend: Backend, options: Options, defer_fallbacks: bool) -> list[ModulePass]:
    passes: list[ModulePass] = []
    if not options.sanitize:  # The sanitizer's own report of a race says more.
        passes.append(RefuseRaces())
    return [
        *passes,
        Simplify(),  # While the intrinsics are still whole.
        InlineCalls(),
        FoldViews(options.check_bounds),  # Once a helper's accesses stand beside their views.
        HoistInvariants(),  # The range analysis then sees `select` where it would see a branch.
        RemoveDeadValues(),
        NormalizeLoops(),  # After this, a loop that counts has one form, however it was written.
        SplitFlatLoops(),
        SimplifyClamps(),  # Once the ranges of the counters are known.
        FindRunningSums(),
        RemoveProvedChecks(),  # Early, since an assertion keeps a loop from being fused.
        # Loops can be reordered only in disjoint buffers.
        SpecializeDisjoint(backend.has_device, defer_fallbacks),
        GrantRequests(options.sanitize, backend.has_device),  # While the loops are as written.
        ResolveDivisions(),  # After this, more indices are linear in their counters.
        InlineProducers(),
        SkipClearing(),
        FuseLoops(),  # Before the checks, which put each loop in a branch of its own.
        HoistLoads(from_written=False),  # The checks of indices that they give can then move too.
        *backend.prepare_launches(),
        InsertBoundsChecks(backend.has_device, options.check_bounds, defer_fallbacks),
    ]


def _lower_host(backend: Backend, options: Options) -> list[ModulePass]:
    target = backend.host
    return [
        LowerTVMBuiltin(),  # After the checks, which its own stores do not need.
        # After this, only core ops and calls remain.
        LowerIntrin(target, options.fuse_fma and find_cpu(target).has_fma),
        MakeEntryPoints(),
        ConvertTirToLLVM(target),  # After this, only the llvm dialect remains.
        SetTarget(backend.target),
    ]
