"""The back end of the target `cuda`."""

from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...dialects.abi.kernel import KernelInfo
from ..backend import Options
from ..device_program import DeviceProgram
from ..gpu.backend import GpuBackend
from ..gpu.limits import DeviceLimits
from . import libdevice
from .architectures import find_architecture


class CudaBackend(GpuBackend):
    """Compiles kernels to PTX, through LLVM."""

    def cache_key(self) -> object:
        return libdevice.version()

    def limits(self) -> DeviceLimits:
        architecture = find_architecture(self.target)
        return DeviceLimits(
            name=architecture.name,
            max_blocks=(2**31 - 1, 65535, 65535),
            max_threads=(1024, 1024, 64),
            shared_bytes=architecture.shared_bytes,
            local_bytes=64 << 10,
            argument_words=511,  # Parameters may take 4 KiB, and the first is the record.
        )

    def tune_kernels(self) -> Sequence[ModulePass]:
        from ...passes.gpu.tuning import TuneKernels

        return [TuneKernels()]

    def lower_kernels(self, options: Options) -> Sequence[ModulePass]:
        from .convert import ConvertTirToNVVM

        return [ConvertTirToNVVM(self.target, options.fuse_fma)]

    def emit_kernels(self, device: ModuleOp, kernels: dict[str, KernelInfo]) -> DeviceProgram:
        from .codegen import compile_kernels

        return compile_kernels(device, kernels, find_architecture(self.target))
