"""The one list of passes, which `build` and `tir-opt --tir-pipeline` both run."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.passes import ModulePass

from ..dialects.diagnostics import CompileError
from ..passes.abi.entry_points import MakeEntryPoints
from ..passes.abi.lower_tvm_builtin import LowerTVMBuiltin
from ..passes.cleanup.dead_values import RemoveDeadValues
from ..passes.cleanup.hoisting import HoistInvariants
from ..passes.cleanup.inlining import InlineCalls
from ..passes.cleanup.simplify import Simplify
from ..passes.cpu.contractions import TileContractions
from ..passes.cpu.jam import UnrollAndJam
from ..passes.cpu.ordered_sums import TransposeSums
from ..passes.cpu.sanitizer import SanitizeLaunches
from ..passes.cpu.vectorize import VectorizeLoops
from ..passes.cpu.warps.barriers import SplitAtBlockBarriers, SplitAtGridBarriers
from ..passes.cpu.warps.fragments import LowerFragments
from ..passes.cpu.warps.local_buffers import PoolLocalBuffers
from ..passes.cpu.warps.widening import WidenWarps
from ..passes.gpu.allreduce import LowerAllreduce
from ..passes.loops.collapse import CollapseLoops
from ..passes.loops.divisions import ResolveDivisions
from ..passes.loops.fills import SkipClearing
from ..passes.loops.fusion import FuseLoops
from ..passes.loops.interchange import InterchangeLoops
from ..passes.loops.long_sums import SplitLongSums
from ..passes.loops.narrowing import NarrowSums
from ..passes.loops.parallel import GrantRequests
from ..passes.loops.partition import PartitionLoops
from ..passes.loops.producers import InlineProducers
from ..passes.loops.reductions import RaiseReductions
from ..passes.prepare.normalize import Normalize
from ..passes.prepare.raise_to_tir import RaiseToTir
from ..passes.prepare.runnable import CheckRunnable
from ..passes.rules.lower_intrin import LowerIntrin
from ..passes.rules.registry import has_users_rules_for_ops
from ..passes.rules.short_math import ShortenMath
from ..passes.rules.users_rules import ApplyUsersRules
from ..passes.safety.bounds_checks import InsertBoundsChecks
from ..passes.safety.disjoint import SpecializeDisjoint
from ..passes.safety.proved_checks import RemoveProvedChecks
from ..passes.safety.races import RefuseRaces
from ..support.progress import announced
from .cuda.gpu import find_gpu, is_cuda
from .llvm.codegen import TARGET
from .llvm.cpu import find_cpu
from .to_llvm.convert import ConvertTirToLLVM


@dataclass(frozen=True)
class TirPipeline(ModulePass):
    """Does all that `build` does, up to the llvm dialect."""

    name = "tir-pipeline"

    target: str = "llvm"
    fuse_fma: bool = True
    check_bounds: bool = True
    sanitize: bool = False

    @property
    def checks_bounds(self) -> bool:
        """The sanitizer's own accesses are in bounds only if the program's are."""
        return self.check_bounds or self.sanitize

    @property
    def host(self) -> str:
        return "llvm" if is_cuda(self.target) else self.target

    def front(self) -> list[ModulePass]:
        """The passes that the rest of the process has a say in, through its rules."""
        return [
            Normalize(),  # First, since it writes arith ops too.
            RaiseToTir(),  # After this, there is one vocabulary.
            ApplyUsersRules(self.target),  # Early, so that what they emit is optimised too.
            CheckRunnable(),  # Before anything is erased, so that every engine refuses the same.
        ]

    def back(self) -> list[ModulePass]:
        if is_cuda(self.target):
            return self.for_a_gpu()
        cpu = find_cpu(self.target)
        bits, registers = cpu.vector_bits, cpu.vector_registers
        return [
            *([] if self.sanitize else [RefuseRaces()]),  # The sanitizer's own report says more.
            Simplify(),  # While the intrinsics are still whole.
            InlineCalls(),
            HoistInvariants(),  # The range analysis then sees `select` where it would see a branch.
            RemoveDeadValues(),
            RemoveProvedChecks(),  # Early, since an assertion keeps a loop from being fused.
            SpecializeDisjoint(),  # Loops can be reordered only where buffers do not overlap.
            GrantRequests(self.sanitize),  # While the loops are as the kernel wrote them.
            ResolveDivisions(),  # After this, more indices are linear in their counters.
            InlineProducers(),
            SkipClearing(),
            FuseLoops(),  # Before the checks, which put each loop in a branch of its own.
            InsertBoundsChecks(indices=self.checks_bounds),
            # From here on, what the passes write is in bounds by construction.
            NarrowSums(),  # Once the checks that a result fits have left the loops.
            TileContractions(bits, registers, cpu.narrowest_dot),  # While its sums are whole.
            RaiseReductions(),
            InterchangeLoops(),
            TransposeSums(),
            PartitionLoops(),
            RaiseReductions(),  # Again, for the updates that guards hid.
            CollapseLoops(),  # After the passes that need to see rows and columns.
            UnrollAndJam(),  # After partitioning, so that only interiors are jammed.
            VectorizeLoops(bits, registers // 4),  # Last of these, since it reads their marks.
            SplitLongSums(),  # After the passes that need whole sums, and split those themselves.
            *self.warps(),  # After this, no launch is left.
            *[ShortenMath(bits, cpu.has_fma)] * (not has_users_rules_for_ops()),
            *self.to_llvm(),
        ]

    def for_a_gpu(self) -> list[ModulePass]:
        from ..passes.gpu.guards import GuardKernels
        from ..passes.gpu.outlining import OutlineLaunches
        from ..passes.gpu.placement import PlaceBuffers
        from ..passes.gpu.preparation import PrepareLaunches
        from ..passes.gpu.tuning import TuneKernels
        from .cuda.convert import ConvertTirToNVVM

        return [
            RefuseRaces(),
            Simplify(),
            InlineCalls(),
            HoistInvariants(),
            RemoveDeadValues(),
            RemoveProvedChecks(),
            GrantRequests(on_gpu=True),
            PrepareLaunches(),  # Before a launch is copied, so that it owns its shared buffers.
            InsertBoundsChecks(copy_launches=True, indices=self.check_bounds),
            GuardKernels(self.check_bounds),
            SplitLongSums(fast_f64=False),  # After the checks, which need whole sums.
            LowerAllreduce(),  # After the guards, which its own shuffles and buffers do not need.
            TuneKernels(),
            PlaceBuffers(),  # While it shows which buffers the launches use.
            OutlineLaunches(),  # After this, no launch is left on the host.
            ConvertTirToNVVM(self.target, self.fuse_fma),
            *self.to_llvm(),
        ]

    def to_llvm(self) -> list[ModulePass]:
        return [
            LowerTVMBuiltin(),  # After the checks, which its own stores do not need.
            # After this, only core ops and calls remain.
            LowerIntrin(self.host, self.fuse_fma and find_cpu(self.host).has_fma),
            MakeEntryPoints(),
            ConvertTirToLLVM(self.host),  # After this, only the llvm dialect remains.
        ]

    def warps(self) -> list[ModulePass]:
        return [
            LowerAllreduce(),  # First, since the others number the threads along one axis.
            *[SanitizeLaunches()] * self.sanitize,  # While the accesses are the program's own.
            LowerFragments(self.checks_bounds),
            PoolLocalBuffers(),  # After this, only values must be kept across a barrier.
            SplitAtGridBarriers(),
            SplitAtBlockBarriers(),
            WidenWarps(),
        ]

    def run_front(self, ctx: Context, op: ModuleOp) -> None:
        (find_gpu if is_cuda(self.target) else find_cpu)(self.target)
        if self.sanitize and is_cuda(self.target):
            raise CompileError('the sanitizer runs kernels on the CPU; use the target "llvm"')
        for step in self.front():
            step.apply(ctx, op)

    def run_back(self, ctx: Context, op: ModuleOp) -> None:
        for step in announced(self.back(), lambda step: step.name):
            step.apply(ctx, op)
        op.attributes[TARGET] = StringAttr(self.host)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        self.run_front(ctx, op)
        self.run_back(ctx, op)
