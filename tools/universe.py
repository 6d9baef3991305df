"""What `xdsl-opt` finds through the `xdsl.universe` entry point. Everything loads on first use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from xdsl.universe import Universe

PASSES = {
    "lower-intrin": "passes.rules.lower_intrin:LowerIntrin",
    "lower-tvm-builtin": "passes.abi.lower_tvm_builtin:LowerTVMBuiltin",
    "normalize-to-core": "passes.prepare.normalize:Normalize",
    "raise-to-tir": "passes.prepare.raise_to_tir:RaiseToTir",
    "apply-users-rules": "passes.rules.users_rules:ApplyUsersRules",
    "check-runnable": "passes.prepare.runnable:CheckRunnable",
    "request-debug-info": "passes.abi.debug_info:RequestDebugInfo",
    "simplify-tensors": "passes.arrays.simplifying:SimplifyTensors",
    "fold-weights": "passes.arrays.weights:FoldWeights",
    "fuse-tensors": "passes.arrays.fusion:FuseTensors",
    "fold-scales": "passes.arrays.scales:FoldScales",
    "choose-layouts": "passes.arrays.layouts:ChooseLayouts",
    "bufferize": "passes.arrays.bufferize:Bufferize",
    "outline-nests": "passes.arrays.outlining:OutlineNests",
    "refuse-races": "passes.safety.races:RefuseRaces",
    "tir-simplify": "passes.cleanup.simplify:Simplify",
    "insert-bounds-checks": "passes.safety.bounds_checks:InsertBoundsChecks",
    "hoist-invariants": "passes.cleanup.hoisting:HoistInvariants",
    "remove-dead-values": "passes.cleanup.dead_values:RemoveDeadValues",
    "remove-proved-checks": "passes.safety.proved_checks:RemoveProvedChecks",
    "narrow-sums": "passes.loops.narrowing:NarrowSums",
    "inline-calls": "passes.cleanup.inlining:InlineCalls",
    "fold-views": "passes.loops.normal_form.views:FoldViews",
    "normalize-loops": "passes.loops.normal_form.counting:NormalizeLoops",
    "split-flat-loops": "passes.loops.normal_form.flat_loops:SplitFlatLoops",
    "simplify-clamps": "passes.loops.normal_form.clamps:SimplifyClamps",
    "find-running-sums": "passes.loops.normal_form.running_sums:FindRunningSums",
    "specialize-disjoint": "passes.safety.disjoint:SpecializeDisjoint",
    "narrow-ints": "passes.loops.narrow_ints:NarrowInts",
    "hoist-loads": "passes.loops.invariant_loads:HoistLoads",
    "grant-requests": "passes.loops.parallel:GrantRequests",
    "resolve-divisions": "passes.loops.divisions:ResolveDivisions",
    "inline-producers": "passes.loops.producers:InlineProducers",
    "skip-clearing": "passes.loops.fills:SkipClearing",
    "fuse-loops": "passes.loops.fusion:FuseLoops",
    "reverse-loops": "passes.loops.reversal:ReverseLoops",
    "interchange-triangles": "passes.loops.triangles.interchange:InterchangeTriangles",
    "block-triangular-updates": "passes.loops.triangles.updates:BlockTriangularUpdates",
    "block-triangular-sums": "passes.loops.triangles.sums:BlockTriangularSums",
    "tile-contractions": "passes.cpu.contractions:TileContractions",
    "permute-constants": "passes.cpu.constant_layouts:PermuteConstants",
    "raise-reductions": "passes.loops.reductions:RaiseReductions",
    "unroll-channels": "passes.cpu.channels:UnrollChannels",
    "tile-transposes": "passes.cpu.transposes:TileTransposes",
    "pack-reused-rows": "passes.cpu.reused_rows:PackReusedRows",
    "jam-windows": "passes.cpu.windows:JamWindows",
    "interchange-loops": "passes.loops.interchange:InterchangeLoops",
    "transpose-sums": "passes.cpu.ordered_sums:TransposeSums",
    "partition-loops": "passes.loops.partition:PartitionLoops",
    "collapse-loops": "passes.loops.collapse:CollapseLoops",
    "unroll-and-jam": "passes.cpu.jam:UnrollAndJam",
    "thread-loops": "passes.loops.parallel.unasked:ThreadLoops",
    "vectorize-searches": "passes.cpu.searches:VectorizeSearches",
    "vectorize-loops": "passes.cpu.vectorize:VectorizeLoops",
    "split-long-sums": "passes.loops.long_sums:SplitLongSums",
    "lower-allreduce": "passes.gpu.allreduce:LowerAllreduce",
    "flatten-launches": "passes.cpu.warps.flattening:FlattenLaunches",
    "sanitize-launches": "passes.cpu.sanitizer:SanitizeLaunches",
    "lower-fragments": "passes.cpu.warps.fragments:LowerFragments",
    "pool-local-buffers": "passes.cpu.warps.local_buffers:PoolLocalBuffers",
    "split-at-grid-barriers": "passes.cpu.warps.barriers:SplitAtGridBarriers",
    "split-at-block-barriers": "passes.cpu.warps.barriers:SplitAtBlockBarriers",
    "widen-warps": "passes.cpu.warps.widening:WidenWarps",
    "prepare-launches": "passes.gpu.preparation:PrepareLaunches",
    "guard-kernels": "passes.gpu.guards:GuardKernels",
    "tune-kernels": "passes.gpu.tuning:TuneKernels",
    "place-buffers": "passes.gpu.placement:PlaceBuffers",
    "outline-launches": "passes.gpu.outlining:OutlineLaunches",
    "lower-device-ops": "passes.gpu.device_calls:LowerDeviceOps",
    "convert-tir-to-nvvm": "lowering.cuda.convert:ConvertTirToNVVM",
    "shorten-math": "passes.rules.short_math:ShortenMath",
    "make-entry-points": "passes.abi.entry_points:MakeEntryPoints",
    "convert-tir-to-llvm": "lowering.to_llvm.convert:ConvertTirToLLVM",
    "set-target": "lowering.set_target:SetTarget",
    "tir-pipeline": "lowering.pipeline:TirPipeline",
}
"""The class of each pass that is a flag of `tir-opt`. Its docstring and fields give its help."""


def _loader(path: str) -> Callable[[], Any]:
    module, _, name = path.partition(":")
    return lambda: getattr(import_module(f"..{module}", __package__), name)


UNIVERSE = Universe(
    all_dialects={"tir": _loader("dialects.tir:Tir")},
    all_passes={name: _loader(path) for name, path in PASSES.items()},
)
