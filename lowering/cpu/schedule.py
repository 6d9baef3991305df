"""The CPU's schedule. All that these passes write is in bounds by construction."""

from xdsl.passes import ModulePass

from ...passes.cpu.channels import UnrollChannels
from ...passes.cpu.constant_layouts import PermuteConstants
from ...passes.cpu.contractions import TileContractions
from ...passes.cpu.jam import UnrollAndJam
from ...passes.cpu.ordered_sums import TransposeSums
from ...passes.cpu.reused_rows import PackReusedRows
from ...passes.cpu.sanitizer import SanitizeLaunches
from ...passes.cpu.searches import VectorizeSearches
from ...passes.cpu.transposes import TileTransposes
from ...passes.cpu.vectorize import VectorizeLoops
from ...passes.cpu.warps.barriers import SplitAtBlockBarriers, SplitAtGridBarriers
from ...passes.cpu.warps.fragments import LowerFragments
from ...passes.cpu.warps.local_buffers import PoolLocalBuffers
from ...passes.cpu.warps.widening import WidenWarps
from ...passes.cpu.windows import JamWindows
from ...passes.gpu.allreduce import LowerAllreduce
from ...passes.loops.collapse import CollapseLoops
from ...passes.loops.interchange import InterchangeLoops
from ...passes.loops.invariant_loads import HoistLoads
from ...passes.loops.long_sums import SplitLongSums
from ...passes.loops.narrow_ints import NarrowInts
from ...passes.loops.narrowing import NarrowSums
from ...passes.loops.parallel.unasked import ThreadLoops
from ...passes.loops.partition import PartitionLoops
from ...passes.loops.reductions import RaiseReductions
from ...passes.loops.reversal import ReverseLoops
from ...passes.loops.triangles.interchange import InterchangeTriangles
from ...passes.loops.triangles.sums import BlockTriangularSums
from ...passes.loops.triangles.updates import BlockTriangularUpdates
from ...passes.rules.registry import has_users_rules_for_ops
from ...passes.rules.short_math import ShortenMath
from ..backend import Options
from ..llvm.cpu import Cpu


def loop_passes(cpu: Cpu) -> list[ModulePass]:
    """Returns the passes that tile and vectorise ordinary loops."""
    return [
        NarrowSums(),  # Once the checks that a result fits have left the loops.
        ReverseLoops(),
        InterchangeTriangles(),  # These three make products out of factorisations.
        BlockTriangularUpdates(),
        BlockTriangularSums(),
        # While the sums of a product are whole.
        TileContractions(cpu.vector_bits, cpu.vector_registers, cpu.narrowest_dot),
        PermuteConstants(),  # Those that products have not packed.
        RaiseReductions(),
        UnrollChannels(),  # Before the passes that would take a loop over channels for a long one.
        TileTransposes(cpu.vector_bits),
        PackReusedRows(),
        JamWindows(),
        InterchangeLoops(),
        TransposeSums(),
        PartitionLoops(),
        RaiseReductions(),  # Again, for the updates that guards hid.
        HoistLoads(),  # Once nests are in their order, since it comes between their loops.
        CollapseLoops(),  # After the passes that need to see rows and columns.
        UnrollAndJam(vector_bits=cpu.vector_bits),  # After partitioning, so it jams only interiors.
        # Once the loops have their order, and while their accesses and bounds are plain.
        ThreadLoops(cpu.vector_bits),
        NarrowInts(),  # Its casts would hide guards and sums from the passes above.
        VectorizeSearches(cpu.vector_bits),
        VectorizeLoops(cpu.vector_bits, cpu.vector_registers // 4),  # It reads the others' marks.
        SplitLongSums(),  # After the passes that need whole sums, and split those themselves.
    ]


def launch_passes(options: Options) -> list[ModulePass]:
    """Returns the passes that turn kernel launches into loops over vectors of 32 lanes."""
    # It comes first, since the others number the threads along one axis.
    passes: list[ModulePass] = [LowerAllreduce()]
    if options.sanitize:
        passes.append(SanitizeLaunches())  # While the accesses are the program's own.
    return [
        *passes,
        LowerFragments(options.check_bounds),
        PoolLocalBuffers(),  # After this, only values must be kept across a barrier.
        SplitAtGridBarriers(),
        SplitAtBlockBarriers(),
        WidenWarps(),
    ]


def math_passes(cpu: Cpu) -> list[ModulePass]:
    """Returns the passes that make math cheaper, once the widths of its vectors are known."""
    if has_users_rules_for_ops():  # A cheaper form would bypass a user's rule for the same op.
        return []
    return [ShortenMath(cpu.vector_bits, cpu.has_fma)]
