"""The schedule of a program that has a GPU: launches become kernels, and the rest is a CPU's."""

from collections.abc import Sequence

from xdsl.passes import ModulePass

from ...passes.gpu.allreduce import LowerAllreduce
from ...passes.gpu.guards import GuardKernels
from ...passes.gpu.outlining import OutlineLaunches
from ...passes.gpu.placement import PlaceBuffers
from ...passes.gpu.preparation import PrepareLaunches
from ..backend import Options
from ..cpu.schedule import loop_passes, math_passes
from ..llvm.cpu import find_cpu
from .limits import DeviceLimits


def prepare_launches(limits: DeviceLimits) -> list[ModulePass]:
    """Returns the pass that moves a launch's shared buffers inside it, so that it can be copied."""
    return [
        PrepareLaunches(limits.max_blocks, limits.max_threads, limits.local_bytes, limits.lacks)
    ]


def kernel_passes(
    limits: DeviceLimits, options: Options, tuning: Sequence[ModulePass]
) -> list[ModulePass]:
    """Returns the passes that move each launch to a kernel, and its buffers to the device."""
    return [
        GuardKernels(options.check_bounds),
        LowerAllreduce(),  # After the guards, which its own shuffles and buffers do not need.
        *tuning,
        PlaceBuffers(),  # While it shows which buffers the launches use.
        # After this, no launch is left on the host.
        OutlineLaunches(limits.name, limits.max_blocks, limits.shared_bytes, limits.argument_words),
    ]


def host_passes(target: str) -> list[ModulePass]:
    """Returns the CPU's schedule. It leaves alone the loops that copy or launch.

    Of its passes only `split-long-sums` enters the device module, whose sums must be accurate too.
    """
    cpu = find_cpu(target)
    return [*loop_passes(cpu), *math_passes(cpu)]
