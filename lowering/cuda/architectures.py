"""The architectures of NVIDIA's GPUs, one of which a target string names."""

from dataclasses import dataclass

from ...dialects.diagnostics import CompileError
from ...dialects.target import Target


@dataclass(frozen=True)
class Architecture:
    """One generation of GPUs, such as `sm_80`."""

    capability: int
    """The compute capability, with 80 for 8.0."""
    ptx_version: int
    shared_bytes: int
    """The most shared memory that a block can have."""

    @property
    def name(self) -> str:
        return f"sm_{self.capability}"

    @property
    def for_llvm(self) -> tuple[str, str, str]:
        """The triple, the CPU name and the features that LLVM takes."""
        return "nvptx64-nvidia-cuda", self.name, f"+ptx{self.ptx_version}"


ARCHITECTURES = {
    gpu.name: gpu
    for gpu in (
        Architecture(80, 80, 163 << 10),
        Architecture(86, 80, 99 << 10),
        Architecture(87, 80, 163 << 10),
        Architecture(89, 80, 99 << 10),
        Architecture(90, 80, 227 << 10),
        Architecture(100, 86, 227 << 10),
        Architecture(120, 87, 99 << 10),
    )
}


def find_architecture(text: str) -> Architecture:
    """Returns the target's architecture. The default is the oldest, whose PTX runs on all."""
    target = Target.parse(text)
    if target.name != "cuda":
        raise CompileError(f'kernels are compiled for the target "cuda", got "{target.name}"')
    for key, value in target.options.items():
        if key != "arch" or value not in ARCHITECTURES:
            known = ", ".join(ARCHITECTURES)
            raise CompileError(f"the target cuda takes -arch=, one of {known}; got -{key}={value}")
    return ARCHITECTURES[target.options.get("arch", "sm_80")]
