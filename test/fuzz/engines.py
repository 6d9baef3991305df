"""The ways to run a program, each of which must agree with the interpreter on the source."""

import itertools
import platform
from dataclasses import dataclass
from random import Random

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint
from xdsl.transforms import get_all_passes

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.builder import store
from xdsl_tir.dialects.expr import Expr, const, inserting
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.types import element_type
from xdsl_tir.lowering.pipeline import TirPipeline
from xdsl_tir.passes.abi.entry_points import MakeEntryPoints
from xdsl_tir.passes.analysis.kinds import is_allocation
from xdsl_tir.passes.arrays.bufferize import Bufferize
from xdsl_tir.passes.cleanup.hoisting import HoistInvariants
from xdsl_tir.passes.cpu.contractions import TileContractions
from xdsl_tir.passes.cpu.contractions.microkernel import DOTS
from xdsl_tir.passes.cpu.jam import UnrollAndJam
from xdsl_tir.passes.cpu.searches import VectorizeSearches
from xdsl_tir.passes.cpu.transposes import TileTransposes
from xdsl_tir.passes.cpu.vectorize import VectorizeLoops
from xdsl_tir.passes.loops.loop_pass import LoopPass
from xdsl_tir.passes.rules.short_math import ShortenMath
from xdsl_tir.passes.safety.bounds_checks import InsertBoundsChecks
from xdsl_tir.passes.safety.disjoint import SpecializeDisjoint
from xdsl_tir.passes.utils.buffers import extents
from xdsl_tir.passes.utils.building import after, each_index
from xdsl_tir.passes.utils.marks import UNINITIALIZED

from .program import Program

TARGETS = ["llvm"] + ["llvm -mcpu=x86-64"] * (platform.machine() in ("x86_64", "AMD64"))

STOCK_PASSES = [
    get_all_passes()[name]()()
    for name in ("canonicalize", "cse", "dce", "licm", "control-flow-hoist")
]


@dataclass(frozen=True)
class Reparse(ModulePass):
    """Replaces a module with what its text reads back as."""

    name = "print-and-reparse"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        twin = parse(to_text(op), ctx, verify=False)
        for old, new in zip(op.walk(), twin.walk(), strict=True):
            new.location = old.location
        op.body.detach_block(0)
        twin.body.move_blocks(op.body)


@dataclass(frozen=True)
class ReverseThreadedLoops(ModulePass):
    """Runs threaded loops backwards, which shows whether their order matters.

    The fuzzer's arrays are too small for real threads. A loop that may fail is left alone.
    """

    name = "reverse-threaded-loops"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for loop in [x for x in op.walk() if isinstance(x, tir.ForOp) and x.work]:
            if not any(isinstance(x, tir.AssertOp | CallOp) for x in loop.walk()):
                with inserting(InsertPoint.at_start(loop.body.block), loop.location):
                    uses = list(loop.variable.uses)
                    mirrored = Expr(loop.begin) + Expr(loop.end) - 1 - Expr(loop.variable)
                for use in uses:
                    use.operation.operands[use.index] = mirrored.value


@dataclass(frozen=True)
class FillUninitialized(ModulePass):
    """Puts a number in each allocation that is not cleared. The interpreter would give it zeros."""

    name = "fill-uninitialized"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for allocation in [x for x in op.walk() if is_allocation(x)]:
            if UNINITIALIZED in allocation.attributes:
                (buffer,) = allocation.results
                with after(allocation):
                    junk = const(77, "int32").cast(element_type(buffer.type))
                    each_index(extents(buffer), lambda at, x=junk, m=buffer: store(x, m, *at))


@dataclass(frozen=True)
class Engine:
    """The interpreter after some passes, or else compiled code."""

    passes: tuple[ModulePass, ...] = ()
    target: str | None = None

    def __str__(self) -> str:
        if self.target:
            return f'code compiled for "{self.target}"'
        steps = ", ".join(step.name for step in self.passes)
        return f"the interpreter after {steps}" if steps else "the interpreter"


def pipeline_passes(program: Program, target: str = "llvm") -> tuple[ModulePass, ...]:
    """Those whose output the interpreter can run."""
    pipeline = TirPipeline(target, program.fuse_fma)
    passes = pipeline.passes()
    return tuple(itertools.takewhile(lambda step: not isinstance(step, MakeEntryPoints), passes))


def _for_any_cpu(step: ModulePass, rng: Random) -> ModulePass:
    """A pass with options that this CPU may never ask for."""
    bits = rng.choice((128, 256, 512))
    match step:
        case TileContractions():
            return TileContractions(bits, rng.choice((16, 32)), rng.choice(list(DOTS)))
        case UnrollAndJam():
            return UnrollAndJam(rng.choice((2, 4, 8)))
        case VectorizeLoops():
            return VectorizeLoops(bits, rng.choice((1, 2, 4, 8)))
        case TileTransposes() | VectorizeSearches():
            return type(step)(bits)
        case ShortenMath():
            return ShortenMath(bits, has_fma=True)
        case _:
            return step


def _engines_for_a_nest(program: Program) -> list[Engine]:
    """The pipeline for any CPU, and then the loop passes alone, in any order."""
    rng = Random(program.seed)
    pipeline = [_for_any_cpu(step, rng) for step in pipeline_passes(program)]
    loose = [x for x in pipeline if isinstance(x, LoopPass | InsertBoundsChecks)]
    loose = [_for_any_cpu(step, rng) for step in (*loose, HoistInvariants())]
    shuffled = SpecializeDisjoint(), *rng.sample(loose, rng.randint(1, len(loose)))
    compiled = (Engine(target=target) for target in TARGETS)
    return [Engine((*pipeline, ReverseThreadedLoops())), Engine(shuffled), *compiled]


def targets_for(program: Program) -> list[str]:
    """The array passes are the same for every CPU, and their programs are slow to compile."""
    return TARGETS[:1] if program.has_tensors else TARGETS


def _engines_for_tensors(program: Program) -> list[Engine]:
    """Bufferization alone, where nothing has been fused, and then each array pass in turn."""
    stages = TirPipeline(fuse_fma=program.fuse_fma).stages()
    arrays = (*stages["arrays"], FillUninitialized())
    return [
        Engine((Reparse(),)),
        Engine((Reparse(), Bufferize(), FillUninitialized())),
        *(Engine(arrays[: n + 1]) for n in range(len(arrays))),
        *(Engine(target=target) for target in targets_for(program)),
    ]


def engines_for(program: Program) -> list[Engine]:
    """An engine comes straight after the one whose passes it extends."""
    if program.is_nest:
        return _engines_for_a_nest(program)
    if program.has_tensors:
        return _engines_for_tensors(program)
    stock = tuple(Random(program.seed).sample(STOCK_PASSES, len(STOCK_PASSES)))
    chains = (Reparse(), *stock), pipeline_passes(program)
    return [
        Engine(),
        *(Engine(chain[: n + 1]) for chain in chains for n in range(len(chain))),
        *(Engine(target=target) for target in TARGETS),
    ]
