"""The back end of the target `llvm`."""

from collections.abc import Sequence

from xdsl.passes import ModulePass

from ..backend import Backend, Options
from ..llvm.cpu import find_cpu


class CpuBackend(Backend):
    """Compiles a whole program for one CPU. Kernel launches run there too, on vectors."""

    @property
    def host(self) -> str:
        return self.target

    def check(self, options: Options) -> None:
        find_cpu(self.target)

    def schedule(self, options: Options) -> Sequence[ModulePass]:
        from .schedule import launch_passes, loop_passes, math_passes

        cpu = find_cpu(self.target)
        return [*loop_passes(cpu), *launch_passes(options), *math_passes(cpu)]
