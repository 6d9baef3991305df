"""What `xdsl-opt` finds through the `xdsl.universe` entry point. Everything loads on first use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from xdsl.universe import Universe

PASSES = {
    "lower-intrin": (
        "passes.rules.lower_intrin:LowerIntrin",
        "expand intrinsics by the rules of a target (target=llvm fuse-fma=true)",
    ),
    "lower-tvm-builtin": (
        "passes.abi.lower_tvm_builtin:LowerTVMBuiltin",
        "expand packed calls into stacks of tagged values",
    ),
    "normalize-to-core": (
        "passes.prepare.normalize:Normalize",
        "rewrite affine, linalg, views, switches and vector ops in the few ops that run",
    ),
    "raise-to-tir": (
        "passes.prepare.raise_to_tir:RaiseToTir",
        "rewrite arith and math ops as tir ops",
    ),
    "refuse-races": (
        "passes.safety.races:RefuseRaces",
        "refuse a kernel's launch if its indices show a race",
    ),
    "tir-simplify": ("passes.cleanup.simplify:Simplify", "canonicalize, for tir ops alone"),
    "insert-bounds-checks": (
        "passes.safety.bounds_checks:InsertBoundsChecks",
        "check each index that is not proved to be in bounds (copy-launches=false indices=true)",
    ),
    "hoist-invariants": (
        "passes.cleanup.hoisting:HoistInvariants",
        "merge equal values and loads, and move pure ops out of loops",
    ),
    "remove-dead-values": (
        "passes.cleanup.dead_values:RemoveDeadValues",
        "remove the results of branches and loops that nothing needs",
    ),
    "remove-proved-checks": (
        "passes.safety.proved_checks:RemoveProvedChecks",
        "erase the assertions that the range analysis proves",
    ),
    "narrow-sums": (
        "passes.loops.narrowing:NarrowSums",
        "add up an int sum in the type that its result is cut to",
    ),
    "inline-calls": ("passes.cleanup.inlining:InlineCalls", "inline small functions"),
    "specialize-disjoint": (
        "passes.safety.disjoint:SpecializeDisjoint",
        "copy public functions for buffers that do not overlap",
    ),
    "grant-requests": (
        "passes.loops.parallel:GrantRequests",
        "run requested loops on threads or lanes, where that changes no result",
    ),
    "resolve-divisions": (
        "passes.loops.divisions:ResolveDivisions",
        "simplify quotients and remainders of counters, and split fused loops",
    ),
    "inline-producers": (
        "passes.loops.producers:InlineProducers",
        "compute a local buffer's elements where they are read",
    ),
    "skip-clearing": (
        "passes.loops.fills:SkipClearing",
        "do not clear a new buffer that a loop fills",
    ),
    "fuse-loops": ("passes.loops.fusion:FuseLoops", "fuse loops into their consumers"),
    "tile-contractions": (
        "passes.cpu.contractions:TileContractions",
        "tile and pack products (vector-bits=256 registers=16 dot=i16)",
    ),
    "raise-reductions": (
        "passes.loops.reductions:RaiseReductions",
        "rewrite loops that carry a sum, max or min as tir.reduce",
    ),
    "interchange-loops": (
        "passes.loops.interchange:InterchangeLoops",
        "put the loop with contiguous accesses innermost",
    ),
    "transpose-sums": (
        "passes.cpu.ordered_sums:TransposeSums",
        "add up several rows of floats at once, each in order",
    ),
    "partition-loops": (
        "passes.loops.partition:PartitionLoops",
        "move guards out of the interior of loops",
    ),
    "collapse-loops": (
        "passes.loops.collapse:CollapseLoops",
        "join nested loops over whole rows into one",
    ),
    "unroll-and-jam": ("passes.cpu.jam:UnrollAndJam", "work on several rows at once (rows=4)"),
    "vectorize-loops": (
        "passes.cpu.vectorize:VectorizeLoops",
        "widen loops and reductions (vector-bits=256 interleave=4)",
    ),
    "split-long-sums": (
        "passes.loops.long_sums:SplitLongSums",
        "add up long float sums in blocks, for accuracy (fast-f64=true)",
    ),
    "lower-allreduce": (
        "passes.gpu.allreduce:LowerAllreduce",
        "rewrite allreduce as shuffles, shared memory and barriers",
    ),
    "flatten-launches": (
        "passes.cpu.warps.flattening:FlattenLaunches",
        "give each launch one block loop and one thread loop",
    ),
    "sanitize-launches": (
        "passes.cpu.sanitizer:SanitizeLaunches",
        "raise on races, uninitialised shared memory and misused warp ops",
    ),
    "lower-fragments": (
        "passes.cpu.warps.fragments:LowerFragments",
        "rewrite matrix ops as loops over tiles in memory (check-bounds=true)",
    ),
    "pool-local-buffers": (
        "passes.cpu.warps.local_buffers:PoolLocalBuffers",
        "join the buffers of a block's threads into one",
    ),
    "split-at-grid-barriers": (
        "passes.cpu.warps.barriers:SplitAtGridBarriers",
        "cut a launch into several at its grid barriers",
    ),
    "split-at-block-barriers": (
        "passes.cpu.warps.barriers:SplitAtBlockBarriers",
        "run blocks in parallel, and cut each at its barriers",
    ),
    "widen-warps": (
        "passes.cpu.warps.widening:WidenWarps",
        "run each warp as a vector of 32 lanes",
    ),
    "prepare-launches": (
        "passes.gpu.preparation:PrepareLaunches",
        "give launches the form that a GPU needs, and refuse what it cannot run",
    ),
    "guard-kernels": (
        "passes.gpu.guards:GuardKernels",
        "check the operands of warp ops, and clear shared memory (check-bounds=true)",
    ),
    "tune-kernels": (
        "passes.gpu.tuning:TuneKernels",
        "widen short loops in launches, and copy launches for aligned buffers",
    ),
    "place-buffers": (
        "passes.gpu.placement:PlaceBuffers",
        "put the buffers that launches use on the GPU",
    ),
    "outline-launches": (
        "passes.gpu.outlining:OutlineLaunches",
        "move each launch to a kernel in a device module",
    ),
    "lower-device-ops": (
        "passes.gpu.device_calls:LowerDeviceOps",
        "rewrite device allocations, copies and launches as calls into the runtime",
    ),
    "convert-tir-to-nvvm": (
        "lowering.cuda.convert:ConvertTirToNVVM",
        "convert the device module to the llvm and nvvm dialects (target=cuda fuse-fma=true)",
    ),
    "shorten-math": (
        "passes.rules.short_math:ShortenMath",
        "use cheaper forms of exp, log, div and q_multiply_shift (vector-bits=256 has-fma=false)",
    ),
    "convert-tir-to-llvm": (
        "lowering.to_llvm.convert:ConvertTirToLLVM",
        "convert every function to the llvm dialect",
    ),
    "tir-pipeline": (
        "lowering.pipeline:TirPipeline",
        "do all that build() does (target=llvm fuse-fma=true check-bounds=true sanitize=false)",
    ),
}
"""Where each pass is, and what `--help` says of it."""


def _loader(path: str) -> Callable[[], Any]:
    module, _, name = path.partition(":")
    return lambda: getattr(import_module(f"..{module}", __package__), name)


UNIVERSE = Universe(
    all_dialects={"tir": _loader("dialects.tir:Tir")},
    all_passes={name: _loader(path) for name, (path, _) in PASSES.items()},
)
