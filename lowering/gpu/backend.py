"""The base class of the back ends for GPUs. It splits a program into host code and kernels."""

from abc import abstractmethod
from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...dialects.abi.kernel import KernelInfo
from ...dialects.diagnostics import CompileError
from ..backend import Backend, Options
from ..device_program import DeviceProgram
from .limits import DeviceLimits


class GpuBackend(Backend):
    """A back end whose launches become kernels. A subclass states its limits and writes their code.

    The name of the target is also that of the rules which kernels take. Host code takes the rules
    and the schedule of this CPU.
    """

    has_device = True

    @abstractmethod
    def limits(self) -> DeviceLimits:
        """Returns the limits of the target, or raises `CompileError` if its options are wrong."""

    def tune_kernels(self) -> Sequence[ModulePass]:
        """Returns passes that tune each launch for the device, before it is outlined."""
        return ()

    @abstractmethod
    def lower_kernels(self, options: Options) -> Sequence[ModulePass]:
        """Returns passes that leave no tir op in the module `@tir.device`.

        They are given the kernels as structured tir, with their launch loops and their intrinsics.
        They may leave another dialect there, or just an attribute that holds source text. They must
        give each shared buffer the `shared_bytes` of `passes/gpu/memory.py`, which kernels clear.
        """

    @abstractmethod
    def emit_kernels(self, device: ModuleOp, kernels: dict[str, KernelInfo]) -> DeviceProgram:
        """Returns the code for what `lower_kernels` has left of the module `@tir.device`."""

    @property
    def host(self) -> str:
        return "llvm"

    def check(self, options: Options) -> None:
        self.limits()
        if options.sanitize:
            raise CompileError('the sanitizer runs kernels on the CPU; use the target "llvm"')

    def prepare_launches(self) -> Sequence[ModulePass]:
        from .schedule import prepare_launches

        return prepare_launches(self.limits())

    def schedule(self, options: Options) -> Sequence[ModulePass]:
        from .schedule import host_passes, kernel_passes

        return [
            *kernel_passes(self.limits(), options, self.tune_kernels()),
            *host_passes(self.host),
        ]

    def lower(self, options: Options) -> Sequence[ModulePass]:
        from ...passes.gpu.device_calls import LowerDeviceOps

        return [LowerDeviceOps(), *self.lower_kernels(options)]

    def emit(self, module: ModuleOp) -> DeviceProgram:
        from ...dialects.tir.device import device_module
        from ...passes.gpu.outlining import kernels_of

        device = device_module(module)
        assert device is not None
        return self.emit_kernels(device, kernels_of(device))

    def why_not_exportable(self) -> str | None:
        reason = "it launches its kernels from Python"
        return f"code for the target {self.name} cannot be exported; {reason}"
